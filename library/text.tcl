# Reads the text files that users write, however their editors saved them.

::eventbase::Need common

namespace eval ::eventbase {
    variable mostTextBytes [expr {16 << 20}]
}

# Returns a file's text, with newlines for all line ends and no byte order mark.
proc ::eventbase::ReadText {path} {
    variable mostTextBytes
    set channel [OpenFile $path rb]
    try {
        set bytes [NameInErrors reading $path {read $channel [expr {$mostTextBytes + 1}]}]
    } finally {
        close $channel
    }
    if {[string length $bytes] > $mostTextBytes} {
        throw {EVENTBASE LIMIT text} \
            "$path: the file is larger than [expr {$mostTextBytes >> 20}] MiB"
    }
    set text [DecodeText $bytes]
    # Unlike `string index`, matching does not convert the whole text to another form.
    if {[string match \ufeff* $text]} {
        set text [string range $text 1 end]
    }
    # DOS editors end a file with Ctrl-Z.
    if {[string match *\x1a $text]} {
        set text [string range $text 0 end-1]
    }
    if {[string match *\r* $text]} {
        set text [string map {\r\n \n \r \n} $text]
    }
    return $text
}

# Without a byte order mark, the zeros beside a first ASCII character give UTF-16 and UTF-32 away.
proc ::eventbase::DecodeText {bytes} {
    switch -glob -- x[binary encode hex [string range $bytes 0 3]] {
        xfffe0000 - x??000000 {return [DecodeUnits $bytes utf-32le]}
        x0000feff - x000000?? {return [DecodeUnits $bytes utf-32be]}
        xfffe* - x??00*       {return [DecodeUnits $bytes utf-16le]}
        xfeff* - x00*         {return [DecodeUnits $bytes utf-16be]}
    }
    if {![catch {encoding convertfrom utf-8 $bytes} text]
            && [encoding convertto utf-8 $text] eq $bytes} {
        return $text
    }
    if {[string range $bytes 0 2] eq "\xef\xbb\xbf"} {
        set bytes [string range $bytes 3 end]
    }
    if {[catch {encoding convertfrom cp1252 $bytes} text]} {
        set text [encoding convertfrom iso8859-1 $bytes]
    }
    return $text
}

# Tcl 8.6 lacks these encodings, so there the text is decoded in pieces: a list of all the code
# units of a large file would be many times the file's size.
proc ::eventbase::DecodeUnits {bytes encoding} {
    if {[package vsatisfies [package provide Tcl] 9-]} {
        return [encoding convertfrom -profile replace $encoding $bytes]
    }
    set unitFormat [dict get {utf-32le iu* utf-32be Iu* utf-16le su* utf-16be Su*} $encoding]
    set text ""
    for {set at 0} {$at < [string length $bytes]} {incr at 65536} {
        binary scan [string range $bytes $at $at+65535] $unitFormat units
        append text [format [string repeat %c [llength $units]] {*}$units]
    }
    return $text
}
