# What the command line says of `chains` alone. See cli/analyses.tcl.

::eventbase::Need model/declare

proc ::eventbase::analyses::chains::IsTelling {base} {
    expr {[dict size [::eventbase::model::LoggedChains $base]] > 0}
}

proc ::eventbase::analyses::chains::NoRows {} {
    return "No chain passes through those contexts at that time."
}

proc ::eventbase::analyses::chains::Print {options base request kinds rows} {
    set shown [PrintMainTable $options chains $kinds $rows]
    set declared [::eventbase::model::LoggedChains $base]
    foreach row [Ranked latencyMax $shown] {
        set name [dict get $row chain]
        set stages [Either [Get $request -through] [Get [Get $declared $name] -through]]
        set hasTooMany [HasTooMany chains $row]
        set worstAt [dict get $row latencyMaxAt]
        set window [if {$hasTooMany} {list -from $worstAt -to $worstAt}]
        set own [dict replace $request -through $stages {*}$window]
        set instances [$base analyze chains {*}$own -list -caveats -]
        puts ""
        PrintLine "The worst of $name, from $worstAt:"
        PrintSteps $stages [Greatest latency $instances] [if {!$hasTooMany} {set instances}]
        if {[llength $rows] == 1 && [llength $instances] > 1 && !$hasTooMany} {
            puts "\nLatency of [Printable $name]"
            ::eventbase::cli::analyze::PrintHistogram [Column latency $instances]
        }
    }
}

proc ::eventbase::analyses::chains::Sorted {instances column} {
    lsort -integer [lmap instance $instances {nanoseconds [dict get $instance $column]}]
}

# Sets each step of the worst instance beside its median over the instances, if there are any.
proc ::eventbase::analyses::chains::PrintSteps {stages worst instances} {
    set steps [list stage1 "in [lindex $stages 0]"]
    foreach stage [lrange $stages 1 end] {
        set number [expr {[llength $steps] / 4 + 2}]
        lappend steps wait$number "waiting for $stage" stage$number "in $stage"
    }
    set rows [lmap {column step} $steps {
        set median [lindex [Sorted $instances $column] [expr {([llength $instances] - 1) / 2}]]
        dict create step $step duration [dict get $worst $column] \
            typical [if {$median ne ""} {Seconds $median}]
    }]
    PrintTable {} {step text duration duration typical duration} $rows
}
