# Writes perf.data files, with the records of <linux/perf_event.h>.

source [built::sourcePath tests support tracefs.tcl]

namespace eval perf {
    namespace path ::tracefs

    # IDENTIFIER, RAW, CPU, CALLCHAIN, READ, TIME, TID and IP. A count is read with its id.
    variable sampleType 0x104b7
    variable period 1

    # The positions of those that are set. This one is sample_id_all.
    variable bitFields 18

    # Each event's id, kind, config and name.
    variable events {11 2 300 sched:sched_switch 12 2 301 sched:sched_waking 13 0 0 cycles:u}
}

proc perf::record {type body {flags 0}} {
    string cat [pack 4 $type 2 $flags 2 [expr {8 + [string length $body]}]] $body
}

# With no payload, it is a sample of cycles.
proc perf::sample {time cpu thread {payload ""}} {
    variable events
    binary scan $payload [expr {$::tracefs::isBigEndian ? "S" : "s"}] config
    set id [expr {$payload eq "" ? 13 : $config == 300 ? 11 : 12}]
    record 9 [string cat [pack 8 $id 8 0x4000 4 5 4 $thread 8 $time 4 $cpu 4 0 8 $time 8 $id] \
        [pack 8 2 8 0x4000 8 0x5000] [counted 4 [string range [padded xxxx$payload 8] 4 end]]]
}

proc perf::lost {time cpu count} {
    record 2 [pack 8 11 8 $count 4 5 4 7 8 $time 4 $cpu 4 0 8 11]
}

proc perf::comm {thread name} {
    record 3 [pack 4 5 4 $thread][padded $name\0 8]
}

proc perf::fork {thread parent} {
    record 7 [pack 4 5 4 5 4 $thread 4 $parent 8 0]
}

# One zstd frame of "raw" blocks, cut into pieces with no regard to the records in it.
proc perf::compressed {records type} {
    set header [binary format i [expr {[string length $records] << 3}]]
    set stream [binary format icca3a* 0xfd2fb528 0 0x50 $header $records]
    join [lmap piece [regexp -all -inline {.{1,100}} $stream] {
        record $type [expr {$type == 81 ? $piece : [padded [counted 8 $piece] 8]}]
    }] ""
}

proc perf::Attribute {kind config} {
    variable sampleType
    variable period
    variable bitFields
    set bits [lrepeat 64 0]
    foreach position $bitFields {
        lset bits $position 1
    }
    binary format a*[expr {$::tracefs::isBigEndian ? "B" : "b"}]64x16 \
        [pack 4 $kind 4 64 8 $config 8 $period 8 $sampleType 8 4] [join $bits ""]
}

proc perf::Text {text} {
    counted 4 [padded $text\0 8]
}

proc perf::Features {} {
    variable events
    set names [lmap {id kind config name} $events {
        string cat [Attribute $kind $config] [pack 4 1] [Text $name] [pack 8 $id]
    }]
    dict create 1 [string cat [start 0.6 4096] {*}[dict values [catalog 4096]] [pack 8 0]] \
        3 [Text host] 4 [Text 6.1.0] 7 [pack 4 2 4 2] \
        12 [string cat [pack 4 [llength $names] 4 64] {*}$names]
}

proc perf::Magic {} {
    pack 8 0x32454c4946524550
}

proc perf::pipe {records} {
    variable events
    set bytes [Magic][pack 8 16]
    foreach {id kind config -} $events {
        append bytes [record 64 [Attribute $kind $config][pack 8 $id]]
    }
    dict for {id data} [dict remove [Features] 1] {
        append bytes [record 80 [pack 8 $id]$data]
    }
    set formats [padded [dict get [Features] 1] 8]
    string cat $bytes [record 66 [pack 4 [string length $formats] 4 0]] $formats $records
}

proc perf::file {records} {
    variable events
    set ids ""
    set attributes ""
    foreach {id kind config -} $events {
        append attributes [Attribute $kind $config] [pack 8 [expr {104 + [string length $ids]}] 8 8]
        append ids [pack 8 $id]
    }
    set start [expr {104 + [string length $ids$attributes]}]
    set offset [expr {$start + [string length $records] + 16 * [dict size [Features]]}]
    set bits 0
    set table ""
    dict for {id data} [Features] {
        incr bits [expr {1 << $id}]
        append table [pack 8 $offset 8 [string length $data]]
        incr offset [string length $data]
    }
    string cat [Magic] [pack 8 104 8 80 8 [expr {104 + [string length $ids]}] \
            8 [string length $attributes] 8 $start 8 [string length $records] 8 0 8 0] \
        [binary format a32 [pack L $bits]] $ids $attributes $records $table \
        {*}[dict values [Features]]
}

# Two CPUs, whose buffers are written out one after the other.
proc perf::story {} {
    string cat [comm 7 main] [fork 9 7] \
        [sample 1000 0 0 [switchFrom 0 0 7]] [sample 1100 0 7 [waking 7 8 1]] [sample 2000 0 7] \
        [sample 3000 0 -1 [switchFrom 7 1 0]] \
        [sample 1200 1 0 [switchFrom 0 0 8]] [sample 4100 1 8 [switchFrom 8 2 0]] [record 68 ""]
}
