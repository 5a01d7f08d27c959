# What a row of the Analyses tab leads to: its histogram, and its places in the timeline.

namespace eval ::eventbase::viewer::analyses {
    # Of the histogram: its series, the cells that tell its row from the others, and the column of
    # -list.
    variable series ""
    variable subject {}
    variable measure ""
}

# The column of -list behind one of the table, such as `latency` for latencyMean; else the main one.
proc ::eventbase::viewer::analyses::MeasureOf {column} {
    variable words
    variable listed
    foreach candidate [list [regsub {(Min|Mean|P50|P99|Max)$} $column ""] \
            [AnalysisTrait [lindex $words 0] measure] duration running value size] {
        if {[Get $listed $candidate] in {duration number bytes percent}} {
            return $candidate
        }
    }
}

# Nothing, if the analysis has no occurrences in time.
proc ::eventbase::viewer::analyses::ListedKinds {words} {
    try {
        set listed [::eb analyze {*}$words -list -describe]
    } trap {EVENTBASE VALUE} {} return
    if {[dict exists $listed start]} {
        return $listed
    }
}

# A table of occurrences has one histogram for all its rows.
proc ::eventbase::viewer::analyses::SubjectOf {row} {
    variable words
    variable kinds
    if {[dict exists $kinds start]} return
    set own [Get {blocking object  samples cpu  counters pid} [lindex $words 0]]
    dict filter $row key [lindex $kinds 0] {*}$own
}

# Stays with the row and the measure that were chosen last, as when the selection moves.
proc ::eventbase::viewer::analyses::ShowFirstHistogram {} {
    variable subject
    variable measure
    if {$measure ne ""} {
        foreach row [table::listedRows] {
            if {[SubjectOf $row] eq $subject} {
                return [ShowHistogram $row $measure]
            }
        }
    }
    ShowHistogram [table::firstRow] ""
}

proc ::eventbase::viewer::analyses::ShowHistogram {row column} {
    variable words
    variable subject [SubjectOf $row]
    variable measure [MeasureOf $column]
    if {$measure eq ""} {
        return [ShowSeries ""]
    }
    set options [lsearch -all -inline -not -exact [lassign $words name] -list]
    set having $subject
    if {[dict exists $subject context] && "-group" ni $options} {
        set options [list {*}[WithoutContexts $options] \
            -context [list [dict get $subject context]]]
        dict unset having context
    }
    if {[dict size $having] > 0} {
        lappend options -having $having
    }
    ShowSeries [list measure $name $measure {*}$options]
}

proc ::eventbase::viewer::analyses::ShowSeries {spec} {
    variable frame
    variable series $spec
    histogram::show $frame.panes.histogram $spec
    $frame.bar.plot state [expr {$spec eq "" ? "disabled" : "!disabled"}]
}

proc ::eventbase::viewer::analyses::Plot {} {
    variable series
    plots::add $series
}

proc ::eventbase::viewer::analyses::ContextOf {row} {
    lindex [concat [dict values [dict filter $row key context]] \
        {*}[dict values [dict filter $row key contexts]]] 0
}

# Shows an occurrence, which is a row with a `start`, in the timeline.
proc ::eventbase::viewer::analyses::GoTo {measure row} {
    variable words
    set name [lindex $words 0]
    set start [dict get $row start]
    if {$start eq ""} return
    if {[Get $row end] ne ""} {
        set length [Minus [dict get $row end] $start]
        set text $name
    } elseif {[set length [Get $row $measure]] ne ""} {
        set what [expr {$measure eq "duration" ? [string trimright $name s] : $measure}]
        set text "[ContextOf $row] $what [table::readable duration $length]"
    } else {
        lassign [list 0 $name] length text
    }
    plots::goTo [list measure $name $measure {*}[lrange $words 1 end]] $start $length \
        [ContextOf $row] [string trim $text]
}

proc ::eventbase::viewer::analyses::Choose {row column} {
    variable kinds
    variable measure
    if {![HasLog]} return
    ShowHistogram $row $column
    if {[dict exists $row start]} {
        GoTo [lindex [lmap each {response latency duration interval} {
            if {[dict exists $row $each]} {set each} else continue
        }] 0] $row
    } elseif {[dict exists $row ${measure}MaxAt] && $column in [list ${measure}Max ""]} {
        set isDuration [expr {[dict get $kinds ${measure}Max] eq "duration"}]
        set length [if {$isDuration} {dict get $row ${measure}Max}]
        GoTo $measure [dict replace $row start [dict get $row ${measure}MaxAt] $measure $length]
    }
}
