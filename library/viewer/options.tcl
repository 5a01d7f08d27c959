# The timeline widget's options.

namespace eval ::eventbase::timeline {
    # For each option: its name and class in the option database, and its default.
    variable optionTable {
        -base           {base Base {}}
        -contexts       {contexts Contexts {}}
        -cpus           {cpus Cpus 0}
        -folded         {folded Folded {}}
        -font           {font Font TkDefaultFont}
        -groups         {groups Groups {}}
        -height         {height Height 300}
        -hideclasses    {hideClasses HideClasses {}}
        -legend         {legend Legend 0}
        -overview       {overview Overview 0}
        -plots          {plots Plots {}}
        -takefocus      {takeFocus TakeFocus 1}
        -theme          {theme Theme light}
        -width          {width Width 800}
        -workcommand    {workCommand WorkCommand {}}
        -xscrollcommand {xScrollCommand ScrollCommand {}}
        -yscrollcommand {yScrollCommand ScrollCommand {}}
    }
}

proc ::eventbase::timeline::Defaults {path} {
    variable optionTable
    dict map {option entry} $optionTable {
        lassign $entry name class default
        set value [option get $path $name $class]
        lindex [list $value $default] [expr {$value eq ""}]
    }
}

oo::define ::eventbase::timeline::Widget {
    variable path canvas options baseCommand caller scene reported

    method Option {name} {
        tcl::prefix match -message option [dict keys $::eventbase::timeline::optionTable] $name
    }

    method cget {option} {
        dict get $options [my Option $option]
    }

    method configure {args} {
        set table $::eventbase::timeline::optionTable
        if {[llength $args] == 0} {
            return [lmap option [dict keys $table] {my configure $option}]
        } elseif {[llength $args] == 1} {
            set option [my Option [lindex $args 0]]
            return [list $option {*}[dict get $table $option] [dict get $options $option]]
        } elseif {[llength $args] % 2} {
            throw {TK VALUE_MISSING} "value for \"[lindex $args end]\" missing"
        }
        set changes {}
        foreach {option value} $args {
            dict set changes [my Option $option] $value
            my CheckOption [my Option $option] $value
        }
        lassign [list [self] [my BaseCommandOf $changes]] widget command
        set measured [my MeasureChanges $changes $command]
        try {
            # While the plots were measured, a handler may have done anything to the widget.
            if {![info object isa object $widget]} return
            my ChangeBase $changes [if {[dict exists $changes -base]} {set command} else {
                set baseCommand
            }]
            set options [dict merge $options $changes]
            if {$scene ne "" && $command eq $baseCommand} {
                $scene setPlots [dict get $options -plots] $measured
                set measured {}
            }
        } finally {
            DiscardPlots $measured
        }
        my ApplyOptions
    }

    method CheckOption {option value} {
        switch -- $option {
            -cpus - -legend - -overview {expr {bool($value)}}
            -contexts - -hideclasses    {llength $value}
            -folded - -workcommand      {llength $value}
            -plots                      {lmap spec $value {llength $spec}}
            -groups                     {CheckGroups $value}
            -width - -height            {winfo pixels $path $value}
            -font                       {font metrics $value -displayof $path}
            -theme                      {Palette $value}
        }
    }

    method BaseCommandOf {changes} {
        if {![dict exists $changes -base]} {
            return $baseCommand
        }
        set name [dict get $changes -base]
        ::eventbase::Either [namespace eval $caller [list namespace which $name]] $name
    }

    # Changes nothing unless the base and the contexts are good.
    method ChangeBase {changes command} {
        set isNew [expr {$command ne $baseCommand || $scene eq "" && [dict exists $changes -base]}]
        set next [expr {!$isNew ? $scene : $command eq "" ? "" : [Scene new $command]}]
        try {
            if {$next ne "" && [dict exists $changes -contexts]} {
                CheckContexts $next [dict get $changes -contexts]
            }
            if {$next ne "" && [dict exists $changes -groups]} {
                CheckContexts $next [concat {*}[dict values [dict get $changes -groups]]]
            }
        } on error {message details} {
            if {$isNew} {
                $next destroy
            }
            return -options $details $message
        }
        if {$isNew} {
            my Detach
            set baseCommand $command
            if {$next ne ""} {
                my Adopt $next
            }
        }
    }

    # Everything is drawn in proportion to the font, and so suits the density of the screen.
    method ApplyOptions {} {
        set font [dict get $options -font]
        $canvas configure {*}[dict filter $options key -width -height -takefocus] \
            -background [TkColor [dict get [Palette [dict get $options -theme]] paper]]
        if {$scene ne ""} {
            set height [font metrics $font -displayof $path -linespace]
            set settings [dict create scale [Clamp [expr {round($height / 4.25) / 4.0}] 1 4]]
            foreach name {contexts cpus folded groups hideclasses legend overview theme} {
                dict set settings $name [dict get $options -$name]
            }
            $scene setPlots [dict get $options -plots]
            $scene configure $settings
            $scene measureWith [list font measure $font -displayof $path]
        }
        dict unset reported -xscrollcommand
        dict unset reported -yscrollcommand
        my Invalidate
    }
}
