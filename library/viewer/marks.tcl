# Draws a scene's marks, selection and cursor, with their captions in the lane below the axis. A
# caption is a list: the left and right of what it names, a role in the palette, and a text.
#
# A mark whose style is release, deadline or end is a milestone of a job. The captions of the latest
# three milestones move aside for each other. Any other caption is left out if its place is taken.

proc ::eventbase::timeline::MarkRole {mark} {
    set style [::eventbase::Get $mark style plain]
    expr {$style eq "plain" ? "mark" : $style}
}

# Moves boxes apart so that none overlap and all lie between two edges. Takes the left and the width
# of each, from left to right, and returns the new lefts. Boxes that collide share the move.
proc ::eventbase::timeline::Spread {boxes gap least most} {
    # A cluster is its left, its width, its number of boxes, and the sum of the lefts that they ask
    # of the cluster.
    set clusters {}
    foreach {wish width} $boxes {
        set count 1
        while 1 {
            set left [Clamp [expr {$wish / $count}] $least [expr {$most - $width}]]
            lassign [lindex $clusters end] otherLeft otherWidth otherCount otherWish
            if {$otherLeft eq "" || $otherLeft + $otherWidth + $gap <= $left} break
            set clusters [lrange $clusters 0 end-1]
            incr wish [expr {$otherWish - $count * ($otherWidth + $gap)}]
            incr width [expr {$otherWidth + $gap}]
            incr count $otherCount
        }
        lappend clusters [list $left $width $count $wish]
    }
    set lefts {}
    foreach cluster $clusters {
        lassign $cluster left - count
        while {[incr count -1] >= 0} {
            set width [lindex $boxes [expr {2 * [llength $lefts] + 1}]]
            lappend lefts $left
            incr left [expr {$width + $gap}]
        }
    }
    return $lefts
}

proc ::eventbase::timeline::IsFree {taken left right} {
    foreach {otherLeft otherRight} $taken {
        if {$left < $otherRight && $otherLeft < $right} {
            return 0
        }
    }
    return 1
}

