# eventbase shell: a read-eval-print loop, since a script cannot return to tclsh's own.

namespace eval ::eventbase::cli::shell {
    variable usage {
        operands LOG
        about {
            Runs tclsh with the log loaded as the command eb, and its contexts as eb.NAME.
            Reads commands from the terminal, or a script from standard input.
            At the prompt, Tab completes a word, and "help" tells more.
        }
        groups {decoding log}
        examples {
            run.wvr
            run.wvr < script.tcl
        }
    }
}

proc ::eventbase::cli::shell::run {options log} {
    Load $options $log ::eb
    Need shell/script
    if {[set ::tcl_interactive [IsTerminal stdin]]} {
        Need shell/prompt
    }
    if {[encoding system] eq "utf-8-bytes"} {
        encoding system utf-8
    }
    lappend ::auto_path [file dirname $::eventbase::library]
    set ::argv {}
    set ::argc 0
    chan configure stdout -buffering line
    # `unknown` runs programs and recalls history only outside a script.
    info script ""
    if {$::tcl_interactive} {
        PrintWrapped "$log is loaded as eb: [Plural [eb events] event] in\
            [Plural [llength [eb names]] context]. Try \"eb analyze cpu\" or \"help\"."
        ::eventbase::shell::Converse
    } else {
        ::eventbase::shell::RunScript
    }
}
