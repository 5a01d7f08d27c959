# What the build made. Its folder is the working directory, as under `make test`, or else build/.

namespace eval built {
    variable top [file dirname [file dirname [file dirname [file normalize [info script]]]]]
    variable folder [expr {[file exists pkgIndex.tcl] ? [pwd] : [file join $top build]}]
    variable tested eventbase
}

proc built::isWindows {} {
    expr {$::tcl_platform(platform) eq "windows"}
}

proc built::path {args} {
    variable folder
    file join $folder {*}$args
}

proc built::sourcePath {args} {
    variable top
    file join $top {*}$args
}

proc built::library {{name eventbase}} {
    set tag [expr {$name eq "eventbase" && [info tclversion] >= 9 ? "tcl9" : ""}]
    path lib$tag$name[info sharedlibextension]
}

# The Python that reads our output back, or nothing.
proc built::python {} {
    auto_execok [expr {[isWindows] ? "python" : "python3"}]
}

# Goes by path, so that an installed copy is never the one that is tested.
proc built::loadInto {interp} {
    variable tested
    load [library $tested] Eventbase $interp
    load [library ebtest] Ebtest $interp
}

# Returns a new interpreter that has the package.
proc built::child {} {
    set child [interp create]
    loadInto $child
    return $child
}

# Runs a script in an interpreter of its own, as what wvEvent defines cannot be taken back. The
# script sees the caller's variables that are named.
proc built::inChild {variables script} {
    set child [child]
    try {
        foreach name $variables {
            $child eval [list set $name [uplevel 1 [list set $name]]]
        }
        $child eval $script
    } finally {
        interp delete $child
    }
}

# Closes the pipe to a program, and returns its exit status.
proc built::statusOf {channel} {
    try {
        close $channel
    } trap CHILDSTATUS {- options} {
        return [lindex [dict get $options -errorcode] 2]
    }
    return 0
}

# Runs a program, and returns a dict of its status, stdout and stderr.
proc built::run {args} {
    set errors [scratch::path stderr]
    set channel [open |[list {*}$args 2> $errors]]
    chan configure $channel -encoding utf-8
    set output [read $channel]
    dict create status [statusOf $channel] stdout $output \
        stderr [encoding convertfrom utf-8 [scratch::read $errors]]
}

# The same for a script, in a tclsh that has the package.
proc built::runScript {script} {
    set text [list load [library] Eventbase]\n$script
    if {[isWindows]} {
        set text "foreach c {stdout stderr} {chan configure \$c -encoding utf-8 -translation lf};$text"
    }
    run [info nameofexecutable] -encoding utf-8 [scratch::writeText script.tcl $text] << ""
}

# Returns the peak size in bytes of a new tclsh after each of some scripts. It needs /proc.
proc built::peaks {args} {
    set peak {
        regexp {VmHWM:\s*(\d+)} [read [open /proc/self/status]] -> kilobytes
        puts [expr {$kilobytes * 1024}]
    }
    set run [runScript [join [lmap script $args {string cat $script \n $peak}] \n]]
    if {[dict get $run status] != 0} {
        error [dict get $run stderr]
    }
    list {*}[dict get $run stdout]
}
