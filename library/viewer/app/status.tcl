# What the window says of its log: the title, the banner of warnings, and the status line.

::eventbase::Need rows viewer/app/work

namespace eval ::eventbase::viewer::status {
    variable banner
    variable status
    variable warnings {}
    variable mostWarnings 4

    # A command that respells the options in a warning, as for the command line.
    variable respell {string cat}
}

proc ::eventbase::viewer::status::build {bannerFrame statusFrame} {
    variable banner [ttk::frame $bannerFrame -style Warning.TFrame -padding {6p 3p}]
    variable status [ttk::frame $statusFrame -padding {6p 2p}]
    pack [ttk::button $banner.close -text Dismiss -command [namespace code {warn {}}]] -side right
    pack [ttk::label $banner.text -style Warning.TLabel] -fill both -expand 1
    bind $banner.text <Configure> {%W configure -wraplength %w}

    ttk::label $status.text -style Muted.TLabel
    ttk::label $status.work
    ttk::progressbar $status.progress -length 160p -maximum 1
    ttk::button $status.cancel -text Cancel -padding {7p 0} -command [namespace code Cancel]
    grid $status.text $status.work $status.progress $status.cancel -sticky ew -padx 2p
    grid columnconfigure $status 0 -weight 1
    # Reserves the height, so that showing the progress bar does not lay the window out again.
    grid rowconfigure $status 0 -minsize [winfo reqheight $status.cancel]
    hideProgress
    work::shieldHandlers
    foreach widget [list . $::eventbase::viewer::timeline] {
        bind $widget <Escape> "if {\[[namespace code Cancel]\]} break"
    }
}

proc ::eventbase::viewer::status::warn {messages} {
    variable banner
    variable mostWarnings
    set lines [lrange $messages 0 $mostWarnings-1]
    if {[llength $messages] > $mostWarnings} {
        lappend lines "In the console, \"eb info\" lists all [llength $messages] warnings."
    }
    $banner.text configure -text [join $lines \n]
    if {[llength $lines]} {
        grid $banner -row 1 -column 0 -sticky ew
    } else {
        grid forget $banner
    }
}

proc ::eventbase::viewer::status::warnOfFailure {script} {
    if {[catch {uplevel 1 $script} message]} {
        warn [list $message]
    }
}

proc ::eventbase::viewer::status::Summary {} {
    if {![HasLog]} {
        return "No log is open. File > Open… (Ctrl+O) opens one."
    }
    set remark [following::remark]
    if {[::eb events] == 0 && $remark ne ""} {
        return $remark
    }
    set info [::eb info]
    set length [expr {[dict get $info clock] eq "timer" ?
        [format "%.3f s" [lindex [::eb interval] 1]] : "times are in steps"}]
    join [::eventbase::NonEmpty [list [dict get $info os] [dict get $info board] \
        [expr {[dict get $info cpus] > 0 ? [Count [dict get $info cpus] CPU] : ""}] \
        [Count [llength [::eb names]] context] [Count [::eb events] event] $length \
        $remark]] "  ·  "
}

# Warnings that have been dismissed come back only when there are more.
proc ::eventbase::viewer::status::show {} {
    variable status
    variable warnings
    variable respell
    $status.text configure -text [Summary]
    if {![HasLog]} {
        return [wm title . eventbase]
    }
    set names [lmap path [loading::paths] {::eventbase::FileName $path}]
    wm title . "[join $names { + }] – eventbase"
    # A reader's caveat is also among its warnings, with the same text even in a merge: skip
    # repeats.
    set texts [dict get [::eb info] warnings]
    foreach text [::eventbase::CaveatTexts [::eb caveats]] {
        if {$text ni $texts} {
            lappend texts $text
        }
    }
    set latest [list {*}$::eventbase::viewer::loading::modelWarnings \
        {*}[lmap text $texts {{*}$respell $text}] \
        {*}[::eventbase::NonEmpty [list [string totitle [::eventbase::AlignmentCaveat ::eb] 0 0]]]]
    if {$latest ne $warnings} {
        warn [set warnings $latest]
    }
}

proc ::eventbase::viewer::status::reset {} {
    variable warnings {}
    warn {}
    hideProgress
    show
}

# Says whether there was any work in sight to cancel.
proc ::eventbase::viewer::status::Cancel {} {
    variable status
    if {[grid info $status.cancel] eq ""} {
        return 0
    }
    if {[work::isIdle]} following::cancel else work::cancelCurrent
    return 1
}

# The total is 0 if it is not known.
proc ::eventbase::viewer::status::showProgress {text done total} {
    variable status
    $status.work configure -text $text
    if {$total > 0} {
        $status.progress configure -mode determinate -value [expr {double($done) / $total}]
    } else {
        $status.progress configure -mode indeterminate
        $status.progress step 0.05
    }
    grid $status.work $status.progress $status.cancel
}

proc ::eventbase::viewer::status::hideProgress {} {
    variable status
    grid remove $status.work $status.progress $status.cancel
}
