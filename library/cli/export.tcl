# eventbase export: the events, for other tools.

::eventbase::cli::Use filter

namespace eval ::eventbase::cli::export {
    variable usage {
        operands {FORMAT LOG OUT}
        about {
            Writes the log's events to the file OUT, whole or not at all; - is standard output.
            FORMAT is csv, json, jsonl (an object on each line), text, sqlite (a database), png (a
            picture of the timeline) or perfetto (for the Perfetto UI). If OUT ends in .pftrace or
            .perfetto-trace, perfetto writes Perfetto's own format, with CPU tracks, thread states,
            wake-ups, jobs and counters, and otherwise JSON. The FORMAT pftrace writes the former
            to any OUT.
        }
        options {
            --columns NAMES... "the fields to write, separated by commas"
            --limit N "stop after so many events"
            --width N "of a png, before it is scaled: 1600 pixels by default"
            --scale N "of a png: from 1 to 4, such as 2 for a dense screen"
            --theme NAME "of a png: light (the default) or dark"
            --plot SERIES... "of a png: a plot below the rows, such as 'response tControl' or load"
            --histogram SERIES... "of a png: a histogram below the timeline"
        }
        groups {window events decoding log}
        examples {
            csv run.wvr events.csv --context tControl
            perfetto run.wvr run.pftrace --from 1s --to 2s
            png run.wvr late.png --from 480ms --to 510ms
        }
    }
}

proc ::eventbase::cli::export::run {options format log out} {
    CheckOutput $options $out $log
    set arguments [ExportArguments $options]
    dict for {option value} [dict filter $options key --width --scale --theme --plot --histogram] {
        if {![string equal -nocase $format png]} {
            Mistake "$option is only for png"
        }
        if {$option in {--plot --histogram}} {
            Use picture
            lappend arguments [string range $option 1 end]s [EngineSeries $value]
        } else {
            lappend arguments [string range $option 1 end] $value
        }
    }
    set base [Load $options $log]
    set export [list $base export [string tolower $format] $out {*}$arguments]
    if {[dict exists $options --plot] || [dict exists $options --histogram]} {
        return [WithShellSpelling $export]
    }
    {*}$export
}
