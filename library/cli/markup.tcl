# Text inside XML, HTML and SVG.

# XML has no way to write most control characters, so they are spelt as on a terminal.
proc ::eventbase::cli::Escaped {text} {
    string map {& &amp; < &lt; > &gt; \" &quot; ' &#39; \ufffe {\ufffe} \uffff {\uffff}} \
        [Printable $text]
}

proc ::eventbase::cli::StartTag {name attributes} {
    set tag <$name
    foreach {key value} $attributes {
        append tag " $key=\"[Escaped $value]\""
    }
    return $tag>
}

# The attributes are text, but the content is markup already.
proc ::eventbase::cli::Element {name attributes args} {
    return "[StartTag $name $attributes][join $args ""]</$name>"
}
