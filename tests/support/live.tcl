# For the tests of live logs. The base is eb, and every listener is on loopback, with a free port.

namespace eval live {
    variable port
    variable calls {}
    variable errors {}

    # How other protocols open. The last two start with the id of a log's first record.
    variable strays [dict create text "hello\n" {*}[dict map {name hex} {
        tls    16030100c8010000c40303a1b2c3d4e5f60718293a4b5c6d7e8f90
        rdp    030000130ee000000000000100080003000000
        socks  050100
        zeros  0000000000000000000000000000000000000000
        big    000470696e67000470696e67
        little 0400000070696e67
    } {binary decode hex $hex}]]

    interp bgerror {} {apply {{message details} {
        lappend ::live::errors [list [lrange [dict get $details -errorcode] 0 1] $message]
    }}}
}

proc live::Hear {word} {
    lappend ::live::calls $word
}

# Starts afresh, with an empty folder `up` for the uploads.
proc live::reset {} {
    variable calls {}
    variable errors {}
    catch {eb destroy}
    file delete -force [scratch::path up]
    file mkdir [scratch::path up]
}

proc live::receive {args} {
    reset
    variable port [eventbase::receive ::eb -port 0 -quiet -command live::Hear {*}$args]
}

# The same, saving to up/run.wvr.
proc live::save {args} {
    receive -save [scratch::path up run.wvr] {*}$args
}

proc live::follow {path args} {
    reset
    eventbase::follow $path ::eb -quiet -command live::Hear {*}$args
}

# A dict from the name of each file in `up` to its bytes.
proc live::saved {} {
    concat {*}[lmap path [lsort [glob -nocomplain -directory [scratch::path up] * .?*]] {
        if {[file isdirectory $path]} continue
        list [file tail $path] [scratch::read $path]
    }]
}

proc live::connect {} {
    variable port
    set socket [socket 127.0.0.1 $port]
    chan configure $socket -translation binary -buffering none -blocking 0
    return $socket
}

# Runs the event loop until the condition holds. A background error is a failure, unless the
# condition has asked for it.
proc live::waitFor {condition} {
    variable errors
    set deadline [expr {[clock seconds] + 120}]
    while {![uplevel 1 [list expr $condition]]} {
        check::equal $errors {} "background errors"
        if {[clock seconds] > $deadline} {
            error "{$condition} never came to hold"
        }
        after 1 {set ::live::tick 1}
        vwait ::live::tick
    }
}

proc live::ends {} {
    llength [lsearch -all $::live::calls end]
}

proc live::waitForEnd {{count 1}} {
    waitFor {[ends] >= $count}
}

proc live::received {} {
    tcl::mathop::+ {*}[lmap row [eventbase::uploads ::eb] {dict get $row bytes}]
}

# Returns when the bytes have been taken, so that the next piece is one of its own.
proc live::send {socket bytes} {
    set total [expr {[received] + [string length $bytes]}]
    puts -nonewline $socket $bytes
    waitFor {[received] >= $total}
}

# A whole upload.
proc live::upload {bytes} {
    set ends [ends]
    set socket [connect]
    puts -nonewline $socket $bytes
    close $socket
    waitForEnd [incr ends]
}

# Tcl cannot reset a connection. The sender first waits until all its bytes are acknowledged.
proc live::sendAndReset {bytes} {
    variable port
    exec {*}[built::python] -c [join {
        "import fcntl, socket, struct, sys, termios"
        "peer = socket.create_connection(('127.0.0.1', int(sys.argv\[1\])))"
        "peer.sendall(open(sys.argv\[2\], 'rb').read())"
        "while any(fcntl.ioctl(peer, termios.TIOCOUTQ, bytes(4))): pass"
        "peer.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack('ii', 1, 0))"
        "peer.close()"
    } \n] $port [scratch::write reset.wvr $bytes]
}

proc live::isClosed {socket} {
    expr {[catch {read $socket}] || [eof $socket]}
}

proc live::append {path bytes} {
    set channel [open $path ab]
    puts -nonewline $channel $bytes
    close $channel
}

proc live::overwrite {path bytes} {
    set channel [open $path wb]
    puts -nonewline $channel $bytes
    close $channel
}

# Cuts bytes at random into about so many pieces, of which some are tiny.
proc live::pieces {bytes count} {
    set pieces {}
    for {set at 0} {$at < [string length $bytes]} {incr at $size} {
        set size [expr {1 + [random::below [random::pick \
            [list 7 [expr {4 * [string length $bytes] / $count}]]]]}]
        lappend pieces [string range $bytes $at [expr {$at + $size - 1}]]
    }
    return $pieces
}

# Fails unless the base says all that a load of the bytes does, and has the same commands.
proc live::checkSame {bytes args} {
    wvEventBaseLoad [scratch::write whole.wvr $bytes] ::whole -quiet {*}$args
    check::sameList [inspect::everything ::eb] [inspect::everything ::whole]
    check::equal [eb gaps] [whole gaps] gaps
    check::equal [lsort [info commands ::eb.*]] \
        [lsort [lmap name [whole names] {string cat ::eb. $name}]] commands
    whole destroy
}

# What is left that could hold on to a port, a file or the event loop.
proc live::remains {} {
    list [lsort [chan names]] [after info] [ebtest::liveAllocations] \
        [llength [info commands ::oo::Obj*]]
}
