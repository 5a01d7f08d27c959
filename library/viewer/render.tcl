# Draws a scene. Texts are not drawn but listed, each as {left middle colour text}, so that the
# widget can draw them in the screen's font. No two texts overlap.

proc ::eventbase::timeline::OneLine {text} {
    string map {\n " " \t " "} $text
}

oo::define ::eventbase::timeline::Scene {
    variable painter extent contexts settings palette rows tops rowOfContext
    variable from to scroll size geometry marks selection cursor measure widths texts

    # Returns the texts. The painter holds the picture until it is told to finish.
    method render {{markers {}}} {
        set texts {}
        $painter begin {*}$size [dict get $palette paper]
        my DrawBands
        $painter clip [list 0 [my edge top] [lindex $size 0] [my edge bottom]]
        my DrawRowHeads
        $painter clip [list 0 0 {*}$size]
        my DrawAxis
        my DrawPlots
        set captions [my DrawRanges]
        my DrawRows $markers
        my DrawCursorAndCaptions $captions
        $painter clip [list 0 0 {*}$size]
        if {[dict get $settings overview]} {
            my DrawOverview
        }
        my DrawLegend
        return $texts
    }

    # Returns the bytes of a PPM file, with the texts in the built-in font.
    method renderWithText {{markers {}}} {
        my edge left
        my indexGroups [my extent events]
        set saved [list $measure $widths]
        lassign [list [list $painter measure] {}] measure widths
        try {
            foreach text [my render $markers] {
                $painter text {*}$text
            }
        } finally {
            lassign $saved measure widths
        }
        $painter finish
    }

    method color {role} {
        dict get $palette $role
    }

    method Fill {left top right bottom role {opacity 255}} {
        $painter fill [list $left $top $right $bottom] [dict get $palette $role] $opacity
    }

    method Text {left middle role text} {
        set reach [my scaled 7]
        if {$text ne "" && $left >= 0 && $left + [my Width $text] <= [lindex $size 0]
                && $middle + $reach <= [lindex $size 1]} {
            lappend texts [list $left $middle [dict get $palette $role] $text]
        }
    }

    # Drops the middle of a text that is too wide, since names often differ only at the end.
    method Fit {text room} {
        set width [my Width $text]
        if {$width <= $room} {
            return $text
        }
        for {set kept [expr {[string length $text] * $room / $width}]} {$kept > 2} {incr kept -1} {
            set tail [expr {$kept / 2}]
            set short [string range $text 0 $kept-[expr {$tail + 1}]]…
            append short [string range $text end-[expr {$tail - 1}] end]
            if {[my Width $short] <= $room} {
                return $short
            }
        }
    }

    method IsInRows {middle} {
        set reach [my scaled 8]
        expr {$middle - $reach >= [my edge top] && $middle + $reach <= [my edge bottom]}
    }

    method DrawBands {} {
        lassign $size width height
        set top [my edge top]
        set bottom [my edge floor]
        my Fill 0 0 $width $top band
        my Fill 0 [expr {$top - 1}] $width $top rule
        my Fill 0 $bottom $width $height band
        my Fill 0 $bottom $width [expr {$bottom + 1}] rule
    }

    method DrawRowHeads {} {
        set margin [my scaled 8]
        set right [expr {[my edge left] - $margin}]
        set width [lindex $size 0]
        set index [lsearch -integer -bisect $tops $scroll]
        for {} {$index < [llength $rows] && [my RowTop $index] < [my edge bottom]} {incr index} {
            lassign [lindex $rows $index] kind subject height
            set top [my RowTop $index]
            set bottom [expr {$top + $height}]
            if {$kind eq "context" && $subject eq [lindex $cursor 1]} {
                my Fill 0 $top $width $bottom focus
            } elseif {$kind in {heading folded}} {
                my DrawHeading $top $bottom [expr {$kind eq "folded"}]
            } elseif {$index % 2} {
                my Fill 0 $top $width $bottom stripe
            }
            if {$kind eq "cpu" && [lindex $rows $index+1 0] ne "cpu"} {
                my Fill 0 [expr {$bottom - 1}] $width $bottom rule
            }
            set middle [expr {$top + [my scaled [expr {$kind in {cpu calls} ? 13 : 15}]]}]
            if {[my IsInRows $middle]} {
                lassign [my Title_$kind $subject] name remark
                set left [expr {$right - [my Width $remark]}]
                set start [expr {$margin + [my Indent $kind $subject]}]
                set room [expr {$left - $start - [my scaled 4]}]
                my Text $start $middle text [my Fit $name $room]
                my Text [expr {$room > 0 ? $left : -1}] $middle muted $remark
            }
        }
    }

    method DrawAxis {} {
        set left [my edge left]
        set top [my edge axis]
        set middle [expr {($top + [my edge lane]) / 2}]
        set gap [my scaled 4]
        lassign [Ticks $from $to [expr {max(1, [my pixels] / [my scaled 90])}] \
            [dict get $extent timed]] origin ticks
        if {![dict get $extent timed]} {
            set origin step
        }
        my Text [expr {$left - 2 * $gap - [my Width $origin]}] $middle text $origin
        set free 0
        foreach {time label} $ticks {
            set x [my xOf $time]
            my Fill $x [expr {$top + $gap}] [expr {$x + 1}] [my edge top] rule
            my Fill $x [my edge top] [expr {$x + 1}] [my edge floor] grid
            if {$x >= $free} {
                my Text [expr {$x + $gap}] $middle muted $label
                set free [expr {$x + [my Width $label] + $gap}]
            }
        }
        my Fill [expr {$left - 1}] $top $left [my edge floor] rule
    }

    method DrawRows {markers} {
        set area [lmap side {left top right bottom} {my edge $side}]
        set margin [my scaled 4]
        $painter clip $area
        foreach {box text} [$painter plot $area $scroll $from [expr {$from + [my span]}]] {
            lassign $box left top right bottom
            set middle [expr {($top + $bottom) / 2}]
            if {[my IsInRows $middle]} {
                my Text [expr {$left + $margin}] $middle onBar \
                    [my Fit $text [expr {$right - $left - 2 * $margin}]]
            }
        }
        $painter signs {*}$markers
    }

    method overviewX {time} {
        expr {[my edge left] + $time * [my pixels] / max(1, [dict get $extent end])}
    }

    method DrawOverview {} {
        set left [my edge left]
        set right [my edge right]
        set top [my scaled 5]
        set bottom [expr {[my edge axis] - [my scaled 3]}]
        my Text [my scaled 8] [expr {($top + $bottom) / 2}] muted \
            [my Fit "Whole log" [expr {$left - [my scaled 12]}]]
        my Fill $left $top $right $bottom paper
        $painter overview [list $left $top $right $bottom]
        dict for {id mark} $marks {
            my Fill [my overviewX [dict get $mark from]] $top \
                [expr {min([my overviewX [dict get $mark to]], $right) + [my scaled 2]}] \
                [expr {$top + [my scaled 3]}] [MarkRole $mark]
        }
        set line [my scaled 2]
        set start [expr {min([my overviewX $from], $right - $line)}]
        set stop [expr {max([my overviewX $to], $start + $line)}]
        my Fill $left $top $start $bottom band 140
        my Fill $stop $top $right $bottom band 140
        foreach box [list [list $start $top [expr {$start + $line}] $bottom] \
                [list [expr {$stop - $line}] $top $stop $bottom] \
                [list $start [expr {$top - $line}] $stop $top] \
                [list $start $bottom $stop [expr {$bottom + $line}]]] {
            my Fill {*}$box selection
        }
    }
}
