# Turns the simulator's facts into figures that rules can limit.
#
# A figure is a dict of
#   sort      what it is about: response, latency, period, misses, blocking and so on
#   rule      a rule that limits it, with %s for the limit
#   unit      ns, or empty for a count
#   least     it is certainly this much, by what began within the stretch; or empty
#   most      it is certainly no more; or empty if there is nothing to measure
#   isHidden  the log does not show all that `most` rests on
#
# A sight says what a log shows. It is a dict of
#   counted   the kinds of source whose every give or send is logged
#   results   1 if a failed send can be told from one that succeeds
#   unnamed   the kinds of wait that cannot be told from each other
#   marks     the filters for the events that start and end a job's work

namespace eval facts {
    namespace path ::tcl::mathfunc
    # A call and the switch that it causes are some microseconds apart, and so are an interrupt's
    # entry and its wake-up. Either may be taken for the edge of a job or a wait.
    variable slack 25000
}

# The figures of the stretch from one time to another.
proc facts::figures {facts sight from to} {
    set figures {}
    set deadlocks {}
    dict for {name task} [dict get $facts tasks] {
        lappend deadlocks {*}[dict get $task deadlocks]
        lappend figures {*}[OfTask $name $task $sight $from $to]
    }
    lappend figures [Count deadlocks {deadlocks * rows <= %s} \
        [llength [Within $deadlocks $from $to]] [llength [Within $deadlocks 0 $to]]]
}

# What a task is doing as a gap ends is lost with the gap. So its figures start at the first release
# that it is seen to wait for: the first after one that has woken it.
proc facts::figuresAfterGap {facts sight from to} {
    concat {*}[lmap {name task} [dict get $facts tasks] {
        set awaited [answer::project [answer::where [dict get $task jobs] overrun 0] earliest]
        set resumed [lindex [Within $awaited $from $to] 1]
        expr {$resumed ne "" ? [OfTask $name $task $sight $resumed $to] : [continue]}
    }]
}

proc facts::OfTask {name task sight from to} {
    dict set task jobs [lmap job [dict get $task jobs] {
        dict with job {}
        expr {$earliest <= $to && ($end eq "" || $end >= $from) ? $job : [continue]}
    }]
    dict set task waits [lmap wait [dict get $task waits] {
        dict with wait {}
        expr {$start <= $to && ($end eq "" || $latest >= $from) ? $wait : [continue]}
    }]
    dict set task dropped [Within [dict get $task dropped] 0 $to]
    concat {*}[lmap family {Jobs Waits Running Queue Marks} {$family $name $task $sight $from $to}]
}

proc facts::Within {times from to} {
    lmap time $times {expr {$time >= $from && $time <= $to ? $time : [continue]}}
}

# What is still open at the end of the stretch counts at its age.
proc facts::Until {time to} {
    expr {$time eq "" || $time > $to ? $to : $time}
}

proc facts::Count {sort rule least most {isHidden 0}} {
    dict create sort $sort rule $rule unit "" least $least most $most isHidden $isHidden
}

# Takes the lower and the upper bounds of each occurrence.
proc facts::Longest {sort rule lows highs {isHidden 0}} {
    variable slack
    dict create sort $sort rule $rule unit ns least [expr {[max 0 {*}$lows] - $slack}] \
        most [expr {[llength $highs] > 0 ? [max {*}$highs] + $slack : ""}] isHidden $isHidden
}

proc facts::FirstRun {task from to} {
    foreach {start end} [lsort -stride 2 -integer [dict get $task runs]] {
        if {$end > $from} {
            return [min $to [max $start $from]]
        }
    }
    return $to
}

# Whether a wait of one of these kinds in mid-job looks just like the wait for the next release.
proc facts::Mimics {task sight kinds} {
    set unnamed [dict get $sight unnamed]
    foreach kind $kinds {
        if {$kind in $unnamed && [dict get $task source] in $unnamed} {
            return 1
        }
    }
    return 0
}

proc facts::HasUnseenDrops {task sight} {
    expr {[dict get $task source] eq "queue" && [llength [dict get $task dropped]] > 0
          && ![dict get $sight results]}
}

