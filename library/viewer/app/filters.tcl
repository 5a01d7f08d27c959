# Which contexts and classes of events are shown. arrangement.tcl puts the contexts in order and in
# groups, and filterpanel.tcl has the widgets.

::eventbase::Need viewer/app/arrangement viewer/app/filterpanel

namespace eval ::eventbase::viewer::filters {
    # For the lists `contexts` and `classes`: a dict from each name to whether it is ticked.
    variable ticks
    array set ticks {contexts {} classes {}}
    # The keys are the contexts that were hidden as inactive, and not by the user.
    variable dormant {}
    # The contexts that the user has clicked. The box finds any context, unless a click hid it.
    variable clicked {}
    # The contexts that are at the top for now, ticked or not.
    variable focused {}
    # The text in the box, and what the rows were last filtered by.
    variable typed ""
    variable pattern ""
    variable isNewSearch 0
    # The contexts that have a row, or are in a folded group.
    variable visible {}

    # With more contexts than this, the rows are changed in steps, between which events are handled.
    variable mostAtOnce 1000
    variable pending ""
    # Whether the contexts or their groups have changed, and the timeline's next options.
    variable isStale 1
    variable options {}
}

proc ::eventbase::viewer::filters::isCrowded {} {
    variable mostAtOnce
    variable ticks
    # The ticks spare sorting the names, but may not have caught up with the log.
    expr {[HasLog] && ([dict size $ticks(contexts)] > $mostAtOnce
        || [llength [::eb names]] > $mostAtOnce)}
}

# What a new log shows until its rows have been chosen.
proc ::eventbase::viewer::filters::firstRows {} {
    variable mostAtOnce
    if {[HasLog]} {
        lrange [::eb names] 0 $mostAtOnce-1
    }
}

proc ::eventbase::viewer::filters::Names {list isTicked} {
    variable ticks
    dict keys [dict filter $ticks($list) value $isTicked]
}

# Hides the contexts that do nothing in the whole log, but keeps the user's own choices.
proc ::eventbase::viewer::filters::TickContexts {} {
    variable ticks
    variable dormant
    set former $ticks(contexts)
    set ticks(contexts) {}
    foreach name [if {[HasLog]} {::eb names}] {
        if {[dict exists $former $name] && ![dict exists $dormant $name]} {
            dict set ticks(contexts) $name [dict get $former $name]
        } elseif {[set count [::eb.$name events]] > 1
                || $count == 1 && [lindex [::eb.$name 0] 3] & 0x40} {
            dict set ticks(contexts) $name 1
            dict unset dormant $name
        } else {
            dict set ticks(contexts) $name 0
            dict set dormant $name {}
        }
    }
}

proc ::eventbase::viewer::filters::TickClasses {} {
    variable ticks
    set ticks(classes) [concat {*}[lmap class [query::classes] {
        list $class [Get $ticks(classes) $class 1]
    }]]
}

# For a new log, before its first picture.
proc ::eventbase::viewer::filters::chooseContexts {} {
    variable ticks
    variable dormant {}
    variable clicked {}
    variable focused {}
    ClearBox
    array set ticks {contexts {} classes {}}
    variable visible {}
    variable isStale 1
    arrangement::reset
    Apply contexts classes
}

proc ::eventbase::viewer::filters::reset {} {
    TickClasses
    filterpanel::refill classes
}

proc ::eventbase::viewer::filters::followModel {} {
    arrangement::findSystem
    rearrange
}

proc ::eventbase::viewer::filters::rearrange {} {
    variable isStale 1
    Apply contexts
}

# For a log that has grown. It may also have renamed a context.
proc ::eventbase::viewer::filters::addNew {} {
    variable ticks
    set former [array get ticks]
    TickContexts
    TickClasses
    if {$ticks(contexts) ne [dict get $former contexts]} followModel
    if {$ticks(classes) ne [dict get $former classes]} {
        Apply classes
    }
}

