# Says which names the pattern of a rule or of a declaration covers.

::eventbase::Need common

namespace eval ::eventbase::rules {
    namespace path ::eventbase
}

# The prefix of the merged log that a name is from, or nothing.
proc ::eventbase::rules::BoardOf {boards name} {
    foreach board $boards {
        if {[string equal -length [expr {[string length $board] + 1}] $board/ $name]} {
            return $board
        }
    }
}

# A name without the #2 of a second task of that name.
proc ::eventbase::rules::Stem {name} {
    regsub {#[0-9]+$} $name ""
}

# A pattern also matches a second task of the same name, and that name on every board.
proc ::eventbase::rules::Spellings {boards name} {
    set spellings [list $name [Stem $name]]
    if {[set board [BoardOf $boards $name]] ne ""} {
        set own [string range $name [string length $board/] end]
        lappend spellings $own [Stem $own]
    }
    return $spellings
}

# Prepares names for many patterns. A model may have a line for each of thousands of tasks.
proc ::eventbase::rules::NameIndex {boards names} {
    set places {}
    set place 0
    foreach name $names {
        ::eventbase::Poll $place [llength $names]
        foreach spelling [lsort -unique [Spellings $boards $name]] {
            dict lappend places $spelling $place
        }
        incr place
    }
    list $names $places
}

# The names that a pattern covers, in their order.
proc ::eventbase::rules::Covered {pattern index} {
    lassign $index names places
    ::eventbase::Poll 0 1
    set found [concat {*}[dict values [dict filter $places key $pattern]]]
    lmap place [lsort -integer -unique $found] {lindex $names $place}
}

# Those of some names that the index has, in its order.
proc ::eventbase::rules::Among {wanted index} {
    lassign $index names places
    set found [lmap name $wanted {
        lmap place [Get $places $name] {
            if {[lindex $names $place] ne $name} continue
            set place
        }
    }]
    lmap place [lsort -integer -unique [concat {*}$found]] {lindex $names $place}
}

# A context may also be named as the kernel names it.
proc ::eventbase::rules::CoveredContexts {pattern index} {
    set covered [Covered $pattern $index]
    if {[llength $covered] > 0} {
        return $covered
    }
    Covered [CleanPattern $pattern] $index
}

proc ::eventbase::rules::IsId {pattern} {
    regexp {(^|/)[tp]id:([0-9]+|0x[[:xdigit:]]+)$} $pattern
}

proc ::eventbase::rules::NoMatch {pattern noun index} {
    set similar [lsearch -inline -glob -nocase [lindex $index 0] $pattern]
    return "\"$pattern\" matches no $noun[expr {$similar eq "" ? "" : "; did you mean $similar?"}]"
}
