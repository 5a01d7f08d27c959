# Reads Perfetto's protobuf back, with no code of the engine's, and asks Perfetto itself about it.

namespace eval pftrace {
    variable query [file join [file dirname [built::sourcePath]] shared tools perfetto-query]
    variable letters {0 R 1 S 2 D 4 T 16 X 1024 N}
    peerConstraint perfetto [expr {[info exists ::env(EVENTBASE_PERFETTO)] && [file exists $query]}]
}

# Returns the path.
proc pftrace::export {args} {
    eb export perfetto [scratch::path out.pftrace] {*}$args
    scratch::path out.pftrace
}

# The rows of each query, from the trace processor that unix/find-perfetto installs.
proc pftrace::ask {path args} {
    variable query
    set queries [concat {*}[lmap sql $args {list $sql {select 1 as "--" where 0}}]]
    # Optimizing the WebAssembly would take five times as long as all the rest.
    set text [exec node --liftoff-only $query $::env(EVENTBASE_PERFETTO) $path {*}$queries \
        2> [scratch::path log]]
    check::that {![regexp -line {^error: } $text]} $text
    lmap answer [lrange [split [string map {\n-- \0} $text] \0] 0 end-1] {
        lmap line [lrange [split [string trimleft $answer \n] \n] 1 end] {split $line \t}
    }
}

proc pftrace::Varint {bytes atVariable} {
    upvar 1 $atVariable at
    for {set number 0; set shift 0} {[binary scan $bytes @${at}cu byte]} {incr shift 7} {
        incr at
        incr number [expr {($byte & 127) << $shift}]
        if {$byte < 128} {
            return $number
        }
    }
    error "a varint is cut off"
}

# A message as a list of field numbers and values, which also serves as a dict.
proc pftrace::Fields {bytes} {
    set fields {}
    set length [string length $bytes]
    for {set at 0} {$at < $length} {} {
        set tag [Varint $bytes at]
        if {$tag % 8 == 0} {
            lappend fields [expr {$tag >> 3}] [Varint $bytes at]
            continue
        }
        set size [expr {$tag % 8 == 1 ? 8 : $tag % 8 == 2 ? [Varint $bytes at] : -1}]
        if {$size < 0 || $at + $size > $length} {
            error "a bad field at byte $at"
        }
        lappend fields [expr {$tag >> 3}] [string range $bytes $at [incr at $size]-1]
    }
    return $fields
}

proc pftrace::Get {fields number {default ""}} {
    if {[dict exists $fields $number]} {dict get $fields $number} else {set default}
}

proc pftrace::Text {fields number} {
    encoding convertfrom utf-8 [Get $fields $number]
}

proc pftrace::Signed {number} {
    expr {$number >= 2**63 ? $number - 2**64 : $number}
}

proc pftrace::Annotations {event interned} {
    set annotations {}
    foreach {number bytes} $event {
        if {$number != 4} continue
        lassign [Fields $bytes] nameKind name kind value
        switch $kind {
            4 {set value [Signed $value]}
            5 {binary scan $value q value}
            6 {set value [encoding convertfrom utf-8 $value]}
        }
        lappend annotations [expr {$nameKind == 1 ? [dict get $interned 3 $name] : $name}] $value
    }
    return $annotations
}

