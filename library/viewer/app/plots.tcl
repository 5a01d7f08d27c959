# Which plots the timeline shows, and the menu that changes them. They outlast a reload.

::eventbase::Need viewer/series

namespace eval ::eventbase::viewer::plots {
    # The series that the user has added, and that of the task whose job was shown last.
    variable added {}
    variable followed {}
}

proc ::eventbase::viewer::plots::build {path} {
    ttk::menubutton $path -text Plots -width 0 -menu $path.menu
    menu $path.menu -tearoff 0 -postcommand [namespace code [list FillMenu $path.menu]]
    return $path
}

proc ::eventbase::viewer::plots::wanted {} {
    variable added
    variable followed
    Unique [list {*}$followed {*}$added]
}

proc ::eventbase::viewer::plots::add {spec} {
    variable added
    if {![string is list $spec]} {
        return [status::warn [list "There is no plot of \"$spec\": its braces or quotes are open."]]
    }
    set added [Unique [list {*}$added [list {*}$spec]]]
    refresh
}

proc ::eventbase::viewer::plots::remove {args} {
    Forget [lmap spec $args {list {*}$spec}]
    refresh
}

proc ::eventbase::viewer::plots::follow {task} {
    variable followed
    if {[lindex $followed 0 1] ne $task} {
        set followed [list [list response $task]]
        refresh
    }
}

proc ::eventbase::viewer::plots::Forget {specs} {
    variable added
    variable followed
    set added [Without $added {*}$specs]
    set followed [Without $followed {*}$specs]
    catalog::showWanted
}

# The followed task goes with the job that was shown.
proc ::eventbase::viewer::plots::reset {} {
    variable followed {}
    refresh
}

proc ::eventbase::viewer::plots::refresh {} {
    catalog::showWanted
    if {[HasLog] && ([llength [wanted]] > 0 || [llength [Timeline cget -plots]] > 0)} {
        work::start plots Plotting… [namespace code Apply]
    }
}

# Adds one at a time, so that a series that the log cannot give costs none of the others.
proc ::eventbase::viewer::plots::Apply {} {
    set wanted [wanted]
    set missing [Without $wanted {*}[Timeline cget -plots]]
    set failures {}
    try {
        Timeline configure -plots [Without $wanted {*}$missing]
        while {[llength $missing] > 0} {
            set missing [lassign $missing spec]
            if {[set failure [Try [Without $wanted {*}$missing]]] ne ""} {
                set wanted [Without $wanted $spec]
                Forget [list $spec]
                lappend failures [Capitalized $failure].
            }
        }
    } trap {EVENTBASE CANCELLED} {} {
        after idle [namespace code ForgetCancelled]
    }
    if {[llength $failures] > 0 && [loading::IsAlive]} {
        status::warn $failures
    }
}

# Returns why the timeline cannot show these, or nothing.
proc ::eventbase::viewer::plots::Try {specs} {
    try {
        Timeline configure -plots $specs
    } trap {EVENTBASE CANCELLED} {message details} {
        return -options $details $message
    } on error message {
        return $message
    }
    return
}

# Unless other work has taken its place, it was the user who cancelled.
proc ::eventbase::viewer::plots::ForgetCancelled {} {
    if {[loading::IsAlive] && [HasLog] && ![work::isPending plots] && ![work::isPending load]} {
        Forget [Without [wanted] {*}[Timeline cget -plots]]
    }
}

proc ::eventbase::viewer::plots::FillMenu {menu} {
    $menu delete 0 end
    $menu add command -label "Add a plot or a histogram…" -accelerator Ctrl+P \
        -command [namespace code catalog::show]
    AddFieldEntries $menu
    if {[llength [wanted]] > 0} {
        $menu add separator
        foreach spec [wanted] {
            $menu add command -label "Remove $spec" -command [namespace code [list remove $spec]]
        }
        $menu add command -label "Remove all" -command [namespace code [list remove {*}[wanted]]]
    }
}

# A dict from each parameter of the selected event that is a number to its series.
proc ::eventbase::viewer::plots::fieldsOfEvent {} {
    if {![HasLog] || [Timeline current] eq ""} return
    lassign [query::from [Timeline current] 1 {name params}] type params
    dict map {field value} $params {
        if {![string is double -strict $value]} continue
        FieldSeries $type $field
    }
}

proc ::eventbase::viewer::plots::AddFieldEntries {menu} {
    set fields [fieldsOfEvent]
    foreach {label command} {"Plot the event's" add  "Histogram of its" histogram::openWindow} {
        if {[dict size $fields] > 0 && [$menu index end] ni {none ""}} {
            $menu add separator
        }
        dict for {field spec} $fields {
            $menu add command -label "$label $field" -command [namespace code [list $command $spec]]
        }
    }
}

# For a right click on the selected event.
proc ::eventbase::viewer::plots::offerFields {x y} {
    destroy .fields
    AddFieldEntries [menu .fields -tearoff 0]
    if {[.fields index end] ni {none ""}} {
        tk_popup .fields $x $y
    }
}

# The options by which a series finds its jobs.
proc ::eventbase::viewer::plots::JobOptions {spec} {
    set options {}
    foreach word [lrange $spec 2 end] value [lrange $spec 3 end] {
        set option [tcl::prefix match -error {} [dict keys [AnalysisTrait jobs options]] $word]
        if {$option ne "" && [string length $word] > 1} {
            dict set options $option $value
        }
    }
    return $options
}

# Shows an occurrence of a series: a job with its story, and anything else as a marked stretch.
proc ::eventbase::viewer::plots::goTo {spec start length context text} {
    lassign $spec kind analysis column
    if {"-group" in $spec} {
        # The timeline has no row for a group.
        GoToStretch $start $length "" $text
    } elseif {$kind eq "response"
            || $kind eq "measure" && $analysis eq "jobs" && $column ne "period"} {
        job::show $context $start {*}[JobOptions $spec]
    } else {
        GoToStretch $start $length $context $text
    }
}
