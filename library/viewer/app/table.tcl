# The rows of an analysis, as a table that a click on a heading sorts. There may be millions, so
# they stay packed, and only the first are listed.

::eventbase::Need rows table/fit

namespace eval ::eventbase::viewer::table {
    variable tree
    # As PackedRows gives it.
    variable packed {}
    # The rows that are listed, as dicts.
    variable rows {}
    # The column that they are sorted by, and the direction; or nothing.
    variable order {}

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
    set ::eventbase::table::hasUnicode 1
    set text [::eventbase::table::Readable $kind $value]
    if {$kind in {duration time}} {ticks::worded $text} else {set text}
}

proc ::eventbase::viewer::table::IsNumeric {kind} {
    expr {$kind in $::eventbase::table::numericKinds}
}

proc ::eventbase::viewer::table::listedRows {} {
    variable rows
    return $rows
}

proc ::eventbase::viewer::table::firstRow {} {
    lindex [listedRows] 0
}

proc ::eventbase::viewer::table::clear {} {
    variable tree
    variable packed {}
    variable rows {}
    work::cancel sort
    $tree delete [$tree children {}]
    $tree configure -columns {}
}

# Shows these columns of a result of PackedRows, and returns a text with the number of rows. It
# polls, and changes nothing if it is cancelled.
proc ::eventbase::viewer::table::show {newPacked columns} {
    variable order
    variable mostRows
    set count [Fill $newPacked $columns [if {[lindex $order 0] in $columns} {set order}]]
    string cat [if {$count > $mostRows} {string cat "$mostRows of "}] [Count $count row]
}

proc ::eventbase::viewer::table::Sort {column} {
    variable packed
    variable order
    set isDown [expr {[lindex $order 0] eq $column ? [lindex $order 1] eq "-increasing" :
        [IsNumeric [dict get [lindex $packed 0] $column]]}]
    work::start sort "Sorting by $column…" \
        [namespace code [list Refill $column [expr {$isDown ? "-decreasing" : "-increasing"}]]]
}

# Another analysis may have come since the click.
proc ::eventbase::viewer::table::Refill {column direction} {
    variable tree
    variable packed
    if {$column in [$tree cget -columns]} {
        Fill $packed [$tree cget -columns] [list $column $direction]
    }
}

# Returns the number of rows, and the values of those that come first in an order. Rows that have no
# value come last.
proc ::eventbase::viewer::table::Leading {packed order} {
    variable mostRows
    set blocks [lassign $packed kinds]
    lassign $order column direction
    set place [lsearch -exact [dict keys $kinds] $column]
    set mode [expr {[IsNumeric [Get $kinds $column]] ? "-real" : "-dictionary"}]
    lassign {0 0} count done ranked unranked
    foreach block $blocks {
        Poll [incr done] [llength $blocks]
        set block [Unpacked $block]
        incr count [llength $block]
        if {$place >= 0} {
            lappend ranked {*}[lsearch -all -inline -not -exact -index $place $block ""]
            set block [lsearch -all -inline -exact -index $place $block ""]
            if {[llength $ranked] > 3 * $mostRows || $done == [llength $blocks]} {
                set ranked [lrange [lsort $mode $direction -index $place $ranked] 0 $mostRows-1]
            }
        }
        if {[llength $unranked] < $mostRows} {
            lappend unranked {*}$block
        }
    }
    list $count [lrange [list {*}$ranked {*}$unranked] 0 $mostRows-1]
}

# Returns the number of rows. All that polls is done before anything changes.
proc ::eventbase::viewer::table::Fill {newPacked columns newOrder} {
    variable tree
    set kinds [lindex $newPacked 0]
    lassign [Leading $newPacked $newOrder] count leading
    set newRows {}
    set cells [lmap values $leading {
        Poll [llength $newRows] [llength $leading]
        set row [concat {*}[lmap column [dict keys $kinds] value $values {list $column $value}]]
        lappend newRows $row
        lmap column $columns {
            set kind [dict get $kinds $column]
            readable $kind [::eventbase::table::Named "" $column $kind [dict get $row $column]]
        }
    }]
    set place -1
    set widths [lmap column $columns {
        Poll [incr place] [llength $columns]
        Width $column [lmap values $cells {lindex $values $place}]
    }]
    variable packed $newPacked rows $newRows order $newOrder
    $tree delete [$tree children {}]
    $tree configure -columns $columns
    foreach column $columns width $widths {
        Head $column [dict get $kinds $column] $width
    }
    # At the front, as an insertion at the end walks through all the items.
    for {set place [llength $cells]} {[incr place -1] >= 0} {} {
        $tree insert {} 0 -id $place -values [lindex $cells $place]
    }
    return $count
}

# Measuring is slow, so only the texts with the most characters are measured.
proc ::eventbase::viewer::table::Width {column texts} {
    set byLength [lsort -integer -index 0 [lmap text $texts {list [string length $text] $text}]]
    set width [tcl::mathfunc::max [font measure TkHeadingFont "$column ▾"] \
        {*}[lmap pair [lrange $byLength end-9 end] {font measure TkDefaultFont [lindex $pair 1]}]]
    expr {min($width + [winfo pixels . 10p], [winfo pixels . 300p])}
}

proc ::eventbase::viewer::table::Head {column kind width} {
    variable tree
    variable order
    set anchor [expr {$column eq [lindex [$tree cget -columns] 0] ? "w" :
        [IsNumeric $kind] ? "e" : "center"}]
    set arrow [expr {$column ne [lindex $order 0] ? "" :
        [lindex $order 1] eq "-increasing" ? " ▴" : " ▾"}]
    $tree heading $column -text $column$arrow -anchor $anchor \
        -command [namespace code [list Sort $column]]
    $tree column $column -anchor $anchor -stretch 0 -width $width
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
