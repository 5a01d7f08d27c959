# eventbase analyze: an analysis as a table, with a plot and what to beware of.

::eventbase::cli::Use analyses distribution

namespace eval ::eventbase::cli::analyze {
    variable usage {
        operands {NAME LOG...}
        groups {window table decoding log}
        examples {
            jobs run.wvr --context tControl --deadline 10ms
            jobs run.wvr --list --sort response --limit 10
            jobs run.wvr --context tControl --histogram execution
            explain run.wvr --context tControl
            spans run.wvr --start user1 --end user2
            jobs nightly/*.wvr --format csv --trend jobs.html
        }
    }
    dict set usage options [list --list "" "a row for each occurrence, not for each context" \
        --trend OUT.html "plot each task's main figure from log to log" {*}[AnalysisOptionGroup]]
    dict set usage about [join [list \
        "Answers a timing question. A column that ends in At is the time of the worst case." \
        "Several logs give one table, with a column for the log. NAME is one of:\n" \
        {*}[lmap name [dict keys $::eventbase::analyses] {
            format "  %-11s %s" $name [AnalysisTrait $name about]
        }]] \n]
    unset name
}

proc ::eventbase::cli::analyze::run {options name log args} {
    if {[file isfile $name] && ![file isfile $log]} {
        Mistake "the analysis comes before the log: [CommandLine analyze $log $name]"
    }
    set isText [expr {[Format $options] eq "text"}]
    set name [string tolower $name]
    if {[llength $args] > 0 || [dict exists $options --trend]
            || "log" in [Names $options --columns]} {
        Use runs
        return [runs::Print $options $name [list $log {*}$args]]
    }
    set request [AnalysisOptions $options]
    set flags [AnalysisFlags $options]
    set base [Load $options $log]
    set kinds [Analyze $base $name {*}$request {*}$flags -describe]
    set words [list $name {*}$request {*}$flags]
    dict set options view [list analysis $name isRanked 1]
    if {[set drawn [OccurrenceColumn $options $base $words]] ne ""} {
        dict set options view histogram [lindex $drawn 0]
    }
    set view [TableView $options $kinds]
    RefuseLateWindow $base $options
    if {!$isText || $flags ne "" || [dict exists $options --columns]
            || [dict exists $request -buckets] && [IsRearranged $options]} {
        PrintTable $options $kinds [Analyze $base {*}$words -caveats caveats]
    } elseif {[dict exists $options --histogram]} {
        PrintMainTable $options $name $kinds [Analyze $base {*}$words -caveats caveats]
    } else {
        set rows [Analyze $base $name {*}[dict remove $request -buckets] -caveats caveats]
        PrintAnswer $options $base $name $request $kinds $rows
        if {[set unsaid [OwnProcedure $name Unsaid]] ne ""} {
            set caveats [$unsaid $rows $caveats]
        }
    }
    if {$drawn ne ""} {
        lassign $drawn column kind
        table::PrintHistogram $view $kind [OccurrenceCells $base $words $column]
    }
    PrintCaveats $caveats
}

proc ::eventbase::cli::analyze::PrintAnswer {options base name request kinds rows} {
    if {[llength $rows] == 0} {
        PrintNoRows $name
    } elseif {[set print [OwnProcedure $name Print]] ne ""} {
        $print $options $base $request $kinds $rows
    } else {
        PrintHistograms $base $name $request [PrintMainTable $options $name $kinds $rows]
    }
}

# Draws every row that was asked for by name, or else the one with the worst case.
proc ::eventbase::cli::analyze::PrintHistograms {base name request rows} {
    set measure [AnalysisTrait $name measure]
    if {$measure eq ""} return
    set ranked [Ranked ${measure}Max $rows]
    set counted [AnalysisTrait $name countColumn]
    set drawn [lmap row $ranked {if {[dict get $row $counted] > 1} {set row} else continue}]
    if {![dict exists $request -context]} {
        set drawn [lrange $drawn 0 0]
    }
    foreach row $drawn {
        set own [OwnProcedure $name Subject]
        set subject [if {$own eq ""} {ShownSubject $row} else {$own $row}]
        set durations [Durations $base $name $request $row]
        puts ""
        if {[llength $durations] == 0} {
            PrintLine "$subject has too many to draw; choose a part with --from and --to."
            continue
        }
        set hint [expr {[llength $drawn] < [llength $ranked] && [dict exists $row context]
            && ![dict exists $request -context] ? " (--context draws others)" : ""}]
        PrintLine "[string totitle $measure] of $subject$hint"
        PrintHistogram $durations
    }
}

proc ::eventbase::cli::analyze::ShownSubject {row} {
    lassign $row column subject
    if {$column eq "object"} {ShownObject $subject} else {set subject}
}

# Of each occurrence that a row sums up, or nothing if there are too many.
proc ::eventbase::cli::analyze::Durations {base name request row} {
    if {[HasTooMany $name $row]} return
    set occurrences [OfSameObject $row [AnalyzeForRow $base [list $name {*}$request] $row -list]]
    NonEmpty [Column [AnalysisTrait $name measure] $occurrences]
}

proc ::eventbase::cli::analyze::PrintHistogram {durations} {
    Need table/histogram
    table::PrintBins [table::View] [table::SpreadOf duration [lsort -real $durations]]
}
