# Assertions, for tests that compare much and should report only the first difference.

namespace eval check {}

proc check::equal {actual expected {what value}} {
    if {$actual ne $expected} {
        error "$what: got \"$actual\", but expected \"$expected\""
    }
}

proc check::sameList {actual expected {what list}} {
    if {$actual eq $expected} return
    set index 0
    foreach got $actual wanted $expected {
        equal $got $wanted "$what, element $index"
        incr index
    }
    equal [llength $actual] [llength $expected] "length of $what"
}

proc check::that {condition {what condition}} {
    if {![uplevel 1 [list expr $condition]]} {
        error "$what: {$condition} does not hold"
    }
}

# Returns the errorCode and the message of a script that must fail, less the scratch folder.
proc check::failure {script} {
    if {[catch {uplevel 1 $script} message options] != 1} {
        error "expected an error, but got \"$message\""
    }
    list [lmap word [dict get $options -errorcode] {scratch::relative $word}] \
        [scratch::relative $message]
}

# Returns how many more blocks the engine holds after a script than before it.
proc check::leaks {script} {
    set before [ebtest::liveAllocations]
    uplevel 1 $script
    expr {[ebtest::liveAllocations] - $before}
}
