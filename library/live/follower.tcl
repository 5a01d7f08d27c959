# Reads a file as it grows. feeder.tcl describes the sink.
#
# The file is open only for a turn, as on Windows its writer could otherwise not replace it. It is
# known to be the same file by its inode number, and by the last bytes that were read, which must
# still be in their place.

namespace eval ::eventbase::live {
    variable pollMilliseconds 100
    variable comparedBytes 4096
}

oo::class create ::eventbase::live::Follower {
    superclass ::eventbase::live::Paced
    variable name path replaces timeout sink channel log offset size latest inode grewAt isOver

    constructor {file options} {
        next
        set name $file
        set path [file normalize [::eventbase::LiteralPath $file]]
        set replaces [dict get $options -replace]
        set timeout [Timeout [dict get $options -timeout]]
        set grewAt [clock milliseconds]
        lassign {0 0 0} log offset size latest
        if {[file exists $path] && ![file isfile $path]} {
            throw {EVENTBASE VALUE file} "\"$file\" cannot be followed, as it is not a plain file;\
                a CTF trace can only be loaded, and a pipe or a device loaded or received"
        } elseif {!$replaces || [file exists $path] || ![file isdirectory [file dirname $path]]} {
            close [::eventbase::OpenFile $file rb]
        }
    }

    method start {givenSink} {
        set sink $givenSink
        my After 0 Turn
    }

    method uploads {} {}
    method holdsLog {log} {}

    method progress {} {
        list $offset $size
    }

    # Reads up to where the file ends now.
    method stop {} {
        if {[catch {file size $path} end]} {
            set end 0
        }
        while {!$isOver && ![my Look] && $offset < $end} {}
        if {!$isOver} {
            my End ""
        }
    }

    method Turn {} {
        set isAtEnd [my Look]
        if {$isOver} {
        } elseif {!$isAtEnd} {
            my AfterOthers Turn
        } elseif {$timeout > 0 && [clock milliseconds] - $grewAt >= $timeout} {
            my End ""
        } else {
            my After idle After $::eventbase::live::pollMilliseconds Turn
        }
        if {[namespace which $sink] ne ""} {
            $sink rest
        }
    }

    # Says whether the file has been read to its present end.
    method Look {} {
        try {
            set channel [open $path rb]
            try {
                chan configure $channel -buffersize $::eventbase::live::pieceSize
                file stat $path status
                set size $status(size)
                if {$offset == 0} {
                    set inode $status(ino)
                }
                seek $channel [expr {$offset - [string length $latest]}]
                if {$status(ino) == $inode && [read $channel [string length $latest]] eq $latest} {
                    return [my ReadForATurn]
                }
            } finally {
                close $channel
            }
            my Lose "the file was truncated or replaced"
        } trap POSIX {- details} {
            my Lose "the file cannot be read ([lindex [dict get $details -errorcode] 2])"
        }
        return 1
    }

    method ReadPiece {} {
        set bytes [read $channel $::eventbase::live::pieceSize]
        if {[string length $bytes] == 0} {
            return 0
        }
        set last [expr {$::eventbase::live::comparedBytes - 1}]
        append latest [string range $bytes end-$last end]
        set latest [string range $latest end-$last end]
        set grewAt [clock milliseconds]
        if {[incr offset [string length $bytes]] == [string length $bytes]} {
            $sink begin [incr log] $name
        }
        if {!$isOver && ![$sink take $log $bytes] && !$isOver && !$replaces} {
            my End ""
        }
        return 1
    }

    method Lose {problem} {
        if {!$replaces} {
            my End $problem
        } elseif {$offset > 0} {
            lassign {0} offset latest
            $sink end $log $problem
        }
    }

    method End {problem} {
        if {$offset == 0} {
            $sink begin [incr log] $name
        }
        if {!$isOver} {
            my Cease
            $sink end $log $problem
        }
    }
}
