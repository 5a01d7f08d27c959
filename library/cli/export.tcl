# eventbase export: the events, for other tools.

::eventbase::cli::Use filter

namespace eval ::eventbase::cli::export {
    variable usage {
        operands {FORMAT LOG OUT}
        about {
            Writes the log's events to the file OUT, whole or not at all; - is standard output.
            FORMAT is csv, json, jsonl (an object on each line), text, perfetto (for the Perfetto
            UI) or png (a picture of the timeline).
        }
        options {
            --columns NAMES... "the fields to write, separated by commas"
            --limit N "stop after so many events"
        }
        groups {window events log}
        examples {
            csv run.wvr events.csv --context tControl
            perfetto run.wvr run.json --from 1s --to 2s
        }
    }
}

proc ::eventbase::cli::export::run {options format log out} {
    CheckOutput $out $log
    [Load $options $log] export [string tolower $format] $out {*}[ExportArguments $options]
}
