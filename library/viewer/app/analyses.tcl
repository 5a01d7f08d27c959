# The Analyses tab, for the whole log or the selection. An analysis runs only while the tab shows.

::eventbase::Need rows

namespace eval ::eventbase::viewer::analyses {
    # Each analysis's options. A required option starts with its example value.
    variable options
    variable frame
    variable name jobs
    variable scope log
    variable isStale 1
    variable pending ""
    # The request behind the table: the words after `analyze`, and the kinds of its columns.
    variable words {}
    variable kinds {}

    # The limit for a histogram, which holds each occurrence as a dict.
    variable mostOccurrences 200000
    variable mostCaveats 2
}

proc ::eventbase::viewer::analyses::build {path} {
    variable options [dict map {name analysis} $::eventbase::analyses {
        dict map {option about} [dict get $analysis options] {
            if {![dict get $about isRequired]} continue
            dict get $about example
        }
    }]
    variable frame [ttk::frame $path]
    set bar [ttk::frame $frame.bar -padding {4p 3p}]
    ttk::combobox $bar.name -values [dict keys $options] -width 11 -state readonly -height 20 \
        -textvariable [namespace current]::name
    pack $bar.name -side left
    foreach {value text} {log "Whole log" selection Selection} {
        pack [ttk::radiobutton $bar.$value -text $text -value $value \
            -variable [namespace current]::scope -command [namespace code Run]] -side left -padx 6p
    }
    pack [ttk::label $bar.label -text Options -style Muted.TLabel] -side left -padx 4p
    pack [ttk::entry $bar.options -width 28] -side left
    pack [ttk::label $bar.message] -side left -padx 6p
    ttk::panedwindow $frame.panes -orient horizontal
    $frame.panes add [table::build $frame.panes.table [namespace code Choose]] -weight 1
    $frame.panes add [histogram::build $frame.panes.histogram]
    pack $bar -fill x
    ttk::label $frame.caveats -style Warning.TLabel -padding {6p 2p}
    bind $frame.caveats <Configure> {%W configure -wraplength %w}
    pack $frame.panes -fill both -expand 1
    bind $bar.name <<ComboboxSelected>> [namespace code {%W selection clear; choose [%W get]}]
    bind $bar.options <Return> [namespace code {dict set options $name [%W get]; Run}]
    bind $frame <Map> [namespace code {if {$isStale} Run}]
    return $frame
}

proc ::eventbase::viewer::analyses::choose {analysis} {
    variable frame
    variable options
    variable name $analysis
    $frame.bar.options delete 0 end
    $frame.bar.options insert 0 [dict get $options $name]
    Run
}

proc ::eventbase::viewer::analyses::reset {} {
    variable frame
    variable isStale 1
    if {[loading::IsAlive] && [winfo ismapped $frame]} Run
}

# Reruns the analysis once the selection has stopped changing.
proc ::eventbase::viewer::analyses::followSelection {} {
    variable scope
    variable pending
    after cancel $pending
    if {$scope eq "selection"} {
        set pending [after 150 [namespace code reset]]
    }
}

proc ::eventbase::viewer::analyses::Words {} {
    variable name
    variable options
    variable scope
    if {![HasLog]} {
        error "No log is open."
    }
    set words [list $name {*}[dict get $options $name]]
    if {[::eventbase::AnalysisTrait $name isAboutOneTask] && "-context" ni $words} {
        if {[llength [Timeline cursor]] < 2} {
            error "Click a task in the timeline, and choose $name again."
        }
        lappend words -context [lrange [Timeline cursor] 1 1]
    }
    if {$scope eq "selection"} {
        if {[Timeline selection] eq ""} {
            error "Select a stretch of time: drag along the axis, or with Shift."
        }
        lappend words -from [lindex [Timeline selection] 0] -to [lindex [Timeline selection] 1]
    }
    return $words
}

# The table of jobs is wider than a screen, and the response is what matters most.
proc ::eventbase::viewer::analyses::MainFirst {kinds} {
    if {![dict exists $kinds responseMax]} {
        return $kinds
    }
    dict merge [dict filter $kinds key context jobs misses response* doubtful] $kinds
}

proc ::eventbase::viewer::analyses::Run {} {
    variable frame
    variable words
    variable kinds
    variable isStale 0
    $frame.bar.message configure -style Muted.TLabel -text Working…
    update idletasks
    try {
        set words [Words]
        set kinds [::eb analyze {*}$words -describe]
        set rows [::eb analyze {*}$words -caveats caveats]
    } on error message {
        ShowCaveats {}
        table::show {} {}
        $frame.bar.message configure -style Error.TLabel -text $message
        return [histogram::showBars ""]
    }
    ShowCaveats $caveats
    set message [table::show $rows [MainFirst $kinds]]
    if {[llength $rows] && [dict size [dict filter $kinds key *MaxAt start]]} {
        set target [expr {[dict exists $kinds start] ? "one" : "a maximum"}]
        append message ". Click $target to go there."
    }
    $frame.bar.message configure -style Muted.TLabel -text $message
    if {[dict exists $kinds start] && [dict exists $kinds duration]} {
        histogram::show duration $rows duration [namespace code {GoTo duration}]
    } elseif {[llength $rows]} {
        ShowDistribution [table::firstRow] [MeasureOf ""]
    } else {
        histogram::showBars ""
    }
}

