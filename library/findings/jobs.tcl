# Jobs that are late: miss, overrun, outlier and jitter.

# The suspects; see Examine.
proc ::eventbase::findings::LateJobs {case} {
    set suspects {}
    foreach task [OwnTasks $case] {
        Poll 0 0
        if {[dict get $task jobs] < 3 && ![dict get $task isDeclared]} continue
        dict with task {}
        if {$misses > 0} {
            set harm [Harm $task [Either $worstResponse 0]]
            lappend suspects [list [expr {100 + $harm}] $context Miss]
        } elseif {[set kind [KindOfWorstJob $task]] ne ""} {
            lappend suspects [list [Harm $task $worstResponse] $context [list LateJob $kind]]
        }
        if {$overBudget > 0} {
            lappend suspects [list 0 $context OverBudget]
        }
    }
    return $suspects
}

# What the task's worst job may be a case of, by the figures alone. A runaway is left to Spinners.
proc ::eventbase::findings::KindOfWorstJob {task} {
    dict with task {}
    if {$worstAt eq "" || $jobs == 0} return
    if {[IsOrdinary $task] && [HasFewJobs $task]} return
    if {[IsWorstUnfinished $task] && [IsRunaway $task]} return
    if {[OverrunsPeriod $task]} {
        set isTwiceUsual [expr {[Excess $task] >= $response}]
        return [expr {$isTwiceUsual && [IsSeldomSlow $task] ? "outlier" : "overrun"}]
    } elseif {[IsOrdinary $task] || ![StandsOut $task]} {
        return
    } elseif {[IsHardlyEverSlow $task]} {
        return outlier
    }
    set startsLate [expr {$worstLatency > max([Excess $task] / 2, 2 * $response)}]
    if {[HasTimeLimit $task] && $startsLate} {
        return jitter
    }
}

# A period that is only measured may be passed by a hair now and then.
proc ::eventbase::findings::OverrunsPeriod {task} {
    dict with task {}
    set forgivesHair [expr {$deadline eq "" && 20 * $overruns < $jobs}]
    expr {$isPeriodic && $worstResponse > ($forgivesHair ? 1.05 : 1) * [Allowance $task]}
}

# A job is slow if it has half of the worst one's excess.
proc ::eventbase::findings::IsSeldomSlow {task} {
    dict with task {}
    expr {$slowJobs <= max(2, $jobs / 10)}
}

proc ::eventbase::findings::IsHardlyEverSlow {task} {
    dict with task {}
    expr {[IsSeldomSlow $task] && $slowJobs <= ([HasFewJobs $task] ? 1 : max(5, $jobs / 40))}
}

# Whether a worst job that overruns no period is far enough from the usual to be worth a look.
proc ::eventbase::findings::StandsOut {task} {
    dict with task {}
    set excess [Excess $task]
    if {[HasFewJobs $task] && !($isPeriodic && [IsHardlyEverSlow $task])} {
        return 0
    } elseif {![HasTimeLimit $task]} {
        return [expr {$slowJobs <= 5 && $excess >= max(0.001, 9 * $response)}]
    }
    set mustStandFarOut [expr {[HasFewJobs $task] || $deadline ne ""}]
    expr {$excess >= ($mustStandFarOut ? 4 : 0.5) * $response && $excess >= [Allowance $task] / 4}
}

proc ::eventbase::findings::BlameForJob {case task} {
    variable noBlame
    dict with task {}
    if {[IsLateByOwnWork $task]} {
        set text "It runs for [Duration $worstExecution] itself"
        if {$jobs > 2 && $worstExecution - $execution > $execution / 4} {
            append text ", against a usual [Duration $execution]"
        }
        return [dict replace $noBlame cause own culprits [list $context] text $text.]
    }
    set blame [Blame $case $context $worstAt [Plus $worstAt $worstResponse]]
    set earlier [expr {[dict get $blame running] - $worstExecution}]
    if {$earlier <= max([dict get $blame duration], $worstResponse / 20)} {
        return $blame
    }
    dict replace $noBlame cause overrun culprits [list $context] \
        text "$context is still running for earlier jobs for [Duration $earlier] of that."
}

# Whether the task's own work is most of the worst job's excess, or of a job that is much as usual.
proc ::eventbase::findings::IsLateByOwnWork {task} {
    dict with task {}
    if {[Excess $task] < $worstResponse / 4} {
        return [expr {$worstExecution >= $worstResponse / 2}]
    }
    expr {$worstExecution - [Either $execution 0] >= [Excess $task] / 2}
}

# As "tControl's job at 0.487011 takes 12.584 ms".
proc ::eventbase::findings::WorstJobPhrase {task} {
    dict with task {}
    if {[IsWorstUnfinished $task]} {
        return "$context's job at $worstAt is [Duration $worstResponse] old when the log ends"
    }
    return "$context's job at $worstAt takes [Duration $worstResponse]"
}

proc ::eventbase::findings::JobSymptoms {case task kind harm title phrase rest blame args} {
    dict with task {}
    set end [Plus $worstAt $worstResponse]
    set symptom [Symptom $kind $harm $context \
        [Sentences "$title: $phrase." [dict get $blame text] $rest] [WhyAt $context $worstAt] \
        start $worstAt end $end aside $phrase. culprits [dict get $blame culprits] {*}$args]
    if {[dict get $blame cause] eq "own"} {
        dict append symptom aside " " [dict get $blame text]
    }

    # A task that is late by way of another has the whole story to tell.
    if {[llength [dict get $blame culprits]] > 1} {
        set symptom [Before $kind $symptom]
    }
    list $symptom {*}[InversionInJob $case $task $worstAt $end]
}

