# The search for events by type, object and parameter, among those that are shown.

namespace eval ::eventbase::viewer::search {
    variable frame
    variable wanted
    variable mostObjects 500
}

proc ::eventbase::viewer::search::build {path} {
    variable frame [ttk::frame $path]
    foreach {name title widget width} {
        type "Find type" ttk::combobox 16  object object ttk::combobox 13
        parameter parameter ttk::entry 16
    } {
        pack [ttk::label $frame.${name}Label -text $title -style Muted.TLabel] -side left -padx 4p
        pack [$widget $frame.$name -width $width -textvariable [namespace current]::wanted($name)] \
            -side left
        bind $frame.$name <Return> [namespace code {find 1}]
        bind $frame.$name <Shift-Return> [namespace code {find -1}]
        bind $frame.$name <<ComboboxSelected>> [namespace code {find 1}]
    }
    $frame.type configure -postcommand [namespace code {Offer type}]
    $frame.object configure -postcommand [namespace code {Offer object}]
    pack [ttk::button $frame.previous -text Previous -command [namespace code {find -1}]] \
        -side left -padx {6p 2p}
    pack [ttk::button $frame.next -text Next -command [namespace code {find 1}]] -side left
    pack [ttk::label $frame.result] -side left -padx 6p
    bind . <F3> [namespace code {find 1}]
    bind . <Shift-F3> [namespace code {find -1}]
    return $frame
}

proc ::eventbase::viewer::search::reset {} {
    variable wanted
    array set wanted {type "" object "" parameter ""}
    Say Muted ""
}

proc ::eventbase::viewer::search::focusEntry {} {
    variable frame
    focus $frame.type
    $frame.type selection range 0 end
}

proc ::eventbase::viewer::search::Say {style text} {
    variable frame
    $frame.result configure -style $style.TLabel -text $text
}

proc ::eventbase::viewer::search::Objects {} {
    variable mostObjects
    set rows [lmap row [::eb objects] {
        list [dict get $row events] [::eventbase::Either [dict get $row label] \
            [dict get $row object]]
    }]
    lmap row [lrange [lsort -integer -decreasing -index 0 $rows] 0 $mostObjects-1] {lindex $row 1}
}

proc ::eventbase::viewer::search::Offer {name} {
    variable frame
    $frame.$name configure -values {}
    if {[HasLog]} {
        work::attempt offer "Listing the ${name}s…" [namespace code [list FillOffer $name]]
    }
}

# A list that has dropped down meanwhile is shown again.
proc ::eventbase::viewer::search::FillOffer {name} {
    variable frame
    set box $frame.$name
    $box configure -values [list "" {*}[if {$name eq "type"} query::searchableTypes else Objects]]
    if {[$box instate pressed] && [winfo ismapped [ttk::combobox::PopdownWindow $box]]} {
        ttk::combobox::ConfigureListbox $box
        ttk::combobox::PlacePopdown $box [ttk::combobox::PopdownWindow $box]
    }
}

proc ::eventbase::viewer::search::Test {text} {
    if {![regexp {^([^ =!<>&:]+) *([=!<>]=|[<>&=:]| glob | ) *(.+)$} $text -> name op value]} {
        throw {EVENTBASE VALUE test} "Give a parameter as in \"priority < 100\" or \"name = t*\""
    }
    set op [string trim $op]
    if {$op in {"" = :}} {
        set op [expr {[regexp {[*?]} $value] ? "glob" : "=="}]
    }
    list $name $op $value
}

proc ::eventbase::viewer::search::Filter {} {
    variable wanted
    set filter [filters::current]
    lassign [lmap name {type object parameter} {string trim $wanted($name)}] type object parameter
    if {$type ne ""} {
        dict set filter -type [regexp -all -inline {[^ ,]+} $type]
    }
    if {$object ne ""} {
        dict set filter -object $object
    }
    if {$parameter ne ""} {
        dict lappend filter -where {*}[Test $parameter]
    }
    return $filter
}

# A search starts from the selected event, the cursor or the start of the view.
proc ::eventbase::viewer::search::Origin {direction} {
    if {[Timeline current] eq ""} {
        return [query::seqAt [lindex [list {*}[Timeline cursor] {*}[Timeline view]] 0]]
    }
    expr {[Timeline current] + ($direction > 0)}
}

# It wraps around.
proc ::eventbase::viewer::search::Match {origin direction filter} {
    foreach start [list $origin [expr {$direction > 0 ? 0 : [::eb events]}]] {
        set seq [expr {$direction > 0 ? [query::from $start 1 seq $filter] :
            [query::before $start 1 $filter]}]
        if {$seq ne ""} {
            return $seq
        }
    }
}

proc ::eventbase::viewer::search::find {direction} {
    if {![HasLog]} return
    Say Muted ""
    work::attempt search Searching… [namespace code [list Search [Origin $direction] $direction]]
}

proc ::eventbase::viewer::search::Search {origin direction} {
    try {
        set filter [Filter]
        set seq [Match $origin $direction $filter]
    } trap {EVENTBASE CANCELLED} {message details} {
        return -options $details $message
    } trap EVENTBASE message {
        return [Say Error $message]
    }
    if {$seq eq ""} {
        return [Say Error "No match"]
    }
    GoToEvent $seq {*}[query::from $seq 1 {time context}]
    Say Muted "[::eb count {*}[query::Between 0 $seq $filter]] of [::eb count {*}$filter]"
}
