# eventbase ktrace: a line for each function entry, in the columns of HP-UX's ktracedump.

::eventbase::cli::Use filter printf

namespace eval ::eventbase::cli::ktrace {
    variable usage {
        operands ?LOG?
        about {
            Lists each function entry, in a section for each CPU, or else for each thread.
            A column that the log cannot fill is left out, and a value that it lacks is -.
        }
        options {
            -J COLUMN%FORMAT... "add a column, or change its format, as in -Jarg0%18ld"
            -j COLUMN... "remove a column"
            -f COLUMN:REGEXP... "only the lines whose column matches"
            -S FUNCTION=KIND... "name that function's arg0 as a syscall or a signal"
            -N "" "list the columns"
        }
        groups {window decoding log}
        examples {
            app.calls -J Caller -j PID
            app.calls -f Function:^parse -Jarg1%8lu
            app.calls -S handler=signal
        }
    }

    # For each column: its kind, its format, whether it is shown by default, the fields of
    # eventbase::Entries that it needs, an expression of those fields for its value, and its help.
    variable columns {
        ZSeq     {integer %6llu 1 seq {$seq} "the event's number in the log"}
        Cpu      {integer %3u 1 cpu {$cpu} "the CPU"}
        PID      {integer %5d 1 pid {$pid} "the process, or the task where there are none"}
        TID      {integer %5d 0 tid {$tid} "the thread"}
        Function {text %-20s 1 function {$function} "the function that was entered"}
        Caller   {text %-20s 0 caller {$caller} "the function that called it"}
        AbsTime  {integer %14llu 0 {ns ticks} {[Ticks $ns]} "clock ticks from the start of the log"}
        AbsSec   {real %14.9lf 0 {ns timer} {$ns / 1e9} "AbsTime in seconds"}
        ElTime   {integer %10llu 0 {ns ticks} {[Ticks $ns] - [Ticks $previous]}
            "clock ticks from the section's previous entry"}
        ElUSec   {real %10.3lf 1 {ns timer} {($ns - $previous) / 1e3} "ElTime in microseconds"}
        PSR      {text %5s 1 psr {[StatusBits $psr]} "the bits pp, ic, pk, dt and i of psr"}
        TPR      {integer %#6lx 0 tpr {$tpr} "the parameter tpr"}
        SymArg0  {text %-18s 1 {arg0 sym0 function} {[FirstByName $function $arg0 $sym0]}
            "arg0 by its label or symbol, or else in hex"}
        SymArg1  {text %-18s 0 {arg1 sym1} {[ByName $arg1 $sym1]} "the same for arg1"}
        SymArg2  {text %-18s 0 {arg2 sym2} {[ByName $arg2 $sym2]} "the same for arg2"}
        SymArg3  {text %-18s 0 {arg3 sym3} {[ByName $arg3 $sym3]} "the same for arg3"}
        arg0     {integer %#18lx 0 arg0 {$arg0} "the first argument"}
        arg1     {integer %#18lx 0 arg1 {$arg1} "the second"}
        arg2     {integer %#18lx 0 arg2 {$arg2} "the third"}
        arg3     {integer %#18lx 0 arg3 {$arg3} "the fourth"}
        DurUSec  {real %10.3lf 1 {duration timer} {$duration eq "" ? "" : $duration / 1e3}
            "microseconds from the entry to the exit"}
        RetVal   {integer %#18lx 1 retval {$retval} "the value that was returned"}
    }

    # Why a log may lack a field.
    variable lacks {
        cpu "it does not say on which CPU a function ran"
        timer "it has no timer"
        ticks "it does not give its timer's frequency"
        duration "it has no function exits"
        arg? "its entries have no parameter %s; a recording has it with --args"
        retval "its exits have no parameter %s; a recording has it with --args"
        ??r "its entries have no parameter %s, an Itanium register that a process cannot read"
        * "its entries have no parameter %s"
    }
    variable batchSize 4096
    variable frequency
    variable numbered {}
}

proc ::eventbase::cli::ktrace::run {options args} {
    variable frequency
    if {[dict exists $options -N]} {
        return [ListColumns]
    }
    if {[llength $args] == 0} {
        Mistake "LOG is missing; usage: eventbase ktrace LOG"
    }
    set added [Additions $options]
    set removed [lmap name [Get $options -j] {Column $name}]
    set tests [Tests $options]
    NameNumbers $options
    set base [Load $options [lindex $args 0]]
    set frequency [dict get [$base info] frequency]
    set fillable [Fillable $base]
    foreach name [concat [dict keys $added] [lmap {name -} $tests {set name}]] {
        if {[set lack [Lack $name $fillable]] ne ""} {
            Mistake "this log cannot fill the column $name: $lack"
        }
    }
    set formats [dict remove [dict merge [Defaults $fillable] $added] {*}$removed]
    if {[dict size $formats] == 0} {
        Mistake "-j has left no column"
    }
    PrintSections $base [Filter $options] $formats $tests
}

proc ::eventbase::cli::ktrace::ListColumns {} {
    variable columns
    PrintText {column text format text default text meaning text} [lmap {name column} $columns {
        lassign $column - format isDefault - - meaning
        dict create column $name format $format default [lindex {no yes} $isDefault] \
            meaning $meaning
    }]
}

proc ::eventbase::cli::ktrace::Column {name} {
    variable columns
    set found [lsearch -inline -exact -nocase [dict keys $columns] $name]
    if {$found eq ""} {
        Mistake "unknown column \"$name\": must be [Choices [dict keys $columns]]"
    }
    return $found
}

proc ::eventbase::cli::ktrace::Conversion {name {format ""}} {
    variable columns
    lassign [dict get $columns $name] kind default
    ParseConversion [Either $format $default] $kind $name
}

proc ::eventbase::cli::ktrace::Additions {options} {
    set added {}
    foreach word [Get $options -J] {
        regexp {^([^%]*)(.*)$} $word -> name format
        set name [Column $name]
        dict set added $name [Conversion $name $format]
    }
    return $added
}

# Returns a list of columns and regular expressions.
proc ::eventbase::cli::ktrace::Tests {options} {
    concat {*}[lmap word [Get $options -f] {
        if {![regexp {^([^:]+):(.*)$} $word -> name pattern]} {
            Mistake "-f needs a column and a regular expression, as in Function:^parse, but got\
                \"$word\""
        }
        regexp -- $pattern ""
        list [Column $name] $pattern
    }]
}

proc ::eventbase::cli::ktrace::NameNumbers {options} {
    variable numbered
    foreach word [Get $options -S] {
        if {![regexp {^(.+)=(syscall|signal)$} $word -> function kind]} {
            Mistake "-S needs FUNCTION=syscall or FUNCTION=signal, but got \"$word\""
        }
        dict set numbered $function [SystemNames $kind]
    }
}

proc ::eventbase::cli::ktrace::Fillable {base} {
    set info [$base info]
    set fillable [Entries $base]
    if {[dict get $info cpus] > 0} {
        lappend fillable cpu
    }
    if {[dict get $info clock] eq "timer"} {
        lappend fillable timer {*}[expr {[dict get $info frequency] > 0 ? "ticks" : ""}]
    }
    return $fillable
}

# Says why a column cannot be filled, or nothing.
proc ::eventbase::cli::ktrace::Lack {name fillable} {
    variable columns
    variable lacks
    foreach field [lindex [dict get $columns $name] 3] {
        foreach {pattern reason} $lacks {
            if {$field ni $fillable && [string match $pattern $field]} {
                return [string map [list %s $field] $reason]
            }
        }
    }
}

proc ::eventbase::cli::ktrace::Defaults {fillable} {
    variable columns
    dict map {name column} $columns {
        if {![lindex $column 2] || [Lack $name $fillable] ne ""} continue
        Conversion $name
    }
}

proc ::eventbase::cli::ktrace::Ticks {ns} {
    variable frequency
    expr {($ns * $frequency + 500000000) / 1000000000}
}

proc ::eventbase::cli::ktrace::StatusBits {psr} {
    if {$psr ne ""} {
        join [lmap {letter bit} {p 21 C 13 P 15 D 17 I 14} {
            expr {$psr >> $bit & 1 ? $letter : "_"}
        }] ""
    }
}

proc ::eventbase::cli::ktrace::ByName {number symbol} {
    if {$symbol ne "" || $number eq ""} {
        return $symbol
    }
    format 0x%llx $number
}

# Applies -S. A system call or signal number is an int, so the register's upper half is ignored.
proc ::eventbase::cli::ktrace::FirstByName {function number symbol} {
    variable numbered
    if {$symbol eq "" && $number ne "" && [dict exists $numbered $function]} {
        set symbol [Get [dict get $numbered $function] [expr {$number & 0xffffffff}]]
    }
    ByName $number $symbol
}

# Returns the fields to ask for, and a lambda that formats a batch of entries. No user text enters
# the lambda's code: only the table of columns, and formats rebuilt from validated parts.
proc ::eventbase::cli::ktrace::Printer {formats tests} {
    variable columns
    set fields {ns 1}
    set steps {}
    set cells $formats
    foreach {name -} $tests {
        dict set cells $name [Get $formats $name [Conversion $name]]
    }
    dict for {name conversion} $cells {
        lassign [dict get $columns $name] - - - needs expression
        foreach field $needs {
            dict set fields $field 1
        }
        if {![regexp {^\$\w+$|^\[\w+( \$\w+)+\]$} $expression]} {
            set expression "\[expr {$expression}\]"
        }
        lappend steps "set value $expression" "set $name [ConversionScript $conversion value]"
    }
    lappend steps {set previous $ns}
    set place -1
    foreach {name -} $tests {
        lappend steps [format {if {![regexp -- [lindex $tests %d] [string trim $%s]]} continue} \
            [incr place 2] $name]
    }
    lappend steps "append lines \[string trimright \"\$[join [dict keys $formats] { $}]\"\] \\n"
    set fields [dict keys [dict remove $fields cpu timer ticks]]
    list $fields [list {batch previous cpu tests} "set lines {}
        [list foreach $fields] \$batch [list [join $steps \n]]
        return \$lines" [namespace current]]
}

# Returns the title and the filter of each section.
proc ::eventbase::cli::ktrace::Sections {base window} {
    set sections {}
    for {set cpu 0} {$cpu < [dict get [$base info] cpus]} {incr cpu} {
        lappend sections "CPU $cpu" [list -cpu $cpu]
    }
    if {[llength $sections] > 0} {
        return $sections
    }
    foreach name [$base names {*}[dict filter $window key -context]] {
        lappend sections "Thread $name" [list -context [list $name]]
    }
    return $sections
}

proc ::eventbase::cli::ktrace::PrintSections {base window formats tests} {
    variable batchSize
    lassign [Printer $formats $tests] fields printer
    set titles [lmap {name conversion} $formats {Padded $conversion $name}]
    set header [string trimright [join $titles]]
    set separator ""
    foreach {title section} [Sections $base $window] {
        set filter [dict merge $window $section]
        set heading "$separator[Printable $title]\n$header\n"
        set previous ""
        while {[llength [set batch [Entries $base $fields {*}$filter -limit $batchSize]]] > 0} {
            if {$previous eq ""} {
                set previous [lindex $batch 0]
            }
            set lines [apply $printer $batch $previous [Get $section -cpu] $tests]
            if {$lines ne ""} {
                puts -nonewline $heading$lines
                lassign {"" \n} heading separator
            }
            set previous [lindex $batch [llength $batch]-[llength $fields]]
            if {$previous >= [nanoseconds [Get $filter -to [lindex [$base interval] 1]]]} break
            dict set filter -from [expr {$previous + 1}]ns
        }
    }
}
