# eventbase compare: what changed between two logs.

::eventbase::Need compare
::eventbase::cli::Use analyses

namespace eval ::eventbase::cli::compare {
    variable usage {
        operands {BEFORE AFTER ?ANALYSIS?}
        groups {window table decoding log}
        examples {
            old.wvr new.wvr
            old.wvr new.wvr jobs --deadline 10ms --context tControl
        }
    }
    dict set usage options [list --all "" "show every figure, changed or not" \
        {*}[AnalysisOptionGroup -buckets]]
    variable defaults [Choices [AnalysesWith isCompared] and]
    dict set usage about [subst {
        Pairs the rows of an analysis by name, and shows each figure before and after. The
        default is $defaults, as far as the logs can answer. Text shows
        the main figures that changed.
    }]
    variable kinds {context text column text before value after value change value}
    # Without `unfinished`, a task that hangs would look as if it had become quicker.
    variable mainFigures {share responseP50 responseMax latencyMax misses overruns unfinished
        durationMax calls total self}
}

proc ::eventbase::cli::compare::run {options before after {analysis ""}} {
    variable kinds
    set view [View $options]
    set request [AnalysisOptions $options]
    if {$analysis eq "" && [dict size [dict remove $request -from -to -context]] > 0} {
        Mistake "name the analysis that the options are for, as in: compare BEFORE AFTER jobs"
    }
    set bases [lmap log [list $before $after] own [OptionsOfLogs $options 0 2] \
        root {::ebBefore ::ebAfter} {Load $own $log $root}]
    set analysis [string tolower $analysis]
    set eachChange [list ::eventbase::comparison::EachChange $bases $analysis \
        [list {*}$request {*}[AnalysisFlags $options]] 1 change]
    set main [MainFigures $options $analysis]
    if {![IsStreamed $options]} {
        set changes {}
        set caveats [WithShellSpelling {{*}$eachChange {
            if {[Format $options] ne "text" || [IsShown $options $main $change]} {
                lappend changes [list {*}$change relative [Relative $change]]
            }
        }}]
        PrintChanges $options $view $changes $analysis
    } elseif {[Format $options] ne "text"} {
        Use formats
        StreamRows [Format $options] [dict get $view columns] print {
            set caveats [WithShellSpelling {{*}$eachChange {{*}$print $change}}]
        }
    } else {
        set columns [dict get $view columns]
        lassign {} bySubject widths
        set caveats [WithShellSpelling {{*}$eachChange {
            if {[IsShown $options $main $change]} {
                dict append bySubject [Cell $change context] \
                    [TabbedLine $columns [ReadableRow 0 $change] widths]
            }
        }}]
        if {[dict size $bySubject] == 0} {
            PrintNoChanges
        } else {
            PrintTabbed $columns $widths [dict values $bySubject]
        }
    }
    WarnOfDifferences $bases $request
    set paths [dict create before "in $before, " after "in $after, " both ""]
    PrintCaveats [lmap caveat $caveats {
        dict set caveat text [dict get $paths [dict get $caveat base]][dict get $caveat text]
    }]
}

# Any format can be sorted by `relative`, though only text shows it.
proc ::eventbase::cli::compare::SortedKinds {} {
    variable kinds
    dict replace $kinds relative percent
}

proc ::eventbase::cli::compare::View {options} {
    variable kinds
    set columns [ChosenColumns $options $kinds]
    if {[Format $options] eq "text"} {
        set columns [ChosenColumns $options {
            context text column text before number after number change number relative number
        }]
    }
    dict replace [TableView $options [SortedKinds]] columns $columns
}

proc ::eventbase::cli::compare::PrintNoChanges {} {
    PrintLine "None of the main figures changed; --all shows every figure."
}

proc ::eventbase::cli::compare::PrintChanges {options view changes analysis} {
    variable kinds
    if {[Format $options] ne "text"} {
        set changes [table::Arranged $view [SortedKinds] $changes]
        return [PrintTable [dict remove $options --sort] $kinds $changes]
    } elseif {[llength $changes] == 0} {
        return [PrintNoChanges]
    }
    set changes [concat {*}[dict values [GroupBy context $changes]]]
    if {![dict exists $options --sort] && [Screen stdout] ne ""} {
        set changes [WorstFirst $changes]
    }
    set hasObjects [expr {$analysis in {blocking explain memory path queues}}]
    dict set view respell [list [namespace which ReadableRow] $hasObjects]
    PrintValues $view [SortedKinds] $changes
}

# More misses, and then the greatest growth. No growth is greater than one from zero.
proc ::eventbase::cli::compare::WorstFirst {changes} {
    Need table/order
    table::TroubleFirst [table::Sorted {isFromZero desc relative desc} \
        {isFromZero count relative percent} [lmap change $changes {
            set isFromZero [expr {[Cell $change before] == 0 && [Cell $change change] > 0}]
            list {*}$change isFromZero $isFromZero
        }]]
}

# The columns that text output shows. An empty list means all.
proc ::eventbase::cli::compare::MainFigures {options analysis} {
    variable mainFigures
    if {![dict exists $options --all]} {
        expr {$analysis eq "" ? $mainFigures
            : [lsearch -all -inline -not [AnalysisTrait $analysis mainColumns] responseAtMost]}
    }
}

proc ::eventbase::cli::compare::IsShown {options main change} {
    expr {[dict exists $options --all]
        || (($main eq "" || [Cell $change column] in $main) && [Cell $change change] != 0)}
}

# The change in percent, or nothing.
proc ::eventbase::cli::compare::Relative {row} {
    lassign [list [Cell $row before] [Cell $row change]] before change
    expr {$change eq "" || $before == 0 ? "" : 100.0 * $change / $before}
}

# If a row is about an object, that is the last word of its name.
proc ::eventbase::cli::compare::ReadableRow {hasObjects row} {
    dict with row {}
    if {$hasObjects && [regexp {^(.* )?(\S+)$} $context -> rest object]} {
        set context $rest[ShownObject $object]
    }
    list context $context column $column before [Readable $kind $before] \
        after [Readable $kind $after] {*}[ReadableChange $kind $before $after $change]
}

proc ::eventbase::cli::compare::ReadableChange {kind before after change} {
    if {$change eq ""} {
        set text [expr {$before eq "" ? "new" : $after eq "" ? "gone" : "unknown"}]
        return [list change $text relative ""]
    }
    set text [expr {$change > 0 ? "+" : ""}][Readable $kind $change]
    if {$kind eq "percent"} {
        set text [format "%+.2f points" $change]
    }
    list change $text \
        relative [expr {$before == 0 ? "" : [format %+.1f%% [expr {100.0 * $change / $before}]]}]
}

proc ::eventbase::cli::compare::WarnOfDifferences {bases request} {
    set lengths [lmap base $bases {lindex [$base interval] 1}]
    lassign [lsort -real $lengths] shorter longer
    if {$longer > 1.1 * $shorter && ![dict exists $request -to]} {
        Warn "the logs last [Choices [lmap length $lengths {Readable duration $length}] and], so\
            counts and totals differ for that alone, and the longer has more chance of a worst\
            case; --to makes them equal" note
    }
    set levels [lmap base $bases {dict get [$base info] level}]
    if {[llength [lsort -unique $levels]] > 1} {
        Warn "the logs were made at different levels ([Choices $levels and]), so some figures\
            are missing or not alike" note
    }
}
