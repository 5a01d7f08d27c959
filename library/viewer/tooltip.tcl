# The timeline's tooltip, which is drawn on the canvas over the picture.

oo::define ::eventbase::timeline::Widget {
    variable canvas options scene drag pointer

    method Hover {args} {
        set pointer $args
        my ShowTooltip
    }

    method TooltipLines {place} {
        set isTimed [$scene extent timed]
        dict with place {}
        if {$plot ne ""} {
            return [dict get $plot lines]
        } elseif {$group ne ""} {
            return [$scene describeGroup $group $time]
        } elseif {$time eq ""} {
            lassign [dict get [$scene contexts] $context] kind priority
            return [list $context $kind[expr {$priority < 0 ? "" : ", priority $priority"}]]
        }
        set lines [list [string trim "$context  [Instant $time $isTimed]"]]
        set event [expr {$seq eq "" ? {look nothing} : [my Event $seq]}]
        if {$call ne ""} {
            lappend lines "[string range [dict get $call function] 0 79] for\
                [Duration [expr {[dict get $call to] - [dict get $call from]}] $isTimed]"
        } elseif {[dict get $event look] ne "nothing"} {
            set state [string map {inherited "running with an inherited priority"
                locked "running with preemption locked" interrupt running} [dict get $event look]]
            if {[dict exists $event since]} {
                set length [expr {[dict get $event until] - [dict get $event since]}]
                append state " for [Duration $length $isTimed]"
            }
            lappend lines $state
        }
        lappend lines {*}[$scene describePath $context $time]
        set near [my EventNear $place]
        if {$near ne ""} {
            set event [my Event $near]
            lassign [dict get $event description] name - parameters
            lappend lines "$name at [Instant [dict get $event ns] $isTimed]"
            foreach parameter [lrange $parameters 0 7] {
                lappend lines "    [string range $parameter 0 59]"
            }
        }
        return $lines
    }

    method ShowTooltip {} {
        $canvas delete tooltip
        if {$pointer eq "" || $drag ne ""} return
        lassign $pointer x y
        set place [$scene probe $x $y]
        if {$y < [$scene edge axis] || $y >= [$scene edge floor]
                || [join [dict values $place] ""] eq ""} {
            return
        }
        lassign [lmap role {text band rule} {TkColor [$scene color $role]}] ink paper rule
        if {[dict get $place time] ne ""} {
            $canvas create line $x [$scene edge top] $x [$scene edge floor] -fill $ink -dash . \
                -tags tooltip
        }
        set text [$canvas create text 0 0 -anchor nw -text [join [my TooltipLines $place] \n] \
            -font [dict get $options -font] -fill $ink -tags {tooltip tip} \
            -width [$scene scaled 520]]
        lassign [$canvas bbox $text] - - width height
        set pad [$scene scaled 5]
        lassign [lmap at $pointer length [list $width $height] room [my Size] {
            set after [expr {$at + 4 * $pad}]
            expr {$after + $length + $pad < $room ? $after : max($pad, $at - 3 * $pad - $length)}
        }] left top
        $canvas coords $text $left $top
        $canvas create rectangle [expr {$left - $pad}] [expr {$top - $pad}] \
            [expr {$left + $width + $pad}] [expr {$top + $height + $pad}] -fill $paper \
            -outline $rule -tags tooltip
        $canvas raise $text
    }
}
