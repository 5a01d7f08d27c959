# The queries that the viewer's parts share. Events are identified by `seq`. Each query reads only
# the part of the log between the events that it needs, so a long log is as quick as a short log.

namespace eval ::eventbase::viewer::query {
    # From each type's name to its class.
    variable types {}
    # The same, for the log that is about to be shown.
    variable prepared {}
    # The time up to which they have been looked for.
    variable typedUpTo 0
}

# Finding a rare type's class takes a pass over the log, which a load makes before `reset`.
proc ::eventbase::viewer::query::prepare {base} {
    variable prepared [NewTypes $base {} 0]
}

proc ::eventbase::viewer::query::reset {} {
    variable prepared
    variable types $prepared
    variable typedUpTo 0
    set prepared {}
    addTypes
}

proc ::eventbase::viewer::query::addTypes {} {
    variable types
    variable typedUpTo
    if {![HasLog]} return
    set types [dict merge $types [NewTypes ::eb $types $typedUpTo]]
    set typedUpTo [lindex [::eb interval] 1]
}

# Uses -where, since -type would first build an index for each type.
proc ::eventbase::viewer::query::NewTypes {base known from} {
    dict map {name -} [$base types] {
        if {[dict exists $known $name]} continue
        lindex [$base select class -from $from -where [list name == $name] -limit 1] 0
    }
}

proc ::eventbase::viewer::query::classes {} {
    variable types
    ::eventbase::NonEmpty [lsort -unique [dict values $types]]
}

# The names of the types that occur, less those that are defined with -nosearch.
proc ::eventbase::viewer::query::searchableTypes {} {
    variable types
    set isSearchable {}
    foreach file [dict get [::eb info] definitions] {
        # A file may have changed since the load.
        if {[catch {::eventbase::definitions $file} entries]} continue
        foreach entry $entries {
            dict set isSearchable [dict get $entry name] [dict get $entry searchable]
        }
    }
    lsort -dictionary [lmap name [dict keys $types] {
        set key [expr {[dict exists $isSearchable $name] ? $name : [regsub {\d+$} $name %d]}]
        if {[dict exists $isSearchable $key] && ![dict get $isSearchable $key]} continue
        set name
    }]
}

# The first event at or after a time, or else the number of events.
proc ::eventbase::viewer::query::seqAt {time} {
    lindex [list {*}[::eb select seq -from $time -limit 1] [::eb events]] 0
}

# The time of an event, found by bisection, since a base can seek by time but not by `seq`.
proc ::eventbase::viewer::query::TimeOf {seq} {
    set low 0
    set high [::eventbase::nanoseconds [lindex [::eb interval] 1]]
    while {$low < $high} {
        set middle [expr {($low + $high + 1) / 2}]
        if {[seqAt ${middle}ns] <= $seq} {
            set low $middle
        } else {
            set high [expr {$middle - 1}]
        }
    }
    return ${low}ns
}

proc ::eventbase::viewer::query::Between {first last filter} {
    dict lappend filter -where seq >= $first seq <= $last
    dict merge $filter [list -from [TimeOf $first] -to [TimeOf $last]]
}

# The fields of the first few events from `seq` on that pass a filter, as a flat list.
proc ::eventbase::viewer::query::from {seq count fields {filter {}}} {
    ::eb select $fields {*}[Between $seq [::eb events] $filter] -limit $count
}

# The `seq` of the last `count` events before `seq` that pass a filter. The search goes back in
# growing steps, and shrinks a step that has too many matches to list.
proc ::eventbase::viewer::query::before {seq count filter} {
    set found {}
    set reach [expr {4 * $count}]
    while {$seq > 0 && [llength $found] < $count} {
        set first [expr {max(0, $seq - $reach)}]
        set most [expr {$count + 10000}]
        set more [::eb select seq {*}[Between $first [expr {$seq - 1}] $filter] -limit $most]
        if {[llength $more] == $most} {
            set reach [expr {$reach / 8}]
        } else {
            set found [concat $more $found]
            set seq $first
            set reach [expr {$reach * 4}]
        }
    }
    lrange $found end-[expr {$count - 1}] end
}

# The contexts that run in a time range, including any that is already running at its start.
proc ::eventbase::viewer::query::running {from to} {
    set cursor [wvCoordsCreate ::eventbase::viewer::query::cursor ::eb 0]
    try {
        set names [::eb names]
        lmap name $names {
            ::eventbase::Poll [incr done] [llength $names]
            $cursor contextLock 1 $name
            $cursor timeSet $from
            if {!([$cursor --] && [$cursor get state] & 0x40) && ![llength [::eb.$name select seq \
                    -from $from -to $to -where {state & 0x40} -limit 1]]} continue
            set name
        }
    } finally {
        catch {$cursor destroy}
    }
}

proc ::eventbase::viewer::query::stateName {state kind} {
    set names [lmap {bit name} {
        0x40 running 0x20 inherited 0x10 locked 0x02 pended 0x04 delayed 0x01 suspended
        0x80 stopped 0x08 dead 0x100 unknown
    } {
        if {!($state & $bit)} continue
        set name
    }]
    expr {[llength $names] ? [join $names ", "] : $kind eq "task" ? "ready" : "inactive"}
}
