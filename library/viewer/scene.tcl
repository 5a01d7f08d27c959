# A scene is the content and layout of a timeline of one base: its rows, time range and marks. Times
# are integer nanoseconds. The widget and `export png` each have a scene; render.tcl draws it.
#
# A row is a list of a kind, a subject and a height. The painter draws a row by its kind. The method
# Title_KIND gives the row's name, and Probe_KIND its context at a time.

oo::class create ::eventbase::timeline::Scene {
    variable painter extent contexts settings palette rows tops rowOfContext classes
    variable from to scroll size geometry marks selection cursor measure widths
    variable rowBasis groups titles groupOf foldedRows pathRows pathSteps pathStyles plots

    constructor {base} {
        namespace path [list {*}[namespace path] ::eventbase::timeline]
        set painter [::eventbase::Painter [namespace current]::painter $base \
            $::eventbase::timeline::shapes]
        set extent [$painter extent]
        set contexts [$painter contexts]
        set settings {contexts {} cpus 0 folded {} groups {} hideclasses {} legend 0 note {}
            overview 0 scale 1 theme light}
        lassign {0 0 {1 1}} from scroll size
        set to [dict get $extent end]
        lassign {} marks selection cursor geometry widths plots
        lassign {} rowBasis groups titles groupOf pathRows pathSteps pathStyles
        set measure [list $painter measure]
    }

    # The painter's command is deleted with the base.
    method painter {} {
        return $painter
    }

    method extent {key} {
        dict get $extent $key
    }

    method contexts {} {
        return $contexts
    }

    # Picks up a live base's new events, and returns whether there were any. A view that reached the
    # end of the log follows the end, and a view of the whole log still shows all of it.
    method catchUp {} {
        set now [list [$painter extent] [$painter contexts]]
        if {$now eq [list $extent $contexts]} {
            return 0
        }
        set oldEnd [dict get $extent end]
        lassign $now extent contexts
        set end [dict get $extent end]
        if {$to == $oldEnd} {
            my setView [expr {$from == 0 ? 0 : $from + $end - $oldEnd}] $end
        }
        my configure {}
        return 1
    }

    # Must be called once before anything is asked or drawn. Unknown contexts are left out.
    method configure {changes} {
        set settings [dict merge $settings $changes]
        set palette [Palette [dict get $settings theme]]
        $painter style [expr {round(100 * [dict get $settings scale])}] \
            {*}[lmap key {paper link arrow path} {dict get $palette $key}] \
            [dict values [dict get $palette looks]] [dict get $palette signs] \
            [dict get $palette hues]
        set classes [$painter hide {*}[dict get $settings hideclasses]]
        my ListRows
        my measureWith $measure
    }

    # The command gives the width of a text.
    method measureWith {command} {
        set measure $command
        set widths {}
        set geometry {}
    }

    method Width {text} {
        if {![dict exists $widths $text]} {
            if {[dict size $widths] > 2000} {
                set widths {}
            }
            dict set widths $text [{*}$measure $text]
        }
        dict get $widths $text
    }

    method scaled {length} {
        expr {int($length * [dict get $settings scale] + 0.5)}
    }

    # The contexts that words such as pid:N stand for, in the order of the words. A word that
    # stands for none may be part of a name with spaces, or a name that a live log has changed.
    method namesOf {words} {
        set hasUnknown 0
        set names {}
        foreach word $words {
            if {[dict exists $contexts $word]} {
                lappend names $word
                continue
            }
            try {
                lappend names {*}[$painter names -context [list $word]]
            } trap EVENTBASE {} {
                set hasUnknown 1
            }
        }
        if {$hasUnknown} {
            try {set names [$painter names -context $words]} trap EVENTBASE {} {}
        }
        return $names
    }

    # Does nothing unless the rows may have changed, as there may be thousands.
    method ListRows {} {
        set callRows [$painter callRows]
        set basis [list $contexts $callRows [dict get $extent cpus] \
            {*}[lmap key {contexts cpus folded groups scale} {dict get $settings $key}]]
        # Part by part, since a part that is the same value is not turned into a string.
        if {[llength $rowBasis] > 0
                && 0 ni [lmap new $basis old $rowBasis {expr {$new eq $old}}]} return
        set rowBasis ""
        set height [my scaled 26]
        lassign {} rows rowOfContext foldedRows
        for {set cpu 0} {[dict get $settings cpus] && $cpu < [dict get $extent cpus]} {incr cpu} {
            lappend rows [list cpu $cpu $height]
        }
        set words [dict get $settings contexts]
        set names [if {[llength $words] == 0} {dict keys $contexts} else {my namesOf $words}]
        foreach {kind subject} [my Grouped $names] {
            if {$kind eq "context"} {
                dict set rowOfContext $subject [llength $rows]
            } elseif {$kind eq "folded"} {
                dict set foldedRows $subject [llength $rows]
            }
            lappend rows [list $kind $subject $height]
            if {$kind eq "context" && [dict exists $callRows $subject]} {
                lappend rows [list calls $subject [lindex [dict get $callRows $subject] 1]]
            }
        }
        $painter rows $rows
        set top 0
        set tops [list 0 {*}[lmap row $rows {incr top [lindex $row 2]}]]
        set rowBasis $basis
    }

    # Each returns a name, and a remark that goes to the right of it.
    method Title_cpu {cpu} {
        list "CPU $cpu" ""
    }
    method Title_calls {name} {
        list "" calls
    }
    method Title_context {name} {
        lassign [dict get $contexts $name] kind priority
        list $name [expr {$kind eq "task" && $priority >= 0 ? $priority : ""}]
    }

    # Each returns the context that a row shows at a time, if any.
    method Probe_cpu {cpu time} {
        if {$time ne "" && [set seq [$painter runner $cpu $time]] ne ""} {
            dict get [$painter event $seq] context
        }
    }
    method Probe_calls {name time} {
        return $name
    }
    method Probe_context {name time} {
        return $name
    }

    method resize {width height} {
        if {$size ne [list $width $height]} {
            set size [list $width $height]
            set geometry {}
        }
    }

    method wholeHeight {} {
        expr {[my edge top] + [lindex $tops end] + [my WholePlotsHeight] + [my LegendHeight]}
    }

    # A side of the rows' area (left, top, right, bottom), the top of `axis` or the captions'
    # `lane`, or the `floor` on which the plots end. Also gives plotCount and plotHeight.
    method edge {name} {
        if {$geometry eq ""} {
            my LayOut
        }
        dict get $geometry $name
    }

    method LayOut {} {
        lassign $size width height
        set axis [expr {[dict get $settings overview] ? [my scaled 44] : 0}]
        set lane [expr {$axis + [my scaled 22]}]
        set top [expr {$lane + [my scaled 20]}]
        set left [expr {min([my GutterWidth], $width / 3)}]
        set floor [expr {max($top, $height - [my LegendHeight])}]
        lassign [my FitPlots [expr {$floor - $top}]] plotCount plotHeight
        set geometry [dict create axis $axis lane $lane top $top left $left \
            right [expr {max($left + 1, $width - [my scaled 6])}] \
            bottom [expr {$floor - $plotCount * $plotHeight}] floor $floor \
            plotCount $plotCount plotHeight $plotHeight]
        my scrollTo $scroll
    }

    # Only the longest names are measured, as there may be thousands.
    method GutterWidth {} {
        set lengths [lmap row $rows {
            lassign $row kind name
            if {$kind in {heading folded}} {
                set name [my groupTitle $name]
            }
            list [string length $name] $row
        }]
        set widest [my Width "00.0000000 s +"]
        foreach entry [lrange [lsort -integer -decreasing -index 0 $lengths] 0 15] {
            lassign [lindex $entry 1] kind subject
            set name [lindex [my Title_$kind $subject] 0]
            set widest [expr {max($widest,
                [my Indent $kind $subject] + [my Width $name] + [my Width "  000"])}]
        }
        expr {min($widest + [my scaled 18], [my scaled 280])}
    }

    method pixels {} {
        expr {[my edge right] - [my edge left]}
    }

    method view {} {
        list $from $to
    }

    # Keeps the length where it can, and stays within the log.
    method setView {start stop} {
        set end [dict get $extent end]
        set length [expr {min(max($stop - $start, 1), $end)}]
        set from [Clamp $start 0 [expr {$end - $length}]]
        set to [expr {$from + $length}]
    }

    # An empty log is drawn as if it lasted a nanosecond.
    method span {} {
        expr {max($to - $from, 1)}
    }

    # The first nanosecond of a pixel. timeAt and xOf must agree with generic/timeline/strip.c.
    method timeAt {x} {
        expr {$from + [my span] * ($x - [my edge left]) / [my pixels]}
    }

    method xOf {time} {
        set span [my span]
        set pixels [my pixels]
        set offset [expr {($time - $from) * $pixels}]
        set x [expr {min(($offset + $pixels - 1) / $span, ($offset + $span - 1) / $span)}]
        expr {[my edge left] + [Clamp $x -1 [expr {$time > $to ? $pixels + 1 : $pixels - 1}]]}
    }

    # In pixels: the scroll offset, the visible height, and the height of all the rows.
    method scrolled {} {
        set room [expr {[my edge bottom] - [my edge top]}]
        list $scroll $room [lindex $tops end]
    }

    method scrollTo {pixels} {
        lassign [my scrolled] - room whole
        set scroll [Clamp $pixels 0 [expr {$whole - $room}]]
    }

    method reveal {context} {
        if {[dict exists $rowOfContext $context]} {
            set index [dict get $rowOfContext $context]
            set least [expr {[lindex $tops $index+1] - [lindex [my scrolled] 1]}]
            my scrollTo [expr {min(max($scroll, $least), [lindex $tops $index])}]
        }
    }

    method RowTop {index} {
        expr {[my edge top] - $scroll + [lindex $tops $index]}
    }

    # The top and the bottom of a context's row, or of its heading if that is folded; or nothing.
    method rowOf {context} {
        set index [::eventbase::Get $rowOfContext $context \
            [::eventbase::Get $foldedRows [my groupOf $context]]]
        if {$index ne ""} {
            list [my RowTop $index] [my RowTop $index+1]
        }
    }

    # The context `places` rows from the given context, or the first if that is not shown.
    method neighbour {context places} {
        set names [dict keys $rowOfContext]
        set place [lsearch -exact $names $context]
        lindex $names [Clamp [expr {$place < 0 ? 0 : $place + $places}] 0 \
            [expr {[llength $names] - 1}]]
    }

    # What is at a point, as a dict: time, context, and the seq of its latest event; "" where
    # absent. On the bar of a call, `call` is the painter's description of the call, and seq is its
    # entry. On a heading, `group` is the group's number, and on a plot, `plot` is from ProbePlot.
    method probe {x y} {
        set found {time {} context {} seq {} call {} group {} plot {}}
        set time [expr {$x >= [my edge left] && $x < [my edge right] ? [my timeAt $x] : ""}]
        dict set found time $time
        dict set found plot [my ProbePlot $x $y $time]
        set index [lsearch -integer -bisect $tops [expr {$y - [my edge top] + $scroll}]]
        if {$y >= [my edge top] && $y < [my edge bottom] && $index < [llength $rows]} {
            lassign [lindex $rows $index] kind subject
            if {$kind in {heading folded}} {
                return [dict replace $found group $subject]
            }
            set context [my Probe_$kind $subject $time]
            dict set found context $context
            if {$context ne "" && $time ne ""} {
                dict set found seq [$painter latest $context $time]
            }
            if {$kind eq "calls" && $time ne ""} {
                set call [$painter call $context [expr {$y - [my RowTop $index]}] $time \
                    [my timeAt [expr {$x + 1}]]]
                set found [dict merge $found [list call $call] [dict filter $call key seq]]
            }
        }
        return $found
    }

    # Marks are a dict of dicts (from, to, context, text and perhaps style), a selection is its two
    # times, and a cursor is a time and perhaps a context.
    method annotate {newMarks newSelection newCursor} {
        set marks $newMarks
        set selection $newSelection
        set cursor $newCursor
    }
}
