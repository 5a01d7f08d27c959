# Runs the eventbase command, and reads what it writes with Python's parsers.

namespace eval cli {
    variable sample [built::sourcePath library demos sample.wvr]
    # What would be markup, a formula or a command somewhere.
    variable hostile "=1+2,\"q\" 'a' <b>&amp;</script> \x1b\[2J\x07 \\n \$x \[exit\] \{ \u202e\u00e9"
    variable escaped [string map {\x1b {\x1b} \x07 {\x07} \u202e {\u202e}} $hostile]
    set ::env(LC_ALL) C.UTF-8
}

proc cli::run {args} {
    built::run [built::path eventbase] {*}$args
}

# The standard output of a command that must succeed.
proc cli::output {args} {
    set result [run {*}$args]
    if {[dict get $result status] != 0} {
        error "eventbase $args: $result"
    }
    dict get $result stdout
}

# The one line of a command that must be refused.
proc cli::mistake {args} {
    set result [run {*}$args]
    dict with result {}
    check::equal [list $status $stdout] {2 {}} "status and output of $args"
    check::that {[regexp {^eventbase: ([^\n]*)\n$} $stderr -> message]} "one line in $stderr"
    scratch::relative $message
}

# Runs a command that must succeed, and returns its peak size in bytes and the lines that it prints.
# It needs /proc.
proc cli::peak {args} {
    set script [scratch::writeText peak.tcl [string cat [list load [built::library] Eventbase] {
        source -encoding utf-8 [file join $eventbase::library cli main.tcl]
        trace add execution exit enter {apply {args {puts stderr [read [open /proc/self/status]]}}}
    } [list eventbase::cli::main $args]]]
    # The address sanitizer would hold on to what is freed.
    set run [built::run sh -c {ASAN_OPTIONS=$ASAN_OPTIONS:quarantine_size_mb=0 exec "$@"} sh \
        [info nameofexecutable] -encoding utf-8 $script]
    check::equal [dict get $run status] 0 "status of $args"
    regexp {VmHWM:\s*(\d+)} [dict get $run stderr] -> kilobytes
    list [expr {$kilobytes * 1024}] [regexp -all \n [dict get $run stdout]]
}

# Runs a line of sh, in which $eventbase is the command.
proc cli::shell {line} {
    built::run env eventbase=[built::path eventbase] sh [scratch::writeText line.sh $line]
}

# Runs a line as if it were pasted into the system's shell. A batch file cannot hold every letter,
# and has other rules for % than a prompt has.
proc cli::paste {line} {
    if {![built::isWindows]} {
        return [shell $line]
    }
    set ::env(PASTED) $line
    set batch [expr {[string first % $line] < 0 ? "@%PASTED%" : "@cmd /c %%PASTED%%"}]
    built::run [scratch::write paste.bat $batch\r\n] << ""
}

# Runs the command for a reader that leaves after so many lines, and returns its status and stderr.
proc cli::leaveEarly {lines args} {
    set channel [open |[list [built::path eventbase] {*}$args 2> [scratch::path stderr]]]
    for {set i 0} {$i < $lines} {incr i} {
        gets $channel
    }
    list [built::statusOf $channel] [scratch::read [scratch::path stderr]]
}

# The lines that match a pattern, with single spaces.
proc cli::lines {pattern text} {
    lsearch -all -inline [lmap line [split $text \n] {regsub -all { +} [string trim $line] " "}] \
        $pattern
}

# Evaluates a Python expression of `text`, and returns its lists, dicts and strings as Tcl's.
proc cli::python {expression text} {
    set result [built::run {*}[built::python] [built::sourcePath tests support readback.py] \
        $expression [scratch::writeText readback $text]]
    check::equal [dict get $result stderr] "" "Python's complaint"
    dict get $result stdout
}

proc cli::csv {text} {
    Rows [python {list(csv.DictReader(io.StringIO(text, newline=""), strict=True))} $text]
}

proc cli::json {text} {
    Rows [python {json.loads(text)} $text]
}

# Quoted as Tcl would, so that rows compare as strings.
proc cli::Rows {rows} {
    lmap row $rows {dict create {*}$row}
}

# A list for each element, in order: its tag, attributes and text.
proc cli::xml {text} {
    python {[[e.tag, e.attrib, e.text or ""] for e in xml.fromstring(text.encode()).iter()]} $text
}

proc cli::readFile {path} {
    encoding convertfrom utf-8 [scratch::read $path]
}

# Types some text at a command on a terminal, and returns all that the terminal shows.
proc cli::onTerminal {typed args} {
    lindex [python {[on_terminal(text.split("\0"))]} [join [list $typed {*}$args] \0]] 0
}

proc cli::hasNoControls {text} {
    check::that {![regexp {[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e]} $text]} "controls in $text"
}

# The sample's mutex, the one object of its inversions.
proc cli::sampleMutex {} {
    variable sample
    wvEventBaseLoad $sample ::cli::base
    set object [dict get [lindex [base analyze inversions] 0] object]
    base destroy
    return $object
}

proc cli::hostileLabels {} {
    variable hostile
    scratch::writeText labels.txt "[sampleMutex] $hostile\n"
}

# A log whose board, comment and task name are hostile.
proc cli::hostileLog {} {
    variable hostile
    set bytes [encoding convertto utf-8 $hostile]
    scratch::write hostile.wvr [wvr::build -board $bytes {
        comment $bytes
        task 1 $bytes 100
        task 2 @SUM+1 50
        at 10; user 1 $bytes
        at 20; dispatch 2 50
        at 30; user 2
    }]
}
