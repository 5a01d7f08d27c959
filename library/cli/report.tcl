# eventbase report: one HTML page that needs no other file, and runs no script.
#
# Each analysis with a title has a section. A section's procedure takes the report, a dict of the
# base, its answers, the log's arguments, and the series that are `plotted` and the `histograms`
# that were asked for. It returns markup, or nothing to be left out.

::eventbase::cli::Use analyses deadlines figures findings page picture plots

namespace eval ::eventbase::cli::report {
    variable usage {
        operands {LOG OUT.html}
        about {
            Writes one self-contained page, to attach to a bug or a CI run: the findings, each with
            its stretch of the timeline, and the analyses' tables and plots. With --model, it also
            sets each task against its deadline.
        }
        options {
            --plot SERIES... "one more plot over time, such as 'field size -type memAlloc'"
            --histogram SERIES... "one more histogram, such as 'measure jobs latency'"
        }
        groups {decoding log}
        examples {
            run.wvr run.html --labels objects.txt
            run.wvr run.html --plot 'response tControl -deadline 5ms'
        }
    }
    variable mostRows 25
    # Of the findings, as each costs a search of its task's jobs.
    variable mostExplained 5
    # Of one plot: as many as a Tcl value can hold.
    variable mostPoints 100000000
}

proc ::eventbase::cli::report::run {options log out} {
    variable mostPoints
    CheckOutput $options $out $log
    set ::eventbase::cli::hasUnicode 1
    set base [Load $options $log]
    set plotted [EngineSeries [Get $options --plot]]
    # These come first, so that a mistake in one is told at once.
    set histograms [lmap spec [EngineSeries [Get $options --histogram]] {
        WithShellSpelling {plots::HistogramOfSeries $base $spec}
    }]
    set answers [Answers $base \
        [Unique [concat [SummaryAnalyses $base] [Telling $base [AnalysesWith title]]]] \
        $mostPoints]
    # The page travels, so its commands name neither this machine's folders nor its program.
    set ::eventbase::cli::program eventbase
    set options [dict map {option value} $options {
        switch -- $option {
            --cores - --definitions - --merge {lmap path $value {FileName $path}}
            --labels - --model                {FileName $value}
            default                           {set value}
        }
    }]
    set page [Page [FileName $log] [dict create base $base answers $answers \
        plotted $plotted histograms $histograms \
        logArguments [LogArguments $options [FileName $log]]]]
    WriteFile $out channel {puts $channel $page}
}

# An id, a heading and a command for each section.
proc ::eventbase::cli::report::Sections {} {
    set placed [lmap name [AnalysesWith place] {list $name [AnalysisTrait $name place]}]
    set first [lmap pair [lsort -integer -index 1 $placed] {lindex $pair 0}]
    set sections {findings "Worth a look" FindingsSection deadlines Deadlines DeadlinesSection
        timeline "Over time" TimelineSection histograms Histograms HistogramsSection}
    foreach name [Unique [concat $first [AnalysesWith title]]] {
        lappend sections $name [AnalysisTrait $name title] \
            [expr {$name eq "cpu" ? "CpuSection" : [list AnalysisSection $name]}]
    }
    lappend sections missing "Not in this report" MissingSection
}

