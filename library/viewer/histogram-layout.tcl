# What a histogram shows and where, for the widget, `export png` and the report alike.
#
# A histogram is a dict: title kind limit count caveats isTimed isWhole bins, and perhaps view. A
# bin is a dict: low high count over worst. The last is a list of occurrences, each a dict: time
# value context length, and perhaps seq. Times and durations are whole nanoseconds.

::eventbase::Need rows viewer/axis viewer/scale

namespace eval ::eventbase::histogram {
    namespace path {::eventbase::timeline ::eventbase}
}

# It polls. Each bin keeps its `mostKept` worst occurrences. Two times confine it to a view.
proc ::eventbase::histogram::Measure {base spec steps mostKept {view {}}} {
    set isTimed [expr {[dict get [$base info] clock] eq "timer"}]
    dict merge {*}[Histogram $base $spec $steps $mostKept {*}[lmap time $view {Seconds $time}]] \
        [list isTimed $isTimed view $view]
}

# In at most four characters.
proc ::eventbase::histogram::Brief {count} {
    expr {$count < 10000 ? $count : $count < 999500 ? "[expr {round($count / 1e3)}]k" :
        $count < 9950000 ? "[format %.1fM [expr {$count / 1e6}]]" : "[expr {round($count / 1e6)}]M"}
}

# With every digit, so that no two edges read alike.
proc ::eventbase::histogram::Exactly {histogram value} {
    set kind [dict get $histogram kind]
    if {$kind ne "duration" || $value == 0} {
        return $value[Get {percent % bytes " B"} $kind]
    } elseif {![dict get $histogram isTimed]} {
        return "[format %.15g [expr {$value / 1e9}]] steps"
    }
    string cat [expr {$value < 0 ? "-" : ""}] \
        [string map {us µs} [InLargestUnit [expr {abs($value)}]]]
}

proc ::eventbase::histogram::Readably {histogram value} {
    set kind [dict get $histogram kind]
    if {$kind eq "duration" && $value > 0} {
        return [Duration $value [dict get $histogram isTimed]]
    }
    Exactly $histogram [expr {$kind eq "percent" ? [format %.3g $value] : $value}]
}

proc ::eventbase::histogram::HoldsOneValue {histogram bin} {
    expr {[dict get $histogram isWhole] && [dict get $bin high] - [dict get $bin low] == 1}
}

# As "from 1 ms to 2 ms".
proc ::eventbase::histogram::RangeOf {histogram bin} {
    set low [Exactly $histogram [dict get $bin low]]
    if {[HoldsOneValue $histogram $bin]} {
        return "of $low"
    }
    return "from $low to [Exactly $histogram [dict get $bin high]]"
}

proc ::eventbase::histogram::Described {histogram occurrence} {
    dict with occurrence {}
    string trimright "[Readably $histogram $value] at\
        [Instant $time [dict get $histogram isTimed]]  $context"
}

# As "The worst 100 of 2,500".
proc ::eventbase::histogram::Portion {listed count} {
    expr {$listed < $count ? "The worst $listed of [WithCommas $count]" :
        $count > 1 ? "All [WithCommas $count]" : "One"}
}

proc ::eventbase::histogram::LimitName {histogram} {
    expr {[dict get $histogram kind] eq "duration" ? "deadline" : "limit"}
}

proc ::eventbase::histogram::IsOver {histogram value} {
    expr {[dict get $histogram limit] ne "" && $value > [dict get $histogram limit]}
}

proc ::eventbase::histogram::Tally {histogram} {
    set count [Sum count [dict get $histogram bins]]
    set text "[WithCommas $count] [expr {$count == 1 ? "value" : "values"}]"
    if {[llength [Get $histogram view]] > 0} {
        append text " in view"
    }
    if {[set over [Sum over [dict get $histogram bins]]] > 0} {
        append text ", [WithCommas $over] over the [LimitName $histogram]"
    }
    if {[set others [expr {[dict get $histogram count] - $count}]] > 0} {
        append text "; [WithCommas $others] unknown"
    }
    return $text
}

# Lays a histogram out in a box, for text of that height, whose width the command gives. Returns a
# dict of `columns`, a box for each bin, and `shapes`. A shape is {box BOX ROLE BIN} or
# {text {CENTER MIDDLE} ROLE BIN TEXT}, where ROLE is a palette's colour and BIN may be empty.
proc ::eventbase::histogram::Layout {histogram box line measure} {
    lassign $box left top right bottom
    set frame [dict create line $line measure $measure left $left right $right]
    set shapes {}
    if {[dict get $histogram title] ne ""} {
        lappend shapes {*}[Heading $histogram $frame [expr {$top + $line / 2}]]
        incr top [expr {$line * 5 / 4}]
    }
    if {[set caveat [FirstCaveat $histogram]] ne ""} {
        incr bottom -$line
        lappend shapes [Phrase $frame $left [expr {$bottom + $line / 2}] muted $caveat]
    }
    set bins [dict get $histogram bins]
    if {[llength $bins] == 0} {
        lappend shapes [Phrase $frame $left [expr {$top + $line}] muted \
            [expr {[dict get $histogram count] > 0 ? "No value is known." : "There are none."}]]
        return [dict create columns {} shapes $shapes]
    }
    set margin [expr {min($line, ($right - $left) / 8)}]
    set step [expr {max(1, min(4 * $line, ($right - $left - 2 * $margin) / [llength $bins]))}]
    set lane [expr {[dict get $histogram limit] eq "" ? 0 : $line}]
    set floor [expr {max($top + $lane + $line, $bottom - $line * 5 / 4)}]
    set frame [dict replace $frame first [expr {$left + $margin}] step $step floor $floor \
        ceiling [expr {$top + $lane + $line}]]
    set x [dict get $frame first]
    set columns [lmap - $bins {list $x [expr {$top + $lane}] [incr x $step] $floor}]
    dict create columns $columns shapes [concat $shapes [Axis $histogram $frame] \
        [LimitMark $histogram $frame $top] [Bars $bins $frame]]
}

