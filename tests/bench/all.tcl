# Runs each *.bench of this folder in a process of its own, one after another. Each prints rows of a
# Markdown table. A missed target is marked, and is no failure: timings depend on the machine.
#
#     make bench BENCHFLAGS='-file load.bench -records 2000000'

apply {{arguments} {
    set options [dict merge {-file *.bench -records 20000000} $arguments]
    set folder [file dirname [file normalize [info script]]]
    puts "| What | Measured | Baseline | Ratio | Target |\n| --- | --- | --- | --- | --- |"
    flush stdout
    set failures 0
    foreach file [lsort [glob -directory $folder [dict get $options -file]]] {
        incr failures [catch {
            exec [info nameofexecutable] $file [dict get $options -records] >@ stdout 2>@ stderr
        }]
    }
    exit [expr {$failures > 0}]
}} $argv
