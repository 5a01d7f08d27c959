# Rows as CSV and JSON, for table.tcl.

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
