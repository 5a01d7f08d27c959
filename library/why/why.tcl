# `eventbase::Why`: says in a few sentences why a task's job took as long as it did.

namespace eval ::eventbase::why {
    namespace path ::eventbase
}

::eventbase::Need rows why/words why/case why/choice why/usual why/account why/causes why/waits \
    why/steps why/late why/release why/stuck why/chain why/first

# Returns a dict of the `task`, the `sentences`, the rows of its `path`, the `start` and `end` of
# what they explain, and the `caveats`. If that is a job, there is also `job`, a dict of its
# `deadline` (a duration, or empty) and whether it `isFinished`. The options are -at, -from, -to and
# those of `jobs`.
proc ::eventbase::Why {base task args} {
    set base [BaseCommand $base]
    why::CheckOptions $args
    if {$task eq ""} {
        return [why::OfFirstFinding $base $args]
    }
    set options [dict remove $args -at -from -to]
    set task [why::ChosenTask $base $task $options]
    try {
        set query [why::Query $base $task $options]
    } trap {EVENTBASE UNLOGGED} {message details} {
        if {[llength $args] == 0 && [set answer [why::OfStop $base $task]] ne ""} {
            return $answer
        }
        return -options $details $message
    }
    set window [dict filter $args key -from -to]
    if {[dict exists $args -at]} {
        why::Answer [why::CaseAt $query [dict get $args -at]]
    } elseif {[dict size $window] == 2} {
        why::Answer [why::StretchCase $query [nanoseconds [dict get $window -from]] \
            [nanoseconds [dict get $window -to]]]
    } elseif {[dict size $window] == 1} {
        why::Answer [why::JobCase $query {*}$window]
    } else {
        why::OfWorst $query
    }
}

# What a finding or a failed rule leads to: the arguments of Why, and sentences to go first.
proc ::eventbase::why::Question {task {options {}} {preface {}}} {
    dict create task $task options $options preface $preface
}

proc ::eventbase::why::Reply {base question} {
    dict with question {}
    set answer [Why $base $task {*}$options]
    dict replace $answer sentences [concat $preface [dict get $answer sentences]]
}

proc ::eventbase::why::OfWorst {query} {
    set task [dict get $query task]
    set namesake [WorseNamesake $query]
    set case [WorstCase [Either $namesake $query]]
    set afterword [concat [RoomSentences $case] [SilenceSentences $case]]
    if {$namesake ne ""} {
        lappend afterword "[dict get $case task] has the same name as $task, whose own jobs took\
            [Duration [Longest [dict get $query figures]]] at most."
    }
    Answer $case $afterword
}

proc ::eventbase::why::CheckOptions {words} {
    if {[llength $words] % 2 != 0} {
        throw {TCL WRONGARGS} "the option \"[lindex $words end]\" needs a value"
    }
    set known [list -at -from -to {*}[dict keys [AnalysisTrait jobs options]]]
    foreach {option -} $words {
        if {$option ni $known} {
            throw [list EVENTBASE LOOKUP option $option] \
                "bad option \"$option\": must be [Choices $known]"
        }
    }
    if {[dict exists $words -at] && [dict size [dict filter $words key -from -to]] > 0} {
        throw {EVENTBASE VALUE at} "give either -at, or -from and -to"
    }
}

proc ::eventbase::why::Answer {case {afterword {}}} {
    dict create task [dict get $case task] sentences [concat [Sentences $case] $afterword] \
        path [dict get $case path] start [Seconds [dict get $case start]] \
        end [Seconds [dict get $case end]] caveats [CaveatsOf $case] \
        {*}[if {[dict get $case isJob]} {list job [JobOf $case]}]
}

proc ::eventbase::why::JobOf {case} {
    dict with case {}
    dict create deadline [if {$deadline ne ""} {Seconds $deadline}] isFinished $isFinished
}
