# Follows a live log. The timeline updates itself; this file updates the viewer's other parts.

namespace eval ::eventbase::viewer::following {
    variable isGrowing 0
    variable notice ""
    variable pending ""

    # In milliseconds.
    variable refreshInterval 250
    variable lull 2000
}

# The command is eventbase::receive or follow, with the arguments before its options. Returns its
# result.
proc ::eventbase::viewer::following::start {path command {options {}}} {
    set result [{*}$command {*}$options -quiet {*}$::eventbase::viewer::loading::options \
        -command [namespace code OnUpdate]]
    variable isGrowing 1
    loading::adopt [list [dict create path $path]]
    return $result
}

# Sets the text that the status line shows until there are events.
proc ::eventbase::viewer::following::sayUntilData {text} {
    variable notice $text
    status::show
}

proc ::eventbase::viewer::following::isLive {} {
    expr {![catch {::eventbase::uploads ::eb}]}
}

proc ::eventbase::viewer::following::isGrowing {} {
    variable isGrowing
    expr {$isGrowing && [isLive]}
}

# For the status line.
proc ::eventbase::viewer::following::remark {} {
    variable notice
    if {![isGrowing]} {
        return
    } elseif {[::eb events] == 0 && $notice ne ""} {
        return $notice
    }
    return "live (the End key goes to the latest events)"
}

proc ::eventbase::viewer::following::OnUpdate {word} {
    variable isGrowing [expr {$word eq "data"}]
    variable pending
    variable refreshInterval
    variable lull
    NameUpload
    after cancel [namespace code Analyse]
    after [expr {$isGrowing ? $lull : $refreshInterval}] [namespace code Analyse]
    if {$pending eq ""} {
        set pending [after $refreshInterval [namespace code Refresh]]
    }
}

# Each upload has a file of its own.
proc ::eventbase::viewer::following::NameUpload {} {
    foreach upload [if {[isLive]} {::eventbase::uploads ::eb}] {
        if {[dict get $upload inBase] && [dict get $upload file] ne ""} {
            loading::setPath [dict get $upload file]
        }
    }
}

proc ::eventbase::viewer::following::Refresh {} {
    variable pending ""
    if {![loading::IsAlive] || ![isLive]} return
    if {[llength [query::classes]] == 0} ChooseCpuRows
    query::addTypes
    filters::addNew
    eventlist::followView
    status::show
    if {[work::isIdle]} ShowProgress
}

# A long file takes a while to read up to its present end.
proc ::eventbase::viewer::following::ShowProgress {} {
    lassign [::eventbase::live::Progress ::eb] done total
    if {[isGrowing] && $total - $done > $::eventbase::live::pieceSize} {
        status::showProgress Reading… $done $total
    } else {
        status::hideProgress
    }
}

# As with a load, no part of the log is kept.
proc ::eventbase::viewer::following::cancel {} {
    status::hideProgress
    if {[isLive]} {
        ::eb destroy
    }
}

# Rerunning the analyses is costly, so it waits until the log ends or pauses.
proc ::eventbase::viewer::following::Analyse {} {
    if {![loading::IsAlive] || ![isLive]} return
    work::start -background model "Applying the model…" [namespace code ApplyModel]
}

proc ::eventbase::viewer::following::ApplyModel {} {
    loading::applyModel
    status::show
    Reanalyse
}
