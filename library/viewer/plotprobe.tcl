# What a scene's plots show at a place, for a tooltip, a click or `identify`.

oo::define ::eventbase::timeline::Scene {
    variable painter extent plots

    # The point that is drawn nearest to a place, if one is within a few pixels to either side.
    method PointNear {plot x y} {
        lassign [lmap key {low high upper lower} {dict get $plot $key}] low high upper lower
        set share [Clamp [expr {double($lower - $y) / ($lower - $upper)}] 0 1]
        set value [expr {$low * (1 - $share) + $high * $share}]
        set last [expr {min($x + [my scaled 5], [my edge right] - 1)}]
        lassign {{} Inf} nearest shortest
        for {set at [expr {max($x - [my scaled 5], [my edge left])}]} {$at <= $last} {incr at} {
            set start [my timeAt $at]
            set stop [expr {[my timeAt [expr {$at + 1}]] + ($at + 1 == [my edge right])}]
            set point [$painter nearestPoint [dict get $plot series] $start \
                [expr {max($stop, $start + 1)}] $value]
            if {$point eq "" || [dict get $plot shape] eq "steps" && [dict get $point seq] eq ""} {
                continue
            }
            set distance [expr {hypot($at - $x,
                [my YOfValue $plot [::eventbase::Either [dict get $point value] $high]] - $y)}]
            if {$distance < $shortest} {
                lassign [list $point $distance] nearest shortest
            }
        }
        return $nearest
    }

    # What a plot shows at a place: its `spec`, the `point` that is near, a `value`, and the `lines`
    # of a tooltip. Nothing if there is no plot.
    method ProbePlot {x y time} {
        if {[set place [my PlotAt $y]] eq ""} return
        set plot [my PlotInView $place]
        set found [dict create spec [lindex [dict keys $plots] $place] point {} value {} \
            kind [::eventbase::Get $plot kind]]
        if {$time eq "" || [dict get $plot series] eq ""
                || $y < [dict get $plot top] + [my scaled 20]} {
            return [dict replace $found lines [::eventbase::NonEmpty [list [dict get $plot title] \
                [dict get $plot problem] \
                {*}[lmap text [CaveatsOfSeries $plot] {string cat "Caveat: " $text}]]]]
        }
        set stop [expr {max([my timeAt [expr {$x + 1}]], $time + 1)}]
        set here [$painter seriesAt [dict get $plot series] $time $stop]
        set point [if {[dict get $plot shape] ne "shares"} {my PointNear $plot $x $y}]
        if {$point ne ""} {
            set said [my DescribePoint $plot $point]
        } elseif {$stop <= [dict get $plot from] || $time > [dict get $plot to]} {
            set said {lines {{not measured here}}}
        } elseif {[dict get $here gap] ne ""} {
            set said [list lines [list "unknown: a gap in the log ([dict get $here gap])"]]
        } elseif {[dict get $plot shape] eq "shares"} {
            set said [my DescribeLoad $plot $time $stop]
        } elseif {[dict get $plot shape] eq "steps" && [dict get $here point] ne ""} {
            set said [my DescribePoint $plot [dict get $here point]]
        } else {
            set said [list lines [list [Instant $time [dict get $extent timed]]]]
        }
        dict merge $found $said [list point $point \
            lines [list [dict get $plot title] {*}[dict get $said lines]]]
    }

    method DescribePoint {plot point} {
        set isStep [expr {[dict get $plot shape] eq "steps"}]
        set value [dict get $point value]
        if {$value eq ""} {
            set text [expr {$isStep ? "unknown" : "a release that was lost"}]
        } elseif {[dict get $plot kind] eq "bytes"} {
            set text "$value B"
        } else {
            set text [my ValueOfPlot $plot $value]
        }
        if {[dict get $point isAtLeast]} {
            set text "at least $text[expr {$isStep ? "" : " (not seen to end)"}]"
        }
        if {[dict get $point isMiss] && $value ne ""} {
            append text ", [my ValueOfPlot $plot [expr {$value - [dict get $plot limit]}]] late"
        }
        list value $value lines [list $text [string trim "[expr {$isStep ? "since" : "at"}]\
            [Instant [dict get $point time] [dict get $extent timed]]  [dict get $point context]"]]
    }

    method DescribeLoad {plot start stop} {
        if {[set length [dict get $plot slice]] > 0} {
            set start [expr {$start - $start % $length}]
            set stop [expr {min($start + $length, 2**63 - 1)}]
        }
        set load [$painter load [dict get $plot series] $start $stop]
        set unknown [dict get $load unknown]
        if {$unknown == 100} {
            return {lines {{unknown: the log does not show what ran}}}
        }
        set text [my ValueOfPlot $plot [dict get $load busy]]
        if {$unknown > 0} {
            append text ", and [my ValueOfPlot $plot $unknown] unknown"
        }
        list value [dict get $load busy] lines [list $text "in the [ValueText duration \
            [expr {[dict get $load to] - [dict get $load from]}] 1] from\
            [Instant [dict get $load from] 1]"]
    }
}
