# What deserves a look in a log, for the summary and the report.

::eventbase::cli::Use analyses

# A dict from each analysis to its rows, without those that the log cannot answer. Under
# `caveats` it has each one's, and under `unanswered` why the others have no rows.
proc ::eventbase::cli::Answers {base names} {
    set answers {}
    foreach name $names {
        try {
            dict set answers $name [$base analyze $name -caveats caveats]
            dict set answers caveats $name $caveats
        } trap {EVENTBASE UNLOGGED} message {
            dict set answers unanswered $name $message
        }
    }
    return $answers
}

# A label and a text for each line that says what the log is.
proc ::eventbase::cli::Facts {base} {
    set info [$base info]
    dict with info {}
    set kinds [GroupBy kind [lmap name [$base names] {list kind [$base.$name kind]}]]
    set end [lindex [$base interval] 1]
    set length [expr {$clock eq "timer" ? " over [Readable duration $end]" : ""}]
    set target [list $os $board [expr {$cpus > 0 ? [Plural $cpus CPU] : ""}]]
    set facts [list \
        Target [join [NonEmpty $target] ", "] \
        Events "[Plural $events event]$length, in [Plural [llength [Get $kinds task]] task] and\
            [Plural [llength [Get $kinds interrupt]] interrupt]" \
        Logged [Get {
            events   "events only, and not which task runs"
            switches "context switches only"
            states   "context switches and task states, but not calls on objects"
            objects  "context switches, task states and calls on objects"
            calls    "function calls"
        } [expr {$format eq "calls" ? $format : $level}] $level]]
    if {$clock ne "timer"} {
        lappend facts Clock "no timer: the log gives the order of events, but not their times"
    }
    if {$format eq "merged"} {
        lappend facts Merged [AlignmentCaveat $base]
    }
    foreach note [$base header] {
        if {[lindex $note 0] eq "EVENT_LOG_COMMENT"} {
            lappend facts Comment [string range [lindex $note 2 end] [string length comment:] end]
        }
    }
    return $facts
}

# Each is a dict: text (a title, a colon and a sentence), words (of a command that shows more, with
# "" for the log), isGrave, and for a worst case its context, start and end.
proc ::eventbase::cli::Findings {base answers} {
    set jobs [Get $answers jobs]
    set inversions [Get $answers inversions]
    set caveats [GroupBy isGrave [LogCaveatFindings $base $answers]]
    concat [expr {[dict get [$base info] complete] ? "" : [LossFindings $base]}] \
        [Get $caveats 1] \
        [lmap row [lrange [Get $answers deadlocks] 0 2] {
            Finding [DeadlockSentence $row] {analyze deadlocks ""} isGrave 1 \
                context [lindex [dict get $row contexts] 0] {*}[Span [dict get $row start] 0]
        }] \
        [InversionFindings $inversions] [ResponseFindings $base $jobs] [UnfinishedFindings $jobs] \
        [Get $caveats 0] [ContextCaveatFindings $answers] [CallFindings [Get $answers profile]]
}

proc ::eventbase::cli::CallFindings {rows} {
    if {[llength $rows] == 0} return
    set row [Greatest self $rows]
    dict with row {}
    set findings [list [Finding "Costliest function: [Printable $function] takes\
        [Readable duration $self] itself, in [Plural $calls call]." {profile "" --sort self}]]
    set open [tcl::mathop::+ {*}[lmap row $rows {dict get $row unfinished}]]
    if {$open > 0} {
        lappend findings [Finding "Unfinished: the log ends inside [Plural $open call]." \
            {profile "" --backtrace}]
    }
    return $findings
}

proc ::eventbase::cli::Finding {text words args} {
    dict create text $text words $words isGrave 0 {*}$args
}

proc ::eventbase::cli::FindingCommand {finding logArguments} {
    set words [dict get $finding words]
    set at [lsearch -exact $words ""]
    CommandLine {*}[lreplace $words $at $at {*}$logArguments]
}

