# Makes logs by hand, from its own table of layouts and not from the package's definitions.
#
#     wvr::build -os 5 -order big {
#         task 1 tMain 100
#         at 10; intEnter 3
#         at 20; intExit
#     }
#
# The script runs in the caller's frame, with the commands of wvr::records. By default a stamp
# counts microseconds, and the task with id 1 runs at the start.

namespace eval wvr {
    variable defaults {
        -os 6 -order little -bits 32 -frequency 1000000 -period 0xffffffff -autoRollover 1
        -cpuType 80 -mode 3 -current 1 -board board -revision "" -header 1
    }
    # The options of each kind of target.
    variable variants {
        5-little    {-os 5}
        5-big       {-os 5 -order big}
        6-little    {-os 6}
        6-big       {-os 6 -order big}
        6-64        {-os 6 -bits 64}
        7-little    {-os 7}
        7-big-64    {-os 7 -order big -bits 64}
    }
    variable options
    variable bytes
    variable stamp

    namespace eval records {}
}

# Returns the bytes. With -header 0, the script writes all of them.
proc wvr::build {args} {
    variable defaults
    variable options [dict merge $defaults [lrange $args 0 end-1]]
    variable bytes [binary format a0 ""]
    variable stamp 0
    if {[Option header]} {
        records::config
        records::timer
        records::begin
    }
    set path [uplevel 1 {namespace path}]
    uplevel 1 [list namespace path [list {*}$path ::wvr::records]]
    try {
        uplevel 1 [lindex $args end]
    } finally {
        uplevel 1 [list namespace path $path]
    }
    return $bytes
}

proc wvr::Option {name} {
    variable options
    dict get $options -$name
}

# Takes types and values in turn.
proc wvr::records::pack {args} {
    set codes {u8 {c c} u16 {s S} u32 {i I} u64 {w W} float {r R} double {q Q} bytes {a* a*}}
    set isBig [expr {[wvr::Option order] eq "big"}]
    set packed [binary format a0 ""]
    foreach {type value} $args {
        append packed [switch -- $type {
            word    {pack u[wvr::Option bits] $value}
            cstring {pack bytes $value u8 0}
            string  {pack u32 [string length $value] bytes $value}
            blob {
                set length [string length $value]
                set pad [expr {-$length & 3}]
                pack u32 [expr {$pad << 29 | $length}] bytes $value bytes [string repeat \xee $pad]
            }
            default {binary format [lindex [dict get $codes $type] $isBig] $value}
        }]
    }
    return $packed
}

proc wvr::records::raw {args} {
    append ::wvr::bytes [pack {*}$args]
    return
}

# Where the next record starts.
proc wvr::records::offset {} {
    string length $::wvr::bytes
}

# Sets the stamp of the records that follow.
proc wvr::records::at {stamp} {
    set ::wvr::stamp $stamp
}

proc wvr::records::stamped {id args} {
    raw u16 $id u32 $::wvr::stamp {*}$args
}

proc wvr::records::unstamped {id args} {
    raw u16 $id {*}$args
}

proc wvr::records::Is5 {} {
    expr {[wvr::Option os] == 5}
}

proc wvr::records::TimerFields {} {
    list u32 [wvr::Option frequency] u32 [wvr::Option period] u32 [wvr::Option autoRollover] u32 60
}

proc wvr::records::config {} {
    set revision [wvr::Option revision]
    if {$revision eq ""} {
        set revision [dict get {5 0xb0b00002 6 0xb1c10000 7 0xb1c20000} [wvr::Option os]]
        incr revision [expr {[wvr::Option bits] == 64 ? 0x4000 : 0}]
    }
    unstamped 4 u32 $revision
    if {[Is5]} {
        raw {*}[TimerFields] u32 [wvr::Option mode] u32 0
    }
}

proc wvr::records::timer {} {
    if {![Is5]} {
        unstamped 8 {*}[TimerFields]
    }
}

proc wvr::records::begin {} {
    set state [list word [wvr::Option current] u32 [wvr::Option mode]]
    unstamped 0 u32 [wvr::Option cpuType] {*}[expr {
        [Is5] ? [list string [wvr::Option board] {*}$state u32 0]
              : [list {*}$state blob [wvr::Option board]]
    }]
}

# The name is bytes.
proc wvr::records::task {id name priority {status 0} {lockCount 0}} {
    unstamped 3 word $status word $priority word $lockCount word $id {*}[expr {
        [Is5] ? [list string $name] : [list word 0 word 0 word 0 blob $name]
    }]
}

proc wvr::records::comment {text} {
    unstamped 7 [expr {[Is5] ? "string" : "blob"}] $text
}

proc wvr::records::intEnter {level} {
    if {[wvr::Option os] == 7} {
        stamped 102 word $level
    } else {
        stamped [expr {102 + $level}]
    }
}

proc wvr::records::setState {task state} {
    stamped 61 word $task {*}[expr {[Is5] ? "" : "word 0"}] word $state
}

proc wvr::records::semTake {id} {
    stamped 10015 {*}[expr {[Is5] ? "word 0 word 0 word $id" : "word $id word 0 word 0"}]
}

proc wvr::records::user {number {data ""} {pc 0}} {
    stamped [expr {40000 + $number}] word $pc [expr {[Is5] ? "string" : "blob"}] $data
}

# The records that are laid out alike on every target that has them.
apply {{} {
    foreach {name kind id types} {
        rollover     stamped   2   {}
        buffer       unstamped 5   {word}
        cpu          unstamped 10  {u16}
        idleInfo     unstamped 19  {u16 word}
        dispatch     stamped   52  {word word}
        noDispatch   stamped   53  {word}
        dispatchPi   stamped   54  {word word}
        noDispatchPi stamped   55  {word}
        idle         stamped   56  {}
        taskLock     stamped   57  {}
        taskUnlock   stamped   58  {}
        tick         stamped   59  {}
        intExitK     stamped   100 {}
        intExit      stamped   101 {}
        spawn        unstamped 600 {word word}
        delete       unstamped 601 {word}
        suspend      unstamped 602 {word}
        resume       unstamped 603 {word}
        delay        unstamped 609 {word}
        wake         unstamped 613 {word}
        pend         unstamped 615 {}
        stop         unstamped 629 {word}
        cont         unstamped 630 {word}
    } {
        interp alias {} ::wvr::records::$name {} ::wvr::records::Plain $kind $id $types
    }
}}

proc wvr::records::Plain {kind id types args} {
    $kind $id {*}[concat {*}[lmap type $types value $args {list $type $value}]]
}

# A log that is short enough to check by eye. Its events, with their times in microseconds:
#
#      0 tA   stateChange       5 INT3 intEnt-3      20 tA stateChange
#      0 tB   stateChange       8 INT3 (wakes tB)    20 tB (dispatch)
#      0 idle stateChange       8 tB   stateChange   30 tB semTake 9
#      0 tA   semTake 7         8 INT3 intExit       40 tB semTake 7
#      5 tA   stateChange       8 tA   stateChange   40 tB user12
proc wvr::example {args} {
    build {*}$args {
        task 1 tA 10; task 2 tB 20 2; comment "a note"
        at 100; semTake 7
        at 105; intEnter 3
        at 108; wake 2; intExit
        at 120; dispatch 2 20
        at 130; semTake 9
        at 140; semTake 7; user 12 hi 4096
    }
}
