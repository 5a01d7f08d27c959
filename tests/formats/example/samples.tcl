# Small logs for ../every.test and the fuzzers' seeds.

source [file join [file dirname [info script]] writer.tcl]

lmap cpus {1 3} {
    random::seed $cpus
    set bytes [example::bytes $cpus [example::shuffled [example::story $cpus 60]]]
    list path [scratch::write $cpus.example $bytes] options [list -definitions $example::map]
}
