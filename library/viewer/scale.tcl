# The values and caveats of a series as people read them, and the scale of a plot.

::eventbase::Need rows viewer/axis

# The texts, with the series' own before those of the log. Takes a plot or a histogram.
proc ::eventbase::timeline::CaveatsOfSeries {info} {
    lreverse [::eventbase::CaveatTexts [::eventbase::Get $info caveats]]
}

# As "Caveat 1 of 2: ...", or nothing.
proc ::eventbase::timeline::FirstCaveat {info} {
    set texts [CaveatsOfSeries $info]
    if {[set count [llength $texts]] > 0} {
        return "Caveat[expr {$count > 1 ? " 1 of $count" : ""}]: [lindex $texts 0]"
    }
}

# Shortens a text at its end. The command gives the width of a text.
proc ::eventbase::timeline::Shortened {measure text room} {
    set width [{*}$measure $text]
    if {$width <= max($room, 0)} {
        return $text
    }
    for {set kept [expr {[string length $text] * $room / $width}]} {$kept > 0} {incr kept -1} {
        set short [string range $text 0 $kept-1]…
        if {[{*}$measure $short] <= $room} {
            return $short
        }
    }
}

# The unit that suits values up to a size: how great it is, and its suffix.
proc ::eventbase::timeline::UnitOfKind {kind size isTimed} {
    if {$kind eq "duration"} {
        return [UnitFor $size $isTimed]
    }
    foreach {unit suffix} [::eventbase::Get {
        bytes {1073741824 " GiB" 1048576 " MiB" 1024 " KiB" 1 " B"}  percent {1 %}
    } $kind {1 ""}] {
        if {$size >= 4 * $unit} break
    }
    list $unit $suffix
}

# In a few digits, but for a count or a plain number, which has them all.
proc ::eventbase::timeline::ValueText {kind value isTimed} {
    if {$kind in {count number}} {
        return [expr {[string is entier $value] ? $value : [format %.7g $value]}]
    }
    lassign [UnitOfKind $kind [expr {abs($value)}] $isTimed] unit suffix
    set number [expr {double($value) / $unit}]
    return [format [expr {$kind eq "percent" ? "%.3g" : "%.4g"}] $number]$suffix
}

# The least round step, in the unit, with which `count` steps span a range.
proc ::eventbase::timeline::StepOfScale {range count isWhole} {
    set least [expr {double($range) / $count}]
    set power [expr {10.0 ** floor(log10($least))}]
    foreach factor {1 2 5 10} {
        if {$factor * $power >= $least * (1 - 1e-9)} break
    }
    expr {$isWhole ? max(1, $factor * $power) : $factor * $power}
}

# A scale from at most `least` to at least `greatest`, with room for about `count` steps. Returns
# its low end, its high end, and a flat list of values with their labels.
proc ::eventbase::timeline::Scale {kind least greatest count isTimed} {
    set isWhole [expr {$kind ne "percent" && [string is entier $least]
        && [string is entier $greatest]}]
    set size [expr {max(abs($least), abs($greatest))}]
    if {$size > 1e300} {
        return [list [expr {-$size}] $size [list 0 0 $size [format %.3g $size]]]
    }
    # A narrower range would be lost in the rounding of its values.
    set spare [expr {$size == 0 || $isWhole && $size < 1e12 ? 1 : max($size * 1e-12, 1e-300)}]
    if {$greatest - $least < $spare} {
        set greatest [expr {$least + $spare}]
    }
    lassign [UnitOfKind $kind $size $isTimed] unit suffix
    set step [StepOfScale [expr {double($greatest - $least) / $unit}] $count \
        [expr {$isWhole && $unit == 1}]]
    set first [expr {entier(floor($least / ($step * $unit) + 1e-9))}]
    set last [expr {max($first + 1, entier(ceil($greatest / ($step * $unit) - 1e-9)))}]
    set decimals [expr {max(0, -int(floor(log10($step) + 1e-9)))}]
    set ticks {}
    for {set i $first} {$i <= $last} {incr i} {
        set number [expr {$i * $step}]
        lappend ticks [expr {$number * $unit}] [if {$i == 0} {string cat 0} else {
            string cat [format [expr {$decimals > 9 || $size >= 1e15 * $unit ? "%.13g" :
                "%.${decimals}f"}] $number] $suffix
        }]
    }
    list [lindex $ticks 0] [lindex $ticks end-1] $ticks
}
