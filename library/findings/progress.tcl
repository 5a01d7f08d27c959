# Tasks that stop making progress: starvation, throttling and hangs.

namespace eval ::eventbase::findings {
    # For a task with no deadline or period. In seconds.
    variable shortestStarvation 0.05
}

# The suspects for starvation: tasks that are ready, or due, for long and do not run.
proc ::eventbase::findings::Stalls {case} {
    variable shortestStarvation
    set suspects {}
    foreach task [OwnTasks $case] {
        Poll 0 0
        if {[dict get $task stall] < $shortestStarvation && [dict get $task openAt] eq ""
                && ![HasTimeLimit $task]} continue
        dict with task {}

        # A task whose timer does not fire is not even ready.
        if {$worstAt ne "" && $worstLatency > $stall && [IsWorstUnfinished $task]} {
            lassign [list $worstAt $worstLatency] stallAt stall
        }
        if {$stallAt eq "" || [IsRunaway $task] && $stallAt >= $openAt} continue
        if {$stall >= [StarvingTime $task]} {
            lappend suspects [list [Harm $task $stall] $context [list Starvation $stallAt $stall]]
        }
    }
    return $suspects
}

# For how long a task must go without a CPU to be starved.
proc ::eventbase::findings::StarvingTime {task} {
    variable shortestStarvation
    dict with task {}
    if {[HasTimeLimit $task]} {
        return [expr {3 * [Allowance $task]}]
    }
    set sixth [expr {[Observed $task] / 6}]
    expr {max($shortestStarvation, $jobs > 2 ? max(min(1.0, $sixth), 10 * $response) : $sixth)}
}

proc ::eventbase::findings::IsStarved {case task blame} {
    dict with blame {}
    if {$cause ni {preemption interrupt timer ready} || $total < 0.8 * $length} {
        return 0
    }

    # Ordinary threads take turns, and so may a crowd of tasks.
    set culprit [TaskNamed $case [lindex $culprits 0]]
    set takesTurns [expr {[IsOrdinary $task] && [Get $culprit isTimeShared 0]}]
    set isInCrowd [expr {![dict get $task isPeriodic] && $duration < $length / 4}]

    # A task that is never seen at work may be waiting, or run where the log does not look.
    set mayBeWaiting [expr {$cause eq "ready" && [dict get $task jobs] == 0}]
    set mayRunUnseen [expr {[dict get $task running] == 0 && [LacksEvents $case]}]
    expr {!($takesTurns || $isInCrowd || $mayBeWaiting || $mayRunUnseen)}
}

proc ::eventbase::findings::Starvation {start duration case task} {
    set name [dict get $task context]
    set end [Plus $start $duration]
    set blame [Blame $case $name $start $end]
    if {![IsStarved $case $task $blame]} return
    set isOpen [expr {$end >= [dict get $task to]}]
    set phrase "$name gets no CPU for [Duration $duration] from $start[expr {
        $isOpen ? ", until the log ends" : ""}]"
    if {[dict get $task isPeriodic]} {
        append phrase ", against a period of [Duration [dict get $task period]]"
    }
    list [Symptom starvation [Harm $task $duration] $name \
        "Starvation: $phrase. [dict get $blame text]" [WhyBetween $name $start $end] \
        start $start end $end culprits [dict get $blame culprits] aside $phrase.]
}

# Real-time tasks are throttled together, for what any of them has used. A deadline task is more
# urgent than all of those, and has a budget of its own.
proc ::eventbase::findings::Throttles {case} {
    variable mostExamined
    set symptoms {}
    foreach task [OwnTasks $case] {
        if {[dict get $task throttles] == 0} continue
        dict with task {}
        set phrase "the kernel holds $context back for [Duration $throttle] at $throttleAt, though\
            it is ready"
        set culprit $context
        set cause "It has used up its runtime."
        if {[[dict get $case base].$context urgency] <= 0} {
            dict set case mayAsk [expr {[llength $symptoms] < $mostExamined}]
            set since [Minus $throttleAt 1s]
            lassign [Busiest $case $since $throttleAt] culprit time
            set cause [if {$culprit ne ""} {
                string cat "$culprit has run for [Duration $time] of the\
                    [Duration [expr {$throttleAt - $since}]] before."
            }]
        }
        set rest [if {$throttles > 1} {
            string cat "That happens [Times $throttles], for [Duration $throttled] in all."
        }]
        set end [Plus $throttleAt $throttle]
        lappend symptoms [Symptom overrun [Harm $task $throttle] $context \
            [Sentences "Throttled: $phrase." $cause $rest] [WhyBetween $context $throttleAt $end] \
            start $throttleAt end $end culprits [NonEmpty [list $culprit]] \
            aside "The kernel throttles $context for [Duration $throttled]." topic budget]
    }
    return $symptoms
}

