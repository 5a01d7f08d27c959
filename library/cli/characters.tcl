# The rare case of ShellWord: a word that needs quoting.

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
