# Text in columns: what every table needs, wherever it is printed. `kinds` is a dict from each
# column to its kind: a kind from `analyze -describe`, or `boolean`, or `bar`, or `value` for a cell
# that may be a number or a text.
#
# The command line reads this file as it starts, and the rest of the folder only when it must.

namespace eval ::eventbase::table {
    namespace path ::eventbase

    variable hasUnicode [expr {[encoding system] eq "utf-8"}]
    variable numericKinds {count bytes percent duration time number}
}

::eventbase::Need rows table/units

# For a channel that leads to a terminal, a dict: its `width`, and whether it `hasColor`.
proc ::eventbase::table::Screen {channel} {
    if {[set terminal [Terminal $channel]] eq ""} return
    set environment [array get ::env]
    set width [lsearch -inline -regexp \
        [list [Get $environment COLUMNS] [dict get $terminal columns] 80] {^[1-9][0-9]{0,4}$}]
    dict create width $width hasColor [expr {[dict get $terminal takesColor]
        && [Get $environment NO_COLOR] eq "" && [Get $environment TERM] ne "dumb"}]
}

# Escapes what could move the cursor, or reorder the text around it.
proc ::eventbase::table::Printable {text} {
    Quoted terminal $text
}

# The cells that a text takes on a terminal.
proc ::eventbase::table::Width {text} {
    if {[string is ascii $text] || ![regexp {[^\0-\u02ff\u2580-\u259f]} $text]} {
        return [string length $text]
    }
    Need table/characters
    CountCells $text
}

proc ::eventbase::table::Justified {cell width isToTheRight} {
    set padding [string repeat " " [expr {$width - [Width $cell]}]]
    if {$isToTheRight} {string cat $padding $cell} else {string cat $cell $padding}
}

proc ::eventbase::table::Aligned {cells isToTheRight} {
    set most [tcl::mathfunc::max 0 {*}[lmap cell $cells {Width $cell}]]
    lmap cell $cells {Justified $cell $most $isToTheRight}
}

# A bar of up to `width` cells. Anything above zero shows.
proc ::eventbase::table::Bar {fraction width} {
    variable hasUnicode
    set eighths [expr {int(ceil(($fraction < 1 ? $fraction : 1) * $width * 8))}]
    if {!$hasUnicode} {
        return [string repeat # [expr {($eighths + 7) / 8}]]
    }
    string cat [string repeat █ [expr {$eighths / 8}]] \
        [string index ▏▎▍▌▋▊▉ [expr {$eighths % 8 - 1}]]
}

# A row's formatted cells as one tab-separated line, the most compact way to hold a long table.
# `widthsVar`, which starts empty, tracks the greatest width of each column.
proc ::eventbase::table::TabbedLine {kinds row widthsVar} {
    upvar 1 $widthsVar widths
    set values [AsDict $row]
    set cells [lmap {name kind} $kinds {Printable [Readable $kind [dict get $values $name]]}]
    set widths [lmap cell $cells most $widths {
        set width [Width $cell]
        expr {$most eq "" || $width > $most ? $width : $most}
    }]
    return [join $cells \t]\n
}

# Each of the texts has one or more lines from TabbedLine. The kind `number` also serves for cells
# that are already formatted, and are aligned to the right.
proc ::eventbase::table::PrintTabbed {kinds widths texts {indent ""} {channel stdout}} {
    variable numericKinds
    set sides [lmap {- kind} $kinds {expr {$kind in $numericKinds}}]
    set names [lmap {name -} $kinds {Printable $name}]
    set widths [lmap name $names width $widths {tcl::mathfunc::max [Width $name] {*}$width}]
    foreach text [linsert $texts 0 [join $names \t]\n] {
        Poll [incr done] [llength $texts]
        foreach line [lrange [split $text \n] 0 end-1] {
            set cells [lmap cell [split $line \t] width $widths isToTheRight $sides {
                Justified $cell $width $isToTheRight
            }]
            puts $channel [string trimright $indent[join $cells "  "]]
        }
    }
}
