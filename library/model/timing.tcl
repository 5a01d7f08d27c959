# What is known of each task: what the model declares, and whether the task is the user's own.

::eventbase::Need model/declare

namespace eval ::eventbase::model {
    # The patterns of each file of events/system that has been read.
    variable systemLists {}
}

# A dict from every task to a dict: period deadline budget way isDeclared isSystem.
proc ::eventbase::Timing {base} {
    set base [BaseCommand $base]
    set index [model::TaskIndex $base]
    set plain {period "" deadline "" budget "" way "" isDeclared 0 isSystem 0}
    set system [dict replace $plain isSystem 1]
    set timing {}
    foreach task [lindex $index 0] {
        Poll 0 0
        dict set timing $task $plain
    }
    foreach task [model::SystemTasks $base $index] {
        dict set timing $task $system
    }
    dict for {task declared} [Declared $base] {
        dict set timing $task [dict merge $plain $declared {isDeclared 1}]
    }
    return $timing
}

# The names of the user's own tasks, in what Timing gives.
proc ::eventbase::model::OwnNames {timing} {
    dict keys [dict filter $timing script {- task} {
        ::eventbase::Poll 0 0
        expr {![dict get $task isSystem]}
    }]
}

# Each board of a merge has its own kernel's list.
proc ::eventbase::model::SystemTasks {base index} {
    set tasks {}
    set boards [$base parts]
    dict for {board info} [Either $boards [dict create "" [$base info]]] {
        set prefix [if {$board ne ""} {string cat $board /}]
        set own [if {$board eq ""} {set index} else {
            NameIndex {} [lsearch -all -inline -glob [lindex $index 0] $prefix*]
        }]
        foreach pattern [SystemPatterns $info] {
            lappend tasks {*}[Covered $prefix$pattern $own]
        }
    }
    foreach line [Declarations $base system] {
        foreach pattern [dict get $line names] {
            lappend tasks {*}[TasksOf $base $index $pattern]
        }
    }
    return $tasks
}

# A list is named after the first word of a kernel's name, or after a family of formats.
proc ::eventbase::model::SystemPatterns {info} {
    set kernel [regexp -inline {^[a-z][a-z-]*} [string tolower [dict get $info os]]]
    set family [regexp -inline {^[a-z]+} [dict get $info format]]
    concat {*}[lmap name [concat $kernel $family] {SystemList $name}]
}

proc ::eventbase::model::SystemList {name} {
    variable systemLists
    if {![dict exists $systemLists $name]} {
        set path [file join $::eventbase::library events system $name.tasks]
        set text [if {[file exists $path]} {ReadText $path}]
        dict set systemLists $name [regexp -all -inline {\S+} [regsub -all -line {^#.*} $text ""]]
    }
    dict get $systemLists $name
}
