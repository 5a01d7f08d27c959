# Writes the README's picture of the viewer to the file that is named: the sample log, at tControl's
# worst job. It needs Xvfb and xdotool.

apply {{folder} {
    foreach name {built scratch display} {
        source -encoding utf-8 [file join $folder $name.tcl]
    }
}} [file dirname [file normalize [info script]]]

lassign $argv output
load [built::library] Eventbase
if {![display::start 1500x800]} {
    puts stderr "the screenshot needs Xvfb and xdotool, which \"unix/quickstart test\" installs"
    exit 1
}
eventbase::Need viewer/app/main

namespace eval eventbase::viewer {
    start light
    wm geometry . 1440x690
    display::point . 1499 799
    loading::load [built::sourcePath library demos sample.wvr]
    .panes.lower select .panes.lower.analyses
    display::settle
    .panes sashpos 0 [expr {[winfo height .panes] - 215}]
    set place [lsearch -index 1 $table::rows tControl]
    $table::tree selection set $place
    analyses::Choose [lindex $table::rows $place] responseMax
    display::settle
}

set ppm [display::grab [winfo width .] [expr {[winfo rooty .] + [winfo height .]}]]
eventbase::timeline::WritePng $output [eventbase::timeline::EncodePng $ppm]
scratch::remove
exit
