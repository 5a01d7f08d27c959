# Says what to ask `eventbase::Why` about a rule that has failed.
#
# A failure is a row of `check`, with its `line`. A question is as why.tcl makes it, or else a dict
# of just a `finding`.

::eventbase::Need rules why/why

namespace eval ::eventbase::why::rules {
    namespace path {::eventbase::why ::eventbase}
}

# Runs the body for each failure that has a task at fault, while the text's declarations apply.
proc ::eventbase::why::EachQuestion {base text failures failureVar questionVar body} {
    upvar 1 $failureVar failure $questionVar question
    lassign [::eventbase::model::Parse $text] declarations ruleLines
    ::eventbase::model::With $base $declarations {
        set rules [GroupBy line [::eventbase::model::Limits $base $declarations]]
        foreach failure $failures {
            set line [dict get $failure line]
            set rule [if {[dict exists $ruleLines $line]} {
                ::eventbase::rules::ParseRule $base [dict get $ruleLines $line] described
            } else {
                lindex [Having text [list [dict get $failure rule]] [Get $rules $line]] 0
            }]
            set question [try {rules::OfFailure $base $rule $failure} trap {EVENTBASE LOOKUP} {} {}]
            if {$question ne ""} {
                uplevel 1 $body
            }
        }
    }
}

proc ::eventbase::why::OfQuestion {base question} {
    if {[dict exists $question finding]} {
        return [OfFinding $base [dict get $question finding]]
    }
    Reply $base $question
}

proc ::eventbase::why::rules::OfFailure {base rule failure} {
    set options [dict get $rule options]
    if {[dict exists $options -group]} {
        return [OfGroup $base $rule $failure]
    }
    switch -- [dict get $rule analysis] {
        jobs                                    {OfJobs $base $rule $failure}
        inversions - deadlocks                  {OfFault $base $rule $failure}
        blocking - wakeups - spans - intervals  {OfOccurrence $base $failure}
        schedule                                {OfSchedule $base $failure}
        findings                                {OfFindings $base $rule $failure}
        chains {
            ChainQuestion $base [dict get $failure context] $options
        }
        explain - path {
            Question [lindex [dict get $options -context] 0] \
                [concat [dict filter $options key -at -from -to] [JobOptions $rule]]
        }
    }
}

# The thread with the greatest value stands for its group.
proc ::eventbase::why::rules::OfGroup {base rule failure} {
    set options [dict remove [dict get $rule options] -group -context]
    set group [dict get $failure context]
    set threads [if {[regexp {(^|/)pid:\d+$} $group]} {TasksNamed $base $group} else {
        lmap name [TasksAmong $base [$base names]] {
            if {[regsub {#\d+$} $name ""] eq $group} {set name} else continue
        }
    }]
    if {[llength $threads] == 0 || [dict get $rule analysis] in {cpu profile}} return
    set row [Greatest [dict get $rule column] [$base analyze [dict get $rule analysis] \
        -context $threads {*}$options -caveats -]]
    if {$row ne ""} {
        OfFailure $base [dict replace $rule options $options] \
            [dict replace $failure context [dict get $row context]]
    }
}

proc ::eventbase::why::rules::JobOptions {rule} {
    dict filter [dict get $rule options] key {*}[dict keys [AnalysisTrait jobs options]]
}

proc ::eventbase::why::rules::End {failure} {
    expr {[Time $failure at] + [Time $failure value]}
}

# The time of a period is that of the job before the late one, and the late one may never come.
proc ::eventbase::why::rules::OfJobs {base rule failure} {
    set task [dict get $failure context]
    set at [dict get $failure at]
    if {[string match period* [dict get $rule column]] && $at ne ""} {
        if {[End $failure] >= [LogEnd $base]} {
            return [Question $task [Window [Time $failure at] [End $failure]]]
        }
        set at [Seconds [End $failure]]
    } elseif {$at eq "" && [dict size [dict filter [dict get $rule options] key -from -to]] > 0} {
        set at [Get [lindex [$base analyze jobs -context [list $task] {*}[dict get $rule options] \
            -caveats -] 0] responseMaxAt]
    }
    Question $task [concat [if {$at ne ""} {list -at $at}] [JobOptions $rule]]
}

proc ::eventbase::why::rules::CoveredTasks {base rule} {
    ::eventbase::model::TasksOf $base [::eventbase::model::TaskIndex $base] [dict get $rule pattern]
}

# The findings are sought as the rule sought them, since -kind and a window change how they merge.
proc ::eventbase::why::rules::OfFindings {base rule failure} {
    lassign [::eventbase::findings::Search $base [dict get $rule options]] found
    set subjects [if {[dict get $rule column] ne "rows"} {list [dict get $failure context]} else {
        list {*}[CoveredTasks $base $rule] {*}[if {[dict get $rule pattern] eq "*"} {list ""}]
    }]
    foreach finding $found {
        foreach name [list [dict get $finding context] {*}[dict get $finding victims]] {
            if {$name in $subjects} {
                return [list finding [::eventbase::findings::WithCommand $base $finding]]
            }
        }
    }
}

# A bound is of what could happen, and so has no job of its own.
proc ::eventbase::why::rules::OfSchedule {base failure} {
    set task [dict get $failure context]
    if {[llength [TasksNamed $base $task]] != 1} return
    Question $task {} [list "The rule is about what could happen. The worst that did happen to\
        $task follows."]
}

# A rule that counts rows has its pattern for a context, so the longest of them is looked up.
proc ::eventbase::why::rules::OfFault {base rule failure} {
    set tasks [if {[dict get $rule column] eq "rows"} {
        CoveredTasks $base $rule
    } else {
        dict get $failure context
    }]
    set row [Greatest duration [$base analyze [dict get $rule analysis] -context $tasks \
        {*}[dict get $rule options] -caveats -]]
    if {$row eq ""} {
        return
    } elseif {[dict exists $row contexts]} {
        return [Question [lindex [dict get $row contexts] 0] [list -at [dict get $row start]]]
    }
    Question [dict get $row context] [list -at [dict get $row start] {*}[JobOptions $rule]]
}

proc ::eventbase::why::rules::OfOccurrence {base failure} {
    set task [dict get $failure context]
    if {[dict get $failure at] ne "" && [dict get $failure kind] eq "duration"
            && [$base.$task kind] eq "task"} {
        Question $task [Window [Time $failure at] [End $failure]]
    }
}
