# eventbase record: runs a program with the recorder preloaded.

namespace eval ::eventbase::cli::record {
    variable usage {
        operands {?PROGRAM? ?ARGUMENT...?}
        about {
            Runs a program, and records each entry to its functions and each exit, with those of
            the Tcl procedures that it calls. Its output and exit status pass through. Build it with
            the flags that --cflags prints, after the source files.
        }
        options {
            -o FILE "the recording; by default the program's name with .calls"
            --args "" "also four arguments and the result of each call (gcc on x86-64)"
            --counters EVENTS... "also these counters, such as instructions,page-faults"
            --only GLOB... "only the functions whose names match"
            --skip GLOB... "not the functions whose names match"
            --depth N "only calls that are at most so deep"
            --ring SIZE "only the latest calls, in so many bytes, such as 16M"
            --cflags "" "print the compiler's flags, and run nothing"
        }
        endsOptions 1
        examples {
            --cflags
            -o app.calls -- ./app input.txt
            --args --ring 16M -- ./server
            --skip ::tcl::* -- tclsh script.tcl
        }
    }
    variable smallestRing [expr {16 << 10}]
    variable largestRing [expr {8 << 30}]
}

proc ::eventbase::cli::record::run {options args} {
    # If this build has no recorder, report that before any other mistake.
    Recorder
    if {[dict exists $options --cflags]} {
        if {[llength $args] > 0} {
            Mistake "--cflags runs no program"
        }
        return [puts [CompilerFlags [dict exists $options --args]]]
    }
    if {[llength $args] == 0} {
        Mistake "PROGRAM is missing; usage: eventbase record ?OPTION ...? -- PROGRAM ?ARGUMENT ...?"
    }
    set program [lindex $args 0]
    set choices [list [dict exists $options --args] [Depth $options] [RingBytes $options] \
        [Counters $options] [Filters $options]]
    CheckProgram $program
    set file [Get $options -o [FileName $program].calls]
    set path [OutputPath $file]
    SetEnvironment $path
    set outcome [Record $path {*}$choices {*}$args]
    set ::eventbase::cli::status [dict get $outcome status]
    Comment $options $program $file $outcome
}

proc ::eventbase::cli::record::Recorder {} {
    foreach entry [info loaded {}] {
        set path [file join [file dirname [lindex $entry 0]] libebrecorder.so]
        if {[lindex $entry 1] eq "Eventbase" && [file exists $path]} {
            return $path
        }
    }
    Mistake "this eventbase was built without the recorder, which needs 64-bit Linux"
}

# -fprofile is -pg without the start-up code that writes gmon.out. Lazy binding would lose
# registers, and the optimizations that are turned off would change a function's arguments.
proc ::eventbase::cli::record::CompilerFlags {wantsValues} {
    set folder [file dirname [Recorder]]
    if {$wantsValues && $::tcl_platform(machine) ne "x86_64"} {
        Mistake "--args needs x86-64"
    }
    set flags -finstrument-functions
    if {$wantsValues} {
        set flags {-fprofile -mfentry -minstrument-return=call -fno-optimize-sibling-calls
            -fno-ipa-sra -fno-ipa-cp -fno-partial-inlining -Wl,-z,now}
    }
    join [list {*}$flags -I$::eventbase::library/include -L$folder -Wl,-rpath,$folder -lebrecorder]
}

proc ::eventbase::cli::record::Depth {options} {
    if {![dict exists $options --depth]} {
        return 0
    }
    if {![regexp {^0*([1-9][0-9]{0,8})$} [dict get $options --depth] -> depth]} {
        Mistake "--depth needs a number from 1 up, but got \"[dict get $options --depth]\""
    }
    return $depth
}

