# Gives the command line the units, widths and bars of ../table/, under names of its own.

::eventbase::Need table/text

namespace eval ::eventbase::cli {
    namespace import ::eventbase::table::*
    namespace upvar ::eventbase::table hasUnicode hasUnicode numericKinds numericKinds
}
