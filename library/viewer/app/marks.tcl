# Marks the longest inversions and missed deadlines on their tasks' rows, if the View menu says so.

namespace eval ::eventbase::viewer::marks {
    # The ids of the marks of each kind.
    variable ids {inversions {} misses {}}
    variable mostMarks 100
}

proc ::eventbase::viewer::marks::reset {} {
    show inversions
    show misses
}

proc ::eventbase::viewer::marks::show {kind} {
    variable ids
    work::cancel $kind
    foreach id [dict get $ids $kind] {
        Timeline mark delete $id
    }
    dict set ids $kind {}
    if {$::eventbase::viewer::shown($kind) && [HasLog]} {
        work::start -background $kind "Looking for $kind…" [namespace code [list Add $kind]]
    }
}

# The longest is added last, which gives its caption precedence.
proc ::eventbase::viewer::marks::Add {kind} {
    variable ids
    foreach mark [lreverse [[string totitle $kind]]] {
        lassign $mark start duration context text
        dict lappend ids $kind \
            [Timeline mark add $start -to [Plus $start $duration] -context $context -text $text]
    }
}

# These two return the longest first, each as a list: start duration context text.

proc ::eventbase::viewer::marks::Inversions {} {
    variable mostMarks
    lmap row [lrange [Ranked duration [IfLogged [ticks::timedBase] inversions]] 0 $mostMarks-1] {
        dict with row {}
        list $start $duration $context "Inversion: $context waits for $holder"
    }
}

proc ::eventbase::viewer::marks::Misses {} {
    variable mostMarks
    set deadlines [jobindex::deadlines]
    lmap job [lrange [jobindex::get misses] 0 $mostMarks-1] {
        lassign $job release response task
        set lateness [::eventbase::findings::Duration [Minus $response [dict get $deadlines $task]]]
        set isOpen [expr {[nanoseconds [Plus $release $response]] == [LogEnd ::eb]}]
        list {*}$job "Miss: $task is [if {$isOpen} {string cat "at least "}]$lateness late"
    }
}
