# The list of events. Only the visible lines are treeview items, and they are filled from the base.

namespace eval ::eventbase::viewer::eventlist {
    variable tree
    variable scrollbar
    variable first 0
    # From the `seq` of each line to its time and context.
    variable lines {}
    variable pending ""

    # The title of each column, its width at first in digits, and its alignment.
    variable columns {
        seq {# 5 e}  time {Time 8 center}  context {Context 9 w}  name {Event 12 w}
        state {State 8 w}  params {Parameters 13 w}
    }
}

proc ::eventbase::viewer::eventlist::build {path} {
    variable columns
    variable tree [ttk::treeview [ttk::frame $path].tree -columns [dict keys $columns] \
        -show headings -height 8 -selectmode none]
    variable scrollbar [ttk::scrollbar $path.y -command [namespace code yview]]
    ResetColumns
    pack $scrollbar -side right -fill y
    pack $tree -fill both -expand 1
    foreach {event script} {
        <Button-1> {Click %x %y}  <Configure> refill
        <Up> {Attempt step Step -1}  <Down> {Attempt step Step 1}
        <Prior> {yview scroll -1 pages}  <Next> {yview scroll 1 pages}
        <Home> {yview moveto 0}  <End> {yview moveto 1}
        <Button-4> {yview scroll -3 units}  <Button-5> {yview scroll 3 units}
        <MouseWheel> {yview scroll [expr {%D / -40}] units}
    } {
        bind $tree $event "namespace eval [namespace current] {$script}"
        if {$event ni {<Button-1> <Configure>}} {
            bind $tree $event +break
        }
    }
    return $path
}

proc ::eventbase::viewer::eventlist::reset {} {
    variable tree
    variable first 0
    variable lines {}
    $tree delete [$tree children {}]
    ResetColumns
    refill
}

proc ::eventbase::viewer::eventlist::ResetColumns {} {
    variable tree
    variable columns
    dict for {column look} $columns {
        lassign $look title - anchor
        $tree heading $column -text $title -anchor $anchor
        $tree column $column -width [LeastWidth $column] -anchor $anchor -stretch 0
    }
    if {[ticks::areSteps]} {
        $tree heading time -text Step
    }
}

proc ::eventbase::viewer::eventlist::LeastWidth {column} {
    variable columns
    font measure TkDefaultFont [string repeat 0 [lindex [dict get $columns $column] 1]]
}

# How many lines fit below the headings.
proc ::eventbase::viewer::eventlist::Room {} {
    variable tree
    set line [ttk::style lookup Treeview -rowheight]
    expr {max(1, ([winfo height $tree] - $line - [winfo pixels . 5p]) / $line)}
}

proc ::eventbase::viewer::eventlist::refill {} {
    variable pending
    work::cancel list
    after cancel $pending
    set pending [after idle [namespace code {if {[loading::IsAlive]} {Attempt list Fill}}]]
}

# With few events shown, the next of them may be far away.
proc ::eventbase::viewer::eventlist::Attempt {key args} {
    work::attempt $key "Listing the events…" [namespace code $args]
}

# Fetches the visible events. At the end of the log, scrolls back so as to leave no empty lines.
proc ::eventbase::viewer::eventlist::Fetch {} {
    variable first
    set fields {seq time context name state params}
    set filter [filters::current]
    set values [query::from $first [Room] $fields $filter]
    set missing [expr {[Room] - [llength $values] / [llength $fields]}]
    if {$missing > 0 && $first > 0} {
        set first [lindex [list {*}[query::before $first $missing $filter] $first] 0]
        set values [query::from $first [Room] $fields $filter]
    }
    return $values
}

# Columns only grow, so that they hold still while the list scrolls.
proc ::eventbase::viewer::eventlist::Widen {cells} {
    variable tree
    foreach cell $cells column [lrange [$tree cget -columns] 0 end-1] {
        set width [font measure TkDefaultFont "[string range $cell 0 39]00"]
        if {$width > [$tree column $column -width]} {
            $tree column $column -width $width
        }
    }
}

# The parameters take the room that is left. In a narrow list, other columns give way to them.
proc ::eventbase::viewer::eventlist::ChooseColumns {} {
    variable tree
    foreach shown {{seq time context name state} {time context name state} {time context name}} {
        set room [expr {[winfo width $tree] - [winfo pixels . 3p]}]
        foreach column $shown {
            incr room -[$tree column $column -width]
        }
        if {$room >= [LeastWidth params]} break
    }
    $tree configure -displaycolumns [list {*}$shown params]
    $tree column params -width [expr {max($room, [LeastWidth params])}]
}

proc ::eventbase::viewer::eventlist::Fill {} {
    variable tree
    variable scrollbar
    set values [if {[HasLog]} Fetch]
    set decimals [expr {[ticks::areSteps] ? -1 : 9}]
    variable lines {}
    $tree delete [$tree children {}]
    foreach {seq time context name state params} $values {
        dict set lines $seq [list $time $context]
        set cells [list $seq [string range ${time}000 0 [string first . $time]+$decimals] \
            $context $name [query::stateName $state [::eb.$context kind]] \
            [join [lmap {key value} $params {string cat $key = [string range $value 0 99]}] "  "]]
        $tree insert {} end -id $seq -values $cells
        Widen [lrange $cells 0 end-1]
    }
    ChooseColumns
    if {[dict exists $lines [Timeline current]]} {
        $tree selection set [Timeline current]
    }
    set seqs [dict keys $lines]
    $scrollbar set {*}[expr {[llength $seqs] == 0 ? {0 1} : [list \
        [expr {double([lindex $seqs 0]) / [::eb events]}] \
        [expr {([lindex $seqs end] + 1.0) / [::eb events]}]]}]
}

proc ::eventbase::viewer::eventlist::yview {verb amount {units units}} {
    variable first
    if {![HasLog]} return
    if {$verb eq "moveto"} {
        return [ScrollTo [expr {entier(max(0, min($amount, 1)) * [::eb events])}]]
    }
    set count [expr {entier($amount) * ($units eq "pages" ? [Room] : 1)}]
    if {$count != 0} {
        Attempt scroll ScrollBy $count
    }
}

proc ::eventbase::viewer::eventlist::ScrollTo {seq} {
    variable first $seq
    work::cancel scroll
    refill
}

proc ::eventbase::viewer::eventlist::ScrollBy {count} {
    variable first
    set filter [filters::current]
    if {$count < 0} {
        ScrollTo [lindex [list {*}[query::before $first [expr {-$count}] $filter] $first] 0]
    } else {
        ScrollTo [lindex [list $first {*}[query::from $first [incr count] seq $filter]] end]
    }
}

proc ::eventbase::viewer::eventlist::Click {x y} {
    variable tree
    variable lines
    set seq [$tree identify item $x $y]
    if {[$tree identify region $x $y] eq "cell" && [dict exists $lines $seq]} {
        GoToEvent $seq {*}[dict get $lines $seq]
    }
}

proc ::eventbase::viewer::eventlist::Step {direction} {
    variable first
    if {![HasLog]} return
    set seq [Timeline current]
    if {$seq eq ""} {
        set seq $first
    } elseif {$direction < 0} {
        set seq [query::before $seq 1 [filters::current]]
    } else {
        incr seq
    }
    if {$seq ne ""} {
        foreach {seq time context} [query::from $seq 1 {seq time context} [filters::current]] {
            GoToEvent $seq $time $context
        }
    }
}

# Scrolls to the selected event if it is in view; else to the view's start, or a live log's end.
proc ::eventbase::viewer::eventlist::followView {} {
    if {![HasLog]} return
    lassign [Timeline view] from to
    set time [lindex [Timeline cursor] 0]
    if {[Timeline current] ne "" && $time >= $from && $time <= $to} {
        return [followEvent]
    }
    set isAtGrowingEnd [expr {[following::isGrowing] && $to == [lindex [::eb interval] 1]}]
    ScrollTo [expr {$isAtGrowingEnd ? [::eb events] : [query::seqAt $from]}]
}

proc ::eventbase::viewer::eventlist::followEvent {} {
    variable lines
    if {![HasLog]} return
    set seq [Timeline current]
    if {$seq eq "" && [Timeline cursor] ne ""} {
        ScrollTo [query::seqAt [lindex [Timeline cursor] 0]]
    } elseif {[dict exists $lines $seq]} {
        ScrollTo [lindex [dict keys $lines] 0]
    } elseif {$seq ne ""} {
        Attempt scroll CenterOn $seq
    } else {
        refill
    }
}

proc ::eventbase::viewer::eventlist::CenterOn {seq} {
    set earlier [query::before $seq [expr {max(1, [Room] / 2)}] [filters::current]]
    ScrollTo [lindex [list {*}[lrange $earlier 0 [Room]-2] $seq] 0]
}
