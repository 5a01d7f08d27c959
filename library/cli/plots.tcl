# The report's plots, as inline SVG. Their colours come from report.css.

::eventbase::cli::Use markup distribution
::eventbase::Need viewer/histogram-layout

namespace eval ::eventbase::cli::plots {
    namespace path {::eventbase::cli ::eventbase}

    # Room for the axes' labels.
    variable left 64
    variable top 12
    variable height 110

    # Of each bar of a histogram.
    variable mostListed 10
    variable steps 12
}

proc ::eventbase::cli::plots::Svg {width height title args} {
    Element svg [list viewBox "0 0 $width $height" width $width role img aria-label $title] {*}$args
}

proc ::eventbase::cli::plots::Pixels {args} {
    dict map {- value} $args {format %.1f $value}
}

proc ::eventbase::cli::plots::Box {class x y width height} {
    Element rect [list class $class {*}[Pixels x $x y $y width $width height $height]]
}

proc ::eventbase::cli::plots::Rule {x1 y1 x2 y2 args} {
    Element line [list {*}[Pixels x1 $x1 y1 $y1 x2 $x2 y2 $y2] {*}$args]
}

proc ::eventbase::cli::plots::Label {x y anchor text args} {
    Element text [list {*}[Pixels x $x y $y] text-anchor $anchor {*}$args] [Escaped $text]
}

# Round values from one number to another, about so many.
proc ::eventbase::cli::plots::Ticks {from to count} {
    set step [timeline::RoundStep [expr {($to - $from) / $count + 1}]]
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

# The points of AnalyzeBatch over time, with the worst marked. The deadline may be empty, and has a
# line unless it would flatten the points. Durations are in nanoseconds.
proc ::eventbase::cli::plots::Occurrences {points measure length worst deadline} {
    variable left
    variable top
    variable height
    set width 500
    set floor [expr {$top + $height}]
    set hasLine [expr {$deadline ne "" && $deadline <= 3 * $worst}]
    set most [expr {max(1, $worst, $hasLine ? $deadline : 0)}]
    lassign [Scatter $points $width $height $length $most] worstDot dots
    set parts [lmap tick [Ticks 0 $most 5] {
        set y [expr {$floor - 1.0 * $height * $tick / $most}]
        string cat [Rule $left $y [expr {$left + $width}] $y] \
            [Label [expr {$left - 6}] [expr {$y + 4}] end [Exact duration [Seconds $tick]]]
    }]
    if {$hasLine} {
        set y [expr {$floor - 1.0 * $height * $deadline / $most}]
        lappend parts [Rule $left $y [expr {$left + $width}] $y class deadline] \
            [Label [expr {$left + 4}] [expr {$y - 3}] start \
                "deadline [Exact duration [Seconds $deadline]]" class alert]
    }
    set moves [lmap {x rise} $dots {format "M%d %dh0" [incr x $left] [expr {$floor - $rise}]}]
    lassign $worstDot x rise start
    Svg [expr {$left + $width + 24}] [expr {$floor + 22}] "Each $measure over time" \
        [TimeAxis $left $width $top $floor $length] {*}$parts \
        [Element path [list class dots d [join [lsort $moves] ""]]] \
        [Element circle [list class worst cx [expr {$left + $x}] cy [expr {$floor - $rise}] r 4] \
            [Element title {} [Escaped "[Exact duration [Seconds $worst]] at $start"]]]
}

proc ::eventbase::cli::plots::HistogramOf {points deadline} {
    variable steps
    variable mostListed
    dict merge [list title "" kind duration limit $deadline caveats {} isTimed 1] \
        [HistogramOfPoints $points $steps $mostListed {*}$deadline]
}

proc ::eventbase::cli::plots::HistogramOfSeries {base spec} {
    variable steps
    variable mostListed
    histogram::Measure $base $spec $steps $mostListed
}

# The page's font is not known, so this is a guess on the wide side.
proc ::eventbase::cli::plots::TextWidth {text} {
    expr {[string length $text] * 13 / 2}
}

proc ::eventbase::cli::plots::Shape {kind place role bin {text ""}} {
    set class [dict get {selection mark  mark alert  rule rule  muted faint  text faint} $role]
    lassign $place x y right bottom
    if {$kind eq "text"} {
        return [Label $x [expr {$y + 4}] middle $text class $class]
    }
    Box $class $x $y [expr {$right - $x}] [expr {$bottom - $y}]
}

# Each bar links to the list of its occurrences, which the style sheet shows only while it is the
# page's target. The command, if any, gives more markup for the time of a bar's worst.
proc ::eventbase::cli::plots::LinkedHistogram {histogram {more ""}} {
    variable top
    variable height
    variable serial
    set size [list 500 [expr {$top + $height + 22}]]
    set layout [histogram::Layout $histogram [list 4 0 {*}$size] 16 [namespace which TextWidth]]
    set parts [lmap shape [dict get $layout shapes] {Shape {*}$shape}]
    set lists {}
    foreach bin [dict get $histogram bins] column [dict get $layout columns] {
        if {[dict get $bin count] == 0} continue
        set id bar[incr serial]
        set range [histogram::RangeOf $histogram $bin]
        lassign $column x y right bottom
        lappend parts [Element a [list href #$id] \
            [Element title {} [Escaped "[dict get $bin count] $range"]] \
            [Box column $x $y [expr {$right - $x}] [expr {$bottom - $y}]]]
        set worst [dict get $bin worst]
        lappend lists [Element div [list class occurrences id $id] [Element p {} \
                [Escaped "[histogram::Portion [llength $worst] [dict get $bin count]] $range:"]] \
            [Element ol {} {*}[lmap occurrence $worst {Item $histogram $occurrence}]] \
            [if {$more ne ""} {{*}$more [Seconds [dict get [lindex $worst 0] time]]}]]
    }
    # With the role of an image, its links would be hidden from a screen reader.
    string cat [Element svg [list viewBox "0 0 $size" width [lindex $size 0] \
        aria-label Histogram] {*}$parts] {*}$lists
}

proc ::eventbase::cli::plots::Item {histogram occurrence} {
    Element li [if {[histogram::IsOver $histogram [dict get $occurrence value]]} {
        list class alert
    }] [Escaped [histogram::Described $histogram $occurrence]]
}
