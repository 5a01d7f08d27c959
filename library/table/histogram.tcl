# Histograms in text.
#
# The values may be too many to hold, so a histogram is drawn from their spread, a dict: their
# `kind` and `count`; whether they `areWhole` numbers; `below`, a command prefix that counts the
# values below a number; and the `samples` that decide the bins. Those are the least value, the
# least above zero and the greatest, and one with a fraction (or with nanoseconds) if any has.

::eventbase::Need table/print

namespace eval ::eventbase::table {
    variable mostTallies 20
}

# The cells of a column that are not empty.
proc ::eventbase::table::FilledCells {column rows} {
    Need table/order
    set index [IndexOfColumn $column rows]
    lsearch -all -inline -not -exact -index $index -subindices $rows ""
}

# Draws the numbers in bins, or else how often each text occurs.
proc ::eventbase::table::PrintDistribution {view title kind values} {
    Need table/order
    variable numberPattern
    if {$kind ni {context object text list boolean}
            && ![catch {ByNumber -increasing {} $values} sorted]
            && [regexp $numberPattern [lindex $sorted 0]]
            && [regexp $numberPattern [lindex $sorted end]]} {
        return [PrintSpread $view $title [SpreadOf $kind $sorted]]
    }
    set values [lsort $values]
    set tallies {}
    for {set first 0} {$first < [llength $values]} {set first $next} {
        Poll $first [llength $values]
        set next [expr {[lsearch -bisect $values [lindex $values $first]] + 1}]
        lappend tallies [lindex $values $first] [expr {$next - $first}]
    }
    PrintTallies $view $title $kind $tallies
}

# Takes the values in ascending order.
proc ::eventbase::table::SpreadOf {kind values} {
    set isTime [expr {$kind in {duration time}}]
    set fraction [expr {$isTime ? {*.??????*[1-9]*} : {*.*[1-9]*}}]
    set fine [Either [lsearch -inline $values $fraction] [lsearch -inline $values *e-*]]
    set aboveZero [lindex $values [lsearch -real -bisect $values 0]+1]
    dict create kind $kind count [llength $values] areWhole [expr {!$isTime && $fine eq ""}] \
        below [list [namespace which CountBelow] $values] \
        samples [NonEmpty [list [lindex $values 0] $aboveZero [lindex $values end] $fine]]
}

# lsearch would round a large integer.
proc ::eventbase::table::CountBelow {values limit} {
    lassign [list 0 [llength $values]] low high
    while {$low < $high} {
        set middle [expr {($low + $high) / 2}]
        if {[lindex $values $middle] < $limit} {
            set low [expr {$middle + 1}]
        } else {
            set high $middle
        }
    }
    return $low
}

# The low and the high end of each bin.
proc ::eventbase::table::Edges {spread} {
    dict with spread {}
    set isTime [expr {$kind in {duration time}}]
    if {$isTime} {
        set samples [lmap seconds $samples {expr {round($seconds * 1e9)}}]
    }
    lmap edge [BinEdges $kind {*}$samples] {
        if {$edge == floor($edge)} {
            set edge [expr {entier($edge)}]
        }
        if {$isTime} {TrimZeros [Seconds $edge]} else {set edge}
    }
}

# Low, high and count for each bin. A bin holds its low end, and of whole numbers its high end too.
proc ::eventbase::table::FilledBins {spread} {
    set edges [Edges $spread]
    lassign {{} 0} bins below
    foreach {low high} $edges {
        set upTo [if {$high eq [lindex $edges end]} {dict get $spread count} else {
            {*}[dict get $spread below] $high
        }]
        if {[dict get $spread areWhole]} {
            incr high -1
        }
        lappend bins $low $high [expr {$upTo - $below}]
        set below $upTo
    }
    return $bins
}

proc ::eventbase::table::PrintSpread {view title spread} {
    PrintNote $view "$title, [Plural [dict get $spread count] value]"
    if {[dict get $spread count] > 0} {
        PrintBins $view $spread
    }
}

proc ::eventbase::table::PrintBins {view spread} {
    set bins [FilledBins $spread]
    set kind [dict get $spread kind]
    set lows [Aligned [lmap {low - -} $bins {Exact $kind $low}] 1]
    set highs [Aligned [lmap {- high -} $bins {Exact $kind $high}] 1]
    PrintBars $view [lmap low $lows high $highs {
        if {$lows eq $highs} {set low} else {string cat $low " to " $high}
    }] [lmap {- - count} $bins {set count}]
}

# Takes a dict from each value to how often it occurs.
proc ::eventbase::table::PrintTallies {view title kind tallies} {
    variable mostTallies
    set counts [dict values $tallies]
    PrintNote $view "$title, [Plural [tcl::mathop::+ {*}$counts] value]"
    if {[llength $counts] == 0} return
    set tallies [Descending $tallies]
    if {[set screen [Screen [dict get $view channel]]] ne ""} {
        Need table/fit
    }
    set shown [lrange $tallies 0 [expr {2 * $mostTallies - 1}]]
    set labels [lmap {value -} $shown {
        if {$screen ne "" && $kind eq "object"} {
            set value [ObjectName $value]
        }
        Printable [Readable $kind $value]
    }]
    if {$screen ne "" && $kind ne "object"} {
        set short [ShortNames $labels [expr {[dict get $screen width] / 2}]]
        set labels [lmap label $labels {Get $short $label $label}]
    }
    set rest [lrange [dict values $tallies] $mostTallies end]
    if {[llength $rest] > 0} {
        lappend labels "([Plural [llength $rest] other])"
        lappend shown "" [tcl::mathop::+ {*}$rest]
    }
    PrintBars $view [Aligned $labels 0] [lmap {- count} $shown {set count}]
}

# The labels are of one width.
proc ::eventbase::table::PrintBars {view labels counts} {
    set channel [dict get $view channel]
    set most [tcl::mathfunc::max {*}$counts]
    set used [expr {[Width [lindex $labels 0]] + [string length $most] + 6}]
    set room [expr {max(1, min(50, [Get [Screen $channel] width Inf] - $used))}]
    foreach label $labels count [Aligned $counts 1] {
        set bar [Bar [expr {1.0 * $count / $most}] $room]
        puts $channel [string trimright "  $label  $count  $bar"]
    }
}