# The last ticked context stays, so that there is something to see.
proc ::eventbase::viewer::filters::Toggle {list place} {
    variable ticks
    variable dormant
    variable clicked
    variable focused
    if {$place eq ""} return
    set name [lindex [dict keys $ticks($list)] $place]
    if {$list eq "contexts"} {
        if {[Names contexts 1] eq [list $name]} return
        dict unset dormant $name
        set focused [Without $focused $name]
        lappend clicked $name
    }
    dict set ticks($list) $name [expr {![dict get $ticks($list) $name]}]
    filterpanel::showTick $list $place $name
    Apply
}

# Gives a context a row, whatever hid it. `see` opens its group.
proc ::eventbase::viewer::filters::include {context} {
    variable ticks
    variable dormant
    variable visible
    Arrange
    if {$context in $visible && [isSettled] || ![dict exists $ticks(contexts) $context]} return
    dict set ticks(contexts) $context 1
    dict unset dormant $context
    if {[dict exists [Unlike] $context]} ClearBox
    ApplyNow contexts
}

# Brings the contexts together at the top, in sight, until the next call.
proc ::eventbase::viewer::filters::focusOn {contexts} {
    variable focused
    variable pattern
    set wasFiltered [expr {$pattern ne ""}]
    set former $focused
    set focused [Unique $contexts]
    if {[llength $focused] > 0 && $wasFiltered} {
        ClearBox
        ApplyNow contexts
    } elseif {$focused ne $former || ![isSettled]} {
        ApplyNow
    }
    if {[llength $focused] > 0} {
        Reveal $focused
    }
}

# Scrolls to the top rows of contexts. The CPUs' rows come before them, and may fill the window.
proc ::eventbase::viewer::filters::Reveal {names} {
    Timeline yview moveto 0
    foreach name [list [lindex $names end] [lindex $names 0]] {
        Timeline see [lindex [Timeline view] 0] $name
    }
}

# Shows the contexts that the user has named, in that order, and no others.
proc ::eventbase::viewer::filters::showOnly {names} {
    if {[llength $names] > 0} {
        arrangement::putFirst $names
        variable isStale 1
        TickOnly $names
    }
}

proc ::eventbase::viewer::filters::TickOnly {names} {
    Arrange
    variable ticks
    variable dormant {}
    variable clicked {}
    variable focused {}
    ClearBox
    set others [dict remove $ticks(contexts) {*}$names]
    set ticks(contexts) [dict map {name -} $ticks(contexts) {expr {![dict exists $others $name]}}]
    Apply contexts
}

proc ::eventbase::viewer::filters::showAll {} {
    work::cancel running
    if {[HasLog]} {
        TickOnly [::eb names]
    }
}

proc ::eventbase::viewer::filters::showRunning {} {
    if {![HasLog]} return
    work::start running "Finding what runs in the view…" [namespace code TickRunning]
}

proc ::eventbase::viewer::filters::TickRunning {} {
    set names [query::running {*}[Timeline view]]
    if {[llength $names] > 0} {
        TickOnly $names
    }
}

proc ::eventbase::viewer::filters::ClearBox {} {
    variable pattern ""
    variable typed ""
}

# Filters the rows by what is in the box.
proc ::eventbase::viewer::filters::followBox {} {
    variable typed
    variable pattern
    if {$pattern ne [string trim $typed]} {
        set pattern [string trim $typed]
        arrangement::openForSearch
        Timeline yview moveto 0
        variable isNewSearch 1
        Apply contexts
    }
}

# Those of the names that contain the pattern or match it as a glob, in any case.
proc ::eventbase::viewer::filters::Like {names} {
    variable pattern
    set literal [regsub -all {[][*?\\]} $pattern {\\&}]
    set found [lsearch -all -inline -nocase -glob $names *$literal*]
    if {$literal ne $pattern} {
        lappend found {*}[lsearch -all -inline -nocase -glob $names $pattern]
    }
    return $found
}