# When each job's task first runs with its release at hand. The call in which it does so may return
# much later, if it makes room for a more urgent sender.
proc facts::Receipts {task to} {
    set asked 0
    lmap job [dict get $task jobs] {
        dict with job {}
        set receipt [Until $start $to]
        if {[dict get $task source] eq "queue"} {
            set receipt [min $receipt [expr {$asked > $latest ? $asked : [FirstRun $task $latest $to]}]]
        }
        set asked [Until $end $to]
        set receipt
    }
}

# Where the log lacks a job's release, the job counts only from the task's first run in its loop.
proc facts::Jobs {name task sight from to} {
    set jobs [dict get $task jobs]
    set isCounted [expr {[dict get $task source] in [dict get $sight counted]}]
    set isBlurred [Mimics $task $sight [concat {*}[lmap job $jobs {dict get $job waits}]]]
    set isHidden [expr {$isBlurred || [HasUnseenDrops $task $sight]}]
    set firstRun [FirstRun $task $from $to]
    lassign {} responses latencies
    set periods [Periods $task $isCounted $isBlurred $from $to]
    if {[llength [dict get $task startUp]] > 0} {
        set woken [dict get $task startUp start]
        set entered [Until [dict get $task startUp end] $to]
        set firstRun [max $firstRun $entered]
        # The delay with which it begins may pass for a release.
        set isAlike [expr {[dict get $task source] eq "delay" || [Mimics $task $sight delay]}]
        if {$isAlike && $entered >= $from} {
            set next [expr {[llength $jobs] > 0 ? [dict get [lindex $jobs 0] latest] : $to}]
            dict lappend responses highs [expr {$entered - $woken}]
            dict lappend latencies highs [expr {$entered - $woken}]
            dict lappend periods highs [expr {$next - $woken}]
        }
    }
    set ended 0
    foreach job $jobs receipt [Receipts $task $to] {
        dict with job {}
        set isUnseen [expr {$overrun && !$isCounted}]
        set isHidden [expr {$isHidden || $isUnseen}]
        set isWhole [expr {$earliest >= $from && !$isUnseen}]
        incr ended [expr {$isWhole && $end ne "" && $end < $to}]
        lassign [list [Until $start $to] [Until $end $to]] start end
        if {![Mimics $task $sight $waits] && !($isBlurred && $overrun)} {
            set began [expr {$isWhole ? $latest : max($latest, $firstRun)}]
            dict lappend responses lows [expr {$end - $began}]
        }
        dict lappend responses highs [expr {$end - $earliest}]
        dict lappend latencies lows [expr {$isWhole ? $receipt - $latest : 0}]
        dict lappend latencies highs [expr {$start - $earliest}]
    }
    set figures {}
    foreach {sort rule bounds} [list \
        response "jobs $name responseMax <= %s" $responses \
        misses "jobs -deadline %s $name misses == 0" $responses \
        latency "jobs $name latencyMax <= %s" $latencies \
        period "jobs $name periodMax <= %s" $periods \
    ] {
        set bounds [dict merge {lows {} highs {}} $bounds]
        # A release that is dropped may be called a miss.
        if {$ended < 2 || $sort eq "misses" && [llength [dict get $task dropped]] > 0} {
            dict set bounds highs {}
        }
        lappend figures [Longest $sort $rule {*}[dict values $bounds] $isHidden]
    }
    return $figures
}

# At least the gaps between all releases, and at most those between the jobs that ended.
proc facts::Periods {task isCounted isBlurred from to} {
    set bounds {}
    set isAnySeen 0
    lassign {} previous previousEnded
    foreach job [dict get $task jobs] {
        dict with job {}
        if {$isAnySeen && !$isBlurred} {
            dict lappend bounds lows [expr {$earliest - $previous}]
        }
        set isAnySeen [expr {$isAnySeen || $earliest >= $from && ($isCounted || !$overrun)}]
        set previous $latest
        if {$end ne "" && $end < $to} {
            if {$previousEnded ne ""} {
                dict lappend bounds highs [expr {$latest - $previousEnded}]
            }
            set previousEnded $earliest
        }
    }
    if {$isAnySeen && !$isBlurred} {
        dict lappend bounds lows [expr {$to - $previous}]
    }
    if {$previousEnded ne ""} {
        dict lappend bounds highs [expr {$to - $previousEnded}]
    }
    return $bounds
}

