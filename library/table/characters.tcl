# The rare cases of Width: wide or combining characters.

proc ::eventbase::table::CountCells {text} {
    set width 0
    foreach character [split $text ""] {
        scan $character %c code
        incr width [expr {
            ($code >= 0x300 && $code < 0x370) || ($code >= 0x200b && $code <= 0x200d) ? 0 :
            ($code >= 0x2e80 && $code < 0xa4d0) || ($code >= 0xac00 && $code < 0xd7a4)
                || ($code >= 0xff00 && $code <= 0xff60) || $code >= 0x1f300 ? 2 : 1
        }]
    }
    return $width
}
