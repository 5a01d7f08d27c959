# WindView keeps the logs of a run's other processors beside NAME.wvr, as NAME.wvr.1 and so on.

# A dict from each number to its file, in order. Any of them may be gzipped.
proc ::eventbase::FurtherProcessors {path} {
    set files {}
    set extension [ExtensionPattern processors]
    if {[regexp -nocase [format {^(.*%s)(?:\.gz)?$} $extension] $path -> stem]
            && ![catch {glob -types f -path $stem. {[1-9]*}} candidates]} {
        foreach file [lsort -dictionary $candidates] {
            if {[regexp -nocase [format {%s\.([0-9]{1,4})(?:\.gz)?$} $extension] $file -> number]
                    && ![dict exists $files $number]} {
                dict set files $number $file
            }
        }
    }
    return $files
}

# The warning for a load that leaves out the other processors, or nothing.
proc ::eventbase::ProcessorsWarning {path} {
    set names [lmap file [dict values [FurtherProcessors $path]] {FileName $file}]
    if {[llength $names] > 3} {
        set names [lreplace $names 1 end-1 ...]
    }
    if {[llength $names] > 0} {
        return "this is one processor of a run that also has [join $names {, }]:\
            \"-processors all\" takes them too, and \"-processors one\" leaves them quietly"
    }
}
