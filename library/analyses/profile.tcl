# What the command line says of `profile` alone. See cli/analyses.tcl.

proc ::eventbase::analyses::profile::Findings {base rows} {
    set row [Greatest self $rows]
    dict with row {}
    set findings [list [Finding cost "Costliest function: [Printable $function] takes\
        [Readable duration $self] itself, in [Plural $calls call]." {profile "" --sort self}]]
    set open [tcl::mathop::+ {*}[lmap row $rows {dict get $row unfinished}]]
    if {$open > 0} {
        lappend findings [Finding cost "Unfinished: the log ends inside [Plural $open call]." \
            {profile "" --backtrace}]
    }
    return $findings
}
