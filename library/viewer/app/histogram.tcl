# A histogram of occurrences. A click on a bar goes to its longest occurrence.

namespace eval ::eventbase::viewer::histogram {
    variable canvas
    variable title ""
    variable ends {}
    # For each bar, its height and the script that a click on it runs.
    variable bars {}
    variable binCount 40
}

proc ::eventbase::viewer::histogram::build {path} {
    variable canvas [canvas $path -width 230p -height 60p -highlightthickness 0]
    bind $canvas <Configure> [namespace code Draw]
    bind $canvas <<ThemeChanged>> [namespace code Draw]
    bind $canvas <Button-1> [namespace code {Click %x}]
    return $canvas
}

# `newEnds` are the labels at the left and right ends of the axis.
proc ::eventbase::viewer::histogram::showBars {newTitle {newEnds {}} {newBars {}}} {
    variable title $newTitle
    variable ends $newEnds
    variable bars $newBars
    Draw
}

# Counts the rows by a column of durations. The command is called with a row.
proc ::eventbase::viewer::histogram::show {name rows column command} {
    variable binCount
    set rows [lmap row $rows {
        if {[dict get $row $column] eq ""} continue
        set row
    }]
    if {[llength $rows] == 0} {
        return [showBars "$name: none"]
    }
    set values [lmap row $rows {dict get $row $column}]
    set least [tcl::mathfunc::min {*}$values]
    set most [tcl::mathfunc::max {*}$values]
    set perSecond [expr {$most > $least ? $binCount / ($most - $least) : 0}]
    set counts [lrepeat $binCount 0]
    set longest [lrepeat $binCount {-1 {}}]
    foreach value $values row $rows {
        set bin [expr {min(int(($value - $least) * $perSecond), $binCount - 1)}]
        lset counts $bin [expr {[lindex $counts $bin] + 1}]
        if {$value > [lindex $longest $bin 0]} {
            lset longest $bin [list $value $row]
        }
    }
    showBars "$name, [Count [llength $rows] time]" \
        [list [table::readable duration $least] [table::readable duration $most]] \
        [lmap count $counts worst $longest {
            list $count [if {$count} {list {*}$command [lindex $worst 1]}]
        }]
}

proc ::eventbase::viewer::histogram::Area {} {
    variable canvas
    set margin [winfo pixels . 6p]
    set line [expr {[font metrics TkDefaultFont -linespace] + $margin}]
    list $margin $line [expr {[winfo width $canvas] - $margin}] \
        [expr {[winfo height $canvas] - $line}]
}

# Bars have a minimum height, since one outlier among thousands is what matters most.
proc ::eventbase::viewer::histogram::Draw {} {
    variable canvas
    variable title
    variable ends
    variable bars
    lassign [Area] left top right bottom
    $canvas delete all
    $canvas configure -background [theme::color field]
    set ink [list -fill [theme::color muted] -font TkDefaultFont]
    $canvas create text $left 2p -anchor nw -text $title {*}$ink -tags title \
        -width [expr {[llength $bars] ? 0 : $right - $left}]
    if {[llength $bars] == 0 || $bottom <= $top} return
    set tallest [tcl::mathfunc::max 1e-9 {*}[lmap bar $bars {lindex $bar 0}]]
    set width [expr {double($right - $left) / [llength $bars]}]
    set x $left
    foreach bar $bars {
        set height [expr {max([lindex $bar 0] * ($bottom - $top) / $tallest, [winfo pixels . 2p])}]
        if {[lindex $bar 0] > 0} {
            $canvas create rectangle $x [expr {$bottom - $height}] [expr {$x + $width - 1}] \
                $bottom -fill [theme::color accent] -width 0 -tags bar
        }
        set x [expr {$x + $width}]
    }
    $canvas create line $left $bottom $right $bottom -fill [theme::color rule]
    foreach x [list $left $right] anchor {nw ne} text $ends {
        $canvas create text $x [expr {$bottom + 2}] -anchor $anchor -text $text {*}$ink
    }
}

proc ::eventbase::viewer::histogram::Click {x} {
    variable bars
    lassign [Area] left - right
    if {$right > $left && [HasLog]} {
        uplevel #0 [lindex $bars [expr {($x - $left) * [llength $bars] / ($right - $left)}] 1]
    }
}
