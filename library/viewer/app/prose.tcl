# A text widget for sentences that are read and copied, but not edited.

namespace eval ::eventbase::viewer::prose {}

# Returns the text widget, which is in a new frame with its scrollbar.
proc ::eventbase::viewer::prose::build {path} {
    if {"EventbaseStrong" ni [font names]} {
        font create EventbaseStrong {*}[font configure TkDefaultFont] -weight bold
    }
    set text [text [ttk::frame $path].text -width 1 -height 1 -font TkDefaultFont -wrap word \
        -state disabled -borderwidth 0 -highlightthickness 0 -padx 0 -pady 0]
    $text tag configure line -lmargin1 6p -lmargin2 6p -rmargin 6p -spacing1 3p -spacing3 1p
    $text tag configure strong -font EventbaseStrong
    AddScrollbars $text y
    Recolor $text
    bind $text <<ThemeChanged>> [namespace code {Recolor %W}]
    bind $text <Button-1> {focus %W}
    return $text
}

proc ::eventbase::viewer::prose::Recolor {text} {
    $text tag configure line -lmargincolor [theme::color field]
    $text tag configure chosen -background [theme::color chosen] \
        -lmargincolor [theme::color chosen] -rmargincolor [theme::color chosen]
    foreach role {muted error caution} {
        $text tag configure $role -foreground [theme::color $role]
        $text tag configure ${role}Badge -background [theme::color $role] \
            -foreground [theme::color onAccent] -font EventbaseStrong
    }
    $text tag raise sel
}

# Each line is a list of pieces of text and their tags.
proc ::eventbase::viewer::prose::show {text lines} {
    $text configure -state normal
    $text delete 1.0 end
    foreach line $lines {
        $text insert end {*}$line \n [lindex $line end]
    }
    $text tag add line 1.0 end
    $text configure -state disabled
}

# The engine's text of a caveat as a sentence, which names a menu entry in place of an option.
proc ::eventbase::viewer::prose::caveat {text} {
    string map {"with -frequency." "in the File menu."} "Caveat: [ticks::worded $text]."
}
