# For a prompt, whose result may be a list of millions that must not be made into a string.

# `llength` would first parse a text, however long, and `string length` would first print a list.
proc ::eventbase::IsList {value} {
    regexp {^value is a (list|dict|arithseries) } [::tcl::unsupported::representation $value]
}

proc ::eventbase::IsUnprintedList {value} {
    expr {[IsList $value] && [regexp {^[^"]*no string} [::tcl::unsupported::representation $value]]}
}

# Enough of a list for a string that is longer than some length, or else all of it. The string of
# millions of elements would take long to make.
proc ::eventbase::StartOfList {list length} {
    set start {}
    set left [expr {$length + 1}]
    foreach element [lrange $list 0 $left] {
        if {[IsUnprintedList $element]} {
            set element [StartOfList $element $length]
        }
        lappend start $element
        if {[incr left [expr {-1 - [string length $element]}]] < 0} {
            return $start
        }
    }
    return $list
}
