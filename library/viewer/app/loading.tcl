# Opening a log: the file dialog, and a load that can be cancelled.

namespace eval ::eventbase::viewer::loading {
    variable options {}
    variable afterLoad {}
    # The path and the text of a timing model for each log, or nothing; and how it fits this one.
    variable model {}
    variable modelWarnings {}
    # As LoadBoards takes them.
    variable boards {}
    # The frequency that the user has given for those boards alone, or nothing.
    variable rate ""
    variable pendingReset ""
}

proc ::eventbase::viewer::loading::paths {} {
    variable boards
    lmap board $boards {dict get $board path}
}

proc ::eventbase::viewer::loading::givenRate {} {
    variable rate
    return $rate
}

proc ::eventbase::viewer::loading::setPath {path} {
    variable boards [list [dict create path $path]]
}

proc ::eventbase::viewer::loading::reset {} {
    if {[HasLog]} {
        trace remove command ::eb {delete rename} [namespace code BaseGone]
        trace add command ::eb {delete rename} [namespace code BaseGone]
    }
}

# The console can destroy or replace the base, and a new upload replaces it too.
proc ::eventbase::viewer::loading::BaseGone {args} {
    variable pendingReset
    work::cancelAllBut load console
    after cancel $pendingReset
    set pendingReset [after idle [namespace code {
        if {[IsAlive]} {
            if {[following::isLive]} {adopt $boards} else Reset
        }
    }]]
}

proc ::eventbase::viewer::loading::adopt {itsBoards} {
    variable afterLoad
    variable pendingReset
    variable boards $itsBoards
    after cancel $pendingReset
    work::undisturbed {
        try {
            uplevel #0 $afterLoad
            applyModel
        } finally Reset
    }
}

# A log that is still growing may yet bring the tasks and objects that the model names.
proc ::eventbase::viewer::loading::applyModel {} {
    variable model
    variable modelWarnings {}
    if {$model eq "" || ![HasLog]} return
    ::eventbase::Need model/declare
    lassign $model path text
    try {
        set warnings [::eventbase::model::Apply ::eb $text $path]
    } trap {EVENTBASE RULE} message {
        set warnings [list "$message; the model is not applied"]
    }
    if {![following::isGrowing]} {
        set modelWarnings $warnings
    }
}

proc ::eventbase::viewer::loading::IsAlive {} {
    expr {![catch {winfo exists .panes} exists] && $exists}
}

proc ::eventbase::viewer::loading::Label {boards} {
    set names [lmap board $boards {::eventbase::FileName [dict get $board path]}]
    return "Loading [join $names { + }]…"
}

# The previous log stays open until the last long step is over, and so after an error or a cancel.
proc ::eventbase::viewer::loading::Open {wanted wantedRate} {
    variable options
    variable afterLoad
    variable model
    set next [namespace current]::next[info cmdcount]
    try {
        ::eventbase::LoadBoards $next $wanted ::wvEventBaseLoad [list -quiet {*}$options \
            {*}[if {$wantedRate ne ""} {list -frequency $wantedRate}]]
        ::eventbase::PrepareToDraw $next
        if {$afterLoad ne "" || $model ne ""} {
            # Labels and models name objects, which takes their index.
            $next objects
        }
        query::prepare $next
        ::eventbase::MoveBase $next ::eb
    } finally {
        catch {$next destroy}
    }
    variable rate $wantedRate
    adopt $wanted
}

proc ::eventbase::viewer::loading::load {file} {
    loadBoards [list [dict create path $file]]
}

# Loads at once, and returns whether it did so or was cancelled.
proc ::eventbase::viewer::loading::loadBoards {wanted {wantedRate ""}} {
    try {
        work::run load [Label $wanted] [namespace code [list Open $wanted $wantedRate]]
    } trap {EVENTBASE CANCELLED} {} {
        return 0
    }
    return 1
}

# Whoever asks for another log does not want to wait for an answer about this one.
proc ::eventbase::viewer::loading::Start {wanted {wantedRate ""}} {
    work::start load [Label $wanted] [namespace code [list Open $wanted $wantedRate]]
    work::cancelCurrent
}

proc ::eventbase::viewer::loading::OpenChosen {file} {
    if {$file ne ""} {
        Start [list [dict create path $file]]
    }
}

proc ::eventbase::viewer::loading::Folder {} {
    file dirname [::eventbase::LiteralPath [lindex [paths] 0]]
}

# The dialog may heed the case of letters, in which tools differ: .SVDat, .SVdat, .svdat.
proc ::eventbase::viewer::loading::FileType {title extensions} {
    set spellings [concat {*}[lmap extension $extensions {
        set lower [string tolower $extension]
        list $extension $lower [string toupper $extension] \
            [string range $extension 0 2][string range $lower 3 end]
    }]]
    list $title [regsub -all {\S+} [::eventbase::Unique $spellings] {& &.gz}]
}

proc ::eventbase::viewer::loading::ask {} {
    set types {{"All files" *}}
    foreach format [dict values [::eventbase::Formats]] {
        if {[dict get $format extensions] ne ""} {
            lappend types [FileType [dict get $format title] [dict get $format extensions]]
        }
    }
    lappend types [FileType "Dumps of RAM" {.bin .dump .hex .ihex}]
    OpenChosen [tk_getOpenFile -title "Open a log" -initialdir [Folder] -filetypes $types]
}

# A CTF trace is a folder.
proc ::eventbase::viewer::loading::askFolder {} {
    OpenChosen [tk_chooseDirectory -title "Open a trace" -initialdir [Folder] -mustexist 1]
}

# A live log is up to date, and a load would end it. An argument is a new frequency.
proc ::eventbase::viewer::loading::reload {args} {
    variable boards
    set rate [lindex [list {*}$args [givenRate]] 0]
    if {[llength $boards] > 0 && ![following::isLive]} {
        Start $boards $rate
    }
}
