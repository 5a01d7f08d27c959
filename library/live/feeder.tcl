# Keeps a live base: takes its source's bytes, and tells the script. A feeder is destroyed with its
# base, and then destroys its source.
#
# A source calls its sink as below, where `log` is whatever tells its logs apart. Any call may run a
# script that destroys the source, but only `rest` runs the user's -command.
#
#   begin log name     the first bytes have come
#   take log bytes     says whether the sink has a use for more
#   end log problem    the problem is empty, or says why bytes are missing
#   warn message       about what is no log, such as a connection that was turned away
#   rest               the source is done for now
#
# In turn the source hears `holdsLog log`, when the base has what starts like a log.

namespace eval ::eventbase::live {
    # Enough to tell a log from whatever else may knock at a port.
    variable headSize 16
}

# The state goes from unused to reading, then perhaps to sated, when the reader wants no more, and
# to ended. It is replacing while it makes the next base, and gone at last.
oo::class create ::eventbase::live::Feeder {
    variable source options loadOptions feed state log taken names heads news isTelling pending
    variable backlog

    constructor {givenSource namespace root givenOptions givenLoadOptions} {
        lassign [list $givenOptions $givenLoadOptions] options loadOptions
        lassign {unused 0 0} state isTelling taken source log names heads news pending
        my NewBase $namespace $root
        set source $givenSource
        $source start [self]
    }

    destructor {
        set state gone
        after cancel $pending
        if {$source ne ""} {
            $source destroy
        }
    }

    method NewBase {namespace root} {
        set next [namespace current]::feed[info cmdcount]
        namespace eval $namespace [list ::eventbase::Feed $next $root {*}$loadOptions]
        set feed $next
        set backlog {}
        trace add command $feed delete [list [namespace which my] BaseDeleted]
    }

    method BaseDeleted {args} {
        if {$state ni {replacing gone}} {
            my destroy
        }
    }

    method base {} {
        $feed base
    }

    method source {} {
        return $source
    }

    method uploads {} {
        dict values [dict map {upload row} [$source uploads] {
            dict replace $row inBase [expr {$upload eq $log}]
        }]
    }

    method stop {} {
        $source stop
        if {$state ne "gone"} {
            my TakeBacklog
        }
        if {$state eq "unused"} {
            my begin none "the upload"
            my end none "nothing was received"
        }
        if {$state ne "gone"} {
            after cancel $pending
            set pending [after 0 [list [self] rest]]
        }
    }

    # A later log waits until its head shows what it is.
    method begin {newLog name} {
        dict set names $newLog $name
        if {$state eq "unused"} {
            my Start $newLog
        } else {
            dict set heads $newLog ""
        }
    }

    method Start {newLog} {
        lassign [list $newLog reading 0] log state taken
        $feed name [dict get $names $log]
    }

    # A real log replaces an upload that was no log at all, even without -replace.
    method Consider {newLog} {
        set head [dict get $heads $newLog]
        dict unset heads $newLog
        if {![::eventbase::live::StartsLikeLog $head]} {
            my warn "[dict get $names $newLog]: this is no log"
        } elseif {([dict get $options -replace] || $taken < $::eventbase::live::headSize
                || $state ne "reading" && [my TakeBacklog] && [[my base] events] == 0)
                && [my Replace]} {
            my Start $newLog
            return [my take $newLog $head]
        }
        return 0
    }

    method Replace {} {
        lassign [list $state replacing] former state
        try {
            my NewBase :: [my base]
        } on error {message details} {
            ::eventbase::live::Complain $message $details
            set state $former
            if {[namespace which $feed] eq ""} {
                my destroy
            }
            return 0
        }
        return 1
    }

    method take {someLog bytes} {
        set headSize $::eventbase::live::headSize
        if {[dict exists $heads $someLog]} {
            dict append heads $someLog $bytes
            set head [dict get $heads $someLog]
            return [expr {[string length $head] < $headSize
                || [::eventbase::live::Verdict $head] eq "undecided" || [my Consider $someLog]}]
        } elseif {$someLog ne $log || $state ne "reading"} {
            return 0
        }
        my Note data
        set hadHead [expr {$taken >= $headSize}]
        incr taken [string length $bytes]
        set wantsMore [my Feed push $bytes]
        if {$state ne "reading"} {
            return 0
        } elseif {!$wantsMore} {
            set state sated
        }
        if {!$hadHead && $taken >= $headSize && ($wantsMore || [[my base] events] > 0)} {
            $source holdsLog $log
        }
        return $wantsMore
    }

    # The script hears `end` only once the base will grow no more.
    method end {someLog problem} {
        set name [dict get $names $someLog]
        set file [::eventbase::Get [::eventbase::Get [$source uploads] $someLog] file]
        dict unset names $someLog
        dict unset heads $someLog
        if {$someLog eq $log} {
            set state ended
            my Note end
            my Feed finish $problem
        } else {
            if {$state eq "ended"} {
                my Note end
            }
            if {$problem ne ""} {
                my warn "$name: $problem"
            }
        }
        if {$problem ne "" && $file ne "" && $state ne "gone"} {
            my warn "$file: an uncompressed log that breaks off between two records looks whole\
                when it is loaded again"
        }
    }

    # The base must not grow under a question whose -progress script has entered the event loop.
    method Feed {args} {
        if {![my TakeSomeBacklog] || [$feed isPinned]} {
            lappend backlog $args
            return 1
        }
        my Grow $args
    }

    # Says whether the base is still there, and has all that was held back.
    method TakeBacklog {{deadline Inf}} {
        while {$state ne "gone" && [llength $backlog] > 0 && ![$feed isPinned]
                && [clock milliseconds] < $deadline} {
            set backlog [lassign $backlog words]
            my Grow $words
        }
        expr {$state ne "gone" && [llength $backlog] == 0}
    }

    # Much may have come during a long question, and the event loop must not wait for all of it.
    method TakeSomeBacklog {} {
        my TakeBacklog [expr {[clock milliseconds] + $::eventbase::live::turnMilliseconds}]
    }

    method Grow {words} {
        try {$feed {*}$words} finally {incr ::eventbase::growths}
    }

    method warn {message} {
        if {"-quiet" ni $loadOptions} {
            catch {puts stderr "warning: $message"}
        }
    }

    method Note {word} {
        if {[lindex $news end] ne $word} {
            lappend news $word
        }
    }

    # The script is not called again while it runs, although it may let the base grow.
    method rest {} {
        if {![my TakeSomeBacklog] && $state ne "gone"} {
            after cancel $pending
            set pending [after 10 [list [self] rest]]
            return
        }
        if {$isTelling} return
        set isTelling 1
        while {$state ne "gone" && [llength $news] > 0} {
            set news [lassign $news word]
            set script [dict get $options -command]
            if {$script ne "" && [catch {uplevel #0 "$script $word"} message details] == 1} {
                ::eventbase::live::Complain $message $details
            }
        }
        set isTelling 0
    }
}

# Damage after a log's magic number does not count against it.
proc ::eventbase::live::StartsLikeLog {bytes} {
    variable headSize
    set length [expr {[Verdict $bytes] eq "log" ? $headSize : 4096}]
    ::eventbase::Feed ::eventbase::live::trialFeed ::eventbase::live::trial -quiet
    try {
        trialFeed push [string range $bytes 0 $length-1]
    } finally {
        trial destroy
    }
}

# Makes an error a background error, so that it does not interrupt the work at hand.
proc ::eventbase::live::Complain {message details} {
    after 0 [list return -options [dict replace $details -level 0] $message]
}
