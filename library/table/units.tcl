# Values as people read them, by the kinds that `analyze -describe` gives.

# A time stays exact, so that it can be given to --from or --to.
proc ::eventbase::table::Readable {kind value} {
    if {$value eq "" && $kind ne "bar"} {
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

# Like Readable, but with all the digits that matter, for a value that is shown beside a limit.
proc ::eventbase::table::Exact {kind value} {
    variable hasUnicode
    if {$value eq "" || $kind ni {duration percent bytes} || $value == 0} {
        return [Readable $kind $value]
    } elseif {$kind eq "percent"} {
        return [TrimZeros [format %.4f $value]]%
    } elseif {$kind eq "bytes"} {
        return "$value B"
    }
    lassign [InLargestUnit [nanoseconds $value]] number unit
    return "$number [expr {$hasUnicode && $unit eq "us" ? "µs" : $unit}]"
}

proc ::eventbase::table::TrimZeros {number} {
    if {[string first . $number] < 0} {
        return $number
    }
    string trimright [string trimright $number 0] .
}

proc ::eventbase::table::ReadableDuration {seconds} {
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

proc ::eventbase::table::ReadableBytes {bytes} {
    if {abs($bytes) < 1024} {
        return "$bytes B"
    }
    foreach unit {KiB MiB GiB TiB} {
        set bytes [expr {$bytes / 1024.0}]
        if {abs($bytes) < 1024} break
    }
    format "%.1f %s" $bytes $unit
}

proc ::eventbase::table::ReadablePercent {percent} {
    expr {$percent > 0 && $percent < 0.05 ? "<0.1%" : [format %.1f%% $percent]}
}
