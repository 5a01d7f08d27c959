# The timeline widget's plots: when they are measured, and what a click on one does.
#
# Measuring polls, so any handler may run in the middle of it, even one that destroys the widget.

namespace eval ::eventbase::timeline {
    # After plots have been measured again, the widget rests so many times as long as that took, and
    # at least so many milliseconds.
    variable restFactor 9
    variable leastRest 200
}

proc ::eventbase::timeline::IsCurrent {plot} {
    expr {[dict get $plot series] ne "" && ![[dict get $plot series] isStale]}
}

# A series that the log cannot give becomes a plot that says why.
proc ::eventbase::timeline::MeasureOrExcuse {base spec} {
    try {
        MeasurePlots $base [list $spec]
    } trap {EVENTBASE CANCELLED} {message details} {
        return -options $details $message
    } trap EVENTBASE message {
        dict create $spec [UnmeasuredPlot $spec [string map [list "cannot plot \"$spec\": " ""] \
            $message]]
    }
}

oo::define ::eventbase::timeline::Widget {
    variable path options baseCommand scene refresh

    # For `configure`: the plots that the scene lacks, or has out of date, measured on this base.
    method MeasureChanges {changes command} {
        if {![dict exists $changes -plots] || $command eq ""
                || ![dict exists $changes -base] && $scene eq ""} {
            return
        }
        set held [if {$scene ne "" && $command eq $baseCommand} {$scene plots}]
        MeasurePlots $command [lmap spec [dict get $changes -plots] {
            if {[dict exists $held $spec] && [IsCurrent [dict get $held $spec]]} continue
            set spec
        }]
    }

    # What it would be of use to measure again, if it differs from that of the last try.
    method OutdatedPlots {} {
        set outdated [dict filter [$scene plots] script {- plot} {expr {![IsCurrent $plot]}}]
        if {[dict size $outdated] > 0} {
            list $scene [$scene extent events] [dict map {spec plot} $outdated {
                dict get $plot series
            }]
        }
    }

    method WatchPlots {} {
        if {[dict get $refresh timer] eq "" && ![dict get $refresh isRunning]
                && [my OutdatedPlots] ni [list "" [dict get $refresh tried]]} {
            set rest [expr {max(0, [dict get $refresh restsUntil] - [clock milliseconds])}]
            dict set refresh timer [after $rest [list [namespace which my] StartRefresh]]
        }
    }

    method StartRefresh {} {
        dict set refresh timer ""
        if {$scene ne ""} {
            dict set refresh tried [my OutdatedPlots]
            uplevel #0 [list {*}[::eventbase::Either [dict get $options -workcommand] eval] \
                [list ::eventbase::timeline::Send $path RefreshPlots]]
        }
    }

    method RefreshPlots {} {
        if {$scene eq "" || [dict get $refresh isRunning]} return
        lassign [list [self] $scene [clock milliseconds]] widget measuredScene start
        dict set refresh isRunning 1
        try {
            foreach spec [dict keys [lindex [my OutdatedPlots] 2]] {
                set measured [MeasureOrExcuse $baseCommand $spec]
                if {![info object isa object $widget] || $scene ne $measuredScene} {
                    return [DiscardPlots $measured]
                }
                $scene setPlots [dict get $options -plots] $measured
            }
        } finally {
            if {[info object isa object $widget]} {
                my EndRefresh [expr {[clock milliseconds] - $start}]
            }
        }
    }

    method EndRefresh {milliseconds} {
        dict set refresh isRunning 0
        dict set refresh restsUntil [expr {[clock milliseconds] + max(
            $::eventbase::timeline::leastRest, $::eventbase::timeline::restFactor * $milliseconds)}]
        my Invalidate
    }

    # The keys that `identify` adds on a plot.
    method IdentifyPlot {plot} {
        set value [dict get $plot value]
        set point [dict get $plot point]
        list plot [dict get $plot spec] context [::eventbase::Get $point context] \
            point [if {$point ne ""} {Seconds [dict get $point time]}] \
            value [if {$value ne "" && [dict get $plot kind] eq "duration"} {
                Seconds $value
            } else {set value}]
    }

    # Each step announces itself, and so may destroy the widget.
    method SelectPoint {spec point} {
        set window $path
        lassign [lmap key {time context seq} {dict get $point $key}] time context seq
        my See $time $context
        if {$seq ne ""} {
            Send $window Do Select $seq
        } else {
            Send $window Do cursor ${time}ns $context
        }
        Send $window Announce <<PointSelected>> \
            -data [dict create series $spec time [Seconds $time] context $context]
    }
}
