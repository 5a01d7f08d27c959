# Writes a file whole or not at all: output goes to a draft in the same folder, which is renamed at
# the end. Errors name the file that the user asked for, never the draft.

::eventbase::Need common precious

# Runs the body with a channel, in UTF-8, in the variable. The path - is the standard output.
proc ::eventbase::WriteFile {path channelVariable body} {
    upvar 1 $channelVariable channel
    set output [OpenOutput $path]
    set channel [lindex $output 0]
    if {[catch {uplevel 1 $body} result options] != 1} {
        KeepOutput $output
    } else {
        DiscardOutput $output
        if {$path ne "-" && [string match "error * \"[lindex $output 0]\": *" $result]} {
            NameInErrors writing $path {return -options $options $result}
        }
    }
    dict incr options -level
    return -options $options $result
}

# Fails as WriteFile would, and changes nothing.
proc ::eventbase::TryOutput {path {headings {}}} {
    # Opening and closing a pipe would give its reader an end of file.
    if {[IsStream $path] && ![file isdirectory [LiteralPath $path]]} return
    set output [OpenOutput $path $headings]
    try {
        NameInErrors writing $path {
            puts [lindex $output 0] ""
            flush [lindex $output 0]
        }
    } finally {
        DiscardOutput $output
    }
}

# A device or a pipe cannot be replaced, and is only added to.
proc ::eventbase::IsStream {path} {
    set path [LiteralPath $path]
    expr {$path eq "-" || [file exists $path] && ![file isfile $path]
        || [regexp {^/(dev|proc)/(std|fd|self)} $path]}
}

proc ::eventbase::DraftBeside {path} {
    file join [file dirname $path] .eventbase-[pid]-[clock microseconds]
}

# For `export`. A request is a list of the path, the value of -fields, and for what cannot be
# written in one pass, its noun.
proc ::eventbase::OpenExport {request} {
    lassign $request path headings noun
    if {$noun ne "" && [IsStream $path]} {
        throw {EVENTBASE VALUE file} "a $noun can only be written to a regular file, and\
            \"$path\" is none"
    }
    OpenOutput $path $headings
}

# Returns the channel, the path that was asked for, the draft, the file that the draft will replace,
# and the ticket for ForgetDraft.
proc ::eventbase::OpenOutput {path {headings {}}} {
    if {$path eq "-"} {
        return [list stdout $path]
    }
    if {[IsStream $path]} {
        set output [list [NameInErrors writing $path {OpenFile $path a}] $path]
    } else {
        RefusePrecious $path $headings
        set target [RealPath $path]
        set draft [DraftBeside $target]
        NameInErrors writing $path {
            try {close [open $target WRONLY]} trap {POSIX ENOENT} {} {}
            lassign [OpenDraft $draft] channel ticket
        }
        set output [list $channel $path $draft $target $ticket]
        catch {file attributes $draft -permissions [file attributes $target -permissions]}
    }
    fconfigure [lindex $output 0] -encoding utf-8 -translation lf
    return $output
}

proc ::eventbase::KeepOutput {output} {
    lassign $output channel path draft target
    try {
        NameInErrors writing $path {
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
    lassign $output channel path draft - ticket
    if {$path ne "-"} {
        catch {close $channel}
    }
    if {$draft ne ""} {
        try {file delete -- $draft} finally {ForgetDraft $ticket}
    }
}
