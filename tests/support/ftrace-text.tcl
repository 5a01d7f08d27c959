# Small Linux traces, written as the kernel's ftrace text.

namespace eval ftext {}

proc ftext::recording {name} {
    shared::path .. linux rt $name
}

# Each line has microseconds, a CPU, a thread as NAME-TID or NAME-TID/PID, and the event. These
# short forms of events name threads in the same way:
#
#   wake THREAD
#   switch STATE THREAD
#   mark TEXT
proc ftext::write {name script} {
    set text "# tracer: nop\n#\n"
    foreach line [split [string trim $script] \n] {
        set words [lassign [string trim $line] time cpu thread]
        lassign [Thread $thread] comm tid pid
        append text [format "%16s-%-7d (%7s) \[%03d\] ..... %d.%06d: %s\n" $comm $tid \
            [expr {$pid eq "" ? "-------" : $pid}] $cpu [expr {100 + $time / 1000000}] \
            [expr {$time % 1000000}] [Event $comm $tid $cpu {*}$words]]
    }
    scratch::writeText $name $text
}

proc ftext::load {script {base eb}} {
    wvEventBaseLoad [write $base.txt $script] $base -quiet
}

proc ftext::Thread {word} {
    lrange [regexp -inline {^(.*)-([0-9]+)(?:/([0-9]+))?$} $word] 1 end
}

proc ftext::Event {comm tid cpu kind args} {
    lassign [Thread [lindex $args end]] otherComm otherTid
    switch -- $kind {
        wake {
            format "sched_waking: comm=%s pid=%d prio=50 target_cpu=%03d" $otherComm $otherTid $cpu
        }
        switch {
            string cat "sched_switch: prev_comm=$comm prev_pid=$tid prev_prio=50" \
                " prev_state=[lindex $args 0] ==> next_comm=$otherComm next_pid=$otherTid" \
                " next_prio=50"
        }
        mark    {string cat "tracing_mark_write: " [join $args]}
        default {join [list $kind {*}$args]}
    }
}

# The values of some columns, as a list for each row.
proc ftext::cells {rows args} {
    lmap row $rows {lmap column $args {dict get $row $column}}
}

proc ftext::verdicts {rules} {
    cells [eb check $rules] context verdict
}