oo::define ::eventbase::timeline::Scene {
    variable extent from to marks selection cursor

    method ClipBelowAxis {} {
        $painter clip [lmap side {left lane right floor} {my edge $side}]
    }

    # The selection and the plain marks go behind the bars. Returns their captions, by precedence.
    method DrawRanges {} {
        set captions {}
        my ClipBelowAxis
        if {$selection ne ""} {
            lassign $selection start stop
            lappend captions [my DrawRange $start $stop "" selection \
                [Duration [expr {$stop - $start}] [dict get $extent timed]]]
        }
        foreach mark [lreverse [dict values $marks]] {
            if {[MarkRole $mark] eq "mark"} {
                lappend captions [my DrawRange {*}[lmap key {from to context} {
                    dict get $mark $key
                }] mark [dict get $mark text]]
            }
        }
        return $captions
    }

    method DrawCursorAndCaptions {captions} {
        my ClipBelowAxis
        if {$cursor ne ""} {
            set time [lindex $cursor 0]
            lappend captions [my DrawRange $time $time "" cursor \
                [Instant $time [dict get $extent timed]]]
        }
        lassign [my DrawMilestones] latest earlier
        if {[llength $latest] && [lindex $captions 0 2] eq "selection"} {
            lappend latest [lindex $captions 0]
            set captions [lrange $captions 1 end]
        }
        set taken [my DrawSideBySide $latest]
        foreach caption [::eventbase::NonEmpty [concat $captions $earlier]] {
            my DrawIfFree taken {*}$caption
        }
    }

    # Returns the captions of the latest mark of each style, in the order of time, and those of the
    # others. While the view shows any of the job, a milestone out of sight is named at the edge.
    method DrawMilestones {} {
        lassign {} latest earlier
        foreach mark [lreverse [dict values $marks]] {
            set role [MarkRole $mark]
            if {$role eq "mark"} continue
            set caption [my DrawMilestone $mark $role]
            if {[dict exists $latest $role]} {
                lappend earlier $caption
            } else {
                dict set latest $role [list [dict get $mark from] [dict get $mark text] $role \
                    $caption]
            }
        }
        set latest [lsort -integer -index 0 [lreverse [dict values $latest]]]
        if {[llength $latest] == 0} {
            return
        }
        set isNear [expr {[lindex $latest 0 0] <= $to && [lindex $latest end 0] >= $from}]
        list [lmap entry $latest {
            lassign $entry time text role caption
            set x [my xOf $time]
            if {$text eq "" || $caption eq "" && !$isNear} continue
            expr {$caption ne "" ? $caption :
                [list $x $x $role [expr {$time < $from ? "< $text" : "$text >"}]]}
        }] $earlier
    }

    # A line across all rows, over the bars, and thicker on the row of the mark's context. A
    # deadline's is dashed. Returns the caption, if the mark is in view.
    method DrawMilestone {mark role} {
        set start [dict get $mark from]
        set stop [dict get $mark to]
        if {$stop > $start} {
            return [my DrawRange $start $stop [dict get $mark context] $role [dict get $mark text]]
        } elseif {$start < $from || $start > $to} {
            return
        }
        set line [my scaled 1]
        set left [my xOf $start]
        set right [expr {$left + $line}]
        set bottom [my edge floor]
        set top [expr {[my edge top] - [my scaled 3]}]
        if {$role eq "deadline"} {
            for {set y $top} {$y < $bottom} {incr y [my scaled 9]} {
                my Fill $left $y [expr {$right + $line}] [expr {$y + [my scaled 6]}] $role
            }
        } else {
            my Fill $left $top $right $bottom $role
        }
        lassign [my rowOf [dict get $mark context]] top bottom
        if {$top ne ""} {
            my Fill [expr {$left - $line}] [expr {max($top, [my edge top])}] \
                [expr {$right + $line}] [expr {min($bottom, [my edge bottom])}] $role
        }
        list $left $right $role [dict get $mark text]
    }

    # Returns the range's caption, if the range is visible.
    method DrawRange {start stop context role text} {
        if {$stop < $from || $start > $to} return
        set line [my scaled 1]
        set left [my xOf $start]
        set right [expr {[my xOf $stop] + $line}]
        set lane [expr {[my edge top] - [my scaled 3]}]
        set isWhole [expr {$context eq ""}]
        lassign [expr {$isWhole ? [list $lane [my edge floor]] : [my rowOf $context]}] top bottom
        if {$top eq ""} return
        my Fill $left $lane $right [my edge top] $role
        if {!$isWhole} {
            set top [expr {max($top, [my edge top])}]
            set bottom [expr {max($top, min($bottom, [my edge bottom]))}]
        }
        my Fill $left $top $right $bottom $role [expr {$isWhole ? 22 : 44}]
        my Fill $left $top [expr {$left + $line}] $bottom $role
        my Fill [expr {$right - $line}] $top $right $bottom $role
        list $left $right $role $text
    }

    # The text as it fits in the room, and the left and the width of a box for it, centred on the
    # visible part of a range.
    method CaptionBox {left right text room} {
        set padding [my scaled 8]
        set text [my Fit $text [expr {$room - $padding}]]
        set width [expr {[my Width $text] + $padding}]
        set center [expr {(max($left, [my edge left]) + min($right, [my edge right])) / 2}]
        list $text [Clamp [expr {$center - $width / 2}] [my edge left] \
            [expr {[my edge right] - $width}]] $width
    }

    method DrawCaption {left width role text} {
        set bottom [expr {[my edge top] - [my scaled 3]}]
        my Fill $left [my edge lane] [expr {$left + $width}] $bottom $role
        my Text [expr {$left + [my scaled 4]}] [expr {([my edge lane] + $bottom) / 2}] onBar $text
    }

    # Draws all the captions, shortened if need be. Returns the left and the right of each.
    method DrawSideBySide {captions} {
        set gap [my scaled 2]
        set room [my pixels]
        set needed 0
        foreach caption $captions {
            incr needed [expr {[my Width [lindex $caption 3]] + [my scaled 8] + $gap}]
        }
        if {$needed > $room} {
            set room [expr {$room / [llength $captions] - $gap}]
        }
        set entries [lsort -integer -index 0 [lmap caption $captions {
            lassign $caption left right role text
            set box [my CaptionBox $left $right $text $room]
            if {[lindex $box 0] eq ""} continue
            list [expr {($left + $right) / 2}] $role {*}$box
        }]]
        set lefts [Spread [concat {*}[lmap entry $entries {lrange $entry 3 4}]] $gap \
            [my edge left] [my edge right]]
        concat {*}[lmap entry $entries left $lefts {
            lassign $entry x role text - width
            set right [expr {$left + $width}]
            my DrawCaption $left $width $role $text
            # A caption that has moved off its line is tied to it.
            set y [expr {[my edge top] - [my scaled 3]}]
            my Fill [expr {min($x, $right - $gap)}] $y [expr {max($x, $left + $gap)}] \
                [expr {$y + $gap}] $role
            list $left $right
        }]
    }

    # A caption whose place is taken may slide aside, as long as it stays within its range.
    method DrawIfFree {takenVar start stop role text} {
        upvar 1 $takenVar taken
        lassign [my CaptionBox $start $stop $text [my pixels]] text centred width
        if {$text eq ""} return
        # Two captions that nearly touch read as one.
        foreach gap [list [my scaled 24] [my scaled 4]] {
            set lefts [list $centred]
            foreach {before after} $taken {
                foreach left [list [expr {$before - $gap - $width}] [expr {$after + $gap}]] {
                    if {$left >= max($start, [my edge left])
                            && $left + $width <= min($stop, [my edge right])} {
                        lappend lefts $left
                    }
                }
            }
            foreach left $lefts {
                if {[IsFree $taken [expr {$left - $gap}] [expr {$left + $width + $gap}]]} {
                    lappend taken $left [expr {$left + $width}]
                    return [my DrawCaption $left $width $role $text]
                }
            }
        }
    }
}
