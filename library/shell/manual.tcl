# What the manual and the commands' own errors say about the commands, for help and completion.

::eventbase::Need shell/words

namespace eval ::eventbase::shell {
    variable manualFolder [file join [file dirname [RealPath $::eventbase::library]] doc]
}

proc ::eventbase::shell::ManualPage {name} {
    variable manualFolder
    set channel [OpenFile [file join $manualFolder $name.n.md] r]
    try {
        chan configure $channel -encoding utf-8
        read $channel
    } finally {
        close $channel
    }
}

# A dict from each command, such as "eb select" or "eb.context name", to its entries. An entry is a
# dict: the `synopsis`, the `text` that goes with it, and the `page`.
proc ::eventbase::shell::Manual {} {
    variable manual
    variable manualFolder
    if {[info exists manual]} {
        return $manual
    }
    set found {}
    set pattern {^(?:(?:eb|eb\.context|cc) [^ A-Z]\S*|(?:wv|user|eventbase::)\w+(?: [a-z]+)?)}
    foreach file [lsort [glob -nocomplain -tails -directory $manualFolder *.n.md]] {
        set page [string range $file 0 end-[string length .n.md]]
        foreach {synopsis text} [Synopses [ManualPage $page]] {
            if {[regexp $pattern $synopsis command]} {
                dict lappend found $command [dict create synopsis $synopsis text $text page $page]
            }
        }
    }
    set manual $found
}

# Pairs of a synopsis and its text. It is the code in a heading, or at the start of a list's item.
proc ::eventbase::shell::Synopses {page} {
    set pairs {}
    foreach section [split [string map {\n# \0#} $page] \0] {
        if {[regexp {^### `([^`]+)`\n+(.*)} $section -> synopsis text]} {
            lappend pairs $synopsis $text
        }
        foreach {codes text} [Items $section] {
            foreach {- synopsis} [regexp -all -inline {`([^`]+)`} $codes] {
                lappend pairs $synopsis $text
            }
        }
    }
    return $pairs
}

# The items of the form "- `code`, `code`: text", as pairs.
proc ::eventbase::shell::Items {text} {
    set pairs {}
    foreach line [lsearch -all -inline [split [string map {"\n  " " "} $text] \n] {- `*}] {
        if {[regexp {^- (`[^`]+`(?:, `[^`]+`)*): (.*)} $line -> codes about]} {
            lappend pairs $codes $about
        }
    }
    return $pairs
}

# The name under which the manual has the command that some words start with, or nothing.
proc ::eventbase::shell::DocumentedAs {words} {
    lassign $words command subcommand
    set names [if {[IsBase $command]} {
        list "eb $subcommand"
    } elseif {[BaseOfContext $command] ne ""} {
        list "eb.context $subcommand" "eb $subcommand"
    } else {
        list "[string trimleft $command :] $subcommand" [string trimleft $command :]
    }]
    foreach name $names {
        if {[dict exists [Manual] $name]} {
            return $name
        }
    }
}

# The names that a call's error offers in place of a wrong word, such as "?".
proc ::eventbase::shell::Offered {args} {
    if {![catch {Ask {*}$args} message] || ![regexp {"-?\?": must be (.+)} $message -> offered]} {
        return
    }
    lsearch -all -inline -regexp [split [string map {", or " , " or " , ", " ,} $offered] ,] \
        {^[-\w]+$}
}
