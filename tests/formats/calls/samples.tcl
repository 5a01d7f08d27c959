# A small recording for ../every.test.

set packed [scratch::read [built::sourcePath tests recordings v1-tcl.calls.gz]]
list [list path [scratch::write sample.calls [zlib gunzip $packed]]]
