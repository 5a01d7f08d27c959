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
    switch -- [Format $options] {
        text {PrintText $kinds $rows}
        csv  {PrintCsv $kinds $rows}
        json {PrintJson $kinds $rows}
    }
}

# The kind `number` is for cells that are readable already, and are set to the right.
proc ::eventbase::cli::PrintText {kinds rows {indent ""}} {
    variable numericKinds
    set columns {}
    dict for {name kind} $kinds {
        set cells [lmap row $rows {Printable [Readable $kind [dict get $row $name]]}]
        lappend columns [Aligned [linsert $cells 0 $name] [expr {$kind in $numericKinds}]]
    }
    for {set line 0} {$line <= [llength $rows]} {incr line} {
        puts $indent[string trimright [join [lmap cells $columns {lindex $cells $line}] "  "]]
    }
}

proc ::eventbase::cli::Aligned {cells isToTheRight} {
    set widths [lmap cell $cells {Width $cell}]
    set most [tcl::mathfunc::max {*}$widths]
    lmap cell $cells width $widths {
        set padding [string repeat " " [expr {$most - $width}]]
        if {$isToTheRight} {string cat $padding $cell} else {string cat $cell $padding}
    }
}

proc ::eventbase::cli::PrintCsv {kinds rows} {
    variable numericKinds
    set isTerminal [IsTerminal stdout]
    chan configure stdout -encoding utf-8
    puts [join [dict keys $kinds] ,]
    foreach row $rows {
        puts [join [lmap {name kind} $kinds {
            set cell [dict get $row $name]
            if {$kind ni $numericKinds} {
                set cell [CsvText [expr {$isTerminal ? [Printable $cell] : [string cat $cell]}]]
            }
            set cell
        }] ,]
    }
}

proc ::eventbase::cli::CsvText {text} {
    if {[regexp {^[\t\r\n]|^ *[-=+@]} $text]} {
        set text '$text
    }
    if {[regexp {[",;\t\r\n]} $text]} {
        return \"[string map {\" \"\"} $text]\"
    }
    return $text
}

proc ::eventbase::cli::PrintJson {kinds rows} {
    chan configure stdout -encoding utf-8
    set separator "\n"
    puts -nonewline {[}
    foreach row $rows {
        set members [lmap {name kind} $kinds {
            string cat [JsonText $name] : [JsonValue $kind [dict get $row $name]]
        }]
        puts -nonewline "$separator{[join $members ,]}"
        set separator ",\n"
    }
    puts "\n\]"
}

# An object is a string, as it may be a label, and many readers round an id above 2^53.
proc ::eventbase::cli::JsonValue {kind value} {
    variable numericKinds
    if {$kind eq "list"} {
        return "\[[join [lmap element $value {JsonText $element}] ,]\]"
    } elseif {$value eq ""} {
        return null
    } elseif {$kind eq "boolean"} {
        return [expr {$value ? "true" : "false"}]
    } elseif {$kind in $numericKinds || ($kind eq "value" && [IsNumber $value])} {
        return $value
    }
    JsonText $value
}

proc ::eventbase::cli::IsNumber {text} {
    regexp {^-?(0|[1-9][0-9]*)(\.[0-9]+)?$} $text
}

proc ::eventbase::cli::JsonText {text} {
    return \"[Printable [string map {\\ \\\\ \" \\\"} $text] {\u%04x}]\"
}
