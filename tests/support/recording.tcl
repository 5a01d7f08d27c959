# Writes recordings by hand, from doc/calls-format.md and not from the recorder's code.

namespace eval recording {
    variable kinds {enter 1 enterWith 2 resume 3 exit 4 exitWith 5 unwind 6 suspend 7 stillOpen 8}
}

proc recording::Pages {bytes} {
    binary format a[expr {([string length $bytes] + 4095) / 4096 * 4096}] $bytes
}

proc recording::Chunk {kind body {thread 0} {sequence 0} {name ""}} {
    set size [string length [Pages [binary format x64]$body]]
    Pages [binary format a4iiiiiiiwiia16 CHNK $size $kind 0 $thread $sequence 70 \
        [expr {70 + $thread}] \
        1000000 1 0 $name]$body
}

proc recording::Entry {kind id body} {
    set size [expr {(8 + [string length $body] + 7) / 8 * 8}]
    binary format a$size [binary format ssi $kind $size $id]$body
}

proc recording::NameChunks {sites} {
    lassign {} chunks body
    dict for {function id} $sites {
        if {[string length $body] > 1000000} {
            lappend chunks [Chunk 1 $body]
            set body ""
        }
        append body [Entry 1 $id [encoding convertto utf-8 $function]\0] \
            [Entry 2 $id [binary format ii $id 0]]
    }
    lappend chunks [Chunk 1 $body]
}

# `threads` is a dict from a name to its records, each a list: nanoseconds, kind, function, and the
# words of any values and counters. The names are at byte 4096, and the first records at 8256.
proc recording::build {threads {counters {}}} {
    variable kinds
    set sites {}
    set chunks {}
    foreach {name records} $threads {
        set body ""
        set time 0
        foreach record $records {
            set words [lassign $record at kind function]
            if {![dict exists $sites $function]} {
                dict set sites $function [expr {[dict size $sites] + 1}]
            }
            if {$at - $time >= 1 << 34} {
                append body [binary format w [expr {9 | ($at - $time) << 4}]]
                set time $at
            }
            append body [binary format ww* [expr {
                [dict get $kinds $kind] | [dict get $sites $function] << 4 | ($at - $time) << 30
            }] $words]
            set time $at
        }
        lappend chunks [Chunk 2 $body [expr {[llength $chunks] + 1}] 0 $name]
    }
    set names [NameChunks $sites]
    set rest [join $names ""][join $chunks ""]
    set end [expr {4096 + [string length $rest]}]
    set header [binary format a8iiwwwwwiiiiiiwiiiiiia16 EBCALLS\n 1 1 $end $end \
        [expr {[llength $names] + [llength $chunks]}] 0 0 0 [dict size $sites] \
        [dict size $sites] [llength $chunks] 1 0 0 0 0 0 0 [llength $counters] 0 x86_64]
    foreach counter $counters {
        append header [binary format x16a32 $counter]
    }
    return [Pages $header]$rest
}

# Returns the path.
proc recording::load {threads {counters {}} {root eb}} {
    set path [scratch::write $root.calls [build $threads $counters]]
    wvEventBaseLoad $path $root -strict -quiet
    return $path
}

# Two threads, with recursion, a function that has two callers, and a call that never ends.
proc recording::example {} {
    return {
        app {
            {0 enter main} {100 enter parse} {150 enter parse} {170 enter read} {200 exit read}
            {250 exit parse} {400 exit parse} {500 enter read} {700 exit read} {1000 exit main}
        }
        worker {{50 enter loop} {60 enter read} {70 exit read} {90 enter wait}}
    }
}

# Returns the paths of two recordings that call each of so many functions once, the second 3 ns more
# slowly. A thread has no more calls than fit into a chunk.
proc recording::widePair {count} {
    lmap length {10 13} {
        set threads {}
        for {set i 0} {$i < $count} {incr i} {
            dict lappend threads app[expr {$i / 50000}] [list [incr time] enter f$i] \
                [list [incr time [expr {$length + $i}]] exit f$i]
        }
        scratch::write $length.calls [build $threads]
    }
}
