# eventbase check: rules for CI.

::eventbase::cli::Use results

namespace eval ::eventbase::cli::check {
    variable usage {
        operands {RULES LOG...}
        about {
            Tests each log against the rules in the file RULES. The exit status is 0 if all pass,
            1 if one fails or is unproven, and 2 for a mistake. A rule is a line, and # starts a
            comment:

                # analysis ?option ...? pattern column op limit
                jobs tControl responseMax <= 10ms
                jobs -deadline 10ms tControl misses == 0
                cpu idle share >= 20%
                inversions * rows == 0
                task tControl -period 10ms -deadline 8ms -budget 3ms

            A rule passes only if the log proves it. Where the log cannot tell, as when it has lost
            events or the pattern matches nothing, the rule is unproven, and a note says why.
            "eventbase analyze NAME LOG --columns all" shows the columns.
        }
        options {
            --junit FILE "also write the results as JUnit XML, with why each late job was late"
            --allow-incomplete "" "accept a log that is cut off or has lost data"
        }
        onMistake ::eventbase::cli::check::ReplaceOldReport
        groups {table decoding log}
        examples {
            timing.rules run1.wvr run2.wvr --junit results.xml
        }
    }
    variable kinds {
        log text line count rule text context context value value passed boolean at time note text
        verdict text
    }
    # Of each log's failures. A rule may fail for thousands of tasks.
    variable mostExplained 50
    variable mostCommands 5
}

proc ::eventbase::cli::check::run {options rules args} {
    variable kinds
    set junit [Get $options --junit]
    if {[dict exists $options --junit]} {
        Use junit
        CheckOutput $options $junit $rules {*}$args
        # Overwrites an earlier run's report now, so that it cannot be taken for ours after a kill.
        if {![IsStream $junit]} {
            WriteJunitError $junit $rules "the check did not finish"
        }
    }
    try {
        set view [View $options]
        set text [ReadRules $rules]
        set results [lmap log $args own [OptionsOfLogs $options 1 [llength $args]] {
            CheckLog $own $rules $text $log
        }]
    } on error {message details} {
        if {$junit ne ""} {
            catch {WriteJunitError $junit $rules $message}
        }
        return -options $details $message
    }
    set counts [VerdictCounts $results]
    set ::eventbase::cli::status [expr {[Get $counts failed] + [Get $counts unproven] > 0}]
    if {[dict exists $options --junit]} {
        WriteJunit $junit $results
    }
    if {[Format $options] eq "text"} {
        return [PrintResults $options $view $results]
    }
    if {![IsStreamed $options]} {
        return [PrintTable $options $kinds [concat {*}[lmap result $results {Rows $result}]]]
    }
    Use formats
    StreamRows [Format $options] [ChosenColumns $options $kinds] print {
        foreach result $results {
            EachOutcome $result row {{*}$print $row}
        }
    }
}

# After a usage error, replaces any old JUnit report with the error, so that CI cannot read a pass.
proc ::eventbase::cli::check::ReplaceOldReport {arguments message} {
    Use junit
    Need output
    foreach word $arguments next [lrange $arguments 1 end] {
        if {$word eq "--junit"} {
            set path $next
        } elseif {![regsub ^--junit= $word "" path]} {
            continue
        }
        if {[file isfile [LiteralPath $path]] && [IsTestReport $path]} {
            WriteJunitError $path "eventbase check" $message
        }
    }
}

proc ::eventbase::cli::check::ReadRules {path} {
    set text [ReadText $path]
    if {[string first \0 $text] >= 0 || [regexp [ExtensionPattern grow]$ $path]} {
        Mistake "$path is not a file of rules; usage: eventbase check RULES LOG..."
    }
    return $text
}

proc ::eventbase::cli::check::CheckLog {options rules text log} {
    set base [Load $options $log]
    try {
        set result [ResultOf $log $base $text [dict exists $options --allow-incomplete]]
        dict replace $result reasons [Reasons $options $rules $text $base $result]
    } trap {EVENTBASE RULE} message {
        Mistake "$rules: $message"
    } finally {
        Unload $base
    }
}

