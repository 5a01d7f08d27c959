# eventbase::compare: the figures of two bases, side by side.

::eventbase::Need rows

namespace eval ::eventbase::comparison {
    namespace path ::eventbase

    # No two of these have a numeric column of the same name.
    variable defaultAnalyses {cpu jobs interrupts profile}
}

# The analysis may be a list of its name and its options.
proc ::eventbase::compare {ebBefore ebAfter args} {
    set hasVariable [expr {[lindex $args end-1] eq "-caveats"}]
    if {[llength $args] - 2 * $hasVariable > 1} {
        throw {TCL WRONGARGS} "wrong # args: should be \"eventbase::compare ebBefore ebAfter\
            ?analysis? ?-caveats varName?\""
    }
    set bases [list [BaseCommand $ebBefore] [BaseCommand $ebAfter]]
    set options [lassign [lindex [lrange $args 0 end-[expr {2 * $hasVariable}]] 0] analysis]
    set changes {}
    set caveats [comparison::EachChange $bases $analysis $options $hasVariable change {
        lappend changes [lrange $change 0 end-2]
    }]
    if {$hasVariable} {
        uplevel 1 [list set [lindex $args end] $caveats]
    }
    return $changes
}

# Runs the body for each row of `compare`, which ends in its kind. If they are wanted, returns the
# caveats, each with the `base` that it is about: before, after or both.
proc ::eventbase::comparison::EachChange {bases analysis options wantsCaveats changeVar body} {
    variable defaultAnalyses
    upvar 1 $changeVar change
    set analyses [expr {$analysis eq "" ? $defaultAnalyses : [list $analysis]}]
    set caveats {}
    set refusals {}
    foreach name $analyses {
        try {
            set pair [Pair $bases $name $options $wantsCaveats]
        } trap {EVENTBASE UNLOGGED} {message details} {
            lappend refusals [list $details $message]
            continue
        }
        dict with pair {}
        unset pair
        foreach caveat $found {
            dict set caveats $caveat 1
        }
        foreach subject [dict keys [dict merge $old $new]] {
            set was [Unpacked [Get $old $subject $absent]]
            set is [Unpacked [Get $new $subject $absent]]
            foreach {column kind} $columns before $was after $is {
                if {$before eq "" && $after eq ""} continue
                set change [list context $subject column $column before $before after $after \
                    change [if {$subject ni $unlike} {Difference $kind $before $after}] kind $kind]
                uplevel 1 $body
            }
        }
    }
    if {[llength $refusals] == [llength $analyses]} {
        return -options {*}[lindex $refusals 0]
    }
    dict keys $caveats
}

# A dict: the kinds of the `columns` to compare; the `old` and the `new` figures, packed, by name;
# those of a name that is `absent`; the names whose figures are `unlike`; and the caveats `found`.
proc ::eventbase::comparison::Pair {bases analysis options wantsCaveats} {
    set kinds [[lindex $bases 0] analyze $analysis {*}$options -describe]
    set isList [expr {[dict exists $kinds start] && $analysis ne "explain"}]
    set figuresOf [list [expr {$isList ? "Occurrences" : "Totals"}] $kinds]
    lassign {} found unlike
    if {$analysis in {jobs explain}} {
        Need models
        set answers [lmap base $bases side {before after} {
            Rows $base $side $analysis $options $wantsCaveats found
        }]
        lassign [ByOneModel $bases $analysis $options $answers] answers unlike remarks
        lappend found {*}$remarks
        set figures [lmap rows $answers {{*}$figuresOf $rows}]
    } else {
        # One log's rows are let go before the other's are made.
        set figures [lmap base $bases side {before after} {
            {*}$figuresOf [Rows $base $side $analysis $options $wantsCaveats found]
        }]
    }
    lassign [lindex $figures 0] columns old absent
    set new [lindex $figures 1 1]
    if {$analysis eq "explain" && [llength $unlike] > 0} {
        set unlike [dict keys [dict merge $old $new]]
    }
    dict create columns $columns old $old new $new absent $absent unlike $unlike found $found
}

# Adds any caveats to the list in the variable.
proc ::eventbase::comparison::Rows {base side analysis options wantsCaveats foundVar} {
    upvar 1 $foundVar found
    set caveats {}
    set rows [$base analyze $analysis {*}$options {*}[if {$wantsCaveats} {list -caveats caveats}]]
    lappend found {*}[lmap caveat $caveats {dict set caveat base $side}]
    return $rows
}

# Returns the kinds of the columns to compare, the figures by name, and those of a missing name.
proc ::eventbase::comparison::Totals {kinds rows} {
    set naming [lmap {column kind} $kinds {
        if {$kind ni {context object} && $column ne [lindex $kinds 0]} break
        set column
    }]
    set columns [dict filter $kinds value count bytes percent duration]
    set figures {}
    foreach row $rows {
        set cells [AsDict $row]
        dict set figures [join [NonEmpty [lmap column $naming {dict get $cells $column}]]] \
            [Packed [lmap {column -} $columns {dict get $cells $column}]]
    }
    list $columns $figures {}
}

# Single occurrences have no partners in another log, but their number and their worst have.
proc ::eventbase::comparison::Occurrences {kinds rows} {
    set measured [dict filter $kinds value bytes percent duration]
    set columns {rows count}
    dict for {column kind} $measured {
        dict set columns ${column}Max $kind
    }
    set figures [dict map {name group} [GroupBy [lindex $kinds 0] $rows] {
        Packed [list [llength $group] {*}[lmap {column -} $measured {
            Get [Greatest $column $group] $column
        }]]
    }]
    list $columns $figures 0
}

proc ::eventbase::comparison::Difference {kind before after} {
    if {$before eq "" || $after eq ""} {
        return ""
    }
    switch -- $kind {
        duration {Seconds [expr {[nanoseconds $after] - [nanoseconds $before]}]}
        percent  {expr {round(($after - $before) * 1e9) / 1e9}}
        default  {expr {$after - $before}}
    }
}
