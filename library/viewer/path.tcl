# A scene's critical path: the rows of `analyze path`, which the painter draws as one line.

namespace eval ::eventbase::timeline {
    # With these causes, the context that had the CPU is not what held the job up.
    variable ownCauses {absent deadlock delay ready slack suspension throttled wait}
    variable unknownCauses {absent wait}
}

# A row of `analyze path` as the painter takes it: its start and end, the context that it is drawn
# on, the task that was waited for, whether it is before the release, and whether the log leaves its
# cause unknown.
proc ::eventbase::timeline::PathStep {row} {
    variable ownCauses
    variable unknownCauses
    foreach key {start duration context cause for beforeRelease} {
        if {![dict exists $row $key]} {
            throw {EVENTBASE VALUE path} "a step of a path needs \"$key\", but \"$row\" has none"
        }
        set $key [dict get $row $key]
    }
    set start [::eventbase::nanoseconds $start]
    set isOwn [expr {$cause in $ownCauses}]
    list $start [expr {$start + [::eventbase::nanoseconds $duration]}] \
        [lindex [list $context $for] [expr {$isOwn || $context eq ""}]] $for \
        [expr {bool($beforeRelease)}] \
        [expr {$cause in $unknownCauses || !$isOwn && $context eq ""}]
}

oo::define ::eventbase::timeline::Scene {
    variable painter extent geometry pathRows pathSteps pathStyles

    method path {} {
        return $pathRows
    }

    method setPath {rows} {
        set styles {}
        set end 0
        set steps [lmap row $rows {
            set step [PathStep $row]
            if {[lindex $step 0] < $end} {
                throw {EVENTBASE VALUE path} \
                    "the path's step at [dict get $row start] starts before the last one ends"
            }
            lassign $step - end - - isEarly isUnknown
            dict set styles [expr {$isUnknown ? "unknown" : $isEarly ? "early" : "plain"}] {}
            set step
        }]
        $painter path $steps
        lassign [list $rows $steps $styles] pathRows pathSteps pathStyles geometry
    }

    # A dict from each context that the path is drawn on to its nanoseconds there.
    method timesOnPath {} {
        set times {}
        foreach step $pathSteps {
            lassign $step start end context
            dict incr times $context [expr {$end - $start}]
        }
        return $times
    }

    method PathLegend {} {
        if {[dict size $pathStyles] == 0} return
        set entries {path {0 0} "critical path"}
        foreach {style look label} {early {1 0} "before release" unknown {0 1} "cause unknown"} {
            if {[dict exists $pathStyles $style]} {
                lappend entries path $look $label
            }
        }
        return $entries
    }

    # A tooltip's lines, if the path is with a context at a time.
    method describePath {context time} {
        set index [lsearch -integer -bisect -index 0 $pathSteps $time]
        lassign [lindex $pathSteps $index] start end own awaited
        if {$index >= 0 && $time < $end && $context eq $own} {
            list "on the critical path for [Duration [expr {$end - $start}] [my extent timed]]:\
                [dict get [lindex $pathRows $index] cause][expr {
                    $awaited eq $own ? "" : ", holding up $awaited"}]"
        }
    }
}
