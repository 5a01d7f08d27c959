# The report's figures: which series it plots, and what it says of them.

::eventbase::cli::Use picture plots

namespace eval ::eventbase::cli::report {
    variable mostQueues 3
    variable mostBusy 6
}

# A queue that never holds two messages has no story to tell. Responses are with their tables.
proc ::eventbase::cli::report::UsualPlots {base answers} {
    variable mostQueues
    set specs [if {[dict exists $answers cpu]} {list load}]
    foreach row [lrange [Ranked depthMax [Get $answers queues]] 0 $mostQueues-1] {
        if {[dict get $row depthMax] > 1} {
            lappend specs [list queue [dict get $row object]]
        }
    }
    concat $specs [if {[llength [Get $answers memory]] > 0} {list heap}]
}

proc ::eventbase::cli::report::TimelineSection {report} {
    variable mostBusy
    dict with report {}
    set specs [Unique [concat [UsualPlots $base $answers] $plotted]]
    if {[llength $specs] == 0 || [$base events] == 0 && [llength $plotted] == 0} return
    set busiest [lrange [BusyContexts [Get $answers cpu]] 0 $mostBusy-1]
    WithShellSpelling {
        Image $base "The whole timeline, and plots of [join $specs ", "]" \
            [list -plots $specs -mostRows $mostBusy -favourites $busiest]
    }
}

proc ::eventbase::cli::report::HistogramsSection {report} {
    join [lmap histogram [dict get $report histograms] {
        Figure [dict get $histogram title] \
            "[histogram::Tally $histogram]. A click on a bar lists its worst." \
            [Element div {} [plots::LinkedHistogram \
                [dict replace $histogram title "" caveats {}]]] \
            [CaveatList [dict get $histogram caveats]]
    }] \n
}

# In nanoseconds, or nothing.
proc ::eventbase::cli::report::DeadlineOf {base name subject} {
    set deadline [switch -- $name {
        jobs   {Get [Get [Declared $base] $subject] deadline}
        chains {Get [Get [::eventbase::findings::TimedChains $base] $subject] -deadline}
    }]
    if {$deadline ne ""} {
        nanoseconds $deadline
    }
}

proc ::eventbase::cli::report::WhyCommand {report task time} {
    Command [CommandLine why {*}[dict get $report logArguments] $task --at $time]
}

proc ::eventbase::cli::report::Distribution {report name row} {
    dict with report {}
    set measure [AnalysisTrait $name measure]
    set subject [lindex $row 1]
    set points [Get [dict get $answers plots $name] $subject]
    set at [dict get $row ${measure}MaxAt]
    set worst [dict get $row ${measure}Max]
    if {[string length $points] == 0 || $worst eq ""} {
        return [Paragraph "$subject has too many to plot, or none that ended." aside]
    }
    set deadline [DeadlineOf $base $name $subject]
    Figure $subject "Each $measure over time, and their distribution; a click on a bar lists its\
        worst. The worst of all is [Readable duration $worst], at $at." \
        [plots::Occurrences $points $measure [Length $base] [nanoseconds $worst] $deadline] \
        [plots::LinkedHistogram [plots::HistogramOf $points $deadline] \
            [if {$name eq "jobs"} {list [namespace which WhyCommand] $report $subject}]] \
        [Element details {} [Element summary {} "The timeline around the worst"] \
            [TimelineAround $base [Get $row context] {*}[dict values [Span $at $worst]]]]
}
