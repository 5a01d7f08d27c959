# Prints rows as text, CSV or JSON. `kinds` is a dict from each column to its kind: a kind from
# `analyze -describe`, or `boolean`, or `value` for a cell that may be a number or a text. Only text
# output has units; CSV and JSON keep the exact values.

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

proc ::eventbase::cli::PrintTable {options kinds rows {main all}} {
    set kinds [ChosenColumns $options $kinds $main]
    if {[Format $options] eq "text"} {
        return [PrintText $kinds $rows]
    }
    Use formats
    StreamRows [Format $options] $kinds print {
        foreach row $rows {
            Poll [incr done] [llength $rows]
            {*}$print $row
        }
    }
}

# The kind `number` is for cells that are already formatted, and are aligned to the right.
proc ::eventbase::cli::PrintText {kinds rows {indent ""}} {
    set widths {}
    set lines [lmap row $rows {
        Poll [incr done] [llength $rows]
        TabbedLine $kinds $row widths
    }]
    PrintTabbed $kinds $widths $lines $indent
}

# A row's formatted cells as one tab-separated line, the most compact way to hold a long table.
# `widthsVar`, which starts empty, tracks the greatest width of each column.
proc ::eventbase::cli::TabbedLine {kinds row widthsVar} {
    upvar 1 $widthsVar widths
    set values [AsDict $row]
    set cells [lmap {name kind} $kinds {Printable [Readable $kind [dict get $values $name]]}]
    set widths [lmap cell $cells most $widths {
        set width [Width $cell]
        expr {$most eq "" || $width > $most ? $width : $most}
    }]
    return [join $cells \t]\n
}

# Each of the texts has one or more lines from TabbedLine.
proc ::eventbase::cli::PrintTabbed {kinds widths texts {indent ""}} {
    variable numericKinds
    set sides [lmap {- kind} $kinds {expr {$kind in $numericKinds}}]
    set names [dict keys $kinds]
    set widths [lmap name $names width $widths {tcl::mathfunc::max [Width $name] {*}$width}]
    foreach text [linsert $texts 0 [join $names \t]\n] {
        Poll [incr done] [llength $texts]
        foreach line [lrange [split $text \n] 0 end-1] {
            set cells [lmap cell [split $line \t] width $widths isToTheRight $sides {
                Justified $cell $width $isToTheRight
            }]
            puts [string trimright $indent[join $cells "  "]]
        }
    }
}

proc ::eventbase::cli::Justified {cell width isToTheRight} {
    set padding [string repeat " " [expr {$width - [Width $cell]}]]
    if {$isToTheRight} {string cat $padding $cell} else {string cat $cell $padding}
}

proc ::eventbase::cli::Aligned {cells isToTheRight} {
    set most [tcl::mathfunc::max 0 {*}[lmap cell $cells {Width $cell}]]
    lmap cell $cells {Justified $cell $most $isToTheRight}
}
