# Times as people read them, and the ticks of an axis. Times are whole nanoseconds. In a log with no
# timer, a second stands for a step of its sequence, and has no unit.

::eventbase::Need rows

interp alias {} ::eventbase::timeline::Seconds {} ::eventbase::Seconds

proc ::eventbase::timeline::Clamp {value least most} {
    expr {max($least, min($value, $most))}
}

# The unit that suits a duration: its size in nanoseconds, and its suffix.
proc ::eventbase::timeline::UnitFor {ns isTimed} {
    if {!$isTimed} {
        return {1000000000 ""}
    }
    foreach {size name} {1000000000 " s" 1000000 " ms" 1000 " µs"} {
        if {$ns >= $size} {
            return [list $size $name]
        }
    }
    return {1 " ns"}
}

# With as many decimals as it takes to show a multiple of the resolution.
proc ::eventbase::timeline::InUnit {ns unit resolution} {
    lassign $unit size name
    set decimals [expr {[string length $size] - [string length $resolution]}]
    set fraction [string range [expr {$size + $ns % $size}] 1 $decimals]
    return [expr {$ns / $size}][expr {$fraction eq "" ? "" : "."}]$fraction$name
}

proc ::eventbase::timeline::Duration {ns isTimed} {
    if {!$isTimed} {
        return "[format %.15g [expr {$ns / 1e9}]] steps"
    }
    set resolution [expr {max(1, [lindex [UnitFor $ns 1] 0] / 1000)}]
    set ns [expr {($ns + $resolution / 2) / $resolution * $resolution}]
    set unit [UnitFor $ns 1]
    InUnit $ns $unit [expr {max(1, [lindex $unit 0] / 1000)}]
}

proc ::eventbase::timeline::Instant {ns isTimed} {
    expr {$isTimed ? "[Seconds $ns] s" : "step [expr {$ns / 1000000000}]"}
}

# The least of 1, 2, 5, 10, 20 and so on that is at least `least`.
proc ::eventbase::timeline::RoundStep {least} {
    for {set power 1} {1} {set power [expr {$power * 10}]} {
        foreach factor {1 2 5} {
            if {$factor * $power >= $least} {
                return [expr {$factor * $power}]
            }
        }
    }
}

# Returns an origin's label, and a flat list of at most `most` times with their labels. If full
# times would be too long, the labels count from the origin; otherwise the origin's label is empty.
proc ::eventbase::timeline::Ticks {from to most isTimed} {
    set step [RoundStep [expr {max(($to - $from + $most - 1) / $most, $isTimed ? 1 : 10**9)}]]
    set origin 0
    set originLabel ""
    if {$isTimed && $to / $step >= 20000} {
        set grain [expr {10 ** ([string length [expr {$to - $from}]] + 1)}]
        set origin [expr {$from / $grain * $grain}]
    }
    if {$origin > 0} {
        set originLabel "[InUnit $origin {1000000000 { s}} $grain] +"
    }
    set unit [UnitFor [expr {$to - $origin}] $isTimed]
    set ticks {}
    for {set time [expr {($from + $step - 1) / $step * $step}]} {$time < $to} {incr time $step} {
        lappend ticks $time [InUnit [expr {$time - $origin}] $unit $step]
    }
    list $originLabel $ticks
}

proc ::eventbase::timeline::WithCommas {number} {
    regsub -all {\d(?=(\d{3})+$)} $number {&,}
}
