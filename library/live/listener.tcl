# Listens on a port, and makes an Upload of each connection. feeder.tcl describes the sink.

namespace eval ::eventbase::live {
    variable listenerDefaults {
        -address 127.0.0.1  -port 6164  -save {}
        -connections 16  -maxbytes 1G  -timeout 3600  -uploads 1000  -nostrays 0
    }

    # The most connections that a stop accepts, as peers may go on connecting. No system queues
    # more.
    variable mostWaiting 4096

    # A stray, which sends what is no log, does not count towards -uploads, but may cost a file.
    variable mostStrays 100
}

oo::class create ::eventbase::live::Listener {
    variable settings sink server port connections uploads logCount strayCount watcher

    constructor {options} {
        namespace path [list {*}[namespace path] ::eventbase::live]
        lassign {0 0} logCount strayCount sink server connections uploads watcher
        set settings [dict create \
            save [SavePath [dict get $options -save]] \
            replaces [::eventbase::Get $options -replace 0] \
            refusesStrays [dict get $options -nostrays] \
            connections [Number "number of connections" [dict get $options -connections] 1 1000] \
            uploads [Number "number of uploads" [dict get $options -uploads] 1 1000000] \
            maxBytes [Size [dict get $options -maxbytes]] \
            timeout [Timeout [dict get $options -timeout]]]
        my Open [dict get $options -address] [Number port [dict get $options -port] 0 65535]
    }

    # What has arrived is still saved.
    destructor {
        my EndAll abandon
    }

    # To Tcl, an empty address may mean all addresses.
    method Open {address wantedPort} {
        if {$address eq ""} {
            throw {EVENTBASE VALUE address} "the address is empty: 0.0.0.0 stands for all"
        }
        try {
            set server [socket -server [list [namespace which my] Accept] -myaddr $address \
                $wantedPort]
        } on error {message details} {
            throw [dict get $details -errorcode] \
                "cannot listen on $address, port $wantedPort: [regsub {^[^:]*: } $message {}]"
        }
        set port [lindex [chan configure $server -sockname] 2]
    }

    method Close {} {
        if {$server ne ""} {
            close $server
        }
        set server ""
    }

    method start {givenSink} {
        set sink $givenSink
    }

    method port {} {
        return $port
    }

    # From each upload to its row of eventbase::uploads.
    method uploads {} {
        return $uploads
    }

    # The command is called with the row of each upload that ends, even while the listener is
    # destroyed.
    method watch {command} {
        set watcher $command
    }

    # A further upload would have nowhere to go.
    method holdsLog {upload} {
        if {[dict get $settings save] eq "" && ![dict get $settings replaces]} {
            my Close
            foreach other [lsearch -all -inline -not -exact $connections $upload] {
                $other destroy
            }
        }
    }

    method stop {} {
        my EndAll stop
    }

    # Also ends the connections that are not yet accepted, whose targets may have sent a whole log.
    # Ending an upload can close the port, or destroy other uploads or this listener.
    method EndAll {how} {
        foreach upload $connections {
            if {[info object isa object $upload]} {
                $upload $how
            }
        }
        for {set left $::eventbase::live::mostWaiting} {$server ne ""} {incr left -1} {
            if {$left > 0 && [set waiting [::eventbase::AcceptWaiting $server]] ne ""} {
                [my NewUpload {*}$waiting] $how
            } else {
                my Close
            }
        }
    }

    method NewUpload {channel host} {
        lappend connections [Upload new $channel $host $settings [namespace which my] $sink]
        lindex $connections end
    }

    # A silent connection makes way for a new one, so that port scans cannot keep a target out.
    method Accept {channel host peerPort} {
        set most [dict get $settings connections]
        foreach upload [lrange $connections 0 end] {
            if {[llength $connections] >= $most && [$upload isSilent]} {
                $upload destroy
            }
        }
        if {[llength $connections] < $most} {
            my NewUpload $channel $host
        } else {
            close $channel
            $sink warn "a connection from $host was turned away, as the limit is $most at a time"
        }
    }

    # Uploads call the methods from here on.

    method RefusesStrays {} {
        expr {[dict get $settings refusesStrays] || $strayCount >= $::eventbase::live::mostStrays}
    }

    method Count {isLog} {
        if {!$isLog} {
            incr strayCount
        } elseif {[incr logCount] == [dict get $settings uploads]} {
            my Close
            foreach other $connections {
                if {![dict exists $uploads $other]} {
                    $other destroy
                }
            }
        }
    }

    method Describe {upload row} {
        dict set uploads $upload $row
        if {$watcher ne "" && ![dict get $row open]} {
            {*}$watcher $row
        }
    }

    method Forget {upload} {
        set connections [lsearch -all -inline -not -exact $connections $upload]
    }
}

# Says where it listens, and how a target gets there. An empty address is the default.
proc ::eventbase::live::Notice {address port optionName} {
    variable listenerDefaults
    set address [::eventbase::Either $address [dict get $listenerDefaults -address]]
    if {[regexp {^(127\.|::1$|localhost$)} $address]} {
        return "Listening on $address, port $port. No target can reach that: to open it to the\
            network, give $optionName 0.0.0.0."
    }
    return "Listening on $address, port $port. Whoever can reach that can upload."
}

proc ::eventbase::live::Number {what text least most} {
    if {![regexp {^[0-9]{1,9}$} $text] || [scan $text %d number] != 1
            || $number < $least || $number > $most} {
        throw {EVENTBASE VALUE number} "the $what must be from $least to $most, but is \"$text\""
    }
    return $number
}

proc ::eventbase::live::Size {text} {
    if {![regexp {^0*([1-9][0-9]*)([KMG]?)$} $text -> number unit]} {
        throw {EVENTBASE VALUE size} \
            "expected a number of bytes, such as 5000, 64K, 200M or 4G, but got \"$text\""
    }
    expr {$number << 10 * [lsearch -exact {{} K M G} $unit]}
}

# Finds out now, and not when the target has begun to send, whether there can be such a file.
proc ::eventbase::live::SavePath {file} {
    if {$file eq ""} return
    set path [file normalize [::eventbase::LiteralPath $file]]
    if {[file isdirectory $path]} {
        throw {EVENTBASE VALUE file} "\"$file\" is a folder: give the name of a file"
    }
    ::eventbase::NameInErrors writing $file {
        try {file type $path} trap {POSIX ENOENT} {} {}
        ::eventbase::TryOutput [::eventbase::DraftBeside $path]
    }
    return $path
}
