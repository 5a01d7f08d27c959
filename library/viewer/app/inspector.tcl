# Everything about the selected event.

namespace eval ::eventbase::viewer::inspector {
    variable text
}

proc ::eventbase::viewer::inspector::build {path} {
    variable text [text [ttk::frame $path].text -width 16 -height 8 -font TkDefaultFont -wrap word \
        -state disabled -borderwidth 0 -highlightthickness 0 -padx 6p -pady 4p -spacing1 1p \
        -tabs 66p -cursor ""]
    $text tag configure title -font TkHeadingFont
    $text tag configure value -lmargin2 66p
    bind $text <<ThemeChanged>> [namespace code reset]
    bind $text <<ContextMenu>> [namespace code {plots::offerFields %X %Y}]
    AddScrollbars $text y
    return $path
}

# Shows a large number in decimal and hex, with any label: it may be a count, an id or an address.
proc ::eventbase::viewer::inspector::Readable {value} {
    if {![regexp {^[1-9][0-9]{3,19}$} $value]} {
        return $value
    }
    string trim "$value  [format 0x%llx $value]  [if {$value < 2**64} {::eb label $value}]"
}

# A title, and a flat list of names and values.
proc ::eventbase::viewer::inspector::Facts {seq} {
    lassign [query::from $seq 1 {name time context state class cpu index params}] \
        name time context state class cpu index params
    set facts [list]
    dict for {key value} $params {
        lappend facts $key [Readable $value]
    }
    lappend facts {*}[expr {[ticks::areSteps] ? "Step [expr {entier($time)}]" : "Time $time"}] \
        Context "$context, event $index" \
        State [query::stateName $state [::eb.$context kind]] CPU $cpu
    if {$class ne ""} {
        lappend facts Class $class
    }
    list $name $facts
}

proc ::eventbase::viewer::inspector::reset {} {
    variable text
    $text configure -state normal
    $text delete 1.0 end
    $text tag configure name -foreground [theme::color muted]
    if {[HasLog] && [Timeline current] ne ""} {
        lassign [Facts [Timeline current]] title facts
        $text insert end $title title
        foreach {name value} $facts {
            $text insert end \n$name\t {name value} $value value
        }
        if {[dict size [plots::fieldsOfEvent]] > 0} {
            $text insert end "\nA right click here plots a field." name
        }
    } else {
        $text insert end "Click an event to inspect it." name
    }
    $text configure -state disabled
}
