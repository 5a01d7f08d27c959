# Arguments and file names on Unix, where they are bytes and nearly always UTF-8.

proc ::eventbase::cli::Locale {} {
    foreach name {LC_ALL LC_CTYPE LANG} {
        if {[info exists ::env($name)] && $::env($name) ne ""} {
            return $::env($name)
        }
    }
}

# Decodes names as UTF-8, in a way that preserves invalid bytes, even in the C locale, which Tcl
# takes for Latin-1. Bars and units stay ASCII there. Returns the arguments, decoded again.
proc ::eventbase::cli::AssumeUtf8 {arguments} {
    set variables {::eventbase::library ::eventbase::folders ::eventbase::cli::program}
    set values [lmap name $variables {encoding convertto [set $name]}]
    set arguments [ArgumentBytes $arguments]
    KeepBytesOfNames
    lassign [lmap bytes $values {encoding convertfrom $bytes}] {*}$variables
    foreach channel {stdin stdout stderr} {
        catch {chan configure $channel -encoding utf-8}
    }
    lmap bytes $arguments {encoding convertfrom $bytes}
}

# The arguments' raw bytes. tclsh's decoding loses which bytes were invalid UTF-8, so /proc is read.
proc ::eventbase::cli::ArgumentBytes {arguments} {
    if {[string is ascii $arguments] || $arguments ne $::argv
            || [catch {open /proc/self/cmdline rb} channel]} {
        return [lmap word $arguments {encoding convertto $word}]
    }
    try {
        lrange [split [read $channel] \0] end-[llength $arguments] end-1
    } finally {
        close $channel
    }
}
