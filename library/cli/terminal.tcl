# The standard channels: their encoding, and what is safe to print on them.

::eventbase::Need cli/units

namespace eval ::eventbase::cli {
    # As the user would type it.
    variable program eventbase
}

# Returns the arguments, decoded again if need be.
proc ::eventbase::cli::SetUpTerminal {arguments} {
    variable hasUnicode [expr {[encoding system] eq "utf-8"}]
    variable program [ProgramAsTyped]
    if {$::tcl_platform(platform) eq "windows"} {
        Use windows
        SetUpWindows
    } else {
        Use locale
        if {$hasUnicode || [Locale] in {"" C POSIX}} {
            set arguments [AssumeUtf8 $arguments]
        }
    }
    # Tcl 9 would fail on a letter that the encoding lacks.
    foreach channel {stdin stdout stderr} {
        catch {chan configure $channel -profile replace}
    }
    if {![IsTerminal stdout]} {
        chan configure stdout -buffering full
    }
    return $arguments
}

proc ::eventbase::cli::ProgramAsTyped {} {
    if {[info exists ::env(PATH)] && [file pathtype $::argv0] eq "absolute"} {
        foreach folder [split $::env(PATH) $::tcl_platform(pathSeparator)] {
            if {[file join $folder] eq [file dirname $::argv0]} {
                return [file tail $::argv0]
            }
        }
    }
    return $::argv0
}

# Tcl gives a Windows console, and nothing else, an encoding of 16 bits.
proc ::eventbase::cli::IsTerminal {channel} {
    expr {![catch {chan configure $channel} settings] && ([dict exists $settings -mode]
        || [dict get $settings -encoding] in {unicode utf-16})}
}

# Prints a paragraph in lines that fit the terminal, and that elsewhere have up to 98 characters.
proc ::eventbase::cli::PrintWrapped {text {indent ""} {hanging ""}} {
    if {[set screen [Screen stdout]] ne ""} {
        Need table/screen
        return [puts [table::Paragraph $screen [Printable $text] $indent $hanging]]
    }
    set text $indent[Printable $text]
    while {[string length $text] > 98 && [set at [string last " " $text 98]] > 8} {
        puts [string range $text 0 $at-1]
        set text $hanging[string range $text $at+1 end]
    }
    puts $text
}

# As PrintWrapped, but only a terminal gets more than one line.
proc ::eventbase::cli::PrintLine {text {indent ""} {hanging ""}} {
    if {[Screen stdout] ne ""} {
        return [PrintWrapped $text $indent $hanging]
    }
    puts $indent[Printable $text]
}

proc ::eventbase::cli::Warn {message {kind warning}} {
    flush stdout
    set text "$kind: [Printable $message]"
    if {[set screen [Screen stderr]] ne ""} {
        Need table/screen
        set text [table::Paragraph $screen $text "" "  "]
    }
    puts stderr $text
}

# An object as the standard output is to show it.
proc ::eventbase::cli::ShownObject {object} {
    if {[Screen stdout] eq ""} {
        return $object
    }
    Need table/screen
    table::ObjectName $object
}
