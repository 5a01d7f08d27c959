# Shows a job, or a finding, in the timeline: its stretch, its marks, its path and its rows.

::eventbase::Need why/why

namespace eval ::eventbase::viewer::job {
    variable marks {}
    # The command that explains the job or the finding that is shown, or nothing.
    variable question ""
    # Whether the timeline has yet to go there.
    variable isVisitDue 0

    variable mostRows 8
    variable eventsBefore 100
    # The causes of a path's steps by which the context that runs is holding the job up.
    variable holdUps {holder intruder preemption interrupt waker}
}

proc ::eventbase::viewer::job::reset {} {
    variable question ""
    work::cancel job
    Unmark
    account::clear
}

# For the user, who wants the whole picture back.
proc ::eventbase::viewer::job::dismiss {} {
    reset
    findings::unchoose
    stepping::reset
    filters::focusOn {}
}

# These two are for a new model or a longer log. The view stays where the user has put it.

proc ::eventbase::viewer::job::refresh {} {
    variable question
    if {$question ne "" && [lindex $question 0] ne "AboutFinding"} Ask
}

proc ::eventbase::viewer::job::refreshFinding {finding} {
    variable question [list AboutFinding $finding]
    Ask
}

proc ::eventbase::viewer::job::Ask {} {
    variable question
    work::start job Explaining… [namespace code [list Explain $question]]
}

# Shows the task's job that is open at the time. The options are those of `jobs`.
proc ::eventbase::viewer::job::show {task time args} {
    stepping::reset
    findings::unchoose
    Start [list AboutJob $task $time $args]
}

# For a step among the late or the worst jobs. The next step goes on from the cursor.
proc ::eventbase::viewer::job::showStep {task release} {
    findings::unchoose
    Timeline cursor $release $task
    Start [list AboutStep $task $release]
}

proc ::eventbase::viewer::job::showFinding {finding} {
    stepping::reset
    Start [list AboutFinding $finding]
}

# The point is the data of <<PointSelected>>.
proc ::eventbase::viewer::job::showPoint {point} {
    dict with point {}
    if {[lindex $series 0] eq "response"} {
        plots::goTo $series $time 0 $context ""
    }
}

proc ::eventbase::viewer::job::showAtCursor {} {
    if {![HasLog]} return
    lassign [Timeline cursor] time context
    if {$context eq ""} {
        stepping::say "First click a task's row, in the job that you want explained."
    } else {
        show $context $time
    }
}

proc ::eventbase::viewer::job::Start {newQuestion} {
    variable question $newQuestion
    variable isVisitDue 1
    Unmark
    account::say Explaining…
    Ask
}

proc ::eventbase::viewer::job::Explain {question} {
    variable isVisitDue
    try {
        set base [ticks::timedBase]
        set answer [ticks::inUnit {{*}$question $base}]
    } trap {EVENTBASE CANCELLED} {} {
        return [after idle [namespace code NoteCancel]]
    } trap EVENTBASE message {
        Unmark
        return [account::say [ticks::worded "There is no job to explain: $message."]]
    }
    work::undisturbed {
        Mark $answer
        account::show $answer
        if {$isVisitDue} {
            set isVisitDue 0
            Visit $answer
        }
    }
}

proc ::eventbase::viewer::job::NoteCancel {} {
    variable question
    if {[loading::IsAlive] && $question ne "" && ![work::isPending job]} {
        account::say "The explanation was cancelled."
    }
}

# These give an answer of eventbase::Why, with a `verdict` of a label and a name, or nothing,
# and the `parties`, which are the contexts to bring into sight. It may have a `moment` to zoom to,
# and a time for the `cursor`.

proc ::eventbase::viewer::job::AboutJob {task time options base} {
    Judged [Why $base $task -at $time {*}$options] {}
}

proc ::eventbase::viewer::job::AboutStep {task release base} {
    dict replace [AboutJob $task $release {} $base] cursor $release
}

proc ::eventbase::viewer::job::AboutFinding {finding base} {
    dict with finding {}
    set answer [try {
        ::eventbase::why::OfFinding $base $finding
    } trap {EVENTBASE UNLOGGED} {} {
        ::eventbase::why::Retold $finding
    }]
    if {[dict get $answer start] eq ""} {
        set answer [dict replace $answer start $at end $at]
    }
    set answer [Judged $answer $culprits $victims]

    # A deadlock may last for most of the log, but what matters is how it came about. The culprits
    # of a chain are its stages.
    if {$kind eq "deadlock"} {
        dict replace $answer verdict [list "In the deadlock" [SomeOf $culprits 4]] moment $at
    } elseif {[llength $culprits] > 0 && $topic ne "chain"} {
        dict replace $answer verdict [list Culprit [lindex $culprits 0]]
    } else {
        return $answer
    }
}

