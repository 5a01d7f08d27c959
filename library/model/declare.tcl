# `eb model`: keeps a timing model with a base. The engine has the tasks and the chains; the text
# and the lines `system` are kept here.

::eventbase::Need rows patterns model/lines

namespace eval ::eventbase::model {
    # By the base's command: a dict with the model's `text` and its `declarations`.
    variable models {}
}

# With a text, returns a warning for each line that does not apply as it may seem to.
proc ::eventbase::Model {base args} {
    set base [BaseCommand $base]
    if {[llength $args] == 0} {
        return [dict get [model::Of $base] text]
    } elseif {[llength $args] > 1} {
        throw {TCL WRONGARGS} "wrong # args: should be \"[namespace tail $base] model ?text?\""
    }
    model::Apply $base [lindex $args 0]
}

# As `eb model TEXT`. Given a path, every warning and error names it, even during an analysis.
proc ::eventbase::model::Apply {base text {path ""}} {
    lassign [Parse $text] declarations
    set declarations [lmap declaration $declarations {
        if {$path eq ""} {set declaration} else {
            dict replace $declaration place "$path: [dict get $declaration place]"
        }
    }]
    Keep $base [dict create text $text declarations $declarations]
    Warnings $base $declarations
}

proc ::eventbase::model::Of {base} {
    variable models
    Get $models [namespace which $base] {text "" declarations {}}
}

# The base's lines `task`, `chain` or `system`.
proc ::eventbase::model::Declarations {base keyword} {
    Having keyword $keyword [dict get [Of $base] declarations]
}

# The declaration of each chain, by its name.
proc ::eventbase::model::Chains {base} {
    concat {*}[lmap chain [Declarations $base chain] {
        list [lindex [dict get $chain names] 0] $chain
    }]
}

# The options of each chain whose contexts are all in the log, by its name.
proc ::eventbase::model::LoggedChains {base} {
    dict map {name chain} [Chains $base] {
        if {[MissingStage $base $chain] ne ""} continue
        dict get $chain options
    }
}

proc ::eventbase::model::Keep {base model} {
    variable models
    lassign {} tasks chains
    foreach declaration [dict get $model declarations] {
        dict with declaration {}
        if {$keyword eq "task"} {
            lappend tasks [list $place [lindex $names 0] $options]
        } elseif {$keyword eq "chain" && [MissingStage $base $declaration] eq ""} {
            lappend chains [list $place [lindex $names 0] $options]
        }
    }
    try {
        Declare $base $tasks $chains
    } on error {message details} {
        if {[regexp {(?:^|: )line ([0-9]+): } $message -> line]} {
            dict set details -errorcode [list EVENTBASE RULE $line]
        }
        return -options $details $message
    }
    set base [namespace which $base]
    if {![dict exists $models $base]} {
        trace add command $base {rename delete} [namespace code Follow]
    }
    dict set models $base $model

    # Timelines then measure their plots again.
    incr ::eventbase::growths
}

proc ::eventbase::model::Follow {old new operation} {
    variable models
    if {$operation eq "rename"} {
        dict set models $new [dict get $models $old]
    }
    dict unset models $old
}

# Runs a script with more declarations after the base's own. Meanwhile the latter have the line 0,
# since their numbers are those of another text.
proc ::eventbase::model::With {base declarations script} {
    set own [Of $base]
    if {[llength $declarations] == 0 && [dict get $own declarations] eq ""} {
        return [uplevel 1 $script]
    }
    set earlier [lmap declaration [dict get $own declarations] {
        if {[IsReplaced $declaration $declarations]} continue
        dict replace $declaration line 0 \
            place [regsub {^(?=line [0-9]+$)} [dict get $declaration place] "in the model: "]
    }]
    set model [dict replace $own declarations [concat $earlier $declarations]]
    Keep $base $model
    try {
        uplevel 1 $script
    } finally {
        # A progress command may have destroyed the base, or given it another model.
        if {[Of $base] eq $model} {
            Keep $base $own
        }
    }
}

proc ::eventbase::model::IsReplaced {declaration later} {
    expr {[dict get $declaration keyword] eq "chain"
        && [dict get $declaration names] in [Column names [Having keyword chain $later]]}
}

# Says which of a chain's contexts the log lacks, if any.
proc ::eventbase::model::MissingStage {base chain} {
    foreach stage [dict get $chain options -through] {
        try {
            $base names -context [list $stage]
        } trap {EVENTBASE LOOKUP} {} {
            return [NoMatch $stage context [list [$base names]]]
        } trap {EVENTBASE UNLOGGED} message {
            return $message
        }
    }
}

proc ::eventbase::model::TaskIndex {base} {
    NameIndex [dict keys [$base parts]] [TasksAmong $base [$base names]]
}

# The tasks that a pattern covers.
proc ::eventbase::model::TasksOf {base index pattern} {
    if {![IsId $pattern]} {
        return [CoveredContexts $pattern $index]
    }
    try {
        TasksAmong $base [$base names -context [list $pattern]]
    } trap {EVENTBASE LOOKUP} {} - trap {EVENTBASE UNLOGGED} {} {}
}

# Says why a declaration applies to nothing, if so. A system task may well be absent from a log.
proc ::eventbase::model::Mismatch {base index declaration} {
    set name [lindex [dict get $declaration names] 0]
    switch -- [dict get $declaration keyword] {
        chain {MissingStage $base $declaration}
        task {
            if {[llength [TasksOf $base $index $name]] == 0} {NoMatch $name task $index}
        }
    }
}

proc ::eventbase::model::Warnings {base declarations} {
    set index [TaskIndex $base]
    concat {*}[lmap declaration $declarations {
        set notes [list [Mismatch $base $index $declaration] {*}[dict get $declaration notes]]
        lmap note [NonEmpty $notes] {string cat [dict get $declaration place] ": " $note}
    }]
}
