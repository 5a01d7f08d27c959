# The list of the log's findings, worst first. A click on one shows it.

::eventbase::Need findings/findings

namespace eval ::eventbase::viewer::findings {
    variable frame
    variable text
    # Those that are listed, and the place of the one that is shown.
    variable listed {}
    variable chosen -1

    variable mostFindings 200
    variable mostCaveats 20
}

proc ::eventbase::viewer::findings::build {path} {
    variable frame [ttk::frame $path]
    ttk::label $frame.title -text Findings -style Heading.TLabel -padding {6p 4p}
    ttk::label $frame.state -style Muted.TLabel
    ttk::button $frame.again -text "Look again" -style Small.TButton \
        -command [namespace code Reanalyse]
    variable text [prose::build $frame.list]
    grid $frame.title $frame.state $frame.again -sticky w
    grid $frame.list - - -sticky nsew
    grid columnconfigure $frame 1 -weight 1
    grid rowconfigure $frame 1 -weight 1

    # Without its class's bindings, the text acts as a list.
    $text configure -cursor hand2 -takefocus 1
    bindtags $text [list $text . all]
    bind $text <Button-1> +[namespace code {Click %x %y}]
    bind $text <Down> [namespace code {choose [expr {$chosen + 1}]}]
    bind $text <Up> [namespace code {choose [expr {$chosen - 1}]}]
    bind $text <Return> [namespace code {choose [expr {max($chosen, 0)}]}]
    foreach event [lsearch -all -inline -regexp [bind Text] {Wheel|Touchpad|Button-[45]}] {
        bind $text $event [bind Text $event]
    }
    return $frame
}

proc ::eventbase::viewer::findings::reset {} {
    unchoose
    List {} [expr {[HasLog] ? {} : {{"No log is open." muted}}}]
    refresh
}

# What is listed stays until the search has ended.
proc ::eventbase::viewer::findings::refresh {} {
    if {![HasLog]} {
        return [SayState ""]
    }
    SayState "still looking…"
    work::start -background findings "Looking for trouble…" [namespace code Look]
}

proc ::eventbase::viewer::findings::SayState {state {mayRetry 0}} {
    variable frame
    $frame.state configure -text $state
    grid [expr {$mayRetry ? "configure" : "remove"}] $frame.again
}

proc ::eventbase::viewer::findings::Look {} {
    try {
        set result [ticks::inUnit Search]
        work::undisturbed {Show {*}$result}
    } trap {EVENTBASE CANCELLED} {} {
        after idle [namespace code NoteCancel]
    } on error message {
        List {} [list [list $message error]]
        SayState failed 1
    }
}

# A search that gave way to other work starts again by itself.
proc ::eventbase::viewer::findings::NoteCancel {} {
    if {[loading::IsAlive] && [HasLog] && ![work::isPending findings]} {
        SayState cancelled 1
    }
}