proc ::eventbase::cli::report::Page {title report} {
    set links {}
    set body {}
    foreach {id heading command} [Sections] {
        if {[set content [{*}$command $report]] eq ""} continue
        lappend links [Element a [list href #$id] $heading]
        lappend body [Element section [list id $id] [Element h2 {} $heading] \n $content] \n
    }
    set facts [lmap {label text} [Facts [dict get $report base]] {
        string cat [Element dt {} $label] [Element dd {} [Escaped $text]]
    }]
    set clock [dict get [[dict get $report base] info] clock]
    set unit [expr {$clock eq "timer" ? "seconds" : "steps"}]
    HtmlPage "$title: event log report" report [Element h1 {} [Escaped $title]] \
        [Element dl {} {*}$facts] [Element nav {} {*}$links] \n {*}$body \
        [Element footer {} "Made by eventbase [package present eventbase]. Times are $unit from\
            the start of the log. P50 is the median."]
}

proc ::eventbase::cli::report::Paragraph {text {class ""}} {
    Element p [expr {$class eq "" ? "" : "class $class"}] [Escaped $text]
}

proc ::eventbase::cli::report::Command {line} {
    Element p {} [Element code {} [Escaped $line]]
}

# A row may have a `class`, which is then that of its line.
proc ::eventbase::cli::report::Table {kinds rows} {
    set classes [dict map {- kind} $kinds {
        expr {$kind in $::eventbase::cli::numericKinds ? "class number" : ""}
    }]
    set headings [lmap {name class} $classes {
        Element th $class [regsub -all {([a-z])([A-Z])} [Escaped $name] {\1<wbr/>\2}]
    }]
    set lines [lmap row $rows {
        Element tr [dict filter $row key class] {*}[lmap {name kind} $kinds {
            Element td [dict get $classes $name] [Cell $kind [dict get $row $name]]
        }]
    }]
    Element div {class scroll} [Element table {} [Element thead {} [Element tr {} {*}$headings]] \
        [Element tbody {} [join $lines \n]]]
}

proc ::eventbase::cli::report::Cell {kind value} {
    set markup [Escaped [Readable $kind $value]]
    if {$kind eq "percent" && $value ne ""} {
        set width [format width:%.1f%% [expr {max(0, min($value, 100))}]]
        append markup [Element span {class meter} [Element span [list style $width]]]
    }
    return $markup
}

proc ::eventbase::cli::report::MainTable {base name rows} {
    set kinds [$base analyze $name -describe]
    Table [ChosenColumns {} $kinds [MainColumns $name $kinds $rows]] $rows
}

# The first rows of an analysis, with the command that gives them all.
proc ::eventbase::cli::report::RankedTable {report name column rows} {
    variable mostRows
    set markup [MainTable [dict get $report base] $name [lrange $rows 0 $mostRows-1]]
    if {[llength $rows] > $mostRows} {
        append markup [Paragraph "These are the first $mostRows of [llength $rows], by $column.\
            For all of them:" aside] \
            [Command [CommandLine analyze $name {*}[dict get $report logArguments]]]
    }
    return $markup
}

proc ::eventbase::cli::report::Figure {caption aside args} {
    Element figure {} [Element figcaption {} [Escaped $caption] " " \
        [Element span {class aside} [Escaped $aside]]] {*}$args
}

proc ::eventbase::cli::report::Length {base} {
    nanoseconds [lindex [$base interval] 1]
}

proc ::eventbase::cli::report::FindingsSection {report} {
    variable mostRows
    variable mostExplained
    dict with report {}
    set findings [Findings $base $answers]
    set caveats [Having kind caveat $findings]
    set troubles [NotHaving kind caveat $findings]
    set notices [lmap finding [lrange $troubles 0 $mostRows-1] {
        Notice $report $finding [expr {[incr count] <= $mostExplained}]
    }]
    if {[llength $troubles] == 0} {
        lappend notices [Paragraph [::eventbase::findings::AllClear $base $caveats]]
    } elseif {[llength $troubles] > $mostRows} {
        lappend notices [Paragraph "These are the worst $mostRows of [llength $troubles]. For all\
            of them:" aside] [Command [CommandLine analyze findings {*}$logArguments]]
    }
    join [concat $notices [lmap caveat $caveats {Notice $report $caveat 0}]] \n
}

proc ::eventbase::cli::report::Notice {report finding isExplained} {
    dict with report {}
    dict with finding {}
    set class [expr {$severity >= 60 ? " grave" : $kind eq "caveat" ? " caveat" : ""}]
    regexp {^([^:]*:)?(.*)} $text -> title sentence
    Need why/why
    set answer [if {$isExplained} {::eventbase::why::OfFinding $base $finding}]
    set picture [if {[llength [Get $answer path]] > 0} {
        TimelineOfAnswer $base $answer $culprits
    } elseif {[set from [Either $start $at]] ne ""} {
        TimelineAround $base $context $from [Either $end $from] $culprits
    }]
    Element div [list class finding$class] \
        [Element p {} [Element strong {} [Escaped $title]] [Escaped $sentence]] $picture \
        [if {$isExplained} {Explanation $base $answer}] \
        [Command [FindingCommand $finding $logArguments]]
}

# What `why` says beyond the finding's own text, and the table that it rests on.
proc ::eventbase::cli::report::Explanation {base answer} {
    set mostCauses 7
    dict with answer {}
    if {[llength $path] == 0} return
    set causes [$base analyze explain -context [list $task] -from $start -to $end -caveats -]
    set markup [if {![dict exists $answer isRetold]} {Paragraph [join $sentences]}]
    set kinds {cause text context context object object duration duration share percent}
    append markup [Paragraph "Where the time of $task went, from $start to $end:" aside] \
        [Table $kinds [lmap cause [lrange $causes 0 $mostCauses-1] {
            dict replace $cause object [::eventbase::findings::Object [dict get $cause object]]
        }]]
    if {[llength $causes] > $mostCauses} {
        set others [Plural [expr {[llength $causes] - $mostCauses}] "smaller cause"]
        append markup [Paragraph "And $others." aside]
    }
    Element details {} [Element summary {} Why] $markup
}

proc ::eventbase::cli::report::CpuSection {report} {
    dict with report {}
    if {![dict exists $answers cpu]} {
        return [Table {context context events count} [Ranked events [lmap name [$base names] {
            dict create context $name events [$base.$name events]
        }]]]
    }
    set rows [Ranked running [dict get $answers cpu]]
    set busiest [lrange [BusyContexts $rows] 0 11]
    if {[llength $busiest] == 0} {
        return ""
    }
    set series [LoadSeries [$base analyze cpu -context $busiest -buckets 300]]
    string cat [Figure "Load over time" "A full band is all of one CPU." \
        [plots::Load $base $series [Length $base]]] [RankedTable $report cpu running $rows]
}

proc ::eventbase::cli::report::AnalysisSection {name report} {
    set column [AnalysisTrait $name rankedBy]
    dict with report {}
    set rows [Get $answers $name]
    if {[llength $rows] == 0} {
        return ""
    }
    set valueless [Get [GroupBy $column $rows] ""]
    set rows [Ranked $column $rows]
    set markup [Paragraph [AnalysisTrait $name introduction] aside]
    append markup [RankedTable $report $name $column [concat $rows $valueless]]
    if {[set own [OwnProcedure $name Sentences]] ne ""} {
        append markup {*}[lmap sentence [$own [dict get $answers $name]] {Paragraph $sentence}]
    }
    append markup [CaveatList [OwnCaveats $base [dict get $answers caveats $name]]]
    if {[set plots [AnalysisTrait $name plots]] > 0} {
        set counted [AnalysisTrait $name countColumn]
        set several [lmap row $rows {if {[dict get $row $counted] > 2} {set row} else continue}]
        foreach row [lrange $several 0 $plots-1] {
            append markup \n [Distribution $report $name $row]
        }
    }
    return $markup
}

proc ::eventbase::cli::report::CaveatList {caveats} {
    variable mostRows
    set texts [lmap caveat [lrange $caveats 0 $mostRows-1] {
        string cat "Caveat: " [CaveatText $caveat] .
    }]
    if {[llength $caveats] > $mostRows} {
        lappend texts "There are [llength $caveats] caveats in all."
    }
    join [lmap text $texts {Paragraph $text aside}] \n
}

proc ::eventbase::cli::report::MissingSection {report} {
    dict with report {}
    set reasons {}
    if {[dict size [Declared $base]] == 0 && [dict exists $answers jobs]} {
        dict set reasons "they come from a timing model, given with --model" deadlines
    }
    if {[Telling $base schedule] eq ""} {
        dict set reasons "it takes long on a log of this size; \"eventbase analyze schedule\" gives\
            it" schedule
    }
    dict for {name rows} [dict remove $answers unanswered caveats plots habits] {
        if {[llength $rows] == 0} {
            set texts [lmap caveat [lrange [dict get $answers caveats $name] 0 2] {
                CaveatText $caveat
            }]
            dict lappend reasons [join [list "none found" {*}[NonEmpty [list [join $texts "; "]]]] \
                ", but "] $name
        }
    }
    set unanswered [dict remove [Get $answers unanswered] profile samples counters habits]
    dict for {name message} $unanswered {
        dict lappend reasons $message $name
    }
    join [lmap {reason names} $reasons {
        Paragraph "[string totitle [Choices $names and]]: $reason."
    }] \n
}
