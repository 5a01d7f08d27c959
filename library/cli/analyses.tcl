# What the command line makes of the analyses' descriptions of themselves.
#
# An analysis with sentences of its own has a file ../analyses/NAME.tcl, which may define any of
# these in the namespace ::eventbase::analyses::NAME:
#
#   Print {options base request kinds rows}
#                                    prints the answer as text, in place of a table and histograms
#   Subject {row}                    says what a row's histogram is of
#   Remarks {rows}                   says what is good to know, for the end of the summary
#   Unsaid {rows caveats}            the caveats that Print has not told already
#   NoRows {}                        the sentence for an answer with no rows
#   MainFigure {}                    the column that --trend plots, if not the measure's maximum
#   IsTelling {base}                 whether the summary and the report are to run the analysis

::eventbase::cli::Use filter
::eventbase::Need table/analyses

interp alias {} ::eventbase::cli::MainColumns {} ::eventbase::table::MainColumns

# The command of an analysis's own procedure, or nothing.
proc ::eventbase::cli::OwnProcedure {name procedure} {
    set namespace ::eventbase::analyses::$name
    if {[file exists [file join $::eventbase::library analyses $name.tcl]]} {
        namespace eval $namespace {namespace path {::eventbase::cli ::eventbase}}
        Need analyses/$name
    }
    namespace which ${namespace}::$procedure
}

# The analyses' own options, as a group of options.tcl. Each line of help starts with the analyses
# that take the option, leaving out any that only borrows all the options of another.
proc ::eventbase::cli::AnalysisOptionGroup {{leftOut {}}} {
    set valueNames {flag "" count N duration TIME filter EVENTS field FIELD object OBJECT
        waits WAITS... contexts NAMES...}
    lassign {} takers described seen
    dict for {name analysis} $::eventbase::analyses {
        set options [dict get $analysis options]
        if {$options in $seen} continue
        lappend seen $options
        dict for {option about} [dict remove $options {*}$leftOut] {
            dict lappend takers $option $name
            if {[dict get $about help] ne ""} {
                dict set described $option $about
            }
        }
    }
    concat {--group HOW "add up the rows of each process, or of each name"} \
            {*}[lmap {option about} $described {
        list [ShellSpelling $option] \
            [Get $valueNames [dict get $about kind] [string toupper [string range $option 1 end]]] \
            "[join [dict get $takers $option] {, }]: [dict get $about help]"
    }]
}

# Returns the rows that are shown.
proc ::eventbase::cli::PrintMainTable {options name kinds rows} {
    PrintTable $options $kinds $rows [MainColumns $name $kinds $rows]
}

# If --histogram names a column that only the occurrences have, its name and its kind. The words are
# the analysis and its options.
proc ::eventbase::cli::OccurrenceColumn {options base words} {
    if {![dict exists $options --histogram]} return
    set kinds [Analyze $base {*}$words -describe]
    if {[catch {$base analyze {*}$words -list -describe} listed]} return
    Need table/print
    set column [table::ColumnNamed [dict get $options --histogram] [dict merge $kinds $listed]]
    if {![dict exists $kinds $column]} {
        list $column [dict get $listed $column]
    }
}

# The cells of that column that are not empty.
proc ::eventbase::cli::OccurrenceCells {base words column} {
    set blocks [lassign [PackedRows $base {*}$words -list -caveats -] kinds]
    set place [lsearch -exact [dict keys $kinds] $column]
    set cells {}
    foreach block $blocks {
        Poll [incr done] [llength $blocks]
        lappend cells {*}[lsearch -all -inline -not -exact -index $place -subindices \
            [Unpacked $block] ""]
    }
    return $cells
}

proc ::eventbase::cli::PrintNoRows {name} {
    set own [OwnProcedure $name NoRows]
    PrintLine [expr {$own ne "" ? [$own]
        : [AnalysisTrait $name findsFaults] ? "No $name were found."
        : "The log shows nothing for $name to measure."}]
}

