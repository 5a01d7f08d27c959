# eventbase::table and eventbase::IsTable: tables for scripts and prompts.

::eventbase::Need table/print table/order

namespace eval ::eventbase::table {
    variable kindNames {
        boolean bytes context count duration list number object percent text time value
    }
    # The analyses' columns, by glob patterns. A name counts only if the values fit its kind too.
    variable kindsByName {
        time {*At at start end time}
        duration {
            latency* irqLatency* response* execution* period* duration* interval* stage[0-9]*
            wait[0-9]* behindFor blocked blocking bound deadline excess intrusion ready running
            throttled typical unfinished
        }
        exactDuration {last max mean min p99 self total}
        percent {headroom share}
        bytes {outstanding peak size}
        context {behind context endContext for holder leader receiver sender via waker wokenBy}
        object {object partition}
        list {contexts intruders objects}
    }
}

proc ::eventbase::table {rows args} {
    set options [table::Options $args]
    if {[dict exists $options -base]} {
        dict set options -base [BaseCommand [dict get $options -base]]
    }
    table::PrintAsAsked $rows $options
    return
}

# Whether a value is a list of dicts that all have the same keys, which look like names. Of a long
# list, only some rows are looked at.
proc ::eventbase::IsTable {value} {
    if {[catch {llength $value} count] || $count == 0} {
        return 0
    }
    foreach index [list 0 [expr {min(1, $count - 1)}] [expr {$count / 2}] end] {
        if {[catch {llength [lindex $value $index]} length] || $length == 0 || $length % 2 != 0} {
            return 0
        }
        set keys [lmap {key -} [lindex $value $index] {set key}]
        if {[info exists columns] && $keys ne $columns} {
            return 0
        }
        set columns $keys
    }

    # One pair in braces is more likely a name of two words.
    expr {[lsearch -not -regexp $columns {[[:alpha:]]}] < 0 && [Unique $columns] eq $columns
        && ($count > 1 || [llength $columns] > 1 || ![string is alpha [lindex $value 0 1]])}
}

proc ::eventbase::table::Options {words} {
    set known {-analysis -base -channel -columns -histogram -kinds -limit -sort}
    set options {}
    foreach {option value} $words {
        if {$option ni $known} {
            throw [list TCL LOOKUP INDEX option $option] \
                "bad option \"$option\": must be [Choices $known]"
        }
        dict set options $option $value
    }
    if {[llength $words] % 2 != 0} {
        throw {TCL ARGUMENT MISSING} "value for \"[lindex $words end]\" missing"
    }
    return $options
}

proc ::eventbase::table::PrintAsAsked {rows options} {
    variable hasUnicode
    set view [View channel [Get $options -channel stdout] base [Get $options -base]]
    if {[dict exists $options -limit]} {
        dict set view limit [Limit -limit [dict get $options -limit]]
    }
    set kinds [KindsFor $rows $options [dict get $view limit]]
    if {[dict size $kinds] == 0} return
    set view [dict merge $view [ChoicesFor $kinds $options]]
    set hadUnicode $hasUnicode
    set encoding [chan configure [dict get $view channel] -encoding]
    set hasUnicode [expr {$hasUnicode && $encoding in {utf-8 utf-16 unicode}}]
    try {
        Print $view $kinds $rows
    } finally {
        set hasUnicode $hadUnicode
    }
}

# The keys of the view that depend on the table's columns.
proc ::eventbase::table::ChoicesFor {kinds options} {
    set names [Get $options -columns]
    set columns [ColumnsMatching [Either $names all] $kinds]
    set analysis [Get $options -analysis]
    if {$analysis ne "" && ![dict exists $::eventbase::analyses $analysis]} {
        throw [list EVENTBASE LOOKUP analysis $analysis] \
            "bad analysis \"$analysis\": must be [Choices [dict keys $::eventbase::analyses]]"
    }
    set blank [dict map {column -} $kinds {}]
    dict create columns $columns needed [if {$names ne ""} {dict keys $columns}] \
        keys [SortKeys [Get $options -sort] $kinds] \
        histogram [if {[dict exists $options -histogram]} {
            ColumnNamed [dict get $options -histogram] $kinds
        }] \
        analysis $analysis isRanked [expr {$analysis ne ""}] respell [list dict merge $blank]
}

# The columns of -kinds come first, and then any others, in the order in which they appear.
proc ::eventbase::table::KindsFor {rows options limit} {
    variable kindNames
    variable numberPattern
    set kinds [Get $options -kinds]
    dict for {column kind} $kinds {
        if {$kind ni $kindNames} {
            throw [list EVENTBASE VALUE kind] \
                "bad kind \"$kind\" of the column \"$column\": must be [Choices $kindNames]"
        }
    }
    set isOnlyCut [expr {$limit ne "" && [dict filter $options key -sort -histogram] eq ""}]
    if {$isOnlyCut && $limit < [llength $rows]} {
        set rows [lrange $rows 0 [expr {max($limit, 100)}]]
    }
    dict for {column values} [CellsByColumn $rows] {
        if {![dict exists $kinds $column]} {
            dict set kinds $column [KindOf $column [NonEmpty $values]]
        } elseif {[dict get $kinds $column] in {bytes duration percent}} {
            RefuseTexts $column [NonEmpty $values]
        } elseif {[dict get $kinds $column] eq "value"
                && [AllMatch $numberPattern [NonEmpty $values]]} {
            dict set kinds $column number
        }
    }
    return $kinds
}

proc ::eventbase::table::RefuseTexts {column values} {
    foreach value $values {
        if {![string is double $value]} {
            throw {EVENTBASE VALUE number} \
                "the column \"$column\" needs numbers, but has \"[string range $value 0 59]\""
        }
    }
}

proc ::eventbase::table::CellsByColumn {rows} {
    set cells {}
    set number 0
    foreach row $rows {
        Poll [incr number] [llength $rows]
        if {[catch {llength $row} length] || $length % 2 != 0} {
            throw {EVENTBASE VALUE row} "row $number is not a dict: \"[string range $row 0 59]\""
        }
        foreach {column value} $row {
            dict lappend cells $column $value
        }
    }
    return $cells
}

proc ::eventbase::table::KindOf {column values} {
    variable kindsByName
    variable numberPattern
    set areNumbers [AllMatch $numberPattern $values]
    set areWhole [expr {$areNumbers && [lsearch -glob $values *.*] < 0
        && [lsearch -glob $values *e-*] < 0}]
    dict for {kind patterns} $kindsByName {
        if {1 ni [lmap pattern $patterns {string match $pattern $column}]} continue
        set fits [switch -- $kind {
            time - percent {set areNumbers}
            duration       {expr {$areNumbers && (!$areWhole || [llength $values] == 0)}}
            exactDuration  {AllMatch {^-?[0-9]+\.[0-9]{6,9}$} $values}
            bytes          {set areWhole}
            list           {expr {0 ni [lmap value $values {string is list $value}]}}
            default        {expr {1}}
        }]
        if {$fits} {
            return [string map {exactDuration duration} $kind]
        }
    }
    if {$areNumbers && [llength $values] > 0} {
        return [expr {$areWhole ? "count" : "number"}]
    }
    expr {[lsearch -regexp $values $numberPattern] >= 0 ? "value" : "text"}
}

proc ::eventbase::table::AllMatch {pattern values} {
    expr {[lsearch -not -regexp $values $pattern] < 0}
}
