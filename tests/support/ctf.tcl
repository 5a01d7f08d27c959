# Common Trace Format traces: the real ones in ../shared, small ones made here, and what babeltrace2
# makes of either.

namespace eval ctf {
    variable folder [file join [file dirname $::shared::folder] ctf]
    variable count 0
    tcltest::testConstraint traces [file isdirectory $folder]
    peerConstraint babeltrace [llength [auto_execok babeltrace2]]

    # What most hand-made traces start with.
    variable prelude {/* CTF 1.8 */
        typealias integer { size = 8; } := u8;
        typealias integer { size = 16; } := u16;
        typealias integer { size = 32; } := u32;
        typealias integer { size = 64; } := u64;
        typealias integer { size = 8; signed = true; } := s8;
        typealias integer { size = 8; encoding = UTF8; } := char8;
    }
}

proc ctf::real {name} {
    variable folder
    file join $folder $name
}

# Returns the folder of a new trace. The arguments are the names and bytes of its other files.
proc ctf::write {metadata args} {
    variable count
    set name trace[incr count]
    foreach {file bytes} [list metadata [encoding convertto utf-8 $metadata] {*}$args] {
        scratch::write $name/$file $bytes
    }
    scratch::path $name
}

# A trace with no headers, and one kind of event with these fields.
proc ctf::withFields {fields bytes {order le}} {
    variable prelude
    write "$prelude trace { major = 1; minor = 8; byte_order = $order; };
        event { name = e; fields := struct { $fields }; };" stream $bytes
}

