# What only a terminal gets: objects in hexadecimal, lines that fit, and colour. A `screen` is a
# result of Screen.

::eventbase::Need table/text findings/words

# An id is shown as in the findings: an address in hexadecimal, and a small handle as it is.
proc ::eventbase::table::ObjectName {object} {
    ::eventbase::findings::Object $object
}

# The same for the ids in a text that suggests options.
proc ::eventbase::table::WithObjectNames {text} {
    set pattern {-(?:waits-on|waitsOn|released-by|releasedBy) (?:\S*/)?([0-9]+)\M(?!\.[0-9])}
    foreach {id -} [lreverse [regexp -all -inline -indices -- $pattern $text]] {
        set text [string replace $text {*}$id [ObjectName [string range $text {*}$id]]]
    }
    return $text
}

# A cell with its objects by name. Without a base, only the labels that it has already are known.
proc ::eventbase::table::Named {base name kind value} {
    if {$kind eq "list" && $name eq "objects"} {
        return [lmap object $value {Named $base object object $object}]
    } elseif {$kind eq "object" && $base ne "" && ![catch {$base label $value} label]} {
        return [Either $label [ObjectName $value]]
    } elseif {$kind eq "object" || $name eq "address"} {
        return [ObjectName $value]
    } elseif {$kind eq "text" && [string first - $value] >= 0} {
        return [WithObjectNames $value]
    }
    return $value
}

# The trouble is a result of Trouble.
proc ::eventbase::table::Painted {screen trouble text} {
    if {$trouble eq "" || ![Get $screen hasColor 0]} {
        return $text
    }
    string cat \x1b\[ [dict get {failed 31 unproven 33} $trouble] m $text \x1b\[0m
}

# Very long lines are hard to read, however wide the terminal is.
proc ::eventbase::table::Paragraph {screen text {indent ""} {hanging ""}} {
    set width [expr {min([dict get $screen width], 98)}]
    join [Wrapped [WithObjectNames $text] $width $indent $hanging] \n
}

# Breaks a text into lines, at spaces. A figure stays with its unit, and an option with its value.
proc ::eventbase::table::Wrapped {text width {indent ""} {hanging ""}} {
    set pattern {( *)(--[a-z-]+ [^ -][^ ]*|[^ ]*[0-9] (?:[mµun]?s|[KMGT]iB|B)\M[^ ]*|[^ ]+)}
    lassign [list {} $indent 1] lines line isFirst
    foreach {- gap word} [regexp -all -inline $pattern $text] {
        if {!$isFirst && [Width $line$gap$word] > $width} {
            lappend lines $line
            set line $hanging$word
        } else {
            append line $gap$word
        }
        set isFirst 0
    }
    lappend lines $line
}