# A dict from a failure's line, rule and context to the `command` that says why, and for JUnit also
# its `sentences`. The verdicts stand, whatever goes wrong here.
proc ::eventbase::cli::check::Reasons {options rules text base result} {
    variable mostExplained
    set isForJunit [dict exists $options --junit]
    if {[dict get $result counts failed] == 0 || (!$isForJunit && [Format $options] ne "text")} {
        return
    }
    set failures {}
    EachOutcome $result row {
        if {[dict get $row verdict] eq "failed" && [llength $failures] < $mostExplained} {
            lappend failures $row
        }
    }
    set reasons {}
    try {
        Use analyses findings
        Need why/rules
        if {[llength [lindex [model::Parse $text] 0]] > 0} {
            dict set options --model $rules
        }
        set logArguments [LogArguments $options [dict get $result log]]
        ::eventbase::why::EachQuestion $base $text $failures failure question {
            dict set reasons [ReasonKey $failure] [dict create \
                command [WhyCommand $logArguments $question] \
                sentences [if {$isForJunit} {Explanation $base $question}]]
        }
    } on error message {
        Warn "the failures cannot all be explained: $message" note
    }
    return $reasons
}

proc ::eventbase::cli::ReasonKey {row} {
    list [dict get $row line] [dict get $row rule] [dict get $row context]
}

proc ::eventbase::cli::check::Explanation {base question} {
    try {
        set answer [WithShellSpelling {::eventbase::why::OfQuestion $base $question}]
    } on error message {
        return [list "It cannot be explained: $message."]
    }
    concat [dict get $answer sentences] [lmap caveat [dict get $answer caveats] {
        string cat "Caveat: " [CaveatText $caveat] .
    }]
}

proc ::eventbase::cli::check::WhyCommand {logArguments question} {
    if {[dict exists $question finding]} {
        return [FindingCommand [dict get $question finding] $logArguments]
    }
    set task [dict get $question task]
    set words [lassign $logArguments log]
    foreach {option value} [dict get $question options] {
        lappend words [ShellSpelling $option] $value
    }
    if {[string match -* $task]} {
        return [CommandLine why $log {*}$words -- $task]
    }
    CommandLine why $log $task {*}$words
}

# Text has a column `result`, which is the verdict in other letters.
proc ::eventbase::cli::check::View {options} {
    variable kinds
    ChosenColumns $options $kinds
    set view [TableView $options [if {[Format $options] eq "text"} TextKinds else {set kinds}]]
    set columns {result text line count rule text context context value number at time}
    if {[dict exists $options --columns]} {
        set columns [dict map {- kind} [ChosenColumns $options $kinds] {
            string map {value number} $kind
        }]
    }
    dict replace $view columns $columns isRanked 1 respell [namespace which ReadableRow] indent "  "
}

proc ::eventbase::cli::check::TextKinds {} {
    variable kinds
    dict replace $kinds result text
}

proc ::eventbase::cli::check::Rows {result} {
    set rows {}
    EachOutcome $result row {lappend rows $row}
    return $rows
}

# The rules on queues and on memory are about objects, where the others have contexts.
proc ::eventbase::cli::check::ReadableRow {row} {
    if {[regexp {^(queues|memory)\s} [dict get $row rule]]} {
        dict set row context [ShownObject [dict get $row context]]
    }
    dict set row value [Exact [dict get $row kind] [dict get $row value]]
}

proc ::eventbase::cli::check::PrintResults {options view results} {
    foreach result $results {
        PrintResult $options $view $result
    }
    set counts [VerdictCounts $results]
    dict with counts {}
    puts "$passed passed, $failed failed[expr {$unproven > 0 ? ", $unproven unproven" : ""}]"
}

proc ::eventbase::cli::check::PrintResult {options view result} {
    variable mostCommands
    set isStreamed [IsStreamed $options]
    set columns [dict get $view columns]
    lassign {} widths byLine linesByNote
    EachOutcome $result row {
        set line [dict get $row line]
        dict set row result \
            [dict get {passed ok failed FAILED unproven UNPROVEN} [dict get $row verdict]]
        if {$isStreamed} {
            dict append byLine $line [TabbedLine $columns [ReadableRow $row] widths]
        } else {
            dict lappend byLine $line $row
        }
        dict set linesByNote [dict get $row note] $line {}
    }
    puts [Printable [dict get $result log]]
    if {$isStreamed} {
        PrintTabbed $columns $widths [dict values $byLine] "  "
    } else {
        PrintValues $view [TextKinds] [concat {*}[dict values $byLine]]
    }
    dict for {note lines} [dict remove $linesByNote ""] {
        set lines [dict keys $lines]
        PrintWrapped "line[expr {[llength $lines] > 1 ? "s" : ""}] [join $lines {, }]: $note" \
            "  " "    "
    }
    set commands [dict keys [GroupBy command [dict values [dict get $result reasons]]]]
    foreach command [lrange $commands 0 $mostCommands-1] {
        puts "  To see why: $command"
    }
    puts ""
}
