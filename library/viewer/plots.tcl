# A scene's plots, which lie below its rows, on the same axis, and do not scroll.
#
# A plot is a dict. Once it is measured, it has the command of its `series`, and that series' info.
# Until then, or if the log cannot give it, it has only a `title` and a `problem`.

::eventbase::Need rows viewer/scale viewer/plotprobe

namespace eval ::eventbase::timeline {
    variable lastSeries 0
}

# Returns a dict from each series to its plot. It polls. After an error, nothing is left of them.
proc ::eventbase::timeline::MeasurePlots {base specs} {
    variable lastSeries
    set measured {}
    try {
        foreach spec [::eventbase::Unique $specs] {
            set series [namespace current]::series[incr lastSeries]
            ::eventbase::Series $series $base $spec
            dict set measured $spec [dict replace [$series info] series $series problem ""]
        }
    } on error {message details} {
        DiscardPlots $measured
        if {[lindex [dict get $details -errorcode] 1] ne "CANCELLED"} {
            set message "cannot plot \"$spec\": $message"
        }
        return -options [dict remove $details -errorinfo] $message
    }
    return $measured
}

proc ::eventbase::timeline::UnmeasuredPlot {spec problem} {
    dict create series "" title $spec problem $problem
}

# A series may have gone with its base already.
proc ::eventbase::timeline::DiscardPlots {plots} {
    dict for {- plot} $plots {
        if {[namespace which [dict get $plot series]] ne ""} {
            rename [dict get $plot series] {}
        }
    }
}

