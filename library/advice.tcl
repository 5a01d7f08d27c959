# Finds where the default jobs may mislead, and the option that would put it right.

::eventbase::Need rows

# Takes rows of `jobs`, the options that gave them, and those tasks' inversions if they are at hand.
# Returns a dict for each doubt: its context, a text, and the option and value to use.
proc ::eventbase::JobAdvice {base options jobs {inversions unknown}} {
    if {[dict exists $options -releasedBy] || [dict exists $options -start]} {
        return {}
    }
    set advice [lmap row [Ranked overruns $jobs] {
        if {[dict get $row overruns] == 0} break
        OverrunAdvice $row
    }]
    if {[dict exists $options -waitsOn] || ($inversions eq "unknown" && [llength $jobs] == 0)} {
        return $advice
    }
    if {$inversions eq "unknown"} {
        set inversions [$base analyze inversions {*}[dict filter $options key -from -to] \
            -context [dict keys [GroupBy context $jobs]]]
    }
    set inferred [GroupBy context [Get [GroupBy evidence $inversions] inferred]]
    if {[dict size $inferred] > 0} {
        set waits [GroupBy context [$base analyze blocking -context [dict keys $inferred]]]
        dict for {task rows} $inferred {
            lappend advice [InversionAdvice $task $rows [Get $waits $task]]
        }
    }
    return $advice
}

proc ::eventbase::OverrunAdvice {row} {
    dict with row {}
    dict create context $context option -releasedBy value $object text \
        "$context has [Plural $overruns overrun] on $object (its next work was there before it\
        could wait), so jobs that ran back to back count as one"
}

proc ::eventbase::InversionAdvice {task inversions waits} {
    set locks [dict keys [GroupBy object $inversions]]
    set others [dict keys [dict remove [GroupBy object [Ranked waits $waits]] "" {*}$locks]]
    dict create context $task option -waitsOn value [list delay {*}$others] text \
        "$task seems to wait for [Choices $locks and] as for a lock, but with no proof of that the\
        wait ends its job, so its response may look too short"
}