proc ::eventbase::cli::RefuseLateWindow {base options} {
    set end [lindex [$base interval] 1]
    if {[nanoseconds [Get $options --from 0]] > [nanoseconds $end]} {
        throw {EVENTBASE LOOKUP time} "--from is after the end of the log, at $end"
    }
}

# As "tControl's worst job, from 0.487011 to 0.499595: 12.584 ms", for `explain` and `path`.
proc ::eventbase::cli::JobHeading {base request start end} {
    set isStretch [expr {[dict exists $request -from] && [dict exists $request -to]}]
    set what [expr {$isStretch ? "" : [dict exists $request -at] ? "'s job" : "'s worst job"}]
    set isOpen [expr {!$isStretch && $end == [lindex [$base interval] 1]}]
    return "[Printable [join [dict get $request -context]]]$what, from $start to $end[expr {
        $isOpen ? ", where the log ends" : ""}]: [Readable duration [Minus $end $start]]"
}

proc ::eventbase::cli::PrintSentences {sentences} {
    puts ""
    foreach sentence $sentences {
        PrintWrapped $sentence "" "  "
    }
}

# A caveat's text, with options spelt as on the command line.
proc ::eventbase::cli::CaveatText {caveat} {
    Respell [dict get $caveat text] \
        [list -cores -definitions -frequency -recover {*}[dict keys [OptionKinds]]]
}

# Goes to stderr, so that it also reaches whoever takes a table as CSV. A kernel's trace may have a
# caveat for each of hundreds of threads.
proc ::eventbase::cli::PrintCaveats {caveats {prefix ""}} {
    set mostContexts 5
    set groups [GroupBy context $caveats]
    set contexts [dict keys [dict remove $groups ""]]
    foreach context [list "" {*}[lrange $contexts 0 $mostContexts-1]] {
        foreach caveat [Get $groups $context] {
            NoteOnce $prefix[CaveatText $caveat]
        }
    }
    if {[llength $contexts] > $mostContexts} {
        Warn "${prefix}there are doubts about [SomeOf [lrange $contexts $mostContexts end] 8] too;\
            --context says why" note
    }
}

# The engine's options for the group `window` and the analyses' own options, as a dict: so without
# the flags.
proc ::eventbase::cli::AnalysisOptions {options} {
    set converted [Filter $options]
    set kinds [dict remove [OptionKinds] -from -to -context -list]
    dict for {option value} $options {
        set name [AnalysisOption $option]
        set kind [Get $kinds $name flag]
        if {$kind eq "flag"} continue
        if {$kind eq "duration" && $name ne "-at" && [string is digit -strict $value]} {
            Warn "the [string range $option 2 end] has no unit, so it is in seconds" note
        } elseif {$kind in {waits contexts}} {
            set value [Names $options $option]
        } elseif {$kind eq "filter" && ![string match -* [string trimleft $value]]} {
            set value [list -type [Names [list $option [list $value]] $option]]
        }
        lappend converted $name $value
    }
    return $converted
}

# The engine's flags for --list and for the analyses' own flags.
proc ::eventbase::cli::AnalysisFlags {options} {
    lmap option [dict keys $options] {
        if {[Get [OptionKinds] [AnalysisOption $option]] ne "flag"} continue
        AnalysisOption $option
    }
}

# Runs an analysis. Its errors then spell options as the user has to.
proc ::eventbase::cli::Analyze {base args} {
    WithShellSpelling {uplevel 1 [list $base analyze {*}$args]}
}

proc ::eventbase::cli::WithShellSpelling {script} {
    try {
        uplevel 1 $script
    } on error {message details} {
        set message [Respell $message [list -frequency {*}[dict keys [OptionKinds]]]]
        return -options $details \
            [string map {"-describe, " "" "-bounds, " "" "-caveats, " "" "-progress, " ""} $message]
    }
}
