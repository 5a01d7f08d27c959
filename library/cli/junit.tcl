# The verdicts of `check` as JUnit XML: a suite for each log, and a case for each rule and context.
# A rule that has failed is a failure, and one that is unproven an error.

::eventbase::cli::Use markup

proc ::eventbase::cli::WriteJunit {path verdicts} {
    WriteSuites $path [JunitCounts $verdicts] [lmap {log group} [GroupBy log $verdicts] {
        Element testsuite [list name $log {*}[JunitCounts $group]] \n \
            {*}[lmap verdict $group {string cat [JunitCase $verdict] \n}]
    }]
}

proc ::eventbase::cli::WriteJunitError {path rules message} {
    set counts {tests 1 failures 0 errors 1}
    WriteSuites $path $counts [list [Element testsuite [list name $rules {*}$counts] \
        [Element testcase [list classname $rules name "eventbase check"] \
            [Element error [list message $message]]]]]
}

proc ::eventbase::cli::WriteSuites {path counts suites} {
    WriteFile $path channel {
        puts $channel {<?xml version="1.0" encoding="UTF-8"?>}
        puts $channel [Element testsuites [list name eventbase {*}$counts] \n[join $suites \n]\n]
    }
}

proc ::eventbase::cli::JunitCounts {verdicts} {
    set groups [GroupBy verdict $verdicts]
    list tests [llength $verdicts] failures [llength [Get $groups failed]] \
        errors [llength [Get $groups unproven]]
}

proc ::eventbase::cli::JunitCase {row} {
    foreach {name cell} $row {
        set $name $cell
    }
    set parts {}
    if {$value ne ""} {
        lappend parts "the value is [Exact $kind $value][expr {$at eq "" ? "" : " at $at"}]"
    }
    if {$note ne ""} {
        lappend parts $note
    }
    set message "line $line: [join $parts {; }]"
    if {$passed} {
        set outcome [Element system-out {} [Escaped $message]]
    } else {
        set outcome [Element [dict get {failed failure unproven error} $verdict] \
            [list message $message] [Escaped $message]]
    }
    Element testcase [list classname $log name "$rule \[$context\]"] $outcome
}
