# The timeline widget: a canvas that holds the picture of a scene, with the scene's texts on top.
# Its exported methods are the widget's subcommands. gestures.tcl has the mouse and the keys.

namespace eval ::eventbase::timeline {
    # The `my` command of each widget, by its path.
    variable widgets {}

    # The least milliseconds between two pictures of a base that grows.
    variable growthInterval 40
}

proc ::eventbase::timeline {path args} {
    canvas $path -highlightthickness 0 -borderwidth 0 -confine 0
    try {
        set widget [timeline::Widget new $path]
        uplevel 1 [list $path configure {*}[timeline::Defaults $path] {*}$args]
    } on error {message details} {
        destroy $path
        return -options $details $message
    }
    return $path
}

# The widget's command. A -base name is resolved in the caller's namespace.
proc ::eventbase::timeline::Dispatch {path args} {
    variable widgets
    set usages {
        cget option  configure {?-option? ?value? ?-option value ...?}  current ?seq?
        cursor {?time? ?context?}  identify {x y}  mark {add|delete arg ...}  path ?rows?
        see {time ?context?}  selection {?from to?}  snapshot file  view {?from to?}
        xview {?arg ...?}  yview {?arg ...?}
    }
    if {[llength $args] == 0} {
        throw {TCL WRONGARGS} "wrong # args: should be \"$path subcommand ?arg ...?\""
    }
    set args [lassign $args name]
    set name [tcl::prefix match -message subcommand [dict keys $usages] $name]
    try {
        [dict get $widgets $path] call [uplevel 1 {namespace current}] $name {*}$args
    } trap {TCL WRONGARGS} {} {
        throw {TCL WRONGARGS} \
            "wrong # args: should be \"$path $name [dict get $usages $name]\""
    }
}

# For the bindings.
proc ::eventbase::timeline::Send {path args} {
    variable widgets
    if {[dict exists $widgets $path]} {
        [dict get $widgets $path] {*}$args
    }
}

proc ::eventbase::timeline::TkColor {color} {
    format #%06x $color
}

