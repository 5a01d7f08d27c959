# The standard channels: their encoding, what is safe to print on them, and the progress bar.

namespace eval ::eventbase::cli {
    # As the user would type it.
    variable program eventbase
    variable hasUnicode 0
    variable isProgressShown 0
}

# Returns the arguments, decoded again if need be.
proc ::eventbase::cli::SetUpTerminal {arguments} {
    variable hasUnicode [expr {[encoding system] eq "utf-8"}]
    variable program $::argv0
    if {[info exists ::env(PATH)] && [file pathtype $program] eq "absolute"
            && [file dirname $program] in [split $::env(PATH) :]} {
        set program [file tail $program]
    }
    if {!$hasUnicode} {
        Use locale
        if {[IsPlainLocale]} {
            set arguments [AssumeUtf8 $arguments]
        }
    }
    if {![IsTerminal stdout]} {
        chan configure stdout -buffering full
    }
    return $arguments
}

proc ::eventbase::cli::IsTerminal {channel} {
    expr {![catch {chan configure $channel -mode}]}
}

# Escapes what could move the cursor, or reorder the text around it.
proc ::eventbase::cli::Printable {text {byteFormat {\x%02x}}} {
    if {[string is print $text] && ![string match "*\[\u2028\u2029\]*" $text]} {
        return $text
    }
    set printable ""
    foreach character [split $text ""] {
        scan $character %c code
        if {$code < 0x20 || ($code >= 0x7f && $code < 0xa0)} {
            set character [format $byteFormat $code]
        } elseif {($code >= 0x2028 && $code <= 0x202e) || ($code >= 0x2066 && $code <= 0x2069)
                || $code in {1564 8206 8207}} {
            set character [format {\u%04x} $code]
        }
        append printable $character
    }
    return $printable
}

# The cells that a text takes on a terminal.
proc ::eventbase::cli::Width {text} {
    if {![string match "*\[\u0300-\u257f\u25a0-\uffff\]*" $text]} {
        return [string length $text]
    }
    set width 0
    foreach character [split $text ""] {
        scan $character %c code
        incr width [expr {
            ($code >= 0x300 && $code < 0x370) || ($code >= 0x200b && $code <= 0x200d) ? 0 :
            ($code >= 0x2e80 && $code < 0xa4d0) || ($code >= 0xac00 && $code < 0xd7a4)
                || ($code >= 0xff00 && $code <= 0xff60) || $code >= 0x1f300 ? 2 : 1
        }]
    }
    return $width
}

proc ::eventbase::cli::PrintWrapped {text {indent ""} {hanging ""}} {
    set line $indent
    set separator ""
    foreach word [split [Printable $text] " "] {
        # A unit stays with its number.
        if {[string length $line$word] > 95 && $separator ne "" && [string length $word] > 3} {
            puts $line
            lassign [list $hanging ""] line separator
        }
        append line $separator $word
        set separator " "
    }
    puts $line
}

proc ::eventbase::cli::Warn {message {kind warning}} {
    flush stdout
    puts stderr "$kind: [Printable $message]"
}

# A bar of up to `width` cells. Anything above zero shows.
proc ::eventbase::cli::Bar {fraction width} {
    variable hasUnicode
    set eighths [expr {$fraction > 0 ? max(1, round(min($fraction, 1) * $width * 8)) : 0}]
    if {!$hasUnicode} {
        return [string repeat # [expr {($eighths + 7) / 8}]]
    }
    string cat [string repeat █ [expr {$eighths / 8}]] \
        [lindex {"" ▏ ▎ ▍ ▌ ▋ ▊ ▉} [expr {$eighths % 8}]]
}

# Shows nothing until a load has taken long enough to wonder about.
proc ::eventbase::cli::ShowProgress {startedAt done total} {
    variable isProgressShown
    variable progressShownAt
    set now [clock milliseconds]
    if {$now - $startedAt < 250 || ($isProgressShown && $now - $progressShownAt < 80)} return
    set isProgressShown 1
    set progressShownAt $now
    # The size of a pipe is not known.
    set bar [expr {$done < $total ? [format {[%-30s] } [Bar [expr {1.0 * $done / $total}] 30]] : ""}]
    puts -nonewline stderr [format "\rloading %-50s" $bar[Readable bytes $done]]
}

proc ::eventbase::cli::ClearProgress {} {
    variable isProgressShown
    if {$isProgressShown} {
        set isProgressShown 0
        puts -nonewline stderr "\r[string repeat { } 58]\r"
    }
}
