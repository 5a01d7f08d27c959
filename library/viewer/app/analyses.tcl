# The Analyses tab, for the whole log or the selection. An analysis runs only while the tab shows.

::eventbase::Need rows table/screen viewer/app/occurrences

namespace eval ::eventbase::viewer::analyses {
    # What was typed for each analysis. A required option starts with its example value.
    variable options
    variable frame
    variable name jobs
    variable scope log
    variable isStale 1
    variable pending ""
    # The request behind the table: the words after `analyze`, and the kinds of its columns and of
    # those that it has with -list.
    variable words {}
    variable kinds {}
    variable listed {}

    variable caveatTexts {}
    variable mostCaveats 4
    variable commonOptions {
        -context {kind contexts help "only these tasks or interrupts"}
        -group   {kind choice help "process or name: add up the rows of each"}
        -list    {kind flag help "a row for each occurrence"}
    }
}

proc ::eventbase::viewer::analyses::build {path} {
    variable options
    variable name
    array set options [dict map {each analysis} $::eventbase::analyses {
        dict map {option about} [dict get $analysis options] {
            if {![dict get $about isRequired]} continue
            dict get $about example
        }
    }]
    variable frame [ttk::frame $path]
    set bar [ttk::frame $frame.bar -padding {4p 3p}]
    ttk::combobox $bar.name -values [dict keys $::eventbase::analyses] -width 11 -state readonly \
        -height 20 -textvariable [namespace current]::name
    pack $bar.name -side left
    foreach {value text} {log "Whole log" selection Selection} {
        pack [ttk::radiobutton $bar.$value -text $text -value $value \
            -variable [namespace current]::scope -command [namespace code Run]] -side left -padx 6p
    }
    pack [ttk::menubutton $bar.offer -text Options -width 0 -menu $bar.offer.menu] -side left \
        -padx 3p
    menu $bar.offer.menu -tearoff 0 -postcommand [namespace code OfferOptions]
    pack [ttk::entry $bar.options -width 24 -textvariable [namespace current]::options($name)] \
        -side left
    pack [ttk::button $bar.plot -text Plot -command [namespace code Plot]] -side right
    ttk::label $bar.message
    ttk::panedwindow $frame.panes -orient horizontal
    $frame.panes add [table::build $frame.panes.table [namespace code Choose]] -weight 2
    $frame.panes.table configure -width 340p
    $frame.panes add [histogram::build $frame.panes.histogram -width 330p] -weight 1
    pack $bar -fill x
    ttk::label $frame.caveats -style Warning.TLabel -padding {6p 2p} -cursor hand2
    pack $frame.panes -fill both -expand 1
    bind $bar.name <<ComboboxSelected>> [namespace code {%W selection clear; choose [%W get]}]
    bind $bar.options <Return> [namespace code Run]
    bind $frame <Map> [namespace code {if {$isStale} Run}]
    return $frame
}

proc ::eventbase::viewer::analyses::choose {analysis} {
    variable frame
    variable name $analysis
    variable measure ""
    $frame.bar.options configure -textvariable [namespace current]::options($name)
    Run
}

