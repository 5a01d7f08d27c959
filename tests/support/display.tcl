# A screen of the test's own, under Xvfb, with Tk and the viewer's package on it.

namespace eval display {
    variable errors {}
    variable frameBuffer
}

# The server ends when its last client does. Says whether there is one.
proc display::start {{size 1700x1000} {dpi 96}} {
    variable frameBuffer [scratch::path Xvfb_screen0]
    if {[auto_execok Xvfb] eq "" || [auto_execok xdotool] eq ""} {
        return 0
    }
    lassign [chan pipe] reader writer
    exec Xvfb -displayfd 1 -screen 0 ${size}x24 -dpi $dpi -nolisten tcp -terminate \
        -fbdir [scratch::path] >@ $writer 2> [scratch::path Xvfb.log] &
    close $writer
    set ::env(DISPLAY) :[gets $reader]
    close $reader
    # Tk would take the test's options for its own.
    set ::argv {}
    ::eventbase::Need viewer/init
    interp bgerror {} {apply {{message details} {
        lappend ::display::errors [dict get $details -errorinfo]
    }}}
    wm geometry . +0+0
    return 1
}

# Lets everything pending happen, and fails if any of it did.
proc display::settle {} {
    variable errors
    update
    # This takes a round trip, by which the server has drawn all that it was sent.
    winfo pointerxy .
    update
    if {[llength $errors]} {
        error "in the background: [join $errors \n][set errors {}]"
    }
}

proc display::waitFor {condition} {
    set deadline [expr {[clock seconds] + 60}]
    while {![uplevel 1 [list expr $condition]]} {
        if {[clock seconds] > $deadline} {
            error "{$condition} never came to hold"
        }
        after 5
        settle
    }
    settle
}

# Moves the real pointer to a point of a window, and then does more with xdotool.
proc display::point {window x y args} {
    exec xdotool mousemove [expr {[winfo rootx $window] + $x}] \
        [expr {[winfo rooty $window] + $y}] {*}$args
    settle
}

# The colours of some pixels in a line of the screen. Its file is a window dump: a header, a colour
# map, and the lines.
proc display::Line {channel x y count} {
    seek $channel 0
    binary scan [read $channel 100] Iu25 header
    seek $channel [expr {[lindex $header 0] + 12 * [lindex $header 19]
        + $y * [lindex $header 12] + 4 * $x}]
    binary scan [read $channel [expr {4 * $count}]] [expr {[lindex $header 7] ? "I*" : "i*"}] pixels
    lmap pixel $pixels {expr {$pixel & 0xffffff}}
}

# The colours on the screen, as 0xrrggbb, of a column of a window's pixels.
proc display::column {window x top bottom} {
    variable frameBuffer
    set channel [open $frameBuffer rb]
    set colors {}
    for {set y $top} {$y < $bottom} {incr y} {
        lappend colors [format 0x%06x [Line $channel [expr {[winfo rootx $window] + $x}] \
            [expr {[winfo rooty $window] + $y}] 1]]
    }
    close $channel
    return $colors
}

# The top left of the screen, as a PPM file.
proc display::grab {width height} {
    variable frameBuffer
    set channel [open $frameBuffer rb]
    set ppm [binary format a* "P6 $width $height 255\n"]
    for {set y 0} {$y < $height} {incr y} {
        foreach color [Line $channel 0 $y $width] {
            append ppm [binary format cS [expr {$color >> 16}] $color]
        }
    }
    close $channel
    return $ppm
}

proc display::pixel {window x y} {
    lindex [column $window $x $y [expr {$y + 1}]] 0
}

# The texts on a canvas, each with its box.
proc display::texts {canvas {tag all}} {
    concat {*}[lmap item [$canvas find withtag $tag] {
        if {[$canvas type $item] ne "text"} continue
        list [$canvas itemcget $item -text] [$canvas bbox $item]
    }]
}

# The canvas behind a timeline.
proc display::canvasOf {timeline} {
    return [namespace qualifiers [dict get $::eventbase::timeline::widgets $timeline]]::canvas
}
