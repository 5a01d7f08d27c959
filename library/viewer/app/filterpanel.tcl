# The filters' widgets: the toolbar's box and menu for the rows, and the panel with a list of
# contexts and one of event classes. An item's id is its name's place in filters::ticks.

namespace eval ::eventbase::viewer::filterpanel {
    variable frame
    variable box

    # By list: the timer that will list more of it.
    variable pending
    array set pending {contexts "" classes ""}
    variable itemsPerSlice 1000
}

proc ::eventbase::viewer::filterpanel::build {path} {
    variable frame [ttk::frame $path -padding {4p 0 0 0}]
    foreach {list title height} {contexts Contexts 8 classes "Event classes" 5} {
        set tree [ttk::treeview [ttk::frame $frame.$list].tree -columns name -show headings \
            -height $height -selectmode none]
        $tree heading name -text $title -anchor w
        $tree column name -width [winfo pixels . 135p]
        AddScrollbars $tree y
        bind $tree <Button-1> [namespace code [list Click $list %x %y]]
        bind $tree <space> [namespace code "filters::Toggle $list \[%W focus\]"]
    }
    ttk::frame $frame.buttons
    foreach {name text command} {all All showAll active "Running in view" showRunning} {
        pack [ttk::button $frame.buttons.$name -text $text -style Small.TButton \
            -command [namespace code filters::$command]] -side left -fill x -expand 1
    }
    grid $frame.contexts -sticky nsew
    grid $frame.buttons -sticky ew -pady {2p 4p}
    grid $frame.classes -sticky nsew
    grid rowconfigure $frame 0 -weight 3
    grid rowconfigure $frame 2 -weight 1
    grid columnconfigure $frame 0 -weight 1
    return $frame
}

proc ::eventbase::viewer::filterpanel::buildBox {path} {
    variable box [ttk::frame $path]
    ttk::label $box.label -text Rows -style Muted.TLabel
    ttk::entry $box.entry -textvariable ::eventbase::viewer::filters::typed -width 10
    ttk::menubutton $box.group -text Group -width 0 -menu $box.group.menu
    pack $box.label $box.entry $box.group -side left -padx 2p
    trace add variable ::eventbase::viewer::filters::typed write [namespace code Typed]
    set timeline $::eventbase::viewer::timeline
    bind $box.entry <Escape> "[list $box.entry delete 0 end]; [list focus $timeline]"
    bind $box.entry <Return> [list focus $timeline]

    set menu [menu $box.group.menu -tearoff 0 -postcommand [namespace code OfferGroupings]]
    foreach {label value} {"Each thread apart" none "By process" process "By name" name} {
        $menu add radiobutton -label $label -value $value \
            -variable ::eventbase::viewer::arrangement::grouping \
            -command [namespace code filters::rearrange]
    }
    return $box
}

proc ::eventbase::viewer::filterpanel::OfferGroupings {} {
    variable box
    $box.group.menu entryconfigure "By process" \
        -state [expr {[arrangement::hasProcesses] ? "normal" : "disabled"}]
}

proc ::eventbase::viewer::filterpanel::focusEntry {} {
    variable box
    focus $box.entry
    $box.entry selection range 0 end
}

# Keys that were typed while the rows were being listed are taken together.
proc ::eventbase::viewer::filterpanel::Typed {args} {
    set script [namespace code {if {[loading::IsAlive]} filters::followBox}]
    after cancel $script
    after idle $script
}

proc ::eventbase::viewer::filterpanel::showOutcome {isFound} {
    variable box
    if {$isFound} {
        $box.label configure -text Rows -style Muted.TLabel
    } else {
        $box.label configure -text "No such row" -style Error.TLabel
    }
}

proc ::eventbase::viewer::filterpanel::Click {list x y} {
    variable frame
    if {[$frame.$list.tree identify region $x $y] eq "cell"} {
        filters::Toggle $list [$frame.$list.tree identify item $x $y]
    }
}

proc ::eventbase::viewer::filterpanel::Cells {list name} {
    list "[expr {[dict get $::eventbase::viewer::filters::ticks($list) $name] ? "☑" : "☐"}] $name"
}

proc ::eventbase::viewer::filterpanel::showTick {list place name} {
    variable frame
    if {[$frame.$list.tree exists $place]} {
        $frame.$list.tree item $place -values [Cells $list $name]
    }
}

# The list of contexts has only those that the box lets through, ticked or not.
proc ::eventbase::viewer::filterpanel::refill {args} {
    variable pending
    foreach list $args {
        after cancel $pending($list)
        set pending($list) [after 0 [namespace code [list StartListing $list]]]
    }
}

proc ::eventbase::viewer::filterpanel::StartListing {list} {
    variable frame
    if {![loading::IsAlive]} return
    $frame.$list.tree delete [$frame.$list.tree children {}]
    ListSome $list [dict keys $::eventbase::viewer::filters::ticks($list)] \
        [if {$list eq "contexts"} filters::Unlike]
}

# Lists the last of the names now, and the others later, but for the keys of `unwanted`. A treeview
# inserts at its start in constant time, but walks to its end.
proc ::eventbase::viewer::filterpanel::ListSome {list names unwanted} {
    variable frame
    variable pending
    variable itemsPerSlice
    if {![loading::IsAlive]} return
    set first [expr {max(0, [llength $names] - $itemsPerSlice)}]
    for {set place [expr {[llength $names] - 1}]} {$place >= $first} {incr place -1} {
        set name [lindex $names $place]
        if {![dict exists $unwanted $name]} {
            $frame.$list.tree insert {} 0 -id $place -values [Cells $list $name]
        }
    }
    if {$first > 0} {
        set pending($list) [after 1 \
            [list [namespace current]::ListSome $list [lrange $names 0 $first-1] $unwanted]]
    }
}