oo::define ::eventbase::timeline::Scene {
    variable painter extent palette tops from to size geometry plots

    destructor {
        if {[info exists plots]} {
            DiscardPlots $plots
        }
    }

    method plots {} {
        return $plots
    }

    # Takes over the plots that have just been measured, and keeps the others that it still needs.
    method setPlots {specs {measured {}}} {
        set unused [dict merge $plots $measured]
        DiscardPlots [dict filter $plots script {spec -} {dict exists $measured $spec}]
        set plots {}
        foreach spec [::eventbase::Unique $specs] {
            dict set plots $spec [::eventbase::Get $unused $spec \
                [UnmeasuredPlot $spec "not yet measured"]]
            dict unset unused $spec
        }
        DiscardPlots $unused
        set geometry {}
    }

    method WholePlotsHeight {} {
        expr {[dict size $plots] * [my scaled 120]}
    }

    # How many plots are shown in the room that they share with the rows, and the height of each.
    method FitPlots {room} {
        set spare [expr {$room - [lindex $tops end]}]
        set most [expr {max($spare, $room * 3 / 5)}]
        set count [expr {min([dict size $plots], $most / [my scaled 56])}]
        list $count [expr {$count == 0 ? 0 :
            min($most / $count, [Clamp [expr {$spare / $count}] [my scaled 96] [my scaled 160]])}]
    }

    # The place of the plot at a height, or nothing.
    method PlotAt {y} {
        if {$y >= [my edge bottom] && $y < [my edge floor]} {
            expr {($y - [my edge bottom]) / [my edge plotHeight]}
        }
    }

    # Adds to a plot how it lies in the view: top, upper and lower (the y of its high and low ends),
    # its scale (low, high, ticks), the length of a load's slices, and `seen`, what it shows.
    method PlotInView {place} {
        set plot [lindex [dict values $plots] $place]
        set top [expr {[my edge bottom] + $place * [my edge plotHeight]}]
        set upper [expr {$top + [my scaled 28]}]
        set lower [expr {$top + [my edge plotHeight] - [my scaled 9]}]
        set plot [dict replace $plot top $top upper $upper lower $lower slice 0]
        if {[dict get $plot series] eq ""} {
            return $plot
        }
        set stretch [list [dict get $plot series] $from [expr {$from + [my span]}]]
        if {[dict get $plot shape] eq "shares"} {
            if {[dict get [$painter load {*}$stretch] changes] > [my pixels] / [my scaled 8]} {
                dict set plot slice [RoundStep [expr {[my span] * [my scaled 4] / [my pixels]}]]
            }
            set seen [$painter load {*}$stretch [dict get $plot slice]]
            set peak [dict get $seen peak]
            set range [list 0 [expr {$peak > 50 || $peak == 0 ? 100 : $peak}]]
        } else {
            set seen [$painter extremes {*}$stretch]
            set range [my RangeOfPlot $plot [dict get $seen least] [dict get $seen greatest]]
        }
        set steps [expr {max(1, ($lower - $upper) / [my scaled 15])}]
        lassign [Scale [dict get $plot kind] {*}$range $steps [dict get $extent timed]] \
            low high ticks
        dict replace $plot seen $seen low $low high $high ticks $ticks
    }

    # Takes in 0 and the limit, unless that would flatten the values.
    method RangeOfPlot {plot least greatest} {
        set limit [dict get $plot limit]
        if {$greatest eq ""} {
            return [list 0 [expr {$limit eq "" ? 0 : $limit}]]
        }
        if {$limit ne "" && $limit <= 8 * $greatest} {
            set greatest [expr {max($greatest, $limit)}]
        }
        if {[dict get $plot shape] eq "stems" || [dict get $plot kind] eq "count"
                || $least < 0.6 * $greatest && $least > 0} {
            return [list [expr {min($least, 0)}] [expr {max($greatest, 0)}]]
        }
        list $least $greatest
    }

    # Must agree with generic/timeline/series/chart.c.
    method YOfValue {plot value} {
        lassign [lmap key {low high upper lower} {dict get $plot $key}] low high upper lower
        set share [expr {($value / 2.0 - $low / 2.0) / ($high / 2.0 - $low / 2.0)}]
        expr {$lower - int([Clamp $share 0 1] * ($lower - $upper) + 0.5)}
    }

    method ValueOfPlot {plot value} {
        ValueText [dict get $plot kind] $value [dict get $extent timed]
    }

    method DrawPlots {} {
        for {set place 0} {$place < [my edge plotCount]} {incr place} {
            set plot [my PlotInView $place]
            set top [dict get $plot top]
            $painter clip [list 0 $top [lindex $size 0] [expr {$top + [my edge plotHeight]}]]
            my Fill 0 $top [lindex $size 0] [expr {$top + [my scaled 20]}] heading
            my Fill 0 $top [lindex $size 0] [expr {$top + 1}] rule
            my DrawPlotHeading $plot [expr {$place + 1 < [my edge plotCount] ? 0 :
                [dict size $plots] - $place - 1}]
            if {[dict get $plot series] ne ""} {
                my DrawChart $plot
            }
        }
    }

    method DrawChart {plot} {
        set left [my edge left]
        set right [my edge right]
        foreach {value -} [dict get $plot ticks] {
            set y [my YOfValue $plot $value]
            my Fill $left $y $right [expr {$y + 1}] [expr {$value == 0 ? "rule" : "grid"}]
        }
        set ink [expr {[dict get $plot shape] eq "shares" ? [dict get $palette looks running] :
            [dict get $palette series]}]
        set box [list $left [dict get $plot upper] $right [expr {[dict get $plot lower] + 1}]]
        $painter chart $box [dict get $plot series] $from [expr {$from + [my span]}] \
            {*}[lmap key {low high slice} {dict get $plot $key}] $ink [dict get $palette deadline]
        my DrawScaleLabels $plot [my DrawLimit $plot]
    }

    # Returns the label of the limit's line, if it has one, as DrawScaleLabels takes it.
    method DrawLimit {plot} {
        set limit [dict get $plot limit]
        if {$limit eq "" || $limit > [dict get $plot high]} return
        set y [my YOfValue $plot $limit]
        set right [my edge right]
        set dash [my scaled 7]
        set below [expr {$y + [my scaled 1]}]
        for {set x [my edge left]} {$x < $right} {incr x [expr {$dash * 12 / 7}]} {
            my Fill $x $y [expr {min($x + $dash, $right)}] $below deadline
        }
        set label [my ValueOfPlot $plot $limit]
        if {[my Width "deadline $label"] <= [my edge left] - [my scaled 10]} {
            set label "deadline $label"
        }
        list $limit $label deadline
    }

    # The limit comes first, and then the scale's ends. A label whose place is taken is left out.
    method DrawScaleLabels {plot labels} {
        set ticks [dict get $plot ticks]
        foreach {value label} [concat [lrange $ticks end-1 end] [lrange $ticks 0 end-2]] {
            lappend labels $value $label muted
        }
        set right [expr {[my edge left] - [my scaled 6]}]
        set taken {}
        foreach {value label role} $labels {
            set y [my YOfValue $plot $value]
            set distances [lmap other $taken {expr {abs($y - $other)}}]
            if {[tcl::mathfunc::min Inf {*}$distances] >= [my scaled 15]} {
                lappend taken $y
                set label [my Fit $label [expr {$right - [my scaled 4]}]]
                my Text [expr {$right - [my Width $label]}] $y $role $label
            }
        }
    }

    # What the plot shows in the view, as a flat list of colours' roles and texts.
    method PlotFacts {plot} {
        if {[dict get $plot series] eq ""} {
            return [list caveat [dict get $plot problem]]
        }
        set seen [dict get $plot seen]
        if {[dict get $plot shape] eq "shares"} {
            if {[dict get $seen unknown] == 100} return
            set text "[expr {[dict get $seen unknown] >= 0.05 ? "at least " : ""}][my ValueOfPlot \
                $plot [dict get $seen busy]] in view"
            if {[dict get $plot slice] > 0} {
                append text ", in slices of [ValueText duration [dict get $plot slice] 1]"
            }
            return [list muted $text]
        }
        set words [if {[dict get $plot shape] ne "steps"} {list "[dict get $seen count] in view"}]
        if {[dict get $seen greatest] ne ""} {
            lappend words "greatest [expr {[dict get $seen isAtLeast] ? "at least " : ""}][my \
                ValueOfPlot $plot [dict get $seen greatest]]"
        }
        set facts [list muted [join $words ", "]]
        set limit [dict get $plot limit]
        if {[set misses [dict get $seen misses]] > 0} {
            lappend facts deadline "$misses [expr {$misses == 1 ? "miss" : "misses"}]"
        }
        if {$limit ne "" && $limit > [dict get $plot high]} {
            lappend facts muted "the deadline, [my ValueOfPlot $plot $limit], is above the scale"
        }
        return $facts
    }

    method DrawPlotHeading {plot hiddenCount} {
        set words [list text [dict get $plot title]]
        if {$hiddenCount > 0} {
            lappend words caveat "no room for [::eventbase::Plural $hiddenCount {more plot}]"
        }
        lappend words {*}[my PlotFacts $plot] caveat [FirstCaveat $plot]
        set x [my scaled 8]
        foreach {role text} $words {
            set text [Shortened [namespace code {my Width}] [OneLine $text] \
                [expr {[my edge right] - $x}]]
            my Text $x [expr {[dict get $plot top] + [my scaled 10]}] $role $text
            incr x [expr {$text eq "" ? 0 : [my Width $text] + [my scaled 14]}]
        }
    }
}