# Fails where a switch does not fit the last, or if Perfetto could take a thread's events in
# another order.
proc pftrace::Schedule {traceVariable events} {
    upvar 1 $traceVariable trace
    variable letters
    set names [dict merge {0 swapper} [dict map {tid thread} [dict get $trace threads] {
        lindex $thread 0
    }]]
    foreach item [lsort -integer -index 0 $events] {
        lassign $item time cpu event
        if {[dict exists $event 20]} {
            set tids [dict get [Fields [dict get $event 20]] 2]
            dict lappend trace wakings \
                [list $time [dict get $names [dict get $event 2]] [dict get $names $tids]]
            dict lappend trace states [list $time [dict get $names $tids] R]
        } else {
            set switch [Fields [dict get $event 4]]
            lassign [set tids [list [dict get $switch 2] [dict get $switch 6]]] former next
            lassign [expr {[info exists on($cpu)] ? $on($cpu) : 0}] current since priority
            check::equal $former $current "the thread that leaves CPU $cpu at $time"
            if {$former != 0} {
                set name [dict get $names $former]
                dict lappend trace runs [list $name $cpu $since $time $priority]
                dict lappend trace states [list $time $name [dict get $letters [Get $switch 4]]]
            }
            set on($cpu) [list $next $time [Signed [Get $switch 7 0]]]
        }
        foreach tid $tids {
            if {$tid != 0 && [info exists last($tid)] && [lindex $last($tid) 0] == $time} {
                check::equal $cpu [lindex $last($tid) 1] "the CPU of thread $tid at $time"
            }
            set last($tid) [list $time $cpu]
        }
    }
    foreach {cpu run} [array get on] {
        check::equal [lindex $run 0] 0 "the last thread on CPU $cpu"
    }
}

proc pftrace::TrackEvents {traceVariable events tracks interned} {
    upvar 1 $traceVariable trace
    foreach item [lsort -integer -index 0 $events] {
        lassign $item time event
        set uuid [dict get $event 11]
        set track [dict get $tracks $uuid]
        set type [dict get $event 9]
        if {$type == 4} {
            dict lappend trace counts [list $track $time [Signed [dict get $event 30]]]
            continue
        }
        set arguments [Annotations $event $interned]
        if {$type == 2} {
            set slice [lindex $open($uuid) end]
            set open($uuid) [lrange $open($uuid) 0 end-1]
            dict set slices $slice end $time
            dict set slices $slice args [concat [dict get $slices $slice args] $arguments]
            continue
        }
        dict set slices [incr count] [dict create track $track start $time end $time \
            category [dict get $interned 1 [dict get $event 3]] \
            name [dict get $interned 2 [dict get $event 10]] \
            depth [llength [lappend open($uuid)]] args $arguments]
        if {$type == 1} {
            lappend open($uuid) $count
        } elseif {[dict exists $event 47]} {
            set flows([dict get $event 47]) [list $track $time]
        } elseif {[dict exists $event 48]} {
            dict lappend trace flows [list {*}$flows([dict get $event 48]) $track $time]
        }
    }
    foreach {uuid left} [array get open] {
        check::equal $left {} "the slices that are open on [dict get $tracks $uuid]"
    }
    if {[info exists slices]} {
        dict set trace slices [dict values $slices]
    }
}

# Returns a dict. Slices are dicts, and the rows of the other keys are lists:
#   threads  by tid: name pid           processes  by pid: name
#   runs     name cpu start end prio    states     time name letter
#   wakings  time waker woken           flows      waker time woken time
#   counts   track time value
proc pftrace::read {path} {
    set trace {threads {} processes {} runs {} states {} wakings {} flows {} counts {} slices {}}
    lassign {} interned tracks kernelEvents trackEvents
    foreach {number bytes} [Fields [scratch::read $path]] {
        check::equal $number 1 "a field of the trace"
        set packet [Fields $bytes]
        if {[dict exists $packet 11]} {
            lappend trackEvents [list [dict get $packet 8] [Fields [dict get $packet 11]]]
        } elseif {[dict exists $packet 1]} {
            set bundle [Fields [dict get $packet 1]]
            foreach {- event} [lassign $bundle - cpu] {
                set event [Fields $event]
                lappend kernelEvents [list [dict get $event 1] $cpu $event]
            }
        } elseif {[dict exists $packet 12]} {
            lassign [Fields [dict get $packet 12]] kind entry
            dict set interned $kind [dict get [Fields $entry] 1] [Text [Fields $entry] 2]
        } else {
            set track [Fields [dict get $packet 60]]
            set name [Text $track 2]
            if {[dict exists $track 3]} {
                set process [Fields [dict get $track 3]]
                dict set trace processes [dict get $process 1] [set name [Text $process 6]]
            } elseif {[dict exists $track 4]} {
                set thread [Fields [dict get $track 4]]
                set tid [dict get $thread 2]
                check::that {$tid > 0 && $tid < 2**31 && ![dict exists $trace threads $tid]}
                dict set trace threads $tid [list [set name [Text $thread 5]] [dict get $thread 1]]
            } elseif {[dict exists $track 8] && [dict exists $track 5]} {
                set name "[dict get $tracks [dict get $track 5]] $name"
            }
            dict set tracks [dict get $track 1] $name
        }
    }
    Schedule trace $kernelEvents
    TrackEvents trace $trackEvents $tracks $interned
    return $trace
}

