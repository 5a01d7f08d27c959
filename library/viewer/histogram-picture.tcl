# Histograms below the timeline in `export png`. They count what is in its view.

::eventbase::Need viewer/palette viewer/histogram-layout

# Takes and returns the bytes of a PPM file, which the scene has drawn.
proc ::eventbase::histogram::Stacked {ppm scene base specs} {
    if {[llength $specs] == 0} {
        return $ppm
    }
    binary scan $ppm a32 header
    scan $header "P6 %d %d" width height
    set across [expr {min([llength $specs], max(1, $width / [$scene scaled 500]))}]
    set panel [$scene scaled 190]
    set added [expr {([llength $specs] + $across - 1) / $across * $panel}]
    if {$height + $added > min(32767, 2**27 / $width)} {
        throw {EVENTBASE LIMIT picture} "the picture would be too large: choose fewer histograms"
    }
    set view [if {[$scene view] ne [list 0 [$scene extent end]]} {$scene view}]
    set histograms [lmap spec $specs {Measure $base $spec 20 0 $view}]
    set painter [$scene painter]
    $painter begin $width $added [$scene color paper]
    set margin [$scene scaled 8]
    set place -1
    foreach histogram $histograms {
        set left [expr {[incr place] % $across * $width / $across}]
        set top [expr {$place / $across * $panel}]
        set right [expr {$left + $width / $across}]
        $painter fill [list $left $top $right [expr {$top + 1}]] [$scene color rule]
        Paint $scene [Layout $histogram [list [expr {$left + $margin}] [expr {$top + $margin}] \
            [expr {$right - $margin}] [expr {$top + $panel - $margin}]] [$scene scaled 17] \
            [list $painter measure]]
    }
    binary format a*a*a* "P6 $width [expr {$height + $added}] 255\n" [PixelsOf $ppm] \
        [PixelsOf [$painter finish]]
}

proc ::eventbase::histogram::PixelsOf {ppm} {
    binary scan $ppm a32 header
    string range $ppm [string first \n $header]+1 end
}

proc ::eventbase::histogram::Paint {scene layout} {
    set painter [$scene painter]
    foreach shape [dict get $layout shapes] {
        lassign $shape kind place role - text
        if {$kind eq "box"} {
            $painter fill $place [$scene color $role]
        } else {
            lassign $place center middle
            $painter text [expr {$center - [$painter measure $text] / 2}] $middle \
                [$scene color $role] $text
        }
    }
}
