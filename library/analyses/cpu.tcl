# How the command line draws the load over time. See cli/analyses.tcl.

proc ::eventbase::analyses::cpu::Print {options base request kinds rows} {
    if {![dict exists $request -buckets]} {
        set rows [PrintMainTable $options cpu $kinds $rows]
        if {[dict exists $options --limit] && [BusyContexts $rows] eq ""} return
        puts ""
        dict set request -buckets [Buckets $rows]
    }
    PrintStrips $base $request $rows
}

# As many as a terminal has room for, beside a name and a peak.
proc ::eventbase::analyses::cpu::Buckets {rows} {
    set name [lindex [Aligned [lrange [BusyContexts $rows] 0 11] 0] 0]
    set rest [string length "   || peak 100.0%"]
    expr {max(10, min(60, [Get [Screen stdout] width Inf] - [Width $name] - $rest))}
}

proc ::eventbase::analyses::cpu::PrintStrips {base request totals} {
    set busy [BusyContexts $totals]
    if {[llength $busy] == 0} {
        return [puts "Nothing ran."]
    }
    set rows [Analyze $base cpu {*}[dict replace $request -context [lrange $busy 0 11]]]
    set shown [LoadSeries $rows]
    set levels [expr {$::eventbase::cli::hasUnicode ? "▁▂▃▄▅▆▇█" : ".:-=+*%#"}]
    PrintLine "Load from [dict get [lindex $rows 0] start] to [dict get [lindex $rows end] end] s\
        ([string index $levels 0] up to an eighth of a CPU, [string index $levels end] all of it)"
    foreach name [Aligned [dict keys $shown] 0] shares [dict values $shown] {
        set strip [lmap share $shares {
            expr {$share > 0 ? [string index $levels [expr {min(7, int($share * 0.07999))}]] : " "}
        }]
        puts "  $name |[join $strip ""]| peak [Readable percent [tcl::mathfunc::max {*}$shares]]"
    }
    if {[set more [expr {[llength $busy] - [dict size $shown]}]] > 0} {
        puts "  and $more more, which --context shows"
    }
}

proc ::eventbase::analyses::cpu::MainFigure {} {
    return share
}
