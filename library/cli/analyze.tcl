# eventbase analyze: an analysis as a table, with a plot and what to beware of.

::eventbase::cli::Use analyses distribution findings

namespace eval ::eventbase::cli::analyze {
    variable usage {
        operands {NAME LOG}
        options {
            --list "" "a row for each occurrence, not for each context"
            --buckets N "cpu: the load in so many equal slices of time"
        }
        groups {analysis window table decoding log}
        examples {
            jobs run.wvr --context tControl --deadline 10ms
            explain run.wvr --context tControl
            spans run.wvr --start user1 --end user2
        }
    }
    dict set usage about [join [list \
        "Answers a timing question. A column that ends in At is the time of the worst case." \
        "NAME is one of:\n" {*}[lmap {name traits} $::eventbase::cli::analyses {
            format "  %-11s %s" $name [dict get $traits about]
        }]] \n]
    unset name traits
}

proc ::eventbase::cli::analyze::run {options name log} {
    if {[file isfile $name] && ![file isfile $log]} {
        Mistake "the analysis comes before the log: [CommandLine analyze $log $name]"
    }
    set isText [expr {[Format $options] eq "text"}]
    set name [string tolower $name]
    set request [AnalysisOptions $options]
    set list [expr {[dict exists $options --list] ? "-list" : ""}]
    set base [Load $options $log]
    set kinds [Analyze $base $name {*}$request {*}$list -describe]
    ChosenColumns $options $kinds
    if {[nanoseconds [Get $request -from 0]] > [nanoseconds [lindex [$base interval] 1]]} {
        Mistake "--from is after the end of the log, at [lindex [$base interval] 1]"
    }
    if {!$isText || $list ne "" || [dict exists $options --columns]} {
        set rows [Analyze $base $name {*}$request {*}$list -caveats caveats]
        PrintTable $options $kinds $rows
    } else {
        set rows [Analyze $base $name {*}[dict remove $request -buckets] -caveats caveats]
        PrintAnswer $base $name $request $kinds $rows
    }
    PrintCaveats $caveats
}

proc ::eventbase::cli::analyze::PrintAnswer {base name request kinds rows} {
    if {[llength $rows] == 0} {
        puts [expr {$name in {inversions deadlocks} ? "No $name were found."
            : "The log shows nothing for $name to measure."}]
    } elseif {[dict exists $request -buckets]} {
        PrintStrips $base $request $rows
    } else {
        if {$name eq "explain"} {
            PrintWindow $request [lindex $rows 0]
        }
        PrintTable {} $kinds $rows [MainColumns $name $kinds $rows]
        switch -- $name {
            cpu {
                puts ""
                PrintStrips $base [dict replace $request -buckets 60] $rows
            }
            inversions {PrintSentences [InversionSentences $rows]}
            deadlocks  {PrintSentences [lmap row $rows {DeadlockSentence $row}]}
            default    {PrintHistograms $base $name $request $rows}
        }
    }
}

proc ::eventbase::cli::analyze::PrintSentences {sentences} {
    puts ""
    foreach sentence $sentences {
        PrintWrapped $sentence "" "  "
    }
}

proc ::eventbase::cli::analyze::PrintWindow {request row} {
    set isJob [expr {![dict exists $request -from] || ![dict exists $request -to]}]
    dict with row {}
    puts "[Printable [join [dict get $request -context]]][expr {$isJob ? "'s worst job" : ""}],\
        from $start to $end: [Readable duration [expr {$end - $start}]]\n"
}

# Draws every row that was asked for by name, or else the one with the worst case.
proc ::eventbase::cli::analyze::PrintHistograms {base name request rows} {
    set measure [AnalysisTrait $name plotted]
    if {$measure eq ""} return
    set ranked [Ranked ${measure}Max $rows]
    set counted [AnalysisTrait $name counted]
    set drawn [lmap row $ranked {if {[dict get $row $counted] > 1} {set row} else continue}]
    if {![dict exists $request -context]} {
        set drawn [lrange $drawn 0 0]
    }
    foreach row $drawn {
        set subject [lindex $row 1]
        if {$name eq "blocking" && [dict get $row object] ne ""} {
            append subject "'s waits on [dict get $row object]"
        }
        set occurrences [Occurrences $base $name $request $row]
        if {[llength $occurrences] == 0} {
            puts "\n[Printable $subject] has too many to draw; choose a part with --from and --to."
            continue
        }
        set hint [expr {[llength $drawn] < [llength $ranked] && [dict exists $row context]
            && ![dict exists $request -context] ? " (--context draws others)" : ""}]
        puts "\n[string totitle $measure] of [Printable $subject]$hint"
        PrintHistogram [Bins [lmap occurrence $occurrences {dict get $occurrence $measure}]]
    }
}

proc ::eventbase::cli::analyze::PrintHistogram {bins} {
    set most [tcl::mathfunc::max {*}[lmap {- - count} $bins {set count}]]
    set lows [Aligned [lmap {low - -} $bins {Exact duration $low}] 1]
    set highs [Aligned [lmap {- high -} $bins {Exact duration $high}] 1]
    foreach {- - count} $bins low $lows high $highs {
        puts [string trimright [format "  %s to %s  %*d  %s" $low $high [string length $most] \
            $count [Bar [expr {1.0 * $count / $most}] 50]]]
    }
}

proc ::eventbase::cli::analyze::PrintStrips {base request totals} {
    set busy [BusyContexts $totals]
    if {[llength $busy] == 0} {
        return [puts "Nothing ran."]
    }
    set rows [Analyze $base cpu {*}[dict replace $request -context [lrange $busy 0 11]]]
    set shown [LoadSeries $rows]
    set levels [expr {$::eventbase::cli::hasUnicode ? "▁▂▃▄▅▆▇█" : ".:-=+*%#"}]
    puts "Load from [dict get [lindex $rows 0] start] to [dict get [lindex $rows end] end] s\
        ([string index $levels 0] up to an eighth of a CPU, [string index $levels end] all of it)"
    foreach name [Aligned [dict keys $shown] 0] shares [dict values $shown] {
        set strip [lmap share $shares {
            expr {$share > 0 ? [string index $levels [expr {min(7, int($share * 0.07999))}]] : " "}
        }]
        puts "  $name |[join $strip ""]| peak [Readable percent [tcl::mathfunc::max {*}$shares]]"
    }
    if {[set more [expr {[llength $busy] - [dict size $shown]}]] > 0} {
        puts "  and $more more, which --context shows"
    }
}
