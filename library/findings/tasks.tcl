# What sort of task one is, and what it can afford. The manual defines most of these terms.

# There may be thousands, so a loop over them rules most out before it unpacks their keys.
proc ::eventbase::findings::OwnTasks {case} {
    Poll 0 0
    set tasks [dict get $case tasks]
    lmap name [dict get $case own] {
        if {![dict exists $tasks $name]} continue
        dict get $tasks $name
    }
}

# A task's habits; or nothing, for one that was fleeting, and for what is not a task.
proc ::eventbase::findings::TaskNamed {case name} {
    Get [dict get $case tasks] $name
}

proc ::eventbase::findings::HasEnded {case name} {
    Get [TaskNamed $case $name] isDead [dict exists $case timing $name]
}

proc ::eventbase::findings::IsOwn {case name} {
    expr {[dict exists $case timing $name] && ![dict get $case timing $name isSystem]}
}

# Some recorders show the idle loop as a task.
proc ::eventbase::findings::IsIdleTask {case name} {
    expr {[dict exists $case timing $name] && [dict get $case timing $name isSystem]
        && [string match -nocase *idle* [lindex [split $name /] end]]}
}

# By the priorities that the tasks have at the end.
proc ::eventbase::findings::IsLessUrgent {case name other} {
    lassign [lmap each [list $name $other] {[dict get $case base].$each urgency}] its others
    expr {$its ne "" && $others ne "" && $its < $others}
}

# An ordinary thread of Linux has asked for no better than its turn.
proc ::eventbase::findings::IsOrdinary {task} {
    expr {[dict get $task isTimeShared] && ![dict get $task isDeclared]}
}

# Of so few jobs, the median says little.
proc ::eventbase::findings::HasFewJobs {task} {
    expr {[dict get $task jobs] < 10}
}

# Whether the task has a deadline or a period. If not, its allowance is only a guess.
proc ::eventbase::findings::HasTimeLimit {task} {
    expr {[dict get $task isPeriodic] || [dict get $task deadline] ne ""}
}

# The length of the part of the log that is looked at.
proc ::eventbase::findings::Observed {task} {
    expr {[dict get $task to] - [dict get $task from]}
}

# How much longer than usual the worst job takes.
proc ::eventbase::findings::Excess {task} {
    expr {[dict get $task worstResponse] - [Either [dict get $task response] 0]}
}

proc ::eventbase::findings::IsWorstUnfinished {task} {
    expr {[dict get $task worstAt] eq [dict get $task openAt]}
}

# Whether a periodic task is at work for half of the log.
proc ::eventbase::findings::IsLasting {task} {
    dict with task {}
    expr {$jobs * $period + [Either $openResponse 0] >= [Observed $task] / 2}
}

# What a task can afford: its deadline, or its period, or else a good part of the log.
proc ::eventbase::findings::Allowance {task} {
    dict with task {}
    if {$deadline ne ""} {
        set allowance $deadline
    } elseif {$isPeriodic} {
        set allowance $period
    } else {
        set allowance [expr {max([Either $period 0], min(1.0, [Observed $task] / 4))}]
    }
    expr {max($allowance, 1e-9)}
}

proc ::eventbase::findings::Harm {task delay} {
    expr {max(0, $delay) / [Allowance $task] / ([IsOrdinary $task] ? 4 : 1)}
}

# Whether the task's last job runs on and on, unlike those before it.
proc ::eventbase::findings::IsRunaway {task} {
    dict with task {}
    set isStillRunning [expr {$awakeSince ne "" && $openAt ne ""}]
    if {!$isStillRunning || $jobs < 3 || $openExecution < 10 * $execution} {
        return 0
    } elseif {$isPeriodic} {
        return [expr {$openExecution >= 3 * $period}]
    }
    expr {![IsOrdinary $task] && $openExecution >= [Allowance $task] / 2}
}
