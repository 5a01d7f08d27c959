# The timeline as an image within a page.

::eventbase::cli::Use analyses
::eventbase::Need viewer/png

# A series' options may be spelt as in Tcl, or as elsewhere on the command line.
proc ::eventbase::cli::EngineSeries {specs} {
    lmap spec $specs {
        if {![string is list $spec]} {
            Mistake "the series \"$spec\" has an open brace or quote"
        }
        list {*}[lrange $spec 0 1] {*}[lmap word [lrange $spec 2 end] {
            if {[regsub {^-(-[a-z])} $word {\1} word]} {AnalysisOption $word} else {set word}
        }]
    }
}

# The options are those of timeline::Picture.
proc ::eventbase::cli::Image {base description options} {
    set width 1100
    set png [::eventbase::timeline::Picture $base \
        [dict merge [list -width $width -scale 2 -mostRows 14] $options]]
    return "<img width=\"$width\" alt=\"[Escaped $description]\"\
        src=\"data:image/png;base64,[binary encode base64 $png]\"/>"
}

# The options for a stretch, in nanoseconds, with some room around it.
proc ::eventbase::cli::Surroundings {base from to} {
    set margin [expr {$to > $from ? ($to - $from + 3) / 4 : [LogEnd $base] / 200}]
    Window [expr {max(0, $from - $margin)}] [expr {$to + $margin}]
}

proc ::eventbase::cli::StretchMark {context start end} {
    set from [nanoseconds $start]
    set to [nanoseconds $end]
    set caption [string trim "$context at $start"]
    if {$to > $from} {
        append caption ", for [Readable duration [Seconds [expr {$to - $from}]]]"
    }
    dict create from $from to $to context $context text $caption
}

# Marks the time range on the context's row, if a context is given. The first twelve of the
# `others` are always shown too. Any options for the picture take the place of these.
proc ::eventbase::cli::TimelineAround {base context start end {others {}} {options {}}} {
    set mark [StretchMark $context $start $end]
    Image $base "The timeline around [dict get $mark text]" [dict merge \
        [Surroundings $base [dict get $mark from] [dict get $mark to]] \
        [list -favourites [list $context {*}[lrange $others 0 11]] -marks [list worst $mark]] \
        $options]
}

# Draws an answer of eventbase::Why: its path, and of a job also its marks and the task's responses.
proc ::eventbase::cli::TimelineOfAnswer {base answer others} {
    dict with answer {}
    set options [list -path $path]
    if {[dict exists $answer job]} {
        set times [list release [nanoseconds $start]]
        if {[dict get $job isFinished]} {
            dict set times end [nanoseconds $end]
        }
        if {[dict get $job deadline] ne ""} {
            dict set times deadline [nanoseconds [Plus $start [dict get $job deadline]]]
        }
        # The view takes in the deadline, unless that would dwarf the job.
        lassign [list [nanoseconds $start] [nanoseconds $end] [Get $times deadline 0]] from to due
        if {$due > $to && $due - $to <= 2 * ($to - $from)} {
            lappend options {*}[Surroundings $base $from $due]
        }
        lappend options -plots [list [list response $task]] -marks [dict map {style time} $times {
            dict create from $time to $time context "" text $style style $style
        }]
    }
    TimelineAround $base $task $start $end $others $options
}
