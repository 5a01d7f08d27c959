# Too much work: a CPU with no idle time, and a task that never blocks.

namespace eval ::eventbase::findings {
    # In a shorter stretch, any CPU or task may be busy throughout. In seconds.
    variable shortestLoad 0.1
}

# The task or interrupt that runs longest in a stretch, and for how long.
proc ::eventbase::findings::Busiest {case from to} {
    if {![dict get $case mayAsk] || ![dict exists $case answers cpu]} return
    set rows [[dict get $case base] analyze cpu -from $from -to $to -caveats -]
    set row [lindex [Workers $case $rows] 0]
    if {$row ne ""} {
        list [Cell $row context] [Cell $row running]
    }
}

# Of the rows of `cpu`, those of the tasks and interrupts that do work, the busiest first.
proc ::eventbase::findings::Workers {case rows} {
    set pairs [lmap row $rows {
        Poll 0 0
        if {[Cell $row kind] ni {task interrupt} || [Cell $row running] eq ""
                || [Cell $row running] == 0 || [IsIdleTask $case [Cell $row context]]} continue
        list [Cell $row running] $row
    }]
    lmap pair [lsort -real -decreasing -index 0 $pairs] {lindex $pair 1}
}

# As `Sum share`, for rows that may be many thousands.
proc ::eventbase::findings::TotalShare {rows} {
    set total 0
    foreach row $rows {
        Poll 0 0
        if {[set share [Cell $row share]] ne ""} {
            set total [expr {$total + $share}]
        }
    }
    return $total
}

# An ordinary thread of Linux may compute for as long as it likes.
proc ::eventbase::findings::Spinners {case} {
    variable shortestLoad
    set symptoms {}
    foreach task [OwnTasks $case] {
        if {[dict get $task awakeSince] eq "" || [dict get $task isDead]} continue
        dict with task {}
        set since [lindex [lsort -real [list $awakeSince $from]] end]
        set awake [expr {$to - $since}]
        set ran [expr {max($running - ($since - $from), min($running, [Either $openExecution 0]))}]
        set isRunaway [IsRunaway $task]
        set spins [expr {![IsOrdinary $task] && $ran >= 0.4 * $awake
            && $awake >= max($shortestLoad, [Observed $task] / 2)}]
        if {$awake <= 0 || !($isRunaway || $spins)} continue
        set after [if {$since > $from} {string cat " after $since"}]
        set phrase "$context never blocks$after, and runs for [Duration [expr {min($ran, $awake)}]]\
            of [Duration $awake]"
        set symptom [Symptom spinner [expr {$ran / $awake}] $context "Spinner: $phrase." \
            [WhyBetween $context $since $to] start $since end $to culprits [list $context] \
            aside $phrase. topic load]
        if {$isRunaway} {
            dict append symptom text " Until then, it usually runs for [Duration $execution] a job."
            set symptom [Before overrun [dict replace $symptom topic delay \
                severity [Severity overrun [Harm $task $awake]]]]
        } else {
            dict append symptom text " It spins, or has more work than it can do."
            if {$ran > 0.9 * $awake} {
                set symptom [Before saturation $symptom]
            }
        }
        lappend symptoms $symptom
    }
    return $symptoms
}

proc ::eventbase::findings::Saturations {case} {
    set base [dict get $case base]
    set byBoard {}
    set boards [$base parts]
    foreach row [Get [dict get $case answers] cpu] {
        Poll 0 0
        set board [if {[dict size $boards] > 0} {lindex [split [Cell $row context] /] 0}]
        dict lappend byBoard $board $row
    }
    concat {*}[lmap {board rows} $byBoard {
        Saturation $case $rows [expr {max(1, [dict get [Get $boards $board [$base info]] cpus])}]
    }]
}

