# What --help prints.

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
