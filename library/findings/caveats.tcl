# What the log could not have shown. Every doubt is a caveat of the result, and so keeps a rule from
# passing. Those that matter to the user's own tasks are findings too, here called notices.

# Returns the notices and the caveats.
proc ::eventbase::findings::Doubts {case found unexamined options} {
    set base [dict get $case base]
    set ofLog [$base caveats {*}[dict get $case window]]
    set doubts [concat [LossDoubts $base $ofLog] [LogDoubts $ofLog] [LevelDoubts $case] \
        [AnalysisDoubts $case $found] [TaskDoubts $case $found [Get $options -kind caveat]] \
        [ChainDoubts $case]]
    if {[llength $unexamined] > 0} {
        lappend doubts [Doubt $case unlogged "" "there are so many late tasks that\
            [SomeOf $unexamined 3] were not looked into; choose them with -context" \
            {analyze jobs ""}]
    }
    lassign {} notices caveats
    foreach {notice own} [concat {*}$doubts] {
        if {$notice ne ""} {
            dict set notices [dict get $notice text] $notice
        }
        lappend caveats {*}$own
    }
    list [Ranked severity [dict values $notices]] \
        [Unique [concat $caveats [BlindSpots $case [Get $options -kind]]]]
}

# A doubt is a list of a notice, which may be empty, and its caveats.
proc ::eventbase::findings::Doubt {case kind context text words} {
    list [Symptom caveat 1 $context "Caveat: $text." $words] \
        [list [Caveat [dict get $case base] $kind $context $text]]
}

proc ::eventbase::findings::LossDoubts {base ofLog} {
    set caveats [Having kind lost $ofLog]
    if {[llength $caveats] == 0} return
    set at [Get [lindex [$base gaps] 0] from [Get [lindex $caveats 0] from]]

    # A loss may begin after the last event that was kept.
    set end [lindex [$base interval] 1]
    wvCoordsCreate [namespace current]::last $base [if {$at < $end} {set at} else {set end}]
    for {set steps 0} {$steps < 20 && [last --]} {incr steps} {}
    set from [lindex [last *] 1]
    last destroy
    set byText [GroupBy text [$base caveats]]
    set info [$base info]
    set warnings [lmap warning [if {![dict get $info complete]} {dict get $info warnings}] {
        if {[dict exists $byText $warning]} continue
        set warning
    }]
    set losses [join [concat [lrange $warnings end-2 end] [CaveatTexts $caveats]] {; }]
    list [list [Symptom caveat 100 "" "Lost data: $losses." \
        [list dump "" {*}[if {$from ne ""} {list --from $from}]] at $at] $caveats]
}

proc ::eventbase::findings::LogDoubts {ofLog} {
    lmap caveat $ofLog {
        dict with caveat {}
        if {$kind eq "lost" || $context ne ""} continue
        list [Symptom caveat 9 "" "Caveat: $text." [list dump "" --from $from --limit 50]] \
            [list $caveat]
    }
}

# Whether the reader knows that the log leaves out some kind of event, such as another core's.
proc ::eventbase::findings::LacksEvents {case} {
    expr {"unlogged" in [Column kind [Having context {""} [[dict get $case base] caveats]]]}
}

# A symptom is in doubt where the log's times or its context switches are. One that only says who
# had the CPU is then dropped.
proc ::eventbase::findings::Hedged {caveats symptom} {
    dict with symptom {}
    if {$kind eq "deadlock" || $start eq ""} {
        return $symptom
    }
    foreach caveat [Having context [list "" $context] $caveats] {
        if {$start > [dict get $caveat to] || $end < [dict get $caveat from]} continue
        set what [Get {clock "times" schedule "context switches"} [dict get $caveat kind]]
        if {[dict get $caveat kind] eq "schedule" && $kind in {starvation spinner saturation}} {
            return
        } elseif {$what ne ""} {
            return [dict replace $symptom doubt [dict get $caveat text] \
                text "$text But the log's $what are in doubt there."]
        }
    }
    return $symptom
}

