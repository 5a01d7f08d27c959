# The timeline's mouse and keys.

oo::define ::eventbase::timeline::Widget {
    variable path canvas scene selection cursor current drag pointer

    method Do {name args} {
        if {[my Attach]} {
            my $name {*}$args
        }
    }

    # Keeps the time under x where it is.
    method Zoom {factor x} {
        lassign [$scene view] from to
        set span [expr {$to - $from}]
        set length [expr {$factor > 1 ? entier($span * $factor) + 1 :
            max(entier($span * $factor), min($span, 10))}]
        set part [Clamp [expr {double($x - [$scene edge left]) / [$scene pixels]}] 0 1]
        set start [expr {$from + round(($span - $length) * $part)}]
        my SetView $start [expr {$start + $length}]
    }

    # Zooms about the pointer, or else the cursor, or else the middle.
    method ZoomByKey {factor} {
        set left [$scene edge left]
        set right [$scene edge right]
        set x [expr {$pointer ne "" ? [lindex $pointer 0] :
            $cursor ne "" ? [$scene xOf [lindex $cursor 0]] : -1}]
        my Zoom $factor [expr {$x >= $left && $x < $right ? $x : ($left + $right) / 2}]
    }

    # Scrolls over the row names, and zooms elsewhere. A notch away from the user is positive.
    method Wheel {notches x} {
        if {$x < [$scene edge left]} {
            my yview scroll [expr {-3 * $notches}] units
        } else {
            my Zoom [expr {0.8 ** $notches}] $x
        }
    }

    method ShowAll {} {
        my SetView 0 [$scene extent end]
    }

    # At the end, the view follows a live log. A view of the whole log shrinks to its last tenth.
    method ShowEnd {} {
        set end [$scene extent end]
        my SetView [expr {$end - ([$scene span] < $end ? [$scene span] : $end / 10)}] $end
    }

    method ShowSelection {} {
        if {$selection ne ""} {
            lassign $selection from to
            set margin [expr {($to - $from) / 20}]
            my SetView [expr {$from - $margin}] [expr {$to + $margin}]
        }
    }

    method Clear {} {
        if {$selection ne ""} {
            my SetSelection ""
        } else {
            my SetCursor "" ""
        }
    }

    method Press {x y isSelecting} {
        focus $path
        set action [expr {$y < [$scene edge axis] ? "Overview" :
            $isSelecting || $y < [$scene edge top] ? "Select" : "Pan"}]
        set drag [dict create action $action x $x y $y view [$scene view] \
            scroll [lindex [$scene scrolled] 0] hasMoved 0]
        $canvas delete tooltip
    }

    method Drag {x y} {
        set pointer [list $x $y]
        if {$drag eq ""} return
        set dx [expr {$x - [dict get $drag x]}]
        set dy [expr {$y - [dict get $drag y]}]
        if {[dict get $drag hasMoved] || hypot($dx, $dy) > [$scene scaled 3]} {
            dict set drag hasMoved 1
            my Drag[dict get $drag action] [dict get $drag x] $dx $dy
        }
    }

    method DragPan {x dx dy} {
        lassign [dict get $drag view] from to
        set shift [expr {round(double($to - $from) * $dx / [$scene pixels])}]
        $canvas configure -cursor fleur
        my ScrollTo [expr {[dict get $drag scroll] - $dy}]
        my SetView [expr {$from - $shift}] [expr {$to - $shift}]
    }

    method DragSelect {x dx dy} {
        my SetSelection [lsort -integer [lmap end [list $x [expr {$x + $dx}]] {
            Clamp [$scene timeAt $end] {*}[$scene view]
        }]]
    }

    method OverviewTime {x} {
        expr {[$scene extent end] * ($x - [$scene edge left]) / [$scene pixels]}
    }

    # A drag inside the view's frame moves the view. A drag from elsewhere selects a new view.
    method DragOverview {x dx dy} {
        lassign [dict get $drag view] from to
        set end [$scene extent end]
        set start [my OverviewTime $x]
        set stop [my OverviewTime [expr {$x + $dx}]]
        set slack [$scene scaled 4]
        if {$to - $from < $end && $x >= [$scene overviewX $from] - $slack
                && $x <= [$scene overviewX $to] + $slack} {
            my SetView [expr {$from + $stop - $start}] [expr {$to + $stop - $start}]
        } elseif {$dx != 0} {
            my SetView {*}[lsort -integer [list [Clamp $start 0 $end] [Clamp $stop 0 $end]]]
        }
    }

    method Release {x y} {
        lassign [list $drag] ended drag
        $canvas configure -cursor ""
        if {$ended eq "" || [dict get $ended hasMoved]} {
            return
        } elseif {[dict get $ended action] eq "Overview"} {
            set start [expr {[my OverviewTime $x] - [$scene span] / 2}]
            return [my SetView $start [expr {$start + [$scene span]}]]
        }
        set place [$scene probe $x $y]
        if {[dict get $place group] ne ""} {
            return [my ToggleGroup [dict get $place group]]
        } elseif {[::eventbase::Get [dict get $place plot] point] ne ""} {
            return [my SelectPoint [dict get $place plot spec] [dict get $place plot point]]
        }
        set seq [my EventNear $place]
        if {$seq eq ""} {
            set seq [dict get $place seq]
        }
        if {$seq ne ""} {
            my Select $seq
        } elseif {[dict get $place time] ne ""} {
            my SetCursor [dict get $place time] ""
        }
    }

    # The event at or near the pointer, if any.
    method EventNear {place} {
        dict with place {}
        if {$time eq "" || $context eq ""} return
        if {$call ne ""} {
            return $seq
        }
        set reach [expr {[$scene span] * [$scene scaled 5] / [$scene pixels] + 1}]
        set seq [[$scene painter] nearest $context $time $reach]
        expr {$seq ne "" && abs([dict get [my Event $seq] ns] - $time) < $reach ? $seq : ""}
    }

    # With no event selected, starts from the cursor, or else from the middle of the view.
    method Step {direction isWithinContext} {
        if {$current eq ""} {
            return [my StepToRow 0]
        }
        set context [lrange $cursor 1 $isWithinContext]
        my GoTo [[$scene painter] step $current $direction {*}$context]
    }

    method StepToRow {places} {
        lassign $cursor time context
        if {$time eq ""} {
            set time [expr {[lindex [$scene view] 0] + [$scene span] / 2}]
        }
        set context [$scene neighbour $context $places]
        if {$context ne ""} {
            my GoTo [[$scene painter] nearest $context $time 0]
        }
    }

    method GoTo {seq} {
        if {$seq ne ""} {
            set event [my Event $seq]
            set window $path
            my See [dict get $event ns] [dict get $event context]
            ::eventbase::timeline::Send $window Do Select $seq
        }
    }
}

