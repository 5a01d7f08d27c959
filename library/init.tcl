# Sourced by the C library when it is loaded, with ::eventbase::library set to this folder.

namespace eval ::eventbase {
    variable sourced {}
    # Incremented when any live base grows. Timelines trace it.
    variable growths 0
}

# Sources scripts of this folder, once each.
proc ::eventbase::Need {args} {
    variable library
    variable sourced
    foreach name $args {
        if {$name ni $sourced} {
            uplevel #0 [list source -encoding utf-8 [file join $library $name.tcl]]
            lappend sourced $name
        }
    }
}

# Stands in for a procedure until its first call, so that loading the package stays quick.
proc ::eventbase::OnDemand {procedure script} {
    proc $procedure args "[list NeedFor $procedure $script]
        [list tailcall ::eventbase::$procedure] {*}\$args"
}

# Ctrl-C may stop a script that has replaced the stand-in, but has not defined all that it needs.
proc ::eventbase::NeedFor {procedure script} {
    try {
        Need $script
    } on error {message details} {
        OnDemand $procedure $script
        return -options $details $message
    }
}

eventbase::Need common database processors userevent
eventbase::OnDemand ReadText text
eventbase::OnDemand WriteFile output
eventbase::OnDemand OpenExport output
eventbase::OnDemand LoadProcessors boards
eventbase::OnDemand AlignmentCaveat boards
eventbase::OnDemand Check rules
eventbase::OnDemand Model model/declare
eventbase::OnDemand Timing model/timing
eventbase::OnDemand AnalyzeFindings findings/findings
eventbase::OnDemand Findings findings/findings
eventbase::OnDemand Why why/why
eventbase::OnDemand compare compare
eventbase::OnDemand receive live/commands
eventbase::OnDemand follow live/commands
eventbase::OnDemand stop live/commands
eventbase::OnDemand uploads live/commands
eventbase::OnDemand SqlSchema sql
eventbase::OnDemand table table/command
eventbase::OnDemand IsTable table/command
eventbase::OnDemand ExportPng viewer/png
