# Long work, during which the window handles events, shows progress and offers to cancel.
#
# Work runs on the interpreter's own thread, and gives the event loop a turn when it polls. So any
# handler may run in the middle of it, and it must leave its state consistent wherever it polls.

namespace eval ::eventbase::viewer::work {
    # From the key of each piece of work that has not begun to a dict: label script isBackground.
    variable waiting {}
    # The same, for what has begun, by depth. Only `run` makes it deeper than one.
    variable running
    variable depth 0
    variable pending ""

    # In milliseconds: between turns of the event loop, and between showings of the progress.
    variable turnInterval 10
    variable showInterval 150
    variable turnedAt 0
    variable shownAt 0
    # Whether the latest work is in a command that runs handlers, and that `poll` cannot end.
    variable isHandling 0
}

# A handler is no part of the work that happens to run it, and must neither be cancelled with that
# work nor give turns for it. So the commands that run handlers always do so undisturbed.
proc ::eventbase::viewer::work::shieldHandlers {} {
    foreach command {event update vwait tkwait} {
        interp hide {} $command
        interp alias {} ::$command {} [namespace which Shielded] $command
    }
}

proc ::eventbase::viewer::work::Shielded {command args} {
    variable isHandling
    set call [list ::eventbase::WithProgress work list \
        [list interp invokehidden {} $command {*}$args]]
    if {$command eq "vwait"} {
        tailcall {*}$call
    }
    set wasHandling $isHandling
    set isHandling 1
    try $call finally {set isHandling $wasHandling}
}

# work::start ?-background? key label script
#
# Runs the script later, at the global level, in place of any other work with that key. Background
# work gives way to the user's, and then starts again. A cancel raises {EVENTBASE CANCELLED} in a
# script that has begun, and drops any other. Other errors are shown in the banner.
proc ::eventbase::viewer::work::start {args} {
    variable waiting
    set isBackground [expr {[lindex $args 0] eq "-background"}]
    lassign [lrange $args $isBackground end] key label script
    cancel $key
    dict set waiting $key [dict create label $label script $script isBackground $isBackground]
    if {!$isBackground} GiveWay
    Schedule
}

# For work that is seldom long, and can be begun twice. It is done at once, unless a turn of the
# event loop falls due; then it is stopped, and started as any other.
proc ::eventbase::viewer::work::attempt {key label script} {
    variable turnInterval
    cancel $key
    set deadline [expr {[clock milliseconds] + $turnInterval}]
    try {
        uplevel #0 [list ::eventbase::WithProgress work [namespace code [list StopAt $deadline]] \
            $script]
    } trap {EVENTBASE CANCELLED} {} {
        start $key $label $script
    }
}

proc ::eventbase::viewer::work::StopAt {deadline done total} {
    if {[clock milliseconds] >= $deadline} {
        return -code break
    }
}

# For a part of some work in whose middle no handler may run.
proc ::eventbase::viewer::work::undisturbed {script} {
    uplevel 1 [list ::eventbase::WithProgress work list $script]
}

# Unlike eventbase::Poll, it reaches the work also from within a `vwait`.
proc ::eventbase::viewer::work::poll {} {
    variable isHandling
    if {$isHandling} return
    try {
        Turn 0 0
    } on break {} {
        throw {EVENTBASE CANCELLED} "the work was cancelled"
    }
}

# Runs the script at once, even in the middle of other work, and returns its result or its error.
proc ::eventbase::viewer::work::run {key label script} {
    cancel $key
    Perform $key [dict create label $label script $script isBackground 0]
}

proc ::eventbase::viewer::work::cancel {key} {
    variable waiting
    variable running
    dict unset waiting $key
    foreach level [array names running] {
        if {[dict get $running($level) key] eq $key} {
            dict set running($level) isCancelled 1
        }
    }
}

proc ::eventbase::viewer::work::cancelAllBut {args} {
    foreach key [Keys] {
        if {$key ni $args} {
            cancel $key
        }
    }
}

# Stops the work whose progress is shown.
proc ::eventbase::viewer::work::cancelCurrent {} {
    variable running
    variable depth
    if {$depth > 0} {
        dict set running($depth) isCancelled 1
    }
}

proc ::eventbase::viewer::work::isIdle {} {
    expr {[llength [Keys]] == 0}
}

# Whether work with this key is waiting, or is running and has not been cancelled.
proc ::eventbase::viewer::work::isPending {key} {
    variable waiting
    variable running
    foreach {- work} [array get running] {
        if {[dict get $work key] eq $key && ![dict get $work isCancelled]} {
            return 1
        }
    }
    dict exists $waiting $key
}

proc ::eventbase::viewer::work::Keys {} {
    variable waiting
    variable running
    concat [dict keys $waiting] [lmap {- work} [array get running] {dict get $work key}]
}

proc ::eventbase::viewer::work::GiveWay {} {
    variable waiting
    variable running
    if {![info exists running(1)]} return
    dict with running(1) {
        if {$isBackground && !$isCancelled} {
            set isCancelled 1
            set waiting [dict merge [list $key $running(1)] $waiting]
        }
    }
}

# What is due to be drawn is drawn first.
proc ::eventbase::viewer::work::Schedule {} {
    variable waiting
    variable pending
    variable depth
    if {$pending eq "" && $depth == 0 && [dict size $waiting] > 0} {
        set pending [after idle [list after 0 [namespace code Next]]]
    }
}

proc ::eventbase::viewer::work::Next {} {
    variable waiting
    variable pending ""
    variable depth
    if {$depth > 0 || [dict size $waiting] == 0 || ![loading::IsAlive]} return
    set urgent [dict filter $waiting script {- work} {expr {![dict get $work isBackground]}}]
    lassign [concat $urgent $waiting] key work
    dict unset waiting $key
    try {
        Perform $key $work
    } trap {EVENTBASE CANCELLED} {} {
    } on error message {
        if {[loading::IsAlive]} {
            status::warn [list $message]
        }
    }
}

proc ::eventbase::viewer::work::Perform {key work} {
    variable running
    variable depth
    variable isHandling
    set wasHandling $isHandling
    set isHandling 0
    if {[incr depth] == 1} {
        variable turnedAt [clock milliseconds]
        variable shownAt $turnedAt
    }
    set running($depth) [dict replace $work key $key isCancelled 0]
    try {
        uplevel #0 [list ::eventbase::WithProgress work [namespace which Turn] \
            [dict get $work script]]
    } finally {
        set isHandling $wasHandling
        unset running($depth)
        if {[incr depth -1] == 0 && [loading::IsAlive]} {
            status::hideProgress
            Schedule
        }
    }
}

proc ::eventbase::viewer::work::Turn {done total} {
    variable running
    variable depth
    variable turnInterval
    variable showInterval
    variable turnedAt
    variable shownAt
    set now [clock milliseconds]
    if {![IsStopped] && $now - $turnedAt >= $turnInterval} {
        if {$now - $shownAt >= $showInterval} {
            set shownAt $now
            status::showProgress [dict get $running($depth) label] $done $total
        }
        update
        set turnedAt [clock milliseconds]
    }
    if {[IsStopped]} {
        return -code break
    }
}

proc ::eventbase::viewer::work::IsStopped {} {
    variable running
    variable depth
    expr {[dict get $running($depth) isCancelled] || ![loading::IsAlive]}
}
