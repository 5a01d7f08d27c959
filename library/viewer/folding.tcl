# Folds and opens the timeline widget's groups.

namespace eval ::eventbase::timeline {
    # How many events are read for the folded headings before the window's events are handled again.
    variable eventsPerSlice 1000000
}

oo::define ::eventbase::timeline::Widget {
    variable options scene cursor pointer slice

    # A long log is read in slices. Until the last, the headings show that their state is unknown.
    method IndexGroups {{isDrawn 1}} {
        after cancel $slice
        if {$scene eq ""} return
        if {![$scene indexGroups $::eventbase::timeline::eventsPerSlice]} {
            set slice [after idle [list [namespace which my] AwaitSlice]]
        } elseif {$isDrawn} {
            my Invalidate
        }
    }

    # Timers alone would keep Tk from drawing, and `update idletasks` would run idle handlers to the
    # last slice.
    method AwaitSlice {} {
        set slice [after 0 [list [namespace which my] IndexGroups]]
    }

    method SetFolded {titles} {
        dict set options -folded $titles
        my ApplyOptions
        my Announce <<FoldedChanged>>
    }

    method IsFolded {group} {
        expr {[$scene groupTitle $group] in [dict get $options -folded]}
    }

    method ToggleGroup {group} {
        set title [$scene groupTitle $group]
        set folded [dict get $options -folded]
        if {[my IsFolded $group]} {
            my SetFolded [lsearch -all -inline -exact -not $folded $title]
        } else {
            my SetFolded [lappend folded $title]
        }
    }

    # Opens the context's group, if that is folded.
    method Unfold {context} {
        if {$context ne "" && [set group [$scene groupOf $context]] ne "" && [my IsFolded $group]} {
            my ToggleGroup $group
        }
    }

    # Folds every group, or opens them all if all are folded.
    method ToggleAll {} {
        if {[llength [$scene groupTitles]]} {
            my SetFolded [if {[$scene hasOpenGroup]} {$scene groupTitles}]
        }
    }

    # Takes the group under the pointer, or else the cursor's, or else all.
    method ToggleByKey {} {
        set place [expr {$pointer eq "" ? {group {} context {}} : [$scene probe {*}$pointer]}]
        set group [lindex [::eventbase::NonEmpty [list [dict get $place group] \
            [$scene groupOf [dict get $place context]] [$scene groupOf [lindex $cursor 1]]]] 0]
        if {$group eq ""} {
            my ToggleAll
        } else {
            my ToggleGroup $group
        }
    }
}
