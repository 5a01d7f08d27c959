# eventbase analyze of several logs: one table, with a column `log`.
#
# Only one log is in memory at a time. What is kept of it is a run: a dict of the `log`, and either
# its `error` or its `table` (as PackedRows gives it). For --trend it also has the `caveats` and
# `bounds`, the `deadlines` by task, and the `system` tasks. For a histogram of occurrences it has
# `drawn`: their column, its kind and its cells.

::eventbase::cli::Use analyses

namespace eval ::eventbase::cli::runs {
    namespace path {::eventbase::cli ::eventbase}
}

proc ::eventbase::cli::runs::Print {options name logs} {
    set hasTrend [dict exists $options --trend]
    if {$hasTrend} {
        Use trend
        CheckOutput $options [dict get $options --trend] {*}$logs
    }
    set words [list $name {*}[AnalysisOptions $options] {*}[AnalysisFlags $options]]
    set runs [lmap log $logs own [OptionsOfLogs $options 1 [llength $logs]] {
        Run $own $words $log
    }]
    set tables [lmap run $runs {
        if {[dict exists $run error]} continue
        dict get $run table
    }]
    if {[llength $tables] < [llength $runs]} {
        set ::eventbase::cli::status 2
    }
    if {[llength $tables] == 0} return

    # Logs of different kernels have different columns.
    set kinds [dict merge {log text} {*}[lmap table $tables {lindex $table 0}]]
    if {$hasTrend} {
        trend::Write [dict get $options --trend] $name [ChosenColumns $options $kinds] $runs
    }
    if {[Get $options --trend] ne "-"} {
        PrintRows $options $name $kinds $runs
    }
}

# A mistake in the question would be the same for every log, and so ends the command.
proc ::eventbase::cli::runs::Run {options words log} {
    try {
        set base [Load $options $log]
    } trap {EVENTBASE USAGE} {message details} - trap {EVENTBASE CANCELLED} {message details} {
        return -options $details $message
    } on error message {
        catch {::eb destroy}
        return [Failure $log $message]
    }
    try {
        Answer $base $options $words $log
    } trap {EVENTBASE LOOKUP analysis} {message details} \
            - trap {EVENTBASE LOOKUP column} {message details} {
        return -options $details $message
    } trap {EVENTBASE LOOKUP} message - trap {EVENTBASE UNLOGGED} message \
            - trap {EVENTBASE LIMIT} message {
        Failure $log $message
    } finally {
        Unload $base
    }
}

proc ::eventbase::cli::runs::Answer {base options words log} {
    RefuseLateWindow $base $options
    set words [WithKnownContexts $base $words $log]
    set hasTrend [dict exists $options --trend]
    set table [WithShellSpelling {
        PackedRows $base {*}$words -caveats caveats {*}[if {$hasTrend} {list -bounds bounds}]
    }]
    PrintCaveats $caveats "$log: "
    set run [dict create log $log table $table]
    if {[set drawn [OccurrenceColumn $options $base $words]] ne ""} {
        dict set run drawn [list {*}$drawn [OccurrenceCells $base $words [lindex $drawn 0]]]
    }
    if {!$hasTrend} {
        return $run
    }
    dict replace $run caveats $caveats bounds $bounds {*}[trend::Tasks $base $options]
}

# The machines of a fleet need not all have the same tasks. The engine refuses a log that has none.
proc ::eventbase::cli::runs::WithKnownContexts {base words log} {
    set at [lsearch -exact $words -context]
    lassign {} known unknown
    foreach name [if {$at >= 0} {lindex $words $at+1}] {
        lappend [expr {[catch {$base names -context [list $name]}] ? "unknown" : "known"}] $name
    }
    if {[llength $known] == 0 || [llength $unknown] == 0} {
        return $words
    }
    Warn "$log has no [SomeOf $unknown 5]" note
    lreplace $words $at+1 $at+1 $known
}

proc ::eventbase::cli::runs::Failure {log message} {
    set message [string map {\n " "} $message]
    if {[string first $log: $message] != 0 && [string first \"$log\" $message] < 0} {
        set message "$log: $message"
    }
    puts stderr "eventbase: [Printable $message]"
    dict create log $log error $message
}

proc ::eventbase::cli::runs::PrintRows {options name kinds runs} {
    if {[Format $options] ne "text" && [IsStreamed $options]} {
        Use formats
        return [StreamRows [Format $options] [ChosenColumns $options $kinds] print {
            EachRunRow $kinds $runs row {{*}$print $row}
        }]
    }
    dict set options view [list analysis $name]
    set cells {}
    foreach run $runs {
        if {![dict exists $run drawn]} continue
        lassign [dict get $run drawn] column kind own
        dict set options view histogram $column
        lappend cells {*}$own
    }
    set rows [Rows $options $name $kinds $runs]
    if {[llength $rows] == 0 && [Format $options] eq "text"} {
        return [PrintNoRows $name]
    }
    PrintTable $options $kinds $rows [expr {[dict exists $options --list] ? "all"
        : [Unique [list log {*}[MainColumns $name $kinds $rows]]]}]
    if {[dict exists $options view histogram]} {
        table::PrintHistogram [TableView $options $kinds] $kind $cells
    }
}

# The logs keep their order, which is often that of time. A terminal gets the worst of each first.
proc ::eventbase::cli::runs::Rows {options name kinds runs} {
    Need table/print
    set isRanked [expr {[Format $options] eq "text" && ![dict exists $options --sort]}]
    set view [table::View analysis $name isRanked $isRanked]
    set rows {}
    foreach run $runs {
        set own {}
        EachRunRow $kinds [list $run] row {lappend own $row}
        lappend rows {*}[table::Arranged $view $kinds $own]
    }
    return $rows
}

proc ::eventbase::cli::runs::EachRunRow {kinds runs rowVar body} {
    upvar 1 $rowVar row
    set columns [lrange [dict keys $kinds] 1 end]
    foreach run $runs {
        EachRow [Get $run table] $columns values {
            set row [list log [dict get $run log]]
            foreach column $columns value $values {
                lappend row $column $value
            }
            uplevel 1 $body
        }
    }
}
