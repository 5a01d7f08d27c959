# Prints rows as the options of the group `table` say: as text, by ../table/, or as CSV or JSON.
# Only text has units; CSV and JSON keep the exact values.

proc ::eventbase::cli::Format {options} {
    set format [string tolower [Get $options --format text]]
    if {$format ni {text csv json}} {
        Mistake "bad format \"[dict get $options --format]\": must be text, csv or json"
    }
    if {$format ne "text" && [dict exists $options --histogram]} {
        Mistake "--histogram is drawn in text, and does not go with --format $format"
    }
    return $format
}

# The kinds of the columns that --columns asks for. By default, text has only the main ones.
proc ::eventbase::cli::ChosenColumns {options kinds {main all}} {
    Need table/print
    set names [Names $options --columns]
    if {[llength $names] == 0} {
        set names [expr {[Format $options] eq "text" ? $main : "all"}]
    }
    table::ColumnsMatching $names $kinds
}

# Refuses what is wrong whatever the table is, before a long load.
proc ::eventbase::cli::CheckTableOptions {options} {
    if {[IsRearranged $options]} {
        Format $options
        Need table/print table/order
        table::Limit --limit [Get $options --limit 0]
        foreach word [Names $options --sort] {
            table::SplitKey $word
        }
    }
}

proc ::eventbase::cli::IsRearranged {options} {
    expr {[dict size [dict filter $options key --sort --limit --histogram]] > 0}
}

# Whether the rows can be printed as they come, and so need not be kept.
proc ::eventbase::cli::IsStreamed {options} {
    expr {![IsRearranged $options] && ([Format $options] ne "text" || [Screen stdout] eq "")}
}

# The view (see ../table/print.tcl) that the options ask for. A subcommand may put keys of its own
# in the options, as the dict `view`.
proc ::eventbase::cli::TableView {options kinds {main all}} {
    set columns [ChosenColumns $options $kinds $main]
    set view [table::View columns $columns option --columns]
    if {[dict exists $options --columns]} {
        dict set view needed [dict keys $columns]
    }
    if {[dict exists $options --sort]} {
        Need table/order
        dict set view keys [table::SortKeys [Names $options --sort] $kinds]
    }
    if {[dict exists $options --limit]} {
        dict set view limit [table::Limit --limit [dict get $options --limit]]
    }
    if {[dict exists $options --histogram] && ![dict exists $options view histogram]} {
        dict set view histogram [table::ColumnNamed [dict get $options --histogram] $kinds]
    }
    set view [dict merge $view [Get $options view]]
    if {[Format $options] ne "text"} {
        dict set view isRanked 0
    }
    return $view
}

# Returns the rows that are shown.
proc ::eventbase::cli::PrintTable {options kinds rows {main all}} {
    set view [TableView $options $kinds $main]
    if {[Format $options] eq "text"} {
        return [table::Print $view $kinds $rows]
    }
    Use formats
    set rows [table::Arranged $view $kinds $rows]
    StreamRows [Format $options] [dict get $view columns] print {
        foreach row $rows {
            Poll [incr done] [llength $rows]
            {*}$print $row
        }
    }
    return $rows
}

proc ::eventbase::cli::PrintText {kinds rows {indent ""}} {
    Need table/print
    table::PrintRows [table::View columns $kinds needed [dict keys $kinds] indent $indent] $rows
}

# As table::Print, for the rows of `check` and `compare`, where a `value` has the unit of its row's
# `kind`. Values of different units are drawn apart.
proc ::eventbase::cli::PrintValues {view kinds rows} {
    set column [dict get $view histogram]
    set filled [if {[Get $kinds $column] eq "value"} {NotHaving $column {{}} $rows}]
    if {[llength $filled] == 0} {
        return [table::Print $view $kinds $rows]
    }
    table::PrintArranged $view $kinds $rows
    set groups [GroupBy kind $filled]
    dict for {kind group} $groups {
        if {[incr drawn] > 1 && ![table::HasRows $view]} {
            puts ""
        }
        table::PrintHistogram $view $kind [Column $column $group] \
            [expr {[dict size $groups] > 1 ? "$column ($kind)" : ""}]
    }
}
