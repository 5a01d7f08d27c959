# eventbase view: the viewer's window.

::eventbase::cli::Use merge window

namespace eval ::eventbase::cli::view {
    variable usage {
        operands ?LOG?
        about {
            Opens a window with the log's findings, timeline, events and analyses. A click on a
            finding shows its job and its culprit. The wheel zooms, and F1 lists the keys.
        }
        options {
            --from TIME "start with the view from this time, such as 1.5 or 1500ms"
            --to TIME "start with the view up to this time"
            --context NAMES... "start with only these tasks or interrupts, separated by commas"
            --theme NAME "light (the default) or dark"
            --follow "" "go on reading a log as it is written, and keep its end in sight"
        }
        groups {decoding log}
        examples {
            log.wvr
            log.wvr --from 0.48 --to 0.51 --theme dark
            log.wvr --model timing.rules
            log.wvr --follow
        }
    }
}

proc ::eventbase::cli::view::run {options {path ""}} {
    CheckOptions $options $path
    OpenWindow $options
    if {[dict exists $options --follow]} {
        ::eventbase::viewer::following::start $path [list ::eventbase::follow $path ::eb -replace]
        ::eventbase::viewer::following::sayUntilData "Waiting for events in $path."
    } elseif {$path ne "" && [::eventbase::viewer::loading::loadBoards [Boards $options $path]]} {
        ::eventbase::viewer::filters::showOnly [ContextsInOrder ::eb [Names $options --context]]
        lassign [::eb interval] start end
        ::eventbase::viewer::Timeline view [Get $options --from $start] [Get $options --to $end]
    }
    AwaitWindow
}

proc ::eventbase::cli::view::CheckOptions {options path} {
    foreach option [dict keys [dict filter $options key --cores --follow --merge --prefixes]] {
        if {$path eq ""} {
            Mistake "$option needs a LOG"
        }
    }
    foreach option {--from --to --context --cores --merge --prefixes --processors} {
        if {[dict exists $options --follow] && [dict exists $options $option]} {
            Mistake "$option does not go with --follow"
        }
    }
}

# Names keep the order in which they were given. Words such as pid:N are looked up.
proc ::eventbase::cli::view::ContextsInOrder {base words} {
    set names [$base names -context $words]
    Unique [concat [lmap word $words {if {$word in $names} {set word} else continue}] $names]
}
