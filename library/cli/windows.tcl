# What the command does differently on Windows.

# Files and pipes get the same bytes as on Linux. Bars and units stay ASCII there, as `more` and
# PowerShell read a pipe in another encoding, unless a UTF-8 locale is set, as in Git's bash.
proc ::eventbase::cli::SetUpWindows {} {
    Use locale
    variable hasUnicode [expr {[IsTerminal stdout] || [regexp -nocase {utf-?8} [Locale]]}]
    variable program
    set program [regsub -nocase {\.exe$} [string map {/ \\} $program] ""]
    foreach {channel translation} {stdin auto stdout lf stderr lf} {
        if {![IsTerminal $channel]} {
            catch {chan configure $channel -encoding utf-8 -translation $translation}
        }
    }
}

# Quotes for cmd.exe. %, ! and $, which cmd or PowerShell would expand, go outside the quotes, so
# that no variable name can follow. Unprintable characters and PowerShell's own quotes become "?".
proc ::eventbase::cli::QuoteForCmd {word} {
    if {[string is wordchar -strict [string map {- _ / _ \\ _ . _ : _} $word]]} {
        return $word
    }
    set word [join [lmap character [split $word ""] {
        expr {[Printable $character] eq $character ? $character : "?"}
    }] ""]
    regsub -all {[`\u201c-\u201e]} $word ? word
    # Backslashes must be doubled before a quote, and only there.
    regsub -all {(\\+)(["%!$]|$)} $word {\1\1\2} word
    regsub -all {[%!$]+} [string map {\" \"\"} $word] {"&"} word
    return \"$word\"
}
