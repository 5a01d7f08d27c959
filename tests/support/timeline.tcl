# For the tests of the timeline widget, which is always .t. Places are found through `identify`.

source -encoding utf-8 [file join [file dirname [info script]] display.tcl]
testConstraint display [display::start]

namespace eval timeline {}

proc timeline::show {args} {
    destroy .t
    pack [eventbase::timeline .t -base eb -width 900 -height 400 -font {Helvetica -12} {*}$args] \
        -fill both -expand 1
    wm geometry . {}
    display::settle
}

proc timeline::color {args} {
    dict get $::eventbase::timeline::palettes light {*}$args
}

# The first pixel that shows a time, and the one after the last.
proc timeline::columns {} {
    for {set left 0} {[dict get [.t identify $left 0] time] eq ""} {incr left} {}
    set right [winfo width .t]
    while {[dict get [.t identify [expr {$right - 1}] 0] time] eq ""} {
        incr right -1
    }
    list $left $right
}

proc timeline::timeAt {x} {
    inspect::nanoseconds [dict get [.t identify $x 0] time]
}

proc timeline::view {{window .t}} {
    lmap time [$window view] {inspect::nanoseconds $time}
}

# The pixel in which a time starts.
proc timeline::xOf {ns} {
    lassign [columns] x right
    while {$x + 1 < $right && [timeAt $x] < $ns && [timeAt [expr {$x + 1}]] <= $ns} {
        incr x
    }
    return $x
}

# The top of a context's bar, its middle, and what is just below it.
proc timeline::bar {context} {
    for {set y 0} {[dict get [.t identify 2 $y] context] ne $context} {incr y} {
        check::that {$y < [winfo height .t]} "$context is in sight"
    }
    list [expr {$y + 9}] [expr {$y + 16}] [expr {$y + 23}]
}

proc timeline::middle {context} {
    lindex [bar $context] 1
}

proc timeline::texts {{tag label}} {
    display::texts [display::canvasOf .t] $tag
}

proc timeline::press {args} {
    focus -force .t
    display::settle
    foreach key $args {
        event generate .t <$key>
    }
    display::settle
}

proc timeline::drag {modifiers x y toX toY} {
    event generate .t <${modifiers}Button-1> -x $x -y $y
    event generate .t <${modifiers}B1-Motion> -x $toX -y $toY
    event generate .t <${modifiers}ButtonRelease-1> -x $toX -y $toY
    display::settle
}

proc timeline::click {x y} {
    drag "" $x $y $x $y
}

# Fails if a text leaves the window or touches another.
proc timeline::checkTexts {window} {
    set seen {}
    foreach {text box} [display::texts [display::canvasOf $window] label] {
        lassign $box left top right bottom
        check::that {$left >= -1 && $top >= 0 && $right <= [winfo width $window] + 1
            && $bottom <= [winfo height $window] + 1} "\"$text\" at $box is whole"
        foreach {other otherBox} $seen {
            lassign $otherBox l t r b
            # A text's box has a spare pixel on each side.
            check::that {$right - 2 <= $l || $r - 2 <= $left || $bottom <= $t || $b <= $top} \
                "\"$text\" at $box is clear of \"$other\" at $otherBox"
        }
        lappend seen $text $box
    }
}
