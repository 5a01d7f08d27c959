# The standard channels: their encoding, and what is safe to print on them.

namespace eval ::eventbase::cli {
    # As the user would type it.
    variable program eventbase
    variable hasUnicode 0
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

# Escapes what could move the cursor, or reorder the text around it.
proc ::eventbase::cli::Printable {text} {
    Quoted terminal $text
}

# The cells that a text takes on a terminal.
proc ::eventbase::cli::Width {text} {
    if {[string is ascii $text] || ![regexp {[^\0-\u02ff\u2580-\u259f]} $text]} {
        return [string length $text]
    }
    Use characters
    CountCells $text
}

proc ::eventbase::cli::PrintWrapped {text {indent ""} {hanging ""}} {
    set text $indent[Printable $text]
    while {[string length $text] > 98 && [set at [string last " " $text 98]] > 8} {
        puts [string range $text 0 $at-1]
        set text $hanging[string range $text $at+1 end]
    }
    puts $text
}

proc ::eventbase::cli::Warn {message {kind warning}} {
    flush stdout
    puts stderr "$kind: [Printable $message]"
}

# A bar of up to `width` cells. Anything above zero shows.
proc ::eventbase::cli::Bar {fraction width} {
    variable hasUnicode
    set eighths [expr {int(ceil(($fraction < 1 ? $fraction : 1) * $width * 8))}]
    if {!$hasUnicode} {
        return [string repeat # [expr {($eighths + 7) / 8}]]
    }
    string cat [string repeat █ [expr {$eighths / 8}]] \
        [string index ▏▎▍▌▋▊▉ [expr {$eighths % 8 - 1}]]
}
