# The histogram widget: a canvas of bars, beside a list of the chosen bar's occurrences.

::eventbase::Need viewer/palette viewer/histogram-layout viewer/histogram-display

namespace eval ::eventbase::histogram {
    # For each option: its name and class in the option database, and its default.
    variable optionTable {
        -base     {base Base {}}
        -bins     {bins Bins 16}
        -font     {font Font TkDefaultFont}
        -height   {height Height 130p}
        -listed   {listed Listed 100}
        -series   {series Series {}}
        -theme    {theme Theme light}
        -timeline {timeline Timeline {}}
        -width    {width Width 450p}
    }
    # For each subcommand: the least and the most arguments, and their names.
    variable subcommands {
        bins        {0 0 {}}
        caveats     {0 0 {}}
        cget        {1 1 option}
        choose      {1 1 index}
        configure   {0 Inf {?-option? ?value? ?-option value ...?}}
        current     {0 0 {}}
        identify    {2 2 {x y}}
        occurrences {0 0 {}}
        refresh     {0 0 {}}
        select      {0 1 ?bin?}
    }
}

proc ::eventbase::histogram {path args} {
    frame $path -class Histogram
    try {
        histogram::Widget new $path
        uplevel 1 [list $path configure {*}[dict map {option entry} $histogram::optionTable {
            Either [option get $path {*}[lrange $entry 0 1]] [lindex $entry 2]
        }] {*}$args]
    } on error {message details} {
        destroy $path
        return -options $details $message
    }
    return $path
}

proc ::eventbase::histogram::Dispatch {path my {name ""} args} {
    variable subcommands
    set name [tcl::prefix match -message subcommand [dict keys $subcommands] $name]
    lassign [dict get $subcommands $name] least most usage
    if {[llength $args] < $least || [llength $args] > $most} {
        throw {TCL WRONGARGS} "wrong # args: should be \"[string trim "$path $name $usage"]\""
    } elseif {$name eq "configure"} {
        return [$my configure [uplevel 1 {namespace current}] {*}$args]
    }
    $my $name {*}$args
}

proc ::eventbase::histogram::CheckIndex {what index count} {
    if {![string is entier -strict $index] || $index < 0 || $index >= $count} {
        throw [list EVENTBASE LOOKUP $what $index] "there is no $what \"$index\""
    }
}

