# What the command line knows of each analysis, beyond the columns that the engine describes. One
# that is not listed here still works, and shows all its columns.

::eventbase::cli::Use filter

namespace eval ::eventbase::cli {
    # `main` is the columns that text shows. `plotted` is the measure whose distribution is drawn,
    # and `counted` the column that says how many there are.
    variable analyses {
        cpu {
            about "who used the CPU, and the load over time"
            main {context kind running share ready blocked dispatches preemptions}
        }
        jobs {
            about "each task's latency, response and period"
            main {context jobs wokenBy periodP50 latencyMax irqLatencyMax responseP50 responseMax
                responseMaxAt misses firstMissAt overruns lost unfinished responseAtMost}
            plotted response counted jobs
        }
        explain {
            about "where the time of a task's worst job went; needs --context"
            main {cause context object duration share}
        }
        interrupts {
            about "how long and how often interrupts run"
            main {context count durationP50 durationP99 durationMax durationMaxAt intervalMin
                intervalP50}
            plotted duration counted count
        }
        blocking {
            about "which task waits on which object"
            main {context object kind waits total durationP50 durationMax durationMaxAt timeouts
                unfinished wokenBy}
            plotted duration counted waits
        }
        inversions {about "waits behind a task of lower priority"}
        deadlocks  {about "tasks that wait for each other"}
        queues {
            about "each message queue's depth and latency"
            main {object sends receives depthMax latencyP50 latencyP99 latencyMax latencyMaxAt
                unfinished}
            plotted latency counted receives
        }
        memory {about "each partition's allocations; with --list, the blocks not freed"}
        profile {
            about "each function's calls and time; \"eventbase profile\" has more views"
            main {function calls total self p99 max maxAt unfinished}
        }
        spans {
            about "the time from each --start event to its --end event"
            main {context count durationMin durationP50 durationP99 durationMax durationMaxAt
                unmatched}
            plotted duration counted count
        }
        intervals {
            about "the time between consecutive --events"
            main {context count intervalMin intervalP50 intervalP99 intervalMax intervalMaxAt}
            plotted interval counted count
        }
    }

    dict set optionGroups analysis {
        --deadline TIME "jobs: count the responses longer than this as misses"
        --released-by OBJECT "jobs, inversions: each give or send of this object releases a job"
        --waits-on WAITS... "jobs, inversions: only these waits end a job: delay, objects, or any"
        --start EVENTS "jobs, spans: the type that starts one, or a filter: '-type a -cpu 0'"
        --end EVENTS "jobs, spans: the type that ends one, or a filter"
        --key FIELD "spans: pair a start with the end that has the same value"
        --order ORDER "spans: fifo pairs an end with the earliest start, not the latest"
        --events EVENTS "intervals: the type to measure between, or a filter"
    }
}

proc ::eventbase::cli::AnalysisTrait {name trait {default ""}} {
    variable analyses
    Get [Get $analyses $name] $trait $default
}

# Columns that are about exceptions are left out while there are none.
proc ::eventbase::cli::MainColumns {name kinds rows} {
    lmap column [AnalysisTrait $name main [dict keys $kinds]] {
        if {![dict exists $kinds $column]} continue
        if {$column in {irqLatencyMax firstMissAt overruns lost unfinished timeouts}
                && [Get [Greatest $column $rows] $column 0] == 0} continue
        if {$column eq "responseAtMost" && [Get [Greatest doubtful $rows] doubtful 0] == 0} continue
        set column
    }
}

# A caveat's text, with options spelt as on the command line.
proc ::eventbase::cli::CaveatText {caveat} {
    Respell [dict get $caveat text] \
        [list -definitions -frequency -recover {*}$::eventbase::analysisOptions]
}

# Goes to stderr, so that it also reaches whoever takes a table as CSV. A kernel's trace may have a
# caveat for each of hundreds of threads.
proc ::eventbase::cli::PrintCaveats {caveats} {
    set mostContexts 5
    set groups [GroupBy context $caveats]
    set contexts [dict keys [dict remove $groups ""]]
    foreach context [list "" {*}[lrange $contexts 0 $mostContexts-1]] {
        foreach caveat [Get $groups $context] {
            Warn [CaveatText $caveat] note
        }
    }
    if {[llength $contexts] > $mostContexts} {
        Warn "there are doubts about [SomeOf [lrange $contexts $mostContexts end] 8] too; --context\
            says why" note
    }
}

# The engine's options for those of the groups `window` and `analysis`.
proc ::eventbase::cli::AnalysisOptions {options} {
    set converted [Filter $options]
    if {[string is digit -strict [Get $options --deadline]]} {
        Warn "the deadline has no unit, so it is in seconds" note
    }
    dict for {option value} $options {
        switch -- $option {
            --deadline - --released-by - --key - --order - --buckets {}
            --waits-on {set value [Names $options $option]}
            --start - --end - --events {
                if {![string match -* [string trimleft $value]]} {
                    set value [list -type [Names [list $option [list $value]] $option]]
                }
            }
            default continue
        }
        lappend converted [AnalysisOption $option] $value
    }
    return $converted
}

# Runs an analysis. Its errors then spell options as the user has to.
proc ::eventbase::cli::Analyze {base args} {
    WithShellSpelling {uplevel 1 [list $base analyze {*}$args]}
}

proc ::eventbase::cli::WithShellSpelling {script} {
    try {
        uplevel 1 $script
    } on error {message details} {
        set message [Respell $message $::eventbase::analysisOptions]
        return -options $details \
            [string map {"-describe, " "" "-bounds, " "" "-caveats, " ""} $message]
    }
}
