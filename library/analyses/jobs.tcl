# What the command line says of `jobs` alone. See cli/analyses.tcl.

proc ::eventbase::analyses::jobs::Findings {base jobs} {
    concat [ResponseFindings $base $jobs] [UnfinishedFindings $jobs]
}

# The worst response often belongs to a background task, so the most urgent of the periodic tasks
# that are late come before it.
proc ::eventbase::analyses::jobs::ResponseFindings {base jobs} {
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

proc ::eventbase::analyses::jobs::ResponseFinding {row isWorst isLate} {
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
    Finding delay $text. $words context $context {*}$span
}

# A task has a period only if, around its worst job, most of its releases keep to one.
proc ::eventbase::analyses::jobs::IsPeriodic {base row} {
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

proc ::eventbase::analyses::jobs::UnfinishedFindings {jobs} {
    set row [Greatest unfinished $jobs]
    if {[Get $row unfinished 0] <= [Get [Greatest responseMax $jobs] responseMax 0]} {
        return {}
    }
    dict with row {}
    list [Finding delay "Unfinished: a job of $context is [Readable duration $unfinished] old when\
        the log ends, longer than any that finished." [list analyze explain "" --context $context]]
}
