# The viewer's histograms: the one in the Analyses tab, and those in windows of their own.

namespace eval ::eventbase::viewer::histogram {
    # The series of each window.
    variable windows {}
    variable serial 0
}

proc ::eventbase::viewer::histogram::build {path args} {
    ::eventbase::histogram $path -theme $::eventbase::viewer::theme::current {*}$args
    bind $path <<ThemeChanged>> {%W configure -theme $::eventbase::viewer::theme::current}
    bind $path <<OccurrenceSelected>> [namespace code {GoTo %W}]
    return $path
}

# An empty series only clears it.
proc ::eventbase::viewer::histogram::show {path spec} {
    work::cancel $path
    $path configure -series ""
    if {$spec ne "" && [HasLog]} {
        work::start $path Counting… [list $path configure -base ::eb -series $spec]
    }
}

proc ::eventbase::viewer::histogram::openWindow {spec} {
    variable windows
    variable serial
    set window [toplevel .histogram[incr serial]]
    wm withdraw $window
    wm title $window "Histogram: $spec"
    wm transient $window .
    pack [build $window.bars -width 600p -height 220p -bins 24] -fill both -expand 1
    dict set windows $window $spec
    bind $window <Control-w> [list destroy $window]
    bind $window.bars <Destroy> [namespace code [list Forget $window]]
    Fill $window
}

proc ::eventbase::viewer::histogram::Forget {window} {
    variable windows
    dict unset windows $window
    work::cancel $window
}

proc ::eventbase::viewer::histogram::Fill {window} {
    work::start $window Counting… [namespace code [list Measure $window]]
}

# A window is shown once it has its bars, and is closed if the log cannot give them.
proc ::eventbase::viewer::histogram::Measure {window} {
    variable windows
    try {
        $window.bars configure -base ::eb -series [dict get $windows $window]
    } trap {EVENTBASE CANCELLED} {} {
        return [after idle [namespace code [list CloseIfUnseen $window]]]
    } on error message {
        set spec [dict get $windows $window]
        destroy $window
        return [status::warn [list "There is no histogram of \"$spec\": $message."]]
    }
    if {[winfo exists $window] && [wm state $window] eq "withdrawn"} {
        wm deiconify $window
        focus $window.bars.list
    }
}

proc ::eventbase::viewer::histogram::CloseIfUnseen {window} {
    if {[loading::IsAlive] && [winfo exists $window] && [wm state $window] eq "withdrawn"
            && ![work::isPending $window]} {
        destroy $window
    }
}

proc ::eventbase::viewer::histogram::reset {} {
    variable windows
    foreach window [if {[HasLog]} {dict keys $windows}] {
        Fill $window
    }
}

proc ::eventbase::viewer::histogram::GoTo {path} {
    set occurrence [$path current]
    if {$occurrence eq ""} return
    dict with occurrence {}
    if {$seq ne ""} {
        filters::include $context
        return [GoToEvent $seq $time $context]
    }
    set text [string trim "$context [if {$length ne ""} {table::readable duration $length}]"]
    plots::goTo [$path cget -series] $time [Either $length 0] $context $text
}
