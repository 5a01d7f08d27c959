# What the command line says of `blocking` alone. See cli/analyses.tcl.

proc ::eventbase::analyses::blocking::Subject {row} {
    dict with row {}
    if {$object eq ""} {
        return $context
    }
    return "$context's waits on [ShownObject $object]"
}
