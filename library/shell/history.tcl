# The history's file, which has a line for each command. A command is added before it runs, in one
# write to the file's end, so that neither a crash nor a second shell loses any. No file is ever
# rewritten: one that is full takes the place of the one before it.

namespace eval ::eventbase::shell {
    variable mostHistoryBytes 250000
    variable mostCommandBytes 50000
}

proc ::eventbase::shell::HistoryFile {} {
    if {[file pathtype [set state [Get [array get ::env] XDG_STATE_HOME]]] ne "absolute"} {
        set state $::env(HOME)/.local/state
    }
    file join $state eventbase history
}

proc ::eventbase::shell::PastCommands {} {
    set text ""
    foreach suffix {.old ""} {
        catch {
            set channel [open [HistoryFile]$suffix]
            try {
                chan configure $channel -encoding utf-8 -translation lf
                catch {chan configure $channel -profile replace}
                append text [read $channel] \n
            } finally {
                close $channel
            }
        }
    }
    lmap line [NonEmpty [split $text \n]] {string map {\\\\ \\ \\n \n} $line}
}

# With no home, or one that cannot be written to, the history lasts as long as the shell.
proc ::eventbase::shell::SaveCommand {command} {
    variable mostHistoryBytes
    variable mostCommandBytes
    catch {
        set bytes [encoding convertto utf-8 [string map {\\ \\\\ \n \\n} $command]\n]
        if {[string length $bytes] > $mostCommandBytes} return
        set file [HistoryFile]
        file mkdir [file dirname $file]
        set channel [open $file {WRONLY CREAT APPEND BINARY} 0o600]
        try {
            chan configure $channel -buffersize $mostCommandBytes
            puts -nonewline $channel $bytes
        } finally {
            close $channel
        }
        if {[file size $file] > $mostHistoryBytes} {
            file rename -force $file $file.old
        }
    }
    return
}
