# The commands of live logs. A source of bytes, which is a Listener, a Capture or a Follower, gives
# them to a Feeder, which keeps the base.

::eventbase::Need common output live/feeder live/paced live/inlet live/listener live/upload \
    live/recorders live/links live/capture live/follower

proc ::eventbase::receive {root args} {
    if {"-connect" in $args || "-device" in $args} {
        lassign [live::SplitOptions [dict merge $live::captureDefaults {-command {}}] $args] \
            options loadOptions
        live::Attach [live::Capture new $options] [uplevel 1 {namespace current}] $root $options \
            $loadOptions
        return $root
    }
    set defaults [dict merge $live::listenerDefaults {-command {} -replace 0}]
    lassign [live::SplitOptions $defaults $args] options loadOptions
    set listener [live::Listener new $options]
    live::Attach $listener [uplevel 1 {namespace current}] $root $options $loadOptions
    if {[info exists ::tcl_interactive] && [string is true -strict $::tcl_interactive]
            && "-quiet" ni $loadOptions} {
        puts [live::Notice [dict get $options -address] [$listener port] -address]
    }
    $listener port
}

proc ::eventbase::follow {file root args} {
    lassign [live::SplitOptions {-command {} -replace 0 -timeout 0} $args] options loadOptions
    set follower [live::Follower new $file $options]
    live::Attach $follower [uplevel 1 {namespace current}] $root $options $loadOptions
    return $root
}

proc ::eventbase::stop {root} {
    [live::FeederOf [uplevel 1 [list namespace which $root]] $root] stop
    return
}

proc ::eventbase::uploads {root} {
    [live::FeederOf [uplevel 1 [list namespace which $root]] $root] uploads
}

# How many bytes of a followed file have been read, and how many it has. Other sources give 0 0.
proc ::eventbase::live::Progress {fullName} {
    set source [[FeederOf $fullName $fullName] source]
    expr {[info object isa typeof $source Follower] ? [$source progress] : {0 0}}
}

# Returns the dict of the live log's own options, and the words that are left for the load.
proc ::eventbase::live::SplitOptions {options words} {
    set rest {}
    while {[llength $words] > 0} {
        set words [lassign $words word]
        if {![dict exists $options $word]} {
            lappend rest $word
        } elseif {$word in {-nostrays -replace}} {
            dict set options $word 1
        } elseif {[llength $words] == 0} {
            throw {EVENTBASE VALUE option} "the option $word needs a value"
        } else {
            set words [lassign $words value]
            dict set options $word $value
        }
    }
    list $options $rest
}

proc ::eventbase::live::Attach {source namespace root options loadOptions} {
    try {
        Feeder new $source $namespace $root $options $loadOptions
    } trap {TCL LOOKUP INDEX option} {message details} {
        $source destroy
        throw [dict get $details -errorcode] \
            [regsub {(.*: must be )} $message "\\1[join [lsort [dict keys $options]] {, }], "]
    } on error {message details} {
        $source destroy
        return -options $details $message
    }
}

proc ::eventbase::live::FeederOf {fullName root} {
    foreach feeder [info class instances Feeder] {
        if {$fullName ne "" && [$feeder base] eq $fullName} {
            return $feeder
        }
    }
    throw [list EVENTBASE LOOKUP base $root] \
        "\"$root\" is not a base that eventbase::receive or eventbase::follow has made"
}
