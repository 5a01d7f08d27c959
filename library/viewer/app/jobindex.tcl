# The late jobs of a log, and the worst jobs of each task, which are found once and then kept.
# A job is a list of its release, its response and its task. Finding them polls, and so is for work.

namespace eval ::eventbase::viewer::jobindex {
    # What has been found: `late`, `misses`, and `worst TASK`.
    variable known {}
    variable mostWorst 1000
}

proc ::eventbase::viewer::jobindex::reset {} {
    variable known {}
}

proc ::eventbase::viewer::jobindex::has {key} {
    variable known
    dict exists $known $key
}

proc ::eventbase::viewer::jobindex::get {key} {
    variable known
    if {![has $key]} {
        set found [[string totitle [lindex $key 0]] {*}[lrange $key 1 end]]
        dict set known $key $found
    }
    dict get $known $key
}

# A dict from each task that has a deadline to that deadline.
proc ::eventbase::viewer::jobindex::deadlines {} {
    dict map {task timing} [Declared ::eb] {
        if {[dict get $timing deadline] eq ""} continue
        dict get $timing deadline
    }
}

# Runs the body for each block of the tasks' finished jobs, with `rows` and the `places` of their
# columns. The body can then leave the rows to lsearch and lsort.
proc ::eventbase::viewer::jobindex::EachBlock {base tasks body} {
    upvar 1 rows rows places places
    if {[llength $tasks] == 0} return
    set blocks [lassign [PackedRows $base jobs -context $tasks -list -caveats -] kinds]
    set place -1
    set places [dict map {column -} $kinds {incr place}]
    foreach block $blocks {
        Poll [incr done] [llength $blocks]
        set rows [Unpacked $block]
        uplevel 1 $body
    }
}

proc ::eventbase::viewer::jobindex::Job {row places} {
    list [lindex $row [dict get $places start]] [lindex $row [dict get $places response]] \
        [lindex $row [dict get $places context]]
}

# The longest of some jobs, longest first, and of equals the earliest.
proc ::eventbase::viewer::jobindex::Longest {jobs} {
    variable mostWorst
    lrange [lsort -real -decreasing -index 1 $jobs] 0 $mostWorst-1
}

# Adds the longest of some rows to the longest jobs so far.
proc ::eventbase::viewer::jobindex::WithLongest {longest rows places} {
    variable mostWorst
    set least [Either [lindex $longest $mostWorst-1 1] -1]
    set column [dict get $places response]
    set longer [lmap row [lsort -real -decreasing -index $column $rows] {
        if {[lindex $row $column] <= $least} break
        Job $row $places
    }]
    if {[llength $longer] > 0} {Longest [concat $longest $longer]} else {set longest}
}

# The job that the log's end cuts off, from a task's row of `jobs`.
proc ::eventbase::viewer::jobindex::Unfinished {base totals} {
    dict with totals {}
    set board [Get [$base parts] [lindex [split $context /] 0]]
    list [Minus [Get $board end [lindex [$base interval] 1]] $unfinished] $unfinished $context
}

# A dict of the task's `longest` jobs, and the `count` of all.
proc ::eventbase::viewer::jobindex::Worst {task} {
    set base [ticks::timedBase]
    set totals [lindex [$base analyze jobs -context [list $task] -caveats -] 0]
    set longest {}
    EachBlock $base [list $task] {
        set longest [WithLongest $longest $rows $places]
    }
    set count [Get $totals jobs 0]

    # How long an unfinished job takes is unknown, so its place is known only if it is the first.
    if {[Time $totals unfinished] > [Time $totals responseMax]} {
        set longest [linsert $longest 0 [Unfinished $base $totals]]
        incr count
    }
    dict create longest $longest count $count
}

# The rows of `jobs` for the tasks that miss a deadline.
proc ::eventbase::viewer::jobindex::LateTasks {} {
    if {[llength [set tasks [dict keys [deadlines]]]] > 0} {
        NotHaving misses {0 ""} [::eb analyze jobs -context $tasks -caveats -]
    }
}

proc ::eventbase::viewer::jobindex::LateRows {rows places} {
    lsearch -all -inline -exact -index [dict get $places misses] $rows 1
}

# The jobs that are late already when the log ends.
proc ::eventbase::viewer::jobindex::Overdue {lateTasks} {
    set deadlines [deadlines]
    lmap row $lateTasks {
        if {[dict get $row unfinished] <= [dict get $deadlines [dict get $row context]]} continue
        Unfinished ::eb $row
    }
}

# A dict of the late jobs' releases `byTask` in the order of time, their `count`, and the number of
# `misses`, which also counts the releases that led to no job.
proc ::eventbase::viewer::jobindex::Late {} {
    set lateTasks [LateTasks]
    set byTask {}
    EachBlock ::eb [Column context $lateTasks] {
        AddReleases byTask [LateRows $rows $places] $places
    }
    foreach job [Overdue $lateTasks] {
        dict lappend byTask [lindex $job 2] [lindex $job 0]
    }
    dict create byTask $byTask misses [Sum misses $lateTasks] \
        count [tcl::mathop::+ {*}[lmap releases [dict values $byTask] {llength $releases}]]
}

proc ::eventbase::viewer::jobindex::AddReleases {byTaskVar rows places} {
    upvar 1 $byTaskVar byTask
    dict with places {}
    foreach row $rows {
        dict lappend byTask [lindex $row $context] [lindex $row $start]
    }
}

# The longest of the late jobs.
proc ::eventbase::viewer::jobindex::Misses {} {
    set lateTasks [LateTasks]
    set longest [Longest [Overdue $lateTasks]]
    EachBlock ::eb [Column context $lateTasks] {
        set longest [WithLongest $longest [LateRows $rows $places] $places]
    }
    return $longest
}
