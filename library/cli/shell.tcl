# eventbase shell: a read-eval-print loop, since a script cannot return to tclsh's own.

namespace eval ::eventbase::cli::shell {
    variable usage {
        operands LOG
        about {
            Runs tclsh with the log loaded as the command eb, and its contexts as eb.NAME.
            Reads commands from the terminal, or a script from standard input.
        }
        groups {decoding log}
        examples {
            run.wvr
            run.wvr < script.tcl
        }
    }
    variable isReadable
}

proc ::eventbase::cli::shell::run {options log} {
    Load $options $log ::eb
    if {[encoding system] eq "utf-8-bytes"} {
        encoding system utf-8
    }
    lappend ::auto_path [file dirname $::eventbase::library]
    set ::argv {}
    set ::argc 0
    set ::tcl_interactive [IsTerminal stdin]
    chan configure stdout -buffering line
    # `unknown` runs programs and recalls history only outside a script.
    info script ""
    if {$::tcl_interactive} {
        puts "[Printable $log] is loaded as eb: [Plural [eb events] event] in\
            [Plural [llength [eb names]] context]. Try \"eb names\" or \"eb analyze cpu\"."
        if {[info exists ::env(HOME)] && [file readable $::env(HOME)/.tclshrc]} {
            Evaluate [list source $::env(HOME)/.tclshrc] 0
        }
    }
    while {[ReadCommand command]} {
        if {$::tcl_interactive} {
            history add [string trimright $command \n]
        }
        Evaluate $command $::tcl_interactive
    }
}

proc ::eventbase::cli::shell::ReadCommand {commandVar} {
    upvar 1 $commandVar command
    set command ""
    while {"stdin" in [chan names stdin]} {
        if {$::tcl_interactive} {
            Prompt [expr {$command eq "" ? 1 : 2}]
        }
        AwaitInput
        if {[gets stdin line] < 0} break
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

proc ::eventbase::cli::shell::Prompt {level} {
    if {[info exists ::tcl_prompt$level]} {
        Evaluate [set ::tcl_prompt$level] 0
    } elseif {$level == 1} {
        puts -nonewline "% "
    }
    flush stdout
}

# Windows stay alive at the prompt once Tk is loaded.
proc ::eventbase::cli::shell::AwaitInput {} {
    if {[info exists ::tk_version] || ![chan configure stdin -blocking]} {
        chan event stdin readable {set ::eventbase::cli::shell::isReadable 1}
        vwait ::eventbase::cli::shell::isReadable
        chan event stdin readable {}
    }
}

proc ::eventbase::cli::shell::Evaluate {command isResultShown} {
    set code [catch {uplevel #0 $command} result details]
    if {$code == 1 && [lrange [dict get $details -errorcode] 0 1] eq {POSIX EPIPE}
            && [string match {*"stdout"*} $result]} {
        return -options $details $result
    }
    if {$code in {3 4}} {
        set result "invoked \"[expr {$code == 3 ? "break" : "continue"}]\" outside of a loop"
    }
    set shown [join [lmap line [split $result \n] {
        join [lmap piece [split $line \t] {Printable $piece}] \t
    }] \n]
    if {$code ni {0 2}} {
        puts stderr $shown
    } elseif {$isResultShown && $result ne ""} {
        puts $shown
    }
}
