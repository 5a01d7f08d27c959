# The order of the timeline's rows, and their groups. The user's own tasks are what matters, so the
# system's tasks come after them, under one heading, and so do the interrupts if there are many.

::eventbase::Need model/timing

namespace eval ::eventbase::viewer::arrangement {
    # How threads are grouped: none, process or name.
    variable grouping none
    # The contexts that the user has named, and the system's tasks.
    variable named {}
    variable system {}

    # Every context, in the order of the rows. From each title to its members, for all groups and
    # for those of processes.
    variable order {}
    variable groups {}
    variable processes {}

    # From a title to whether the user has left that group folded, outside a search and within one.
    variable choices
    array set choices {0 {} 1 {}}
    variable isSearch 0

    variable systemTitle "System tasks"
    variable mostLooseInterrupts 3
    # With more contexts than this, telling the system's tasks is long work.
    variable mostAtOnce 1000
}

proc ::eventbase::viewer::arrangement::reset {} {
    variable named {}
    variable system {}
    variable choices
    array set choices {0 {} 1 {}}
    refresh
}

# For a new model, or new contexts.
proc ::eventbase::viewer::arrangement::refresh {} {
    variable mostAtOnce
    work::cancel rows
    if {[HasLog] && [llength [::eb names]] <= $mostAtOnce} {
        work::undisturbed FindSystem
    } elseif {[HasLog]} {
        work::start -background rows "Sorting the tasks…" [namespace code FindSystemSlowly]
    }
    Arrange
}

proc ::eventbase::viewer::arrangement::FindSystem {} {
    set timing [Timing ::eb]
    Poll 0 1
    variable system [dict keys [dict filter $timing script {- task} {dict get $task isSystem}]]
}

proc ::eventbase::viewer::arrangement::FindSystemSlowly {} {
    variable system
    set former $system
    FindSystem
    if {$system ne $former} {
        Arrange
        after idle [namespace code {if {[loading::IsAlive]} filters::ShowRows}]
    }
}

proc ::eventbase::viewer::arrangement::putFirst {names} {
    variable named $names
    Arrange
}

proc ::eventbase::viewer::arrangement::hasProcesses {} {
    expr {[HasLog] && ![catch {::eb names -group process}]}
}

# For when `grouping` has changed.
proc ::eventbase::viewer::arrangement::regroup {} {
    Arrange
    filters::Apply contexts
}

proc ::eventbase::viewer::arrangement::processes {} {
    variable processes
    return $processes
}

# How many names a list begins with that are of these kinds.
proc ::eventbase::viewer::arrangement::Leading {names kinds} {
    set count 0
    while {$count < [llength $names] && [::eb.[lindex $names $count] kind] in $kinds} {
        incr count
    }
    return $count
}

# The contexts are kept as the keys of dicts, whose commands are quick with thousands.
proc ::eventbase::viewer::arrangement::Arrange {} {
    variable named
    variable system
    variable systemTitle
    variable mostLooseInterrupts
    variable groups {}
    set names [if {[HasLog]} {::eb names}]
    set all [dict create {*}[concat {*}[lmap name $names {list $name {}}]]]
    set interrupts [lrange $names 0 [Leading $names interrupt]-1]
    set last [lrange $names end-[expr {[Leading [lreverse $names] {idle unknown}] - 1}] end]

    # A live log may have renamed some since they were listed.
    set named [lmap name $named {if {[dict exists $all $name]} {set name} else continue}]
    set own [dict remove $all {*}[Without $system {*}$named]]
    set others [dict keys [dict remove $all {*}[dict keys $own]]]
    set crowd [Without $interrupts {*}$named]
    if {[llength $crowd] > $mostLooseInterrupts} {
        dict set groups Interrupts $crowd
    }
    if {[llength $others] > 0} {
        dict set groups $systemTitle $others
    }
    set middle [dict keys [dict remove $own {*}$named {*}$last]]
    variable order [concat $named $middle $others [Without $last {*}$named]]
    GroupThreads [dict remove $own {*}$interrupts {*}$last]
}

# Adds a group for each process or name that has several of the tasks.
proc ::eventbase::viewer::arrangement::GroupThreads {tasks} {
    variable grouping
    variable groups
    variable processes {}
    if {$grouping eq "process" && ![hasProcesses]} {
        set grouping none
    }
    foreach {title threads} [if {$grouping ne "none" && [HasLog]} {::eb names -members $grouping}] {
        if {[llength $threads] < 2} continue
        set members [lmap name $threads {if {[dict exists $tasks $name]} {set name} else continue}]
        if {[llength $members] < 2} continue
        if {$grouping eq "process"} {
            set title "[rules::Stem [lindex $threads 0]] [regsub {.*/} $title {}]"
            dict set processes $title $members
        }
        # A task may be called Interrupts.
        while {[dict exists $groups $title]} {
            append title " "
        }
        dict set groups $title $members
    }
}

# The timeline's -contexts, -groups and -folded, for the contexts that are the keys of `wanted`.
# Those of `top` come first, and outside their groups. A search starts with all groups open.
proc ::eventbase::viewer::arrangement::options {wanted top isForSearch} {
    variable order
    variable groups
    variable choices
    variable systemTitle
    variable isSearch $isForSearch
    set first [lmap name $top {if {[dict exists $wanted $name]} {set name} else continue}]
    set wanted [dict remove $wanted {*}$first]
    set rest [lmap name $order {if {[dict exists $wanted $name]} {set name} else continue}]
    set shown {}
    dict for {title members} $groups {
        set members [lmap name $members {if {[dict exists $wanted $name]} {set name} else continue}]
        if {[llength $members] > 0} {
            dict set shown $title $members
        }
    }
    set folded [lmap title [dict keys $shown] {
        if {![Get $choices($isSearch) $title [expr {!$isSearch}]]} continue
        set title
    }]
    if {![dict exists $choices($isSearch) $systemTitle] && ![HasOwnTask $first $rest $shown]} {
        set folded [Without $folded $systemTitle]
    }
    dict create -contexts [concat $first $rest] -groups $shown -folded $folded
}

# Where the system's tasks are all there is, they are what the user came to see.
proc ::eventbase::viewer::arrangement::HasOwnTask {first rest groups} {
    variable systemTitle
    set firstOfSystem [lindex [Get $groups $systemTitle] 0]
    set place [lsearch -exact $rest $firstOfSystem]
    expr {[llength $first] > 0 || $place > 0 && [::eb.[lindex $rest $place-1] kind] eq "task"}
}

proc ::eventbase::viewer::arrangement::openForSearch {} {
    variable choices
    set choices(1) {}
}

# For when the user, or `see`, has folded or opened a group.
proc ::eventbase::viewer::arrangement::noteFolds {} {
    variable choices
    variable isSearch
    foreach title [dict keys [Timeline cget -groups]] {
        dict set choices($isSearch) $title 0
    }
    foreach title [Timeline cget -folded] {
        dict set choices($isSearch) $title 1
    }
}
