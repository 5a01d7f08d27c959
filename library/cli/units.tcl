# Gives the command line the units, widths and bars of ../table/, under names of its own.

::eventbase::Need table/text

namespace eval ::eventbase::cli {
    namespace upvar ::eventbase::table hasUnicode hasUnicode numericKinds numericKinds
}

# `namespace import` would read Tcl's whole index of commands, which slows the start.
apply {{args} {
    foreach name $args {
        interp alias {} ::eventbase::cli::$name {} ::eventbase::table::$name
    }
}} Aligned Bar Exact Printable PrintTabbed Readable ReadableDuration Screen TabbedLine \
    TrimZeros Width
