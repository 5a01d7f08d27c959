# Values as people read them, by the kinds that `analyze -describe` gives.

# A time stays exact, so that it can be passed back.
proc ::eventbase::cli::Readable {kind value} {
    if {$value eq ""} {
        return -
    }
    switch -- $kind {
        duration {ReadableDuration $value}
        bytes    {ReadableBytes $value}
        percent  {ReadablePercent $value}
        list     {join $value ", "}
        default  {set value}
    }
}

proc ::eventbase::cli::ReadableDuration {seconds} {
    variable hasUnicode
    set size [expr {abs($seconds)}]
    if {$size == 0} {
        return 0
    } elseif {$size < 0.9995e-6} {
        format "%.0f ns" [expr {$seconds * 1e9}]
    } elseif {$size < 0.99995e-3} {
        format "%.1f %ss" [expr {$seconds * 1e6}] [expr {$hasUnicode ? "µ" : "u"}]
    } elseif {$size < 0.9999995} {
        format "%.3f ms" [expr {$seconds * 1e3}]
    } else {
        format "%.3f s" $seconds
    }
}

proc ::eventbase::cli::ReadableBytes {bytes} {
    if {abs($bytes) < 1024} {
        return "$bytes B"
    }
    foreach unit {KiB MiB GiB TiB} {
        set bytes [expr {$bytes / 1024.0}]
        if {abs($bytes) < 1024} break
    }
    format "%.1f %s" $bytes $unit
}

proc ::eventbase::cli::ReadablePercent {percent} {
    expr {$percent > 0 && $percent < 0.05 ? "<0.1%" : [format %.1f%% $percent]}
}

proc ::eventbase::cli::Plural {count noun} {
    return "$count $noun[expr {$count == 1 ? "" : "s"}]"
}
