# The events of an imaginary Linux kernel, as trace.dat and perf.data store them, for a machine of
# either byte order and word size.

namespace eval tracefs {
    variable isBigEndian 0
    variable longSize 8
    variable stateLetters {1 S 2 D 4 T 8 t 16 X 32 Z 64 P 128 I}

    variable symbols "c0001000 t hrtimer_wakeup\nc0002000 T schedule\t\[sched\]\nc0003000 t mark\n"
    variable strings {0xc0100000 : "%d|%5u|%-3s|%#lx|%llu|%c|%04x|%ps|100%%\n"
0xc0100100 : "Start context switch"
}

    # By name: the id, the subsystem, each field's declaration and size, and the print format.
    # A size is in bytes, or L for a long.
    variable events {
        print {5 ftrace {{unsigned long ip} L {char buf[]} 0}
            {"%ps: %s", (void *)REC->ip, REC->buf}}
        bprint {6 ftrace {{unsigned long ip} L {const char * fmt} L {u32 buf[]} 0}
            {"%ps: %s", (void *)REC->ip, REC->fmt}}
        kernel_stack {4 ftrace {{int size} 4 {unsigned long caller[8]} 8L} {"%ps", REC->caller[0]}}
        sched_switch {300 sched {
            {char prev_comm[16]} 16 {pid_t prev_pid} 4 {int prev_prio} 4 {long prev_state} L
            {char next_comm[16]} 16 {pid_t next_pid} 4 {int next_prio} 4
        } {"prev_state=%s", __print_flags(REC->prev_state, "|", STATES)}}
        sched_waking {301 sched {{char comm[16]} 16 {pid_t pid} 4 {int prio} 4 {int target_cpu} 4}
            {"comm=%s pid=%d", REC->comm, REC->pid}}
        mixed {302 test {
            {__data_loc char[] name} 4 {__rel_loc u16[] list} 4 {u8 address[4]} 4 {short small} 2
            {void * function} L {unsigned long call_site} L {const char * reason} L
        } {"%s %ps %pS %s", __get_str(name), REC->function, (void *)REC->call_site, REC->reason}}
    }
}

proc tracefs::machine {order size} {
    variable isBigEndian [expr {$order eq "big"}]
    variable longSize $size
}

# Packs numbers, each after its size.
proc tracefs::pack {args} {
    variable isBigEndian
    variable longSize
    set codes [expr {$isBigEndian ? {1 c 2 S 4 I 8 W} : {1 c 2 s 4 i 8 w}}]
    join [lmap {size value} $args {
        binary format [dict get $codes [string map [list L $longSize] $size]] $value
    }] ""
}

proc tracefs::counted {size bytes} {
    string cat [pack $size [string length $bytes]] $bytes
}

proc tracefs::padded {bytes multiple} {
    string cat $bytes [string repeat \0 [expr {-[string length $bytes] % $multiple}]]
}

# Each field's declaration, offset and size.
proc tracefs::Layout {name} {
    variable events
    variable longSize
    set layout {
        {unsigned short common_type} 0 2 {unsigned char common_flags} 2 1 {int common_pid} 4 4
    }
    set offset 8
    foreach {declaration size} [lindex [dict get $events $name] 2] {
        set alignment [expr {[string match *L $size] ? $longSize : $size == 2 ? 2 : 4}]
        set size [string map [list 8L [expr {8 * $longSize}] L $longSize] $size]
        incr offset [expr {-$offset % $alignment}]
        lappend layout $declaration $offset $size
        incr offset $size
    }
    return $layout
}

proc tracefs::FormatFile {name} {
    variable events
    variable stateLetters
    lassign [dict get $events $name] id - - printFormat
    set text "name: $name\nID: $id\nformat:\n"
    foreach {declaration offset size} [Layout $name] {
        set isSigned [regexp {^(int|pid_t|long|short) } $declaration]
        append text "\tfield:$declaration;\toffset:$offset;\tsize:$size;\tsigned:$isSigned;\n" \
            [expr {$offset == 4 ? "\n" : ""}]
    }
    set states [lmap {value letter} $stateLetters {format {{ %s, "%s" }} $value $letter}]
    counted 8 "$text\nprint fmt: [string map [list STATES [join $states {, }]] $printFormat]\n"
}

