# A scene's groups of contexts. Each has a heading, which is a row of the kind `heading` or `folded`
# whose subject is the group's number. folding.tcl has the widget's side.

proc ::eventbase::timeline::CheckGroups {groups} {
    if {[llength $groups] % 2} {
        throw {EVENTBASE VALUE groups} "the group \"[lindex $groups end]\" has no list of contexts"
    }
    set seen {}
    foreach {title members} $groups {
        llength $members
        if {[dict exists $seen $title]} {
            throw {EVENTBASE VALUE groups} "two groups have the title \"$title\""
        }
        dict set seen $title {}
    }
}

oo::define ::eventbase::timeline::Scene {
    # `groups` is a dict from each title to the members that -contexts leaves, and `titles` has its
    # keys. `groupOf` gives a member's group, and `foldedRows` a folded group's place in the rows.
    variable painter contexts settings size groups titles groupOf foldedRows

    # Returns a kind and a subject for each row. A group stands where its first member would.
    method Grouped {names} {
        set places {}
        foreach name $names {
            if {[dict exists $contexts $name] && ![dict exists $places $name]} {
                dict set places $name [incr place]
            }
        }
        lassign {} entries members newGroupOf
        dict for {title words} [dict get $settings groups] {
            set own {}
            set number [dict size $members]
            foreach name [my namesOf $words] {
                if {[dict exists $places $name]} {
                    lappend own $name [dict get $places $name]
                    dict unset places $name
                    dict set newGroupOf $name $number
                }
            }
            if {[llength $own] > 0} {
                set own [lsort -integer -stride 2 -index 1 $own]
                lappend entries [lindex $own 1] group $number
                dict set members $title [lmap {name -} $own {set name}]
            }
        }
        dict for {name place} $places {
            lappend entries $place context $name
        }
        my SetGroups $members $newGroupOf
        my WithMembers [lsort -integer -stride 3 $entries]
    }

    # New members cost the painter a pass over the log.
    method SetGroups {members newGroupOf} {
        if {$members ne $groups} {
            lassign {} groups titles groupOf
            $painter groups [dict values $members]
            lassign [list $members [dict keys $members] $newGroupOf] groups titles groupOf
        }
    }

    method WithMembers {entries} {
        lassign {} folded all
        foreach title [dict get $settings folded] {
            dict set folded $title {}
        }
        foreach {- kind subject} $entries {
            if {$kind eq "context"} {
                lappend all context $subject
            } elseif {[dict exists $folded [lindex $titles $subject]]} {
                lappend all folded $subject
            } else {
                lappend all heading $subject
                foreach name [my Members $subject] {
                    lappend all context $name
                }
            }
        }
        return $all
    }

    method groupTitles {} {
        return $titles
    }

    method groupTitle {group} {
        lindex $titles $group
    }

    method Members {group} {
        dict get $groups [lindex $titles $group]
    }

    # The number of a context's group, or nothing.
    method groupOf {context} {
        ::eventbase::Get $groupOf $context
    }

    method hasOpenGroup {} {
        expr {[dict size $foldedRows] < [llength $titles]}
    }

    # Reads at most so many more events for the folded headings. Returns whether they can be drawn.
    method indexGroups {most} {
        expr {[dict size $foldedRows] == 0 || [$painter indexGroups $most] == 0}
    }

    # At the right, the count would pass for a priority.
    method Title_heading {group} {
        list "[OneLine [lindex $titles $group]] ([llength [my Members $group]])" ""
    }
    forward Title_folded my Title_heading

    # A heading's title makes room for its arrow, and the members line up with the title.
    method Indent {kind subject} {
        expr {$kind in {heading folded} || $kind eq "context" && [dict exists $groupOf $subject] ?
            [my scaled 12] : 0}
    }

    # The band, and an arrow that points down if the group is open.
    method DrawHeading {top bottom isFolded} {
        my Fill 0 $top [lindex $size 0] $bottom heading
        my Fill 0 $top [lindex $size 0] [expr {$top + 1}] rule
        set reach [my scaled 4]
        set x [my scaled 11]
        set y [expr {$top + [my scaled 15]}]
        for {set i 0} {$i <= $reach} {incr i} {
            set along [expr {$i - $reach / 2}]
            set half [expr {$reach - $i}]
            lassign [expr {$isFolded ? [list $along -$half $along $half] :
                [list -$half $along $half $along]}] left upper right lower
            my Fill [expr {$x + $left}] [expr {$y + $upper}] [expr {$x + $right + 1}] \
                [expr {$y + $lower + 1}] text
        }
    }

    # A tooltip's lines. At a time, they name the members that a CPU was running.
    method describeGroup {group time} {
        set count [llength [my Members $group]]
        set title [lindex $titles $group]
        set lines [list "$title: $count context[expr {$count == 1 ? "" : "s"}]"]
        for {set cpu 0} {$cpu < [my extent cpus]} {incr cpu} {
            set name [my Probe_cpu $cpu $time]
            if {[my groupOf $name] eq $group && [lindex [dict get $contexts $name] 0] ne "idle"} {
                lappend lines "$name is running"
            }
        }
        lappend lines "Click to [expr {[dict exists $foldedRows $group] ? "open" : "fold"}]"
    }
}
