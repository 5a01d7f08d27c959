# eventbase receive: takes uploads from targets.

::eventbase::Need live/commands

namespace eval ::eventbase::cli::receive {
    variable usage {
        operands OUT
        about {
            Waits for a VxWorks target to upload its log, and writes each piece to the new file OUT
            as it comes. A further upload gets a file of its own, such as run-2.wvr. A connection
            that sends no log is no upload. The exit status is 1 if a log is not whole.
        }
        options {
            --address ADDRESS "where to listen: 0.0.0.0 for a target; by default loopback"
            --port N "6164 by default; with 0 the system picks one"
            --uploads N "end when so many are over and none is under way; by default 1"
            --timeout TIME "close a connection that is silent for so long; by default 3600"
            --max-bytes SIZE "close a connection that sends more, such as 200M; by default 1G"
            --connections N "turn away all but so many at a time; by default 16"
            --view "" "show the latest upload as it comes, until the window is closed"
        }
        groups decoding
        examples {
            run.wvr --address 0.0.0.0
            run.wvr --address 0.0.0.0 --view
        }
    }
    variable isDone 0

    # Milliseconds to wait at the end, or a target that just connected would lose its log unawares.
    variable grace 250
}

proc ::eventbase::cli::receive::run {options out} {
    if {$out eq ""} {
        Mistake "the name of the file is empty"
    }
    # Otherwise a script would go on to read the old log, and take it for the new upload.
    if {![file isdirectory [LiteralPath $out]] && ![catch {file type [LiteralPath $out]}]} {
        Mistake "\"$out\" exists, and is never overwritten: give another name"
    }
    set settings [dict create -save $out]
    dict for {option value} [dict filter $options key --address --port --timeout --max-bytes \
            --connections] {
        dict set settings -[string map {- ""} $option] $value
    }
    if {[dict exists $options --view]} {
        Show $options $settings
    } else {
        Collect $options $settings
    }
}

proc ::eventbase::cli::receive::Announce {settings port} {
    set notice [::eventbase::live::Notice [Get $settings -address] $port --address]
    puts [Printable $notice]
    flush stdout
    return $notice
}

proc ::eventbase::cli::receive::Show {options settings} {
    if {[dict exists $options --uploads]} {
        Mistake "--uploads does not go with --view, which listens until its window is closed"
    }
    Use window
    OpenWindow $options
    set port [::eventbase::viewer::following::start [dict get $settings -save] \
        {::eventbase::receive ::eb -replace -nostrays} $settings]
    set feeder [::eventbase::live::FeederOf ::eb ::eb]
    variable endedUploads {}
    [$feeder source] watch [list lappend [namespace current]::endedUploads]
    ::eventbase::viewer::following::sayUntilData [Announce $settings $port]
    AwaitWindow
    # Opening another log in the window has ended the listener already.
    if {[info object isa object $feeder]} {
        [$feeder base] destroy
    }
    foreach row $endedUploads {
        Assess $options $row
    }
    if {[llength $endedUploads] == 0} {
        set ::eventbase::cli::status 1
        Warn "nothing was received"
    }
}

# Takes a row of eventbase::uploads. Sets the exit status, warns, and returns a summary.
proc ::eventbase::cli::receive::Assess {options row} {
    dict with row {}
    set facts [list [Plural $bytes byte]]
    set problems [NonEmpty [list $problem]]
    set isWhole [expr {$problem eq ""}]
    if {$file ne ""} {
        try {
            wvEventBaseLoad $file ::eb -quiet {*}[LoadOptions $options]
            lappend facts [Plural [::eb events] event]
            lappend problems {*}[dict get [::eb info] warnings]
            if {![dict get [::eb info] complete]} {
                set isWhole 0
            } elseif {!$isWhole} {
                lappend problems "the file does not show that the upload broke off, so other\
                    commands will take it for a whole log"
            }
            ::eb destroy
        } on error message {
            lappend problems [string map [list "$file: " ""] $message]
            set isWhole 0
        }
    }
    if {!$isWhole} {
        set ::eventbase::cli::status 1
        lappend facts "not whole"
    }
    foreach text $problems {
        catch {Warn "[FileName $file]: [Respell $text]"}
    }
    return "[FileName $file]: [join $facts {, }]"
}

proc ::eventbase::cli::receive::Collect {options settings} {
    set settings [dict merge $::eventbase::live::listenerDefaults $settings {-nostrays 1}]
    set wanted [::eventbase::live::Number "number of uploads" [Get $options --uploads 1] 1 \
        [dict get $settings -uploads]]
    # A mistake in the definitions should not show only when the target has sent its log.
    ::eventbase::Feed [namespace current]::feed ::eb -quiet {*}[LoadOptions $options]
    ::eb destroy
    set listener [::eventbase::live::Listener new $settings]
    $listener start [Reporter new $listener $options $wanted]
    # POSIX errors are ignored here: a failed write is reported as the problem of its upload.
    interp bgerror {} [namespace code {apply {{message details} {
        if {[lindex [dict get $details -errorcode] 0] ne "POSIX"} {
            set ::eventbase::cli::receive::isDone [list $message $details]
        }
    }}}]
    Announce $settings [$listener port]
    vwait [namespace current]::isDone
    $listener destroy
    variable isDone
    if {$isDone ne "1"} {
        return -options [dict replace [lindex $isDone 1] -level 0] [lindex $isDone 0]
    }
}

# The listener's sink (see live/feeder.tcl). It reads a log only when its file is closed.
oo::class create ::eventbase::cli::receive::Reporter {
    variable listener options wanted finish

    constructor {args} {
        namespace path [list {*}[namespace path] ::eventbase::cli ::eventbase]
        lassign $args listener options wanted finish
    }

    # A closed stdout must not cost an upload.
    method Say {text} {
        catch {puts [Printable $text]; flush stdout}
    }

    method begin {upload name} {
        after cancel $finish
        set finish ""
        set row [dict get [$listener uploads] $upload]
        my Say "[FileName [dict get $row file]]: receiving from [dict get $row peer]"
    }

    method take {upload bytes} {
        return 1
    }

    method warn {message} {
        catch {Warn $message}
    }

    method end {upload problem} {
        incr wanted -1
        my Say [::eventbase::cli::receive::Assess $options [dict get [$listener uploads] $upload]]
    }

    # Schedules the exit. Only a new upload postpones it; a connection that sends no log does not.
    method rest {} {
        set isOpen [lmap row [dict values [$listener uploads]] {dict get $row open}]
        if {$wanted <= 0 && 1 ni $isOpen && $finish eq ""} {
            set finish [after $::eventbase::cli::receive::grace \
                {set ::eventbase::cli::receive::isDone 1}]
        }
    }
}
