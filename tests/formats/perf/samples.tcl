# Small files for ../every.test and the fuzzer.

source [built::sourcePath tests formats perf writer.tcl]

tracefs::machine big 4
set file [scratch::write file.data [perf::file [perf::story][perf::lost 5000 1 3]]]
tracefs::machine little 8
set records [perf::compressed [perf::story] 81]
list [list path $file] [list path [scratch::write pipe.data [perf::pipe $records]]]
