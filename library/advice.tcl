# Finds where the default jobs may mislead, and the option that would put it right.

::eventbase::Need rows

# Takes rows of `jobs` and the options that gave them. Returns a dict for each doubt: its context,
# what it is about (overruns or inversions), a text, and the option and value to use.
proc ::eventbase::JobAdvice {base options jobs {inversions unknown}} {
    if {[dict exists $options -releasedBy] || [dict exists $options -start]} {
        return {}
    }
    set window [dict filter $options key -from -to]
    set overrunning [lmap row $jobs {if {[dict get $row overruns] > 0} {set row} else continue}]
    set tasks [lmap row $jobs {dict get $row context}]
    set inferred {}
    if {![dict exists $options -waitsOn] && [llength $tasks] > 0} {
        if {$inversions eq "unknown"} {
            set inversions [$base analyze inversions {*}$window -context $tasks]
        }
        set inferred [GroupBy context [Get [GroupBy evidence $inversions] inferred]]
    }
    set doubtful [concat [lmap row $overrunning {dict get $row context}] [dict keys $inferred]]
    if {[llength $doubtful] == 0} {
        return {}
    }
    set waits [GroupBy context [$base analyze blocking -context [lsort -unique $doubtful]]]
    concat [lmap row $overrunning {OverrunAdvice $row [Get $waits [dict get $row context]]}] \
        [lmap {task rows} $inferred {InversionAdvice $task $rows [Get $waits $task]}]
}

proc ::eventbase::WaitedObjects {waits} {
    lsearch -all -inline -not -exact [lmap row [Ranked waits $waits] {dict get $row object}] ""
}

proc ::eventbase::OverrunAdvice {row waits} {
    set task [dict get $row context]
    set object [lindex [WaitedObjects $waits] 0]
    dict create context $task about overruns option -releasedBy value $object text \
        "$task found $object already given [Plural [dict get $row overruns] time] (overruns), so\
        jobs that ran back to back are counted as one"
}

proc ::eventbase::InversionAdvice {task inversions waits} {
    set locks [dict keys [GroupBy object $inversions]]
    set others [lmap object [WaitedObjects $waits] {
        if {$object in $locks} continue
        set object
    }]
    dict create context $task about inversions option -waitsOn value [list delay {*}$others] text \
        "$task seems to wait for [Choices $locks and] as for a lock (an inferred inversion), but\
        such a wait ends its job, so its response may look too short"
}
