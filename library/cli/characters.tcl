# The rare cases of Width and ShellWord: wide or combining characters, and words that need quoting.

proc ::eventbase::cli::CountCells {text} {
    set width 0
    foreach character [split $text ""] {
        scan $character %c code
        incr width [expr {
            ($code >= 0x300 && $code < 0x370) || ($code >= 0x200b && $code <= 0x200d) ? 0 :
            ($code >= 0x2e80 && $code < 0xa4d0) || ($code >= 0xac00 && $code < 0xd7a4)
                || ($code >= 0xff00 && $code <= 0xff60) || $code >= 0x1f300 ? 2 : 1
        }]
    }
    return $width
}

proc ::eventbase::cli::QuoteForShell {word} {
    if {$::tcl_platform(platform) eq "windows"} {
        Use windows
        return [QuoteForCmd $word]
    }
    if {[Printable $word] eq $word} {
        return '[string map {' '\\''} $word]'
    }
    # No control character may reach the terminal, so the shell's printf generates them.
    set encoding [expr {[encoding system] eq "utf-8-bytes" ? "utf-8-bytes" : "utf-8"}]
    binary scan [encoding convertto $encoding $word] cu* bytes
    return "\"\$(printf '[join [lmap byte $bytes {format \\%03o $byte}] {}]')\""
}
