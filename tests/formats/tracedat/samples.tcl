# Small files for ../every.test and the fuzzer. Their pages are small, so that most bytes matter.

source [built::sourcePath tests formats tracedat writer.tcl]

set dat::pageSize 512
set samples [lmap {name order size settings} {
    old.dat big 4 {-version 6}
    new.dat little 8 {-compression zstd}
} {
    tracefs::machine $order $size
    set unusual [concat {*}[lmap payload [tracefs::unusual] {list 2000 $payload}]]
    set instances [list "" [dat::story] other [list [list [dat::page $unusual 3]] {}]]
    list path [scratch::write $name [dat::file $instances {*}$settings]]
}]
set dat::pageSize 4096
return $samples
