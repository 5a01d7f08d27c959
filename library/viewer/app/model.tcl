# Opens a timing model, and brings the window up to date when the log's model changes.

::eventbase::Need text model/declare

namespace eval ::eventbase::viewer::model {
    # The text of the model that the window's parts have seen.
    variable seen ""
}

# The console can change the model too.
proc ::eventbase::viewer::model::watch {} {
    trace add variable ::eventbase::model::models write [namespace code Written]
}

proc ::eventbase::viewer::model::reset {} {
    variable seen [if {[HasLog]} {::eb model}]
}

proc ::eventbase::viewer::model::Written {args} {
    after idle [namespace code {
        if {[loading::IsAlive] && [HasLog] && [::eb model] ne $seen} Reanalyse
    }]
}

proc ::eventbase::viewer::model::ask {} {
    set path [tk_getOpenFile -title "Open a timing model" -initialdir [loading::Folder]]
    if {$path ne ""} {
        Open $path
    }
}

proc ::eventbase::viewer::model::reload {} {
    set path [lindex $::eventbase::viewer::loading::model 0]
    if {$path eq ""} ask else {Open $path}
}

# A model that names objects takes their index, which is a pass over the log.
proc ::eventbase::viewer::model::Open {path} {
    work::start openModel "Applying the model…" [namespace code [list Use $path]]
}

# After an error, the previous model stays.
proc ::eventbase::viewer::model::Use {path} {
    set text [ReadText $path]
    if {[string first \0 $text] >= 0} {
        return [status::warn [list "$path is not a timing model; \"eventbase model\" writes one"]]
    }
    try {
        ::eventbase::model::Parse $text
    } trap {EVENTBASE RULE} message {
        return [status::warn [list "$path: $message"]]
    }
    set ::eventbase::viewer::loading::model [list $path $text]
    loading::applyModel
    status::reset
}