# Hangs have one cause if one task waits for a lock that the other holds, or if both stop at about
# one time for what may be each other's locks. The hang of the task at the root of that leads.
proc ::eventbase::findings::Hangs {case} {
    set hung {}
    foreach task [OwnTasks $case] {
        Poll 0 0
        if {[dict get $task waitKind] ni {"" delay} && ![dict get $task isDead]
                && [IsHung $case $task]} {
            dict set hung [dict get $task context] $task
        }
    }
    set tasks [lreverse [Ranked waitAt [dict values $hung]]]
    lassign {} first leaders
    foreach task $tasks {
        if {![MayWaitForUnknownHolder $case $task]} continue
        if {[dict get $task waitAt] - [Get $first waitAt -Inf] > [Allowance $task]} {
            set first $task
        }
        dict set leaders [dict get $task context] [dict get $first context]
    }
    set symptoms {}
    foreach task $tasks {
        dict with task {}
        set symptom [Hang $case $task]
        set root [LastHolder $hung $context]
        if {[dict exists $leaders $root]} {
            set root [dict get $leaders $root]
            if {$root ne $context
                    && ($waitObject eq "" || $waitObject ne [dict get $hung $root waitObject])} {
                dict set symptom remark \
                    "They may be in a deadlock, but the log does not show who holds what."
            }
        }
        if {$root ne $context} {
            dict set symptom culprits [Unique [list $root {*}[dict get $symptom culprits]]]
        }
        set isRoot [expr {[Culprit $symptom] eq $context}]
        lappend symptoms [if {$isRoot} {set symptom} else {After starvation $symptom}]
    }
    return $symptoms
}

# Only a log that shows deadlocks, and is not of Linux, tells every lock from a signal.
proc ::eventbase::findings::MayWaitForUnknownHolder {case task} {
    dict with task {}
    if {$holder ne "" || $waitKind ne "pend"} {
        return 0
    }
    set isKnownSignal [expr {$waitObject ne "" && [dict exists $case answers deadlocks]
        && ![IsLinux [dict get $case base]]}]
    expr {$isForLock || $openAt ne "" && !$isForRoom && !$isKnownSignal}
}

# Follows the holders of the locks for which hung tasks wait, as far as a few dozen.
proc ::eventbase::findings::LastHolder {hung name} {
    set passed {}
    while {[Get [Get $hung $name] holder] ne "" && $name ni $passed && [llength $passed] < 64} {
        lappend passed $name
        set name [dict get $hung $name holder]
    }
    return $name
}

# A task that has nothing to do waits until the log ends too. So the wait must be for a lock, or in
# the middle of a job, or break a long habit.
proc ::eventbase::findings::IsHung {case task} {
    dict with task {}
    set longestPause [Either $periodMax 0]
    if {$jobs > 1 && $wait < 3 * $longestPause} {
        return 0
    }
    set isInJob [expr {$openAt ne ""}]
    set isBlocked [expr {$waitKind eq "pend"}]
    set tenthOfLog [expr {[Observed $task] / 10}]
    if {$isForLock || $isForRoom || $isInJob && $deadline ne ""} {
        set isOverdue [expr {$wait >= ([HasTimeLimit $task] ? 3 : 1) * [Allowance $task]
            && $wait > 3 * [Either $response 0]}]
        return [expr {$isOverdue && ($jobs > 0 || $holder ne "")}]
    } elseif {!$isPeriodic} {
        return [expr {$isInJob && $isBlocked && ![HasFewJobs $task] && ![IsOrdinary $task]
            && $wait >= max(5 * $longestPause, $tenthOfLog)}]
    }
    set breaksHabit [expr {$wait >= max(10 * $period, $tenthOfLog)}]
    if {$isInJob} {
        return [expr {$breaksHabit || $isBlocked && $wait >= 5 * max($period, $response)}]
    }
    expr {$breaksHabit && $jobs >= 8 && ![IsOrdinary $task] && ![HasEnded $case $lastWaker]}
}

proc ::eventbase::findings::Hang {case task} {
    dict with task {}
    set culprits [list $context]
    set cause ""
    if {$waitKind eq "suspension"} {
        set state "is suspended"
    } elseif {$isForLock} {
        set state "waits for [The lock $waitObject]"
        if {$holder ne ""} {
            set culprits [list $holder]
            append state ", which $holder holds,"
            set cause [FateOf $case $holder]
        }
    } elseif {$isForRoom} {
        set state "waits for room in [The queue $waitObject]"
    } elseif {$openAt ne ""} {
        set state "waits[if {$waitObject ne ""} {string cat " for " [Mention $waitObject]}] in\
            the middle of a job"
    } else {
        set state "waits for its next release"
        if {$lastWaker ne ""} {
            set culprits [list $lastWaker]
            set cause "Until then, $lastWaker releases it."
        }
    }
    set phrase "$context $state from $waitAt until the log ends, [Duration $wait] later"
    set habit [if {$isPeriodic} {string cat "It used to run every [Duration $period]."}]
    set end [Plus $waitAt $wait]
    Symptom hang [Harm $task $wait] $context [Sentences "Hang: $phrase." $habit $cause] \
        [WhyBetween $context $waitAt $end] start $waitAt end $end culprits $culprits aside $phrase.
}

# What has become of a lock's holder.
proc ::eventbase::findings::FateOf {case name} {
    set task [TaskNamed $case $name]
    if {[HasEnded $case $name]} {
        return "$name has ended."
    } elseif {[Get $task waitAt] ne ""} {
        set state [dict get {pend "is blocked" delay sleeps suspension "is suspended"} \
            [dict get $task waitKind]]
        return "$name itself $state from [dict get $task waitAt]."
    }
}
