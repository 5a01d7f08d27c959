# For `compare`: finds a task's jobs in the same way in both logs. Left to itself, each log picks its
# own model, and a new wait in mid-job can then make a slower task look quicker.

::eventbase::Need rows

# Takes each base's rows of `jobs` or `explain`. Returns them by one model for each task; the tasks
# whose figures are still not alike; and a caveat for each task whose models differed.
proc ::eventbase::comparison::ByOneModel {bases analysis options answers} {
    if {[lsearch -regexp $options {^-(waitsOn|releasedBy|start)$}] >= 0
            || ($analysis eq "explain" && "-from" in $options && "-to" in $options)} {
        return [list $answers {} {}]
    }
    set totalling [lsearch -all -inline -not -exact $options -list]
    lassign [lmap base $bases rows $answers {
        if {$analysis ne "jobs" || $totalling ne $options} {
            set rows [$base analyze jobs {*}$totalling -caveats -]
        }
        dict map {task group} [GroupBy context $rows] {lindex $group 0}
    }] old new
    lassign {} unlike caveats
    dict for {task was} $old {
        set is [Get $new $task]
        if {$is eq "" || [Cell $was model] eq [Cell $is model]} continue
        set own [list {*}[WithoutContexts $options] -context [list $task]]
        set model [SharedModel $bases $task [list $was $is]]
        if {$model ne ""} {
            set answers [lmap base $bases rows $answers {
                Replaced $analysis $task $rows [$base analyze $analysis {*}$own {*}$model -caveats -]
            }]
            set text "$task's jobs are found with $model in both logs"
        } elseif {[Cell $was doubtful] || [Cell $is doubtful]} {
            lappend unlike $task
            set text "no one way finds $task's jobs in both logs, so no change is given; label its\
                objects, or give the option that is right"
        } elseif {[regsub {[0-9]+$} [Cell $was model] ""] ne [regsub {[0-9]+$} [Cell $is model] ""]} {
            set text "$task's jobs are found with [Cell $was model] before, and with\
                [Cell $is model] after, as neither fits both logs"
        } else {
            continue
        }
        lappend caveats [dict create kind model board "" context $task from "" to "" text $text \
            options $model bounded 0 base both]
    }
    list $answers $unlike $caveats
}

proc ::eventbase::comparison::WithoutContexts {options} {
    while {[set at [lsearch -exact $options -context]] >= 0} {
        set options [lreplace $options $at $at+1]
    }
    return $options
}

# Takes the task's row of each log. A model that is not in doubt is tried first.
proc ::eventbase::comparison::SharedModel {bases task rows} {
    if {[Cell [lindex $rows 0] doubtful] > [Cell [lindex $rows 1] doubtful]} {
        set rows [lreverse $rows]
    }
    foreach model [NonEmpty [lmap row $rows {Cell $row model}]] {
        if {[Fits [lindex $bases 0] $task $model] && [Fits [lindex $bases 1] $task $model]} {
            return $model
        }
    }
}

proc ::eventbase::comparison::Fits {base task model} {
    try {
        llength [$base analyze jobs -context [list $task] {*}$model -caveats -]
    } trap {EVENTBASE LOOKUP} {} - trap {EVENTBASE UNLOGGED} {} {
        return 0
    }
}

# Puts a task's new rows in the place of its old ones. All the rows of `explain` are one task's.
proc ::eventbase::comparison::Replaced {analysis task rows replacements} {
    if {$analysis eq "explain"} {
        return $replacements
    }
    concat {*}[dict values [dict replace [GroupBy context $rows] $task $replacements]]
}
