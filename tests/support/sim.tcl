# Runs the simulator. simulator/README.md gives its options and the keys of its truth.

namespace eval sim {
    variable count 0
}

# Returns the path of a new log.
proc sim::log {args} {
    variable count
    set path [scratch::path simulated[incr count].wvr]
    exec [built::path wvrsim] {*}$args $path
    return $path
}

# Returns the path of a new log, and its truth.
proc sim::logWithTruth {args} {
    set truth [scratch::path truth]
    list [log --truth $truth {*}$args] [scratch::read $truth]
}

proc sim::bytes {args} {
    scratch::read [log {*}$args]
}