# What to log next time.
proc ::eventbase::findings::LevelDoubts {case} {
    dict with case {}
    set info [$base info]
    set listing {dump "" --limit 50}
    if {[$base events] == 0} {
        set what [expr {[dict get $info format] eq "calls" ? "calls" : "events"}]
        return [list [Doubt $case unlogged "" "no $what were recorded" $listing]]
    } elseif {![dict exists $answers unanswered habits]} {
        set mayBeLinux [expr {[IsLinux $base] || [$base parts] ne ""}]
        if {!$mayBeLinux || ![HasRealTimeTask $case] || ![LacksLinuxTimers $base]} return
        return [list [Doubt $case unlogged "" "there are no timers in the log, so a job counts from\
            its wake-up, and a timer that fires late goes unseen; log hrtimer_start and\
            hrtimer_expire_entry too" {analyze jobs ""}]]
    } elseif {[IsClockExplained $base] || [IsOfCalls $case]} {
        return
    }
    list [Doubt $case unlogged "" [if {[dict get $info clock] ne "timer"} {
        string cat "the log has no times, so its events can only be listed; give the target a\
            timestamp driver, or the tracer a clock"
    } elseif {[IsLinux $base] && [dict exists $answers unanswered cpu]} {
        string cat "there are no scheduler events; to see who ran, and why threads waited, record\
            sched_switch and sched_waking too, as \"trace-cmd record -e sched\" and \"perf sched\
            record\" do"
    } elseif {[dict exists $answers unanswered cpu]} {
        string cat "the log does not say which task runs: log the kernel's context switches too, or\
            give a mapping that names them"
    } else {
        string cat "responses and inversions need to know why tasks wait: log state transitions or\
            wake-ups"
    }] $listing]
}

# A recording of function calls is not meant to show a scheduler.
proc ::eventbase::findings::IsOfCalls {case} {
    dict with case {}
    if {![dict exists $answers profile] && ![dict exists $answers unanswered profile]} {
        set answers [Ask $base profile]
    }
    expr {[llength [Get $answers profile]] > 0}
}

proc ::eventbase::findings::HasRealTimeTask {case} {
    foreach task [OwnTasks $case] {
        if {![IsOrdinary $task] && [dict get $task jobs] > 0} {
            return 1
        }
    }
    return 0
}

# The analyses' own caveats that are about no one task. One that begins with the name of a task is
# settled if that task is the system's, or has a finding.
proc ::eventbase::findings::AnalysisDoubts {case found} {
    set byAnalysis [Get [dict get $case answers] caveats]
    set doubts {}
    foreach name {habits inversions deadlocks chains} {
        set general [Having context {""} [Get $byAnalysis $name]]
        foreach caveat [OwnCaveats [dict get $case base] $general] {
            dict with caveat {}
            set subject [lindex [split $text] 0]
            if {[dict exists $case timing $subject]
                    && (![IsOwn $case $subject] || $subject in [Subjects $found])} continue
            set notice [if {$kind ne "board" || $name eq "habits"} {
                Symptom caveat 1 "" "Caveat: $text." \
                    [list analyze [Get {habits jobs} $name $name] ""]
            }]
            lappend doubts [list $notice [list $caveat]]
        }
    }
    return $doubts
}

proc ::eventbase::findings::Subjects {found} {
    concat {*}[lmap finding $found {
        list [dict get $finding context] {*}[dict get $finding victims]
    }]
}

