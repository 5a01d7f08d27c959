# eventbase summary: the first look at a log.

::eventbase::cli::Use findings

namespace eval ::eventbase::cli::summary {
    variable usage {
        operands LOG
        about {
            Says what deserves a look, worst first, each with the command that shows more; and then
            what the log is, and who used the CPU.
            As CSV or JSON, it is the table of contexts alone.
        }
        groups {table decoding log}
        examples run.wvr
    }
    variable mostRows 12
    variable mostFindings 8
}

proc ::eventbase::cli::summary::run {options log} {
    set isText [expr {[Format $options] eq "text"}]
    set base [Load $options $log]
    set answers [Answers $base [expr {$isText ? [SummaryAnalyses $base] : "cpu"}]]
    lassign [Contexts $base $answers] kinds rows
    if {!$isText} {
        return [PrintTable $options {*}[WithStop [::eventbase::findings::Stop $base] $kinds $rows]]
    }
    set ids [dict filter $kinds key tid pid]
    set view [TableView $options $kinds [dict keys [dict merge {context context} $ids $kinds]]]
    set logArguments [LogArguments $options $log]
    puts [Printable $log]
    PrintFindings $base $answers $logArguments
    puts "\nThe log"
    foreach {label text} [Facts $base] {
        PrintLine $text [format "  %-8s " $label] [string repeat " " 11]
    }
    if {[llength $rows] > 0} {
        PrintContexts $view $kinds $rows $logArguments
    }
    PrintRemarks $answers $logArguments
}

# The kinds and rows of the table, the busiest first.
proc ::eventbase::cli::summary::Contexts {base answers} {
    set kinds {context context kind text priority count events count}
    set usage [GroupBy context [Get $answers cpu]]
    set untimed [dict keys [dict filter [$base parts] script {prefix part} {
        expr {[dict get $part clock] ne "timer"}
    }]]

    # Only a Linux user knows threads by their ids.
    set hasIds [IsLinux $base]
    set rows [lmap name [$base names] {
        set priority [$base.$name priority ""]
        set kind [$base.$name kind]
        if {[dict exists $answers cpu] && [lindex [split $name /] 0] in $untimed} continue
        dict create {*}[lindex [Get $usage $name {{running 0 share 0}}] 0] context $name \
            kind $kind events [$base.$name events] \
            priority [expr {$kind eq "task" ? $priority : ""}] \
            {*}[if {$hasIds} {Ids $base $name}]
    }]
    set ids [if {$hasIds} {IdColumns $rows}]
    if {![dict exists $answers cpu] || [lindex [$base interval] 1] == 0} {
        return [list [concat $kinds $ids] [Ranked events $rows]]
    }
    list [list {*}$kinds running duration share percent {*}$ids] [Ranked running $rows]
}

proc ::eventbase::cli::summary::Ids {base name} {
    dict map {column subcommand} {tid taskId pid processId} {
        set id [$base.$name $subcommand]
        if {$id != -1 && [$base.$name kind] eq "task"} {set id}
    }
}

proc ::eventbase::cli::summary::IdColumns {rows} {
    list tid count {*}[if {[Greatest pid $rows] ne ""} {list pid count}]
}

# Adds columns for the latency that stopped the trace, in the row of the context that logged it.
proc ::eventbase::cli::summary::WithStop {stop kinds rows} {
    if {$stop eq ""} {
        return [list $kinds $rows]
    }
    set columns {
        stopLatency duration latency  stopStart time start  stopCpu count cpu
        stopBehind text behind  stopBehindFor duration behindFor  stopEvidence text evidence
    }
    set rows [lmap row $rows {
        set isOwn [expr {[dict get $row context] eq [dict get $stop context]}]
        foreach {column kind key} $columns {
            dict set kinds $column $kind
            dict set row $column [if {$isOwn} {dict get $stop $key}]
        }
        set row
    }]
    list $kinds $rows
}

proc ::eventbase::cli::summary::PrintContexts {view kinds rows logArguments} {
    if {[table::HasRows $view]} {
        PrintBusiest [dict replace $view indent "  "] $kinds $rows $logArguments
    } else {
        puts ""
    }
    table::PrintColumnHistogram $view $kinds $rows
}

proc ::eventbase::cli::summary::PrintBusiest {view kinds rows logArguments} {
    variable mostRows
    if {[dict get $view limit] eq "" && [llength $rows] > $mostRows + 1} {
        dict set view limit $mostRows
    }
    set shown [table::Arranged $view $kinds $rows]
    set isTimed [dict exists $view columns share]
    if {$isTimed} {
        puts "\nWho used the CPU (a share is of one CPU)"
        dict set view columns "" bar
        set shown [lmap row $shown {
            dict set row "" [Bar [expr {[dict get $row share] / 100.0}] 24]
        }]
    } else {
        puts "\nContexts"
    }
    table::PrintRows $view $shown
    if {[set more [expr {[llength $rows] - [llength $shown]}]] > 0} {
        set words [expr {$isTimed ? [list analyze cpu {*}$logArguments]
            : [list summary {*}$logArguments --format csv]}]
        puts "  and $more more: [CommandLine {*}$words]"
    }
}

proc ::eventbase::cli::summary::PrintFindings {base answers logArguments} {
    variable mostFindings
    set findings [Findings $base $answers]
    set caveats [Having kind caveat $findings]
    set troubles [NotHaving kind caveat $findings]
    puts "\nWorth a look"
    if {[llength $troubles] == 0 && [$base events] > 0} {
        PrintLine [::eventbase::findings::AllClear $base $caveats] "  " "  "
        if {[Get [Greatest jobs [Get $answers habits]] jobs 0] > 0} {
            puts "      [CommandLine analyze jobs {*}$logArguments]"
        }
    }
    foreach finding [lrange $troubles 0 $mostFindings-1] {
        PrintFinding $finding $logArguments
    }
    if {[set more [expr {[llength $troubles] - $mostFindings}]] > 0} {
        puts "  and $more more: [CommandLine analyze findings {*}$logArguments]"
    }
    foreach finding $caveats {
        PrintFinding $finding $logArguments
    }
}

# What is good to know, and no sign of trouble.
proc ::eventbase::cli::summary::PrintRemarks {answers logArguments} {
    set remarks [concat {*}[lmap name {profile samples} {
        if {[llength [Get $answers $name]] == 0} continue
        [OwnProcedure $name Remarks] [dict get $answers $name]
    }]]
    if {[llength $remarks] > 0} {
        puts "\nAlso"
    }
    foreach remark $remarks {
        PrintFinding $remark $logArguments
    }
}
