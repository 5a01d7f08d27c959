# The progress bar of a load, on a terminal.

namespace eval ::eventbase::cli {
    variable progressShownAt ""
}

# Shows nothing until the load has taken long enough to wonder about.
proc ::eventbase::cli::ShowProgress {startedAt done total} {
    variable progressShownAt
    set now [clock milliseconds]
    if {$now - $startedAt < 250 || ($progressShownAt ne "" && $now - $progressShownAt < 80)} return
    set progressShownAt $now
    set line [Readable bytes $done]
    # The size of a pipe is not known.
    if {$done < $total} {
        set line [format {[%-30s] %s} [Bar [expr {1.0 * $done / $total}] 30] $line]
    }
    puts -nonewline stderr [format "\rloading %-50s" $line]
}

proc ::eventbase::cli::LoadWithProgress {args} {
    variable progressShownAt ""
    try {
        wvEventBaseLoad {*}$args \
            -progress [list ::eventbase::cli::ShowProgress [clock milliseconds]]
    } finally {
        if {$progressShownAt ne ""} {
            puts -nonewline stderr "\r[string repeat { } 58]\r"
        }
    }
}