# A doubt about one task matters if it leaves room for trouble of the kind that is asked for, and no
# finding tells of any.
proc ::eventbase::findings::TaskDoubts {case found kind} {
    set caveats [Get [dict get $case answers] caveats]
    set onJobs [GroupBy context [Get $caveats habits]]
    set onLocks [GroupBy context [Get $caveats inversions]]
    set subjects [concat {*}[lmap name [Subjects $found] {list $name 1}]]
    set byAnalysis {}

    # An inversion whose lock has no name is a guess, which more events would settle.
    foreach finding [Having kind inversion $found] {
        Poll 0 0
        set name [dict get $finding context]
        set rows [InversionsOf $case $name]
        if {[llength [Having evidence inferred [Having object {""} $rows]]] > 0} {
            dict lappend byAnalysis inversions {*}[Having kind unlogged [Get $onLocks $name]]
        }
    }
    foreach task [OwnTasks $case] {
        Poll 0 0
        set name [dict get $task context]
        if {[dict exists $subjects $name] || [IsOrdinary $task]} continue
        set couldMiss [expr {$kind eq "miss" && [dict get $task deadline] ne ""}]
        if {$couldMiss || $kind in {caveat overrun outlier jitter}} {
            dict lappend byAnalysis jobs {*}[JobDoubts $case $task [Get $onJobs $name]]
        }
        set doubts [Having kind unlogged [Get $onLocks $name]]
        if {$kind in {caveat inversion} && [llength $doubts] > 0 && [IsHeldUpInJob $task]} {
            dict lappend byAnalysis inversions {*}$doubts
        }
    }
    lmap {analysis caveats} $byAnalysis {
        if {[llength $caveats] == 0} continue
        set others [lassign [dict keys [GroupBy context $caveats]] first]
        set text "Caveat: [dict get [lindex $caveats 0] text]."
        if {[llength $others] > 0} {
            append text " There are doubts about [SomeOf $others 5] too."
        }
        list [Symptom caveat 2 $first $text [list analyze $analysis ""]] \
            [lmap caveat $caveats {dict replace $caveat bounded 0}]
    }
}

# Otherwise the waits that the log leaves unexplained lie between the jobs, or hardly matter.
proc ::eventbase::findings::IsHeldUpInJob {task} {
    dict with task {}
    expr {$worstAt ne "" && $worstResponse - $worstLatency - $worstExecution >= $worstResponse / 4}
}

# The caveats by which a task may miss its deadline, or have far longer jobs by a rival way of
# finding them.
proc ::eventbase::findings::JobDoubts {case task caveats} {
    if {[llength $caveats] == 0 && [dict get $task deadline] eq ""} return
    set base [dict get $case base]
    dict with task {}
    if {$deadline ne "" && $responseAtMost ne "" && $responseAtMost > $deadline} {
        return $caveats
    } elseif {$deadline ne "" && $jobs == 0 && $openAt eq ""} {
        list [Caveat $base unlogged $context "$context has a deadline, but no job in the log"]
    } elseif {$deadline eq "" && [MayBeTwiceAsSlow $task]} {
        lmap caveat [Having kind model $caveats] {
            if {![string match "* fits too*" [dict get $caveat text]]} continue
            set caveat
        }
    }
}

proc ::eventbase::findings::MayBeTwiceAsSlow {task} {
    dict with task {}
    expr {$jobs > 2 && $responseAtMost ne ""
        && $responseAtMost > 2 * max([Either $worstResponse 0], $response)}
}

# The caveats for kinds of trouble that this log cannot show. Most logs have no queues or memory, so
# those count only when they are asked for.
proc ::eventbase::findings::BlindSpots {case kind} {
    dict with case {}
    set needs [Get {
        "" {habits inversions deadlocks}  caveat {}  deadlock deadlocks  leak memory
        backlog {habits queues}  saturation cpu  inversion {habits inversions}
    } $kind habits]
    set caveats [lmap name $needs {
        if {![dict exists $answers unanswered $name]} continue
        set what [Get {deadlocks "a deadlock" queues "a backlog" memory "a leak"} $name trouble]
        Caveat $base unlogged "" "$what could go unseen, as [dict get $answers unanswered $name]"
    }]
    foreach name $needs {
        if {$name ni {queues memory}} continue
        lappend caveats {*}[Get [Get $answers caveats] $name]
    }
    if {$kind eq "miss" && ![HasDeadline $case]} {
        lappend caveats [Caveat $base model "" "no task has a deadline: give a timing model"]
    }
    if {$kind eq "" && [dict exists $answers unanswered habits]} {
        return [lrange $caveats 0 0]
    }
    return $caveats
}

proc ::eventbase::findings::HasDeadline {case} {
    foreach task [OwnTasks $case] {
        if {[dict get $task deadline] ne ""} {
            return 1
        }
    }
    dict exists $case answers chains
}
