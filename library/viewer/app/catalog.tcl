# The window that lists what the log has to plot, and takes any series that is typed.

::eventbase::Need viewer/series

namespace eval ::eventbase::viewer::catalog {
    # A series and its label, for each that the log offers; and the same for each that is listed.
    variable offers {}
    variable listed {}
    variable filter ""
    variable typed ""

    variable mostListed 500
    variable prefixes {
        response "Response of "  load "Load of "  queue "Depth of queue "  field "Field of "
    }
    variable syntax "response TASK · load ?CPU? · queue OBJECT · heap ?PARTITION? ·\
        field FIELD ?FILTER? · measure ANALYSIS COLUMN ?OPTIONS?"
}

proc ::eventbase::viewer::catalog::Build {} {
    variable syntax
    wm title [toplevel .catalog] "Plots and histograms"
    wm transient .catalog .
    pack [set body [ttk::frame .catalog.body -padding 8p]] -fill both -expand 1
    ttk::entry $body.filter -textvariable [namespace current]::filter
    ttk::entry $body.series -textvariable [namespace current]::typed
    set tree [ttk::treeview [ttk::frame $body.offers].tree -show {} -columns {label state} \
        -height 12 -selectmode browse]
    $tree column label -width [winfo pixels . 330p]
    $tree column state -width [winfo pixels . 60p] -stretch 0
    AddScrollbars $tree y
    ttk::frame $body.buttons
    foreach {name text command} {
        plot Plot plots::add  histogram Histogram histogram::openWindow  remove Remove plots::remove
    } {
        pack [ttk::button $body.buttons.$name -text $text \
            -command [namespace code [list WithTyped $command]]] -side left -padx {0 4p}
    }
    pack [ttk::button $body.buttons.close -text Close -command {destroy .catalog}] -side right
    foreach widgets [list [list [ttk::label $body.find -text Find] $body.filter] \
            [list $body.offers -] [list [ttk::label $body.more -style Muted.TLabel] -] \
            [list [ttk::label $body.type -text Series] $body.series] \
            [list x [ttk::label $body.syntax -text $syntax -style Muted.TLabel -wraplength 360p]] \
            [list $body.buttons -]] {
        grid {*}$widgets -sticky nsew -padx 2p -pady 2p
    }
    grid columnconfigure $body 1 -weight 1
    grid rowconfigure $body 1 -weight 1
    bind $tree <<TreeviewSelect>> [namespace code TakeSelection]
    bind $tree <Double-1> [namespace code {TakeSelection; WithTyped plots::add}]
    bind $body.filter <Down> [namespace code {focus .catalog.body.offers.tree; SelectFirst}]
    bind $body.filter <Return> [namespace code SelectFirst]
    bind .catalog <Return> [namespace code {WithTyped plots::add}]
    bind .catalog <Escape> {destroy .catalog}
}

proc ::eventbase::viewer::catalog::show {} {
    if {![winfo exists .catalog]} {
        Build
        reset
    }
    raise .catalog
    focus .catalog.body.filter
}

proc ::eventbase::viewer::catalog::reset {} {
    variable offers {}
    List
    if {[winfo exists .catalog] && [HasLog]} {
        work::start catalog "Looking for series…" [namespace code Gather]
    }
}

# Tasks may be thousands, so they come after the few series of other kinds.
proc ::eventbase::viewer::catalog::Gather {} {
    variable prefixes
    set kinds [OfferedSeries ::eb]
    set found {}
    dict for {kind labels} [dict merge [dict remove $kinds response field] $kinds] {
        dict for {spec label} $labels {
            Poll 0 0
            lappend found [list $spec [expr {$spec eq "load" ? "CPU load" :
                "[Get $prefixes $kind]$label"}]]
        }
    }
    variable offers $found
    List
}

proc ::eventbase::viewer::catalog::List {args} {
    variable offers
    variable filter
    variable mostListed
    if {![winfo exists .catalog]} return
    set matches $offers
    foreach word [regexp -all -inline {\S+} $filter] {
        set pattern *[regsub -all {[][*?\\]} $word {\\&}]*
        set matches [lsearch -all -inline -nocase -index 1 $matches $pattern]
    }
    variable listed [lrange $matches 0 $mostListed-1]
    set tree .catalog.body.offers.tree
    $tree delete [$tree children {}]
    set place -1
    foreach offer $listed {
        $tree insert {} end -id [incr place] -values [lrange $offer 1 1]
    }
    .catalog.body.more configure -text [if {[llength $matches] > $mostListed} {
        string cat "These are the first $mostListed of [llength $matches]. Type to find others."
    }]
    showWanted
}

trace add variable ::eventbase::viewer::catalog::filter write ::eventbase::viewer::catalog::List

proc ::eventbase::viewer::catalog::showWanted {} {
    variable listed
    if {![winfo exists .catalog]} return
    set wanted [plots::wanted]
    set place -1
    foreach offer $listed {
        .catalog.body.offers.tree set [incr place] state \
            [expr {[lindex $offer 0] in $wanted ? "plotted" : ""}]
    }
}

proc ::eventbase::viewer::catalog::SelectFirst {} {
    set tree .catalog.body.offers.tree
    if {[$tree exists 0]} {
        $tree selection set 0
        $tree focus 0
        TakeSelection
    }
}

proc ::eventbase::viewer::catalog::TakeSelection {} {
    variable listed
    foreach place [.catalog.body.offers.tree selection] {
        variable typed [lindex $listed $place 0]
    }
}

proc ::eventbase::viewer::catalog::WithTyped {command} {
    variable typed
    if {[HasLog] && [string trim $typed] ne ""} {
        status::warnOfFailure {$command $typed}
    }
}
