# What the command line says of `wakeups` alone. See cli/analyses.tcl.

# On other kernels, the latency of `jobs` says the same.
proc ::eventbase::analyses::wakeups::IsTelling {base} {
    IsLinux $base
}

# An ordinary thread is meant to wait its turn, so it counts only where there is no real-time one.
proc ::eventbase::analyses::wakeups::Findings {base rows} {
    set leastTelling 0.001
    set realTime [lmap row $rows {
        if {[Either [dict get $row priority] 100] >= 100} continue
        set row
    }]
    set row [Greatest latencyMax [Either $realTime $rows]]
    if {[Get $row latencyMax 0] < $leastTelling} return
    dict with row {}
    set title "Slowest wake-up[expr {$realTime eq "" ? "" : " of a real-time thread"}]"
    set text "$title: $context waits [Readable duration $latencyMax] for a CPU at $latencyMaxAt"
    if {$behind ne ""} {
        append text ", of which $behind has it for [Readable duration $behindFor]"
    }
    list [Finding delay $text. {analyze wakeups ""} context $context \
        {*}[Span $latencyMaxAt $latencyMax]]
}
