# The viewer's light and dark colours, as themes of ttk. Lengths are in points, for any screen.

namespace eval ::eventbase::viewer::theme {
    variable palettes {
        light {
            window #eef0f3  field #ffffff  text #1d2430  muted #667080  rule #c6cbd3  hover #dfe3e9
            accent #1f6feb  onAccent #ffffff  warning #fdf0cd  error #c22b38
            chosen #e4eefc  caution #9a6200
        }
        dark {
            window #22272f  field #16191f  text #dfe4ec  muted #919baa  rule #424a57  hover #323945
            accent #5a9cff  onAccent #101318  warning #4a3b14  error #ff7480
            chosen #1f2f48  caution #f2b13d
        }
    }
    variable current ""
}

proc ::eventbase::viewer::theme::color {role} {
    variable palettes
    variable current
    dict get $palettes $current $role
}

proc ::eventbase::viewer::theme::Define {colors} {
    dict with colors {}
    set line [font metrics TkDefaultFont -linespace]
    set flat [list -lightcolor $window -darkcolor $window]
    ttk::style configure . -background $window -foreground $text -fieldbackground $field \
        -bordercolor $rule -troughcolor $window -selectbackground $accent -font TkDefaultFont \
        -selectforeground $onAccent -insertcolor $text -arrowcolor $muted -focuscolor $accent \
        -arrowsize [expr {$line * 4 / 5}] {*}$flat
    ttk::style map . -foreground [list disabled $muted]
    ttk::style configure TButton -padding {7p 2p} -relief raised -anchor center -width 0
    ttk::style configure Toolbutton -padding {7p 2p} -relief raised -anchor center
    ttk::style map Toolbutton -background [list selected $chosen active $hover] \
        -relief {{} raised} -bordercolor [list selected $accent]
    ttk::style configure Small.TButton -padding {5p 1p}
    ttk::style configure Heading.TLabel -font TkHeadingFont
    foreach style {TButton TScrollbar Heading TCombobox TMenubutton} {
        ttk::style map $style -background [list active $hover]
    }
    foreach style {TEntry TCombobox} {
        ttk::style configure $style -padding 2p -lightcolor $field
        ttk::style map $style -bordercolor [list focus $accent]
    }
    ttk::style configure TRadiobutton -indicatorbackground $field -indicatorforeground $accent \
        -indicatorsize [expr {$line * 3 / 4}] -indicatormargin {0 0 3p 0} -upperbordercolor $muted \
        -lowerbordercolor $muted
    ttk::style configure TScrollbar -gripcount 0 -background $rule -bordercolor $window \
        -lightcolor $rule -darkcolor $rule
    ttk::style map TScrollbar -background [list disabled $window active $muted]
    ttk::style configure TMenubutton -padding 3p -arrowsize [expr {$line / 4}] -relief raised
    ttk::style configure Sash -sashthickness 4p -gripcount 0
    ttk::style configure TNotebook -tabmargins {4p 0 0 0}
    ttk::style configure TNotebook.Tab -padding {10p 2p} -foreground $muted
    ttk::style map TNotebook.Tab -foreground [list selected $text] \
        -background [list selected $field]
    ttk::style configure Treeview -background $field -rowheight [expr {$line * 5 / 4}] \
        -lightcolor $field
    ttk::style map Treeview -background [list selected $accent] \
        -foreground [list selected $onAccent]
    ttk::style configure Heading -relief flat -padding {3p 2p} -foreground $muted
    ttk::style configure TProgressbar -background $accent -troughcolor $field
    ttk::style configure Muted.TLabel -foreground $muted
    ttk::style configure Error.TLabel -foreground $error
    ttk::style configure Warning.TLabel -background $warning
    ttk::style configure Warning.TFrame -background $warning
}

# Colours the classic Tk widgets, which ttk does not theme: both existing and future widgets.
proc ::eventbase::viewer::theme::Recolor {window} {
    set roles {
        Menu    {background window foreground text activeBackground accent
                 activeForeground onAccent selectColor text}
        Text    {background field foreground text insertBackground text selectBackground accent
                 selectForeground onAccent}
        Listbox {background field foreground text selectBackground accent
                 selectForeground onAccent}
    }
    dict for {class options} $roles {
        foreach {name role} $options {
            if {$window eq "."} {
                option add *$class.$name [color $role] widgetDefault
            } elseif {[winfo class $window] eq $class} {
                $window configure -[string tolower $name] [color $role]
            }
        }
    }
    foreach child [winfo children $window] {
        Recolor $child
    }
}

proc ::eventbase::viewer::theme::use {name} {
    variable palettes
    variable current
    if {$name eq $current} return
    if {"eventbase-$name" ni [ttk::style theme names]} {
        ttk::style theme create eventbase-$name -parent clam \
            -settings [namespace code [list Define [dict get $palettes $name]]]
    }
    set current $name
    option add *Menu.relief flat widgetDefault
    option add *Menu.activeBorderWidth 0 widgetDefault
    ttk::style theme use eventbase-$name
    . configure -background [color window]
    Recolor .
}
