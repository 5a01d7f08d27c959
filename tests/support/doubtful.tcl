# Small logs with one reason for doubt each. Each procedure returns a path. `clock` needs ctf.tcl.

namespace eval doubtful {
    variable loop {
        waits take 7; run tB
        each {100 200 300} {interrupt {give 7 tA}; run tA; later 10; waits take 7; run tB}
    }
}

proc doubtful::cut {} {
    variable loop
    scratch::write cut.wvr [story::bytes $loop]\x34
}

# A story that is followed by a hole from 6 to 20 ms. -recover drops the last record before damage.
proc doubtful::holed {{story ""}} {
    variable loop
    set story [expr {$story eq "" ? $loop : $story}]
    set tail [wvr::build -header 0 {
        for {set time 20000} {$time < 20040} {incr time} {at $time; user 0}
    }]
    scratch::write holed.wvr [string cat \
        [story::bytes "$story; each {5998 5999 6000 6001} {user 0}"] [string repeat \xee 64] $tail]
}

# The last switch is stamped a second before the one that it follows.
proc doubtful::clock {} {
    ctf::scripted [join [lmap time {2000000 2000100 2000200 1000300} from {0 5 0 5} to {5 0 5 0} {
        string cat "$time 0 sched_switch prev_tid $from prev_comm tA prev_prio 0 prev_state 1" \
            " next_tid $to next_comm tA next_prio 0"
    }] \n]
}

# In its job tA waits for a semaphore until a timeout, and no call shows who holds that.
proc doubtful::noHolder {} {
    scratch::write no-holder.wvr [story::bytes {
        delay 1; run tB
        each {100 200 300} {
            expires tA; run tA
            later 10; unstamped 621 word 5; pend; run tB
            later 20; expires tA; run tA
            later 30; delay 1; run tB
        }
    }]
}

# From the semaphore 7, a job of tA takes 35 µs. From its delay it takes 80, to the next delay.
proc doubtful::rivals {} {
    scratch::write rivals.wvr [story::bytes {
        waits take 7; run tB
        each {100 200 300} {
            interrupt {give 7 tA}; run tA
            later 10; delay 1; run tB
            later 30; expires tA; run tA
            later 35; waits take 7; run tB
        }
    }]
}
