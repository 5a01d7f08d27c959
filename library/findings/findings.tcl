# `analyze findings`: what deserves a look in a log, worst first.
#
# One batch of analyses gives the evidence, of which `habits` (generic/analysis/findings/habits.h)
# is the most. Each of the other files here looks through it for symptoms of its own kinds, and
# merge.tcl makes one finding of the symptoms that have one cause.
#
# They all take a `case`, which is a dict:
#   base, answers   the base, and what Ask gives
#   window          -from and -to, as far as they are given
#   tasks           by name: each task's row of `habits`, with its timing and its `running` time
#   timing          as eventbase::Timing gives it
#   own             the names of the user's own tasks
#   mayAsk          whether there is still time to ask why something happened; see Examine

namespace eval ::eventbase::findings {
    variable mostExamined 32
}

::eventbase::Need rows model/timing findings/words findings/tasks findings/merge findings/blame \
    findings/jobs findings/releases findings/locks findings/progress findings/load \
    findings/resources findings/chains findings/caveats findings/stop

# A finding is a dict with the columns of the analysis, and:
#   start, end   the stretch to draw, or empty
#   culprits     the contexts that take part, the cause first
#   words        the command as a list, with "" for the log
proc ::eventbase::Findings {base {answers ""}} {
    set base [BaseCommand $base]
    if {$answers eq ""} {
        set answers [findings::Ask $base [findings::Evidence $base]]
    }
    lmap finding [lindex [findings::Judge $base $answers {}] 0] {
        findings::WithCommand $base $finding
    }
}

# See generic/tcl/scripted.h.
proc ::eventbase::AnalyzeFindings {base options} {
    lassign [findings::Search $base $options] found caveats
    set rows [lmap finding $found {
        Poll 0 0
        dict filter [findings::WithCommand $base $finding] key kind severity context at text command
    }]
    list $rows $caveats [findings::Bounds $found $options]
}

# Gathers the evidence in the options' window, and judges it.
proc ::eventbase::findings::Search {base options} {
    Judge $base [Ask $base [Evidence $base] 0 [dict filter $options key -from -to]] $options
}

# The sentence for a log that has no finding but these caveats.
proc ::eventbase::findings::AllClear {base caveats {when ""}} {
    set info [$base info]
    if {[dict get $info clock] ne "timer" || [dict get $info level] ni {states objects}} {
        return "Nothing stands out$when, but this log cannot show whether a task is late."
    }
    return "Nothing stands out$when[expr {[llength $caveats] > 0 ? " in what the log shows" : ""}]."
}

# The analyses that findings are made from.
proc ::eventbase::findings::Evidence {base} {
    list cpu habits inversions deadlocks queues memory \
        {*}[if {[dict size [TimedChains $base]] > 0} {string cat chains}]
}

# A dict from each analysis that the log can answer to its rows. It has three more keys, each with a
# dict by analysis: `caveats`, `plots` (the points of each subject that has at most so many), and
# `unanswered` (why there are no rows).
proc ::eventbase::findings::Ask {base names {mostPoints 0} {window {}}} {
    set answers {}
    set questions [lmap name $names {list $name {*}$window}]
    foreach name $names answer [AnalyzeBatch $base $mostPoints {*}$questions] {
        if {[llength $answer] == 1} {
            dict set answers unanswered $name [lindex $answer 0]
            continue
        }
        lassign $answer rows caveats plots
        dict set answers $name $rows
        dict set answers caveats $name $caveats
        dict set answers plots $name $plots
    }
    return $answers
}

