# Every test file sources this first, and ends with `finish`.

package require Tcl 8.6-
package require tcltest 2.5
chan configure stdout -encoding utf-8
tcltest::configure {*}$argv
namespace import tcltest::test tcltest::testConstraint

# Sets the constraint of the tests that need another tool, which `all.tcl -peers 0` leaves out.
proc peerConstraint {name isInstalled} {
    global env
    set isLeftOut [expr {[info exists env(EVENTBASE_ABSENT_PEERS)]
        && $name in $env(EVENTBASE_ABSENT_PEERS)}]
    testConstraint $name [expr {$isInstalled && !$isLeftOut}]
}

apply {{folder} {
    foreach name {answer built scratch check random inspect shared sim story wvr} {
        source -encoding utf-8 [file join $folder $name.tcl]
    }
}} [file dirname [file normalize [info script]]]

# An installed WindView would add its definitions.
unset -nocomplain env(WIND_BASE)

# The tests of the example format ask for the copy of the library that has it.
if {[info exists testedLibrary]} {
    set built::tested $testedLibrary
}
built::loadInto {}
if {[info exists env(EVENTBASE_TEST_THREADS)]} {
    ebtest::threads $env(EVENTBASE_TEST_THREADS)
}
peerConstraint python [llength [built::python]]

proc finish {} {
    scratch::remove
    tcltest::cleanupTests
}
