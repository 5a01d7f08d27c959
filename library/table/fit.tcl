# Prints a table within a terminal's width. Long names are shortened and sentences are wrapped, and
# then the least important columns are left out. If that is not enough, or not allowed, the table is
# printed in parts, one below the other. A number or an object is never cut.

::eventbase::Need table/screen table/order table/analyses

namespace eval ::eventbase::table {
    # By the way in which a column gives way: the width that it keeps while others can be left out,
    # and the least that it ever has.
    variable floors {shorten {20 10} wrap {32 16}}
}

# Takes a view: see print.tcl. Returns the columns that are left out.
proc ::eventbase::table::PrintFitted {view screen rows} {
    set kinds [dict get $view columns]
    set room [expr {[dict get $screen width] - [string length [dict get $view indent]]}]
    set columns [dict map {name kind} $kinds {Measured $view $name $kind $rows}]
    set widths [dict map {- column} $columns {dict get $column width}]
    if {[Span $widths] > $room} {
        set widths [Narrowed $view $columns $rows $room]
    }
    set troubles [lmap row $rows {
        Poll [incr done] [llength $rows]
        Trouble [dict filter [AsDict $row] script {name -} {dict exists $widths $name}]
    }]
    foreach part [Parts $widths $room] {
        if {[incr parts] > 1} {
            puts [dict get $view channel] ""
        }
        PrintPart $view $screen $columns [Widened $part $columns $room] $troubles
    }
    NonEmpty [Without [dict keys $kinds] {*}[dict keys $widths]]
}

# A column as a dict: its `heading`, its `cells`, the different `texts` among those, its `width`,
# whether it `isToTheRight`, and the `way` in which it can be narrowed, if there is one.
proc ::eventbase::table::Measured {view name kind rows} {
    variable numericKinds
    set base [if {![dict exists $view columns label]} {dict get $view base}]
    set cells [lmap row $rows {
        Poll [incr done] [llength $rows]
        Printable [Readable $kind [Named $base $name $kind [Cell $row $name]]]
    }]
    if {$kind eq "time"} {
        set cells [WithPointsInLine $cells]
    }
    set heading [Printable $name]
    set texts [lsort -unique $cells]
    set way ""
    if {$kind in {context text list value} && $name ne "objects"} {
        set hasWords [expr {$kind ne "context" && [lsearch -regexp $texts {\S \S}] >= 0}]
        set way [expr {$hasWords ? "wrap" : "shorten"}]
    }
    dict create heading $heading cells $cells texts $texts way $way \
        width [tcl::mathfunc::max [Width $heading] {*}[lmap text $texts {Width $text}]] \
        isToTheRight [expr {$kind in $numericKinds}]
}

# A time has six decimals, and up to three more if it needs them. Zeros make up the difference.
proc ::eventbase::table::WithPointsInLine {times} {
    foreach decimals {9 8 7 6} {
        if {[lsearch -glob $times *.[string repeat {[0-9]} $decimals]] >= 0} break
    }
    if {$decimals == 6} {
        return $times
    }
    lmap time $times {
        Poll [incr done] [llength $times]
        if {[regexp {^-?\d+\.(\d+)$} $time -> fraction]} {
            append time [string repeat 0 [expr {$decimals - [string length $fraction]}]]
        }
        set time
    }
}

# The width of columns side by side.
proc ::eventbase::table::Span {widths} {
    expr {[tcl::mathop::+ {*}[dict values $widths]] + 2 * ([dict size $widths] - 1)}
}

# The widths of the columns that stay.
proc ::eventbase::table::Narrowed {view columns rows room} {
    set names [dict keys $columns]
    set least [dict map {- column} $columns {LeastWidth $column 0}]
    set needed [concat [Either [dict get $view needed] [lrange $names 0 0]] \
        [dict keys [dict get $view keys]] {misses result verdict}]
    set kept [dict filter $least script {name -} {expr {$name in $needed}}]
    if {[Span $kept] > $room} {
        set tight [dict map {name -} $kept {LeastWidth [dict get $columns $name] 1}]
        if {[Span $tight] <= $room} {
            set kept $tight
        }
    }
    foreach name [ByImportance [dict get $view analysis] [dict get $view columns] $rows] {
        set more [dict merge [list $name [dict get $least $name]] $kept]
        if {[Span $more] <= $room} {
            set kept $more
        }
    }
    dict map {name -} $columns {
        if {![dict exists $kept $name]} continue
        dict get $kept $name
    }
}

proc ::eventbase::table::LeastWidth {column isTight} {
    variable floors
    dict with column {}
    if {$way eq ""} {
        return $width
    }
    set least [expr {max([lindex [dict get $floors $way] $isTight], [Width $heading])}]
    if {$way eq "wrap"} {
        set words [split [join $texts]]
        set least [tcl::mathfunc::max $least {*}[lmap word $words {expr {min([Width $word], 40)}}]]
    }
    while {$way eq "shorten" && $least < $width && [ShortNames $texts $least] eq ""} {
        incr least [expr {1 + $least / 16}]
    }
    expr {min($least, $width)}
}

