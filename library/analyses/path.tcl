# What the command line says of `path` alone. See cli/analyses.tcl.

namespace eval ::eventbase::analyses::path {
    variable mostLines 16
    variable kinds {when text start time duration duration other duration context context
        cause text object object for context via context}

    # With these causes, `context` is only a bystander.
    variable needNoCpu {wait deadlock delay suspension throttled slack}
}

proc ::eventbase::analyses::path::Print {options base request kinds rows} {
    lassign [Sides $rows] before own
    set end [Seconds [EndOf [lindex $rows end]]]
    set start [expr {[llength $own] > 0 ? [dict get [lindex $own 0] start] : $end}]
    PrintLine "The path of [JobHeading $base $request $start $end]"
    puts ""
    if {[IsRearranged $options]} {PrintTable $options $kinds $rows} else {PrintPath $rows}
}

# Prints the rows of `path` as a table, of no more than `mostLines` on each side of the release.
# `why` uses it too.
proc ::eventbase::analyses::path::PrintPath {rows} {
    variable mostLines
    variable kinds
    set lines {}
    foreach side [Sides $rows] title {"before the release" "from the release"} {
        foreach line [Lines $side $mostLines] {
            lappend lines [dict replace $line when $title]
            set title " "
        }
    }
    set shown $kinds
    set notes {}
    if {[llength $rows] == 0 || ![dict get [lindex $rows 0] beforeRelease]} {
        dict unset shown when
    }
    foreach column {start other via} {
        if {![HasAny $lines $column]} {
            dict unset shown $column
        }
    }
    if {[dict exists $shown other]} {
        lappend notes "Brief steps are part of a neighbour's duration, and `other` is their time."
    }
    if {"" in [Column start $lines]} {
        lappend notes "A line with no start is the total of the steps that are alike."
    }
    PrintTable {view {needed {duration context}}} $shown $lines
    if {[llength $notes] > 0} {
        puts ""
        foreach note [lreplace $notes end end "[lindex $notes end] --list shows each step."] {
            PrintLine $note
        }
    }
}

proc ::eventbase::analyses::path::HasAny {lines column} {
    expr {[join [Column $column $lines] ""] ne ""}
}

# The rows before the release, and the others.
proc ::eventbase::analyses::path::Sides {rows} {
    set count 0
    while {$count < [llength $rows] && [dict get [lindex $rows $count] beforeRelease]} {
        incr count
    }
    list [lrange $rows 0 $count-1] [lrange $rows $count end]
}

# The same for rows that are alike. Who has the CPU while it is not needed makes no difference.
proc ::eventbase::analyses::path::Likeness {row} {
    variable needNoCpu
    dict remove $row start duration {*}[if {[dict get $row cause] in $needNoCpu} {list context}]
}

# Each step if there is room, else the main steps in their order, else only totals.
proc ::eventbase::analyses::path::Lines {rows most} {
    set groups {}
    foreach row $rows {
        dict lappend groups [Likeness $row] $row
    }
    set totals [dict map {likeness group} $groups {Total $group}]
    set whole [tcl::mathop::+ {*}[dict values $totals]]
    set longest [tcl::mathfunc::max 0 {*}[dict values $totals]]
    foreach least [list 0 [expr {min($whole / 50, $longest)}]] {
        if {[set lines [InOrder $rows $totals $least $most]] ne ""} {
            return $lines
        }
    }
    set ranked [dict keys [Descending $totals]]
    if {[llength $ranked] > $most} {
        incr most -1
    }
    set lines [lmap likeness [lrange $ranked 0 $most-1] {
        dict replace [Line [dict get $groups $likeness] {}] start ""
    }]
    set rest [lmap likeness [lrange $ranked $most end] {dict get $totals $likeness}]
    if {[llength $rest] > 0} {
        lappend lines [dict create start "" duration [Seconds [tcl::mathop::+ {*}$rest]] \
            other "" context "" cause (others) object "" for "" via ""]
    }
    return $lines
}

# Joins the neighbours that are alike, and with them the steps whose like take less than `least` in
# all. Gives nothing if that makes too many lines.
proc ::eventbase::analyses::path::InOrder {rows totals least most} {
    lassign {} lines main brief
    foreach row $rows {
        set likeness [Likeness $row]
        if {[dict get $totals $likeness] < $least} {
            lappend brief $row
            continue
        }
        if {[llength $main] > 0 && $likeness ne $lastLikeness} {
            if {[llength [lappend lines [Line $main $brief]]] >= $most} return
            lassign {} main brief
        }
        lappend main $row
        set lastLikeness $likeness
    }
    if {[llength $main] > 0} {
        lappend lines [Line $main $brief]
    }
}

# One line for some rows that are alike, and for the brief ones among them.
proc ::eventbase::analyses::path::Line {main brief} {
    set line [dict replace [lindex $main 0] other "" \
        duration [Seconds [Total [concat $main $brief]]]]
    if {[llength [lsort -unique [Column context $main]]] > 1} {
        dict set line context (several)
    }
    if {[llength $brief] > 0} {
        dict set line other [Seconds [Total $brief]]
        if {[dict get [lindex $brief 0] start] < [dict get $line start]} {
            dict set line start [dict get [lindex $brief 0] start]
        }
    }
    return $line
}
