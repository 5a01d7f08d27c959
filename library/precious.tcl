# Recognizes, by content, the files that an output must never replace: logs, and files that users
# write by hand. Patterns are used and not the parsers, as a file with a typo is just as valuable.

::eventbase::Need common text

namespace eval ::eventbase::precious {
    namespace path ::eventbase

    variable headSize 65536

    # One line that matches is enough.
    variable telltales {
        {^(/\* CTF|\x1e)|^\s*(typealias\s|(trace|stream|event|clock)\s*\{)} "is a file of a trace"
        {^:[[:xdigit:]]{10,}\s*$}                     "is Intel HEX, as a dump may be"
        {^\s*wvEvent(\s|$)}                           "looks like event definitions"
        {^\s*\S+\s+[a-z]+\s+(\w+=\S|\\$)}             "looks like a mapping"
        {^\s*\S+\s+(ignore|idle|return|block|delay|sleep|proceed|delete|exit)\s*(#|$)}
                                                      "looks like a mapping"
        {^\s*\S+\s+(switch|interrupt(ed)?|suspend|dying|preemptive)\s*(#|$)}
                                                      "looks like a mapping"
        {^\s*[[:alpha:]]+\s.*[<>=\u2260\u2264\u2265]} "looks like rules"
        {(?i)^\s*(task|chain|system)\s+\S}            "looks like a timing model"
    }
}

# `headings` are those of the table that is to be written, if any.
proc ::eventbase::RefusePrecious {path {headings {}}} {
    if {[set reason [precious::Reason [LiteralPath $path] $headings]] ne ""} {
        throw {EVENTBASE VALUE file} "\"$path\" $reason, and would be overwritten"
    }
}

proc ::eventbase::IsTestReport {path} {
    regexp {^\s*(<[?!][^>]*>\s*)*<testsuites?[\s/>]} \
        [string trimleft [DecodeText [precious::Head $path]] \ufeff]
}

proc ::eventbase::precious::Head {path} {
    variable headSize
    set channel [OpenFile $path rb]
    try {
        NameInErrors reading $path {read $channel $headSize}
    } finally {
        close $channel
    }
}

# Why the file must stay, or nothing.
proc ::eventbase::precious::Reason {path headings} {
    if {![file isfile $path]} return
    # A log that is being written may still be empty, so its extension has to do.
    if {[regexp -nocase [format {%s(\.[0-9]+)?(\.gz)?$} [ExtensionPattern grow]] $path]} {
        return "is a log"
    }
    set head [Head $path]
    # Our own export to Perfetto starts so. A trace that Perfetto recorded is a log.
    if {[string match "\n\x15P\x01h\x01b\x0f\n\r\b\x01\x12\teventbase*" $head]} return
    # Our own database is known by its application_id.
    if {[string match "SQLite format 3\0*" $head] && [string range $head 68 71] eq "EvBs"} return
    set format [if {$head eq ""} {FormatOf [RealPath $path]} else {FormatOfBytes $head}]
    if {$format eq "gzip"} {
        return "is gzipped, as a log may be"
    } elseif {$format ni {"" undecided}} {
        return "is [dict get [Formats] $format fileNoun]"
    }
    if {[string match \x89PNG* $head]} return
    # A CTF stream need not have a magic number.
    if {[regexp {[\0-\x08\x0e-\x19]} $head]} {
        return "is not plain text, so it may be a log"
    }
    ReasonForText [string trimleft [DecodeText $head] \ufeff] $headings
}

proc ::eventbase::precious::ReasonForText {text headings} {
    variable telltales
    set text [string map {\r\n \n \r \n} $text]
    if {[IsOutput $text $headings]} return
    set statements [regsub -all -line {^\s*#.*} $text ""]
    foreach {pattern reason} $telltales {
        if {[regexp -line [string map {\\s {[ \t\u00a0]}} $pattern] $statements]} {
            return $reason
        }
    }
    if {![regexp -line {\S.*} $statements first]} {
        return [expr {$statements eq $text ? "" : "holds comments, as a file of rules may"}]
    }
    if {[regexp -nocase {^"?([\w.+@-]+/)*(0x[[:xdigit:]]+|[0-9]+)"?[\s,;:=]+\S|^sep=.$} $first]
            || [regexp -nocase {\m(id|object)\M} $first]
            && [regexp -nocase {\m(name|label)\M} $first]} {
        return "looks like labels"
    }
}

# Whether the text looks like our own output: markup, JSON, or a table of events. A table of just
# objects and names could be a labels file, so it counts only if it has exactly `headings`.
proc ::eventbase::precious::IsOutput {text headings} {
    if {[regexp {^(<[!?[:alpha:]]|\[\n|\{")} $text]} {
        return 1
    }
    regexp {^[^\n]*} $text line
    set words [regexp -all -inline {[^\s,]+} $line]
    expr {[llength $headings] > 0 && $words eq [lrange $headings 0 end]
        || ([lindex $words 0] in {time ns seq} || "params" in $words
            || [regexp {\m(time|ns|seq)\M} $line] && ![regexp -nocase {\m(id|label)\M} $line])
        && [regexp {^[\w ,]+$} $line]}
}