apply {{} {
    set gestures {
        <Button-1>         {Press %x %y 0}
        <Shift-Button-1>   {Press %x %y 1}
        <Button-3>         {Press %x %y 1}
        <B1-Motion>        {Drag %x %y}
        <B3-Motion>        {Drag %x %y}
        <ButtonRelease-1>  {Release %x %y}
        <ButtonRelease-3>  {Release %x %y}
        <Enter>            {Hover %x %y}
        <Motion>           {Hover %x %y}
        <Leave>            {Hover}
        <MouseWheel>       {Wheel [expr {%D / 120.0}] %x}
        <Shift-MouseWheel> {xview scroll [expr {%D / -120.0}] units}
        <Left>             {Step -1 1}
        <Right>            {Step 1 1}
        <Shift-Left>       {Step -1 0}
        <Shift-Right>      {Step 1 0}
        <Up>               {StepToRow -1}
        <Down>             {StepToRow 1}
        <Prior>            {yview scroll -1 pages}
        <Next>             {yview scroll 1 pages}
        <Home>             {ShowAll}
        <End>              {ShowEnd}
        <Shift-Key-G>      {ToggleAll}
        <Escape>           {Clear}
    }
    # Before version 9, Tk reports the wheel under X11 as buttons.
    if {[tk windowingsystem] eq "x11" && ![package vsatisfies [package present Tk] 8.7-]} {
        lappend gestures <Button-4> {Wheel 1 %x} <Shift-Button-4> {xview scroll -1 units} \
            <Button-5> {Wheel -1 %x} <Shift-Button-5> {xview scroll 1 units}
    }
    foreach {keys gesture} {
        {w W plus equal} {ZoomByKey 0.75}        {s S minus} {ZoomByKey 1.3333333333}
        {a A}            {xview scroll -1 units} {d D}       {xview scroll 1 units}
        {f F}            {ShowSelection}         {g G}       {ToggleByKey}
    } {
        foreach key $keys {
            lappend gestures <Key-$key> $gesture
            bind Timeline <Control-Key-$key> {# Left to the program.}
        }
    }
    foreach {event gesture} $gestures {
        bind Timeline $event "::eventbase::timeline::Send %W Do $gesture"
    }
    bind Timeline <Configure> {::eventbase::timeline::Send %W Invalidate}
    bind Timeline <Map> {::eventbase::timeline::Send %W Invalidate}
    bind Timeline <Destroy> {::eventbase::timeline::Send %W destroy}
}}
