# Completes the word at the end of a script. It needs no terminal, and evaluates none of the script.
#
# An offer is a list: the end of the script that is to be completed, the choices for it as they have
# to be typed, and what follows a choice that is the only one.

::eventbase::Need shell/arguments shell/help

# Takes a command's earlier lines, and the last line up to the cursor. Returns that line with as
# much added as is sure, and the choices, if nothing could be added.
proc ::eventbase::shell::Complete {earlier line} {
    if {[string trim $line] eq ""} {
        return [list $line\t {}]
    }
    lassign [Offer $earlier$line] typed choices ending
    set length [string length $typed]
    set choices [lsort -unique [lmap choice $choices {
        if {[string equal -length $length $typed $choice]} {set choice} else continue
    }]]
    if {[llength $choices] == 1} {
        set choice [lindex $choices 0]
        set ending [expr {[regexp {(/|::|\()$} $choice] ? "" : $ending}]
        return [list $line[string range $choice $length end]$ending {}]
    }
    # Half of a backslash sequence, or of a character, would be no use.
    regexp {^(?:[^\\]|\\[^u]|\\u....)*} [tcl::prefix longest $choices $typed] common
    set added [string trimright [string range $common $length end] \ufffd]
    if {$added ne ""} {
        return [list $line$added {}]
    }
    list $line [lmap choice $choices {Shortened $typed $choice}]
}

# A file is listed without its folder.
proc ::eventbase::shell::Shortened {typed choice} {
    string range $choice [string last / $typed]+1 end
}

proc ::eventbase::shell::Offer {script} {
    # The mark makes a last word even where nothing of it is typed.
    set words [lsearch -inline -index end [Commands $script\0] "*\0"]
    if {[llength $words] == 0} return
    set words [dict values $words]
    set typed [string range [lindex $words end] 0 end-1]
    if {![string match \{* $typed]
            && [regexp {(?:^|[^\\])\$(\{?)([\w:]*(?:\([^\)]*)?)$} $typed -> brace name]} {
        return [list $name [Variables $name] [string map {\{ \}} $brace]]
    }
    set expected [Expected [lmap word [lrange $words 0 end-1] {ValueOf $word}] $typed]
    set inside [string range $typed 1 end]
    switch -glob -- $typed {
        \{* {if {[AfterBraces $typed 0] > [string length $typed]} {OfferInBraces $expected $inside}}
        \"* {OfferWord $expected $inside {[][$\"\\]} "\" "}
        default {OfferWord $expected $typed {[][$\"\\\{\}; ]} " "}
    }
}

proc ::eventbase::shell::OfferInBraces {expected inside} {
    set kind [dict get $expected kind]
    if {$kind eq "anything"} {
        return [Offer $inside]
    }
    if {$kind eq "filter" && [string match -* [string trimleft $inside]]} {
        return [Offer "[list [dict get $expected base]] count $inside"]
    }
    OfferWord $expected $inside "" "\} "
}

# `special` matches the characters that need a backslash in the word, and `ending` closes the word.
proc ::eventbase::shell::OfferWord {expected typed special ending} {
    if {[dict get $expected kind] eq "query"} {
        return [OfferInQuery [dict get $expected base] $typed]
    }
    set isList [Get $expected isList 0]
    if {$isList && $ending ne " "} {
        regexp {(?:\\.|\S)*$} $typed typed
        set ending ""
    }
    set value [if {$special eq ""} {set typed} else {Unescaped $typed}]
    set names [Possible $expected [if {$isList} {Unescaped $value} else {set value}]]
    if {$isList} {
        set names [lmap name $names {Escaped {[\"\\\{\} ]} $name}]
    }
    if {$special ne ""} {
        set names [lmap name $names {Escaped $special $name}]
    } elseif {!$isList} {
        set names [lsearch -all -inline -not -regexp $names {[\\{}[:cntrl:]]}]
    }
    list $typed $names $ending
}

proc ::eventbase::shell::Escaped {special text} {
    set text [regsub -all $special $text {\\&}]
    foreach control [regexp -all -inline {[[:cntrl:]]} $text] {
        set text [string map [list $control [format {\u%04x} [scan $control %c]]] $text]
    }
    return $text
}

proc ::eventbase::shell::Unescaped {text} {
    regsub -all {\\(.)} $text {\1}
}

# The names that a word may be. Some may not start with what is typed of it.
proc ::eventbase::shell::Possible {expected start} {
    switch -- [dict get $expected kind] {
        anything - files {Files $start}
        commands         {CommandNames $start}
        variables        {Variables $start}
        default          {dict get $expected names}
    }
}

proc ::eventbase::shell::Files {start} {
    regexp {^(.*/)?(.*)$} $start -> folder name
    set pattern [Escaped {[][*?\\{}~]} $name]*
    if {[catch {glob -directory [Either $folder .] -tails -- $pattern} names]} return
    lmap name $names {
        regsub {^\./} $name "" name
        set isFolder [file isdirectory [Either $folder ./]$name]
        string cat $folder $name [expr {$isFolder ? "/" : ""}]
    }
}

# The library's own procedures, which start with a capital, are left out.
proc ::eventbase::shell::CommandNames {start} {
    if {[regexp {^(::)?eventbase::$} $start]} {
        return [lsearch -all -inline -regexp [InNamespace commands $start] {::[a-z]\w*$}]
    }
    InNamespace commands $start
}

proc ::eventbase::shell::Variables {start} {
    if {[regexp {^([^\(]*)\(} $start -> array]} {
        if {[trace info variable ::$array] ne ""} return
        return [lmap key [array names ::$array] {
            if {[regexp {^[-\w.,:/]+$} $key]} {string cat $array ( $key )} else continue
        }]
    }
    InNamespace vars $start
}

# The commands or variables, and the namespaces, in the namespace that a name starts with.
proc ::eventbase::shell::InNamespace {what start} {
    regexp {^(.*::)?} $start qualifiers
    if {![namespace exists ::$qualifiers]} return
    concat [lmap name [info $what ::$qualifiers*] {string cat $qualifiers [namespace tail $name]}] \
        [lmap name [namespace children ::$qualifiers] {
            string cat $qualifiers [namespace tail $name] ::
        }]
}

# After FROM or JOIN a table, and elsewhere a column of the tables that the query names, or of any.
proc ::eventbase::shell::OfferInQuery {base query} {
    regexp {\w*$} $query typed
    set before [string range $query 0 end-[string length $typed]]
    if {[regexp -all ' $before] % 2 == 1} {
        return [list [regsub {.*'} $query ""] [Ask $base names] ']
    }
    if {[string match {*[$:]} $before]} {
        return [list $typed [Variables $typed] ""]
    }
    set schema [Ask ::eventbase::SqlSchema $base]
    if {[regexp -nocase {\m(from|join)\s+$} $before]} {
        return [list $typed [dict keys $schema] ""]
    }
    set named [lmap {- table} [regexp -all -inline -nocase {\m(?:from|join)\s+(\w+)} $before] {
        Get $schema $table
    }]
    list $typed [concat {*}[Either [NonEmpty $named] [dict values $schema]]] ""
}
