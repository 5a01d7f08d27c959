# `help` at the prompt. It quotes the manual, and the analyses' descriptions of themselves.

::eventbase::Need shell/manual cli/terminal

namespace eval ::eventbase::shell {
    variable overview {
        {eb analyze jobs}           {Runs an analysis; "help analyses" lists them}
        {eb sql {select ...}}       {Answers a query; "help sql" lists the tables}
        {eb names}                  {Lists the tasks and interrupts, each of which is eb.NAME}
        {help eb}                   {The subcommands of the log}
        {help contexts}             {The subcommands of eb.NAME}
        {help commands}             {The other commands of the package}
        {help select, help jobs}    {A subcommand, a command or an analysis}
        {help filters, help fields} {How queries choose events, and what they can read}
        {Tab}                       {Completes a command, an option, a name or a file}
        {Up, Ctrl-R}                {Recall or search earlier commands}
        {Ctrl-C, Ctrl-D}            {Stop a command; leave the shell}
    }
}

proc ::eventbase::shell::Help {args} {
    variable overview
    lassign $args topic detail
    if {[llength $args] == 0 || $topic eq "help"} {
        PrintTerms $overview
        PrintWrapped "Any other Tcl command works too. See eventbase-shell(1)."
    } elseif {[IsBase $topic] && $detail ne ""} {
        Help {*}[lrange $args 1 end]
    } elseif {$topic eq "analyze" && $detail ne ""} {
        Help $detail
    } elseif {[dict exists $::eventbase::analyses $topic]} {
        HelpOnAnalysis $topic
    } elseif {$topic eq "analyses"} {
        PrintTerms [dict map {name -} $::eventbase::analyses {About $name}]
    } elseif {$topic eq "sql"} {
        HelpOnSql $detail
    } elseif {$topic in {fields filters}} {
        HelpOnQueries [Capitalized $topic]
    } elseif {[set names [EntriesFor $args]] ne ""} {
        if {[llength $names] == 1} {PrintEntries [lindex $names 0]} else {PrintIndex $names}
    } else {
        HelpOnTcl [join $args]
    }
    return
}

# The words that may follow `help` and some others.
proc ::eventbase::shell::HelpTopics {words} {
    set topic [lindex $words end]
    if {[llength $words] == 0} {
        return [concat {analyses commands contexts eb fields filters} \
            [dict keys $::eventbase::analyses] [lmap name [dict keys [Manual]] {
                if {[string match "cc *" $name]} continue
                lindex $name [regexp {^eb[ .]} $name]
            }]]
    }
    if {$topic eq "analyze"} {
        return [dict keys $::eventbase::analyses]
    }
    if {$topic eq "sql" && [SomeBase] ne ""} {
        return [dict keys [SqlSchema [SomeBase]]]
    }
    if {[IsBase $topic] || [BaseOfContext $topic] ne ""} {
        Offered $topic ?
    }
}

# The log that is asked for options and columns, as `eb` may have been destroyed; or nothing.
proc ::eventbase::shell::SomeBase {} {
    if {[IsBase ::eb]} {
        return ::eb
    }
    Ask namespace which [lindex [Bases] 0]
}

# The manual's names for what some words ask about.
proc ::eventbase::shell::EntriesFor {words} {
    lassign $words topic detail
    set names [dict keys [Manual]]
    if {[set name [DocumentedAs $words]] ne ""} {
        return [list $name]
    } elseif {[IsBase $topic] || $topic eq "eb"} {
        return [lsort [lsearch -all -inline $names "eb *"]]
    } elseif {$topic eq "contexts" || [BaseOfContext $topic] ne ""} {
        return [lsort [lsearch -all -inline $names "eb.context *"]]
    } elseif {$topic eq "commands"} {
        return [lsort [lsearch -all -inline -not -regexp $names {^(eb|cc)[ .]}]]
    }
    foreach name [list "eb $topic" "eb.context $topic" eventbase::$topic "cc $topic"] {
        if {$name in $names} {
            return [list $name]
        }
    }
    lmap name $names {if {[lindex $name 0] eq [string trimleft $topic :]} {set name} else continue}
}

proc ::eventbase::shell::PrintIndex {names} {
    PrintTerms [concat {*}[lmap name $names {
        list $name [FirstSentence [dict get [lindex [dict get [Manual] $name] 0] text]]
    }]]
}

proc ::eventbase::shell::PrintEntries {name} {
    foreach entry [dict get [Manual] $name] {
        dict with entry {}
        PrintWrapped $synopsis "" "    "
        PrintWrapped [Prose [lindex [Paragraphs $text] 0]] "  " "  "
        PrintTerms [concat {*}[lmap {codes about} [Items $text] {
            list [Prose $codes] [FirstSentence $about]
        }]] "  "
    }
    set filters [expr {[string match *FILTER* $synopsis] ? "\"help filters\" and " : ""}]
    puts "See $filters${page}(n)."
}

