# Rows as CSV and JSON, for table.tcl.

# On Windows, stdout is UTF-8 already, unless it is a console, where this change would hang Tcl.
proc ::eventbase::cli::UseUtf8 {} {
    if {$::tcl_platform(platform) ne "windows"} {
        chan configure stdout -encoding utf-8
    }
}

# Prints a table without storing it: the script calls the command in `printerVar` with each row.
proc ::eventbase::cli::StreamRows {format kinds printerVar script} {
    upvar 1 $printerVar printer
    variable rowCount 0
    UseUtf8
    set printer [list [namespace current]::PrintRow $format $kinds [IsTerminal stdout]]
    uplevel 1 $script
    if {$rowCount == 0} {
        PrintOpening $format $kinds
    }
    if {$format eq "json"} {
        puts "\n\]"
    }
}

proc ::eventbase::cli::PrintOpening {format kinds} {
    set names [lmap {name -} $kinds {Quoted csv $name}]
    puts -nonewline [expr {$format eq "json" ? {[} : "[join $names ,]\n"}]
}

proc ::eventbase::cli::PrintRow {format kinds isTerminal row} {
    variable rowCount
    if {[incr rowCount] == 1} {
        PrintOpening $format $kinds
    }
    set cells [AsDict $row]
    if {$format eq "json"} {
        set members [lmap {name kind} $kinds {
            string cat [Quoted json $name] : [JsonValue $kind [dict get $cells $name]]
        }]
        return [puts -nonewline "[expr {$rowCount > 1 ? "," : ""}]\n{[join $members ,]}"]
    }
    puts [join [lmap {name kind} $kinds {
        set cell [dict get $cells $name]
        if {$isTerminal} {
            set cell [Printable $cell]
        }
        if {[IsNumber $kind $cell]} {set cell} else {Quoted csv $cell}
    }] ,]
}

# An object is a string, as it may be a label, and many readers round an id above 2^53.
proc ::eventbase::cli::JsonValue {kind value} {
    if {$kind eq "list"} {
        return "\[[join [lmap element $value {Quoted json $element}] ,]\]"
    } elseif {$value eq ""} {
        return null
    } elseif {$kind eq "boolean"} {
        return [expr {$value ? "true" : "false"}]
    } elseif {[IsNumber $kind $value]} {
        return $value
    }
    Quoted json $value
}

proc ::eventbase::cli::IsNumber {kind value} {
    variable numericKinds
    expr {$kind in $numericKinds
        || ($kind eq "value" && [regexp {^-?(0|[1-9][0-9]*)(\.[0-9]+)?(e[-+][0-9]+)?$} $value])}
}
