# Prints rows for people, as a view says. A view is a dict, whose keys `defaultView` lists.

::eventbase::Need table/text

namespace eval ::eventbase::table {
    # columns    the kinds of the columns to show
    # keys       a dict from each column to sort by to asc or desc
    # limit      the most rows to show, or nothing
    # notesLimit whether to say how many rows that leaves out
    # histogram  the column to draw, or nothing
    # analysis   the analysis that the rows are from, or nothing
    # isRanked   whether a terminal gets the worst rows first, if there are no keys
    # needed     the columns that a terminal shows however narrow it is; by default the first
    # respell    a command prefix that turns a row into the one that is shown, or nothing
    # base       the base that knows the labels of objects, or nothing
    # option     the option that chooses columns, as the user spells it
    variable defaultView {
        columns {} keys {} limit "" notesLimit 1 histogram "" analysis "" isRanked 0 needed {}
        respell {} base "" option {eventbase::table -columns} indent "" channel stdout
    }
}

proc ::eventbase::table::View {args} {
    variable defaultView
    dict replace $defaultView {*}$args
}

# The kinds of the columns that some names or glob patterns choose.
proc ::eventbase::table::ColumnsMatching {names kinds} {
    if {$names eq "all"} {
        return $kinds
    }
    set chosen {}
    foreach name $names {
        set matches [lsearch -all -inline -nocase -glob [dict keys $kinds] $name]
        if {[dict exists $kinds $name] || [llength $matches] == 0} {
            set matches [list [ColumnNamed $name $kinds]]
        }
        foreach column $matches {
            dict set chosen $column [dict get $kinds $column]
        }
    }
    return $chosen
}

proc ::eventbase::table::ColumnNamed {name kinds} {
    if {[dict exists $kinds $name]} {
        return $name
    }
    if {[set column [lsearch -inline -exact -nocase [dict keys $kinds] $name]] eq ""} {
        throw [list EVENTBASE LOOKUP column $name] \
            "unknown column \"$name\": must be [Choices [dict keys $kinds]]"
    }
    return $column
}

proc ::eventbase::table::Limit {option text} {
    if {![regexp {^([0-9]+|0[xX][[:xdigit:]]+)$} $text]} {
        throw {EVENTBASE VALUE limit} "$option needs a number, but got \"$text\""
    }
    Integer $text
}

# A histogram takes the table's place, unless some of the rows are asked for as well.
proc ::eventbase::table::HasRows {view} {
    dict with view {}
    expr {$histogram eq "" || [dict size $keys] > 0 || $limit ne ""}
}

# The rows to show, in their order.
proc ::eventbase::table::Arranged {view kinds rows} {
    dict with view {}
    if {[dict size $keys] > 0} {
        Need table/order
        set rows [Sorted $keys $kinds $rows]
    } elseif {$isRanked && [Screen $channel] ne ""} {
        set rows [WorstFirst $analysis $kinds $rows]
    }
    if {$limit ne "" && $limit < [llength $rows]} {
        return [lrange $rows 0 $limit-1]
    }
    return $rows
}

proc ::eventbase::table::WorstFirst {analysis kinds rows} {
    Need table/order table/analyses
    if {$analysis eq ""} {
        return [TroubleFirst $rows]
    }
    if {[set column [RankingColumn $analysis $kinds]] eq ""} {
        return $rows
    }
    TroubleFirst [Sorted [list $column desc] $kinds $rows]
}

# Prints the table, the histogram, or both. Returns the rows that are shown.
proc ::eventbase::table::Print {view kinds rows} {
    set shown [PrintArranged $view $kinds $rows]
    PrintColumnHistogram $view $kinds $rows
    return $shown
}

proc ::eventbase::table::PrintArranged {view kinds rows} {
    if {![HasRows $view]} return
    set shown [Arranged $view $kinds $rows]
    PrintRows $view $shown
    NoteRowsLeftOut $view [llength $shown] [llength $rows]
    return $shown
}

# A column that the table lacks is for the caller to draw.
proc ::eventbase::table::PrintColumnHistogram {view kinds rows} {
    if {[set column [dict get $view histogram]] ne "" && [dict exists $kinds $column]} {
        Need table/histogram
        PrintHistogram $view [dict get $kinds $column] [FilledCells $column $rows]
    }
}

proc ::eventbase::table::PrintHistogram {view kind values {title ""}} {
    Need table/histogram
    if {[HasRows $view]} {
        puts [dict get $view channel] ""
    }
    PrintDistribution $view [Either $title [dict get $view histogram]] $kind $values
}

proc ::eventbase::table::PrintRows {view rows} {
    dict with view {}
    if {$respell ne ""} {
        set rows [lmap row $rows {
            Poll [incr respelt] [llength $rows]
            {*}$respell $row
        }]
    }
    set screen [Screen $channel]
    if {$screen eq "" && $base eq ""} {
        set widths {}
        set lines [lmap row $rows {
            Poll [incr done] [llength $rows]
            TabbedLine $columns $row widths
        }]
        return [PrintTabbed $columns $widths $lines $indent $channel]
    }
    Need table/fit
    set leftOut [PrintFitted $view [Either $screen {width Inf hasColor 0}] $rows]
    if {[llength $leftOut] > 0} {
        PrintNote $view "No room for [SomeOf $leftOut 10]; see $option."
    }
}

proc ::eventbase::table::NoteRowsLeftOut {view shown total} {
    if {$shown < $total && [dict get $view notesLimit]} {
        PrintNote $view "[expr {$total - $shown}] of [Plural $total row] left out."
    }
}

proc ::eventbase::table::PrintNote {view text} {
    dict with view {}
    if {[set screen [Screen $channel]] eq ""} {
        return [puts $channel $indent[Printable $text]]
    }
    Need table/screen
    puts $channel [Paragraph $screen [Printable $text] $indent "$indent  "]
}
