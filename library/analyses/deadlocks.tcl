# What the command line says of `deadlocks` alone. See cli/analyses.tcl.

::eventbase::Need findings/findings

proc ::eventbase::analyses::deadlocks::Print {options base request kinds rows} {
    PrintSentences [lmap row [PrintMainTable $options deadlocks $kinds $rows] {
        dict set row objects [lmap object [dict get $row objects] {ShownObject $object}]
        ::eventbase::findings::DeadlockSentence $row
    }]
}
