# The lists with which contexts and classes of events are shown or hidden.

namespace eval ::eventbase::viewer::filters {
    variable frame
    variable pattern ""
    # For the lists `contexts` and `classes`: a dict from each name to whether it is shown.
    variable ticks
    array set ticks {contexts {} classes {}}
    # The keys are the contexts that were hidden as inactive, and not by the user.
    variable dormant {}
}

proc ::eventbase::viewer::filters::build {path} {
    variable frame [ttk::frame $path -padding {4p 0 0 0}]
    foreach {list title height} {contexts Contexts 8 classes "Event classes" 5} {
        set tree [ttk::treeview [ttk::frame $frame.$list].tree -columns name -show headings \
            -height $height -selectmode none]
        $tree heading name -text $title -anchor w
        $tree column name -width [winfo pixels . 125p]
        AddScrollbars $tree y
        bind $tree <Button-1> [namespace code [list Click $list %x %y]]
        bind $tree <space> [namespace code "Toggle $list \[%W focus\]"]
    }
    ttk::frame $frame.buttons
    foreach {name text} {all All active "Running in view"} {
        pack [ttk::button $frame.buttons.$name -text $text \
            -command [namespace code [list Choose $name]]] -side left -fill x -expand 1
    }
    ttk::frame $frame.match
    pack [ttk::label $frame.match.label -text "Names like " -style Muted.TLabel] -side left
    pack [ttk::entry $frame.match.entry -textvariable [namespace current]::pattern -width 6] -fill x
    bind $frame.match.entry <KeyRelease> [namespace code {Choose matching}]
    grid $frame.contexts -sticky nsew
    grid $frame.match -sticky ew -pady {2p 0}
    grid $frame.buttons -sticky ew -pady {2p 4p}
    grid $frame.classes -sticky nsew
    grid rowconfigure $frame 0 -weight 3
    grid rowconfigure $frame 3 -weight 1
    grid columnconfigure $frame 0 -weight 1
    return $frame
}

proc ::eventbase::viewer::filters::Names {list isShown} {
    variable ticks
    dict keys [dict filter $ticks($list) value $isShown]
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
        } elseif {[::eb.$name events] > 1
                || [::eb.$name events] == 1 && [lindex [::eb.$name 0] 3] & 0x40} {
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
        list $class [::eventbase::Get $ticks(classes) $class 1]
    }]]
}

proc ::eventbase::viewer::filters::chooseContexts {} {
    variable ticks
    variable dormant {}
    array set ticks {contexts {} classes {}}
    TickContexts
    Timeline configure -contexts [Names contexts 1] -hideclasses {}
}

proc ::eventbase::viewer::filters::reset {} {
    variable pattern ""
    TickClasses
    List contexts
    List classes
}

# For a log that has grown.
proc ::eventbase::viewer::filters::addNew {} {
    variable ticks
    set former [array get ticks]
    TickContexts
    TickClasses
    foreach list {contexts classes} {
        if {$ticks($list) ne [dict get $former $list]} {
            List $list
            Apply
        }
    }
}

proc ::eventbase::viewer::filters::Row {name isShown} {
    list "[expr {$isShown ? "☑" : "☐"}] $name"
}

proc ::eventbase::viewer::filters::List {list} {
    variable frame
    variable ticks
    set tree $frame.$list.tree
    $tree delete [$tree children {}]
    # Inserts in reverse: a treeview inserts at its start in constant time, but walks to its end.
    set place [dict size $ticks($list)]
    foreach {isShown name} [lreverse $ticks($list)] {
        $tree insert {} 0 -id [incr place -1] -values [Row $name $isShown]
    }
}

proc ::eventbase::viewer::filters::Click {list x y} {
    variable frame
    if {[$frame.$list.tree identify region $x $y] eq "cell"} {
        Toggle $list [$frame.$list.tree identify item $x $y]
    }
}

# The last shown context cannot be hidden, as an empty -contexts would show them all.
proc ::eventbase::viewer::filters::Toggle {list place} {
    variable frame
    variable ticks
    variable dormant
    if {$place eq ""} return
    set name [lindex [dict keys $ticks($list)] $place]
    if {$list eq "contexts" && [Names contexts 1] eq [list $name]} return
    dict unset dormant $name
    dict set ticks($list) $name [expr {![dict get $ticks($list) $name]}]
    $frame.$list.tree item $place -values [Row $name [dict get $ticks($list) $name]]
    Apply
}

proc ::eventbase::viewer::filters::include {context} {
    variable ticks
    if {[dict exists $ticks(contexts) $context] && ![dict get $ticks(contexts) $context]} {
        Toggle contexts [lsearch -exact [dict keys $ticks(contexts)] $context]
    }
}

proc ::eventbase::viewer::filters::Choose {which} {
    variable pattern
    if {![HasLog]} return
    switch -- $which {
        all      {showOnly [::eb names]}
        matching {showOnly [lsearch -all -inline -nocase [::eb names] *$pattern*]}
        active   {showOnly [query::running {*}[Timeline view]]}
    }
}

proc ::eventbase::viewer::filters::showOnly {names} {
    variable ticks
    if {[llength $names] == 0} return
    Timeline configure -contexts $names
    variable dormant {}
    set ticks(contexts) [dict map {name -} $ticks(contexts) {expr {0}}]
    foreach name $names {
        dict set ticks(contexts) $name 1
    }
    List contexts
    Apply
}

proc ::eventbase::viewer::filters::Apply {} {
    Timeline configure -contexts [Names contexts 1] -hideclasses [Names classes 0]
    eventlist::refill
}

# The filter of a query for what is shown, as a dict.
proc ::eventbase::viewer::filters::current {} {
    set filter [dict create -where [concat {*}[lmap class [Names classes 0] {
        list class != $class
    }]]]
    if {[llength [Names contexts 0]] && [llength [Names contexts 1]]} {
        dict set filter -context [Names contexts 1]
    }
    return $filter
}
