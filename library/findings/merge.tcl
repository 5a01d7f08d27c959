# Symptoms, how bad each is, and how those of one cause become one finding.
#
# A symptom has the keys of a finding, and:
#   aside     a sentence for when another symptom leads the finding
#   remark    a sentence for the end of the finding that it joins, or empty
#   topic     what that is about: the task's `delay`, or its `lock`, `load`, `budget` or `queue`
#   victims   the other tasks that suffer from it
#   doubt     why it may not be real, or empty
#   rank      its place in `leaders`

namespace eval ::eventbase::findings {
    # Of the symptoms of one cause, the one that comes first here says most, and leads the finding.
    variable leaders {
        deadlock hang miss inversion starvation backlog overrun outlier jitter saturation
        spinner leak caveat
    }

    # The least severity of each kind, and how much the harm can add.
    variable severities {
        deadlock {100 0}  miss {80 19}  hang {60 30}  inversion {30 50}  starvation {30 50}
        overrun {30 50}  outlier {30 50}  jitter {30 50}  backlog {30 50}  spinner {20 10}
        saturation {20 10}  leak {15 10}  caveat {0 10}
    }
    variable mostAsides 3
    variable mostCompared 64
}

# The harm is a delay, as a multiple of what the task can afford.
proc ::eventbase::findings::Severity {kind harm} {
    variable severities
    lassign [dict get $severities $kind] least range
    expr {$least + round($range * $harm / (1.0 + $harm))}
}

proc ::eventbase::findings::Symptom {kind harm context text words args} {
    variable leaders
    dict create kind $kind severity [Severity $kind $harm] context $context at [Get $args start] \
        text $text command "" start "" end "" culprits {} words $words aside "" remark "" \
        topic delay victims {} doubt "" rank [lsearch -exact $leaders $kind] {*}$args
}

# These two move a symptom to just before or after those of a kind, as a leader.
proc ::eventbase::findings::Before {kind symptom} {
    variable leaders
    dict replace $symptom rank [expr {[lsearch -exact $leaders $kind] - 0.25}]
}

proc ::eventbase::findings::After {kind symptom} {
    variable leaders
    dict replace $symptom rank [expr {[lsearch -exact $leaders $kind] + 0.25}]
}

# Returns the findings, worst first.
proc ::eventbase::findings::Merge {symptoms} {
    variable mostCompared
    set groups {}
    foreach symptom [lreverse [Ranked rank [lreverse [Ranked severity $symptoms]]]] {
        Poll 0 0
        set home 0
        foreach group [lrange $groups 0 $mostCompared-1] {
            if {[Belongs $symptom $group]} break
            incr home
        }
        if {$home < min([llength $groups], $mostCompared)} {
            lset groups $home end+1 $symptom
        } else {
            lappend groups [list $symptom]
        }
    }
    Ranked severity [lmap group $groups {
        Poll 0 0
        Combined $group
    }]
}

# A load lasts long, and so would tie together symptoms that have nothing else in common.
proc ::eventbase::findings::Belongs {symptom group} {
    set leader [lindex $group 0]
    foreach other [lrange $group 0 7] {
        if {($other eq $leader || [dict get $other topic] ni {load queue})
                && [HaveOneCause $other $symptom]} {
            return 1
        }
    }
    return 0
}

proc ::eventbase::findings::HaveOneCause {a b} {
    set kinds [lsort -unique [list [dict get $a kind] [dict get $b kind]]]
    if {"leak" in $kinds || $kinds eq "deadlock"} {
        return 0
    } elseif {[Culprit $a] ne "" && [Culprit $a] eq [Culprit $b]
            && ![IsOverBefore $a $b] && ![IsOverBefore $b $a]} {
        return 1
    }
    expr {[Overlap $a $b] && ([Involves $a $b] || [Involves $b $a])}
}

# The cause of a symptom or a finding, or nothing.
proc ::eventbase::findings::Culprit {symptom} {
    lindex [dict get $symptom culprits] 0
}

proc ::eventbase::findings::Overlap {a b} {
    expr {[dict get $a start] ne "" && [dict get $b start] ne ""
        && [dict get $a start] <= [dict get $b end] && [dict get $b start] <= [dict get $a end]}
}

# Whether the other's task, or its cause, takes part in a symptom.
proc ::eventbase::findings::Involves {symptom other} {
    set parties [NonEmpty [list [dict get $symptom context] {*}[dict get $symptom culprits]]]
    expr {[dict get $other context] in $parties || [Culprit $other] in $parties}
}

# What a task did before it stopped is another matter than its stopping.
proc ::eventbase::findings::IsOverBefore {symptom stop} {
    expr {[dict get $stop kind] in {hang deadlock} && [dict get $symptom kind] ni {hang deadlock}
        && [dict get $symptom end] ne "" && [dict get $symptom end] < [dict get $stop start]}
}

# Each task is spoken of once on each topic, and the leader's task comes first.
proc ::eventbase::findings::Combined {group} {
    variable mostAsides
    set others [lassign $group finding]
    set leader [dict get $finding context]
    set told [list $leader {*}[dict get $finding victims]]
    set topics [lmap name $told {list $name [dict get $finding topic]}]
    set byTask [GroupBy context $others]
    lassign {} asides untold

    # If the leader knows of no cause, the first that does is told in full.
    foreach other $others {
        dict with other {}
        if {[Culprit $finding] ne "" || [Culprit $other] eq ""} continue
        dict set finding culprits [Unique [concat $culprits [dict get $finding culprits]]]
        set untitled [regsub {^[^:]*: } $text ""]
        set startsWithName [expr {![regexp {^(at least|the) } $untitled]}]
        lappend asides [if {$startsWithName} {set untitled} else {Capitalized $untitled}]
        lappend told $context
        lappend topics [list $context $topic]
    }
    foreach other [concat [Get $byTask $leader] {*}[dict values [dict remove $byTask $leader]]] {
        dict with other {}
        if {[llength $asides] < $mostAsides && [list $context $topic] ni $topics && $aside ne ""} {
            lappend asides $aside
            lappend told $context
            lappend topics [list $context $topic]
        } elseif {$context ne ""} {
            lappend untold $context
        }
        dict lappend finding victims $context {*}$victims
        dict set finding severity [expr {max($severity, [dict get $finding severity])}]
    }
    set untold [Without [Unique $untold] {*}$told]
    if {[llength $untold] > 0} {
        lappend asides "It also affects [SomeOf $untold 4]."
    }
    if {[dict get $finding kind] ne "deadlock"} {
        lappend asides {*}[Column remark $others]
    }
    dict replace $finding text [Sentences [dict get $finding text] {*}[Unique $asides]] \
        victims [Without [Unique [dict get $finding victims]] "" [dict get $finding context]]
}
