# The latency for which cyclictest, or the tracer timerlat or osnoise, stopped a Linux trace.
#
# A stop is a dict:
#   evidence   marker (cyclictest's), message (the tracer's), or inferred (from how the trace ends)
#   what       what was measured
#   context    that logged it
#   cpu, end   where and when it was logged
#   latency    which is empty if only the tracer's message was logged; and its `start`
#   logged     the latency as the tool itself gives it
#   after      for how long the trace goes on
#   behind     what had the CPU for most of the latency, if the log shows that; and `behindFor`
#   isTimed    whether the log shows who ran when

::eventbase::cli::Use findings

namespace eval ::eventbase::cli::stop {
    namespace path {::eventbase::cli ::eventbase}

    # Other CPUs may log for a moment, until they see that tracing is off. In seconds.
    variable lastMoment 0.02

    # The series for which a tracer can be told to stop.
    variable watched {"timerlat irq" "timerlat thread" "timerlat user" osnoise "osnoise gap"}
}

# Nothing, unless the log shows a stop.
proc ::eventbase::cli::Stop {base} {
    set info [$base info]
    if {![IsLinux $base] || [dict get $info clock] ne "timer" || [$base parts] ne ""} return
    foreach finder {ByMarker ByMessage ByEnding} {
        if {[set stop [stop::$finder $base]] eq ""} continue
        set end [dict get $stop end]
        dict set stop after [stop::Minus [lindex [$base interval] 1] $end]
        dict set stop isTimed [expr {[dict get $info level] ne "events"}]
        set stop [dict merge {latency "" start "" behind "" behindFor ""} $stop]
        if {[dict get $stop latency] eq ""} {
            return $stop
        }
        dict set stop start [stop::Minus $end [dict get $stop latency]]
        return [dict merge $stop [stop::Behind $base $stop]]
    }
}

proc ::eventbase::cli::StopFinding {stop} {
    dict with stop {}
    if {$latency eq ""} {
        return [Finding failure "Stopped: the tracer stopped the trace for a latency on CPU $cpu at\
            $end, but its sample is not in the log." \
            [list dump "" --cpu $cpu --from [stop::Minus $end 1ms]]]
    }
    set figure "[Readable duration $latency] ($logged) on CPU $cpu, from $start"
    if {$evidence eq "inferred"} {
        set text "Stopped, it seems: the trace ends at its worst $what, $figure."
    } elseif {$after > $stop::lastMoment} {
        set text "Over the threshold: $what was $figure. The trace goes on for\
            [Readable duration $after]."
    } else {
        set text "Stopped: $what was $figure."
    }
    if {$behindFor ne ""} {
        append text " $behind had the CPU for [Readable duration $behindFor] of that."
    } elseif {$behind ne ""} {
        append text " $behind had the CPU when the timer's interrupt came."
    } else {
        append text " The log does not show what had the CPU."
    }
    if {!$isTimed} {
        return [Finding failure $text [list dump "" --cpu $cpu --from $start]]
    } elseif {[regexp {irq|noise} $what]} {
        return [Finding failure $text [list analyze cpu "" --list --from $start --to $end]]
    }
    Finding failure $text [list analyze explain "" --context $context --from $start --to $end] \
        context $context start $start end $end
}

# Never before the start of the log.
proc ::eventbase::cli::stop::Minus {time duration} {
    Seconds [expr {max(0, [nanoseconds $time] - [nanoseconds $duration])}]
}

# Rows of `select` for those of the types that occur.
proc ::eventbase::cli::stop::Events {base types fields args} {
    set types [lmap type $types {if {[dict exists [$base types] $type]} {set type} else continue}]
    if {[llength $types] > 0} {
        $base select $fields -type $types {*}$args
    }
}

proc ::eventbase::cli::stop::ByMarker {base} {
    set markers [Events $base print {time cpu context buf} \
        -where {buf glob {hit latency threshold*}}]
    lassign [lindex $markers end] end cpu context text
    if {![regexp {^hit latency threshold \(([1-9][0-9]{0,11}) > ([0-9]+)\)} $text -> value limit]} {
        return
    }
    set unit [expr {[IsTooLong $base $context $end ${value}us] ? "ns" : "us"}]
    dict create evidence marker what "cyclictest's latency" context $context cpu $cpu end $end \
        latency [Seconds [nanoseconds $value$unit]] logged "$value $unit, over $limit"
}

# The marker has no unit, and with --nsecs it is in nanoseconds. A latency cannot reach back beyond
# the cycle before it, which began at the thread's last wake-up but one.
proc ::eventbase::cli::stop::IsTooLong {base context end latency} {
    try {
        set wakeUps [$base analyze wakeups -list -context [list $context] -to $end \
            -from [Minus $end $latency] -caveats -]
    } trap {EVENTBASE UNLOGGED} {} {
        return 0
    }
    expr {[llength $wakeUps] > 1
        && [nanoseconds $latency] > 2 * [nanoseconds [Minus $end [Cell [lindex $wakeUps end-1] start]]]}
}

# The tracer writes its message from the CPU that took the sample, right after the sample.
proc ::eventbase::cli::stop::ByMessage {base} {
    variable lastMoment
    set from [Minus [lindex [$base interval] 1] $lastMoment]
    foreach row [lreverse [Events $base {print bprint bputs} {time cpu context buf} -from $from]] {
        lassign $row time cpu context text
        if {![regexp {stop tracing hit on cpu ([0-9]+)\s*$} $text -> named] || $named != $cpu} {
            continue
        }
        set stop [dict create evidence message context $context cpu $cpu end $time]
        set sample [LastSample $base $cpu [Minus $time 1ms] $time]
        return [dict merge $stop $sample]
    }
}

# The part of a stop that the CPU's last sample in the window gives, or nothing.
proc ::eventbase::cli::stop::LastSample {base cpu from to} {
    set rows [Events $base {timerlat osnoise sample_threshold} {seq time context name} \
        -cpu $cpu -from $from -to $to]
    if {[llength $rows] == 0} return
    lassign [lindex $rows end] seq end context type
    set field [dict get {timerlat timer_latency osnoise noise sample_threshold duration} $type]
}
