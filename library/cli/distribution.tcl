# The numbers behind the plots, for the terminal and the report alike.

namespace eval ::eventbase::cli {
    # A row for each occurrence takes about a kilobyte.
    variable mostPlotted 200000
}

proc ::eventbase::cli::HasTooMany {name row} {
    variable mostPlotted
    expr {[dict get $row [AnalysisTrait $name countColumn]] > $mostPlotted}
}

# The nanoseconds of each occurrence that a row sums up, or nothing if there are too many.
proc ::eventbase::cli::Durations {base name options row} {
    if {[HasTooMany $name $row]} {
        return {}
    }
    set measure [AnalysisTrait $name measure]
    set occurrences [OfSameObject $row [AnalyzeForRow $base [list $name {*}$options] $row -list]]
    lmap occurrence $occurrences {
        Poll [incr done] [llength $occurrences]
        if {[set duration [Cell $occurrence $measure]] eq ""} continue
        nanoseconds $duration
    }
}

# Takes nanoseconds, ascending. Returns low, high and count for each bin, which holds its low end.
proc ::eventbase::cli::Bins {values} {
    set edges [BinEdges $values]
    set bins {}
    set below 0
    foreach low [lrange $edges 0 end-1] high [lrange $edges 1 end] {
        set count [expr {[lsearch -integer -bisect $values [expr {$high - 1}]] + 1 - $below}]
        if {[incr below $count] > 0} {
            lappend bins [Seconds $low] [Seconds $high] $count
        }
    }
    return $bins
}

# Equal steps, unless the values span so much that most would then share the first bin.
proc ::eventbase::cli::BinEdges {values} {
    set least [lindex $values 0]
    set most [lindex $values end]
    set zeros [expr {[lsearch -integer -bisect $values 0] + 1}]
    set leastAboveZero [Either [lindex $values $zeros] 0]
    if {$most > 20 * $leastAboveZero} {
        set edges [list 0 [RoundStep [expr {max($leastAboveZero / 3, $most / 100000)}]]]
        while {[lindex $edges end] <= $most} {
            lappend edges [RoundStep [expr {[lindex $edges end] + 1}]]
        }
        return $edges
    }
    set step [RoundStep [expr {($most - $least) / 12 + 1}]]
    # Bins finer than a clock of microseconds would be empty by turns.
    if {$step < 1000 && [lsearch -not -regexp $values {^0$|000$}] < 0} {
        set step 1000
    }
    set edges [expr {$least / $step * $step}]
    while {[lindex $edges end] <= $most} {
        lappend edges [expr {[lindex $edges end] + $step}]
    }
    return $edges
}

# The least of 1, 2, 5, 10, 20, ... that is not below a number.
proc ::eventbase::cli::RoundStep {number} {
    for {set power 1} {1} {set power [expr {$power * 10}]} {
        foreach factor {1 2 5} {
            if {$factor * $power >= $number} {
                return [expr {$factor * $power}]
            }
        }
    }
}

# From rows of `cpu`, the contexts that ran, the busiest first.
proc ::eventbase::cli::BusyContexts {rows} {
    lmap row [Ranked running $rows] {
        if {[dict get $row running] == 0} break
        dict get $row context
    }
}

# From rows of `cpu -buckets`, a dict from each context that ran to its shares, the busiest first.
proc ::eventbase::cli::LoadSeries {rows} {
    set series [lmap {context group} [GroupBy context $rows] {
        set shares [lmap row $group {
            expr {[dict get $row share] eq "" ? 0 : [dict get $row share]}
        }]
        set total [tcl::mathop::+ {*}$shares]
        if {$total == 0} continue
        list $context $shares $total
    }]
    concat {*}[lmap entry [lsort -real -decreasing -index 2 $series] {lrange $entry 0 1}]
}
