# Shows what a command that was typed at the prompt returns, and the caveats of its figures.

::eventbase::Need longlists shell/script shell/words

namespace eval ::eventbase::shell {
    # What the present command has asked: a dict for each answer, with the options of `table` that
    # suit it. It is empty if the answer is not rows.
    variable answers {}
    variable caveats {}
    variable mostRows 60
    variable mostLines 200
    variable mostCharacters 5000
    variable mostCaveats 6
}

# Rows tell neither kinds nor caveats, so a typed `analyze` or `sql` goes through Answer.
# A trace on the base would slow down every loop, and make a string of every result.
proc ::eventbase::shell::WithAnswersNoted {script} {
    variable answers {}
    variable caveats {}
    if {![regexp {\s(analyze|sql)\s} $script]} {
        return $script
    }
    set starts [lmap words [Commands $script] {
        lassign $words start command - subcommand
        if {$subcommand ni {analyze sql} || [llength $words] < 6} continue
        if {[Ask namespace which $command] ne "" && ![IsBase $command]} continue
        set start
    }]
    foreach start [lsort -integer -decreasing $starts] {
        set script "[string range $script 0 $start-1]::eventbase::shell::Answer\
            [string range $script $start end]"
    }
    return $script
}

proc ::eventbase::shell::Answer {base subcommand args} {
    variable answers
    variable caveats
    set options [lassign $args question]
    if {[llength $args] == 0 || ![IsBase $base] || "-describe" in $options
            || "-command" in $options} {
        lappend answers {}
        tailcall $base $subcommand {*}$args
    }
    set call [list $base $subcommand $question]
    set answer [dict create -base $base]
    if {$subcommand eq "analyze"} {
        dict set answer -kinds [uplevel 1 [list {*}$call -describe {*}$options]]
        dict set answer -analysis $question
    } else {
        set answer [dict merge $answer [QueryOptions [uplevel 1 [list namespace which $base]] \
            $question]]
    }
    # A -caveats of the user's own comes later, and wins.
    variable newCaveats {}
    set rows [uplevel 1 [list {*}$call -caveats ::eventbase::shell::newCaveats {*}$options]]
    lappend caveats {*}$newCaveats
    lappend answers $answer
    return $rows
}

# The columns that a query names are all shown, however narrow the terminal is.
proc ::eventbase::shell::QueryOptions {base query} {
    Use sql
    set options [list -kinds [::eventbase::cli::sql::Kinds $base $query]]
    if {[::eventbase::cli::sql::NamesItsColumns $query]} {
        lappend options -columns all
    }
    return $options
}

proc ::eventbase::shell::ShowResult {script result} {
    variable answers
    set isUntouched [IsAnswer $script]
    if {$isUntouched && [llength $result] == 0} {
        puts "No rows."
    } elseif {$isUntouched} {
        ShowTable $result [lindex $answers end]
    } elseif {([IsList $result] || [string length $result] < 100000) && [IsTable $result]} {
        ShowTable $result [TableOptions $result]
    } elseif {[set rows [GroupRows $result]] ne ""} {
        ShowTable $rows [list -kinds [dict replace [dict map {column -} [lindex $rows 0] {
            string cat number
        }] group value]]
    } else {
        ShowText $result
    }
}

# The result of `stats -by` as rows, or nothing for any other value. The field's kind is not known.
proc ::eventbase::shell::GroupRows {value} {
    if {![IsList $value]} return
    lmap {group figures} $value {
        if {![IsList $figures] || [llength $figures] != 16 || [lindex $figures 0] ne "count"} return
        list group $group {*}$figures
    }
}

# A script's rows may only have looked like a table.
proc ::eventbase::shell::ShowTable {rows options} {
    variable mostRows
    try {
        table $rows {*}$options -limit $mostRows
    } trap {TCL CANCEL} {message details} {
        return -options $details $message
    } on error {} {
        return [ShowText $rows]
    }
    if {[llength $rows] > $mostRows} {
        puts {"eventbase::table ROWS" prints them all.}
    }
}

# Whether a script ends with a question, or by setting a variable to the answer.
proc ::eventbase::shell::IsAnswer {script} {
    variable answers
    if {[llength $answers] == 0} {
        return 0
    }
    set commands [Commands $script]
    set words [dict values [lindex $commands end]]
    if {[lindex $words 0] eq "set" && [llength $words] == 3} {
        set inner [lindex $commands end-1]
        if {[lindex $inner 0] ne [lindex $commands end 4] + 1
                || ![string match {\[*\]} [lindex $words 2]]} {
            return 0
        }
        set words [dict values $inner]
    }
    expr {[lindex $words 0] eq "::eventbase::shell::Answer" && [lindex $answers end] ne ""}
}

# For rows that a script has sorted or picked, or that an earlier command asked for.
proc ::eventbase::shell::TableOptions {rows} {
    variable answers
    set columns [dict keys [AsDict [lindex $rows 0]]]
    set fitting [Unique [lmap answer $answers {
        if {[dict keys [Get $answer -kinds]] ne $columns} continue
        dict remove $answer -analysis
    }]]
    if {[llength $fitting] == 1 && [IsBase [dict get [lindex $fitting 0] -base]]} {
        return [lindex $fitting 0]
    }
    set bases [Bases]
    if {[llength $bases] == 1} {list -base [lindex $bases 0]}
}

proc ::eventbase::shell::ShowText {value} {
    variable mostLines
    variable mostCharacters
    set isList [IsUnprintedList $value]
    set start [if {$isList} {StartOfList $value $mostCharacters} else {set value}]
    set shown [join [lrange [split [string range $start 0 $mostCharacters-1] \n] 0 $mostLines-1] \n]
    if {$shown ne ""} {
        puts [PrintableLines $shown]
    }
    if {$shown ne $start} {
        set size [if {$isList} {
            Plural [llength $value] element
        } else {
            Plural [string length $value] character
        }]
        puts "... and more: $size in all. \"puts\" prints the whole."
    }
}

# A kernel's trace may have a caveat for each of hundreds of threads, so the log's own come first.
proc ::eventbase::shell::ShowCaveats {} {
    variable caveats
    variable mostCaveats
    set texts [Unique [Column text [concat [Get [GroupBy context $caveats] ""] $caveats]]]
    set caveats {}
    foreach text [lrange $texts 0 $mostCaveats-1] {
        Warn $text note
    }
    if {[llength $texts] > $mostCaveats} {
        Warn "and [Plural [expr {[llength $texts] - $mostCaveats}] "more caveat"], which\
            -caveats VARIABLE gives" note
    }
}