proc facts::Waits {name task sight from to} {
    lassign {{} {} {} {} 0} lows highs invertedLows invertedHighs ended
    foreach wait [dict get $task waits] {
        dict with wait {}
        set low [expr {$start >= $from && $kind ne "delay" ? [Until $end $to] - $start : 0}]
        set high [expr {[Until $latest $to] - $start}]
        incr ended [expr {$low > 0 && $end ne ""}]
        if {$kind ne "delay" || "delay" in [dict get $sight unnamed]} {
            lappend lows $low
            lappend highs $high
        }
        if {$inverted} {
            lappend invertedHighs $high
            if {$low > 0 && ![Mimics $task $sight $kind]} {
                lappend invertedLows $low
            }
        }
    }
    set inversions [list \
        [Count inversions "inversions $name rows <= %s" [min 1 [llength $invertedLows]] \
            [llength $invertedHighs]] \
        [Longest inversions "inversions $name duration <= %s" $invertedLows \
            [expr {[llength $invertedLows] > 0 ? $invertedHighs : ""}]]]
    # To wait in mid-job for a less urgent server or consumer may fairly be called an inversion.
    set kinds [concat {*}[lmap job [dict get $task jobs] {dict get $job waits}]]
    if {"semaphore" in $kinds || "queue" in $kinds} {
        set inversions [lmap figure $inversions {dict replace $figure most ""}]
    }
    lappend inversions [Longest blocking "blocking $name durationMax <= %s" $lows \
        [expr {$ended > 0 ? $highs : ""}]]
}

proc facts::Running {name task sight from to} {
    set total 0
    foreach {start end} [dict get $task runs] {
        incr total [expr {max(0, min($end, $to) - max($start, $from))}]
    }
    list [Longest cpu "cpu $name running <= %s" $total [expr {$total > 0 ? $total : ""}]]
}

# The most of some stretches, given as pairs, that overlap.
proc facts::Deepest {stretches} {
    set steps [concat {*}[lmap {start end} $stretches {list $end -1 $start 1}]]
    set depth 0
    max 0 {*}[lmap {- step} [lsort -stride 2 -integer $steps] {incr depth $step}]
}

# Each queue releases one task, whose job starts as the message is received.
proc facts::Queue {name task sight from to} {
    if {[dict get $task source] ne "queue"} return
    lassign {{} {} {} {} 0} lows highs certain possible received
    set end ""
    foreach job [dict get $task jobs] soonest [Receipts $task $to] {
        set asked $end
        dict with job {}
        if {$timedOut} continue
        set receipt [Until $start $to]
        lappend highs [expr {$receipt - $earliest}]
        lappend possible $earliest [expr {$receipt + 1}]
        if {$earliest >= $from && $latest < $receipt} {
            incr received [expr {$receipt < $to}]
            lappend lows [expr {$soonest - $earliest}]
            # A message that was there already leaves the queue as the receive starts.
            set departure [expr {$overrun && $asked ne "" ? min($asked, $receipt) : $receipt}]
            lappend certain $latest $departure
        }
    }
    set queue [dict get $task object]
    set isHidden [HasUnseenDrops $task $sight]
    list [Longest queues "queues $queue latencyMax <= %s" $lows \
            [expr {$received > 0 ? $highs : ""}] $isHidden] \
        [Count queues "queues $queue depthMax <= %s" [Deepest $certain] \
            [expr {$received > 0 ? [Deepest $possible] : ""}] $isHidden]
}

proc facts::Marks {name task sight from to} {
    lassign [dict get $sight marks] opening closing
    lassign {} spans starts
    foreach {start end} [dict get $task marks] {
        if {$start >= $from && $start <= $to} {
            lappend spans [expr {[Until $end $to] - $start}]
            lappend starts $start
        }
    }
    set intervals [lmap start $starts next [lrange $starts 1 end] {
        expr {[Until $next $to] - $start}
    }]
    lmap {sort rule lengths} [list \
        spans "spans -start {$opening} -end {$closing} $name durationMax <= %s" $spans \
        intervals "intervals -events {$opening} $name intervalMax <= %s" $intervals \
    ] {
        Longest $sort $rule $lengths [expr {[llength $starts] > 1 ? $lengths : ""}]
    }
}
