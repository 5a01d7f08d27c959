# Streams like Zephyr's, made event by event: no packets, a stamp and an id, and then the fields.
# An event is a list of its time in nanoseconds, its name, and for a thread's event that thread.

source [built::sourcePath tests support ctf.tcl]

namespace eval stamped {
    variable faults [file join [file dirname $::shared::folder] faults]
    tcltest::testConstraint faults [file isdirectory $faults]

    # The ids are printable, as many of Zephyr's are, but for the one that zeros would have.
    variable ids {
        thread_switched_out 0 thread_switched_in 32 thread_ready 42 thread_pending 101
        isr_enter 27 isr_exit 28 idle 111
    }
}

proc stamped::fault {name} {
    variable faults
    file join $faults $name
}

proc stamped::metadata {{header {u32 timestamp; u8 id;}} {more ""}} {
    variable ids
    set text "$::ctf::prelude trace { major = 1; minor = 8; byte_order = le; }; $more
        stream { event.header := struct { $header }; };"
    dict for {name id} $ids {
        set fields [expr {[string match thread* $name] ? {u32 thread_id; char8 name[20];} : ""}]
        append text "event { name = $name; id = $id; fields := struct { $fields }; };\n"
    }
    return $text
}

# A thread "worker" is woken each period, and is done 1 ms later.
proc stamped::jobs {count {start 1000000} {period 10000000}} {
    set events [list [list [expr {$start - 500000}] thread_switched_in idle]]
    for {set job 0} {$job < $count} {incr job} {
        foreach {offset event} {
            -2000 isr_enter   0 {thread_ready worker}   2000 isr_exit
            5000 {thread_switched_out idle}   6000 {thread_switched_in worker}
            999000 {thread_pending worker}   1000000 {thread_switched_out worker}
            1000000 {thread_switched_in idle}   1003000 idle
        } {
            lappend events [list [expr {$start + $job * $period + $offset}] {*}$event]
        }
    }
    return $events
}

# The bytes of each event. With a rate, stamps come from a 32-bit counter that runs at that rate.
proc stamped::records {events {bits 32} {rate 0}} {
    variable ids
    lmap event $events {
        lassign $event time name thread
        if {$rate} {
            set time [expr {($time * $rate / 10**9 % 2**32) * 10**9 / $rate}]
        }
        set record [binary format [expr {$bits == 32 ? "i" : "w"}]c [expr {$time % 2**$bits}] \
            [dict get $ids $name]]
        if {$thread ne ""} {
            append record [binary format ia20 [expr {$thread eq "idle" ? 0x20000100 : 0x20001000}] \
                $thread]
        }
        set record
    }
}

proc stamped::load {metadata bytes args} {
    wvEventBaseLoad [ctf::write $metadata stream $bytes] eb -quiet {*}$args
}

# The times of the trace's own events.
proc stamped::times {} {
    eb select ns -where {name != stateChange}
}

# A task's different responses and different periods, to the nearest 10 microseconds.
proc stamped::figures {task} {
    set jobs [answer::rows jobs -list -context $task]
    lmap column {response period} {
        lsort -unique -integer [lmap job $jobs {
            if {[dict get $job $column] eq ""} continue
            expr {([dict get $job $column] + 5000) / 10000 * 10}
        }]
    }
}

proc stamped::warnings {} {
    dict get [eb info] warnings
}

proc stamped::verdict {rule args} {
    dict get [lindex [eb check $rule {*}$args] 0] verdict
}