proc ::eventbase::cli::record::RingBytes {options} {
    variable smallestRing
    variable largestRing
    if {![dict exists $options --ring]} {
        return 0
    }
    set text [dict get $options --ring]
    if {[regexp -nocase {^0*([0-9]{1,12}) ?(?:([kmg])i?)?b?$} $text -> number unit]} {
        set bytes [expr {$number << 10 * [lsearch {"" k m g} [string tolower $unit]]}]
        if {$bytes >= $smallestRing && $bytes <= $largestRing} {
            return $bytes
        }
    }
    Mistake "--ring needs a size from 16k to 8G, such as 16M, but got \"$text\""
}

proc ::eventbase::cli::record::Counters {options} {
    dict keys [concat {*}[lmap name [Names $options --counters] {list $name 1}]]
}

proc ::eventbase::cli::record::Filters {options} {
    concat [lmap glob [Get $options --only] {string cat + $glob}] \
        [lmap glob [Get $options --skip] {string cat - $glob}]
}

# Runs before the file is created, so that a mistyped program does not destroy the last recording.
proc ::eventbase::cli::record::CheckProgram {program} {
    if {[string first / $program] >= 0} {
        if {![file isfile $program] || ![file executable $program]} {
            Mistake "cannot run \"$program\": [expr {[file exists $program]
                ? "it is not an executable file" : "no such file or directory"}]"
        }
    } elseif {[auto_execok $program] eq ""} {
        Mistake "cannot run \"$program\": it is not on the PATH[expr {[file isfile ./$program]
            ? "; try ./$program" : ""}]"
    }
}

proc ::eventbase::cli::record::OutputPath {file} {
    set path [RealPath [file join . $file]]
    if {![file exists $path]} {
        return $path
    }
    if {[file isfile $path]} {
        set channel [open $path rb]
        set start [read $channel 8]
        close $channel
        if {$start in [list "" EBCALLS\n]} {
            if {![file writable $path]} {
                Mistake "cannot write \"$file\": permission denied"
            }
            return $path
        }
    }
    Mistake "\"$file\" is not a recording, and would be overwritten"
}

# LD_PRELOAD has no quoting, so a folder with a space in its name goes into LD_LIBRARY_PATH.
proc ::eventbase::cli::record::SetEnvironment {path} {
    set recorder [Recorder]
    if {[string first " " $recorder] >= 0} {
        Extend LD_LIBRARY_PATH [file dirname $recorder]
        set recorder [file tail $recorder]
    }
    Extend LD_PRELOAD $recorder
    # AddressSanitizer would refuse to run behind a preloaded library.
    Extend ASAN_OPTIONS verify_asan_link_order=0
    set ::env(EVENTBASE_RECORDING) $path
}

proc ::eventbase::cli::record::Extend {variable entry} {
    set former [Get [array get ::env $variable] $variable]
    set ::env($variable) [expr {$former eq "" ? $entry : "$former:$entry"}]
}

proc ::eventbase::cli::record::Comment {options program file outcome} {
    dict with outcome {}
    if {!$wasLoaded} {
        Warn "no calls were recorded: $program must be linked dynamically, not be set-user-ID, and\
            be built with -finstrument-functions"
    } elseif {$lost > 0} {
        Warn "$lost entries and exits were lost: $loss"
    } elseif {$threads == 0 && $sawCalls && [llength [Filters $options]] > 0} {
        Warn "no calls were recorded: --only and --skip left them all out"
    } elseif {$threads == 0 && $signal ne ""} {
        Warn "no calls were recorded: $program was ended before its first, or was not built with\
            -finstrument-functions"
    } elseif {$threads == 0} {
        Warn "no calls were recorded: build $program with -finstrument-functions, or with the\
            flags that \"[CommandLine record {*}[dict keys $options --args] --cflags]\" prints"
    } elseif {[dict exists $options --args] && !$sawValues} {
        Warn "no arguments were recorded: build $program with gcc -pg -mfentry\
            -minstrument-return=call, as the flags of \"[CommandLine record --args --cflags]\" do"
    }
    if {$signal ne ""} {
        set where "; to see where: [CommandLine profile $file --backtrace]"
        Warn "$program was ended by $signal[expr {$threads > 0 ? $where : ""}]" note
    }
}
