# Builds the programs of tests/recorder/programs, records them, and reads the results.

namespace eval calls {
    variable built {}
    variable folder [built::sourcePath tests recorder programs]
}

testConstraint recorder [file exists [built::path libebrecorder.so]]
apply {{} {
    foreach tool {gcc g++ clang clang++ objcopy uftrace} {
        peerConstraint [string map {+ x} $tool] \
            [expr {[testConstraint recorder] && [auto_execok $tool] ne ""}]
    }
}}
testConstraint x86 [expr {[testConstraint gcc] && $tcl_platform(machine) eq "x86_64"}]

proc calls::eventbase {args} {
    built::run [built::path eventbase] {*}$args
}

proc calls::flags {args} {
    string trim [dict get [eventbase record {*}$args --cflags] stdout]
}

# The folders and the library of the Tcl that runs the tests.
proc calls::tclFlags {} {
    set settings [regexp -all -inline -line {^TCL_(?:INCLUDE|LIB)_SPEC *= (.*)$} \
        [scratch::read [built::path Makefile]]]
    concat {*}[dict values $settings] -Wl,-rpath,[tcl::pkgconfig get libdir,runtime]
}

# Returns the program's path. Each is built once, in a folder of its own.
proc calls::build {source {compiler {gcc -O2}} {flags -finstrument-functions}} {
    variable built
    variable folder
    set key [list $source $compiler $flags]
    if {![dict exists $built $key]} {
        set program [scratch::path [dict size $built] [file rootname [file tail $source]]]
        file mkdir [file dirname $program]
        exec {*}$compiler -D_GNU_SOURCE -pthread -o $program [file join $folder $source] {*}$flags
        dict set built $key $program
    }
    dict get $built $key
}

proc calls::path {} {
    scratch::path test.calls
}

# Records, and loads the result as eb. Returns the status, stdout and stderr.
proc calls::record {args} {
    set outcome [eventbase record -o [path] {*}$args]
    wvEventBaseLoad [path] eb -quiet
    return $outcome
}

# Returns a dict from each function to a column, by name.
proc calls::column {name args} {
    lsort -stride 2 [concat {*}[lmap row [eb analyze profile {*}$args] {
        list [dict get $row function] [dict get $row $name]
    }]]
}

proc calls::nanoseconds {function column args} {
    eventbase::nanoseconds [dict get [column $column {*}$args] $function]
}

# Returns each path of the call tree with its count, as in main/f/g:3, in order.
proc calls::tree {args} {
    set stack {}
    lsort [lmap row [eb analyze profile -tree {*}$args] {
        set stack [list {*}[lrange $stack 0 [dict get $row depth]-1] [dict get $row function]]
        string cat [join $stack /] : [dict get $row calls]
    }]
}

proc calls::backtrace {args} {
    lmap row [eb analyze profile -backtrace {*}$args] {dict get $row function}
}

# Goes through the events without the profiler: they nest, and time does not run backwards.
proc calls::checkNesting {} {
    check::equal [lsearch -all -inline -not [dict get [eb info] warnings] "the ring has wrapped*"] \
        {} warnings
    foreach context [eb names] {
        set stack {}
        set latest 0
        foreach {ns name function} [eb.$context select {ns name function}] {
            if {$ns < $latest} {
                error "time runs backwards at $ns"
            }
            set latest $ns
            if {$name eq "enter"} {
                lappend stack $function
            } else {
                check::equal $function [lindex $stack end] "the exit at $ns"
                set stack [lreplace $stack[set stack {}] end end]
            }
        }
    }
}

# Defines a test for each way to build. The body finds the compiler in `cc`.
proc calls::testEach {name description compilers args} {
    foreach cc $compilers {
        set ::cc $cc
        uplevel #0 [list test $name-[join $cc ""] $description \
            -constraints [string map {+ x} [lindex $cc 0]] {*}$args]
    }
}
