# A log whose counter has no known rate is shown in steps, and the analyses refuse it. But who held
# up whom does not depend on the rate. So findings and jobs come from a second load at 1 Hz, whose
# seconds are the timeline's steps.

namespace eval ::eventbase::viewer::ticks {
    variable twin ::eventbase::viewer::ticks::base
    variable isTried 0
}

proc ::eventbase::viewer::ticks::reset {} {
    variable twin
    variable isTried 0
    if {[hasTwin]} {
        $twin destroy
    }
}

# Also true of a log that has no counter, and so no twin.
proc ::eventbase::viewer::ticks::areSteps {} {
    expr {[HasLog] && [dict get [::eb info] clock] ne "timer"}
}

proc ::eventbase::viewer::ticks::hasTwin {} {
    variable twin
    expr {[info commands $twin] ne ""}
}

# The base to ask about jobs. This may load, and so is for work.
proc ::eventbase::viewer::ticks::timedBase {} {
    variable twin
    variable isTried
    if {!$isTried && [IsClockExplained ::eb] && [CanLoadAgain]} {
        Load
        set isTried 1
    }
    expr {[hasTwin] ? $twin : "::eb"}
}

# Opening a named pipe again would wait for ever.
proc ::eventbase::viewer::ticks::CanLoadAgain {} {
    set path [LiteralPath [lindex [loading::paths] 0]]
    expr {[llength [loading::paths]] == 1 && ![following::isLive]
        && ([file isfile $path] || [file isdirectory $path])}
}

# The file may have changed or gone, or its counter may stand still. Then there is no twin.
proc ::eventbase::viewer::ticks::Load {} {
    variable twin
    try {
        LoadBoards $twin $::eventbase::viewer::loading::boards wvEventBaseLoad \
            [list {*}$::eventbase::viewer::loading::options -quiet -frequency 1Hz]
    } trap {EVENTBASE CANCELLED} {message details} {
        return -options $details $message
    } on error {} return
    if {[dict get [$twin info] clock] ne "timer" || [$twin interval] ne [::eb interval]
            || [$twin names] ne [::eb names]} {
        $twin destroy
    }
}

# Runs a script that words durations, in the unit of the timeline.
proc ::eventbase::viewer::ticks::inUnit {script} {
    set ::eventbase::findings::isInSteps [areSteps]
    try {
        uplevel 1 $script
    } finally {
        set ::eventbase::findings::isInSteps 0
    }
}

# Words the times in a sentence as the timeline does, and the durations in the engine's caveats.
proc ::eventbase::viewer::ticks::worded {text} {
    if {![areSteps]} {
        return $text
    }
    foreach {seconds steps} {
        {\m(\d+)\.\d{6,9}\M( s\M)?} {step \1}
        {\m1\.000 s\M}              {1 step}
        {\m(\d+)\.\d{3} s\M}        {\1 steps}
        {\m0\.0 µs\M}               {0 steps}
    } {
        regsub -all $seconds $text $steps text
    }
    return $text
}
