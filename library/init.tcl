# Sourced by the C library when it is loaded, with ::eventbase::library set to this folder.

apply {{} {
    foreach name {text database userevent} {
        source -encoding utf-8 [file join $::eventbase::library $name.tcl]
    }
} ::}
