# What the command line says of `findings` alone. See cli/analyses.tcl.

proc ::eventbase::analyses::findings::Print {options base request kinds rows} {
    if {[dict keys [GroupBy kind $rows]] eq "caveat" && ![dict exists $request -kind]} {
        PrintLine [::eventbase::findings::AllClear $base $rows]
        puts ""
    }

    # A limit hides no caveat.
    set view [TableView $options $kinds]
    set shown [table::Arranged $view $kinds $rows]
    lappend shown {*}[Without [Having kind caveat $rows] {*}$shown]
    set blank ""
    foreach row $shown {
        dict with row {}
        puts "$blank[Printable [join [NonEmpty [list $kind "severity $severity" $context]] {, }]]"
        PrintWrapped $text "  " "  "
        puts "      [Printable $command]"
        set blank \n
    }
    table::NoteRowsLeftOut $view [llength $shown] [llength $rows]
}

proc ::eventbase::analyses::findings::Unsaid {rows caveats} {
    set said [join [Column text [Having kind caveat $rows]]]
    lmap caveat $caveats {
        if {[string first [CaveatText $caveat] $said] >= 0} continue
        set caveat
    }
}

proc ::eventbase::analyses::findings::NoRows {} {
    return "Nothing stands out."
}

proc ::eventbase::analyses::findings::MainFigure {} {
    return severity
}
