# A flame graph as one SVG file, with no script in it. A frame's title shows when it is pointed at.

::eventbase::cli::Use markup

namespace eval ::eventbase::cli::flame {
    namespace path {::eventbase::cli ::eventbase}

    variable width 1200
    variable margin 10
    variable heading 36
    variable rowHeight 17
    variable letterWidth 7.3
    variable narrowest 0.1
}

# Takes the rows of `analyze profile -tree`.
proc ::eventbase::cli::WriteFlameGraph {channel log rows} {
    namespace upvar flame width width margin margin heading heading rowHeight rowHeight
    lassign [flame::LayOut $rows] whole frames
    set levels [expr {1 + [tcl::mathfunc::max 0 {*}[lmap frame $frames {dict get $frame depth}]]}]
    set height [expr {$heading + $levels * $rowHeight + $margin}]
    puts $channel {<?xml version="1.0" encoding="UTF-8"?>}
    puts $channel "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"$width\" height=\"$height\"\
        viewBox=\"0 0 $width $height\" font-family=\"monospace\" font-size=\"12\">"
    puts $channel {<style>g:hover rect {stroke: #000} text {pointer-events: none}</style>}
    puts $channel {<rect width="100%" height="100%" fill="#fff"/>}
    puts $channel "<text x=\"$margin\" y=\"22\" font-size=\"14\">[Escaped [FileName $log]]:\
        [Escaped [Readable duration [Seconds $whole]]] in calls</text>"
    foreach frame $frames {
        puts $channel [flame::Frame $frame $whole [expr {$height - $margin}]]
    }
    puts $channel </svg>
}

# Returns the total time, and the rows that are wide enough to see, with their `left` and `width`.
proc ::eventbase::cli::flame::LayOut {rows} {
    variable width
    variable margin
    variable narrowest
    set next(0) 0
    set frames [lmap row $rows {
        set depth [dict get $row depth]
        set start [set next([expr {$depth + 1}]) $next($depth)]
        set length [nanoseconds [dict get $row total]]
        incr next($depth) $length
        list $row $start $length
    }]
    set scale [expr {($width - 2.0 * $margin) / max($next(0), 1)}]
    list $next(0) [lmap frame $frames {
        lassign $frame row start length
        if {$length * $scale < $narrowest} continue
        dict replace $row left [expr {$margin + $start * $scale}] width [expr {$length * $scale}]
    }]
}

proc ::eventbase::cli::flame::Frame {frame whole bottom} {
    variable rowHeight
    variable letterWidth
    dict with frame {}
    set top [expr {$bottom - ($depth + 1) * $rowHeight}]
    set title [format "%s: %s (%.1f%%), self %s, %s" $function [Readable duration $total] \
        [expr {100.0 * [nanoseconds $total] / $whole}] [Readable duration $self] \
        [Plural $calls call]]
    set room [expr {int(($width - 6) / $letterWidth)}]
    set label $function
    if {[string length $label] > $room} {
        set label [expr {$room < 4 ? "" : "[string range $label 0 $room-3].."}]
    }
    set svg <g><title>[Escaped $title]</title>
    append svg [format {<rect x="%.2f" y="%d" width="%.2f" height="%d" fill="%s"/>} \
        $left $top $width [expr {$rowHeight - 1}] [Color $function]]
    if {$label ne ""} {
        append svg [format {<text x="%.2f" y="%d">%s</text>} [expr {$left + 3}] \
            [expr {$top + 12}] [Escaped $label]]
    }
    return $svg</g>
}

# A function has the same colour wherever it is.
proc ::eventbase::cli::flame::Color {function} {
    set hash [zlib crc32 [encoding convertto utf-8 $function]]
    set first [expr {$hash % 64}]
    set second [expr {$hash / 64 % 48}]
    if {[string match ::* $function]} {
        return [format #%02x%02xf0 [expr {110 + $first}] [expr {175 + $second}]]
    }
    format #f5%02x%02x [expr {145 + $first}] [expr {70 + $second}]
}
