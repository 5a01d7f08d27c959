# One conversion of C's printf, as a user gives it: checked, and rebuilt for Tcl's format.

namespace eval ::eventbase::cli {
    variable conversionLetters {integer diuxXo real feEgG text s}
}

# Returns a dict: flags, width, precision, size and letter. `kind` is integer, real or text.
proc ::eventbase::cli::ParseConversion {format kind column} {
    variable conversionLetters
    set letters [dict get $conversionLetters $kind]
    set pattern {^%([-+ #0]{0,5})([1-9][0-9]{0,2})?(\.[0-9]{0,2})?(hh?|ll?|[jzL])?([a-zA-Z])$}
    if {![regexp $pattern $format -> flags width precision size letter]
            || [string first $letter $letters] < 0} {
        Mistake "bad format \"$format\" for $column: must be %, any flags, a width below 1000, a\
            precision below 100, and then [Choices [split $letters {}]]"
    }
    dict create flags $flags width $width precision $precision size $size letter $letter
}

# Pads a text to the conversion's width, with the conversion's alignment.
proc ::eventbase::cli::Padded {conversion text} {
    dict with conversion {}
    format %[expr {[string first - $flags] < 0 ? "" : "-"}]${width}s $text
}

# Returns the text of a command substitution that formats a variable, or gives - if that is empty.
proc ::eventbase::cli::ConversionScript {conversion variable} {
    dict with conversion {}
    set value \$$variable
    if {$letter eq "s"} {
        set value "\[Printable $value\]"
        set flags [expr {[string first - $flags] < 0 ? "" : "-"}]
    } elseif {[string first $letter diuxXo] >= 0} {
        set bits [Get {hh 8 h 16 "" 32} $size 64]
        set half [expr {$letter in {d i} ? 1 << $bits - 1 : 0}]
        set value "\[expr {(($value + $half) & [expr {(1 << $bits) - 1}]) - $half}\]"
        set letter ll[string map {i d u d} $letter]
    }
    set formatted "[list format %$flags$width$precision$letter] $value"
    # C gives a zero no 0x, where Tcl does.
    if {[string first # $flags] >= 0 && $letter in {llx llX}} {
        set plain [format %[string map {# ""} $flags]$width$precision$letter 0]
        set formatted "if {\$$variable == 0} {[list string cat $plain]} else {$formatted}"
    }
    return "\[if {\$$variable eq {}} {[list string cat [Padded $conversion -]]} else {$formatted}\]"
}