# The banner above the timeline has the caveats of the log itself.
proc ::eventbase::viewer::analyses::ShowCaveats {caveats} {
    variable frame
    variable mostCaveats
    set texts [::eventbase::CaveatTexts [::eventbase::OwnCaveats ::eb $caveats]]
    set lines [lrange $texts 0 $mostCaveats-1]
    if {[llength $texts] > $mostCaveats} {
        lappend lines "[llength $texts] caveats in all; the option -context shows one task's."
    }
    $frame.caveats configure -text [join $lines \n]
    if {[llength $lines]} {
        pack $frame.caveats -fill x -before $frame.panes
    } else {
        pack forget $frame.caveats
    }
}

# The measure behind a column, such as `latency` for latencyMean; else the table's main measure.
proc ::eventbase::viewer::analyses::MeasureOf {column} {
    variable kinds
    set measures [lmap key [dict keys $kinds *MaxAt] {string range $key 0 end-5}]
    foreach measure [list [regsub {(Min|Mean|P50|P99|Max)$} $column ""] response] {
        if {$measure in $measures} {
            return $measure
        }
    }
    lindex $measures 0
}

proc ::eventbase::viewer::analyses::ContextOf {row} {
    lindex [concat [dict values [dict filter $row key context]] \
        {*}[dict values [dict filter $row key contexts]]] 0
}

# Shows an occurrence, which is a row with a `start`, in the timeline.
proc ::eventbase::viewer::analyses::GoTo {measure row} {
    variable name
    variable words
    set start [dict get $row start]
    if {$start eq ""} return
    if {[dict exists $row end] && [dict get $row end] ne ""} {
        set length [expr {[::eventbase::nanoseconds [dict get $row end]]
            - [::eventbase::nanoseconds $start]}]ns
        set text $name
    } elseif {[dict exists $row $measure] && [dict get $row $measure] ne ""} {
        set length [dict get $row $measure]
        set what [expr {$measure eq "duration" ? [string trimright $name s] : $measure}]
        set text "[ContextOf $row] $what [table::readable duration $length]"
    } else {
        lassign [list 0 $name] length text
    }
    # The timeline has no row for a group.
    GoToStretch $start $length [if {"-group" ni $words} {ContextOf $row}] [string trim $text]
}

proc ::eventbase::viewer::analyses::Choose {row column} {
    variable kinds
    if {![HasLog]} return
    set measure [MeasureOf $column]
    if {[dict exists $row start]} {
        foreach measure {response latency duration} {
            if {[dict exists $row $measure]} break
        }
        return [GoTo $measure $row]
    }
    ShowDistribution $row $measure
    if {$measure ne "" && $column in [list ${measure}Max ""]} {
        set isDuration [expr {[dict get $kinds ${measure}Max] eq "duration"}]
        set length [if {$isDuration} {dict get $row ${measure}Max}]
        GoTo $measure [dict replace $row start [dict get $row ${measure}MaxAt] $measure $length]
    }
}

# Reruns the table's analysis for the context of one row.
proc ::eventbase::viewer::analyses::Again {row args} {
    variable words
    ::eventbase::AnalyzeForRow ::eb $words $row {*}$args
}

proc ::eventbase::viewer::analyses::ShowDistribution {row measure} {
    variable name
    variable kinds
    variable mostOccurrences
    set counted [lindex [dict keys [dict filter [dict remove $kinds cpu] value count]] 0]
    if {$name eq "cpu"} {
        return [ShowLoad $row]
    } elseif {$measure eq "" || [dict get $kinds ${measure}Max] ne "duration"} {
        return [histogram::showBars ""]
    } elseif {[dict get $row $counted] > $mostOccurrences} {
        return [histogram::showBars "[lindex $row 1] has too many for a histogram.\
            Select a part of the log."]
    }
    set occurrences [::eventbase::OfSameObject $row [Again $row -list]]
    histogram::show "[lindex $row 1] $measure" $occurrences $measure \
        [namespace code [list GoTo $measure]]
}

proc ::eventbase::viewer::analyses::ShowLoad {row} {
    set buckets [Again $row -buckets 40]
    set shares [lmap bucket $buckets {dict get $bucket share}]
    if {[llength $buckets] == 0 || "" in $shares} {
        return [histogram::showBars ""]
    }
    set peak [table::readable percent [tcl::mathfunc::max {*}$shares]]
    histogram::showBars "[dict get $row context] over time, up to $peak" \
        [list [dict get [lindex $buckets 0] start] [dict get [lindex $buckets end] end]] \
        [lmap bucket $buckets share $shares {list $share [namespace code [list GoTo "" $bucket]]}]
}
