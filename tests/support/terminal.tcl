# Runs programs on pseudo-terminals, and types at them. Tests that do so need the constraint `unix`.
#
#   set t [terminal::start -columns 60 -env {NO_COLOR 1} $program $argument]
#   terminal::await $t {% $}
#   terminal::send $t "exit 3\r"
#   terminal::finish $t

namespace eval terminal {
    # By terminal: its process, what it has shown that no `await` has taken, and if that is all.
    variable pids
    variable unread
    variable hasEnded
    variable news
    # Only a test that fails waits this long, in milliseconds.
    variable patience 60000
}

# The options are -columns, -rows, and -env, a dict. The program's home is the scratch folder.
proc terminal::start {args} {
    set options {-columns 80 -rows 24 -env {}}
    while {[dict exists $options [lindex $args 0]]} {
        set args [lassign $args option value]
        dict set options $option $value
    }
    set unset [lmap name {COLUMNS LINES NO_COLOR EDITRC XDG_STATE_HOME} {list -u $name}]
    set environment [dict merge [dict create TERM xterm LC_ALL C.UTF-8 HOME [scratch::path]] \
        [dict get $options -env]]
    lassign [ebtest::spawn [dict get $options -columns] [dict get $options -rows] env \
        {*}[concat {*}$unset] {*}[lmap {name value} $environment {string cat $name = $value}] \
        {*}$args] terminal pid
    set ::terminal::pids($terminal) $pid
    set ::terminal::unread($terminal) ""
    set ::terminal::hasEnded($terminal) 0
    chan configure $terminal -blocking 0 -buffering none -translation lf -encoding utf-8
    chan event $terminal readable [list terminal::Read $terminal]
    return $terminal
}

# Linux says with an error that the program's side is closed.
proc terminal::Read {terminal} {
    if {[catch {append ::terminal::unread($terminal) [read $terminal 4096]}] || [eof $terminal]} {
        set ::terminal::hasEnded($terminal) 1
        chan event $terminal readable {}
    }
    variable news read
}

proc terminal::AwaitNews {terminal what} {
    variable patience
    set timer [after $patience {set terminal::news late}]
    if {!$::terminal::hasEnded($terminal)} {
        vwait terminal::news
    } else {
        set ::terminal::news late
    }
    after cancel $timer
    if {$::terminal::news eq "late"} {
        error "expected $what, but the terminal shows: $::terminal::unread($terminal)"
    }
}

# A line ends in \n alone, and what turns the marking of pasted text on and off is left out.
proc terminal::Tidied {shown} {
    regsub -all {\r+\n} [string map {\x1b\[?2004h "" \x1b\[?2004l\r ""} $shown] \n
}

proc terminal::send {terminal keys} {
    puts -nonewline $terminal $keys
}

# Waits for a regular expression, and returns what has been shown up to its end, since the last
# wait. Both are as Tidied leaves them.
proc terminal::await {terminal pattern} {
    upvar #0 terminal::unread($terminal) unread
    while {![regexp -indices -- $pattern [Tidied $unread] match]} {
        AwaitNews $terminal $pattern
    }
    set shown [Tidied $unread]
    set unread [string range $shown [lindex $match 1]+1 end]
    string range $shown 0 [lindex $match 1]
}

proc terminal::resize {terminal columns rows} {
    ebtest::resize $terminal $columns $rows
}

proc terminal::pid {terminal} {
    return $::terminal::pids($terminal)
}

# Waits for the program's end. Returns a dict: its `status` or the name of the signal that ended it,
# what it has `shown` since the last wait, and whether the terminal `isCooked`, as it was at first.
proc terminal::finish {terminal} {
    while {!$::terminal::hasEnded($terminal)} {
        AwaitNews $terminal "the end"
    }
    set ending [dict create status [ebtest::reap [pid $terminal]] \
        shown [Tidied $::terminal::unread($terminal)] \
        isCooked [ebtest::isCooked $terminal]]
    close $terminal
    return $ending
}

# All that a program shows. It takes the words of `start`.
proc terminal::output {args} {
    dict get [finish [start {*}$args]] shown
}

# The text without its colours and other escape sequences.
proc terminal::plain {text} {
    regsub -all {\x1b\[[0-9;?]*[@-~]} $text ""
}

# The rows that some output leaves on an xterm of a width. Each character takes one cell.
proc terminal::screen {shown {width 80}} {
    lassign {0 0} row column
    set rows [list ""]
    set pattern {\x1b\[([0-9;?]*)([@-~])|.}
    foreach {piece count action} [regexp -all -inline $pattern $shown] {
        set count [expr {[string is digit -strict $count] ? $count : 1}]
        if {$column == $width && [string is print $piece]} {
            lassign [list [incr row] 0] row column
        }
        set line [format %-*s $column [lindex $rows $row]]
        set left [string range $line 0 $column-1]
        switch -- [expr {$action eq "" ? $piece : "^$action"}] {
            \r      {set column 0}
            \n      {set column 0}
            \b      {set column [expr {max(0, min($column, $width - 1) - 1)}]}
            ^C      {incr column $count}
            ^D      {incr column -$count}
            ^G      {set column [expr {$count - 1}]}
            ^J      {set rows [lrange $rows 0 $row]; set line $left}
            ^K      {set line $left}
            ^P      {set line $left[string range $line $column+$count end]}
            ^@      {set line $left[string repeat " " $count][string range $line $column end]}
            default {
                if {[string is print $piece]} {
                    set line $left$piece[string range $line [incr column] end]
                }
            }
        }
        lset rows $row [string range $line 0 $width-1]
        incr row [expr {$piece eq "\n" ? 1 : $action eq "A" ? -$count : 0}]
    }
    lmap line $rows {string trimright $line}
}
