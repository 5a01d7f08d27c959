# Figures, objects and commands, as findings and `why` word them in every locale.

::eventbase::Need rows

namespace eval ::eventbase::findings {
    namespace path ::eventbase

    # Set while a base is examined in which a second stands for one step of a counter.
    variable isInSteps 0
}

proc ::eventbase::findings::Duration {seconds} {
    variable isInSteps
    if {$isInSteps} {
        Plural [expr {round($seconds)}] step
    } elseif {$seconds >= 0.9999995} {
        format "%.3f s" $seconds
    } elseif {$seconds >= 1e-5} {
        format "%.3f ms" [expr {$seconds * 1e3}]
    } else {
        regsub {0{1,3} } [format "%.6f ms" [expr {$seconds * 1e3}]] " "
    }
}

proc ::eventbase::findings::Times {count} {
    Get {1 once 2 twice} $count "$count times"
}

proc ::eventbase::findings::Percent {part whole} {
    format %.0f%% [expr {100.0 * $part / $whole}]
}

# An id is an address, and a label stays as it is.
proc ::eventbase::findings::Object {object} {
    if {[regexp {^(.*/)?([1-9][0-9]{4,19})$} $object - board id]} {
        return $board[format 0x%llx $id]
    }
    return $object
}

# For a sentence. A label is quoted, as it may be any word, such as "lock".
proc ::eventbase::findings::Mention {object} {
    if {[regexp {^(.*/)?(0x[[:xdigit:]]+|[0-9]+)$} $object]} {
        return [Object $object]
    }
    return \"$object\"
}

# As "the lock 0x2002c0", or "a lock" if the log does not name it.
proc ::eventbase::findings::The {noun object} {
    if {$object eq ""} {
        return "a $noun"
    }
    return "the $noun [Mention $object]"
}

proc ::eventbase::findings::Sentences {args} {
    join [NonEmpty $args]
}

proc ::eventbase::findings::WhyAt {task time} {
    list why "" $task --at $time
}

proc ::eventbase::findings::WhyBetween {task from to} {
    list why "" $task --from $from --to $to
}

# A program that knows the log's name, and how to quote for its shell, may put a command prefix in
# eventbase::findingSpeller. It takes the base and the finding, and returns the finding.
proc ::eventbase::findings::WithCommand {base finding} {
    if {[info exists ::eventbase::findingSpeller]} {
        return [{*}$::eventbase::findingSpeller $base $finding]
    }
    set words [dict get $finding words]
    dict set finding command [list eventbase {*}[lreplace $words {*}[lrepeat 2 \
        [lsearch -exact $words ""]] LOG]]
}