proc ::eventbase::findings::Miss {case task} {
    dict with task {}
    if {$worstAt eq "" || $worstResponse <= $deadline} {
        set phrase "[Plural $lost release] of $context, the first at $firstMissAt, [expr {
            $lost == 1 ? "leads" : "lead"}] to no job"
        return [list [Symptom miss 1 $context "Missed deadline: $phrase." \
            [list analyze jobs "" --context $context] at $firstMissAt aside $phrase.]]
    }
    set over [expr {$worstResponse - $deadline}]
    set phrase "[WorstJobPhrase $task], [Duration $over] past its deadline"
    set rest [if {$misses > 1} {string cat "It misses $misses times, first at $firstMissAt."}]
    set doubt ""
    if {[Either $responseAtLeast $worstResponse] <= $deadline} {
        set doubt "the log fits other ways of finding $context's jobs, by which it is in time"
        set rest [Sentences $rest "But $doubt."]
    }
    JobSymptoms $case $task miss [Harm $task $over] "Missed deadline" $phrase $rest \
        [BlameForJob $case $task] doubt $doubt
}

proc ::eventbase::findings::LateJob {kind case task} {
    dict with task {}
    set blame [BlameForJob $case $task]
    if {![IsTrouble $kind $case $task $blame]} return
    set excess [Excess $task]
    set phrase [WorstJobPhrase $task]
    set limits [list {*}[if {$excess > $response / 10} {list "a usual [Duration $response]"}] \
        {*}[if {$isPeriodic} {list "a period of [Duration $period]"}]]
    append phrase ", against [join $limits { and }]"
    set rest [if {$overruns > 1} {
        string cat "$overruns of its $jobs jobs take longer than the period."
    } elseif {$slowJobs > 1 && $kind ne "overrun"} {
        string cat "$slowJobs of its $jobs jobs are slow."
    }]
    JobSymptoms $case $task $kind [Harm $task $worstResponse] [string totitle $kind] $phrase $rest \
        $blame
}

# Tasks are meant to get in each other's way, and to have more work at some times than at others.
proc ::eventbase::findings::IsTrouble {kind case task blame} {
    set cause [dict get $blame cause]
    if {$cause in {wait delay suspension} && [MayBeTwoJobs $task]} {
        return 0
    } elseif {$kind eq "overrun" || [AllowanceUsed $task] > 1.05} {
        return [expr {$cause ne "" || ![IsWorstUnfinished $task]}]
    } elseif {$kind eq "jitter"} {
        return [expr {$cause in {ready interrupt timer}}]
    }
    switch -- $cause {
        "" - delay - suspension - overrun {return 0}
        own     {IsFreakOfWork $task}
        wait    {expr {[dict get $task isPeriodic] && [IsUnusualHoldUp $case $task $blame]}}
        default {IsUnusualHoldUp $case $task $blame}
    }
}

# Whether a wait in the worst job may as well lie between two jobs.
proc ::eventbase::findings::MayBeTwoJobs {task} {
    dict with task {}
    expr {[IsWorstUnfinished $task] || $responseAtLeast < $worstResponse
        || $responseAtLeast != $responseAtMost}
}

# The share of its deadline or period that the worst job takes, or 0 if it has neither.
proc ::eventbase::findings::AllowanceUsed {task} {
    expr {[HasTimeLimit $task] ? [dict get $task worstResponse] / [Allowance $task] : 0}
}

# Whether just one job runs far longer than the others.
proc ::eventbase::findings::IsFreakOfWork {task} {
    dict with task {}
    set timesUsual [expr {[AllowanceUsed $task] > 0.5 ? 2.5 : 5}]
    expr {$slowJobs <= 1 && ([HasTimeLimit $task] || $jobs >= 20)
        && $worstExecution >= $timesUsual * $execution}
}

# A job may just have met all of the usual causes at once. That is likely if it is only a few times
# the usual, or if there is no period to measure it against.
proc ::eventbase::findings::IsUnusualHoldUp {case task blame} {
    dict with task {}
    set isRoutine [IsRoutine $case $context $blame]
    if {[Excess $task] < 4 * $response || ![HasTimeLimit $task]} {
        set hasOneCause [expr {[dict get $blame duration] >= [Excess $task] / 2}]
        return [expr {$hasOneCause && !$isRoutine}]
    }
    set isCloseCall [expr {[AllowanceUsed $task] > 0.75}]
    expr {$isCloseCall || !$isRoutine}
}

proc ::eventbase::findings::OverBudget {case task} {
    dict with task {}
    set phrase "$context's job at $heaviestAt runs for [Duration $heaviestExecution], against a\
        budget of [Duration $budget]"
    set rest [if {$overBudget > 1} {string cat "$overBudget of its jobs are over the budget."}]
    list [Symptom overrun [expr {$heaviestExecution / max($budget, 1e-9) - 1}] $context \
        [Sentences "Over budget: $phrase." $rest] [WhyAt $context $heaviestAt] start $heaviestAt \
        end [Plus $heaviestAt $heaviestResponse] culprits [list $context] aside $phrase. \
        topic budget]
}
