# Parses a subcommand's arguments by its usage, which also gives its help, and is a dict:
#
#   operands   their names, as in {RULES LOG...}; ?LOG? may be left out, and LOG... repeats
#   about      what it does, for --help
#   groups     the names of the shared groups of options that it takes
#   options    its own: a name, the name of its value ("" for none) and a line of help, for each.
#              An option whose value ends in ... may be repeated, and gives a list.
#   endsOptions  true if all from the first operand on is operands
#   onMistake  a procedure to call, with the arguments and the message, if they cannot be parsed
#   examples   lines of arguments

namespace eval ::eventbase::cli {
    variable optionGroups {
        window {
            --from TIME "leave out what is before this time, such as 1.5 or 1500ms"
            --to TIME "leave out what is after this time"
            --context NAMES... "only these tasks or interrupts: names, tid:N or pid:N, with commas"
        }
        events {
            --type NAMES... "only these event types, by name or glob pattern"
            --class NAMES... "only these classes of event"
            --object ID "only events on this object, by id or label"
            --cpu N "only events on this CPU"
            --where TEST... "only events that pass a test, such as 'priority < 100'"
        }
        table {
            --format FORMAT "text (the default), csv or json"
            --columns NAMES... "the columns to show, separated by commas, or all"
            --sort COLUMNS... "sort the rows by these columns, each NAME, NAME:asc or NAME:desc"
            --limit N "only the first rows, after sorting"
            --histogram COLUMN "draw how a column's values are spread"
        }
        decoding {
            --definitions PATH... "your own events: .e files, a map, or CTF metadata"
            --frequency RATE "the rate of the counter behind a trace's stamps, such as 64MHz"
            --recover "" "go on past damage in a .wvr log or a capture; mark it as a gap"
        }
        log {
            --cores FILE... "the file of the next core, if each core of LOG has one"
            --labels FILE "names for kernel objects, as lines \"id name\""
            --merge LOG?@OFFSET?... "put another board's log on the time line, later by OFFSET"
            --model FILE "the timing model: a file with the lines task, chain and system"
            --prefixes NAMES... "what the merged logs are called, separated by commas"
            --processors WHICH "all, to take LOG.1, LOG.2 and so on as well; or one"
        }
    }
}

proc ::eventbase::cli::OptionsOf {usage} {
    variable optionGroups
    concat [Get $usage options] \
        {*}[lmap group [Get $usage groups] {dict get $optionGroups $group}] \
        {--help "" "show this help"}
}

# Returns a dict of the options that were given, by their full names, and the list of operands.
proc ::eventbase::cli::ParseArguments {command usage arguments} {
    set options {}
    set operands {}
    while {[llength $arguments] > 0} {
        set arguments [lassign $arguments word]
        if {$word eq "--"} {
            lappend operands {*}$arguments
            break
        } elseif {$word in {--help -h}} {
            return {{--help 1} {}}
        } elseif {[string match -?* $word]} {
            TakeOption $command $usage $word arguments options
            # Where there are several logs, it matters which one these follow.
            if {[regexp {^--(?:cores|merge)} $word name]} {
                dict lappend options operandsBefore$name [llength $operands]
            }
        } elseif {[Get $usage endsOptions 0]} {
            lappend operands $word {*}$arguments
            break
        } else {
            lappend operands $word
        }
    }
    if {[llength $operands] != [llength [dict get $usage operands]]} {
        CheckOperands $command [dict get $usage operands] $operands
    }
    if {"table" in [Get $usage groups]} {
        CheckTableOptions $options
    }
    list $options $operands
}

proc ::eventbase::cli::TakeOption {command usage word argumentsVar optionsVar} {
    upvar 1 $argumentsVar arguments $optionsVar options
    foreach {name valueName -} [OptionsOf $usage] {
        dict set known $name $valueName
    }
    # An option of one letter may be joined to its value.
    if {[regexp {^(-[^-])(.+)$} $word -> letter joined] && [Get $known $letter] ne ""} {
        set word $letter=$joined
    }
    set name [lindex [split $word =] 0]
    if {![dict exists $known $name]} {
        UnknownOption $command [dict keys $known] $name
    }
    set valueName [dict get $known $name]
    if {$valueName eq ""} {
        if {$name ne $word} {
            Mistake "$name takes no value"
        }
        dict set options $name 1
        return
    }
    if {$name ne $word} {
        set value [string range $word [string length $name=] end]
    } elseif {[llength $arguments] == 0 || [dict exists $known [lindex $arguments 0]]} {
        Mistake "$name needs a value: $name [string trimright $valueName .]"
    } else {
        set arguments [lassign $arguments value]
    }
    if {[string match *... $valueName]} {
        dict lappend options $name $value
    } elseif {[dict exists $options $name]} {
        Mistake "$name is given twice"
    } else {
        dict set options $name $value
    }
}

# Suggests the right option for an abbreviation, or for the Tcl spelling, such as -waitsOn.
proc ::eventbase::cli::UnknownOption {command names name} {
    set letters [string map {- "" _ ""} $name]
    foreach candidate $names {
        if {[string equal -nocase -length [expr {max(3, [string length $letters])}] \
                $letters [string map {- ""} $candidate]]} {
            Mistake "unknown option \"$name\"; did you mean $candidate?"
        }
    }
    Mistake "unknown option \"$name\"; see \"eventbase $command --help\""
}

proc ::eventbase::cli::CheckOperands {command names operands} {
    set required [lsearch -all -inline -not $names {\?*}]
    if {[llength $operands] < [llength $required]} {
        set problem "[string trimright [lindex $required [llength $operands]] .] is missing"
    } elseif {[llength $operands] > [llength $names] && ![string match *...* $names]} {
        set problem "\"[lindex $operands [llength $names]]\" is one argument too many"
    } else {
        return
    }
    Mistake "$problem; usage: eventbase $command [join $names]"
}

# The names that a repeatable option gave, each time as a,b or as a Tcl list.
proc ::eventbase::cli::Names {options option} {
    set names {}
    foreach value [Get $options $option] {
        if {[string first , $value] >= 0 || ![string is list $value]} {
            set value [lmap name [split $value ,] {string trim $name}]
        }
        set value [NonEmpty $value]
        if {[llength $value] == 0} {
            Mistake "$option needs at least one name"
        }
        lappend names {*}$value
    }
    return $names
}

proc ::eventbase::cli::ShellWord {word} {
    if {[string is wordchar -strict [string map {- _ / _ . _ , _} $word]]} {
        return $word
    }
    Use characters
    QuoteForShell $word
}

proc ::eventbase::cli::ShellSpelling {engineOption} {
    return -[string tolower [regsub -all -- {[A-Z]} $engineOption -&]]
}

# Rewrites the Tcl options in an engine's message, such as -from, in the command line's spelling.
proc ::eventbase::cli::Respell {message
        {engineOptions {-cores -definitions -frequency -from -processors -recover -to}}} {
    foreach option $engineOptions {
        regsub -all "(^|\[ \"\])$option\\M" $message \\1[ShellSpelling $option] message
    }
    return $message
}

# A command to paste into a shell.
proc ::eventbase::cli::CommandLine {args} {
    variable program
    join [lmap word [list $program {*}$args] {ShellWord $word}]
}
