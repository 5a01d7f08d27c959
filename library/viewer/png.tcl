# Pictures as PNG files, made without a display.

::eventbase::Need viewer/palette viewer/axis viewer/scene viewer/render viewer/marks
::eventbase::Need viewer/legend viewer/groups viewer/path viewer/plots viewer/histogram-picture

namespace eval ::eventbase::timeline {
    variable pictureDefaults {
        -width 1600  -scale 1  -theme light  -context {}  -marks {}  -mostRows 150  -favourites {}
        -path {}  -plots {}  -histograms {}
    }
    variable mostMarkers 20000
}

proc ::eventbase::timeline::Chunk {type data} {
    binary format Ia4a*I [string length $data] $type $data \
        [zlib crc32 $data [zlib crc32 [binary format a4 $type]]]
}

# Takes the painter's PPM file.
proc ::eventbase::timeline::EncodePng {ppm} {
    binary scan $ppm a32 header
    scan $header "P6 %d %d" width height
    set start [expr {[string first \n $header] + 1}]
    set stream [zlib stream compress]
    try {
        for {set y 0} {$y < $height} {incr y} {
            binary scan $ppm @[expr {$start + 3 * $width * $y}]a[expr {3 * $width}] line
            $stream put [binary format xa* $line]
        }
        $stream finalize
        set data [binary format a0 ""]
        while {[set more [$stream get]] ne ""} {
            append data $more
        }
    } finally {
        $stream close
    }
    binary format a8a*a*a* \x89PNG\r\n\x1a\n \
        [Chunk IHDR [binary format IIccccc $width $height 8 2 0 0 0]] [Chunk IDAT $data] \
        [Chunk IEND ""]
}

proc ::eventbase::timeline::WritePng {path bytes} {
    ::eventbase::WriteFile $path channel {
        chan configure $channel -translation binary
        puts -nonewline $channel $bytes
    }
}

# Gives the error for an unknown context.
proc ::eventbase::timeline::CheckContexts {scene names} {
    [$scene painter] names -context $names
}

# The most active contexts in the scene's view, in display order, and a note if any were left out.
proc ::eventbase::timeline::ActiveContexts {scene mostRows favourites} {
    set place 0
    set onPath [$scene timesOnPath]
    set active [lmap name [dict keys [$scene contexts]] {
        set count [expr {$name in $favourites ? Inf : [dict exists $onPath $name] ?
            1e10 + [dict get $onPath $name] :
            [[$scene painter] active $name {*}[$scene view]]}]
        if {$count == 0} continue
        list $name $count [incr place]
    }]
    set kept [lrange [lsort -real -decreasing -index 1 $active] 0 $mostRows-1]
    set names [lmap entry [lsort -integer -index 2 $kept] {lindex $entry 0}]
    if {[llength $names] == 0} {
        set names [lrange [dict keys [$scene contexts]] 0 $mostRows-1]
    }
    set total [dict size [$scene contexts]]
    list $names [expr {[llength $names] == $total ? "" :
        "(the [llength $names] most active of $total contexts)"}]
}

proc ::eventbase::timeline::CheckWithin {name value least most class} {
    if {![string is $class -strict $value] || !($value >= $least && $value <= $most)} {
        throw [list EVENTBASE VALUE $name] \
            "the $name must be a number from $least to $most, not \"$value\""
    }
}

proc ::eventbase::timeline::SetWindow {scene options} {
    set end [$scene extent end]
    lassign [lmap key {-from -to} default [list 0 $end] {
        expr {[dict exists $options $key] ?
            [::eventbase::nanoseconds [dict get $options $key]] : $default}
    }] from to
    if {$from > $end} {
        throw {EVENTBASE VALUE time} "the picture would start after the log's end, [Seconds $end]"
    } elseif {$from > $to} {
        throw {EVENTBASE VALUE time} "the picture would end before it starts"
    }
    $scene setView $from [expr {min($to, $end)}]
}

# With an event filter, hides the usual markers, and returns the matching events to mark instead.
proc ::eventbase::timeline::ChosenMarkers {scene base options} {
    variable mostMarkers
    set filter [dict filter $options key -type -class -object -cpu -where]
    if {[dict size $filter] > 0} {
        [$scene painter] hide {*}[dict keys [[$scene painter] hide]]
        $base select seq {*}$filter {*}[dict filter $options key -from -to] -limit $mostMarkers
    }
}

# Returns the bytes of a PNG file. The options are those of `export png`, and four more: a scene's
# -marks and -path, and the -mostRows and -favourites with which contexts are chosen. The contexts
# on the path come next after the favourites.
proc ::eventbase::timeline::Picture {base options} {
    variable pictureDefaults
    set options [dict merge $pictureDefaults $options]
    CheckWithin width [dict get $options -width] 200 8000 integer
    CheckWithin scale [dict get $options -scale] 1 4 double
    set scene [Scene new $base]
    try {
        SetWindow $scene $options
        CheckContexts $scene [dict get $options -context]
        $scene setPath [dict get $options -path]
        lassign [list [dict get $options -context]] names note
        if {[llength $names] == 0} {
            lassign [ActiveContexts $scene [dict get $options -mostRows] \
                [dict get $options -favourites]] names note
        }
        $scene configure [dict create contexts $names note $note legend 1 \
            cpus [expr {[$scene extent cpus] > 1}] theme [dict get $options -theme] \
            scale [dict get $options -scale]]
        $scene setPlots [dict get $options -plots] [MeasurePlots $base [dict get $options -plots]]
        $scene annotate [dict get $options -marks] {} {}
        set width [$scene scaled [dict get $options -width]]
        $scene resize $width 1
        if {[$scene wholeHeight] > min(32767, 2**27 / $width)} {
            throw {EVENTBASE LIMIT picture} "the picture would be too large: choose fewer contexts"
        }
        $scene resize $width [$scene wholeHeight]
        set ppm [$scene renderWithText [ChosenMarkers $scene $base $options]]
        EncodePng [::eventbase::histogram::Stacked $ppm $scene $base \
            [dict get $options -histograms]]
    } finally {
        $scene destroy
    }
}

proc ::eventbase::ExportPng {base path args} {
    set known {-class -context -cpu -from -histograms -object -plots -scale -theme -to -type -where
        -width}
    foreach {name -} $args {
        tcl::prefix match -exact -message option $known $name
    }
    if {[llength $args] % 2} {
        throw {TCL WRONGARGS} "the option [lindex $args end] needs a value"
    }
    set options {}
    foreach {name value} $args {
        if {$name in {-class -context -histograms -plots -type -where}} {
            dict lappend options $name {*}$value
        } else {
            dict set options $name $value
        }
    }
    timeline::WritePng $path [timeline::Picture $base $options]
}
