# Writes logs of the example format. A story is a list of records as ctf::scripted takes them: a time
# in microseconds, a CPU, a name, and fields with their values.

namespace eval example {
    variable map [built::sourcePath generic formats example example.map]
    variable layouts {
        switch {0 iicc} wake {1 i} irq_enter {2 s} irq_exit {3 {}} name {4 ia*} lost {5 {}}
        sync {6 {}}
    }
}

# The clock counts microseconds.
proc example::bytes {cpus story} {
    variable layouts
    set bytes [binary format a8ii EXAMPLE1 1000000 $cpus]
    foreach record $story {
        set fields [lassign $record time cpu name]
        lassign [dict get $layouts $name] kind layout
        set body [binary format $layout {*}[dict values $fields]]
        append bytes [binary format ccsi $kind $cpu [string length $body] \
            [expr {$time & 0xffffffff}]] $body
    }
    return $bytes
}

# Tasks that take turns at random, each on its own CPU. No two records have the same time.
proc example::story {cpus count} {
    set story {}
    set time 0
    for {set cpu 0} {$cpu < $cpus} {incr cpu} {
        set running($cpu) 0
    }
    while {[llength $story] < $count} {
        set cpu [random::below $cpus]
        set task [expr {10 * $cpu + 1 + [random::below 3]}]
        if {![info exists isNamed($task)]} {
            set isNamed($task) 1
            lappend story [list [incr time] $cpu name task $task name worker$task]
        }
        set next [expr {$task == $running($cpu) ? 0 : $task}]
        if {$next != 0} {
            lappend story [list [incr time [expr {1 + [random::below 500]}]] $cpu irq_enter irq 7] \
                [list [incr time] $cpu wake task $task] [list [incr time] $cpu irq_exit]
        }
        lappend story [list [incr time 3] $cpu switch previous $running($cpu) next $next \
            priority [expr {$next % 10 - 2}] blocked [random::below 2]]
        set running($cpu) $next
    }
    return $story
}

# The same records as a target writes them: a CPU's buffer at a time, and then a sync.
proc example::shuffled {story {most 20}} {
    set written {}
    for {set at 0} {$at < [llength $story]} {incr at $count} {
        set count [expr {1 + [random::below $most]}]
        set stretch [lrange $story $at [expr {$at + $count - 1}]]
        lappend written {*}[lsort -integer -decreasing -index 1 $stretch] \
            [list {*}[lrange [lindex $stretch end] 0 1] sync]
    }
    return $written
}
