# The viewer: one window around a timeline, for the base ::eb.
#
# Each part is a file and a namespace, with a procedure `build` that makes its widgets, and `reset`
# for when the log has changed or gone. This file lays them out.

::eventbase::Need boards viewer/init {*}[lmap name {
    theme work loading frequency following status filters query eventlist inspector search table
    histogram plots catalog analyses console
    prose ticks findings job account jobindex stepping marks model menus
} {string cat viewer/app/$name}]

namespace eval ::eventbase::viewer {
    variable timeline .panes.upper.view.timeline
    variable shown
    array set shown {theme light cpus 0 legend 1 findings 1 inversions 0 misses 0}

    foreach part [namespace children] {
        namespace eval $part {namespace path {::eventbase::viewer ::eventbase}}
    }
}

proc ::eventbase::viewer::HasLog {} {
    expr {[info commands ::eb] ne ""}
}

proc ::eventbase::viewer::Timeline {args} {
    variable timeline
    $timeline {*}$args
}

proc ::eventbase::viewer::Count {number noun} {
    ::eventbase::Plural [::eventbase::timeline::WithCommas $number] $noun
}

# The widget must be the only child of its frame.
proc ::eventbase::viewer::AddScrollbars {widget axes} {
    set frame [winfo parent $widget]
    grid $widget -row 0 -column 0 -sticky nsew
    grid rowconfigure $frame 0 -weight 1
    grid columnconfigure $frame 0 -weight 1
    foreach axis $axes {
        lassign [dict get {x {horizontal 1 0 ew} y {vertical 0 1 ns}} $axis] \
            orient row column sticky
        ttk::scrollbar $frame.$axis -orient $orient -command [list $widget ${axis}view]
        grid $frame.$axis -row $row -column $column -sticky $sticky
        $widget configure -${axis}scrollcommand [list $frame.$axis set]
    }
}

proc ::eventbase::viewer::GoToEvent {seq time context} {
    Timeline current $seq
    Timeline see $time $context
}

# Zooms to a stretch of time, with some room around it, and marks it.
proc ::eventbase::viewer::GoToStretch {start duration context text} {
    variable stretchMark
    set from [::eventbase::nanoseconds $start]
    set length [::eventbase::nanoseconds $duration]
    if {[info exists stretchMark]} {
        Timeline mark delete $stretchMark
    }
    filters::include $context
    set stretchMark [Timeline mark add $start -to [expr {$from + $length}]ns -text $text]
    if {$length > 0} {
        Timeline view [expr {max(0, $from - $length / 2)}]ns [expr {$from + $length * 3 / 2}]ns
    }
    Timeline see $start $context
    Timeline cursor $start $context
}

proc ::eventbase::viewer::ShowSelection {} {
    if {[Timeline selection] ne ""} {
        Timeline view {*}[Timeline selection]
    }
}

proc ::eventbase::viewer::ShowAll {} {
    if {[HasLog]} {
        Timeline view {*}[::eb interval]
    }
}

proc ::eventbase::viewer::SavePicture {} {
    if {![HasLog]} return
    set path [tk_getSaveFile -defaultextension .png -filetypes {{Pictures .png}}]
    if {$path ne ""} {
        status::warnOfFailure {Timeline snapshot $path}
    }
}

proc ::eventbase::viewer::ShowPane {panes pane place isWanted} {
    set isShown [expr {$pane in [$panes panes]}]
    if {$isWanted && !$isShown} {
        $panes insert $place $pane
    } elseif {!$isWanted && $isShown} {
        $panes forget $pane
    }
}

proc ::eventbase::viewer::ApplyShown {} {
    variable shown
    theme::use $shown(theme)
    Timeline configure -theme $shown(theme) -cpus $shown(cpus) -legend $shown(legend)
    ShowPane .body .side 0 $shown(findings)
    ShowPane .panes.upper .panes.upper.filters end $shown(filters)
}

proc ::eventbase::viewer::ShowSearch {} {
    variable shown
    set shown(search) 1
    PlaceSearch
    search::focusEntry
}

# In a narrow window, the search takes a line of its own.
proc ::eventbase::viewer::PlaceSearch {} {
    variable shown
    variable timeline
    if {!$shown(search)} {
        grid forget .tools.search
        if {[string match .tools.search* [focus -lastfor .]]} {
            focus $timeline
        }
    } elseif {[winfo width .tools] >= [winfo pixels . 1200p]} {
        grid .tools.search -row 0 -column 4 -columnspan 1 -sticky w -pady 0
    } else {
        grid .tools.search -row 1 -column 0 -columnspan 7 -sticky w -pady {3p 0}
    }
}

