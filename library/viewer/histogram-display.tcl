# How the histogram widget looks, and what the mouse and the keys do.

oo::class create ::eventbase::histogram::Widget {
    variable path hull options histogram selected current pending columns lines

    method Build {} {
        lassign {} columns lines
        canvas $path.bars -highlightthickness 0 -borderwidth 0 -width 1 -height 1 -takefocus 0
        label $path.heading -anchor w -justify left -width 1 -padx 2p
        listbox $path.list -width 25 -height 1 -borderwidth 0 -exportselection 0 -activestyle none \
            -selectborderwidth 0 -yscrollcommand [list $path.y set]
        ttk::scrollbar $path.y -command [list $path.list yview] -takefocus 0
        grid $path.bars $path.heading - -sticky nsew
        grid ^ $path.list $path.y -sticky nsew
        grid columnconfigure $path 0 -weight 1
        grid rowconfigure $path 1 -weight 1
        grid propagate $path 0
        set my [namespace which my]
        bind $path.bars <Configure> [list $my Invalidate]
        bind $path.heading <Configure> {%W configure -wraplength %w}
        bind $path.bars <Button-1> [list $my Click %x %y]
        bind $path.bars <Motion> [list $my Hover %x %y]
        bind $path.list <<ListboxSelect>> [list $my ChooseSelected]
        foreach {key action} {
            Left {Step -1}  Right {Step 1}  Return ChooseSelected  Escape {select {}}
        } {
            bind $path.list <$key> "[list $my {*}$action]; break"
        }
    }

    method Color {role} {
        TkColor [dict get [Palette [dict get $options -theme]] $role]
    }

    method ApplyOptions {} {
        set paper [list -background [my Color paper]]
        set font [dict filter $options key -font]
        $hull configure {*}[dict filter $options key -width -height] {*}$paper
        $path.bars configure {*}$paper
        $path.heading configure {*}$font {*}$paper -foreground [my Color muted]
        $path.list configure {*}$font {*}$paper -foreground [my Color text] \
            -selectbackground [my Color selection] -selectforeground [my Color onBar] \
            -highlightbackground [my Color paper] -highlightcolor [my Color rule]
        set lines stale
        my Invalidate
    }

    method Invalidate {} {
        if {$pending eq ""} {
            set pending [after idle [list [namespace which my] Redraw]]
        }
    }

    method Redraw {} {
        after cancel $pending
        set pending ""
        my DrawBars
        my FillList
    }

    method DrawBars {} {
        set canvas $path.bars
        $canvas delete all
        set columns {}
        if {$histogram eq ""} return
        set font [dict get $options -font]
        set line [font metrics $font -displayof $path -linespace]
        set margin [expr {$line / 4}]
        set layout [Layout $histogram [list $margin $margin \
            [expr {[winfo width $canvas] - $margin}] [winfo height $canvas]] $line \
            [list font measure $font -displayof $path]]
        set columns [dict get $layout columns]
        if {$selected ne ""} {
            $canvas create rectangle [lindex $columns $selected] -fill [my Color focus] -width 0
        }
        foreach shape [dict get $layout shapes] {
            lassign $shape kind place role bin text
            if {$kind eq "text"} {
                $canvas create text $place -fill [my Color $role] -font $font -text $text
            } else {
                $canvas create rectangle $place -fill [my Color $role] -width 0 \
                    -tags [if {$bin ne ""} {list bar bin$bin}]
            }
        }
    }

    method Caption {count} {
        if {[llength [my Bins]] == 0} {
            return ""
        } elseif {$selected eq ""} {
            return [Portion $count [Sum count [my Bins]]]
        }
        set bin [lindex [my Bins] $selected]
        return "[Portion $count [dict get $bin count]] [RangeOf $histogram $bin]"
    }

    # Leaves the list where it is scrolled to, unless its lines have changed. A context that the
    # title names is not repeated.
    method FillList {} {
        set listed [my Listed]
        set hasOneContext [expr {[llength [Unique [Column context $listed]]] == 1
            && [string first [Get [lindex $listed 0] context] [dict get $histogram title]] >= 0}]
        set wanted [lmap occurrence $listed {
            Described $histogram [dict merge $occurrence [if {$hasOneContext} {list context ""}]]
        }]
        $path.heading configure -text [my Caption [llength $listed]]
        if {[list $wanted [Get $histogram limit]] ne $lines} {
            set lines [list $wanted [Get $histogram limit]]
            $path.list delete 0 end
            $path.list insert 0 {*}$wanted
            set index -1
            foreach occurrence $listed {
                if {![IsOver $histogram [dict get $occurrence value]]} break
                $path.list itemconfigure [incr index] -foreground [my Color mark]
            }
        }
        $path.list selection clear 0 end
        if {$current ne ""} {
            $path.list selection set $current
            $path.list activate $current
            $path.list see $current
        }
    }

    # A bin answers in its whole column, however low its bar is.
    method identify {x y} {
        if {$pending ne ""} {
            my Redraw
        }
        lassign [list [winfo pixels $path $x] [winfo pixels $path $y] -1] x y index
        foreach column $columns {
            lassign $column left top right
            incr index
            if {$x >= $left && $x < $right && $y >= $top && $y < [winfo height $path.bars]} {
                return $index
            }
        }
    }

    method FilledBins {} {
        lsearch -all -not -exact [Column count [my Bins]] 0
    }

    method Hover {x y} {
        $path.bars configure -cursor [expr {[my identify $x $y] in [my FilledBins] ? "hand2" : ""}]
    }

    method Click {x y} {
        focus $path.list
        set bin [my identify $x $y]
        if {$bin in [my FilledBins]} {
            my select $bin
            my choose 0
        } else {
            my select ""
        }
    }

    # With no bin selected, Right starts at the least and Left at the greatest.
    method Step {direction} {
        set filled [my FilledBins]
        if {$direction < 0} {
            set filled [lreverse $filled]
        }
        foreach bin $filled {
            if {$selected eq "" || ($bin - $selected) * $direction > 0} {
                my select $bin
                return [my choose 0]
            }
        }
    }

    method ChooseSelected {} {
        set index [Either [$path.list curselection] 0]
        if {$index < [llength [my Listed]]} {
            my choose $index
        }
    }
}
