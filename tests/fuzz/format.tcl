# The target for a row of formats.def that has no NAME.fuzz: an input is a log of that format. The
# seeds are the format's samples, and the first sample's options go with every load.

source [file join [file dirname [info script]] setup.tcl]

set format $env(FUZZ_FORMAT)
set options [scratch::read seeds/$format.options]

fuzz::target {
    fuzz::loadAndUse [scratch::write log $bytes] -format $::format {*}$::options
}
