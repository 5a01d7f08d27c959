# Releases that come late, which is jitter that no response shows.

# The suspects; see Examine.
proc ::eventbase::findings::LateReleases {case} {
    lmap task [OwnTasks $case] {
        Poll 0 0
        if {![dict get $task isPeriodic] || [HasFewJobs $task] || [IsOrdinary $task]} continue
        dict with task {}
        if {$lateAt eq "" || $lateness < $period / 4} continue
        list [Harm $task $lateness] $context LateRelease
    }
}

# A longer pause may be what the program asks for, so somebody must be seen to cause it.
proc ::eventbase::findings::LateRelease {case task} {
    dict with task {}
    set due [Minus $lateAt $lateness]
    set blame [if {[dict exists $case timing $lateWaker] && $lateWaker ne $context} {
        ReleaserBlame $case $task $due
    } else {
        TickBlame $case $task $due
    }]
    if {$blame eq ""} return
    set phrase "$context is released [Duration $lateness] late at $lateAt"
    list [Symptom jitter [Harm $task $lateness] $context \
        "Jitter: $phrase, against a period of [Duration $period]. [dict get $blame text]" \
        [WhyAt $context $lateAt] at $lateAt start $due end $lateAt \
        culprits [dict get $blame culprits] aside $phrase.]
}

# These two give the `culprits` and the `text` of a blame, or nothing.

proc ::eventbase::findings::ReleaserBlame {case task due} {
    dict with task {}
    set blame [PathBlame $case $context $due $lateAt]
    set isHeldUp [expr {[Get $blame cause] ni {"" delay suspension wait}}]
    if {!$isHeldUp || [dict get $blame duration] < $lateness / 2} return
    set isCloseCall [expr {$lateness >= 0.75 * $period}]
    if {!$isCloseCall && [IsRoutine $case $lateWaker $blame]} return
    dict create culprits [Unique [list {*}[dict get $blame culprits] $lateWaker]] \
        text "Its release comes from $lateWaker. [dict get $blame text]"
}

# While interrupts are masked, ticks are lost, and the task does not catch up with its period. So a
# long pause counts if an interrupt fills it, or a task that usually runs far less.
proc ::eventbase::findings::TickBlame {case task due} {
    dict with task {}
    lassign [Busiest $case $due $lateAt] busiest time
    if {$busiest in [list "" $context] || $time < 0.8 * $lateness} return
    if {$catchesUp || [[dict get $case base].$busiest kind] eq "interrupt"
            || [IsUnusualRun [TaskNamed $case $busiest] $time]} {
        dict create culprits [list $busiest] \
            text "$busiest has the CPU for [Duration $time] of that."
    }
}

proc ::eventbase::findings::IsUnusualRun {task time} {
    if {[Get $task jobs 0] < 5} {
        return 0
    }
    dict with task {}
    set isOneJob [expr {[Either $heaviestExecution 0] >= 0.8 * $time}]
    expr {$isOneJob && $slowJobs <= 2 && $time >= 4 * $execution}
}
