# The shell at a terminal: prompts, the line editor where there is one, and Ctrl-C.

::eventbase::Need shell/script shell/results shell/history shell/complete shell/help

namespace eval ::eventbase::shell {
    # The editor's library lies beside the package's, with the same name but for one word.
    variable editorFile [apply {{} {
        set file [lindex [lsearch -inline -exact -index 1 [info loaded {}] Eventbase] 0]
        file join [file dirname $file] [string map {eventbase ebeditor} [file tail $file]]
    }}]
    variable hasEditor 0
    variable captured ""
}

proc ::eventbase::shell::Converse {} {
    variable hasEditor [LoadEditor]
    if {$hasEditor} {
        foreach command [KeepingLastError {PastCommands}] {
            editor::Remember $command
        }
    }
    interp alias {} ::help {} ::eventbase::shell::Help
    if {[info exists ::env(HOME)] && [file readable $::env(HOME)/.tclshrc]} {
        RunTyped [list source $::env(HOME)/.tclshrc] 0
    }
    while 1 {
        if {[Stoppable {set hasCommand [ReadCommand AskForLine command]}]} {
            if {!$hasCommand} break
            Remember [string trimright $command \n]
            RunTyped $command $::tcl_interactive
        } elseif {!$hasEditor} {
            puts ""
        }
    }
}

proc ::eventbase::shell::LoadEditor {} {
    variable editorFile
    expr {[Get [array get ::env] TERM] ni {"" dumb} && [IsTerminal stdout]
        && [file exists $editorFile] && ![catch {load $editorFile Ebeditor}]}
}

# Says whether a script ran to its end. Long work in C meets the cancel at its progress command.
proc ::eventbase::shell::Stoppable {script} {
    try {
        Interrupts stop {WithProgress command ::eventbase::shell::Idle {uplevel 1 $script}}
    } trap {EVENTBASE INTERRUPTED} {} {
        return 0
    }
    return 1
}

proc ::eventbase::shell::Idle {done total} {}

proc ::eventbase::shell::Remember {command} {
    variable hasEditor
    history add $command
    if {$hasEditor && [string trim $command] ne ""} {
        editor::Remember $command
        KeepingLastError {SaveCommand $command}
    }
}

proc ::eventbase::shell::RunTyped {command isResultShown} {
    set isDone [expr {
        [Stoppable {
            set script [KeepingLastError {WithAnswersNoted $command}]
            set code [catch {uplevel #0 $script} result details]
        }] && [Stoppable {
            KeepingLastError {
                if {$code ni {0 2}} {
                    ShowFailure $code $result $details
                } elseif {$isResultShown} {
                    ShowResult $script $result
                }
                ShowCaveats
            }
        }]
    }]
    if {!$isDone} {
        puts stderr "\ninterrupted"
    }
}

# The errors that the shell catches are not those that the user wants to look into.
proc ::eventbase::shell::KeepingLastError {script} {
    set last [lmap name {::errorInfo ::errorCode} {if {[info exists $name]} {set $name}}]
    set result [uplevel 1 $script]
    lassign $last ::errorInfo ::errorCode
    return $result
}

# The editor cannot serve if a `gets` has left input in Tcl's buffer, or after a `chan push stdout`.
proc ::eventbase::shell::AskForLine {earlier lineVar} {
    variable hasEditor
    upvar 1 $lineVar line
    if {$hasEditor && [chan pending input stdin] == 0 && [Terminal stdout] ne ""} {
        set lines [EditLine $earlier]
        regsub {\n$} [lindex $lines 0] "" line
        return [llength $lines]
    }
    Prompt $earlier
    AwaitInput
    expr {[gets stdin line] >= 0}
}

proc ::eventbase::shell::EditLine {earlier} {
    if {$earlier eq ""} {
        StartRow
    }
    regexp {^(.*\n)?(.*)$} [CapturedPrompt $earlier] -> above prompt
    puts -nonewline $above
    flush stdout
    set escapes {(?:\x1b\[[0-9;]*m|\x1b\][^\a]*\a)+}
    set width [Width [regsub -all $escapes $prompt ""]]
    # libedit sends an escape sequence with the character after it, and so would lose a last one.
    regsub "(\[^\x1b\])($escapes)\$" $prompt {\2\1} prompt
    TraceOutput add
    try {
        editor::Read [regsub -all $escapes $prompt \1&\1] $width \
            [list ::eventbase::shell::OnTab $earlier]
    } finally {
        TraceOutput remove
    }
}

# The editor must start in the first column. A row of spaces wraps only if it starts in another.
proc ::eventbase::shell::StartRow {} {
    puts -nonewline [string repeat " " [dict get [Terminal stdout] columns]]\r
}

# tcl_prompt1 prints its prompt, but the editor needs the text, to draw it again.
proc ::eventbase::shell::CapturedPrompt {earlier} {
    variable captured ""
    flush stdout
    chan push stdout ::eventbase::shell::Capture
    try {
        Prompt $earlier
    } finally {
        chan pop stdout
    }
    string map {\r\n \n} [encoding convertfrom [chan configure stdout -encoding] $captured]
}

proc ::eventbase::shell::Capture {method channel {bytes ""}} {
    variable captured
    switch -- $method {
        initialize {return {initialize finalize write}}
        write      {append captured $bytes}
    }
    return
}

# What an event handler prints goes above the line that is being typed.
proc ::eventbase::shell::TraceOutput {action} {
    foreach command {::puts ::tcl::Bgerror} {
        trace $action execution $command enter ::eventbase::shell::BeforeOutput
    }
}

proc ::eventbase::shell::BeforeOutput {call -} {
    if {[string match *Bgerror [lindex $call 0]]
            || [lindex [lrange $call 1 end-1] end] in {"" -nonewline stdout stderr}} {
        editor::Hide
    }
}

proc ::eventbase::shell::OnTab {earlier typed} {
    lassign [KeepingLastError {Complete $earlier $typed}] completed choices
    list $completed [InColumns $choices [dict get [Screen stdout] width]]
}

# In the order of `ls`, and no more than fit on a small screen.
proc ::eventbase::shell::InColumns {words width} {
    set mostRows 20
    set cells [Aligned [lmap word [lrange $words 0 499] {Printable $word}] 0]
    set columns [expr {max(1, ($width + 1) / ([Width [lindex $cells 0]] + 2))}]
    set cells [lrange $cells 0 [expr {$columns * $mostRows - 1}]]
    set rows [expr {([llength $cells] + $columns - 1) / $columns}]
    set lines {}
    foreach cell $cells {
        dict append lines [expr {[incr place] % $rows}] "$cell  "
    }
    set lines [lmap line [dict values $lines] {string trimright $line}]
    if {[llength $words] > [llength $cells]} {
        lappend lines "and [expr {[llength $words] - [llength $cells]}] more"
    }
    join $lines \n
}