proc ::eventbase::cli::Span {start duration} {
    list start $start end [Seconds [expr {[nanoseconds $start] + [nanoseconds $duration]}]]
}

proc ::eventbase::cli::LossFindings {base} {
    set info [$base info]
    wvCoordsCreate ::eventbase::cli::last $base [dict get [lindex [$base gaps] 0] from]
    for {set steps 0} {$steps < 20 && [last --]} {incr steps} {}
    set from [lindex [last *] 1]
    last destroy
    set warnings [Respell [join [lrange [dict get $info warnings] end-2 end] {; }]]
    set caveats [CaveatTexts [Get [GroupBy kind [$base caveats]] lost]]
    list [Finding "Lost data: [join [list $warnings {*}$caveats] {; }]. The figures cover only\
        what is there." \
        [list dump "" {*}[expr {$from eq "" ? "" : "--from $from"}]] isGrave 1]
}

proc ::eventbase::cli::DeadlockSentence {row} {
    dict with row {}
    set waits [lmap task $contexts object $objects holder [list {*}[lrange $contexts 1 end] \
            [lindex $contexts 0]] {
        string cat "$task waits for $object, which $holder holds"
    }]
    set ending [expr {$finished ? " It is broken after [Readable duration $duration]." : ""}]
    return "Deadlock: from $start, [join $waits {; }].$ending"
}

# One for each waiter and holder, the longest first.
proc ::eventbase::cli::InversionSentences {rows} {
    set pairs {}
    foreach row [Ranked duration $rows] {
        dict lappend pairs [dict filter $row key context holder] $row
    }
    lmap group [dict values $pairs] {InversionSentence $group}
}

# Takes the inversions of one waiter and holder, the longest first.
proc ::eventbase::cli::InversionSentence {rows} {
    set longest [lindex $rows 0]
    dict with longest {}
    set text "$context waits [Readable duration $duration] for $holder at $start"
    if {!$finished} {
        append text ", and is still waiting when the log ends"
    }
    if {[llength $intruders] > 0} {
        set verb [expr {[llength $intruders] > 1 ? "run" : "runs"}]
        append text ", while [SomeOf $intruders 3] $verb"
    }
    if {$evidence eq "inferred"} {
        append text " (inferred from who woke it)"
    }
    if {[llength $rows] > 1} {
        set median [dict get [lindex $rows [expr {[llength $rows] / 2}]] duration]
        append text ". It waits for $holder [llength $rows] times, typically\
            [Readable duration $median]"
    }
    return $text.
}

proc ::eventbase::cli::InversionFindings {rows} {
    set ranked [Ranked duration $rows]
    if {[llength $ranked] == 0} {
        return {}
    }
    set longest [lindex $ranked 0]
    dict with longest {}
    set pair [dict get [GroupBy holder [dict get [GroupBy context $ranked] $context]] $holder]
    list [Finding "Longest priority inversion: [InversionSentence $pair]" \
        [list analyze inversions "" --context $context] context $context {*}[Span $start $duration]]
}

# The worst response often belongs to a background task, so the most urgent of the periodic tasks
# that are late come before it.
proc ::eventbase::cli::ResponseFindings {base jobs} {
    set worst [Greatest responseMax $jobs]
    set suspects [lmap row $jobs {
        if {[dict get $row jobs] < 10 || [dict get $row responseMax] <= [dict get $row periodP50]} {
            continue
        }
        list [$base.[dict get $row context] priority] $row
    }]
    set findings {}
    foreach suspect [lrange [lsort -integer -index 0 $suspects] 0 3] {
        set row [lindex $suspect 1]
        if {[llength $findings] < 2 && [IsPeriodic $base $row]} {
            lappend findings [ResponseFinding $row [expr {$row eq $worst}] 1]
            if {$row eq $worst} {
                set worst ""
            }
        }
    }
    if {$worst ne ""} {
        lappend findings [ResponseFinding $worst 1 0]
    }
    return $findings
}

