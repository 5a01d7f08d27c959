# Reads a base out through its commands, into plain lists.

namespace eval inspect {}

# Loads the bytes of a log as the base eb.
proc inspect::load {bytes args} {
    wvEventBaseLoad [scratch::write log.wvr $bytes] eb -quiet {*}$args
}

# Converts by its digits, so as not to rest on the package's own parser.
proc inspect::nanoseconds {time} {
    lassign [split $time .] seconds fraction
    scan $seconds[string range ${fraction}000000000 0 8] %lld
}

# Every event in log order, as {context name time parameters state}.
proc inspect::events {{base eb}} {
    wvCoordsCreate ::inspect::walker $base 0
    set events {}
    while 1 {
        lappend events [list [walker * -format %c] {*}[walker *]]
        if {![walker ++]} break
    }
    walker destroy
    return $events
}

# The descriptions of one context's events.
proc inspect::history {command} {
    set events {}
    for {set i 0} {$i < [$command events]} {incr i} {
        lappend events [$command $i]
    }
    return $events
}

# Each context in order, as {name kind taskId priority}.
proc inspect::contexts {{base eb}} {
    lmap name [$base names] {
        lmap property {name kind taskId priority} {$base.$name $property}
    }
}

# A flat list of nanoseconds and states, one pair for each of a context's events.
proc inspect::states {command} {
    concat {*}[lmap event [history $command] {
        list [nanoseconds [lindex $event 1]] [expr {[lindex $event 3] + 0}]
    }]
}

proc inspect::runningTime {base context} {
    set total 0
    set since ""
    set end [nanoseconds [lindex [$base interval] 1]]
    foreach {time state} [list {*}[states $base.$context] $end 0] {
        if {$since ne ""} {
            incr total [expr {$time - $since}]
        }
        set since [expr {$state & 0x40 ? $time : ""}]
    }
    return $total
}

# All that a base says, as one list.
proc inspect::everything {{base eb}} {
    list [$base info] [$base interval] [$base header] [$base types] {*}[contexts $base] \
        {*}[events $base]
}

proc inspect::warnings {{base eb}} {
    lmap warning [dict get [$base info] warnings] {scratch::relative $warning}
}

# The values of some keys of a dict.
proc inspect::values {dict args} {
    lmap key $args {dict get $dict $key}
}
