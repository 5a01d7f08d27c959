# A Tcl console, in the viewer's own interpreter. The log is `eb`, and the widget `timeline`.

::eventbase::Need longlists

namespace eval ::eventbase::viewer::console {
    variable frame
    variable unfinished ""
    # The commands that have been entered, and have not begun.
    variable typed {}
    variable history {}
    variable place 0

    # A text widget is slow with more characters than these from one command, and in one line.
    variable mostOutput 200000
    variable longestLine 4000
    variable mostRows 100
    variable written 0
}

proc ::eventbase::viewer::console::build {path} {
    variable frame [ttk::frame $path]
    text [ttk::frame $frame.output].text -height 6 -font TkFixedFont -state disabled -wrap char \
        -borderwidth 0 -highlightthickness 0 -padx 6p -pady 4p
    $frame.output.text tag configure table -wrap none
    AddScrollbars $frame.output.text {x y}
    grid $frame.output - -sticky nsew
    grid [ttk::label $frame.prompt -text % -font TkFixedFont -padding {6p 0}] \
        [ttk::entry $frame.entry -font TkFixedFont] -sticky ew -pady 2p
    grid rowconfigure $frame 0 -weight 1
    grid columnconfigure $frame 1 -weight 1
    bind $frame.entry <Return> [namespace code Enter]
    bind $frame.entry <Up> [namespace code {Recall -1}]
    bind $frame.entry <Down> [namespace code {Recall 1}]
    bind $frame <Map> [list focus $frame.entry]
    bind $frame <<ThemeChanged>> [namespace code Recolor]
    interp alias {} ::timeline {} ::eventbase::viewer::Timeline
    Recolor
    Write "The log is eb, and the widget is timeline. Try: eb count -type semTake\n" muted
    return $frame
}

proc ::eventbase::viewer::console::Recolor {} {
    variable frame
    foreach role {muted accent error} {
        $frame.output.text tag configure $role -foreground [theme::color $role]
    }
}

proc ::eventbase::viewer::console::WithShortLines {text} {
    variable longestLine
    join [lmap line [split $text \n] {
        set pieces {}
        for {set first 0} {$first < [string length $line]} {incr first $longestLine} {
            lappend pieces [string range $line $first [expr {$first + $longestLine - 1}]]
        }
        join $pieces \n
    }] \n
}

proc ::eventbase::viewer::console::Write {text {role {}}} {
    variable frame
    variable written
    variable mostOutput
    if {$written > $mostOutput || ![loading::IsAlive]} return
    set output $frame.output.text
    $output configure -state normal
    $output insert end [WithShortLines [string range $text 0 $mostOutput-$written]] $role
    if {[incr written [string length $text]] > $mostOutput} {
        $output insert end "\n(The rest is left out.)\n" muted
    }
    $output configure -state disabled
    $output see end
}

# A full buffer may end inside a character, whose first bytes are then kept for the next.
proc ::eventbase::viewer::console::Decode {role bytes} {
    variable undecoded
    append undecoded($role) $bytes
    set start {[\xc0-\xff]|[\xe0-\xff][\x80-\xbf]|[\xf0-\xff][\x80-\xbf]{2}}
    set rest [lindex [regexp -inline "(?:$start)$" [string range $undecoded($role) end-2 end]] 0]
    set whole [string range $undecoded($role) 0 end-[string length $rest]]
    set undecoded($role) $rest
    encoding convertfrom utf-8 $whole
}

# A channel transform that redirects output to the console.
proc ::eventbase::viewer::console::Divert {role verb channel args} {
    switch -- $verb {
        initialize {return {initialize finalize write}}
        write      {Write [Decode $role [lindex $args 0]] $role}
    }
    return
}

# `roles` is a dict from each channel to the role of what the script writes there.
proc ::eventbase::viewer::console::Diverting {roles script} {
    dict for {channel role} $roles {
        set saved($channel) [dict filter [chan configure $channel] key -encoding -buffering \
            -translation]
        chan push $channel [namespace code [list Divert $role]]
        chan configure $channel -encoding utf-8 -buffering line -translation lf
    }
    try {
        uplevel 1 $script
    } finally {
        foreach channel [array names saved] {
            catch {
                flush $channel
                chan pop $channel
                chan configure $channel {*}$saved($channel)
            }
        }
    }
}

proc ::eventbase::viewer::console::Evaluate {script} {
    Diverting {stdout {} stderr error} {
        set code [catch {::eventbase::Watch [namespace which Poll] {uplevel #0 $script}} result]
    }
    if {$code == 1 || [catch {ShowResult result} result]} {
        Write $result\n error
    }
}

# A handler that ran in the middle of eventbase's own procedures would find their state half
# changed. They poll where it is safe.
proc ::eventbase::viewer::console::Poll {} {
    for {set level 1} {$level < [info level]} {incr level} {
        if {[string match ::eventbase* [uplevel #$level {namespace current}]]} return
    }
    work::poll
}

proc ::eventbase::viewer::console::ShowResult {resultName} {
    variable mostRows
    variable mostOutput
    upvar 1 $resultName result
    set isPureList [::eventbase::IsUnprintedList $result]
    if {[::eventbase::IsTable $result]} {
        Diverting {stdout table} {
            ::eventbase::table $result -limit $mostRows {*}[if {[HasLog]} {list -base ::eb}]
        }
    } elseif {$isPureList && [llength $result] > 0} {
        Write [::eventbase::StartOfList $result $mostOutput]\n
    } elseif {$result ne ""} {
        Write $result\n
    }
    if {$isPureList} {
        ::eventbase::Discard result
    }
}

# A cancel also drops what has been typed ahead.
proc ::eventbase::viewer::console::EvaluateTyped {} {
    variable typed
    try {
        while {[llength $typed] > 0} {
            set typed [lassign $typed script]
            variable written 0
            Evaluate $script
            work::poll
        }
    } finally {
        set typed {}
    }
}

proc ::eventbase::viewer::console::Enter {} {
    variable frame
    variable unfinished
    variable typed
    variable history
    variable written 0
    set line [$frame.entry get]
    $frame.entry delete 0 end
    variable place [llength [lappend history $line]]
    Write "[$frame.prompt cget -text] $line\n" accent
    append unfinished $line\n
    $frame.prompt configure -text [expr {[info complete $unfinished] ? "%" : ">"}]
    if {[info complete $unfinished]} {
        lappend typed $unfinished[set unfinished ""]
        if {![work::isPending console]} {
            work::start console "Running the command…" [namespace code EvaluateTyped]
        }
    }
}

proc ::eventbase::viewer::console::Recall {direction} {
    variable frame
    variable history
    variable place
    set place [expr {max(0, min($place + $direction, [llength $history]))}]
    $frame.entry delete 0 end
    $frame.entry insert 0 [lindex $history $place]
}
