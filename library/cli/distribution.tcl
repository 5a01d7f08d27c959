# The numbers behind the plots, for the terminal and the report alike.

namespace eval ::eventbase::cli {
    # A row for each occurrence takes about a kilobyte.
    variable mostPlotted 200000
}

proc ::eventbase::cli::HasTooMany {name row} {
    variable mostPlotted
    expr {[dict get $row [AnalysisTrait $name countColumn]] > $mostPlotted}
}

# From rows of `cpu`, the contexts that ran, the busiest first.
proc ::eventbase::cli::BusyContexts {rows} {
    lmap row [Ranked running $rows] {
        if {[dict get $row running] == 0} break
        dict get $row context
    }
}

# From rows of `cpu -buckets`, a dict from each context that ran to its shares, the busiest first.
proc ::eventbase::cli::LoadSeries {rows} {
    set series [lmap {context group} [GroupBy context $rows] {
        set shares [lmap row $group {
            expr {[dict get $row share] eq "" ? 0 : [dict get $row share]}
        }]
        set total [tcl::mathop::+ {*}$shares]
        if {$total == 0} continue
        list $context $shares $total
    }]
    concat {*}[lmap entry [lsort -real -decreasing -index 2 $series] {lrange $entry 0 1}]
}
