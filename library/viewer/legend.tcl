# A scene's legend.

oo::define ::eventbase::timeline::Scene {
    variable painter settings classes size

    # A flat list: what to draw (path, look, shape or note), of what, and its label.
    method LegendEntries {} {
        set entries [my PathLegend]
        foreach look {
            running inherited locked interrupt idle ready pended delayed suspended unknown
        } {
            lappend entries look $look $look
        }
        set byShape {}
        dict for {class shape} $classes {
            if {$class ni [dict get $settings hideclasses]} {
                dict lappend byShape $shape $class
            }
        }
        foreach {shape names} [lsort -integer -stride 2 $byShape] {
            if {[llength $names] > 2 || "" in $names} {
                set names other
            }
            lappend entries shape $shape [join [lsort $names] ", "]
        }
        if {[dict get $settings note] ne ""} {
            lappend entries note "" [dict get $settings note]
        }
        return $entries
    }

    # The legend's entries, each with its x, its indent and its line number.
    method FlowLegend {} {
        set margin [my scaled 8]
        lassign [list $margin 0] x line
        lmap {what subject label} [expr {[dict get $settings legend] ? [my LegendEntries] : ""}] {
            set indent [my scaled [dict get {path 28 look 28 shape 12 note 0} $what]]
            set width [expr {$indent + [my Width $label]}]
            if {$x > $margin && $x + $width + $margin > [lindex $size 0]} {
                set x $margin
                incr line
            }
            set entry [list $what $subject $label $x $indent $line]
            incr x [expr {$width + [my scaled 13]}]
            set entry
        }
    }

    method LegendHeight {} {
        set line [lindex [my FlowLegend] end end]
        expr {$line eq "" ? 0 : ($line + 1) * [my scaled 20] + [my scaled 8]}
    }

    method DrawLegend {} {
        set half [my scaled 6]
        foreach entry [my FlowLegend] {
            lassign $entry what subject label x indent line
            set middle [expr {[my edge floor] + [my scaled 14] + $line * [my scaled 20]}]
            if {$what eq "look"} {
                $painter look [list $x [expr {$middle - $half}] [expr {$x + 4 * $half}] \
                    [expr {$middle + $half}]] $subject
            } elseif {$what eq "path"} {
                set top [expr {$middle - [my scaled 1]}]
                $painter pathSample [list $x $top [expr {$x + 4 * $half}] \
                    [expr {$top + [my scaled 3]}]] {*}$subject
            } elseif {$what eq "shape"} {
                $painter shape [expr {$x + [my scaled 4]}] $middle $subject
            }
            my Text [expr {$x + $indent}] $middle muted $label
        }
    }
}
