# The eventbase command: finds the subcommand, and turns whatever goes wrong into one line.
#
# A subcommand NAME is a row below and a file NAME.tcl, which is sourced only when it is used. In
# the namespace ::eventbase::cli::NAME, that file has a variable `usage` (see options.tcl) and a
# procedure `run {options operand...}`. A mistake is any Tcl error.

namespace eval ::eventbase::cli {
    namespace path ::eventbase

    variable subcommands {
        summary "what a log is, who used the CPU, and what deserves a look"
        why     "say why a task was late, and show its critical path"
        dump    "list a log's events"
        analyze "answer a timing question: jobs, cpu, inversions and more"
        sql     "answer a query in SQL, on the events and the analyses"
        check   "test logs against a file of rules, as in CI"
        model   "write a first timing model, from good runs"
        compare "show what changed between two logs"
        export  "write a log's events as CSV, JSON or a Perfetto trace"
        report  "write one HTML page with the tables and their plots"
        view    "open a window with a log's timeline, events and analyses"
        receive "take a VxWorks target's upload, or a microcontroller's stream"
        record  "run a program, and record its function calls"
        profile "show where the time of those calls went"
        ktrace  "list those calls, in the columns of ktracedump"
        shell   "give a Tcl prompt, with a log loaded as eb"
    }
    # The exit status. A subcommand sets it before it prints, so that a closed pipe keeps it.
    variable status 0
}

proc ::eventbase::cli::main {arguments} {
    variable status
    try {
        Need rows
        Use terminal options units table load overwrite
        Dispatch [SetUpTerminal $arguments]
        flush stdout
    } trap {POSIX EPIPE} {} {
    } on error {message details} {
        set status 2
        catch {flush stdout}
        catch {Complain $message $details}
    }
    exit $status
}

proc ::eventbase::cli::Complain {message details} {
    if {[info exists ::env(EVENTBASE_TRACE)]} {
        puts stderr [dict get $details -errorinfo]
    }
    puts stderr "eventbase: [Printable [string map {\n " "} $message]]"
}

# Sources files of this folder, once each.
proc ::eventbase::cli::Use {args} {
    Need {*}[lmap name $args {string cat cli/ $name}]
}

# See findings::WithCommand.
set ::eventbase::findingSpeller {apply {{base finding} {
    Use findings
    ForShell $base $finding
} ::eventbase::cli}}

proc ::eventbase::cli::Mistake {message} {
    throw {EVENTBASE USAGE} $message
}

proc ::eventbase::cli::Dispatch {arguments} {
    variable subcommands
    set arguments [lassign $arguments name]
    if {![dict exists $subcommands $name]} {
        Use help
        return [AnswerWithoutSubcommand $name $arguments]
    }
    namespace eval $name {namespace path {::eventbase::cli ::eventbase}}
    Use $name
    set usage [set ${name}::usage]
    try {
        lassign [ParseArguments $name $usage $arguments] options operands
    } on error {message details} {
        if {[dict exists $usage onMistake]} {
            catch {[dict get $usage onMistake] $arguments $message}
        }
        return -options $details $message
    }
    if {[dict exists $options --help]} {
        Use help
        return [PrintHelp $name $usage]
    }
    # The other commands wait for the user or for another program, and show only a load's progress.
    if {[IsTerminal stderr] && $name ni {view shell receive record}} {
        Use progress
        return [RunWithProgress [list ${name}::run $options {*}$operands]]
    }
    ${name}::run $options {*}$operands
}