oo::class create ::eventbase::timeline::Widget {
    variable path canvas photo options baseCommand caller scene pending reported
    variable marks lastMark selection cursor current drag pointer mayHaveGrown slice refresh

    constructor {window} {
        namespace path [list {*}[namespace path] ::eventbase::timeline]
        set path $window
        set canvas [namespace current]::canvas
        lassign {} options baseCommand scene pending reported marks selection cursor current
        lassign {0 0} lastMark mayHaveGrown drag pointer slice
        set refresh {timer "" isRunning 0 restsUntil 0 tried ""}
        set photo [image create photo]
        rename ::$path $canvas
        interp alias {} ::$path {} ::eventbase::timeline::Dispatch $path
        trace add command ::$path delete [list apply {{path args} {destroy $path}} $path]
        dict set ::eventbase::timeline::widgets $path [namespace which my]
        bindtags $path [list $path Timeline [winfo toplevel $path] all]
        trace add variable ::eventbase::growths write [list [namespace which my] Growing]
    }

    # Runs when the window is destroyed.
    destructor {
        dict unset ::eventbase::timeline::widgets $path
        trace remove variable ::eventbase::growths write [list [namespace which my] Growing]
        my Detach
        after cancel $pending
        after cancel [list [namespace which my] Attach]
        after cancel $slice
        after cancel [dict get $refresh timer]
        image delete $photo
        catch {rename ::$path {}}
    }

    method call {namespace name args} {
        set caller $namespace
        # A scene that -base is about to create need not first be made with the old options.
        if {$scene ne "" || $name ne "configure" || ![dict exists $args -base]} {
            my Attach
        }
        my $name {*}$args
    }

    # Creates the scene if the base now exists, and updates it. Returns whether there is a scene.
    method Attach {} {
        if {$scene eq "" && $baseCommand ne ""} {
            try {
                my Adopt [Scene new $baseCommand]
                my ApplyOptions
            } trap {EVENTBASE LOOKUP base} {} {}
        }
        if {$scene ne ""} {
            $scene resize {*}[my Size]
            if {$mayHaveGrown && [$scene catchUp]} {
                my Invalidate
            }
            my WatchPlots
        }
        set mayHaveGrown 0
        expr {$scene ne ""}
    }

    method Growing {args} {
        if {!$mayHaveGrown} {
            set mayHaveGrown 1
            after cancel [list [namespace which my] Attach]
            after $::eventbase::timeline::growthInterval [list [namespace which my] Attach]
        }
    }

    method Adopt {newScene} {
        set scene $newScene
        trace add command [$scene painter] delete [list [namespace which my] BaseDeleted]
    }

    method BaseDeleted {args} {
        set old $scene
        my Forget
        after idle [list catch [list $old destroy]]
        my Invalidate
    }

    method Detach {} {
        if {$scene ne ""} {
            trace remove command [$scene painter] delete [list [namespace which my] BaseDeleted]
            $scene destroy
        }
        my Forget
    }

    # What belongs to one log means nothing in the next.
    method Forget {} {
        lassign {} scene marks selection cursor current drag
        dict unset reported view
    }

    method Size {} {
        if {[winfo ismapped $path]} {
            return [list [winfo width $path] [winfo height $path]]
        }
        list [expr {max(1, [winfo reqwidth $path])}] [expr {max(1, [winfo reqheight $path])}]
    }

    method Invalidate {} {
        if {$pending eq ""} {
            set pending [after idle [list [namespace which my] Redraw]]
        }
    }

    method Redraw {} {
        set isAttached [my Attach]
        set pending ""
        # The old items go last, or Tk would free their font and colours and look them up again.
        $canvas addtag old all
        if {$isAttached && [winfo ismapped $path]} {
            $scene annotate $marks $selection $cursor
            my IndexGroups 0
            set texts [$scene render]
            my ShowPicture [[$scene painter] finish]
            foreach entry $texts {
                lassign $entry x y color text
                $canvas create text $x $y -anchor w -fill [TkColor $color] -text $text \
                    -font [dict get $options -font] -tags label
            }
            my ShowTooltip
        }
        $canvas delete old
        my Report
    }

    # A new image is the quickest: `put` would turn the bytes into a string first, and new -data
    # for an image on the screen would be converted for the screen twice.
    method ShowPicture {ppm} {
        set old $photo
        set photo [image create photo -format ppm -data $ppm]
        $canvas create image 0 0 -anchor nw -image $photo
        image delete $old
    }

    # Calls the scroll commands and announces a changed view. Any of these may destroy the widget.
    method Report {} {
        set scripts {}
        foreach option {-xscrollcommand -yscrollcommand} fractions [list [my xview] [my yview]] {
            if {[my HasChanged $option $fractions] && [dict get $options $option] ne ""} {
                lappend scripts "[dict get $options $option] $fractions"
            }
        }
        if {[my HasChanged view [my view]]} {
            lappend scripts [list ::eventbase::timeline::Send $path Announce <<ViewChanged>>]
        }
        foreach script $scripts {
            uplevel #0 $script
        }
    }

    method HasChanged {key value} {
        set isNews [expr {![dict exists $reported $key] || [dict get $reported $key] ne $value}]
        dict set reported $key $value
        return $isNews
    }

    # Call this last in a method, as a binding may do anything, even destroy the widget.
    method Announce {event args} {
        winfo id $path
        event generate $path $event {*}$args
    }

    method NeedBase {} {
        if {$scene eq ""} {
            throw {EVENTBASE LOOKUP base {}} "the timeline $path has no event base"
        }
    }

    method Times {args} {
        my NeedBase
        lmap time $args {::eventbase::nanoseconds $time}
    }

    method Range {from to} {
        lassign [my Times $from $to] start stop
        if {$stop < $start} {
            throw {EVENTBASE VALUE time} "the end, $to, is before the start, $from"
        }
        list $start $stop
    }

    method SetView {from to} {
        set old [$scene view]
        $scene setView $from $to
        if {[$scene view] ne $old} {
            my Invalidate
            dict set reported view [my view]
            my Announce <<ViewChanged>>
        }
    }

    method ScrollTo {pixels} {
        $scene scrollTo $pixels
        my Invalidate
    }

    method view {args} {
        if {[llength $args] == 0} {
            return [lmap time [expr {$scene eq "" ? {0 0} : [$scene view]}] {Seconds $time}]
        }
        my SetView {*}[my Range {*}$args]
    }

    method see {time {context ""}} {
        set time [my Times $time]
        if {$context ne ""} {
            set context [[$scene painter] name $context]
        }
        set window $path
        my Unfold $context
        ::eventbase::timeline::Send $window Do See $time $context
    }

    method See {time context} {
        $scene reveal $context
        my Invalidate
        lassign [$scene view] from to
        if {$time < $from || $time >= $to && $to < [$scene extent end]} {
            set start [expr {$time - ($to - $from) / 2}]
            my SetView $start [expr {$start + $to - $from}]
        }
    }

    # Answers as `xview` and `yview` do, or returns the new offset that they ask for.
    method Scroll {offset room whole unit arguments} {
        if {[llength $arguments] == 0} {
            return [expr {$whole <= $room ? {0.0 1.0} :
                [list [expr {double($offset) / $whole}] [expr {double($offset + $room) / $whole}]]}]
        }
        lassign $arguments verb amount units
        set verb [tcl::prefix match -message option {moveto scroll} $verb]
        if {[llength $arguments] != ($verb eq "moveto" ? 2 : 3)} {
            throw {TCL WRONGARGS} "wrong # args"
        } elseif {$verb eq "moveto"} {
            return [expr {round([Clamp [expr {double($amount)}] 0 1] * $whole)}]
        } elseif {[tcl::prefix match -message argument {pages units} $units] eq "pages"} {
            set unit [expr {$room * 9 / 10}]
        }
        expr {$offset + round(double($amount) * max($unit, 1))}
    }

    method xview {args} {
        lassign [expr {$scene eq "" ? {0 0} : [$scene view]}] from to
        set span [expr {$to - $from}]
        set end [expr {$scene eq "" ? 0 : [$scene extent end]}]
        set answer [my Scroll $from $span $end [expr {$span / 10}] $args]
        if {[llength $args] == 0} {
            return $answer
        } elseif {$scene ne ""} {
            my SetView $answer [expr {$answer + $span}]
        }
    }

    method yview {args} {
        set state [expr {$scene eq "" ? {0 0 0 1} : "[$scene scrolled] [$scene scaled 26]"}]
        set answer [my Scroll {*}$state $args]
        if {[llength $args] == 0} {
            return $answer
        } elseif {$scene ne ""} {
            my ScrollTo $answer
        }
    }

    method selection {args} {
        if {[llength $args] == 0} {
            return [lmap time $selection {Seconds $time}]
        }
        my SetSelection [expr {$args in {{{}} {{} {}}} ? "" : [my Range {*}$args]}]
    }

    method SetSelection {range} {
        if {$range ne $selection} {
            set selection $range
            my Invalidate
            my Announce <<SelectionChanged>>
        }
    }

    method cursor {args} {
        lassign $args time context
        if {[llength $args] > 2} {
            throw {TCL WRONGARGS} "wrong # args"
        } elseif {[llength $args] == 0} {
            return [list {*}[lmap ns [lrange $cursor 0 0] {Seconds $ns}] {*}[lrange $cursor 1 1]]
        } elseif {$time eq ""} {
            return [my SetCursor "" ""]
        }
        set time [my Times $time]
        if {$context eq ""} {
            return [my SetCursor $time ""]
        }
        set context [[$scene painter] name $context]
        set seq [[$scene painter] latest $context $time]
        if {[list $time $context] ne $cursor} {
            my SetCursor [list $time $context] \
                [expr {$seq ne "" && [dict get [my Event $seq] ns] == $time ? $seq : ""}]
        } else {
            my Unfold $context
        }
    }

    method current {args} {
        if {[llength $args] == 0} {
            return $current
        }
        my NeedBase
        my Select {*}$args
    }

    method Event {seq} {
        [$scene painter] event $seq
    }

    method Select {seq} {
        set event [my Event $seq]
        my SetCursor [list [dict get $event ns] [dict get $event context]] [expr {$seq}]
    }

    method SetCursor {place seq} {
        if {$place ne $cursor || $seq ne $current} {
            set cursor $place
            set current $seq
            set window $path
            my Invalidate
            my Unfold [lindex $place 1]
            ::eventbase::timeline::Send $window Announce <<EventSelected>>
        }
    }

    method identify {x y} {
        set found {time {} context {} state {} index {}}
        lassign [lmap length [list $x $y] {winfo pixels $path $length}] x y
        if {$scene ne ""} {
            set place [$scene probe $x $y]
            dict set found context [dict get $place context]
            if {[dict get $place group] ne ""} {
                dict set found group [$scene groupTitle [dict get $place group]]
            }
            if {[dict get $place plot] ne ""} {
                set found [dict merge $found [my IdentifyPlot [dict get $place plot]]]
            }
            if {[dict get $place time] ne ""} {
                dict set found time [Seconds [dict get $place time]]
            }
            if {[dict get $place seq] ne ""} {
                set event [my Event [dict get $place seq]]
                dict set found state [lindex [dict get $event description] 3]
                dict set found index [dict get $event index]
            }
        }
        return $found
    }

    method path {args} {
        if {[llength $args] == 0} {
            return [expr {$scene eq "" ? "" : [$scene path]}]
        } elseif {$scene ne "" || $args ne {{}}} {
            my NeedBase
            $scene setPath {*}$args
            my Invalidate
        }
        return
    }

    method mark {verb args} {
        my Invalidate
        my Mark_[tcl::prefix match -message "mark subcommand" {add delete} $verb] {*}$args
    }

    method Mark_add {time args} {
        set mark [dict create -to $time -context "" -style plain]
        foreach {option value} $args {
            set option [tcl::prefix match -message option {-context -style -text -to} $option]
            dict set mark $option $value
        }
        if {[llength $args] % 2} {
            throw {TK VALUE_MISSING} "value for \"[lindex $args end]\" missing"
        }
        lassign [my Range $time [dict get $mark -to]] from to
        set context [dict get $mark -context]
        if {$context ne ""} {
            set context [[$scene painter] name $context]
        }
        set style [tcl::prefix match -message style {deadline end plain release} \
            [dict get $mark -style]]
        set text [::eventbase::Get $mark -text [expr {$style eq "plain" ? "" : $style}]]
        dict set marks [incr lastMark] [dict create from $from to $to context $context \
            style $style text [OneLine $text]]
        return $lastMark
    }

    method Mark_delete {id} {
        set marks [expr {$id eq "all" ? "" : [dict remove $marks $id]}]
        return
    }

    method snapshot {file} {
        my RefreshPlots
        my NeedBase
        $scene annotate $marks $selection $cursor
        WritePng $file [EncodePng [$scene renderWithText]]
    }
}

::eventbase::Need viewer/options viewer/folding viewer/plotting
