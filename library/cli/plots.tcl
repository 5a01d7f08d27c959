# The report's plots, as inline SVG. Their colours come from report.css.

::eventbase::cli::Use markup distribution

namespace eval ::eventbase::cli::plots {
    namespace path {::eventbase::cli ::eventbase}

    # Room for the axes' labels.
    variable left 64
    variable top 12
    variable height 110
}

proc ::eventbase::cli::plots::Svg {width height title args} {
    Element svg [list viewBox "0 0 $width $height" width $width role img aria-label $title] {*}$args
}

proc ::eventbase::cli::plots::Pixels {args} {
    dict map {- value} $args {format %.1f $value}
}

proc ::eventbase::cli::plots::Box {class x y width height {tip ""}} {
    Element rect [list class $class {*}[Pixels x $x y $y width $width height $height]] \
        [expr {$tip eq "" ? "" : [Element title {} [Escaped $tip]]}]
}

proc ::eventbase::cli::plots::Rule {x1 y1 x2 y2} {
    Element line [Pixels x1 $x1 y1 $y1 x2 $x2 y2 $y2]
}

proc ::eventbase::cli::plots::Label {x y anchor text} {
    Element text [list {*}[Pixels x $x y $y] text-anchor $anchor] [Escaped $text]
}

# Round values from one number to another, about so many.
proc ::eventbase::cli::plots::Ticks {from to count} {
    set step [RoundStep [expr {($to - $from) / $count + 1}]]
    set ticks {}
    for {set tick [expr {($from + $step - 1) / $step * $step}]} {$tick <= $to} {incr tick $step} {
        lappend ticks $tick
    }
    return $ticks
}

# Takes the log's length in nanoseconds.
proc ::eventbase::cli::plots::TimeAxis {left width top bottom length} {
    join [lmap tick [Ticks 0 $length [expr {$width / 60}]] {
        set x [expr {$left + 1.0 * $width * $tick / max($length, 1)}]
        string cat [Rule $x $top $x $bottom] \
            [Label $x [expr {$bottom + 14}] middle "[TrimZeros [Seconds $tick]] s"]
    }] ""
}

# A band for each context, filled to its share of a CPU.
proc ::eventbase::cli::plots::Load {base series length} {
    lassign {150 900 30} left width band
    set bottom [expr {[dict size $series] * $band}]
    set parts {}
    set y 0
    dict for {context shares} $series {
        set floor [expr {[incr y $band] - 3}]
        set step [expr {1.0 * $width / [llength $shares]}]
        set outline "M$left $floor"
        foreach share $shares {
            set rise [expr {$share > 0 ? max(1, min($share, 100) / 100.0 * ($band - 6)) : 0}]
            append outline [format "V%.1fh%.2f" [expr {$floor - $rise}] $step]
        }
        lappend parts \
            [Label [expr {$left - 8}] [expr {$floor - 8}] end [string range $context 0 21]] \
            [Box band $left [expr {$floor - $band + 6}] $width [expr {$band - 6}]] \
            [Element path [list class [expr {[$base.$context kind] eq "idle" ? "idle" : "mark"}] \
                d ${outline}V${floor}Z]]
    }
    Svg [expr {$left + $width + 24}] [expr {$bottom + 20}] "Load over time" \
        [TimeAxis $left $width 0 $bottom $length] {*}$parts
}

# The occurrences over time, with the worst marked, and their histogram; or nothing if none ended.
proc ::eventbase::cli::plots::Occurrences {points measure length} {
    variable left
    variable top
    variable height
    set width 500
    set floor [expr {$top + $height}]
    lassign [Scatter $points $width $height $length] durations worst dots
    if {[llength $durations] == 0} return
    set most [expr {max(1, [lindex $durations end])}]
    set parts [lmap tick [Ticks 0 $most 5] {
        set y [expr {$floor - 1.0 * $height * $tick / $most}]
        string cat [Rule $left $y [expr {$left + $width}] $y] \
            [Label [expr {$left - 6}] [expr {$y + 4}] end [Exact duration [Seconds $tick]]]
    }]
    set moves [lmap {x rise} $dots {format "M%d %dh0" [incr x $left] [expr {$floor - $rise}]}]
    lassign $worst x rise start
    string cat [Svg [expr {$left + $width + 24}] [expr {$floor + 22}] "Each $measure over time" \
        [TimeAxis $left $width $top $floor $length] {*}$parts \
        [Element path [list class dots d [join [lsort $moves] ""]]] \
        [Element circle [list class worst cx [expr {$left + $x}] cy [expr {$floor - $rise}] r 4] \
            [Element title {} \
                [Escaped "[Exact duration [Seconds [lindex $durations end]]] at $start"]]]] \
        [Histogram [Bins $durations]]
}

proc ::eventbase::cli::plots::Histogram {bins} {
    variable top
    variable height
    lassign {28 420} left width
    set most [tcl::mathfunc::max {*}[lmap {- - count} $bins {set count}]]
    set step [expr {min(60.0, 3.0 * $width / [llength $bins])}]
    set labelEvery [expr {int(ceil(58 / $step))}]
    set floor [expr {$top + $height}]
    set parts {}
    set index 0
    foreach {low high count} [list {*}$bins [lindex $bins end-1] "" 0] {
        set x [expr {$left + $index * $step}]
        if {$index % $labelEvery == 0} {
            lappend parts [Rule $x $floor $x [expr {$floor + 4}]] \
                [Label $x [expr {$floor + 14}] middle [Exact duration $low]]
        }
        if {$count > 0} {
            set rise [expr {max(1.5, ($height - 4.0) * $count / $most)}]
            lappend parts \
                [Box mark [expr {$x + 1}] [expr {$floor - $rise}] [expr {$step - 2}] $rise \
                    "$count from [Exact duration $low] to [Exact duration $high]"] \
                [Label [expr {$x + $step / 2}] [expr {$floor - $rise - 3}] middle \
                    [expr {$count < 10000 ? $count : "[expr {round($count / 1000.0)}]k"}]]
        }
        incr index
    }
    Svg [expr {2 * $left + $width}] [expr {$floor + 22}] Histogram [Rule $left $floor $x $floor] \
        {*}$parts
}
