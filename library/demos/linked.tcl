# Two timelines in a program of its own: the lower zooms in on what is selected in the upper, and
# moving it moves the selection.
#
#     wish linked.tcl ?LOG?

package require eventbase::viewer

set sample [file join [file dirname [info script]] sample.wvr]
wvEventBaseLoad [lindex [list {*}$argv $sample] 0] eb

wm title . "Linked timelines"
eventbase::timeline .whole -base eb -width 750p -height 220p
eventbase::timeline .detail -base eb -height 240p -legend 1 -xscrollcommand {.bar set}
ttk::scrollbar .bar -orient horizontal -command {.detail xview}
ttk::label .status -text "Drag along the upper axis, or click an event below." -padding 3p
pack .status .bar -side bottom -fill x
pack .whole .detail -fill both -expand 1

# A timeline sends these events only on a real change, so the two bindings cannot loop.
bind .whole <<SelectionChanged>> {.detail view {*}[.whole selection]}
bind .detail <<ViewChanged>> {.whole selection {*}[.detail view]}
bind .detail <<EventSelected>> {describe {*}[.detail cursor]}

proc describe {{time ""} {context ""}} {
    .whole cursor $time $context
    if {$context ne ""} {
        .status configure -text "$context: [eb.$context [eb.$context index $time]]"
    }
}

.detail view 0 [expr {[lindex [eb interval] 1] / 20}]
