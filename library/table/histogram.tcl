# Histograms in text.
#
# The values may be too many to hold, so a histogram is drawn from their spread, a dict: their
# `kind`, `count`, `least` and `most`; the `leastAboveZero`, or 0; whether they `areWhole` numbers;
# the `finest` step worth drawing, in the units of Scale; and `below`, a command prefix that counts
# the values below a number.

::eventbase::Need table/order table/screen

namespace eval ::eventbase::table {
    variable mostTallies 20
}

# The cells of a column that are not empty.
proc ::eventbase::table::FilledCells {column rows} {
    set index [IndexOfColumn $column rows]
    lsearch -all -inline -not -exact -index $index -subindices $rows ""
}

# Draws the numbers in bins, or else how often each text occurs.
proc ::eventbase::table::PrintDistribution {view title kind values} {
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

    # Bins finer than a clock of microseconds would be empty by turns.
    set isCoarse [expr {$isTime && [lsearch -regexp $values {\.[0-9]{6}0*[1-9]|e}] < 0}]
    dict create kind $kind count [llength $values] least [lindex $values 0] \
        most [lindex $values end] \
        leastAboveZero [Either [lindex $values [lsearch -real -bisect $values 0]+1] 0] \
        areWhole [expr {!$isTime && [lsearch -glob $values {*[.e]*}] < 0}] \
        finest [expr {$isCoarse ? 1000 : 1}] below [list [namespace which CountBelow] $values]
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

# The edges of bins are whole numbers, in units of 10 to the power of minus this.
proc ::eventbase::table::Scale {spread} {
    dict with spread {}
    if {$areWhole || $kind in {duration time}} {
        return [expr {$areWhole ? 0 : 9}]
    }
    set size [expr {$most > $least ? $most - $least : $most == 0 ? 1 : abs($most)}]
    expr {max(0, min(300, 5 - int(floor(log10($size)))))}
}

# Equal steps, unless the values span so much that most would then share the first bin.
proc ::eventbase::table::BinEdges {spread digits} {
    lassign [lmap key {least most leastAboveZero} {
        expr {round([dict get $spread $key] * 10 ** $digits)}
    }] least most leastAboveZero
    if {$most > 20 * $leastAboveZero && $least >= 0 && [dict get $spread kind] ne "time"} {
        set edges [list 0 [RoundStep [expr {max($leastAboveZero / 3, $most / 100000)}]]]
        while {[lindex $edges end] <= $most} {
            lappend edges [RoundStep [expr {[lindex $edges end] + 1}]]
        }
        return $edges
    }
    set step [RoundStep [expr {max(($most - $least) / 12 + 1, [dict get $spread finest])}]]

    # The least value may have been rounded up to an edge.
    set edges [expr {($least / $step - 1) * $step}]
    while {[lindex $edges end] <= $most} {
        lappend edges [expr {[lindex $edges end] + $step}]
    }
    return $edges
}

# The least of 1, 2, 5, 10, 20, ... that is not below a number.
proc ::eventbase::table::RoundStep {number} {
    for {set power 1} {1} {set power [expr {$power * 10}]} {
        foreach factor {1 2 5} {
            if {$factor * $power >= $number} {
                return [expr {$factor * $power}]
            }
        }
    }
}

proc ::eventbase::table::Decimal {units digits} {
    set decimals [format %0${digits}lld [expr {abs($units) % 10 ** $digits}]]
    TrimZeros [expr {$units < 0 ? "-" : ""}][expr {abs($units) / 10 ** $digits}].$decimals
}

# Low, high and count for each bin, from the first value to the last. A bin holds its low end, and
# of whole numbers its high end too.
proc ::eventbase::table::Bins {spread} {
    set digits [Scale $spread]
    set edges [BinEdges $spread $digits]
    lassign {{} 0} bins below
    foreach low [lrange $edges 0 end-1] high [lrange $edges 1 end] {
        set count [expr {[{*}[dict get $spread below] [Decimal $high $digits]] - $below}]
        if {[incr below $count] > 0} {
            lappend bins [Decimal $low $digits] \
                [Decimal [expr {$high - [dict get $spread areWhole]}] $digits] $count
        }
        if {$below == [dict get $spread count]} break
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
    set bins [Bins $spread]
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
    set screen [Screen [dict get $view channel]]
    set shown [lrange $tallies 0 [expr {2 * $mostTallies - 1}]]
    set labels [lmap {value -} $shown {
        if {$screen ne "" && $kind eq "object"} {
            set value [ObjectName $value]
        }
        Printable [Readable $kind $value]
    }]
    if {$screen ne "" && $kind ne "object"} {
        Need table/fit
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
        puts $channel [string trimright "  $label  $count  [Bar [expr {1.0 * $count / $most}] $room]"]
    }
}
