# What may come next in a command.
#
# An expectation is a dict. Its `kind` is `names`, `files`, `commands`, `variables`, `query`,
# `filter` or `anything`. It may have the `names`, the `base`, and `isList`, for a list of them.

::eventbase::Need shell/manual

namespace eval ::eventbase::shell {
    # The kinds of values, by an operand's name in a synopsis, or by an option. An analysis
    # describes its own options.
    variable valueKinds {
        AFTER base  ANALYSIS analysis  BASE base  BASES bases  BEFORE base  FIELD field
        FIELDS fields  FILE file  FOLDER file  FORMAT format  ID object  QUERY query  ROOT base
        -analysis analysis  -base base  -bounds variable  -by field  -caveats variable
        -class classes  -context contexts  -cores files  -definitions files  -describe flag
        -fields fields  -format choice  -group choice  -list flag  -members choice  -object object
        -processors choice  -theme choice  -type types  -where conditions
    }
    variable variableCommands {append global incr lappend lassign lset parray set unset vwait}
}

proc ::eventbase::shell::OneOf {names {isList 0}} {
    dict create kind names names $names isList $isList
}

# Takes the values of the words so far, and what is typed of the next.
proc ::eventbase::shell::Expected {words typed} {
    variable variableCommands
    set command [lindex $words 0]
    set isEngines [expr {[IsBase $command] || [BaseOfContext $command] ne ""}]
    if {[llength $words] == 0} {
        return {kind commands}
    } elseif {$command eq "help"} {
        return [OneOf [HelpTopics [lrange $words 1 end]]]
    } elseif {[llength $words] == 1 && $isEngines} {
        return [OneOf [Offered $command ?]]
    } elseif {[set name [DocumentedAs $words]] ne ""} {
        return [ExpectedByManual $name $words $typed]
    } elseif {$isEngines} {
        return [OneOf {}]
    } elseif {[llength $words] == 1 && [set names [Subcommands $command]] ne ""} {
        return [OneOf $names]
    } elseif {$command in $variableCommands && ([llength $words] == 1 || $command eq "unset")} {
        return {kind variables}
    }
    return {kind anything}
}

proc ::eventbase::shell::Subcommands {command} {
    if {[Ask namespace ensemble exists $command]} {
        set settings [Ask namespace ensemble configure $command]
        return [Either [dict get $settings -subcommands] [dict keys [dict get $settings -map]]]
    }
    set command [string trimleft $command :]
    lmap name [dict keys [Manual] eventbase::*] {
        if {[lindex $name 0] eq $command && [llength $name] > 1} {lindex $name 1} else continue
    }
}

# The engine is asked by a call that is sure to fail. Of what was typed, such a call has only the
# command, and names that the engine has offered.
proc ::eventbase::shell::ExpectedByManual {name words typed} {
    variable valueKinds
    set synopsis [dict get [lindex [dict get [Manual] $name] 0] synopsis]
    set call [lrange $words 0 [llength $name]-1]
    set given [lrange $words [llength $name] end]
    set base [if {[IsBase [lindex $call 0]]} {lindex $call 0} else {BaseOfContext [lindex $call 0]}]
    set kinds $valueKinds
    foreach operand [Operands $synopsis] {
        set kind [expr {$name eq "eb analyze" ? "analysis" : [Get $kinds $operand]}]
        if {[llength $given] == 0 && ![string match -* $typed]} {
            return [ExpectedOfKind $kind $base $call]
        }
        set given [lassign $given value]
        if {$kind in {analysis format}} {
            if {$value ni [dict get [ExpectedOfKind $kind $base $call] names]} {
                return [OneOf {}]
            }
            lappend call $value
        } else {
            lappend call [expr {$kind in {field fields} ? "time" : ""}]
        }
    }
    if {$name eq "eb analyze"} {
        dict for {option about} [AnalysisTrait [lindex $call end] options] {
            dict set kinds $option [dict get $about kind]
        }
        lappend call -describe
    }
    set options [Options $synopsis $call]
    set last [lindex $given end]
    if {$last in $options && [Get $kinds $last] ne "flag" && ![string match -* $typed]} {
        return [ExpectedOfKind [Get $kinds $last] $base [list {*}$call $last]]
    }
    if {[string match \{* $typed]} {
        return {kind anything}
    }
    OneOf $options
}

# Those before the options.
proc ::eventbase::shell::Operands {synopsis} {
    regexp -all -inline {\m[A-Z]+\M} [regsub { \??(-|OPTION|FILTER).*} $synopsis ""]
}

proc ::eventbase::shell::Options {synopsis call} {
    if {[regexp {\?(OPTION|FILTER)} $synopsis]} {
        return [Offered {*}$call -? ""]
    }
    regexp -all -inline -- {-[a-z]\w*} $synopsis
}

# `call` has the words that lead up to the value.
proc ::eventbase::shell::ExpectedOfKind {kind base call} {
    switch -- $kind {
        analysis     {return [OneOf [dict keys $::eventbase::analyses]]}
        base - bases {return [OneOf [Bases] [expr {$kind eq "bases"}]]}
        choice       {return [OneOf [Offered {*}$call ?]]}
        format       {return [OneOf [Offered {*}$call ? ""]]}
        file - files {return [dict create kind files isList [expr {$kind eq "files"}]]}
        variable     {return {kind variables}}
    }
    if {$base eq ""} {
        return [OneOf {}]
    }
    switch -- $kind {
        classes    {OneOf [NonEmpty [dict keys [Samples $base]]] 1}
        contexts   {OneOf [Ask $base names] 1}
        field      {OneOf [Fields $base]}
        fields - conditions {OneOf [Fields $base] 1}
        filter     {dict replace [ExpectedOfKind types $base $call] kind filter base $base}
        object     {OneOf [Objects $base]}
        query      {dict create kind query base $base}
        types      {OneOf [dict keys [Ask $base types]] 1}
        waits      {OneOf [concat [Offered {*}$call ?] [Objects $base]] 1}
        default    {OneOf {}}
    }
}

proc ::eventbase::shell::Objects {base} {
    lmap row [Ask $base objects] {Either [Cell $row label] [Cell $row object]}
}

proc ::eventbase::shell::Fields {base} {
    set fields [Offered $base select ?]
    foreach {- parameters} [Samples $base] {
        lappend fields {*}[dict keys $parameters]
    }
    Unique $fields
}

# The class and the parameters of the first event of each type.
proc ::eventbase::shell::Samples {base} {
    concat {*}[lmap type [dict keys [Ask $base types]] {
        Ask $base select {class params} -type [list $type] -limit 1
    }]
}