# A text that starts at `x`, and ends within the frame.
proc ::eventbase::histogram::Phrase {frame x middle role text} {
    dict with frame {}
    set text [Shortened $measure $text [expr {$right - $x}]]
    list text [list [expr {$x + [{*}$measure $text] / 2}] $middle] $role "" $text
}

proc ::eventbase::histogram::Heading {histogram frame middle} {
    dict with frame {}
    set title [dict get $histogram title]
    list [Phrase $frame $left $middle text $title] [Phrase $frame \
        [expr {$left + [{*}$measure $title] + $line / 2}] $middle muted [Tally $histogram]]
}

# Bars have a least height, since one outlier among millions is what matters most.
proc ::eventbase::histogram::Bars {bins frame} {
    dict with frame {}
    set tallest [tcl::mathfunc::max {*}[Column count $bins]]
    set least [expr {max(2, $line / 5)}]
    set gap [expr {$step > 3 ? max(1, $line / 16) : 0}]
    set shapes {}
    set index -1
    foreach bin $bins {
        set x [expr {$first + [incr index] * $step}]
        set over [dict get $bin over]
        set count [dict get $bin count]
        set y $floor
        foreach part [list [expr {$count - $over}] $over] role {selection mark} {
            if {$part == 0} continue
            set rise [expr {max($least, ($floor - $ceiling) * $part / $tallest)}]
            lappend shapes [list box [list [expr {$x + $gap}] [expr {$y - $rise}] \
                [expr {$x + $step - $gap}] $y] $role $index]
            incr y -$rise
        }
        if {$count > 0 && [{*}$measure [Brief $count]] <= $step} {
            lappend shapes [list text [list [expr {$x + $step / 2}] [expr {$y - $line / 2}]] \
                muted $index [Brief $count]]
        }
    }
    return $shapes
}

# Labels every so many edges, or the middle of bins that hold one value each.
proc ::eventbase::histogram::Axis {histogram frame} {
    dict with frame {}
    set bins [dict get $histogram bins]
    set areSingle [HoldsOneValue $histogram [lindex $bins end]]
    set edges [Column low $bins]
    if {!$areSingle} {
        lappend edges [dict get [lindex $bins end] high]
    }
    set labels [lmap edge $edges {Exactly $histogram $edge}]
    set widths [lmap label $labels {{*}$measure $label}]
    set every [expr {([tcl::mathfunc::max {*}$widths] + $line / 2) / $step + 1}]
    set shapes [list [list box [list $first $floor [expr {$first + [llength $bins] * $step}] \
        [expr {$floor + 1}]] rule ""]]
    set free $left
    for {set index 0} {$index < [llength $labels]} {incr index $every} {
        set x [expr {$first + $index * $step + $areSingle * $step / 2}]
        set half [expr {([lindex $widths $index] + 1) / 2}]
        set center [Clamp $x [expr {$left + $half}] [expr {$right - $half}]]
        if {$center - $half < $free} continue
        set free [expr {$center + $half + $line / 4}]
        lappend shapes \
            [list box [list $x $floor [expr {$x + 1}] [expr {$floor + $line / 4}]] rule ""] \
            [list text [list $center [expr {$floor + $line * 3 / 4}]] muted "" \
                [lindex $labels $index]]
    }
    return $shapes
}

# A limit beyond the bins has no line, and its label points the way.
proc ::eventbase::histogram::LimitMark {histogram frame top} {
    dict with frame {}
    if {[set limit [dict get $histogram limit]] eq ""} return
    set bins [dict get $histogram bins]
    set label "[LimitName $histogram] [Exactly $histogram $limit]"
    set index [lsearch -real -bisect [Column low $bins] $limit]
    set shapes {}
    if {$index < 0} {
        lassign [list $left "< $label"] x label
    } elseif {$limit > [dict get [lindex $bins end] high]} {
        lassign [list $right "$label >"] x label
    } else {
        lassign [dict values [dict filter [lindex $bins $index] key low high]] low high
        set x [expr {$first + round($step * ($index + double($limit - $low) / ($high - $low)))}]
        lappend shapes [list box [list $x [expr {$top + $line}] [expr {$x + max(1, $line / 12)}] \
            $floor] mark ""]
    }
    set width [{*}$measure $label]
    lappend shapes [Phrase $frame [Clamp [expr {$x - $width / 2}] $left [expr {$right - $width}]] \
        [expr {$top + $line / 2}] mark $label]
}
