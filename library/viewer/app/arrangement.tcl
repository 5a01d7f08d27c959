# The order of the timeline's rows, and their groups. The user's own tasks are what matters, so the
# system's tasks come after them, under one heading, and so do the interrupts if there are many.

::eventbase::Need model/timing

namespace eval ::eventbase::viewer::arrangement {
    # How threads are grouped: none, process or name.
    variable grouping none
    # The contexts that the user has named, and the system's tasks.
    variable named {}
    variable system {}

    # All the contexts, in the order of the rows, and a dict whose keys are the user's own tasks.
    # There may be many thousands, and a list of them is far quicker to copy than a dict.
    variable order {}
    variable ownTasks {}
    # From each title to its members, for all groups and for those of processes.
    variable groups {}
    variable processes {}

    # From a title to whether the user has left that group folded, outside a search and within one.
    variable choices
    array set choices {0 {} 1 {}}
    variable isSearch 0

    variable systemTitle "System tasks"
    variable mostLooseInterrupts 3
}

proc ::eventbase::viewer::arrangement::reset {} {
    variable named {}
    variable system {}
    variable choices
    array set choices {0 {} 1 {}}
}

# For a new model, or new contexts. Among thousands of tasks this is long work, which has the rows
# arranged again when it is done.
proc ::eventbase::viewer::arrangement::findSystem {} {
    work::cancel rows
    if {[filters::isCrowded]} {
        work::start -background rows "Sorting the tasks…" [namespace code {
            if {[TakeSystem]} filters::rearrange
        }]
    } elseif {[HasLog]} {
        work::undisturbed TakeSystem
    }
}

# Returns whether the system's tasks have changed.
proc ::eventbase::viewer::arrangement::TakeSystem {} {
    variable system
    set former $system
    set timing [Timing ::eb]
    set system [dict keys [dict filter $timing script {- task} {
        Poll 0 1
        dict get $task isSystem
    }]]
    expr {$system ne $former}
}

proc ::eventbase::viewer::arrangement::putFirst {names} {
    variable named $names
}

proc ::eventbase::viewer::arrangement::hasProcesses {} {
    expr {[HasLog] && ![catch {::eb names -group process}]}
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

# A dict whose keys are the names.
proc ::eventbase::viewer::arrangement::SetOf {names} {
    set keys {}
    foreach name $names {
        dict set keys $name {}
    }
    return $keys
}

# Those of the names that are not keys of a dict.
proc ::eventbase::viewer::arrangement::Outside {keys names} {
    if {[dict size $keys] == 0} {
        return $names
    }
    lmap name $names {if {[dict exists $keys $name]} continue else {set name}}
}

# The keys of `all` are the contexts, in the order of `eb names`.
proc ::eventbase::viewer::arrangement::arrange {all} {
    variable named
    variable system
    variable systemTitle
    variable mostLooseInterrupts
    variable groups {}
    set names [if {[HasLog]} {dict keys $all}]
    set interrupts [lrange $names 0 [Leading $names interrupt]-1]
    set idlers [lrange $names end-[expr {[Leading [lreverse $names] {idle unknown}] - 1}] end]

    set first {}
    foreach name $named {
        if {[dict exists $all $name]} {
            dict set first $name 1
        }
    }
    set isSystem [SetOf [Outside $first $system]]
    set others [lmap name $names {if {[dict exists $isSystem $name]} {set name} else continue}]
    set last [dict keys [SetOf [list {*}$others {*}[Outside $first $idlers]]]]
    variable order [list {*}[dict keys $first] \
        {*}[Outside [dict merge [SetOf $last] $first] $names] {*}$last]
    variable ownTasks [dict remove $all {*}$others {*}$idlers {*}$interrupts]

    set crowd [Outside $first $interrupts]
    if {[llength $crowd] > $mostLooseInterrupts} {
        dict set groups Interrupts $crowd
    }
    if {[llength $others] > 0} {
        dict set groups $systemTitle $others
    }
    GroupThreads $ownTasks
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

# The timeline's -contexts, -groups and -folded, for all but the hidden contexts. Those of `top`
# come first, and outside their groups. A search starts with all groups open.
proc ::eventbase::viewer::arrangement::options {hidden top isForSearch} {
    variable order
    variable ownTasks
    variable groups
    variable choices
    variable systemTitle
    variable isSearch $isForSearch
    set isHidden [SetOf $hidden]
    set shown [Outside $isHidden $order]
    set top [lmap name $top {if {$name in $shown} {set name} else continue}]
    set rest [dict map {title members} $groups {
        foreach name $top {
            if {[set place [lsearch -exact $members $name]] >= 0} {
                set members [lreplace $members $place $place]
            }
        }
        set members
    }]

    # Where the system's tasks are all there is, they are what the user came to see.
    set isAlone [expr {[llength $top] == 0}]
    dict for {name -} $ownTasks {
        if {![dict exists $isHidden $name]} {
            set isAlone 0
            break
        }
    }
    set folded [lmap title [dict keys $groups] {
        set isOpen [expr {$isSearch || $isAlone && $title eq $systemTitle}]
        if {![Get $choices($isSearch) $title [expr {!$isOpen}]]} continue
        set title
    }]
    dict create -contexts [list {*}$top {*}[Outside [SetOf $top] $shown]] \
        -groups $rest -folded $folded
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