# Some keys of each slice of a category.
proc pftrace::slices {trace category keys} {
    lmap slice [dict get $trace slices] {
        if {[dict get $slice category] ne $category} continue
        lmap key $keys {dict get $slice $key}
    }
}

# Our own running times, as a sorted list of names and nanoseconds. Idle loops are no threads.
proc pftrace::running {args} {
    lsort [lmap row [eb analyze cpu {*}$args] {
        set time [eventbase::nanoseconds [dict get $row running]]
        if {[dict get $row kind] eq "idle" || $time == 0} continue
        list [dict get $row context] $time
    }]
}

# A recording in which many calls start or end together, some have no length, and three never
# return. Each of `nested` is a call's name, depth, start and end.
namespace eval pftrace {
    variable ties {t {
        {0 enter main} {0 enter a} {0 enter b} {100 exit b} {100 enter c} {100 exit c}
        {100 enter d} {100 enter e} {100 exit e} {100 exit d} {100 exit a} {100 enter f}
        {100 enter g} {1001 exit g} {1001 exit f} {1003 enter h} {1003 enter i} {2009 exit i}
        {2009 enter j}
    }}
    variable nested {
        {main 0 0 2009} {a 1 0 100} {b 2 0 100} {c 2 100 100} {d 2 100 100} {e 3 100 100}
        {f 1 100 1001} {g 2 100 1001} {h 1 1003 2009} {i 2 1003 2009} {j 2 2009 2009}
    }
}

proc pftrace::nestedWithin {from to} {
    variable nested
    lmap call $nested {
        lassign $call name depth start end
        if {$start > $to || $end < $from} continue
        list $name $depth [expr {max($start, $from)}] [expr {min($end, $to)}]
    }
}

# Two CPUs swap their threads in no time, twice, and then one thread sleeps on the disk.
proc pftrace::swaps {} {
    set lines [lmap {time cpu former next state} {
        0 0 0 1 0    0 1 0 2 0    10 0 1 2 0    10 1 2 1 0    20 1 1 2 0    20 0 2 1 0
        35 0 1 0 2   50 1 2 0 1   60 0 0 1 0    70 0 1 0 1
    } {
        lreplace [ctf::switchLine $time [list $former t$former 20] [list $next t$next 20] $state] \
            1 1 $cpu
    }]
    ctf::scripted [join [linsert $lines 7 {40 1 sched_waking tid 1 comm t1 prio 20}] \n] \
        {domain = "kernel"; sysname = "Linux"; tracer_name = "lttng-modules";}
}

# Samples of two series, and one of a time, as a map names them.
proc pftrace::loadSamples {} {
    set map [scratch::writeText samples.map {
        level  counter amount=value series=what
        late   duration amount=ns
    }]
    wvEventBaseLoad [ctf::scripted {
        0 0 level what fuel value 7
        1 0 level what heat value -3
        2 0 late ns 1500
        3 0 level what fuel value 5000000000
    }] eb -definitions $map -quiet
}
