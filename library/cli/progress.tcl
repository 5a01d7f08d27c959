# The progress line on a terminal. It is on stderr, and is erased before anything else is printed.

::eventbase::Need output

namespace eval ::eventbase::cli {
    variable progressDrawnAt 0
    variable isProgressShown 0
    # Set once output may reach the screen in a way that this file cannot track, as through a pager.
    variable isProgressOff 0
}

# Draws nothing until the work has taken long enough to wonder about.
proc ::eventbase::cli::ShowProgress {verb startedAt done total} {
    variable progressDrawnAt
    variable isProgressOff
    set now [clock milliseconds]
    if {$isProgressOff || $now - $startedAt < 250 || $now - $progressDrawnAt < 80} return
    set progressDrawnAt $now
    set line [if {$verb eq "loading"} {
        Readable bytes $done
    } else {
        format "%.1f s" [expr {($now - $startedAt) / 1000.0}]
    }]
    # The size of a pipe is not known. Other work runs in passes; the bar shows the current pass.
    if {$done < $total || $verb ne "loading"} {
        set line [format {[%-30s] %s} [Bar [expr {1.0 * $done / max($total, 1)}] 30] $line]
    }
    variable isProgressShown 1
    chan puts -nonewline stderr [format "\r%s %-50s" $verb $line]
}

proc ::eventbase::cli::EraseProgress {} {
    variable isProgressShown
    if {$isProgressShown} {
        chan puts -nonewline stderr "\r[string repeat { } 58]\r"
    }
    set isProgressShown 0
}

proc ::eventbase::cli::LoadWithProgress {args} {
    try {
        wvEventBaseLoad {*}$args \
            -progress [list ::eventbase::cli::ShowProgress loading [clock milliseconds]]
    } finally {
        EraseProgress
    }
}

proc ::eventbase::cli::RunWithProgress {command} {
    set kind [expr {[IsTerminal stdout] ? "terminal" : [chan tell stdout] < 0 ? "pipe" : "file"}]
    trace add execution ::puts enter [list ::eventbase::cli::BeforePuts $kind]
    trace add execution ::eventbase::OpenOutput enter [list ::eventbase::cli::BeforeOpen $kind]
    try {
        WithProgress command [list ::eventbase::cli::ShowProgress working [clock milliseconds]] \
            $command
    } finally {
        EraseProgress
    }
}

# Progress can go on below a whole line of output. It stops for good after a partial line, which it
# would overwrite, and after output to a pipe, which may lead to a pager.
proc ::eventbase::cli::BeforePuts {stdoutKind command -} {
    set words [lrange $command 1 end-1]
    if {"stderr" in $words} {
        EraseProgress
    } elseif {$stdoutKind ne "file" && [lindex $words end] in {"" -nonewline stdout}} {
        EraseProgress
        if {$stdoutKind eq "pipe" || "-nonewline" in $words} {
            variable isProgressOff 1
        }
    }
}

# The engine writes an export without `puts`.
proc ::eventbase::cli::BeforeOpen {stdoutKind command -} {
    if {$stdoutKind ne "file" && [lindex $command 1] in {- /dev/stdout}} {
        EraseProgress
        variable isProgressOff 1
    }
}
