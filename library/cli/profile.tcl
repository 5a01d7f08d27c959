# eventbase profile: where the time of a log's function calls went.

::eventbase::cli::Use analyses

namespace eval ::eventbase::cli::profile {
    variable usage {
        operands LOG
        about {
            Shows each function's calls and time: total with what it called, and self without.
            maxAt is the start of its longest call, to give to --from or to see in the viewer.
        }
        options {
            --tree "" "the call tree"
            --callers FUNCTION "the functions that call this one"
            --folded "" "a line for each stack, with its self time in nanoseconds"
            --flame OUT.svg "write a flame graph"
            --backtrace "" "the calls that were open when the log ended, the innermost first"
        }
        groups {window table decoding log}
        examples {
            app.calls --sort self --limit 20
            app.calls --callers parse
            app.calls --tree --from 1.5 --to 1.6
            app.calls --flame app.svg
        }
    }
    # Deeper rows print their depth instead, or a deep recursion's output would grow quadratically.
    variable deepestIndent 40
}

proc ::eventbase::cli::profile::run {options log} {
    set views [dict keys [dict filter $options key --tree --callers --folded --flame --backtrace]]
    if {[llength $views] > 1} {
        Mistake "[lindex $views 0] and [lindex $views 1] do not go together"
    }
    foreach option [dict keys $options] {
        if {$views in {--folded --flame}
                && $option in {--columns --format --histogram --limit --sort}} {
            Mistake "$option does not go with $views"
        }
    }
    if {$views eq "--flame"} {
        CheckOutput $options [dict get $options --flame] $log
    }
    Format $options
    set base [Load $options $log]
    set window [Filter $options]
    dict set options view [list analysis profile \
        notesLimit [expr {[Screen stdout] ne "" || ![IsPlainSort $options]}]]
    switch -- $views {
        --tree      {PrintTree $options $base $window}
        --folded    {PrintFolded [Analyze $base profile {*}$window -tree]}
        --backtrace {PrintBacktrace $options $base $window}
        --callers   {PrintFlat $options $base [list {*}$window -callers [Get $options --callers]]}
        --flame {
            set rows [Analyze $base profile {*}$window -tree]
            Use flame
            WriteFile [dict get $options --flame] channel {WriteFlameGraph $channel $log $rows}
        }
        default {PrintFlat $options $base $window}
    }
}

proc ::eventbase::cli::profile::Print {options kinds rows} {
    set shown [table::Arranged [TableView $options $kinds] $kinds $rows]
    set main [dict keys $kinds]
    if {"unfinished" in $main && [Get [Greatest unfinished $shown] unfinished 0] == 0} {
        set main [dict keys [dict remove $kinds unfinished]]
    }
    # Names come last, as those of C++ can be very long.
    set names [dict keys [dict filter $kinds value text]]
    PrintTable $options $kinds $rows [list {*}[lmap column $main {
        if {$column in $names} continue
        set column
    }] [lindex $names end]]
}

# Scripts rely on what one bare column and a limit give: the rows alone, as PlainlySorted has them.
proc ::eventbase::cli::profile::IsPlainSort {options} {
    expr {[regexp {^\w*$} [Names $options --sort]] && ![dict exists $options --histogram]}
}

# An empty name comes first. Figures go down, even times, and a row without the figure is left out.
proc ::eventbase::cli::profile::PlainlySorted {column kinds rows} {
    if {[dict get $kinds $column] eq "text"} {
        return [lsort -index [expr {2 * [lsearch [dict keys $kinds] $column] + 1}] $rows]
    }
    Ranked $column $rows
}

proc ::eventbase::cli::profile::PrintFlat {options base request} {
    set kinds [Analyze $base profile {*}$request -describe]
    if {[set drawn [OccurrenceColumn $options $base [list profile {*}$request]]] ne ""} {
        dict set options view histogram [lindex $drawn 0]
    }
    set view [TableView $options $kinds]
    set rows [Analyze $base profile {*}$request]
    if {[IsPlainSort $options] && [dict size [dict get $view keys]] > 0} {
        set column [lindex [dict get $view keys] 0]
        if {[Format $options] eq "text" && [Screen stdout] ne ""} {
            if {[dict get $kinds $column] eq "time"} {
                dict set options view keys [list $column desc]
            }
        } else {
            set rows [PlainlySorted $column $kinds $rows]
            dict unset options --sort
        }
    }
    Print $options $kinds $rows
    if {$drawn ne ""} {
        lassign $drawn column kind
        table::PrintHistogram $view $kind [OccurrenceCells $base [list profile {*}$request] $column]
    }
}

# Sorts the callees of each call among themselves, so that the tree stays one.
proc ::eventbase::cli::profile::SortedTree {keys kinds rows} {
    set callers -1
    set numbered [lmap row $rows {
        set callers [lrange $callers 0 [Cell $row depth]]
        set caller [lindex $callers end]
        lappend callers [incr number]
        list {*}$row number $number caller $caller
    }]
    set callees [GroupBy caller [table::Sorted $keys $kinds $numbered]]
    set pending [lreverse [Get $callees -1]]
    set sorted {}
    for {set top [llength $pending]} {[incr top -1] >= 0} {} {
        lappend sorted [set row [lindex $pending $top]]
        foreach callee [lreverse [Get $callees [Cell $row number]]] {
            lset pending $top $callee
            incr top
        }
    }
    return $sorted
}

proc ::eventbase::cli::profile::PrintTree {options base window} {
    variable deepestIndent
    set kinds [Analyze $base profile {*}$window -tree -describe]
    set rows [Analyze $base profile {*}$window -tree]
    if {[dict exists $options --sort]} {
        set rows [SortedTree [dict get [TableView $options $kinds] keys] $kinds $rows]
        set options [dict remove $options --sort]
    }
    if {[Format $options] eq "text" && [dict filter $options key --columns --histogram] eq ""} {
        dict unset kinds depth
        set rows [lmap row $rows {
            set depth [dict get $row depth]
            set indent [string repeat "  " [expr {min($depth, $deepestIndent)}]]
            dict replace $row function [string cat $indent \
                [expr {$depth > $deepestIndent ? "($depth) " : ""}] [dict get $row function]]
        }]
    }
    Print $options $kinds $rows
}

proc ::eventbase::cli::profile::PrintFolded {rows} {
    set stack {}
    foreach row $rows {
        set stack [lrange $stack 0 [dict get $row depth]-1]
        lappend stack [string map {; :} [Printable [dict get $row function]]]
        if {[set self [nanoseconds [dict get $row self]]] > 0} {
            puts "[join $stack {;}] $self"
        }
    }
}

proc ::eventbase::cli::profile::PrintBacktrace {options base window} {
    set rows [Analyze $base profile {*}$window -backtrace]
    if {[llength $rows] == 0 && [Format $options] eq "text"} {
        return [puts "Every call had ended."]
    }
    Print $options {context context depth count start time function text} $rows
}
