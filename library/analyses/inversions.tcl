# What the command line says of `inversions` alone. See cli/analyses.tcl.

# After the table, a sentence for each waiter and holder, the longest first.
proc ::eventbase::analyses::inversions::Print {options base request kinds rows} {
    set shown [lmap row [PrintMainTable $options inversions $kinds $rows] {
        dict filter $row key context holder
    }]
    set pairs {}
    foreach row [Ranked duration $rows] {
        dict lappend pairs [dict filter $row key context holder] $row
    }
    set hidden [Without [dict keys $pairs] {*}$shown]
    PrintSentences [lmap group [dict values [dict remove $pairs {*}$hidden]] {Sentence $group}]
}

# Takes the inversions of one waiter and holder, the longest first.
proc ::eventbase::analyses::inversions::Sentence {rows} {
    set longest [lindex $rows 0]
    dict with longest {}
    set text "$context waits [Readable duration $duration] for $holder at $start"
    if {[llength [Get $longest chain]] > 0} {
        append text ", and $holder in turn for [join $chain {, and that for }]"
    }
    if {!$finished} {
        append text ", and is still waiting when the log ends"
    }
    if {[llength $intruders] > 0} {
        set verb [expr {[llength $intruders] > 1 ? "run" : "runs"}]
        append text ", while [SomeOf $intruders 3] $verb"
    }
    if {$evidence eq "inferred"} {
        append text " (inferred from who woke it)"
    }
    if {[llength $rows] > 1} {
        set median [dict get [lindex $rows [expr {[llength $rows] / 2}]] duration]
        append text ". It waits for $holder [llength $rows] times, typically\
            [Readable duration $median]"
    }
    return $text.
}