proc ::eventbase::cli::ResponseFinding {row isWorst isLate} {
    dict with row {}
    set text "[expr {$isWorst ? "Worst response" : "Longer than its period"}]: $context takes\
        [Readable duration $responseMax] at $responseMaxAt"
    if {$jobs > 2} {
        append text ", against a median of [Readable duration $responseP50]"
    } elseif {$jobs == 1} {
        append text ", in its only job, of which it runs [Readable duration $executionMax]"
    }
    if {$isLate} {
        append text " and a period of [Readable duration $periodP50]"
    }
    if {$overruns > 0 && [lindex $model 0] ne "-releasedBy"} {
        append text ". That may be several jobs run together"
    }
    set span [Span $responseMaxAt $responseMax]
    set words [list analyze explain "" --context $context]
    if {$unfinished > $responseMax} {
        lappend words --from $responseMaxAt --to [dict get $span end]
    }
    Finding $text. $words context $context {*}$span
}

# A task has a period only if, around its worst job, most of its releases keep to one.
proc ::eventbase::cli::IsPeriodic {base row} {
    set usual [dict get $row periodP50]
    set start [dict get $row responseMaxAt]
    set nearby [$base analyze jobs -context [list [dict get $row context]] -list \
        -from [format %.9f [expr {$start > 8 * $usual ? $start - 8 * $usual : 0}]] \
        -to [format %.9f [expr {$start + [dict get $row responseMax] + 8 * $usual}]]]
    set regular 0
    foreach job $nearby {
        set period [dict get $job period]
        incr regular [expr {$period ne "" && abs($period - $usual) < 0.1 * $usual}]
    }
    expr {$regular >= 6 && $regular >= 0.6 * [llength $nearby]}
}

proc ::eventbase::cli::UnfinishedFindings {jobs} {
    set row [Greatest unfinished $jobs]
    if {[Get $row unfinished 0] <= [Get [Greatest responseMax $jobs] responseMax 0]} {
        return {}
    }
    dict with row {}
    list [Finding "Unfinished: a job of $context is [Readable duration $unfinished] old when the\
        log ends, longer than any that finished." [list analyze explain "" --context $context]]
}

# The caveats that are about no one context, each once, with the first analysis that has it.
# LossFindings has those of a log that is not complete.
proc ::eventbase::cli::LogCaveatFindings {base answers} {
    set findings {}
    set isComplete [dict get [$base info] complete]
    dict for {name caveats} [dict merge [list "" [$base caveats]] \
            [dict filter [Get $answers caveats] key cpu jobs inversions deadlocks profile]] {
        foreach caveat [Get [GroupBy context $caveats] ""] {
            if {!$isComplete && [dict get $caveat kind] eq "lost"} continue
            set text [CaveatText $caveat]
            if {[dict exists $findings $text]} continue
            set words [list dump "" --from [dict get $caveat from] --limit 50]
            dict set findings $text [Finding "Caveat: $text." \
                [expr {$name eq "" ? $words : [list analyze $name ""]}] isGrave [expr {$name eq ""}]]
        }
    }
    dict values $findings
}

# One for each analysis that doubts some tasks: the first in full, and the others by name.
proc ::eventbase::cli::ContextCaveatFindings {answers} {
    set shown {}
    lmap {name caveats} [Get $answers caveats] {
        # The log's own come with every analysis.
        set fresh [lmap caveat $caveats {if {[dict exists $shown $caveat]} continue; set caveat}]
        foreach caveat $fresh {
            dict set shown $caveat 1
        }
        set groups [dict remove [GroupBy context $fresh] ""]
        if {[dict size $groups] == 0} continue
        set others [lassign [dict keys $groups] first]
        set text "Caveat: [CaveatText [lindex [dict get $groups $first] 0]]."
        if {[llength $others] > 0} {
            append text " There are doubts about [SomeOf $others 5] too."
        }
        Finding $text [list analyze $name ""]
    }
}
