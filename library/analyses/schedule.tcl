# What the command line says of `schedule` alone. See cli/analyses.tcl.

proc ::eventbase::analyses::schedule::NoRows {} {
    return "No task runs."
}

proc ::eventbase::analyses::schedule::MainFigure {} {
    return bound
}

# It takes as long as all of the summary, which is too much for the report of a huge log.
proc ::eventbase::analyses::schedule::IsTelling {base} {
    expr {[$base events] <= 2000000}
}

proc ::eventbase::analyses::schedule::Print {options base request kinds rows} {
    PrintMainTable $options schedule $kinds $rows
    PrintSentences [Sentences $rows]
}

# The verdict, and then each note once, with the tasks that have it.
proc ::eventbase::analyses::schedule::Sentences {rows} {
    list {*}[Verdict $rows] {*}[Notes $rows] \
        "The bounds rest on the worst that was measured, which is not a proven worst case."
}

proc ::eventbase::analyses::schedule::Verdict {rows} {
    set mostSentences 5
    set text "No bound passes its deadline."
    lassign {} late met
    foreach row $rows {
        dict with row {}
        if {$deadline eq ""} continue
        if {$bound eq ""} {
            set text "Not every task with a deadline has a bound. The other deadlines are met."
        } else {
            lappend [expr {$bound > $deadline ? "late" : "met"}] $row
        }
    }
    set sentences [lmap row [lrange $late 0 $mostSentences-1] {Lateness $row}]
    if {[llength $late] > $mostSentences} {
        set others [Column context [lrange $late $mostSentences end]]
        lappend sentences "The bounds of [SomeOf $others 5] pass their deadlines too."
    }
    if {[llength $late] > 0 || [llength $met] == 0} {
        return $sentences
    }
    set tightest [lindex [Ranked headroom $rows] end]
    if {$tightest ne "" && [dict get $tightest headroom] >= 0} {
        dict with tightest {}
        append text " The least headroom is that of $context, whose execution can grow by\
            [Readable percent $headroom]."
    }
    list $text
}

proc ::eventbase::analyses::schedule::Lateness {row} {
    dict with row {}
    set text "$context could take [Readable duration $bound], against a deadline of\
        [Readable duration $deadline]."
    if {$response eq ""} {
        return $text
    }
    set verb [expr {$response > $deadline ? "already takes" : "takes at most"}]
    return "$text In the log it $verb [Readable duration $response]."
}

# The reasons for a missing bound come first.
proc ::eventbase::analyses::schedule::Notes {rows} {
    set mostSentences 20
    lassign {} missing others
    foreach row $rows {
        dict with row {}
        set parts [split [string map {"; " \n} $note] \n]
        if {$bound eq ""} {
            set parts [lassign $parts reason]
            dict lappend missing $reason $context
        }
        foreach part $parts {
            dict lappend others $part $context
        }
    }
    set sentences [concat \
        [lmap {reason tasks} $missing {string cat "No bound for [SomeOf $tasks 5]: $reason."}] \
        [lmap {part tasks} $others {string cat "[SomeOf $tasks 5]: $part."}]]
    if {[llength $sentences] <= $mostSentences} {
        return $sentences
    }
    linsert [lrange $sentences 0 $mostSentences-1] end "--context or --format csv gives the other\
        notes."
}