proc ::eventbase::viewer::analyses::reset {} {
    variable frame
    variable isStale 1
    if {![loading::IsAlive]} return
    if {[winfo ismapped $frame]} Run else Clear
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

# An option that several analyses share is explained by only one of them.
proc ::eventbase::viewer::analyses::HelpFor {option about} {
    Either [Get $about help] \
        {*}[lmap analysis [dict values $::eventbase::analyses] {
            Get [Get [dict get $analysis options] $option] help
        }]
}

proc ::eventbase::viewer::analyses::OfferOptions {} {
    variable frame
    variable name
    variable commonOptions
    set menu $frame.bar.offer.menu
    $menu delete 0 end
    $menu add command -label "$name: [AnalysisTrait $name about]" -state disabled
    foreach group [list [AnalysisTrait $name options] $commonOptions] {
        if {[dict size $group] > 0} {
            $menu add separator
        }
        dict for {option about} $group {
            set kind [dict get $about kind]
            set value [Get {flag "" choice ""} $kind " [string toupper $kind]"]
            $menu add command -label $option$value -accelerator [HelpFor $option $about] \
                -command [namespace code [list AddOption $option $kind]]
        }
    }
}

# Leaves the user to type the value, if there is one.
proc ::eventbase::viewer::analyses::AddOption {option kind} {
    variable frame
    variable name
    variable options
    set options($name) [string trimleft "[string trimright $options($name)] $option "]
    focus $frame.bar.options
    $frame.bar.options icursor end
    $frame.bar.options xview end
    if {$kind eq "flag"} Run
}

proc ::eventbase::viewer::analyses::Words {} {
    variable name
    variable options
    variable scope
    if {![HasLog]} {
        error "No log is open."
    }
    set words [list $name {*}$options($name)]
    if {[AnalysisTrait $name isAboutOneTask] && "-context" ni $words} {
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

# The table of jobs is wider than a screen, and the response is what matters most. The *MaxAt
# columns are left out, since a click on a maximum goes to its time.
proc ::eventbase::viewer::analyses::ShownColumns {kinds} {
    if {[dict exists $kinds responseMax]} {
        set first [dict filter $kinds key context jobs misses responseMax]
        set kinds [dict merge $first [dict filter $kinds key response* doubtful] $kinds]
    }
    lsearch -all -inline -not [dict keys $kinds] *MaxAt
}

# Takes and returns a result of PackedRows.
proc ::eventbase::viewer::analyses::OwnTasksFirst {packed} {
    set blocks [lassign $packed kinds]
    if {[lindex $kinds 0] ne "context"} {
        return $packed
    }
    set timing [Timing ::eb]
    set halves {0 {} 1 {}}
    foreach block $blocks {
        Poll [incr done] [llength $blocks]
        set rows {0 {} 1 {}}
        foreach row [Unpacked $block] {
            dict lappend rows [Get [Get $timing [lindex $row 0]] isSystem 0] $row
        }
        dict for {isSystem those} $rows {
            dict lappend halves $isSystem [Packed $those]
        }
    }
    list $kinds {*}[dict get $halves 0] {*}[dict get $halves 1]
}

proc ::eventbase::viewer::analyses::Say {text} {
    variable frame
    $frame.bar.message configure -style Muted.TLabel -text $text -wraplength 0
    pack $frame.bar.message -side left -padx 6p -after $frame.bar.plot
}

# An error may be long, so it gets a line of its own.
proc ::eventbase::viewer::analyses::Complain {text} {
    variable frame
    $frame.bar.message configure -style Error.TLabel -text $text \
        -wraplength [expr {[winfo width $frame] * 9 / 10}]
    pack $frame.bar.message -side bottom -fill x -before $frame.bar.name
}

proc ::eventbase::viewer::analyses::Clear {} {
    work::cancel analysis
    Say ""
    ShowCaveats {}
    table::clear
    ShowSeries ""
}

proc ::eventbase::viewer::analyses::Run {} {
    variable name
    variable isStale 0
    Clear
    work::start analysis "Analyzing $name…" [namespace code Analyze]
}

proc ::eventbase::viewer::analyses::Analyze {} {
    variable words
    variable kinds
    Say Working…
    try {
        set asked [Words]
        set itsListed [ListedKinds $asked]
        set packed [PackedRows ::eb {*}$asked -caveats caveats]
        if {[AnalysisTrait [lindex $asked 0] measure] ne "" && "-list" ni $asked} {
            set packed [OwnTasksFirst $packed]
        }
        set message [table::show $packed [ShownColumns [lindex $packed 0]]]
    } trap {EVENTBASE CANCELLED} {} {
        if {[loading::IsAlive]} {
            Say "Cancelled; Return runs it"
        }
        return
    } on error message {
        return [Complain [string map {"with -frequency" "in the File menu"} $message]]
    }
    variable listed $itsListed
    set words $asked
    set kinds [lindex $packed 0]
    ShowCaveats $caveats
    if {[table::firstRow] eq ""} {
        return [Say $message]
    }
    if {[dict size [dict filter $kinds key *MaxAt start]]} {
        append message "; click [expr {[dict exists $kinds start] ? "one" : "a maximum"}]"
    }
    Say $message
    ShowFirstHistogram
}

# The banner above the timeline has the caveats of the log itself.
proc ::eventbase::viewer::analyses::ShowCaveats {caveats} {
    variable frame
    variable caveatTexts [CaveatTexts [OwnCaveats ::eb $caveats]]
    if {[llength $caveatTexts] > 0} {
        FoldCaveats 1
        pack $frame.caveats -fill x -before $frame.panes
    } else {
        pack forget $frame.caveats
    }
}

# They take one line, until a click unfolds them.
proc ::eventbase::viewer::analyses::FoldCaveats {isFolded} {
    variable frame
    variable caveatTexts
    variable mostCaveats
    set count [llength $caveatTexts]
    set lines [lrange $caveatTexts 0 [expr {$isFolded ? 0 : $mostCaveats - 1}]]
    if {!$isFolded && $count > $mostCaveats} {
        lappend lines "The option -context shows one task's."
    }
    set text [::eventbase::table::WithObjectNames [join $lines \n]]
    $frame.caveats configure -text "[expr {$isFolded ? "▸" : "▾"}] [Count $count caveat]: $text" \
        -wraplength [expr {$isFolded ? 0 : [winfo width $frame] - [winfo pixels . 16p]}]
    bind $frame.caveats <Button-1> [namespace code [list FoldCaveats [expr {!$isFolded}]]]
}
