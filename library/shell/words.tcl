# Finds the commands and the words of a script, which may be unfinished. It evaluates nothing.

::eventbase::Need rows

namespace eval ::eventbase::cli {namespace path ::eventbase}
namespace eval ::eventbase::shell {namespace path {::eventbase::cli ::eventbase}}

# Each command as a list of pairs: where a word starts, and its text. A command in brackets comes
# before the one that it is in. What is in braces is one word.
proc ::eventbase::shell::Commands {script} {
    set commands {}
    ScanScript $script 0 0 commands
    return $commands
}

# This and ScanWord return where they end.
proc ::eventbase::shell::ScanScript {script at isInBrackets commandsVar} {
    upvar 1 $commandsVar commands
    set words {}
    while 1 {
        set at [After {(?:[ \t\r]|\\\n)*} $script $at]
        set character [string index $script $at]
        set isEnd [expr {$character eq "" || $isInBrackets && $character eq "\]"}]
        if {$isEnd || $character in {\n ;}} {
            if {[llength $words] > 0} {
                lappend commands $words
            }
            set words {}
            incr at
            if {$isEnd} {
                return $at
            }
        } elseif {$character eq "#" && [llength $words] == 0} {
            set at [After {(?:[^\\\n]|\\.?)*} $script $at]
        } else {
            set end [ScanWord $script $at $isInBrackets commands]
            lappend words $at [string range $script $at $end-1]
            set at $end
        }
    }
}

proc ::eventbase::shell::ScanWord {script at isInBrackets commandsVar} {
    upvar 1 $commandsVar commands
    set at [After {(?:\{\*\}(?=\S))?} $script $at]
    set ends { \t\r\n;}
    switch -- [string index $script $at] {
        \{ {set at [AfterBraces $script $at]}
        \" {set at [ScanText $script [incr at] \" commands]; incr at}
    }
    ScanText $script $at [expr {$isInBrackets ? "$ends\\\]" : $ends}] commands
}

# Up to one of some characters, which are spelt as in a regular expression's brackets.
proc ::eventbase::shell::ScanText {script at ends commandsVar} {
    upvar 1 $commandsVar commands
    set escaped [expr {$ends eq "\"" ? {\\.} : {\\[^\n]}}]
    set plain [format {(?:\$\{[^\}]*\}|%s|\\$|[^\\[%s])*} $escaped $ends]
    while {[string index $script [set at [After $plain $script $at]]] eq "\["} {
        set at [ScanScript $script [incr at] 1 commands]
    }
    return $at
}

# Beyond the script's end if the braces are still open.
proc ::eventbase::shell::AfterBraces {script at} {
    set depth 0
    while 1 {
        set at [After {(?:[^\\{}]|\\.?)*} $script $at]
        set brace [string index $script $at]
        incr at
        if {$brace eq "" || [incr depth [expr {$brace eq "\{" ? 1 : -1}]] == 0} {
            return $at
        }
    }
}

# Where a pattern ends that matches at a place, if only the empty string.
proc ::eventbase::shell::After {pattern script at} {
    regexp -start $at -- \\A$pattern $script match
    expr {$at + [string length $match]}
}

# A word without its quoting. A word that is only a global variable has that variable's value,
# unless reading it would run a trace. Any other substitution is left as it was typed.
proc ::eventbase::shell::ValueOf {word} {
    if {[regexp {^\$([\w:]+)$} $word -> name] && [trace info variable ::$name] eq ""
            && [info exists ::$name] && ![array exists ::$name]} {
        return [set ::$name]
    }
    if {[string is list $word] && [llength $word] == 1} {
        return [lindex $word 0]
    }
    return $word
}

proc ::eventbase::shell::IsBase {command} {
    expr {![catch {uplevel #0 [list ::eventbase::AnalyzeBatch $command 0]}]}
}

# The base of a context's command, or nothing.
proc ::eventbase::shell::BaseOfContext {command} {
    foreach dot [regexp -all -inline -indices {\.} $command] {
        set base [string range $command 0 [lindex $dot 0]-1]
        set name [string range $command [lindex $dot 0]+1 end]
        if {[IsBase $base] && $name in [Ask $base names] && ![IsProcedure $command]} {
            return $base
        }
    }
}

proc ::eventbase::shell::IsProcedure {command} {
    expr {![catch {uplevel #0 [list info args $command]}]}
}

# Calls a command by the name that it has at the prompt.
proc ::eventbase::shell::Ask {args} {
    uplevel #0 $args
}

# Those in the global namespace.
proc ::eventbase::shell::Bases {} {
    lmap command [Ask info commands] {if {[IsBase $command]} {set command} else continue}
}
