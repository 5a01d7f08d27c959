# The rows of an analysis, as a table that a click on a heading sorts.

::eventbase::Need cli/main cli/units

namespace eval ::eventbase::viewer::table {
    variable tree
    variable rows {}
    variable kinds {}
    variable order {}

    # All rows are sorted, but only this many are listed.
    variable mostRows 2000
}

# The command is called with the row and the column of a cell that is chosen.
proc ::eventbase::viewer::table::build {path command} {
    variable tree [ttk::treeview [ttk::frame $path].tree -show headings -height 4 \
        -selectmode browse]
    AddScrollbars $tree {x y}
    grid propagate $path 0
    bind $tree <ButtonRelease-1> [namespace code [list Click $command %x %y]]
    bind $tree <Return> [namespace code "Choose [list $command] \[%W focus\] {}"]
    return $path
}

proc ::eventbase::viewer::table::readable {kind value} {
    set ::eventbase::cli::hasUnicode 1
    ::eventbase::cli::Readable $kind $value
}

proc ::eventbase::viewer::table::IsNumeric {kind} {
    expr {$kind in {count bytes percent duration time number}}
}

# Rows that have no value come last.
proc ::eventbase::viewer::table::sorted {rows column kind direction} {
    lassign {} keyed empty
    foreach row $rows {
        lappend [expr {[dict get $row $column] eq "" ? "empty" : "keyed"}] \
            [dict get $row $column] $row
    }
    set mode [expr {[IsNumeric $kind] ? "-real" : "-dictionary"}]
    lmap {- row} [concat [lsort -stride 2 $mode $direction $keyed] $empty] {set row}
}

proc ::eventbase::viewer::table::firstRow {} {
    variable rows
    lindex $rows 0
}

# Returns a text with the number of rows. The *MaxAt columns are hidden, since a click on a maximum
# goes to its time.
proc ::eventbase::viewer::table::show {newRows newKinds} {
    variable tree
    variable rows $newRows
    variable kinds $newKinds
    variable order
    variable mostRows
    $tree delete [$tree children {}]
    $tree configure -columns [lsearch -all -inline -not [dict keys $kinds] *MaxAt]
    if {![dict exists $kinds [lindex $order 0]]} {
        set order {}
    }
    Fill
    string cat [Count [llength $rows] row] \
        [expr {[llength $rows] > $mostRows ? ", of which the first $mostRows are listed" : ""}]
}

proc ::eventbase::viewer::table::Sort {column} {
    variable order
    variable kinds
    set isDown [expr {[lindex $order 0] eq $column ? [lindex $order 1] eq "-increasing" :
        [IsNumeric [dict get $kinds $column]]}]
    set order [list $column [expr {$isDown ? "-decreasing" : "-increasing"}]]
    Fill
}

proc ::eventbase::viewer::table::Fill {} {
    variable tree
    variable rows
    variable kinds
    variable order
    variable mostRows
    lassign $order sortColumn direction
    if {$sortColumn ne ""} {
        set rows [sorted $rows $sortColumn [dict get $kinds $sortColumn] $direction]
    }
    set columns [$tree cget -columns]
    set cells [lmap row [lrange $rows 0 $mostRows-1] {
        lmap column $columns {readable [dict get $kinds $column] [dict get $row $column]}
    }]
    $tree delete [$tree children {}]
    set place -1
    foreach values $cells {
        $tree insert {} end -id [incr place] -values $values
    }
    set place -1
    foreach column $columns {
        incr place
        set arrow [expr {$column ne $sortColumn ? "" :
            $direction eq "-increasing" ? " ▴" : " ▾"}]
        Head $column $column$arrow \
            [lmap values [lrange $cells 0 99] {lindex $values $place}]
    }
}

proc ::eventbase::viewer::table::Head {column title texts} {
    variable tree
    variable kinds
    set anchor [expr {[IsNumeric [dict get $kinds $column]] ? "e" : "center"}]
    if {$column eq [lindex [$tree cget -columns] 0]} {
        set anchor w
    }
    set width [tcl::mathfunc::max [font measure TkHeadingFont "$column ▾"] \
        {*}[lmap text $texts {font measure TkDefaultFont $text}]]
    $tree heading $column -text $title -anchor $anchor -command [namespace code [list Sort $column]]
    $tree column $column -anchor $anchor -stretch 0 \
        -width [expr {min($width + [winfo pixels . 10p], [winfo pixels . 300p])}]
}

proc ::eventbase::viewer::table::Click {command x y} {
    variable tree
    if {[$tree identify region $x $y] eq "cell"} {
        Choose $command [$tree identify item $x $y] [$tree column [$tree identify column $x $y] -id]
    }
}

proc ::eventbase::viewer::table::Choose {command place column} {
    variable rows
    if {$place ne ""} {
        {*}$command [lindex $rows $place] $column
    }
}
