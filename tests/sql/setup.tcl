# What the tests of SQL share.

source [file join [file dirname [info script]] .. support setup.tcl]

# The values of a query's rows, in one flat list.
proc cells {query args} {
    set rows [uplevel 1 [list eb sql $query -caveats ::unheeded {*}$args]]
    concat {*}[lmap row $rows {lmap {- value} $row {set value}}]
}

proc refusal {query args} {
    lindex [check::failure [list eb sql $query {*}$args]] 1
}

# Loads a file of ../shared as eb.
proc loadShared {path args} {
    wvEventBaseLoad [shared::path .. $path] eb -quiet {*}$args
}

proc loadSimulated {args} {
    wvEventBaseLoad [sim::log --scenario bench --records 3000 {*}$args] eb -quiet
}

proc loadMerge {} {
    wvEventBaseLoad [sim::log --scenario bench --records 1500] left -quiet
    wvEventBaseLoad [sim::log --scenario bench --records 1000 --cpus 2] right -quiet
    eventbase::merge eb {left right}
    left destroy
    right destroy
}

# A name, the constraints, and a script that loads eb, for logs of each sort.
set logs {
    vxworks shared {loadShared vxworks/logs/69-sim-smp-objects.wvr}
    linux   shared {loadShared linux/rt/6.1/inversion.v7.dat}
    threadx shared {loadShared mcu/stories/threadx6-noinherit.trx -frequency 25MHz}
    steps   shared {loadShared mcu/stories/threadx6-noinherit.trx}
    wide    {}     {loadSimulated --os 7 --bits 64 --cpus 3}
    merge   {}     loadMerge
}
