# eventbase dump on a terminal, sorted, or as a histogram. The engine does all the looping.

::eventbase::cli::Use filter formats
::eventbase::Need table/print table/order

namespace eval ::eventbase::cli::listing {
    namespace path {::eventbase::cli ::eventbase}
}

# The width is 0 but for text on a terminal.
proc ::eventbase::cli::listing::Print {options base width} {
    set filter [Filter $options]
    set kinds {}
    foreach field [concat [lmap word [Names $options --sort] {lindex [table::SplitKey $word] 0}] \
            [dict values [dict filter $options key --histogram]]] {
        dict set kinds $field [KindOfField $base $filter $field]
    }
    set view [TableView [dict remove $options --columns] $kinds]
    UseUtf8
    if {[table::HasRows $view]} {
        ListEvents $base [Format $options] [dict get $view keys] $width [namespace which Write] \
            {*}[ExportArguments $options]
    }
    if {[dict get $view limit] ne "" && [Format $options] eq "text"} {
        table::NoteRowsLeftOut $view [dict get $view limit] [$base count {*}$filter]
    }
    if {[set field [dict get $view histogram]] ne ""} {
        PrintHistogram $view $base $filter $field [dict get $kinds $field]
    }
}

proc ::eventbase::cli::listing::Write {text} {
    puts -nonewline $text
}

# `stats` refuses a field that is not a number, however few the events are.
proc ::eventbase::cli::listing::KindOfField {base filter field} {
    if {$field in {time object}} {
        return $field
    }
    set filter [dict replace $filter -from 0 -to 0]
    $base stats time -by $field {*}$filter
    expr {$field in {state type} || [catch {$base stats $field {*}$filter}] ? "text" : "number"}
}

proc ::eventbase::cli::listing::PrintHistogram {view base filter field kind} {
    Need table/histogram
    if {[table::HasRows $view]} {
        puts ""
    }
    if {$kind in {text object}} {
        set groups [dict remove [$base stats time -by $field {*}$filter] ""]
        return [table::PrintTallies $view $field $kind [dict map {value figures} $groups {
            if {$kind eq "object"} {
                set value [Either [$base label $value] $value]
            }
            dict get $figures count
        }]]
    }
    set figures [$base stats $field {*}$filter]
    dict with figures {}
    set above [$base stats $field {*}$filter -where [list $field > 0]]
    table::PrintSpread $view $field [dict create kind $kind count $count \
        samples [NonEmpty [list $min [dict get $above min] $max]] \
        areWhole [expr {[string first . $min$max$sum] < 0}] \
        below [list [namespace which CountBelow] $base $filter $field]]
}

proc ::eventbase::cli::listing::CountBelow {base filter field limit} {
    $base count {*}$filter -where [list $field < $limit]
}
