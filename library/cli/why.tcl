# eventbase why: the sentences of eventbase::Why, and then the critical path.

::eventbase::cli::Use analyses findings
::eventbase::Need why/why

namespace eval ::eventbase::cli::why {
    variable usage {
        operands {LOG ?TASK?}
        about {
            Says why the worst job of TASK took as long as it did, and shows its critical path. With
            no TASK, it explains the log's first finding. As CSV, it is the path alone.
        }
        options {
            --at TIME "explain the job that is open at this time"
            --from TIME "take the worst job from this time on; with --to, explain that stretch"
            --to TIME "take the worst job up to this time"
            --list "" "show each step of the path, however many"
            --deadline TIME "the longest response that is in time"
            --released-by OBJECT "each give of this semaphore, or send to this queue, is a release"
            --waits-on WAITS... "the waits that come between jobs"
            --start EVENTS "the events that start a job"
            --end EVENTS "the events that end a job"
        }
        groups {table decoding log}
        examples {
            run.wvr
            run.wvr tControl --deadline 10ms
            run.wvr tControl --at 0.49 --model timing.rules
        }
    }
}

proc ::eventbase::cli::why::run {options log {task ""}} {
    if {[file exists [LiteralPath $task]] && ![file exists [LiteralPath $log]] && $log ne "-"} {
        Mistake "the log comes before the task: [CommandLine why $task $log]"
    }
    set format [Format $options]
    set request [AnalysisOptions $options]
    set base [Load $options $log]
    set kinds [$base analyze path -describe]
    TableView $options $kinds
    RefuseLateWindow $base $options
    set answer [WithShellSpelling {Why $base $task {*}$request}]
    dict set answer caveats [lmap caveat [dict get $answer caveats] {CaveatText $caveat}]
    switch -- $format {
        text {
            PrintAnswer $options $kinds $answer
            PrintCommands $answer [LogArguments $options $log]
        }
        json {PrintJson $options $kinds $answer}
        csv {
            PrintTable $options $kinds [dict get $answer path]
            foreach text [concat [dict get $answer sentences] [dict get $answer caveats]] {
                Warn $text note
            }
        }
    }
}

proc ::eventbase::cli::why::PrintCommands {answer logArguments} {
    if {[dict exists $answer words]} {
        puts "\nTo see more: [FindingCommand $answer $logArguments]"
    }
    if {[set count [Get $answer otherFindings 0]] > 0} {
        puts "\nThe log has [Plural $count "more finding"]:\
            [CommandLine analyze findings {*}$logArguments]"
    }
}

proc ::eventbase::cli::why::PrintAnswer {options kinds answer} {
    dict with answer {}
    foreach text [concat $sentences [lmap caveat $caveats {string cat "Caveat: " $caveat .}]] {
        PrintLine $text "" "  "
    }
    if {[llength $path] == 0} return
    puts ""
    set path [lmap step $path {
        dict replace $step object [::eventbase::findings::Object [dict get $step object]]
    }]
    if {[dict exists $options --columns] || [dict exists $options --list]
            || [IsRearranged $options]} {
        PrintTable $options $kinds $path
    } else {
        [OwnProcedure path PrintPath] $path
    }
}

proc ::eventbase::cli::why::PrintJson {options kinds answer} {
    Use formats
    UseUtf8
    puts "\{"
    foreach {key kind} {task context start time end time sentences list caveats list} {
        puts "[Quoted json $key]:[JsonValue $kind [dict get $answer $key]],"
    }
    puts -nonewline "[Quoted json path]:"
    PrintTable $options $kinds [dict get $answer path]
    puts "\}"
}
