# Prints rows as text, CSV or JSON. `kinds` is a dict from each column to its kind, as
# `analyze -describe` gives it, or boolean, or value for a number or a text.
# Only text has units: the other two keep the exact values.

namespace eval ::eventbase::cli {
    variable numericKinds {count bytes percent duration time number}
}

proc ::eventbase::cli::Format {options} {
    set format [string tolower [Get $options --format text]]
    if {$format ni {text csv json}} {
        Mistake "bad format \"[dict get $options --format]\": must be text, csv or json"
    }
    return $format
}

# The kinds of the columns that --columns asks for. By default, text has only the main ones.
proc ::eventbase::cli::ChosenColumns {options kinds {main all}} {
    set names [Names $options --columns]
    if {[llength $names] == 0} {
        set names [expr {[Format $options] eq "text" ? $main : "all"}]
    }
    if {$names eq "all"} {
        return $kinds
    }
    set chosen {}
    foreach name $names {
        set matches [lsearch -all -inline -nocase -glob [dict keys $kinds] $name]
        if {[llength $matches] == 0} {
            Mistake "unknown column \"$name\": must be [Choices [dict keys $kinds]]"
        }
        foreach column $matches {
            dict set chosen $column [dict get $kinds $column]
        }
    }
    return $chosen
}

# Obeys the options of the group `table`.
proc ::eventbase::cli::PrintTable {options kinds rows {main all}} {
    set kinds [ChosenColumns $options $kinds $main]
    if {[Format $options] eq "text"} {
        return [PrintText $kinds $rows]
    }
    Use formats
    StreamRows [Format $options] $kinds print {
        foreach row $rows {
            {*}$print $row
        }
    }
}

# The kind `number` is for cells that are readable already, and are set to the right.
proc ::eventbase::cli::PrintText {kinds rows {indent ""}} {
    variable numericKinds
    set lines [lrepeat [expr {[llength $rows] + 1}] $indent]
    foreach {name kind} $kinds {
        set cells [lmap row $rows {Printable [Readable $kind [Cell $row $name]]}]
        set cells [Aligned [linsert $cells 0 $name] [expr {$kind in $numericKinds}]]
        set lines [lmap line $lines cell $cells {string cat $line $cell "  "}]
    }
    foreach line $lines {
        puts [string trimright $line]
    }
}

proc ::eventbase::cli::Aligned {cells isToTheRight} {
    set widths [lmap cell $cells {Width $cell}]
    set most [lindex [lsort -integer $widths] end]
    lmap cell $cells width $widths {
        set padding [string repeat " " [expr {$most - $width}]]
        if {$isToTheRight} {string cat $padding $cell} else {string cat $cell $padding}
    }
}
