# Deadlocks and priority inversions.

# A deadlock counts whoever is in it. Those of the same tasks are one.
proc ::eventbase::findings::Deadlocks {case} {
    set byTasks {}
    foreach row [Get [dict get $case answers] deadlocks] {
        dict lappend byTasks [lsort [Cell $row contexts]] $row
    }
    lmap rows [dict values $byTasks] {
        set row [AsDict [lindex [Get [GroupBy finished $rows] 0 $rows] 0]]
        dict with row {}
        set text [DeadlockSentence [dict replace $row objects [lmap id $objects {Object $id}]]]
        if {[llength $rows] > 1} {
            append text " These tasks deadlock [Times [llength $rows]]."
        }
        set context [lindex $contexts 0]
        Symptom deadlock 0 $context $text {analyze deadlocks ""} start $start \
            end [Plus $start [Either $duration 0]] culprits $contexts victims $contexts
    }
}

proc ::eventbase::findings::DeadlockSentence {row} {
    dict with row {}
    set waits [lmap task $contexts object $objects holder [list {*}[lrange $contexts 1 end] \
            [lindex $contexts 0]] {
        string cat "$task waits for $object, which $holder holds"
    }]
    set when [expr {$duration eq "" ? "later" : "after [Duration $duration]"}]
    set ending [expr {$finished ? " It is broken $when." : ""}]
    return "Deadlock: from $start, [join $waits {; }].$ending"
}

proc ::eventbase::findings::InversionsOf {case name} {
    Having context [list $name] [Get [dict get $case answers] inversions]
}

# The suspects: for each task, the inversion in which intruders ran longest.
proc ::eventbase::findings::Inversions {case} {
    set rows [Get [dict get $case answers] inversions]
    if {[llength $rows] == 0} return
    set intruded [NotHaving intruders {""} $rows]
    set byTask [GroupBy context \
        [lsort -real -decreasing -index [ColumnIndex intrusion $rows] $intruded]]
    lmap task [OwnTasks $case] {
        Poll 0 0
        set context [dict get $task context]
        if {![dict exists $byTask $context]} continue
        set rows [dict get $byTask $context]
        if {![IsIntruded $task [AsDict [lindex $rows 0]]]} continue
        list [Harm $task [Cell [lindex $rows 0] duration]] $context [list IntrudedInversion $rows]
    }
}

proc ::eventbase::findings::IsIntruded {task inversion} {
    dict with inversion {}
    expr {$intrusion >= $duration / 20 && $intrusion >= min(0.001, [Allowance $task] / 20)}
}

# With several CPUs, the worst few may turn out to have no intruder.
proc ::eventbase::findings::IntrudedInversion {rows case task} {
    foreach row [lrange $rows 0 3] {
        set row [WithTrueIntruders $case [AsDict $row]]
        if {[IsIntruded $task $row]} {
            return [list [Inversion $case $task $row [llength $rows]]]
        }
    }
}

# The inversion, if any, that takes half of a late job.
proc ::eventbase::findings::InversionInJob {case task from to} {
    if {![dict get $case mayAsk]} return
    set rows [InversionsOf $case [dict get $task context]]
    set row [Greatest duration [lmap row $rows {
        if {[Cell $row start] < $from || [Cell $row start] > $to} continue
        set row
    }]]
    set excess [expr {$to - $from - [Either [dict get $task response] 0]}]
    set leastThatMatters [expr {max($excess / 2, ($to - $from) / 4)}]
    if {$row ne "" && [Cell $row duration] >= $leastThatMatters} {
        list [Inversion $case $task [WithTrueIntruders $case [AsDict $row]] 0]
    }
}

proc ::eventbase::findings::Inversion {case task row count} {
    set chain {}
    dict with row {}
    set end [Plus $start $duration]
    set awaited [if {$evidence eq "inferred"} {
        Sentences "the less urgent $holder" [if {$object ne ""} {string cat "on [Mention $object]"}]
    } else {
        string cat "[The lock $object], which the less urgent $holder holds"
    }]
    set phrase "$context waits [Duration $duration] at $start for $awaited"
    if {[llength $chain] > 0} {
        append phrase ", and $holder in turn for [join $chain {, and that for }]"
    }
    if {!$finished} {
        append phrase ", and is still waiting when the log ends"
    }
    set last [lindex [list $holder {*}$chain] end]
    set culprits [list {*}[lreverse $chain] $holder]
    set cause ""
    if {$intrusion >= $duration / 20 && [llength $intruders] > 0} {
        set culprits [concat [lrange $intruders 0 2] $culprits]
        set cause "[SomeOf $intruders 3] [expr {[llength $intruders] > 1 ? "keep" : "keeps"}]\
            $last off the CPU for [Duration $intrusion] of that."
    } else {
        set blame [PathBlame $case $context $start $end]
        if {$blame ne "" && [dict get $blame duration] >= [dict get $blame length] / 5} {
            set culprits [Unique [concat [dict get $blame culprits] $culprits]]
            set cause [dict get $blame text]
        }
        if {$evidence eq "inherited"} {
            set cause [Sentences $cause "$holder does inherit the priority."]
        }
    }
    set rest [if {$count > 1} {string cat "Intruders run in $count of its waits."}]
    Symptom inversion [Harm $task $duration] $context \
        [Sentences "Priority inversion: $phrase." $cause $rest] \
        [WhyBetween $context $start $end] start $start end $end culprits $culprits \
        aside [if {$finished} {
            string cat "That is a priority inversion: $holder is less urgent than $context."
        }] topic lock \
        {*}[if {[dict get $task jobs] > 0 && [dict get $task responseAtLeast] >= $duration} {
            list words [WhyAt $context $start]
        }]
}

# Puts the chief intruder first. With several CPUs, a task may run during the wait on a CPU that the
# holder is not waiting for, and then delays nothing.
proc ::eventbase::findings::WithTrueIntruders {case inversion} {
    dict with inversion {}
    set hasOneCpu [expr {[dict get [[dict get $case base] info] cpus] <= 1}]
    if {[llength $intruders] == 0 || $hasOneCpu && [llength $intruders] == 1} {
        return $inversion
    }
    set end [Plus $start $duration]
    set causes [Account explain $case $context $start $end]
    set rows [Having context $intruders [Having cause intruder $causes]]
    set names [dict keys [GroupBy context $rows]]
    if {$hasOneCpu || [llength $causes] == 0 || [Cell [lindex $causes 0] end] < $end} {
        return [dict replace $inversion intruders [Unique [concat $names $intruders]]]
    }
    dict replace $inversion intruders $names intrusion [Sum duration $rows]
}
