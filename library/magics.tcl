# Knows logs, recordings and the files of traces by their first bytes.

namespace eval ::eventbase {
    # The longest of the magics, in bytes.
    variable magicSize 8

    # From the first bytes, in hex, to what the file is. Those of a .wvr log hold its revision.
    variable magics {
        0004b[01]*       "is a log"
        0400??????b[01]* "is a log"
        0004cdcd*        "is a log"
        0400????cdcd*    "is a log"
        454243414c4c530a "is a recording"
        c11ffcc1*        "is a file of a trace"
        c1fc1fc1*        "is a file of a trace"
        c1f1dcc1*        "is a file of a trace"
        571dd175*        "is a file of a trace"
        75d11d57*        "is a file of a trace"
        1f8b*            "is gzipped, as a log may be"
    }
}

# Words that follow the name of a file that starts with these bytes, or nothing if it has no magic.
proc ::eventbase::KindByMagic {bytes} {
    variable magics
    variable magicSize
    set start [binary encode hex [string range $bytes 0 $magicSize-1]]
    foreach {pattern kind} $magics {
        if {[string match $pattern $start]} {
            return $kind
        }
    }
}
