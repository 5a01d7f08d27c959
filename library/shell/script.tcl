# Reads commands from the standard input, and runs them as tclsh does. prompt.tcl builds on this.

namespace eval ::eventbase::shell {
    namespace path {::eventbase::cli ::eventbase}
    variable isReadable
}

# A script may set tcl_interactive itself.
proc ::eventbase::shell::RunScript {} {
    while {[ReadCommand ReadLine command]} {
        if {$::tcl_interactive} {
            history add [string trimright $command \n]
        }
        Evaluate $command $::tcl_interactive
    }
}

# The reader takes the command's earlier lines and a variable, and says whether there was a line.
proc ::eventbase::shell::ReadCommand {reader commandVar} {
    upvar 1 $commandVar command
    set command ""
    while {"stdin" in [chan names stdin] && [$reader $command line]} {
        append command $line\n
        if {[info complete $command]} {
            return 1
        }
    }
    if {$command ne ""} {
        Warn "the input ends inside a command, which was not run"
    }
    return 0
}

# Windows stay alive between a script's commands once Tk is loaded.
proc ::eventbase::shell::ReadLine {earlier lineVar} {
    upvar 1 $lineVar line
    Prompt $earlier
    if {[info exists ::tk_version] || ![chan configure stdin -blocking]} {
        AwaitInput
    }
    expr {[gets stdin line] >= 0}
}

proc ::eventbase::shell::Prompt {earlier} {
    if {!$::tcl_interactive} return
    set level [expr {$earlier eq "" ? 1 : 2}]
    if {[info exists ::tcl_prompt$level]} {
        Evaluate [set ::tcl_prompt$level] 0
    } elseif {$level == 1} {
        puts -nonewline "% "
    }
    flush stdout
}

proc ::eventbase::shell::AwaitInput {} {
    chan event stdin readable {set ::eventbase::shell::isReadable 1}
    try {
        vwait ::eventbase::shell::isReadable
    } finally {
        chan event stdin readable {}
    }
}

proc ::eventbase::shell::Evaluate {command isResultShown} {
    if {[set code [catch {uplevel #0 $command} result details]] ni {0 2}} {
        ShowFailure $code $result $details
    } elseif {$isResultShown && $result ne ""} {
        puts [PrintableLines $result]
    }
}

proc ::eventbase::shell::ShowFailure {code message details} {
    if {$code == 1 && [lrange [dict get $details -errorcode] 0 1] eq {POSIX EPIPE}
            && [string match {*"stdout"*} $message]} {
        return -options $details $message
    }
    if {$code in {3 4}} {
        set message "invoked \"[expr {$code == 3 ? "break" : "continue"}]\" outside of a loop"
    }
    puts stderr [PrintableLines $message]
}

proc ::eventbase::shell::PrintableLines {text} {
    join [lmap line [split $text \n] {
        join [lmap piece [split $line \t] {Printable $piece}] \t
    }] \n
}
