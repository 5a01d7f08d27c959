# The real logs and their expected results, which are read in place from ../shared. A test that
# needs them has the constraint `shared`.

namespace eval shared {
    variable folder [file join [file dirname [built::sourcePath]] shared vxworks]
    variable logs {
        5-68k-demo 5-ppc-cut-off 5-ppc-objects 5-ppc-sequence-clock 5-ppc-switches-only
        5-x86-overload 5-x86-periodic 69-arm-smp-same-names 69-arm-smp-wraps 69-arm-switches-only
        69-sim-idle-rollover 69-sim-objects 69-sim-smp-objects
    }
    tcltest::testConstraint shared [file isdirectory $folder]
}

proc shared::path {args} {
    variable folder
    file join $folder {*}$args
}

proc shared::log {name} {
    path logs $name.wvr
}

# The rows of a TSV file, as dicts with the keys of its first line.
proc shared::table {args} {
    set text [encoding convertfrom utf-8 [scratch::read [path {*}$args]]]
    set lines [lassign [split [string trimright $text \n] \n] heading]
    set keys [split $heading \t]
    lmap line $lines {
        set row {}
        foreach key $keys value [split $line \t] {
            dict set row $key $value
        }
        set row
    }
}

# The kind is contexts, events, jobs or inversions.
proc shared::expected {name kind} {
    table expected $name.$kind.tsv
}