proc ::eventbase::shell::HelpOnAnalysis {name} {
    puts "eb analyze $name ?OPTION ...?"
    PrintWrapped [Capitalized [About $name]]. "  " "  "
    set own [AnalysisTrait $name options]
    set required {}
    PrintTerms [concat {*}[lmap {option about} $own {
        if {[dict get $about isRequired]} {
            lappend required $option [dict get $about example]
        }
        set kind [string map {duration time} [dict get $about kind]]
        list [if {$kind eq "flag"} {set option} else {list $option [string toupper $kind]}] \
            [OptionHelp $option $about]
    }]] "  "
    set call [list [SomeBase] analyze $name {*}$required -describe]
    set common [Without [Offered {*}$call -?] {*}[dict keys $own]]
    PrintWrapped "Also [Either [join $common] "the common options"]; see \"help analyze\"." \
        "  " "  "
    if {![catch {list [{*}$call] [{*}$call -list]} tables]} {
        lassign $tables totals occurrences
        PrintWrapped "Columns: [dict keys $totals]" "" "  "
        if {$occurrences ne $totals} {
            PrintWrapped "With -list: [dict keys $occurrences]" "" "  "
        }
    }
    puts "See eventbase-analyses(n)."
}

proc ::eventbase::shell::About {analysis} {
    InTclsSpelling [AnalysisTrait $analysis about]
}

# An analysis describes itself for the command line.
proc ::eventbase::shell::InTclsSpelling {text} {
    foreach option [regexp -all -inline -- {--[a-z-]+} $text] {
        set text [string map [list $option [AnalysisOption $option]] $text]
    }
    regsub -all {'(-[^']*)'} $text {{\1}}
}

# Of the analyses that share an option, only one may describe it.
proc ::eventbase::shell::OptionHelp {option about} {
    set help [Either {*}[lmap options [list [list $option $about] \
        {*}[lmap analysis [dict values $::eventbase::analyses] {dict get $analysis options}]] {
            Get [Get $options $option] help
        }]]
    string cat [InTclsSpelling $help] [expr {[dict get $about isRequired] ? " (required)" : ""}]
}

proc ::eventbase::shell::HelpOnSql {table} {
    if {[SomeBase] eq ""} {
        return [PrintEntries "eb sql"]
    }
    set schema [SqlSchema [SomeBase]]
    if {$table eq ""} {
        PrintEntries "eb sql"
        PrintWrapped "Tables: [dict keys $schema]" "" "  "
        PrintWrapped "\"help sql TABLE\" lists a table's columns. To begin:"
        puts "  eb sql {select name, count(*) from events group by name}"
    } elseif {[dict exists $schema $table]} {
        PrintWrapped "$table: [dict get $schema $table]" "" "  "
    } else {
        throw [list EVENTBASE LOOKUP table $table] \
            "unknown table \"$table\": must be [Choices [dict keys $schema]]"
    }
}

proc ::eventbase::shell::HelpOnQueries {heading} {
    set sections [split [string map {"\n## " \0} [ManualPage eventbase-queries]] \0]
    foreach paragraph [lrange [Paragraphs [lsearch -inline $sections $heading\n*]] 1 end] {
        switch -glob -- $paragraph {
            "- *" {PrintTerms [lmap text [Items $paragraph] {Prose $text}] "  "}
            "| *" {
                PrintTerms [concat {*}[lmap row [lrange [split $paragraph \n] 2 end] {
                    lmap cell [lrange [split $row |] 1 2] {Prose $cell}
                }]] "  "
            }
            default {PrintWrapped [Prose $paragraph]}
        }
    }
}

proc ::eventbase::shell::HelpOnTcl {command} {
    if {[Ask namespace which $command] eq ""} {
        throw [list EVENTBASE LOOKUP topic $command] \
            "there is no help on \"$command\": \"help\" lists the topics"
    }
    if {[IsProcedure $command]} {
        PrintWrapped "$command is a procedure, with the arguments: [Ask info args $command]"
    } else {
        PrintWrapped "$command is not eventbase's. If it is Tcl's or Tk's, see $command\(n)."
    }
}

# Pairs of a term and its meaning, in two columns. A long term has a line to itself.
proc ::eventbase::shell::PrintTerms {pairs {indent ""}} {
    set lengths [lmap {term -} $pairs {string length $term}]
    set width [tcl::mathfunc::max 0 {*}[lmap n $lengths {expr {$n > 26 ? 0 : $n}}]]
    set hanging "$indent[string repeat " " $width]  "
    foreach {term meaning} $pairs {
        if {[string length $term] > $width} {
            PrintWrapped $term $indent $indent
            set term ""
        }
        PrintWrapped $meaning $indent[format "%-*s  " $width $term] $hanging
    }
}

proc ::eventbase::shell::Paragraphs {markdown} {
    split [string map {\n\n \0} [string trim $markdown]] \0
}

proc ::eventbase::shell::Prose {markdown} {
    regsub -all {\[([^]]+)\]\([^ ]+\)} $markdown {\1} text
    regsub -all {\*([a-z]+)\*} $text {\1} text
    string trim [regsub -all {\s+} [string map {` ""} $text] " "]
}

proc ::eventbase::shell::FirstSentence {markdown} {
    regsub {[.:]( .*)?$} [Prose [lindex [Paragraphs $markdown] 0]] ""
}