# A dict whose keys are the contexts that the box keeps out. A process's title stands for its
# threads.
proc ::eventbase::viewer::filters::Unlike {} {
    variable ticks
    variable pattern
    if {$pattern eq ""} return
    set processes [arrangement::processes]
    dict remove $ticks(contexts) {*}[Like [dict keys $ticks(contexts)]] \
        {*}[concat {*}[lmap title [Like [dict keys $processes]] {dict get $processes $title}]]
}

# The log may be new, or may be live and have added or renamed a context since its last refresh.
proc ::eventbase::viewer::filters::IsOutdated {} {
    variable ticks
    expr {[HasLog] && [::eb names] ne [dict keys $ticks(contexts)]}
}

proc ::eventbase::viewer::filters::CatchUp {} {
    if {[IsOutdated]} {
        TickContexts
        arrangement::findSystem
        filterpanel::refill contexts
        variable isStale 1
    }
}

proc ::eventbase::viewer::filters::Arrange {} {
    variable ticks
    variable isStale
    CatchUp
    if {$isStale} {
        arrangement::arrange $ticks(contexts)
        set isStale 0
    }
}

# If the box finds no context, it says so and hides none.
proc ::eventbase::viewer::filters::ChooseRows {} {
    variable ticks
    variable clicked
    variable focused
    variable pattern
    variable isNewSearch
    set unticked [dict remove [dict filter $ticks(contexts) value 0] {*}$focused]
    set unfound [Unlike]
    foreach name $clicked {
        if {[dict exists $unticked $name]} {
            dict set unfound $name 0
        }
    }
    set isSearch [expr {$pattern ne "" && [dict size $unfound] < [dict size $ticks(contexts)]}]
    filterpanel::showOutcome [expr {$pattern eq "" || $isSearch}]
    set isNewSearch [expr {$isNewSearch && $isSearch}]
    set hidden [if {$isSearch} {dict keys $unfound} else {dict keys $unticked}]
    variable options [arrangement::options $hidden $focused $isSearch]
}

proc ::eventbase::viewer::filters::ShowRows {} {
    variable options
    variable isNewSearch
    try {
        Timeline configure {*}$options -hideclasses [Names classes 0]
    } trap {EVENTBASE LOOKUP context} {message details} {
        if {[IsOutdated]} {
            return [Apply]
        }
        return -options $details $message
    }
    variable visible [dict get $options -contexts]
    if {$isNewSearch} {
        set isNewSearch 0
        Reveal [lrange $visible 0 3]
    }
}

# Runs the commands one at a time from the event loop, in place of any that still wait.
proc ::eventbase::viewer::filters::InSteps {steps} {
    variable pending
    after cancel $pending
    set pending [if {[llength $steps] > 0} {after 1 [namespace code [list TakeStep $steps]]}]
}

proc ::eventbase::viewer::filters::TakeStep {steps} {
    if {[loading::IsAlive]} {
        InSteps {}
        [lindex $steps 0]
        if {[isSettled]} {
            InSteps [lrange $steps 1 end]
        }
    }
}

proc ::eventbase::viewer::filters::isSettled {} {
    variable pending
    expr {$pending eq ""}
}

# The arguments of these two are the lists whose entries have changed.
proc ::eventbase::viewer::filters::Apply {args} {
    if {![isCrowded]} {
        return [ApplyNow {*}$args]
    }
    InSteps {CatchUp Arrange ChooseRows ShowRows eventlist::refill}
    filterpanel::refill {*}$args
}

proc ::eventbase::viewer::filters::ApplyNow {args} {
    InSteps {}
    Arrange
    ChooseRows
    ShowRows
    eventlist::refill
    filterpanel::refill {*}$args
}

# The filter of a query for what is shown, as a dict.
proc ::eventbase::viewer::filters::current {} {
    variable ticks
    variable visible
    set filter [dict create -where [concat {*}[lmap class [Names classes 0] {
        list class != $class
    }]]]
    if {[llength $visible] > 0 && [llength $visible] < [dict size $ticks(contexts)]} {
        dict set filter -context $visible
    }
    return $filter
}