proc ::eventbase::findings::Saturation {case rows cpus} {
    variable shortestLoad
    set workers [Workers $case $rows]
    if {[llength $workers] == 0} return
    set length [expr {100 * [Cell [lindex $workers 0] running] / [Cell [lindex $workers 0] share]}]
    set load [TotalShare $workers]
    set full [FullCpus $rows $load $cpus]
    Poll 0 0
    if {$length < $shortestLoad || $full eq ""} return
    set phrase "$full no idle time"
    set busiest [lmap row [lrange $workers 0 2] {
        if {[Cell $row share] < [Cell [lindex $workers 0] share] / 10} continue
        set row
    }]
    set names [Column context $busiest]
    set shares [lmap row $busiest {format "%s (%.0f%%)" [Cell $row context] [Cell $row share]}]
    set own [lmap row $workers {
        Poll 0 0
        if {![IsOwn $case [Cell $row context]]} continue
        Cell $row context
    }]

    # The system's own load, such as a tracer's, shows in the tasks that it holds up.
    set ofSystem [TotalShare [lmap row [Having kind task $workers] {
        Poll 0 0
        if {[IsOwn $case [Cell $row context]]} continue
        set row
    }]]
    if {[llength $own] == 0 || $ofSystem > $load / 2} return
    set cause "The busiest [expr {[llength $names] == 1 ? "is" : "are"}] [Choices $shares and]."
    lassign [Extent $case] from to
    list [Symptom saturation 1 [lindex $own 0] "Saturation: $phrase. $cause" {analyze cpu ""} \
        start $from end $to culprits $names topic load \
        aside "[Capitalized $phrase]. $cause"]
}

# As "the CPU has", or nothing if each has idle time. The load is in percent of one CPU.
proc ::eventbase::findings::FullCpus {rows load cpus} {
    set unknown [Sum share [Having kind unknown $rows]]
    Poll 0 0
    if {$load >= 99 * $cpus || $load + $unknown >= 99.9 * $cpus && $unknown < 5} {
        return [expr {$cpus == 1 ? "the CPU has" : "the $cpus CPUs have"}]
    }
    set full [lmap row [Having kind idle $rows] {
        if {[Cell $row share] + $unknown >= 1} continue
        if {![regexp {cpu([0-9]+)$} [Cell $row context] - cpu]} continue
        set cpu
    }]
    if {[llength $full] > 0 && $load >= 99} {
        expr {[llength $full] == 1 ? "CPU [lindex $full 0] has" : "the CPUs [SomeOf $full 8] have"}
    }
}

# A log that starts idle has idle time, however overloaded it is later. So where jobs overrun, this
# adds up what the periodic tasks of a single CPU ask for.
proc ::eventbase::findings::Overloads {case} {
    if {![HasOneCpu [dict get $case base]]} return
    set periodic [lmap task [OwnTasks $case] {
        if {![dict get $task isPeriodic] || [dict get $task isDead]
                || [IsOrdinary $task]} continue
        dict replace $task share [expr {[dict get $task execution] / [dict get $task period]}]
    }]
    set victim [Greatest overruns $periodic]
    if {[Get $victim overruns 0] < 3 || [dict get $victim worstAt] eq ""} return

    # Tasks that work at different times do not add up.
    set tasks [Ranked share [lmap task $periodic {
        if {![IsLasting $task]} continue
        set task
    }]]
    set load [Sum share $tasks]
    if {$load < 1.005} return
    set shares [lmap task [lrange $tasks 0 2] {
        string cat [dict get $task context] " (" [Percent [dict get $task share] 1] )
    }]
    set phrase "by their usual jobs, the periodic tasks ask for about [Percent $load 1] of the CPU,\
        and most of all [Choices $shares and]"
    dict with victim {}
    list [Symptom saturation 1 $context "Saturation: $phrase." {analyze schedule ""} \
        start $worstAt end [Plus $worstAt $worstResponse] topic load \
        culprits [Column context [lrange $tasks 0 2]] \
        aside "[Capitalized $phrase]."]
}
