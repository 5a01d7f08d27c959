# Sorts rows. Tables may have millions, so lsearch and lsort do the looping.

::eventbase::Need table/text

namespace eval ::eventbase::table {
    variable numberPattern {^[-+]?((0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?|0x[[:xdigit:]]+)$}
}

# Parses words such as response or start:desc. Returns a dict from each column to asc or desc.
proc ::eventbase::table::SortKeys {words kinds} {
    set keys {}
    foreach word $words {
        lassign [if {[dict exists $kinds $word]} {list $word} else {SplitKey $word}] name direction
        set column [ColumnNamed $name $kinds]
        if {![dict exists $keys $column]} {
            dict set keys $column [Either $direction [Direction $column [dict get $kinds $column]]]
        }
    }
    return $keys
}

# The name of the column, and the direction if the word has one.
proc ::eventbase::table::SplitKey {word} {
    if {![regexp {^(.*):([^:]*)$} $word -> name direction]} {
        return [list $word]
    }
    if {[string tolower $direction] ni {asc desc}} {
        throw {EVENTBASE VALUE sort} \
            "bad direction \"$direction\" in \"$word\": must be asc or desc"
    }
    list $name [string tolower $direction]
}

# The greatest figure is what people look for. Names, times and ids go upwards.
proc ::eventbase::table::Direction {column kind} {
    expr {$kind in {count bytes percent duration number value}
        && $column ni {address cpu index line ns pid seq tid} ? "desc" : "asc"}
}

# The sort is stable.
proc ::eventbase::table::Sorted {keys kinds rows} {
    foreach {direction column} [lreverse $keys] {
        Poll [incr done] [dict size $keys]
        set index [IndexOfColumn $column rows]
        set order [dict get {asc -increasing desc -decreasing} $direction]
        set empty [lsearch -all -inline -exact -index $index $rows ""]
        set rows [lsearch -all -inline -not -exact -index $index $rows ""]
        if {[dict get $kinds $column] in {context text list}} {
            set rows [lsort $order -index $index $rows]
        } else {
            set rows [NumbersFirst $order $index $rows]
        }
        lappend rows {*}$empty
    }
    return $rows
}

# The -index of a column's cell in every row. Rows that differ in their layout get a copy of the
# cell in front.
proc ::eventbase::table::IndexOfColumn {column rowsVar} {
    upvar 1 $rowsVar rows
    set index [ColumnIndex $column $rows]
    if {$index > 0 && ![catch {lsearch -not -exact -index [expr {$index - 1}] $rows $column} other]
            && $other < 0} {
        return $index
    }
    set rows [lmap row $rows {
        Poll [incr done] [llength $rows]
        set cells [AsDict $row]
        list $column [Get $cells $column] {*}[dict remove $cells $column]
    }]
    return 1
}

proc ::eventbase::table::NumbersFirst {order index rows} {
    variable numberPattern
    if {![catch {ByNumber $order $index $rows} sorted]} {
        return $sorted
    }
    set texts [lsearch -all -inline -not -regexp -index $index $rows $numberPattern]
    set sorted [ByNumber $order $index \
        [lsearch -all -inline -regexp -index $index $rows $numberPattern]]
    lappend sorted {*}[lsort $order -index $index $texts]
}

# Integers of 16 digits or more may be equal as reals. Their digits tell them apart.
proc ::eventbase::table::ByNumber {order index rows} {
    set sorted [lsort -real $order -index $index $rows]
    set ends [NonEmpty [list [lindex $sorted 0 {*}$index] [lindex $sorted end {*}$index]]]
    if {[tcl::mathfunc::max 0 {*}$ends] < 2 ** 53} {
        return $sorted
    }
    lsort -real $order -index $index [lsort -dictionary $order -index $index $rows]
}

# `failed` for a miss or a failed rule, `unproven`, or nothing. It takes a dict of cells.
proc ::eventbase::table::Trouble {cells} {
    set verdict [string tolower [Either [Get $cells verdict] [Get $cells result]]]
    if {$verdict in {failed unproven}} {
        return $verdict
    }
    set misses [Get $cells [expr {[Get $cells column] eq "misses" ? "change" : "misses"}]]
    if {[Exceeds $misses 0] || [Exceeds [Get $cells bound] [Get $cells deadline]]} {
        return failed
    }
}

proc ::eventbase::table::Exceeds {value limit} {
    expr {[string is double -strict $value] && [string is double -strict $limit] && $value > $limit}
}

proc ::eventbase::table::TroubleFirst {rows} {
    set groups {failed {} unproven {} "" {}}
    foreach row $rows {
        Poll [incr done] [llength $rows]
        dict lappend groups [Trouble [AsDict $row]] $row
    }
    lassign [dict values $groups] sorted unproven others
    lappend sorted {*}$unproven {*}$others
}
