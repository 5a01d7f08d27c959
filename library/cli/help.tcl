# What --help and --version print.

proc ::eventbase::cli::AnswerWithoutSubcommand {word arguments} {
    variable subcommands
    if {$word eq "help" && [lindex $arguments 0] ni {"" help}} {
        Dispatch [list [lindex $arguments 0] --help]
    } elseif {$word in {--help -h help}} {
        PrintOverview
    } elseif {$word eq "--version"} {
        puts "eventbase [package present eventbase]"
    } elseif {$word eq ""} {
        Mistake "expected a command, such as \"summary LOG\"; see \"eventbase --help\""
    } elseif {[file isfile $word]} {
        Mistake "expected a command before the file, as in: [CommandLine summary $word]"
    } else {
        Mistake "unknown command \"$word\": must be [Choices [dict keys $subcommands]]"
    }
}

proc ::eventbase::cli::PrintOverview {} {
    variable subcommands
    puts "usage: eventbase COMMAND ?ARGUMENT ...?\n"
    dict for {name purpose} $subcommands {
        puts [format "  %-9s %s" $name $purpose]
    }
    puts "\n\"eventbase COMMAND --help\" tells more, and --version gives the release. To begin:\n"
    puts "  [CommandLine summary [file join $::eventbase::library demos sample.wvr]]"
}

proc ::eventbase::cli::PrintHelp {command usage} {
    puts "usage: eventbase $command [join [dict get $usage operands]] ?OPTION ...?\n"
    set about [string trimright [string trimleft [dict get $usage about] \n]]
    set indent [expr {[string length $about] - [string length [string trimleft $about]]}]
    foreach line [split $about \n] {
        puts [string range $line $indent end]
    }
    puts "\nOptions:"
    foreach {name valueName help} [OptionsOf $usage] {
        puts [format "  %-21s %s" "$name [string trimright $valueName .]" $help]
    }
    if {[dict exists $usage examples]} {
        puts "\nExamples:"
        foreach line [split [string trim [dict get $usage examples]] \n] {
            puts "  eventbase $command [string trim $line]"
        }
    }
}
