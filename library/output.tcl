# Writes a file whole or not at all: to a new file beside it, which takes its place at the end.

# Runs the body with a channel, in UTF-8, in the variable. The path - is the standard output.
proc ::eventbase::WriteFile {path channelVariable body} {
    upvar 1 $channelVariable channel
    set output [OpenOutput $path]
    set channel [lindex $output 0]
    if {[catch {uplevel 1 $body} result options] == 1} {
        DiscardOutput $output
    } else {
        KeepOutput $output
    }
    dict incr options -level
    return -options $options $result
}

# Returns the channel, the path that was asked for, the new file, and the file that it will replace.
proc ::eventbase::OpenOutput {path} {
    if {$path eq "-"} {
        return [list stdout $path]
    }
    # A device or a pipe cannot be replaced, and a link has to be followed. `open` would run a name
    # that starts with a bar.
    if {[file exists $path] && ![file isfile $path]
            || [regexp {^/(dev|proc)/(std|fd|self)} $path]} {
        set output [list [open [regsub {^\|} $path ./&] a] $path]
    } else {
        set target [file dirname [file normalize [file join $path -]]]
        set draft [file join [file dirname $target] .eventbase-[pid]-[clock microseconds]]
        NameInErrors $path {
            if {[file exists $target]} {
                close [open $target WRONLY]
            }
            set output [list [open $draft {WRONLY CREAT EXCL}] $path $draft $target]
        }
        catch {file attributes $draft -permissions [file attributes $target -permissions]}
    }
    fconfigure [lindex $output 0] -encoding utf-8 -translation lf
    return $output
}

proc ::eventbase::KeepOutput {output} {
    lassign $output channel path draft target
    try {
        NameInErrors $path {
            if {$path eq "-"} {flush $channel} else {close $channel}
            if {$draft ne ""} {
                file rename -force -- $draft $target
            }
        }
    } finally {
        DiscardOutput $output
    }
}

proc ::eventbase::DiscardOutput {output} {
    lassign $output channel path draft
    if {$path ne "-"} {
        catch {close $channel}
    }
    if {$draft ne ""} {
        file delete -- $draft
    }
}

# The user knows nothing of the new file, and so its errors name the one that was asked for.
proc ::eventbase::NameInErrors {path script} {
    try {
        uplevel 1 $script
    } trap POSIX {- options} {
        set code [dict get $options -errorcode]
        throw $code "error writing \"$path\": [lindex $code 2]"
    }
}
