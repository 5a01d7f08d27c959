# Small logs for ../every.test and the fuzzers' seeds.

lmap name {kernel report perf graph} {
    set text [scratch::read [built::sourcePath tests formats ftrace $name.txt]]
    list path [scratch::write $name.txt $text]
}