# The metadata of CTF 2. Single quotes stand for double ones.
proc ctf::fragments {args} {
    string map {' \"} \x1e[join [list {{'type': 'preamble', 'version': 2}} {*}$args] \n\x1e]\n
}

# Takes lines of a time in microseconds, a CPU, an event's name and its fields with their values. A
# value that is no number makes its field a string. Each CPU gets a stream of one packet.
proc ctf::scripted {script {environment {}}} {
    variable prelude
    set metadata "$prelude env { $environment };
        typealias integer { size = 64; signed = true; } := s64;
        trace { major = 1; minor = 8; byte_order = le; };
        stream {
            packet.context := struct { u8 cpu_id; };
            event.header := struct { u8 id; u64 timestamp; };
        };"
    set ids {}
    set streams {}
    foreach line [split [string trim $script] \n] {
        set fields [lassign $line time cpu name]
        set declarations ""
        set bytes ""
        foreach {field value} $fields {
            set isNumber [string is entier -strict $value]
            append declarations "[expr {$isNumber ? "s64" : "string"}] _$field; "
            append bytes [binary format [expr {$isNumber ? "w" : "a*x"}] $value]
        }
        if {![dict exists $ids $name]} {
            append metadata "\nevent { name = \"$name\"; id = [dict size $ids];\
                fields := struct { $declarations }; };"
            dict set ids $name [dict size $ids]
        }
        if {![dict exists $streams cpu$cpu]} {
            dict set streams cpu$cpu [binary format c $cpu]
        }
        dict append streams cpu$cpu [binary format cw [dict get $ids $name] \
            [expr {$time * 1000}]] $bytes
    }
    write $metadata {*}$streams
}

# A line for `scripted`: Linux's switch between two threads, each a list of its id, name and
# priority.
proc ctf::switchLine {time previous next state} {
    format "%s 0 sched_switch prev_tid %d prev_comm %s prev_prio %d prev_state %d\
        next_tid %d next_comm %s next_prio %d" $time {*}$previous $state {*}$next
}

proc ctf::copy {name} {
    variable count
    set copy [scratch::path trace[incr count]]
    # Not by `file copy`, which would keep them read-only.
    foreach file [glob -types f -directory [real $name] * */*] {
        scratch::write $copy[string range $file [string length [real $name]] end] \
            [scratch::read $file]
    }
    return $copy
}

# The parameters of each event of a trace.
proc ctf::parameters {trace args} {
    wvEventBaseLoad $trace eb -quiet {*}$args
    eb select params
}

# The trace's own events, each a list of its clock's value, name, CPU and parameters.
proc ctf::events {base} {
    set info [$base info]
    set events {}
    $base foreach {ns name cpu params} {
        if {$name eq "stateChange"} continue
        set time [expr {[dict get $info clock] eq "none" ? "" : $ns + [dict get $info origin]}]
        lappend events [list $time $name $cpu $params]
    }
    return $events
}

# The same from babeltrace2's text, for as far as it gets. Values are trees: see Value.
proc ctf::oracle {trace} {
    set output [scratch::path babeltrace.txt]
    catch {exec babeltrace2 --no-delta --clock-seconds --names=all --color=never $trace \
        > $output 2> [scratch::path babeltrace.errors]}
    set lines [split [string trimright [encoding convertfrom utf-8 [scratch::read $output]] \n] \n]
    lmap line $lines {
        regexp {^(?:timestamp = (-?\d+)\.(\d+), )?} $line -> seconds fraction
        set start [expr {[string first ", name = " ", $line"] + 7}]
        regexp -start $start {\A(.*?)(?:, ((?:stream|event)\.[a-z.]+ = .*))?$} $line -> name scopes
        set tokens [regexp -all -inline {"(?:[^"\\]|\\.)*"|\[\d+\]|[^\s,]+} "$scopes \}"]
        set at 0
        set fields {}
        dict for {scope tree} [lindex [Members] 1] {
            foreach {field value} [Flatten $tree ""] {
                if {[dict exists $fields $field]} {
                    dict set fields context.$field [dict get $fields $field]
                }
                dict set fields $field $value
            }
        }
        set cpu [expr {[dict exists $fields cpu_id] ? [lindex [dict get $fields cpu_id] 1] : ""}]
        set time [expr {$seconds eq "" ? "" : "$seconds * 1000000000 + [scan $fraction %d]"}]
        list [if {$time ne ""} {expr $time}] $name $cpu [dict remove $fields cpu_id]
    }
}

# These two parse the caller's `tokens` from `at`. A tree is a kind and its contents.
proc ctf::Value {} {
    upvar 1 tokens tokens at at
    set token [lindex $tokens $at]
    incr at
    switch -- [string index $token 0] {
        \{ {
            if {[lindex $tokens $at+1] eq "=" || [lindex $tokens $at] eq "\}"} {
                return [Members]
            }
            set option [Value]
            incr at
            return $option
        }
        \[ {
            set elements {}
            while {[lindex $tokens $at] ne "\]"} {
                incr at 2
                lappend elements [Value]
            }
            incr at
            return [list list $elements]
        }
        ( {
            set end [lsearch -exact -start $at $tokens )]
            set label [lindex $tokens $at]
            set at [expr {$end + 1}]
            if {$label eq "<unknown>"} {
                return [list number [lindex $tokens $end-1]]
            }
            return [list text [string range $label 1 end-1]]
        }
        \" {
            set escapes {\\\\ \\ \\" \" \\' ' \\? ? \\n \\x0a \\t \\x09 \\r \\x0d}
            return [list text [string map $escapes [string range $token 1 end-1]]]
        }
    }
    list number $token
}

proc ctf::Members {} {
    upvar 1 tokens tokens at at
    set members {}
    while {[lindex $tokens $at] ne "\}"} {
        set name [lindex $tokens $at]
        incr at 2
        lappend members $name [Value]
    }
    incr at
    list structure $members
}

proc ctf::Flatten {structure prefix} {
    set fields {}
    foreach {name tree} [lindex $structure 1] {
        if {[lindex $tree 0] eq "structure"} {
            lappend fields {*}[Flatten $tree $prefix$name.]
        } else {
            lappend fields $prefix$name $tree
        }
    }
    return $fields
}

# babeltrace2 shows six digits of a real, and a negative number in hex as its two's complement.
# For an empty string, version 2.0 shows whichever text the field's memory held before.
proc ctf::Matches {value tree} {
    lassign $tree kind contents
    if {$kind eq "text"} {
        variable texts
        set isSame [expr {$value eq $contents || ($value eq "" && [info exists texts($contents)])}]
        set texts($value) {}
        return $isSame
    }
    if {$kind eq "number" && [string match 0x* $contents] && $value < 0} {
        return [expr {$value % 16 ** ([string length $contents] - 2) == $contents}]
    }
    if {$kind eq "number"} {
        regsub {^0([0-7]+)$} $contents {0o\1} contents
        return [expr {$value == $contents || (![string is entier $value] &&
            [string equal -nocase [format %g $value] $contents])}]
    }
    if {$kind eq "structure"} {
        return [MatchFields $value [Flatten $tree ""]]
    }
    foreach element $value elementTree $contents {
        if {$elementTree eq "" || ![Matches $element $elementTree]} {
            return 0
        }
    }
    expr {[llength $value] == [llength $contents]}
}

# The fields of a variant's other options are empty.
proc ctf::MatchFields {parameters fields} {
    dict for {name tree} $fields {
        if {![dict exists $parameters $name] || ![Matches [dict get $parameters $name] $tree]} {
            return 0
        }
        dict unset parameters $name
    }
    string equal [join [dict values $parameters] ""] ""
}

# Fails unless the events start with all that babeltrace2 gives, and returns how many that is. The
# streams may take their turns differently at one time.
proc ctf::compareWithOracle {events trace} {
    variable texts
    array unset texts
    set expected [oracle $trace]
    set index 0
    foreach wanted $expected {
        lassign $wanted time name cpu fields
        for {set i $index} {1} {incr i} {
            lassign [lindex $events $i] ourTime ourName ourCpu parameters
            if {$ourTime ne $time || $i == [llength $events]} {
                error "event $index: got {[lindex $events $index]}, but expected {$wanted}"
            }
            if {$ourName eq $name && $cpu in [list "" $ourCpu] &&
                    [MatchFields $parameters $fields]} break
        }
        lset events $i [lindex $events $index]
        incr index
    }
    return $index
}

apply {{} {
    catch {wvEventBaseLoad [ctf::write [ctf::fragments]] ::ctf::probe; ::ctf::probe destroy} message
    tcltest::testConstraint yajl [expr {![string match *yajl* $message]}]
}}
