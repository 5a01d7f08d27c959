# Runs the simulator. simulator/README.md gives its options and the keys of its truth.

namespace eval sim {
    variable count 0
    variable targets {
        5-little  {--os 5}
        5-big     {--os 5 --order big}
        5-ppc     {--os 5 --order big --ppc}
        6-little  {--os 6}
        6-big-64  {--os 6 --order big --bits 64}
        6-smp     {--os 6 --cpus 2}
        7-big     {--os 7 --order big}
        7-smp-64  {--os 7 --bits 64 --cpus 5}
    }
}

# Returns the path of a new log.
proc sim::log {args} {
    variable count
    set path [scratch::path simulated[incr count].wvr]
    # It opens files as standard C does, which on Windows cannot name the scratch folder.
    set former [pwd]
    cd [scratch::path]
    try {
        exec [built::path wvrsim] {*}[lmap word [list {*}$args $path] {scratch::relative $word}]
    } finally {
        cd $former
    }
    return $path
}

# Returns the path of a new log, and its truth.
proc sim::logWithTruth {args} {
    set truth [scratch::path truth]
    list [log --truth $truth {*}$args] [scratch::read $truth]
}

# Returns the folder of a new trace. The system is zephyr or linux.
proc sim::trace {system args} {
    variable count
    set folder [scratch::path $system[incr count]]
    file mkdir $folder
    file delete [log --$system $folder {*}$args]
    return $folder
}

proc sim::bytes {args} {
    scratch::read [log {*}$args]
}
