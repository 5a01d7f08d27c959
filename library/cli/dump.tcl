# eventbase dump: the events, written by the engine.

::eventbase::cli::Use filter

namespace eval ::eventbase::cli::dump {
    variable usage {
        operands LOG
        about {
            Lists the log's events in order. The filters combine: an event must pass them all.
            A column is time, ns, name, type, symbol, class, context, cpu, state, object, index,
            seq, params, or the name of any parameter.
        }
        groups {window events table decoding log}
        examples {
            run.wvr --from 480ms --to 500ms
            run.wvr --context tControl --type 'sem*'
            run.wvr --type user1,user2 --columns time,name,data --format csv
            run.wvr --type memPartAlloc --sort nBytes --limit 10
            run.wvr --histogram name
        }
    }
}

proc ::eventbase::cli::dump::run {options log} {
    set format [Format $options]
    set base [Load $options $log]
    set width [expr {$format eq "text" ? [Get [Screen stdout] width 0] : 0}]
    if {$width == 0 && [dict filter $options key --sort --histogram] eq ""} {
        return [$base export $format - {*}[ExportArguments $options]]
    }
    Use listing
    listing::Print $options $base $width
}
