# Keeps a command's output from taking the place of a file that the user needs.

# All the files that these operands and the options stand for. A trace has many.
proc ::eventbase::cli::Inputs {options paths} {
    Use merge
    lappend paths {*}[lmap word [Get $options --merge] {dict get [ParseBoard $word] path}]
    set definitions [Get $options --definitions]
    set files [list {*}$paths {*}$definitions {*}[dict values [dict filter $options key --labels]]]
    foreach path $paths {
        # The load will say what is wrong with one.
        if {[IsTrace [list $path {}]] && ![catch {PlanTrace [list $path $definitions]} plan]} {
            lappend files {*}[lmap {- file -} [lrange $plan 1 end] {set file}]
        }
    }
    return $files
}

# Operands in the wrong order must not cost the user a log.
proc ::eventbase::cli::CheckOutput {options out args} {
    foreach input [if {[file exists $out]} {Inputs $options $args} else {set args}] {
        if {[RealPath $out] eq [RealPath $input]} {
            Mistake "\"$out\" is also an input, and would be overwritten"
        }
    }
    if {[file isfile $out] && [regexp -nocase {\.wvr(\.[0-9]+)?(\.gz)?$} $out]} {
        Mistake "\"$out\" is a log, and would be overwritten"
    }
}
