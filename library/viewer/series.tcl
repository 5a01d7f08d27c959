# What a log has that is worth plotting. eventbase::Series measures any of it.

::eventbase::Need rows

# A dict from each kind of series that the log can give to a dict from each series to a short label.
# The user's own tasks come before the system's. Only `samples` and `counters` are run to find out.
proc ::eventbase::OfferedSeries {base} {
    set base [BaseCommand $base]
    set info [$base info]
    set subjects [SeriesSubjects $base]
    set isTimed [expr {[dict get $info clock] eq "timer"}]
    set level [lsearch -exact {events switches states objects} [dict get $info level]]
    set offers {}
    if {$isTimed && $level >= 2} {
        set timing [Timing $base]
        foreach task [Unique [concat [model::OwnNames $timing] [dict keys $timing]]] {
            dict set offers response [list response $task] $task
        }
    }
    if {$isTimed && $level >= 1} {
        set cpus [dict get $info cpus]
        dict set offers load load [expr {$cpus > 1 ? "All CPUs" : "CPU load"}]
        for {set cpu 0} {$cpus > 1 && $cpu < $cpus} {incr cpu} {
            dict set offers load [list load $cpu] "CPU $cpu"
        }
    }
    foreach queue [if {$level == 3} {dict get $subjects queues}] {
        dict set offers queue [list queue $queue] $queue
    }
    if {[dict get $subjects hasHeap]} {
        dict set offers heap heap "Heap in use"
    }
    foreach {has analysis column} {hasSamples samples duration hasCounters counters value} {
        foreach row [if {[dict get $subjects $has]} {IfLogged $base $analysis}] {
            set name [Cell $row series]
            dict set offers measure [list measure $analysis $column -having [list series $name]] \
                $name
        }
    }
    foreach pair [lsort -dictionary [dict get $subjects fields]] {
        lassign $pair type field
        if {[string match common_* $field]} continue
        dict set offers field [FieldSeries $type $field] "$type: $field"
    }
    return $offers
}

proc ::eventbase::FieldSeries {type field} {
    list field params.$field -type [list [regsub -all {[][*?\\]} $type {\\&}]]
}
