# Hand-made 6.x logs of kernel calls, in the records that VxWorks writes for them.
#
#     story::load {
#         at 10; waits take 7; run tB
#         at 30; give 7 tA; run tA
#     }
#
# The tasks are tA, tB, tC and tD, from the most urgent down, and tA runs at the start. Times are
# in microseconds.

namespace eval story {
    variable ids {tA 1 tB 2 tC 3 tD 4}
    namespace eval ::wvr::records {}
    namespace path ::wvr::records
}

proc story::load {script} {
    inspect::load [bytes $script]
}

proc story::bytes {script} {
    wvr::build {
        dict for {name id} $::story::ids {
            task $id $name [expr {10 * $id}]
        }
        run tA
        apply [list {} $script ::story]
    }
}

proc story::Id {task} {
    variable ids
    dict get $ids $task
}

proc story::run {task} {
    dispatch [Id $task] [expr {10 * [Id $task]}]
}

proc story::Words {id args} {
    stamped $id {*}[concat {*}[lmap value $args {list word $value}]]
}

proc story::Wake {step object task} {
    if {$task ne ""} {
        unstamped $step word $object
        wake [Id $task]
    }
}

proc story::take {semaphore} {
    Words 10015 $semaphore 0 0
}

proc story::give {semaphore {woken ""}} {
    Words 10012 $semaphore 0 0
    Wake 620 $semaphore $woken
}

proc story::send {queue {woken ""} {isUrgent 0}} {
    Words 10023 $queue 0 16 -1 $isUrgent
    Wake 623 $queue $woken
}

proc story::receive {queue {woken ""} {timeout -1}} {
    Words 10022 $queue 0 16 $timeout
    Wake 624 $queue $woken
}

# The call, which is take, send or receive, blocks.
proc story::waits {call object} {
    $call $object
    unstamped [dict get {take 621 send 623 receive 624} $call] word $object
    pend
}

# The task that has just blocked lends its priority.
proc story::lends {holder priority} {
    unstamped 604 word [Id $holder] word [expr {10 * [Id $holder]}] word $priority
}

# The clock interrupt ends the task's wait or delay.
proc story::expires {task} {
    interrupt {unstamped 631 word [Id $task]}
}

# A call of taskDelay with no ticks, which lets the task run on.
proc story::yields {} {
    Words 10002 0
}

# Runs the script from each of some times. In the script, `later` counts from that time.
proc story::each {starts script} {
    variable start
    foreach start $starts {
        at $start
        uplevel 1 $script
    }
}

proc story::later {offset} {
    variable start
    at [expr {$start + $offset}]
}

proc story::interrupt {script} {
    intEnter 3
    uplevel 1 $script
    intExit
}

proc story::malloc {address size} {
    Words 10030 9 $address [expr {$size + 16}] $size
}

proc story::free {address} {
    Words 10031 9 $address 0
}

proc story::realloc {former address size} {
    Words 10033 9 $address [expr {$size + 16}] $former $size
}
