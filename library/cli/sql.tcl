# eventbase sql: a query's rows as a table.

::eventbase::cli::Use analyses

namespace eval ::eventbase::cli::sql {
    variable usage {
        operands {LOG QUERY ?VALUE...?}
        about {
            Answers one SELECT of SQLite's; the QUERY - is read from standard input. The tables are
            events, contexts, states, objects and gaps, and each analysis by its name, with
            NAME_list for its occurrences and its options as arguments. Times are in seconds.
            param('NAME') gives an event's parameter, and seconds('10ms') a time.
            Each VALUE is that of a ? in the query.
        }
        options {--set NAME=VALUE... "the value of :NAME in the query, such as limit=10ms"}
        groups {table decoding log}
        examples {
            run.wvr 'select name, count(*) from events group by name'
            run.wvr "select * from jobs_list('tControl', '10ms') where misses"
            run.wvr 'select * from states where duration > :least' --set least=50ms
            run.wvr 'select * from events where context = ? and time < ?' tControl 50ms
        }
    }
    # Text has a new heading, and new widths, after so many rows.
    variable pageRows 100000
}

proc ::eventbase::cli::sql::run {options log query args} {
    Format $options
    if {$query eq "-"} {
        chan configure stdin -encoding utf-8
        set query [string trimleft [read stdin] \ufeff]
    } elseif {[regexp -nocase {^\s*(select|with)\s} $log] && ![file exists $log]} {
        Mistake "the log comes before the query: [CommandLine sql $query $log]"
    }
    set values [Values $options $query $args]
    set base [Load $options $log]
    try {
        Answer $options $base $query $values
    } trap {EVENTBASE UNLOGGED} {message details} {
        return -options $details [Respell $message -frequency]
    }
}

proc ::eventbase::cli::sql::Answer {options base query values} {
    set kinds [Kinds $base $query]
    set columns [dict get [TableView $options $kinds] columns]
    if {[NamesItsColumns $query]} {
        # A narrow terminal leaves out no column that was asked for by name.
        dict set options view needed [dict keys $columns]
    }
    set ask [list $base sql $query -values $values -caveats caveats]
    if {![IsStreamed $options]} {
        Print $options $kinds [{*}$ask]
    } elseif {[Format $options] eq "text"} {
        set page {}
        {*}$ask -command [list [namespace which AddToPage] $options $kinds page]
        Print $options $kinds $page
    } else {
        Use formats
        StreamRows [Format $options] $columns print {
            {*}$ask -command [list apply {{print rows} {foreach row $rows {{*}$print $row}}} $print]
        }
    }
    PrintCaveats $caveats
}

proc ::eventbase::cli::sql::NamesItsColumns {query} {
    expr {![regexp -nocase {(\mselect|\mdistinct|[,.])\s*\*} $query]}
}

# A list for ?, or a dict for names. `eb sql` would take either for the other.
proc ::eventbase::cli::sql::Values {options query operands} {
    set quoted {'[^']*'|"[^"]*"|`[^`]*`|\[[^]]*\]|--[^\n]*|/\*(?:[^*]|\*+[^*/])*\*+/}
    if {[string first ? [regsub -all $quoted $query ""]] >= 0} {
        if {[dict exists $options --set]} {
            Mistake "--set is for :NAME; give the value of each ? after the query"
        }
        return $operands
    }
    if {[llength $operands] > 0} {
        Mistake "\"[lindex $operands 0]\" is one argument too many, as the query has no ? for it"
    }
    set values {}
    foreach word [Get $options --set] {
        if {![regexp {^[:$@]?(\w+)=(.*)$} $word -> name value]} {
            Mistake "--set needs a name and a value, such as task=tControl, but got \"$word\""
        }
        dict set values $name $value
    }
    return $values
}

# In text, a computed column that has only numbers is aligned as numbers are.
proc ::eventbase::cli::sql::Print {options kinds rows} {
    set index -1
    dict for {name kind} $kinds {
        incr index 2
        if {$kind eq "value" && [Format $options] eq "text" && [lsearch -not -regexp -index $index \
                $rows {^(-?(0|[1-9]\d*)(\.\d+)?(e[-+]\d+)?)?$}] < 0} {
            dict set kinds $name number
        }
    }
    PrintTable $options $kinds $rows
}

proc ::eventbase::cli::sql::AddToPage {options kinds pageVar rows} {
    variable pageRows
    upvar 1 $pageVar page
    if {[llength $page] >= $pageRows} {
        Print $options $kinds $page
        puts ""
        set page {}
    }
    lappend page {*}$rows
}

proc ::eventbase::cli::sql::Kinds {base query} {
    set kinds [$base sql $query -describe]
    # Without its function, a result such as max(response) is a column, whose kind SQLite knows.
    set pattern {(\mselect\s+|,\s*)(?:min|max|avg|sum|total)\s*(\([\w.\s]+\))}
    append pattern {(?=\s*(?:,|\mfrom\M|as\s|\w+\s*(?:,|\mfrom\M)))}
    try {
        set plain [dict values [$base sql [regsub -all -nocase $pattern $query {\1\2}] -describe]]
    } trap {EVENTBASE VALUE sql} {} {
        return $kinds
    }
    foreach name [dict keys $kinds] kind $plain {
        if {$kind in {duration time percent}} {
            dict set kinds $name $kind
        }
    }
    return $kinds
}