# Divides the columns into parts that fit. Each part repeats the first column, if there is room.
proc ::eventbase::table::Parts {widths room} {
    set first [lrange $widths 0 1]
    lassign [list {} $first] parts part
    foreach {name width} [lrange $widths 2 end] {
        if {[Span [dict replace $part $name $width]] > $room} {
            lappend parts $part
            set part [if {[Span [dict replace $first $name $width]] <= $room} {set first}]
        }
        dict set part $name $width
    }
    lappend parts $part
}

# Shares the room that is left among the columns that were narrowed.
proc ::eventbase::table::Widened {widths columns room} {
    while {[info exists before] == 0 || $widths ne $before} {
        set before $widths
        dict for {name width} $before {
            if {$width < [dict get $columns $name width] && [Span $widths] < $room} {
                dict incr widths $name
            }
        }
    }
    return $widths
}

proc ::eventbase::table::PrintPart {view screen columns widths troubles} {
    set channel [dict get $view channel]
    set narrowed [dict map {name width} $widths {LinesOfTexts [dict get $columns $name] $width}]
    set sides [lmap {name -} $widths {dict get $columns $name isToTheRight}]
    set cellsByColumn [lmap {name -} $widths {dict get $columns $name cells}]
    set headings [lmap {name -} $widths {list [dict get $columns $name heading]}]
    puts $channel [lindex [LinesOfRow $view $widths $sides $headings] 0]
    set number 0
    foreach trouble $troubles {
        Poll $number [llength $troubles]
        set cells [lmap own $cellsByColumn {- linesByText} $narrowed {
            set text [lindex $own $number]
            Get $linesByText $text [list $text]
        }]
        foreach line [LinesOfRow $view $widths $sides $cells] {
            puts $channel [Painted $screen $trouble $line]
        }
        incr number
    }
}

# Each cell is a list of its lines.
proc ::eventbase::table::LinesOfRow {view widths sides cells} {
    set height [tcl::mathfunc::max {*}[lmap cell $cells {llength $cell}]]
    for {set i 0} {$i < $height} {incr i} {
        set pieces [lmap cell $cells {- width} $widths isToTheRight $sides {
            Justified [lindex $cell $i] $width $isToTheRight
        }]
        lappend lines [string trimright [dict get $view indent][join $pieces "  "]]
    }
    return $lines
}

# A dict from the texts of a column that is too narrow for them to the lines that stand for each.
proc ::eventbase::table::LinesOfTexts {column room} {
    dict with column {}
    if {$room >= $width} return
    if {$way eq "wrap"} {
        return [concat {*}[lmap text $texts {list $text [WrappedCell $text $room]}]]
    }
    while {[set short [ShortNames $texts $room]] eq ""} {
        incr room -1
    }
    dict map {- name} $short {list $name}
}

# A word that is wider than the column goes on in the next line.
proc ::eventbase::table::WrappedCell {text width} {
    set lines {}
    foreach line [Wrapped $text $width] {
        while {[Width $line] > $width} {
            lappend lines [Head $line $width]
            set line [string range $line [string length [lindex $lines end]] end]
        }
        lappend lines $line
    }
    return $lines
}

# A dict from each name to a form that is no wider, and that differs from all the others; or nothing
# if there is no such form.
proc ::eventbase::table::ShortNames {names width} {
    foreach share {0.5 0.2 0.8 0 1} {
        set taken {}
        set short {}
        foreach name $names {
            set form [Shortened $name $width $share]
            if {[dict exists $taken $form] || [Width $form] > $width} break
            dict set taken $form {}
            dict set short $name $form
        }
        if {[dict size $short] == [llength $names]} {
            return $short
        }
    }
}

# Leaves out the middle of a name, of which the start gets this share. A number in it goes whole or
# stays whole, as a part would pass for another number.
proc ::eventbase::table::Shortened {name width share} {
    variable hasUnicode
    variable numberPattern
    if {[Width $name] <= $width || [regexp $numberPattern $name]} {
        return $name
    }
    set dots [expr {$hasUnicode ? "…" : ".."}]
    set room [expr {$width - [Width $dots]}]
    set head [WholeHead $name [expr {int($room * $share)}]]
    set tail [WholeHead [string reverse $name] [expr {$room - [Width $head]}]]
    string cat $head $dots [string reverse $tail]
}

proc ::eventbase::table::WholeHead {text width} {
    set head [Head $text $width]
    if {[string is digit -strict [string index $text [string length $head]]]} {
        return [string trimright $head 0123456789]
    }
    return $head
}

proc ::eventbase::table::Head {text width} {
    set head [string range $text 0 $width-1]
    while {[Width $head] > $width} {
        set head [string range $head 0 end-1]
    }
    return $head
}