# Returns the findings, as yet with no commands, and their caveats. The options choose among
# symptoms, so that one is not hidden in the finding of another kind or task.
proc ::eventbase::findings::Judge {base answers options} {
    set case [Case $base $answers [dict filter $options key -from -to]]
    set isWanted {}
    foreach name [Get $options -context [$base names]] {
        Poll 0 0
        dict set isWanted $name 1
    }
    dict set case own [lmap name [dict get $case own] {
        Poll 0 0
        if {![dict exists $isWanted $name]} continue
        set name
    }]
    set suspects [concat [LateJobs $case] [LateReleases $case] [Stalls $case] [Inversions $case]]
    lassign [Examine $case $suspects] symptoms unexamined
    foreach finder {
        Stops LateChains Deadlocks Hangs Throttles Spinners Saturations Overloads Backlogs Leaks
    } {
        lappend symptoms {*}[$finder $case]
    }
    set ofLog [$base caveats]
    set symptoms [lmap symptom $symptoms {
        Poll 0 0
        if {![IsChosen $symptom $options $isWanted]} continue
        if {[set symptom [Hedged $ofLog $symptom]] eq ""} continue
        set symptom
    }]
    set found [Merge $symptoms]
    lassign [Doubts $case $found $unexamined $options] notices caveats
    if {[Get $options -kind caveat] eq "caveat"} {
        lappend found {*}$notices
    }
    list [lmap finding $found {
        Poll 0 0
        dict replace $finding culprits [NonEmpty [dict get $finding culprits]]
    }] $caveats
}

proc ::eventbase::findings::IsChosen {symptom options isWanted} {
    dict with symptom {}
    if {[Get $options -kind $kind] ne $kind} {
        return 0
    }
    foreach name [list $context {*}$victims] {
        if {[dict exists $isWanted $name]} {
            return 1
        }
    }
    expr {![dict exists $options -context]}
}

proc ::eventbase::findings::Case {base answers window} {
    set timing [Timing $base]
    set running {}
    foreach row [Get $answers cpu] {
        Poll 0 0
        dict lappend running [Cell $row context] [Cell $row running]
    }
    set tasks {}
    foreach row [Get $answers habits] {
        Poll 0 0
        set name [Cell $row context]
        set declared [dict get $timing $name]
        dict set tasks $name [dict create {*}$row \
            {*}[dict filter $declared key deadline budget isDeclared isSystem] \
            running [lindex [Get $running $name 0] 0]]
    }
    dict create base $base answers $answers window $window timing $timing tasks $tasks \
        own [::eventbase::model::OwnNames $timing] mayAsk 1
}

# The start and the end of what is looked at.
proc ::eventbase::findings::Extent {case} {
    lassign [[dict get $case base] interval] first last
    lmap option {-from -to} default [list $first $last] {
        lindex [lsort -real [list $first [Get [dict get $case window] $option $default] $last]] 1
    }
}

# A suspect is a list of its harm, its task, and a command that takes the case and the task and
# returns symptoms. That asks the base a question or two, and so is done only for the worst.
# Returns the symptoms, and the tasks about which there may be more to say.
proc ::eventbase::findings::Examine {case suspects} {
    variable mostExamined
    lassign {} symptoms unexamined
    set count 0
    foreach suspect [lsort -real -decreasing -index 0 $suspects] {
        lassign $suspect - name command
        Poll $count [llength $suspects]
        dict set case mayAsk [expr {[incr count] <= $mostExamined}]
        set found [{*}$command $case [dict get $case tasks $name]]
        lappend symptoms {*}$found
        if {[llength $found] == 0 && $count > $mostExamined} {
            lappend unexamined $name
        }
    }
    list $symptoms [Unique $unexamined]
}

# For rules. A caveat is no trouble, and a task whose trouble is told under another's name has no
# row of its own, but is not free of it.
proc ::eventbase::findings::Bounds {found options} {
    set bounds {}
    set row -1
    foreach finding $found {
        incr row
        dict with finding {}
        if {$kind eq "caveat" && ![dict exists $options -kind]} {
            lappend bounds [RowBound $row $context 0 $at "a caveat is not counted"]
        } elseif {$doubt ne ""} {
            lappend bounds [RowBound $row $context 1 $at $doubt]
        }
        foreach victim $victims {
            lappend bounds [RowBound "" $victim 1 $at \
                "$victim has a part in the finding of the kind $kind at $at"]
        }
    }
    return $bounds
}

proc ::eventbase::findings::RowBound {row subject atMost at reason} {
    dict create row $row subject $subject column rows atLeast 0 atMost $atMost at $at reason $reason
}