proc ::eventbase::viewer::job::Judged {answer culprits {victims {}}} {
    variable mostRows
    set times [HoldUps $answer]
    lassign $times chief duration
    set length [expr {[Time $answer end] - [Time $answer start]}]
    set isHeldUp [expr {$chief ne "" && $duration * 10 > $length}]
    set telling [dict filter $times script {- time} {expr {$time * 100 >= $length}}]
    set parties [concat [list [dict get $answer task]] $culprits [dict keys $telling] \
        [Unique [Column for [dict get $answer path]]] $victims]
    dict replace $answer parties [lrange [Without $parties ""] 0 $mostRows-1] \
        verdict [if {$isHeldUp} {list "Held up most by" $chief}]
}

# The nanoseconds for which each other context holds up the task, the longest first.
proc ::eventbase::viewer::job::HoldUps {answer} {
    variable holdUps
    set times {}
    set steps [Having cause $holdUps [dict get $answer path]]
    foreach step $steps {
        Poll [incr done] [llength $steps]
        dict incr times [Cell $step context] [nanoseconds [Cell $step duration]]
    }
    Descending [dict remove $times "" [dict get $answer task]]
}

proc ::eventbase::viewer::job::Unmark {} {
    variable marks
    if {[llength $marks] > 0 && [HasLog]} {
        Timeline path {}
    }
    foreach id $marks {
        Timeline mark delete $id
    }
    set marks {}
}

# The time by which the job had to end, or nothing.
proc ::eventbase::viewer::job::Due {answer} {
    if {[set deadline [Get [Get $answer job] deadline]] ne ""} {
        Plus [dict get $answer start] $deadline
    }
}

proc ::eventbase::viewer::job::Mark {answer} {
    variable marks
    Unmark
    dict with answer {}
    if {$start eq ""} return
    Timeline path $path
    MarkCulprit $answer
    if {![dict exists $answer job]} {
        return [lappend marks [Timeline mark add $start -to $end]]
    }
    lappend marks [Timeline mark add $start -style release -context $task]
    if {[dict get $job isFinished]} {
        lappend marks [Timeline mark add $end -style end -context $task]
    }
    if {[set due [Due $answer]] ne ""} {
        lappend marks [Timeline mark add $due -style deadline -context $task]
    }
}

# On its row, from the first to the last of its steps that hold up the task.
proc ::eventbase::viewer::job::MarkCulprit {answer} {
    variable marks
    variable holdUps
    dict with answer {}
    lassign $verdict label name
    set steps [Having cause $holdUps [Having context [list $name] $path]]
    if {$name ne "" && [llength $steps] > 0} {
        lappend marks [Timeline mark add [Cell [lindex $steps 0] start] \
            -to [EndOf [lindex $steps end]]ns -context $name -text "$label: $name"]
    }
}

proc ::eventbase::viewer::job::Visit {answer} {
    dict with answer {}
    filters::focusOn $parties
    if {$start ne ""} {
        lassign [Extent $answer] from to
        set margin [expr {($to - $from) / 8 + 1}]
        Timeline view [expr {max(0, $from - $margin)}]ns [expr {$to + $margin}]ns
        Timeline cursor [Get $answer cursor $start] {*}[lrange $parties 0 0]
    }
    if {[dict exists $answer job] && ![ticks::hasTwin]} {
        plots::follow $task
    }
}

# In nanoseconds. It takes in what led to the release, which may be where the trouble is, and the
# deadline, unless that would dwarf the job.
proc ::eventbase::viewer::job::Extent {answer} {
    dict with answer {}
    set from [nanoseconds $start]
    set to [nanoseconds $end]
    set length [expr {$to - $from}]
    if {$length == 0 || [dict exists $answer moment]} {
        return [Surroundings [Get $answer moment $start]]
    }
    set first [nanoseconds [Get [lindex $path 0] start $start]]
    set due [nanoseconds [Either [Due $answer] $end]]
    list [expr {min($from, $first)}] [expr {$due - $to <= 3 * $length ? max($to, $due) : $to}]
}

# A moment is shown with the events that lead up to it, and with half as much time after it.
proc ::eventbase::viewer::job::Surroundings {moment} {
    variable eventsBefore
    set at [nanoseconds $moment]
    set first [query::from [expr {max(0, [::eb count -to $moment] - $eventsBefore)}] 1 ns]
    set reach [expr {$at > $first ? $at - $first : [LogEnd ::eb] / 100}]
    list [expr {$at - $reach}] [expr {$at + $reach / 2}]
}
