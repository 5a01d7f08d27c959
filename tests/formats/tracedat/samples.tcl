# Small files for ../every.test and the fuzzer. Their pages are small, so that most bytes matter.

source [built::sourcePath tests formats tracedat writer.tcl]

set dat::pageSize 256
set samples [lmap {name order size settings} {
    old.dat big 4 {-version 6}
    new.dat little 8 {-compression zstd}
} {
    tracefs::machine $order $size
    lassign [tracefs::unusual] mixed printk stack long
    set pages [list [dat::page [list 2000 $mixed 2100 $printk 2200 $stack] 3] \
        [dat::page [list 2300 $long]]]
    set instances [list "" [dat::story] other [list $pages {}]]
    list path [scratch::write $name [dat::file $instances {*}$settings]]
}]
set dat::pageSize 4096
return $samples
