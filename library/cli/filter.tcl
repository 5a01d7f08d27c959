# Translates the command line's `window` and `events` options into the options of a query.

proc ::eventbase::cli::Filter {options} {
    set filter {}
    dict for {option value} $options {
        switch -- $option {
            --from - --to - --object - --cpu {}
            --context - --type - --class     {set value [Names $options $option]}
            --where                          {set value [concat {*}[lmap test $value {Test $test}]]}
            default                          continue
        }
        lappend filter [string range $option 1 end] $value
    }
    return $filter
}

proc ::eventbase::cli::ExportArguments {options} {
    set arguments [Filter $options]
    if {[Names $options --columns] ni {"" all}} {
        lappend arguments -fields [Names $options --columns]
    }
    if {[dict exists $options --limit]} {
        lappend arguments -limit [dict get $options --limit]
    }
    return $arguments
}

# Parses a --where value: a list of triples as in Tcl, or one test with any spacing.
proc ::eventbase::cli::Test {text} {
    if {[string is list $text] && [llength $text] > 0 && [llength $text] % 3 == 0} {
        return [concat {*}[lmap {field op value} $text {Comparison $field $op $value}]]
    }
    if {![regexp {^ *([^ =!<>&]+) *([=!<>]=|[<>&=]| glob ) *(.+)$} $text -> field op value]} {
        Mistake "--where needs a field, a comparison and a value, such as 'priority < 100',\
            but got \"$text\""
    }
    Comparison $field [string trim $op] [string trim $value]
}

proc ::eventbase::cli::Comparison {field op value} {
    list $field [expr {$op eq "=" ? "==" : $op}] $value
}
