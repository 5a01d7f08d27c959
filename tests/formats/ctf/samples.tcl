# Small traces for ../every.test.

lmap system {zephyr linux} {
    set folder [sim::trace $system --scenario mutex --records 60]
    set streams [lsearch -all -inline -not [lsort [glob -types f -directory $folder *]] */metadata]
    list path $folder file [lindex $streams 0]
}