oo::define ::eventbase::histogram::Widget {
    variable path hull options base histogram selected current pending

    constructor {window} {
        namespace path [list {*}[namespace path] ::eventbase::histogram ::eventbase::timeline \
            ::eventbase]
        set path $window
        set hull [namespace current]::hull
        lassign {} options base histogram selected current pending
        rename ::$path $hull
        interp alias {} ::$path {} ::eventbase::histogram::Dispatch $path [namespace which my]
        trace add command ::$path delete [list apply {{path args} {destroy $path}} $path]
        my Build
        bind $path.bars <Destroy> [list [self] destroy]
    }

    destructor {
        my Watch ""
        after cancel $pending
        catch {rename ::$path {}}
    }

    method Option {name} {
        tcl::prefix match -message option [dict keys $::eventbase::histogram::optionTable] $name
    }

    method cget {option} {
        dict get $options [my Option $option]
    }

    method Describe {option} {
        list $option {*}[dict get $::eventbase::histogram::optionTable $option] [my cget $option]
    }

    # Changes nothing unless all is good. A -base is looked up in the caller's namespace.
    method configure {caller args} {
        if {[llength $args] == 0} {
            return [lmap option [dict keys $options] {my Describe $option}]
        } elseif {[llength $args] == 1} {
            return [my Describe [my Option [lindex $args 0]]]
        } elseif {[llength $args] % 2} {
            throw {TK VALUE_MISSING} "value for \"[lindex $args end]\" missing"
        }
        set changes {}
        foreach {option value} $args {
            set option [my Option $option]
            switch -- $option {
                -bins            {CheckWithin "number of bins" $value 1 1000 integer}
                -listed          {CheckWithin "number listed" $value 1 10000 integer}
                -width - -height {winfo pixels $path $value}
                -font            {font metrics $value -displayof $path}
                -theme           {Palette $value}
            }
            dict set changes $option $value
        }
        set command $base
        if {[dict exists $changes -base]} {
            set name [dict get $changes -base]
            set command [if {$name ne ""} {
                namespace eval $caller [list apply {name {::eventbase::BaseCommand $name}} $name]
            }]
        }
        set isNew [dict size [dict filter $changes key -base -series -bins -listed]]
        if {$isNew && ![my Remeasure $command [dict merge $options $changes]]} return
        set options [dict merge $options $changes]
        my ApplyOptions
    }

    method refresh {} {
        my Remeasure $base $options
        return
    }

    # Returns whether the widget is still there, as events may be handled meanwhile.
    method Remeasure {command wanted} {
        set self [self]
        set measured [if {[namespace which $command] ne "" && [dict get $wanted -series] ne ""} {
            Measure $command {*}[lmap option {-series -bins -listed} {dict get $wanted $option}]
        }]
        if {![info object isa object $self]} {
            return 0
        }
        my Watch $command
        my Adopt $measured
        return 1
    }

    method Watch {command} {
        set callback [list [namespace which my] BaseDeleted]
        if {[namespace which $base] ne ""} {
            trace remove command $base delete $callback
        }
        if {[namespace which [set base $command]] ne ""} {
            trace add command $base delete $callback
        }
    }

    # What belongs to one log means nothing in the next.
    method BaseDeleted {args} {
        my Adopt ""
    }

    method Adopt {measured} {
        set histogram $measured
        lassign {} selected current
        my Invalidate
    }

    method Bins {} {
        Get $histogram bins
    }

    # Durations are given in seconds, as by `analyze`.
    method Public {value} {
        if {[dict get $histogram kind] eq "duration"} {Seconds $value} else {set value}
    }

    method bins {} {
        lmap bin [my Bins] {
            dict with bin {}
            dict create low [my Public $low] high [my Public $high] count $count over $over
        }
    }

    method caveats {} {
        Get $histogram caveats
    }

    # With no bin selected, the worst of all.
    method Listed {} {
        if {$selected ne ""} {
            return [dict get [lindex [my Bins] $selected] worst]
        }
        lrange [concat {*}[lreverse [Column worst [my Bins]]]] 0 [dict get $options -listed]-1
    }

    method Occurrence {occurrence} {
        dict with occurrence {}
        dict create time [Seconds $time] value [my Public $value] context $context \
            length [if {$length ne ""} {Seconds $length}] seq $seq
    }

    method occurrences {} {
        lmap occurrence [my Listed] {my Occurrence $occurrence}
    }

    method select {args} {
        if {[llength $args] > 0 && [lindex $args 0] ne $selected} {
            if {[lindex $args 0] ne ""} {
                CheckIndex bin [lindex $args 0] [llength [my Bins]]
            }
            lassign $args selected current
            my Invalidate
            event generate $path <<BinSelected>> -when tail -data $selected
        }
        return $selected
    }

    method current {} {
        if {$current ne ""} {
            my Occurrence [lindex [my Listed] $current]
        }
    }

    method choose {index} {
        CheckIndex occurrence $index [llength [my Listed]]
        set current $index
        my Invalidate
        if {[winfo exists [dict get $options -timeline]]} {
            my ShowOn [dict get $options -timeline] [lindex [my Listed] $index]
        }
        event generate $path <<OccurrenceSelected>> -when tail -data [my current]
    }

    method ShowOn {timeline occurrence} {
        dict with occurrence {}
        if {$length ni {"" 0}} {
            $timeline view [expr {max(0, $time - $length / 2)}]ns \
                [expr {$time + $length * 3 / 2}]ns
        }
        if {$seq ne ""} {
            $timeline current $seq
        }
        $timeline see ${time}ns $context
        $timeline cursor ${time}ns $context
    }
}
