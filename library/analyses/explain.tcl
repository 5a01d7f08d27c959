# What the command line says of `explain` alone. See cli/analyses.tcl.

proc ::eventbase::analyses::explain::Print {options base request kinds rows} {
    set row [lindex $rows 0]
    dict with row {}
    PrintLine [JobHeading $base $request $start $end]
    puts ""
    PrintTable $options $kinds $rows \
        [Without [MainColumns explain $kinds $rows] {*}[if {$typical eq ""} {list typical excess}]]
}
