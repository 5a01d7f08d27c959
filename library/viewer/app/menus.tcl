# The menus, their keys, and the list of keys.

namespace eval ::eventbase::viewer::menus {
    # The menu, the label, the key and the script of each command. A label of - is a separator.
    variable commands {
        File Open…                 Ctrl+O  loading::ask
        File "Open folder…"        ""      loading::askFolder
        File Reload                Ctrl+R  loading::reload
        File Frequency…            ""      frequency::ask
        File -                     ""      ""
        File "Open model…"         ""      model::ask
        File "Reload model"        Ctrl+M  model::reload
        File -                     ""      ""
        File "Save picture…"       Ctrl+S  SavePicture
        File Quit                  Ctrl+Q  {destroy .}
        View "Whole log"           ""      ShowAll
        View Selection             ""      ShowSelection
        View Search                Ctrl+F  ShowSearch
        View "Filter the rows"     Ctrl+L  filterpanel::focusEntry
        View Plots…                Ctrl+P  catalog::show
        View -                     ""      ""
        Jobs "Next late job"       N       {stepping::step late 1}
        Jobs "Previous late job"   Shift+N {stepping::step late -1}
        Jobs "Next worst job"      M       {stepping::step worst 1}
        Jobs "Previous worst job"  Shift+M {stepping::step worst -1}
        Jobs -                     ""      ""
        Jobs "Why, at the cursor"  Y       job::showAtCursor
        Jobs "Clear the job shown" Shift+Y job::dismiss
        Help "Mouse and keys"      F1      menus::showHelp
    }

    variable help {
        Wheel                  "Zoom about the pointer; over the names, scroll them"
        Drag                   "Pan"
        "Shift and drag"       "Select a stretch of time; so does a drag on the axis"
        Click                  "Select an event; on a plot of responses, show that job"
        "N  Shift+N"           "Go to the next or previous late job, of any task"
        "M  Shift+M"           "Go to the task's next or previous worst job"
        "Y  Shift+Y"           "Say why the job at the cursor took so long, or clear that"
        "W  S"                 "Zoom in and out"
        "A  D"                 "Pan left and right"
        "F  Home"              "Show the selection, or the whole log"
        End                    "Go to the end, and stay there while the log grows"
        "Left  Right"          "Step through the context's events"
        "Shift and Left Right" "Step through all events"
        "Up  Down"             "Go to another context; among the findings, to another finding"
        Escape                 "Clear the selection"
        "G  Shift+G"           "Fold or open a group of rows, or all groups"
        Ctrl+L                 "Filter the rows by name; Escape shows them all again"
        "Ctrl+F  F3  Shift+F3" "Search, and go to the next or previous match"
    }
}

proc ::eventbase::viewer::menus::build {} {
    variable commands
    . configure -menu [menu .menu -tearoff 0]
    foreach {name label key script} $commands {
        set menu .menu.[string tolower $name]
        if {![winfo exists $menu]} {
            .menu add cascade -label $name -underline 0 -menu [menu $menu -tearoff 0]
        }
        if {$label eq "-"} {
            $menu add separator
            continue
        }
        $menu add command -label $label -command [namespace code $script] -accelerator $key
        if {$key ne ""} {
            BindKey $key $script
        }
    }
    foreach {label key more} {
        "Dark colours" theme {-onvalue dark -offvalue light}
        "CPU rows" cpus {}  Legend legend {}  Findings findings {}  Filters filters {}
        "Mark inversions" inversions {-command {::eventbase::viewer::marks::show inversions}}
        "Mark misses" misses {-command {::eventbase::viewer::marks::show misses}}
    } {
        .menu.view add checkbutton -label $label -variable ::eventbase::viewer::shown($key) \
            -command [namespace code ApplyShown] {*}$more
    }
}

# A letter is bound in both cases, for Caps Lock.
proc ::eventbase::viewer::menus::BindKey {key script} {
    if {![regexp {^(Ctrl\+|Shift\+)?([A-Z])$} $key -> modifier letter]} {
        return [bind . <$key> [namespace code $script]]
    }
    foreach letter [list $letter [string tolower $letter]] {
        if {$modifier eq "Ctrl+"} {
            bind . <Control-Key-$letter> [namespace code $script]
        } else {
            bind . <[string map {+ -} $modifier]Key-$letter> \
                [namespace code [list UnlessTyping %W $script]]
        }
    }
}

proc ::eventbase::viewer::menus::UnlessTyping {window script} {
    set isEditor [regexp {Entry|Combobox|Spinbox|Text} [winfo class $window]]
    if {!$isEditor || [$window cget -state] ne "normal"} {
        {*}$script
    }
}

proc ::eventbase::viewer::menus::showHelp {} {
    variable help
    destroy .help
    wm title [toplevel .help] "Mouse and keys"
    wm transient .help .
    pack [ttk::frame .help.body -padding 12p] -fill both -expand 1
    foreach {keys effect} $help {
        grid [ttk::label .help.body.keys[incr i] -text $keys -font TkHeadingFont] \
            [ttk::label .help.body.effect$i -text $effect] -sticky w -padx 6p -pady 1p
    }
    bind .help <Escape> {destroy .help}
}
