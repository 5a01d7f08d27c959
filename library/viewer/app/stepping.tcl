# Steps through the late jobs of all tasks in the order of time, and through one task's jobs from
# the worst down.

namespace eval ::eventbase::viewer::stepping {
    variable label
    # The move to make when the jobs have been found.
    variable wanted ""
    # The place of the last step among the worst jobs, of which two may have one release.
    variable rank 0
}

proc ::eventbase::viewer::stepping::build {path} {
    ttk::frame $path -padding {6p 3p 2p 2p}
    set column -1
    foreach {order title} {late "Late jobs" worst "Worst jobs"} {
        grid [ttk::label $path.$order -text $title] -row 0 -column [incr column] -sticky e \
            -padx {0 3p}
        foreach {name text direction} {previous ◀ -1 next ▶ 1} {
            grid [ttk::button $path.$order-$name -text $text -style Small.TButton \
                -command [namespace code [list step $order $direction]]] \
                -row 0 -column [incr column] -padx {0 2p}
        }
    }
    grid columnconfigure $path 3 -weight 1
    variable label [ttk::label $path.place -width 1]
    grid $label -columnspan 6 -sticky ew -pady {2p 0}
    bind $label <Configure> {%W configure -wraplength %w}
    return $path
}

proc ::eventbase::viewer::stepping::reset {} {
    variable wanted ""
    variable label
    work::cancel stepping
    $label configure -style Muted.TLabel -text "Keys: N and M, or with Shift to go back."
}

proc ::eventbase::viewer::stepping::say {text} {
    variable label
    $label configure -style TLabel -text $text
}

# The order is `late` or `worst`, and the direction 1 or -1.
proc ::eventbase::viewer::stepping::step {order direction} {
    variable wanted
    if {![HasLog]} return
    set key $order
    if {$order eq "worst"} {
        if {[set task [Task]] eq ""} {
            return [say "First click a task's row, to choose whose jobs to step through."]
        }
        lappend key $task
    } elseif {[ticks::areSteps]} {
        return [say "A deadline needs real times. The caveats under Findings say how to get them."]
    } elseif {[dict size [jobindex::deadlines]] == 0} {
        return [say "No task has a deadline. Put a line such as \"task NAME -deadline 10ms\" in a\
            file, and open it with File > Open model…"]
    }
    if {[jobindex::has $key]} {
        return [Move $key $direction]
    }

    # A key that is pressed again must not start the search again.
    set isUnderWay [expr {[lindex $wanted 0] eq $key && [work::isPending stepping]}]
    set wanted [list $key $direction]
    say "Looking for the $order jobs…"
    if {!$isUnderWay} {
        work::start stepping "Looking for jobs…" [namespace code [list FindAndMove $key]]
    }
}

# The task at the cursor, or else that of the worst finding.
proc ::eventbase::viewer::stepping::Task {} {
    Either [lindex [TasksAmong ::eb [lrange [Timeline cursor] 1 1]] 0] [findings::firstTask]
}

proc ::eventbase::viewer::stepping::FindAndMove {key} {
    variable wanted
    try {
        jobindex::get $key
    } trap {EVENTBASE CANCELLED} {} {
        if {[loading::IsAlive] && [lindex $wanted 0] eq $key} reset
        return
    } trap EVENTBASE message {
        return [say "[Capitalized $message]."]
    }
    if {[lindex $wanted 0] eq $key} {
        work::undisturbed {Move {*}$wanted}
    }
}

proc ::eventbase::viewer::stepping::Move {key direction} {
    variable wanted ""
    lassign $key order task
    lassign [[string totitle $order]Step [jobindex::get $key] $direction $task] job text
    say $text
    if {$job ne ""} {
        lassign $job release task
        job::showStep $task $release
    }
}

# These two return the release and the task to go to, or nothing, and a text about that place.

# The step is from the cursor, so that it goes on from wherever the user has clicked.
proc ::eventbase::viewer::stepping::LateStep {late direction -} {
    dict with late {}
    set unlisted [if {$misses > $count} {
        string cat " [Count [expr {$misses - $count}] release] led to no job, or to none that ends."
    }]
    if {$count == 0} {
        return [list "" [expr {$misses > 0 ? "No job ended late.$unlisted" : "No job is late."}]]
    }
    lassign [Timeline cursor] time context
    if {$time eq ""} {
        set time [expr {$direction > 0 ? -1 : Inf}]
    }
    set neighbours [lmap {task releases} $byTask {
        set before [CountBefore $task $releases $time $context [expr {$direction > 0}]]
        incr earlier $before
        set release [lindex $releases [expr {$direction > 0 ? $before : $before - 1}]]
        if {$release eq ""} continue
        list $release $task
    }]
    if {[llength $neighbours] == 0} {
        return [list "" "No late job comes [expr {$direction > 0 ? "after" : "before"}] this.\
            The log has [Count $count "late job"].$unlisted"]
    }
    set ordered [lsort -real -index 0 [lsort -index 1 $neighbours]]
    list [lindex $ordered [expr {$direction > 0 ? 0 : "end"}]] \
        "Late job [expr {$earlier + ($direction > 0)}] of $count.$unlisted"
}

# How many of a task's jobs come before a place, or also at it. Tasks break a tie by their names.
proc ::eventbase::viewer::stepping::CountBefore {task releases time context isInclusive} {
    set count [expr {[lsearch -bisect -real $releases $time] + 1}]
    if {[lindex $releases $count-1] == $time && [string compare $task $context] >= $isInclusive} {
        incr count -1
    }
    return $count
}

# The step is from the job that is shown, if that is among the worst.
proc ::eventbase::viewer::stepping::WorstStep {worst direction task} {
    variable rank
    dict with worst {}
    if {$count == 0} {
        return [list "" "The log shows no job of $task."]
    }
    lassign [Timeline cursor] time context
    set places [if {$context eq $task} {lsearch -all -exact -real -index 0 $longest $time}]
    set shown [expr {$rank in $places ? $rank : [lindex $places 0]}]
    set place [expr {$shown eq "" ? 0 : $shown + $direction}]
    if {$place < 0} {
        return [list "" "This is the worst of $task's [Count $count job]."]
    } elseif {$place >= [llength $longest]} {
        return [list "" "This is the last of $task's [Count [llength $longest] "worst job"]."]
    }
    set rank $place
    list [list [lindex $longest $place 0] $task] "Worst job [expr {$place + 1}] of $task's $count."
}
