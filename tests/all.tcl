# Runs each *.test below this folder in a process of its own, as many at once as there are cores.
#
# Takes tcltest's options, as in: make test TESTFLAGS='-file cursor.test -match cursor-lock*'
# A pattern of -file matches a file's name or its path from here: `-file analysis/*` runs a folder.
# `-peers 0` leaves out the tests that need another tool to compare with or to read our output.
# With CI=true in the environment, a test that is skipped for want of something that could
# have been supplied has failed.

package require Tcl 8.6-

namespace eval runner {
    variable folder [file dirname [file normalize [info script]]]
    variable totals {passed 0 failed 0 skipped 0 leftOut 0}
    variable running {}

    # These take longest. They start first, so that no core idles at the end.
    variable longest {
        viewer/* cli/report.test rules/soundness.test rules/check.test formats/ctf/real.test
        store/memory.test merge/*
    }

    # The constraints of the tests that need a peer, and those of them that this run leaves out.
    variable peers {babeltrace lttng uftrace gxx clang clangxx python tcllib traceCmd perf perfetto}
    variable absentPeers {}

    # What a processor or its system has or lacks, whatever is installed.
    variable ofTheMachine [concat {
        hardware noHardware software switches ownMounts taskFolder avx x86
    } [dict get {
        unix    win
        windows {unix recorder gcc gxx clang clangxx objcopy uftrace lttng babeltrace fullDevice
            traceCmd perf editor}
    } $::tcl_platform(platform)]]
}

proc runner::Cores {} {
    if {[info exists ::env(NUMBER_OF_PROCESSORS)]} {
        return $::env(NUMBER_OF_PROCESSORS)
    }
    if {[catch {exec getconf _NPROCESSORS_ONLN} cores] || ![string is digit -strict $cores]} {
        return 1
    }
    return $cores
}

proc runner::FilesBelow {folder} {
    concat [lsort [glob -nocomplain -directory $folder *.test]] \
        {*}[lmap inner [lsort [glob -nocomplain -types d -directory $folder *]] {FilesBelow $inner}]
}

proc runner::Relative {file} {
    variable folder
    string range $file [string length $folder/] end
}

proc runner::Matches {patterns file} {
    foreach pattern $patterns {
        if {[string match $pattern [file tail $file]] || [string match $pattern [Relative $file]]} {
            return 1
        }
    }
    return 0
}

proc runner::Files {options} {
    variable folder
    set options [dict merge {-file *.test -notfile {}} $options]
    lmap file [FilesBelow $folder] {
        if {![Matches [dict get $options -file] $file]} continue
        if {[Matches [dict get $options -notfile] $file]} continue
        set file
    }
}

# The index of the file to start next, or -1 if all must wait.
proc runner::Next {files} {
    variable longest
    variable running
    # Windows has one screen, so a second test of the viewer would only wait for the first.
    set isScreenTaken [expr {$::tcl_platform(platform) eq "windows"
        && [lsearch [lmap file $running {Relative $file}] viewer/*] >= 0}]
    foreach pattern [list {*}$longest *] {
        foreach index [lsearch -all [lmap file $files {Relative $file}] $pattern] {
            if {!$isScreenTaken || ![Matches viewer/* [lindex $files $index]]} {
                return $index
            }
        }
    }
    return -1
}

proc runner::Start {file options} {
    variable running
    set channel [open |[list [info nameofexecutable] -encoding utf-8 $file {*}$options << "" 2>@1]]
    chan configure $channel -blocking 0 -encoding utf-8
    chan event $channel readable [list runner::Collect $channel $file [clock milliseconds]]
    lappend running $file
}

proc runner::Collect {channel file start} {
    variable output
    variable running
    append output($file) [read $channel]
    if {[eof $channel]} {
        chan configure $channel -blocking 1
        set problem [expr {[catch {close $channel} message] ? $message : ""}]
        set seconds [format %.1f [expr {([clock milliseconds] - $start) / 1000.0}]]
        Tally [Relative $file] $output($file) $problem $seconds
        set running [lsearch -all -inline -not -exact $running $file]
    }
}

proc runner::Tally {name output problem seconds} {
    variable totals
    variable ofTheMachine
    variable absentPeers
    set summary {(?n)^\S+:\tTotal\t\d+\tPassed\t(\d+)\tSkipped\t\d+\tFailed\t(\d+)$}
    if {![regexp $summary $output -> passed failed]} {
        lassign {0 0} passed failed
        append problem [expr {$problem eq "" ? "" : ", and "}] "it gave no summary"
    }
    regsub $summary $output "&\tSeconds\t$seconds" output
    # tcltest counts what -match and -skip leave out as skipped too, but not as constrained.
    lassign {0 0 0} skipped avoidable leftOut
    foreach {- count constraint} [regexp -all -inline {(?n)^\t(\d+)\t(\S+)$} $output] {
        if {$constraint in $absentPeers} {
            incr leftOut $count
        } elseif {$constraint ni {userSpecifiedSkip userSpecifiedNonMatch}} {
            incr skipped $count
            incr avoidable [expr {$constraint in $ofTheMachine ? 0 : $count}]
        }
    }
    if {$problem ne ""} {
        incr failed
        append output "\n$name: $problem"
    }
    if {[info exists ::env(CI)] && $::env(CI) eq "true" && $avoidable > 0} {
        incr failed $avoidable
        incr skipped -$avoidable
        append output "\n$name: CI must supply what these tests need"
    }
    puts [string trim $output \n]
    foreach key [dict keys $totals] {
        dict incr totals $key [set $key]
    }
}

proc runner::Main {options} {
    variable running
    variable totals
    variable peers
    variable absentPeers
    if {[llength $options] % 2} {
        puts stderr "usage: tclsh all.tcl ?-option value ...?"
        exit 2
    }
    if {[dict exists $options -peers] && ![dict get $options -peers]} {
        set absentPeers $peers
        set ::env(EVENTBASE_ABSENT_PEERS) $peers
    }
    # Only `quickstart test --peers` sets this, as once is enough for Perfetto's trace processor.
    if {![info exists ::env(EVENTBASE_PERFETTO)]} {
        lappend absentPeers perfetto
    }
    dict unset options -peers
    chan configure stdout -encoding utf-8 -translation lf
    set cores [Cores]
    set files [Files $options]
    while {[llength $files] + [llength $running] > 0} {
        if {[llength $running] < $cores && [set index [Next $files]] >= 0} {
            Start [lindex $files $index] $options
            set files [lreplace $files $index $index]
        } else {
            vwait ::runner::running
        }
    }
    dict with totals {}
    if {$leftOut > 0} {
        puts "$leftOut left out that need other tools: \"unix/quickstart test --peers\" runs them"
    }
    if {$skipped > 0} {
        puts "$skipped skipped"
    }
    if {$passed + $failed == 0} {
        puts "no test ran"
    }
    puts "$passed passed, $failed failed"
    exit [expr {$failed > 0 || $passed == 0}]
}

runner::Main $argv