# The findings and the caveats. Of the kinds that need times, only an inversion hardly depends on
# how long a step is.
proc ::eventbase::viewer::findings::Search {} {
    lassign [::eventbase::findings::Search ::eb {}] found caveats
    if {[set base [ticks::timedBase]] eq "::eb"} {
        return [list $found $caveats]
    }
    lassign [::eventbase::findings::Search $base {-kind inversion}] inversions doubts
    set scope {text {without the clock's rate, only inversions, deadlocks and leaks are looked for}}
    set others [lsearch -all -inline -not $caveats {*findings needs real times*}]
    list [Ranked severity [concat $found $inversions]] [list $scope {*}$others {*}$doubts]
}

proc ::eventbase::viewer::findings::Show {found caveats} {
    variable mostFindings
    set troubles [NotHaving kind caveat $found]
    set notices [Having kind caveat $found]
    set lines {}
    if {[llength $troubles] == 0} {
        lappend lines [list [::eventbase::findings::AllClear ::eb $caveats] {}]
    } elseif {[llength $troubles] > $mostFindings} {
        lappend lines [list "Only the worst $mostFindings are listed." muted]
    }

    # A notice of lost data has a place to go to, and so is listed like a finding.
    set losses [NotHaving at {""} $notices]
    List [concat [lrange $troubles 0 $mostFindings-1] $losses] $lines \
        [CaveatLines [Having at {""} $notices] [join [Column text $notices]] $caveats]
    set count [llength $troubles]
    if {[following::isGrowing]} {
        SayState "[Get {0 nothing} $count $count] found so far" 1
    } elseif {$count == 0} {
        SayState "nothing found"
    } else {
        SayState "$count found; click [Get {1 it} $count one] to see why"
    }
}

proc ::eventbase::viewer::findings::CaveatLines {notices told caveats} {
    variable mostCaveats
    set texts [lmap notice $notices {regsub -all {^Caveat: |\.$} [dict get $notice text] ""}]
    foreach text [CaveatTexts $caveats] {
        if {[string first $text $told] < 0} {
            lappend texts $text
        }
    }
    set lines [lmap text [lrange $texts 0 $mostCaveats-1] {list [prose::caveat $text] muted}]
    if {[llength $texts] > $mostCaveats} {
        lappend lines [list "The analysis \"findings\" has all the caveats." muted]
    }
    return $lines
}

proc ::eventbase::viewer::findings::List {findings above {below {}}} {
    variable text
    variable listed
    variable chosen
    set former [lindex $listed $chosen]
    set listed $findings
    set place -1
    prose::show $text [concat $above {*}[lmap finding $findings {
        Lines $finding finding[incr place]
    }] $below]
    Highlight [Successor $former]
    if {$chosen >= 0} {
        job::refreshFinding [lindex $listed $chosen]
    } elseif {$former ne ""} {
        job::dismiss
    }
}

# The place of the finding that now tells the same trouble, or -1. With a deadline, an inversion
# may have become a miss; in a longer log, a hang may have ended.
proc ::eventbase::viewer::findings::Successor {former} {
    variable listed
    lsearch -exact [lmap finding $listed {
        expr {$former ne "" && [dict get $finding context] eq [dict get $former context]
            && ([dict get $finding at] eq [dict get $former at]
                || [::eventbase::findings::Overlap $finding $former])}
    }] 1
}

# A finding's text begins with its title, as in "Hang: ...".
proc ::eventbase::viewer::findings::Lines {finding tag} {
    dict with finding {}
    regexp {^(?:([^:]*): )?(.*)} [ticks::worded $text] -> title rest
    if {[regexp {^(from|the|at least) } $rest]} {
        set rest [Capitalized $rest]
    }
    set badge [expr {$severity >= 60 ? "error" : $severity >= 30 ? "caution" : "muted"}]Badge
    list [list " $severity " [list $badge $tag] "  $title" [list strong $tag] \
        [if {$context ne ""} {string cat "  " $context}] $tag] [list $rest $tag]
}

proc ::eventbase::viewer::findings::Click {x y} {
    variable text
    if {[regexp {finding(\d+)} [$text tag names @$x,$y] -> place]} {
        choose $place
    }
}

proc ::eventbase::viewer::findings::Highlight {place} {
    variable text
    variable chosen $place
    $text tag remove chosen 1.0 end
    if {$place >= 0} {
        $text tag add chosen finding$place.first finding$place.last
        $text see finding$place.first
    }
}

proc ::eventbase::viewer::findings::choose {place} {
    variable listed
    if {$place >= 0 && $place < [llength $listed]} {
        job::showFinding [lindex $listed $place]
        Highlight $place
    }
}

proc ::eventbase::viewer::findings::unchoose {} {
    Highlight -1
}

# The task of the worst finding that has one, or nothing.
proc ::eventbase::viewer::findings::firstTask {} {
    variable listed
    lindex [TasksAmong ::eb [NonEmpty [Column context $listed]]] 0
}
