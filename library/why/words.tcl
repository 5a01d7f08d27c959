# The small parts of sentences: durations, objects and lists of names.

::eventbase::Need findings/words

proc ::eventbase::why::Duration {nanoseconds} {
    ::eventbase::findings::Duration [Seconds $nanoseconds]
}

interp alias {} ::eventbase::why::Mention {} ::eventbase::findings::Mention
interp alias {} ::eventbase::why::Times {} ::eventbase::findings::Times

# An estimate has two digits, so that it does not look measured.
proc ::eventbase::why::Roughly {nanoseconds} {
    lassign [Duration [expr {entier([format %.2g $nanoseconds])}]] number unit
    return "[regsub {\.0*$|(\.\d*[1-9])0+$} $number {\1}] $unit"
}

proc ::eventbase::why::Thing {kind object} {
    if {$object eq ""} {
        return "[expr {$kind eq "lock" ? "a lock" : "something"}] that the log does not name"
    }
    return "the [Either $kind object] [Mention $object]"
}

# The time of each value in a column, the greatest first, without those that hardly matter.
proc ::eventbase::why::TimesBy {column rows} {
    set times {}
    foreach row $rows {
        dict incr times [Get $row $column] [Time $row duration]
    }
    set times [Descending [dict remove $times ""]]
    dict filter $times script {- time} {expr {$time * 20 >= [lindex $times 1]}}
}

proc ::eventbase::why::Foremost {rows {column context}} {
    dict keys [TimesBy $column $rows]
}

# Leaves out the contexts that hardly matter, unless together they do.
proc ::eventbase::why::OfForemost {rows} {
    set foremost [Having context [lrange [Foremost $rows] 0 2] $rows]
    if {[Total $foremost] * 10 >= [Total $rows] * 9} {set foremost} else {set rows}
}

# As "hog", or "hog (3.000 ms), burst (1.000 ms) and 2 others".
proc ::eventbase::why::Shares {rows} {
    set names [dict keys [GroupBy context $rows]]
    if {[llength $names] == 1} {
        return [lindex $names 0]
    }
    set parts [lmap {name time} [lrange [TimesBy context $rows] 0 5] {
        string cat $name " (" [Duration $time] )
    }]
    set others [expr {[llength $names] - [llength $parts]}]
    Choices [concat $parts [if {$others > 0} {list [Plural $others other]}]] and
}

proc ::eventbase::why::Interrupts {rows} {
    set names [Shares $rows]
    return "The interrupt[expr {[dict exists [GroupBy context $rows] $names] ? "" : "s"}] $names"
}

proc ::eventbase::why::Meanwhile {rows} {
    if {[llength [set names [Foremost $rows]]] > 0} {
        return ", while [SomeOf $names 3] had the CPU"
    }
}
