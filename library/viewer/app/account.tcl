# The sentences of `why` for the job or the finding that is shown, and the buttons that lead on.

namespace eval ::eventbase::viewer::account {
    variable frame
    variable text
    variable mostCaveats 10
}

proc ::eventbase::viewer::account::build {path} {
    variable frame [ttk::frame $path]
    ttk::label $frame.title -text Why -style Heading.TLabel -padding {6p 4p}
    ttk::button $frame.cursor -text "At the cursor" -style Small.TButton \
        -command [namespace code job::showAtCursor]
    ttk::button $frame.clear -text Clear -style Small.TButton -command [namespace code job::dismiss]
    variable text [prose::build $frame.sentences]
    grid $frame.title $frame.cursor $frame.clear -sticky w -padx {0 2p}
    grid $frame.sentences - - -sticky nsew
    grid [stepping::build $frame.stepping] - - -sticky ew
    grid columnconfigure $frame 0 -weight 1
    grid rowconfigure $frame 1 -weight 1
    return $frame
}

proc ::eventbase::viewer::account::clear {} {
    variable frame
    say "Click a finding, or click a job in the timeline and press Y, to see where its time went."
    $frame.clear state disabled
}

proc ::eventbase::viewer::account::say {message} {
    variable frame
    variable text
    prose::show $text [list [list $message muted]]
    $frame.clear state !disabled
}

# See job::AboutJob for the answer.
proc ::eventbase::viewer::account::show {answer} {
    variable text
    variable mostCaveats
    dict with answer {}
    set lines {}
    if {[llength $verdict] > 0} {
        lassign $verdict label name
        lappend lines [list "$label: " strong $name {strong error}]
    }
    foreach sentence $sentences {
        lappend lines [list [ticks::worded $sentence] {}]
    }
    set doubts [CaveatTexts $caveats]
    foreach doubt [lrange $doubts 0 $mostCaveats-1] {
        lappend lines [list [prose::caveat $doubt] caution]
    }
    if {[llength $doubts] > $mostCaveats} {
        lappend lines [list "There are [llength $doubts] caveats in all." caution]
    }
    prose::show $text $lines
}
