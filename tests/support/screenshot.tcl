# Writes the README's picture of the viewer to the file that is named: the sample log with a
# deadline, after a click on its finding. It needs Xvfb and xdotool.

apply {{folder} {
    foreach name {built scratch display} {
        source -encoding utf-8 [file join $folder $name.tcl]
    }
}} [file dirname [file normalize [info script]]]

lassign $argv output
load [built::library] Eventbase
if {![display::start 1280x800]} {
    puts stderr "the screenshot needs Xvfb and xdotool, which \"unix/quickstart test\" installs"
    exit 1
}
eventbase::Need viewer/app/main

namespace eval eventbase::viewer {
    start light
    loading::load [built::sourcePath library demos sample.wvr]
    ::eb model "task tControl -period 10ms"
    display::settle
    display::waitFor {[::eventbase::viewer::work::isIdle]}
    findings::choose 0
    display::waitFor {[::eventbase::viewer::work::isIdle]}
}

set ppm [display::grab [winfo width .] [expr {[winfo rooty .] + [winfo height .]}]]
eventbase::timeline::WritePng $output [eventbase::timeline::EncodePng $ppm]
scratch::remove
exit