proc ::eventbase::viewer::BuildToolbar {} {
    ttk::frame .tools -padding {4p 3p}
    ttk::button .tools.open -text Open… -command [namespace code loading::ask]
    ttk::button .tools.all -text "Whole log" -command [namespace code ShowAll]
    plots::build .tools.plots
    ttk::checkbutton .tools.find -text Search -style Toolbutton \
        -variable ::eventbase::viewer::shown(search) \
        -command [namespace code {if {$shown(search)} ShowSearch else PlaceSearch}]
    search::build .tools.search
    filterpanel::buildBox .tools.rows
    ttk::checkbutton .tools.filters -text Filters -style Toolbutton \
        -variable ::eventbase::viewer::shown(filters) -command [namespace code ApplyShown]
    grid .tools.open .tools.all .tools.plots .tools.find x .tools.rows .tools.filters \
        -padx 2p -sticky ns
    grid columnconfigure .tools 4 -weight 1
    bind .tools <Configure> [namespace code PlaceSearch]
}

# The findings, and below them the account of the one that is shown.
proc ::eventbase::viewer::BuildSide {} {
    ttk::panedwindow .side -orient vertical -width [winfo pixels . 255p]
    .side add [findings::build .side.findings] -weight 2
    .side add [account::build .side.account] -weight 3
}

proc ::eventbase::viewer::BuildPanes {} {
    variable timeline
    ttk::panedwindow .body -orient horizontal
    BuildSide
    .body add [ttk::panedwindow .panes -orient vertical] -weight 1
    .panes add [ttk::panedwindow .panes.upper -orient horizontal] -weight 3
    .panes add [ttk::notebook .panes.lower] -weight 1
    filterpanel::build .panes.upper.filters
    .panes.upper add [ttk::frame .panes.upper.view] -weight 1
    ::eventbase::timeline $timeline -overview 1 -width 600p \
        -workcommand [list [namespace which work::start] -background replot Plotting…]
    AddScrollbars $timeline {x y}

    set events [ttk::panedwindow .panes.lower.events -orient horizontal]
    $events add [eventlist::build $events.list] -weight 3
    $events add [inspector::build $events.inspector] -weight 1
    .panes.lower add $events -text Events
    .panes.lower add [analyses::build .panes.lower.analyses] -text Analyses
    .panes.lower add [console::build .panes.lower.console] -text Console
    ttk::notebook::enableTraversal .panes.lower

    bind .panes.lower <<NotebookTabChanged>> [namespace code MakeRoomForTab]
    bind $timeline <<ViewChanged>> [namespace code eventlist::followView]
    bind $timeline <<EventSelected>> [namespace code {eventlist::followEvent; inspector::reset}]
    bind $timeline <<PointSelected>> [list [namespace which job::showPoint] %d]
    bind $timeline <<FoldedChanged>> [namespace code arrangement::noteFolds]
    bind $timeline <<SelectionChanged>> [namespace code analyses::followSelection]
}

# A few lines will do for the events, but not for an analysis or the console.
proc ::eventbase::viewer::MakeRoomForTab {} {
    set height [winfo height .panes]
    set sash [expr {max($height / 2, $height - [winfo pixels . 220p])}]
    if {[.panes.lower index current] > 0 && [.panes sashpos 0] > $sash} {
        .panes sashpos 0 $sash
    }
}

# The timeline comes first, so that the picture is there before the lists are.
proc ::eventbase::viewer::Reset {} {
    Timeline configure -base [info commands ::eb] -plots {} -groups {} \
        -contexts [filters::firstRows]
    ChooseCpuRows
    filters::chooseContexts
    update idletasks
    query::reset
    foreach part {
        loading status filters eventlist inspector search analyses
        model ticks jobindex stepping job findings marks plots histogram catalog
    } {
        ${part}::reset
    }
}

# For a new model, and for a live log that has ended or pauses.
proc ::eventbase::viewer::Reanalyse {} {
    filters::followModel
    foreach part {model stepping jobindex analyses histogram marks} {
        ${part}::reset
    }
    plots::refresh
    findings::refresh
    job::refresh
}

proc ::eventbase::viewer::ChooseCpuRows {} {
    variable shown
    set shown(cpus) [expr {[HasLog] && [dict get [::eb info] cpus] > 1}]
    Timeline configure -cpus $shown(cpus)
}

# The options are the words for wvEventBaseLoad, and the script runs after each load.
proc ::eventbase::viewer::start {themeName {loadOptions {}} {afterLoad {}}} {
    variable shown
    variable timeline
    set shown(theme) $themeName
    set loading::options $loadOptions
    set loading::afterLoad $afterLoad
    theme::use $themeName
    menus::build
    BuildToolbar
    BuildPanes
    status::build .banner .status
    grid .tools -row 0 -sticky ew
    grid .body -row 2 -sticky nsew
    grid .status -row 3 -sticky ew
    grid rowconfigure . 2 -weight 1
    grid columnconfigure . 0 -weight 1
    set width [expr {min([winfo pixels . 1300p], [winfo screenwidth .] * 49 / 50)}]
    set height [expr {min([winfo pixels . 750p], [winfo screenheight .] * 9 / 10)}]
    wm geometry . ${width}x$height
    .panes.lower configure -height [expr {$height * 2 / 9}]
    Timeline configure -height [expr {$height * 3 / 5}]
    set shown(filters) [expr {$width >= [winfo pixels . 1200p]}]
    set shown(search) $shown(filters)
    model::watch
    ApplyShown
    Reset
    focus $timeline
}