# The parts that describe the events, by their sections' ids in trace.dat version 7.
proc tracefs::catalog {pageSize} {
    variable events
    variable longSize
    variable symbols
    variable strings
    dict for {name event} $events {
        dict lappend files [lindex $event 1] [FormatFile $name]
    }
    set systems [dict map {system list} $files {
        string cat [pack 4 [llength $list]] {*}$list
    }]
    set others [lmap {name list} [dict remove $systems ftrace] {string cat $name \0 $list}]
    set start [expr {8 + $longSize}]
    set page "\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;
\tfield: local_t commit;\toffset:8;\tsize:$longSize;\tsigned:1;
\tfield: char data;\toffset:$start;\tsize:[expr {$pageSize - $start}];\tsigned:1;\n"
    dict create 16 "header_page\0[counted 8 $page]header_event\0[counted 8 {}]" \
        17 [dict get $systems ftrace] \
        18 [string cat [pack 4 [llength $others]] {*}$others] \
        19 [counted 4 $symbols] 20 [counted 4 $strings]
}

# `userLongSize` is that of the recording program.
proc tracefs::start {version pageSize {userLongSize ""}} {
    variable isBigEndian
    variable longSize
    string cat \x17\x08\x44tracing $version \0 \
        [pack 1 $isBigEndian 1 [lindex [concat $userLongSize $longSize] 0] 4 $pageSize]
}

# Takes the writer's id and the values of the first fields. The value of an array is its bytes.
proc tracefs::payload {name thread values {tail ""}} {
    variable events
    set bytes ""
    set values [list [lindex [dict get $events $name] 0] 0 $thread {*}$values]
    foreach {declaration offset size} [lrange [Layout $name] 0 [expr {3 * [llength $values] - 1}]] \
            value $values {
        set bytes [binary format a$offset $bytes]
        append bytes [expr {![string match {*\]} $declaration] ? [pack $size $value]
            : $size == 0 || [string match *caller* $declaration] ? $value
            : [binary format a$size $value]}]
    }
    padded $bytes$tail 4
}

proc tracefs::switchFrom {previous state next} {
    payload sched_switch $previous [list t$previous $previous 20 $state t$next $next 20]
}

proc tracefs::waking {waker thread {cpu 0}} {
    payload sched_waking $waker [list t$thread $thread 20 $cpu]
}

proc tracefs::marker {thread text} {
    payload print $thread [list 0xc0003004 $text\n\0]
}

# One event of each unusual kind. `unusualValues` has what they must be read as.
proc tracefs::unusual {} {
    variable longSize
    set end [lindex [Layout mixed] end-1]
    incr end $longSize
    set arguments [pack 4 -7 4 42]ab\0\0[pack L 255 8 5000000000 1 65 1 0 2 0 4 10 L 0xc0002010]
    list [payload mixed 7 [list [expr {4 << 16 | $end}] [expr {4 << 16 | $end - 12}] \
            \x01\x02\x03\xfe -2 0xc0001000 0xc0002010 0xc0100100] eth\0[pack 2 1 2 65535]] \
        [payload bprint 7 [list 0xc0002004 0xc0100000 $arguments]] \
        [payload kernel_stack 7 [list 3 [pack L 0xc0002010 L 0xc0001004 L 0x1234]]] \
        [marker 7 [string repeat long 40]]
}

set tracefs::unusualValues [list \
    {name eth list {1 65535} address 010203fe small -2 function hrtimer_wakeup\
        call_site schedule+0x10 reason {Start context switch}} \
    {ip schedule fmt %d|%5u|%-3s|%#lx|%llu|%c|%04x|%ps|100%%\
        buf {-7|   42|ab |0xff|5000000000|A|000a|schedule|100%}} \
    {size 3 caller {schedule hrtimer_wakeup 0x1234}} \
    [list ip mark buf [string repeat long 40]]]

# The log's own events, as time, CPU, name, and the fields that are not common to all.
proc tracefs::events {{base eb}} {
    set origin [dict get [$base info] origin]
    lmap {ns cpu name params} [$base select {ns cpu name params}] {
        if {$name eq "stateChange"} continue
        list [expr {$origin + $ns}] $cpu $name [dict filter $params script {key -} {
            expr {![string match common_* $key]}
        }]
    }
}
