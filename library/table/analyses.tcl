# Which columns of an analysis's table matter most, by the analysis's description of itself.

::eventbase::Need table/text

# Columns that are about exceptions are left out while there are none.
proc ::eventbase::table::MainColumns {name kinds rows} {
    set main [Either [AnalysisTrait $name mainColumns] [dict keys $kinds]]
    lmap column [Unique [linsert $main 1 leader threads]] {
        if {![dict exists $kinds $column]} continue
        if {$column in {irqLatencyMax firstMissAt overruns lost unfinished timeouts}
                && ![HasFigure $column $rows]} continue
        if {$column eq "responseAtMost" && ![HasFigure doubtful $rows]} continue
        set column
    }
}

proc ::eventbase::table::HasFigure {column rows} {
    expr {[lsearch -glob [lmap row $rows {Get [AsDict $row] $column}] {*[1-9]*}] >= 0}
}

# The column whose greatest value is the worst. There is none for a table whose order means
# something: a path, a tree, or occurrences in time, unless each of those is a fault.
proc ::eventbase::table::RankingColumn {name kinds} {
    if {[dict exists $kinds depth]
            || [dict exists $kinds start] && ![AnalysisTrait $name findsFaults 0]} return
    foreach column [list [AnalysisTrait $name measure]Max [AnalysisTrait $name rankedBy]] {
        if {[Get $kinds $column time] ne "time"} {
            return $column
        }
    }
}

# The columns, from the one that a narrow terminal keeps longest.
proc ::eventbase::table::ByImportance {name kinds rows} {
    set name [Either $name [AnalysisWith [dict keys $kinds]]]
    set main [MainColumns $name $kinds $rows]
    set measure [AnalysisTrait $name measure]
    set foremost [list context function rule column value duration change cause object holder \
        deadline [RankingColumn $name $kinds] $measure share running responseAtMost \
        ${measure}MaxAt [AnalysisTrait $name countColumn] ${measure}P50 lost overruns unfinished \
        start time]
    set known [lmap column [NonEmpty $foremost] {if {$column in $main} {set column} else continue}]
    Unique [concat $known $main [dict keys $kinds]]
}

# The analysis that has most of its main columns among these, or nothing.
proc ::eventbase::table::AnalysisWith {columns} {
    foreach name [AnalysesWith mainColumns] {
        set main [AnalysisTrait $name mainColumns]
        if {4 * [llength [Without $main {*}$columns]] <= [llength $main]} {
            return $name
        }
    }
}
