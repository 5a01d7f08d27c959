# Writes trace.dat files, as trace-cmd.dat.v6(5) and trace-cmd.dat.v7(5) describe them.

source [built::sourcePath tests support tracefs.tcl]

namespace eval dat {
    variable pageSize 4096
    namespace path ::tracefs
}

proc dat::recordHead {kind delta} {
    pack 4 [expr {$::tracefs::isBigEndian ? $kind << 27 | $delta : $delta << 5 | $kind}]
}

# Takes times and payloads. A `lost` of 0 marks a loss of unknown size.
proc dat::page {events {lost ""}} {
    set now [lindex $events 0]
    set records ""
    foreach {time payload} $events {
        set delta [expr {$time - $now}]
        if {$delta >> 27} {
            append records [recordHead 30 [expr {$delta % (1 << 27)}]] \
                [pack 4 [expr {$delta >> 27}]]
            set delta 0
        }
        set size [string length $payload]
        append records [expr {$size <= 112 ? [recordHead [expr {$size / 4}] $delta]
            : "[recordHead 0 $delta][pack 4 [expr {$size + 4}]]"}] $payload
        set now $time
    }
    rawPage [lindex $events 0] $records $lost
}

proc dat::rawPage {time records {lost ""}} {
    variable pageSize
    set flags [expr {$lost eq "" ? 0 : $lost == 0 ? 0x80000000 : 0xc0000000}]
    set head [pack 8 $time L [expr {[string length $records] | $flags}]]
    binary format a$pageSize $head$records[pack L [lindex [concat $lost 0] 0]]
}

# A zstd frame may hold its bytes as they are, in one "raw" block.
proc dat::Compressed {method bytes} {
    set size [string length $bytes]
    set block [binary format i [expr {$size << 3 | 1}]]
    set packed [expr {$method eq "zlib" ? [zlib compress $bytes]
        : [binary format icia3a* 0xfd2fb528 0xa0 $size $block $bytes]}]
    string cat [pack 4 [string length $packed] 4 $size] $packed
}

proc dat::Options {options} {
    join [lmap {id data} $options {string cat [pack 2 $id] [counted 4 $data]}] ""
}

proc dat::Section {id method bytes} {
    set isCompressed [expr {$method ne "none"}]
    string cat [pack 2 $id 2 $isCompressed 4 0] \
        [counted 8 [expr {$isCompressed ? [Compressed $method $bytes] : $bytes}]]
}

# The table of each further instance has a page of its own.
proc dat::Version6 {instances settings} {
    variable pageSize
    set bytes [string cat [start 6 $pageSize [dict get $settings -userLong]] \
        {*}[dict values [catalog $pageSize]] [counted 8 [dict get $settings -names]] \
        [pack 4 [llength [dict get $instances ""]]] "options  \0" \
        [Options [dict get $settings -options]]]
    foreach name [dict keys $instances ?*] {
        set link($name) [expr {[string length $bytes] + 6}]
        append bytes [Options [list 3 [pack 8 0]$name\0]]
    }
    append bytes [pack 2 0]
    dict for {name streams} $instances {
        if {$name ne ""} {
            set bytes [string replace $bytes $link($name) $link($name)+7 \
                [pack 8 [string length $bytes]]]
        }
        append bytes flyrecord\0
        set tableEnd [expr {[string length $bytes] + 16 * [llength $streams]}]
        set offset [expr {$tableEnd + -$tableEnd % $pageSize}]
        foreach pages $streams {
            append bytes [pack 8 $offset 8 [expr {$pageSize * [llength $pages]}]]
            incr offset [expr {$pageSize * [llength $pages]}]
        }
        set bytes [string cat [padded $bytes $pageSize] {*}[concat {*}$streams]]
    }
    return $bytes
}

# Returns the section of an instance that starts at `offset`, and the option that describes it.
proc dat::Buffer {name streams offset settings} {
    variable pageSize
    set method [dict get $settings -compression]
    set body [string repeat \0 [expr {$offset + 16}]]
    set table {}
    set cpu -1
    foreach pages $streams {
        incr cpu
        if {[llength $pages] == 0} continue
        set body [padded $body $pageSize]
        set data [join [lmap page $pages {
            expr {$method eq "none" ? $page : [Compressed $method $page]}
        }] ""]
        lappend table [pack 4 $cpu 8 [string length $body] 8 [string length $data]]
        append body [expr {$method eq "none" ? "" : [pack 4 [llength $pages]]}] $data
    }
    set head [pack 2 3 2 [expr {$method ne "none"}] 4 0]
    list $head[counted 8 [string range $body $offset+16 end]] \
        [string cat [pack 8 $offset] $name\0 [dict get $settings -clock]\0 \
            [pack 4 $pageSize 4 [llength $table]] {*}$table]
}

# As trace-cmd does, this puts an instance's option after its pages.
proc dat::Version7 {instances settings} {
    variable pageSize
    set method [dict get $settings -compression]
    set bytes [start 7 $pageSize [dict get $settings -userLong]]$method\0\0
    set link [string length $bytes]
    append bytes [pack 8 0]
    set options [dict get $settings -options]
    lappend options 8 [pack 4 [llength [dict get $instances ""]]]
    set names [counted 8 [dict get $settings -names]]
    dict for {id part} [dict replace [catalog $pageSize] 21 $names] {
        lappend options $id [pack 8 [string length $bytes]]
        append bytes [Section $id $method $part]
    }
    foreach {name streams} [list {*}$instances "" {}] {
        set bytes [string replace $bytes $link $link+7 [pack 8 [string length $bytes]]]
        append bytes [Section 0 none [Options [list {*}$options 0 [pack 8 0]]]]
        set link [expr {[string length $bytes] - 8}]
        if {[llength $streams] > 0} {
            lassign [Buffer $name $streams [string length $bytes] $settings] section option
            append bytes $section
            set options [list 3 $option]
        }
    }
    return $bytes
}

# Takes a dict of each instance's CPUs, each a list of pages. The main instance is named "".
proc dat::file {instances args} {
    set settings [dict merge {
        -version 7 -compression none -options {} -names "" -clock local -userLong ""
    } $args]
    Version[dict get $settings -version] $instances $settings
}

# Two CPUs, on which the threads 7 and 8 wake each other.
proc dat::story {} {
    list [list \
        [page [list 1000 [switchFrom 0 0 7] 1100 [waking 7 8 1] 1500 [marker 7 B|7|work]]] \
        [page [list 2500 [marker 7 E|7] 3000 [switchFrom 7 1 0]]]] \
        [list [page [list 1200 [switchFrom 0 0 8] 4000 [waking 8 7] 4100 [switchFrom 8 2 0]]]]
}
