AC_INIT([eventbase], [1.0])
AC_CONFIG_SRCDIR([generic/tcl/package.c])

# The loader's column loops count on being turned into vector code.
: ${CFLAGS='-O3 -g'}
AC_PROG_CC
machine=$($CC -dumpmachine)
AS_CASE([$machine], [*-mingw* | *-windows-gnu], [PLATFORM=win], [PLATFORM=unix])
AC_SUBST([PLATFORM])

# Virtual machines often do not predict indirect jumps, and a load then takes a sixth longer.
AC_MSG_CHECKING([whether $CC takes -fno-jump-tables])
users_cflags=$CFLAGS
CFLAGS="$CFLAGS -Werror -fno-jump-tables"
AC_COMPILE_IFELSE([AC_LANG_PROGRAM], [AC_MSG_RESULT([yes]); TUNING=-fno-jump-tables],
    [AC_MSG_RESULT([no])])
CFLAGS=$users_cflags
AC_SUBST([TUNING])

AC_ARG_WITH([tcl], [AS_HELP_STRING([--with-tcl=DIR], [the folder that holds tclConfig.sh])])
AC_ARG_VAR([TCLSH], [the tclsh that goes with that Tcl])

AC_MSG_CHECKING([for tclConfig.sh])
AS_CASE([$cross_compiling:$with_tcl], [no: | no:yes], [
    with_tcl=
    shell_lib=$(echo 'puts [[::tcl::pkgconfig get libdir,runtime]]/tcl[[info tclversion]]' |
        ${TCLSH:-tclsh} 2>/dev/null)
    for folder in "$shell_lib" "${shell_lib%/*}" /usr/lib/tcl8.6 /usr/local/lib/tcl8.6 \
            /usr/local/lib /usr/lib64 /usr/lib; do
        AS_IF([test -f "$folder/tclConfig.sh"], [with_tcl=$folder; break])
    done])
with_tcl=${with_tcl%/tclConfig.sh}
AS_IF([test -f "$with_tcl/tclConfig.sh"], [AC_MSG_RESULT([$with_tcl])], [
    AC_MSG_RESULT([no])
    AC_MSG_ERROR([no tclConfig.sh: install tcl8.6-dev, or name its folder with --with-tcl])])
eval "$(tr -d '\r' <"$with_tcl/tclConfig.sh")"
AS_CASE([$TCL_VERSION], [[8.[0-5]]], [AC_MSG_ERROR([Tcl $TCL_VERSION is too old: it must be 8.6 or 9])])
# A library loads only in the major version that it was built for, so each has a name of its own.
AS_IF([test "$TCL_MAJOR_VERSION" != 8], [TCL_TAG=tcl$TCL_MAJOR_VERSION])
AC_SUBST([TCL_TAG])

AS_IF([test $PLATFORM = win], [
    # There, tclConfig.sh has the paths of where Tcl was built, and often another compiler's flags.
    TCL_HOME=$(cd "$with_tcl/.." && pwd)
    TCL_INCLUDE_SPEC="-I\"$TCL_HOME/include\""
    TCL_STUB_LIB_SPEC="\"$TCL_HOME/lib/$TCL_STUB_LIB_FILE\""
    TCL_DIGITS=$TCL_MAJOR_VERSION$TCL_MINOR_VERSION
    for name in tclsh${TCL_DIGITS}t tclsh$TCL_DIGITS tclsh; do
        AS_IF([test -z "$TCLSH" && test -f "$TCL_HOME/bin/$name.exe"],
            [TCLSH=$TCL_HOME/bin/$name.exe])
    done
    # The zip must need no DLL that a user may lack.
    LDFLAGS="$LDFLAGS -static"
    AC_CHECK_TOOL([STRIP], [strip], [:])
], [
    AC_PATH_PROGS([TCLSH], [tclsh$TCL_VERSION tclsh], [],
        [$TCL_EXEC_PREFIX/bin$PATH_SEPARATOR$PATH])])
AS_IF([test -z "$TCLSH"], [AC_MSG_ERROR([no tclsh$TCL_VERSION: name it with TCLSH=])])

AC_CHECK_HEADER([zlib.h], [], [AC_MSG_ERROR([no zlib.h, which Tcl uses too: install zlib1g-dev])])
AC_SEARCH_LIBS([inflate], [z], [], [AC_MSG_ERROR([no zlib: install zlib1g-dev])])
AC_CHECK_HEADER([zstd.h], [], [AC_MSG_ERROR([no zstd.h: install libzstd-dev])])
AC_SEARCH_LIBS([ZSTD_decompressStream], [zstd], [],
    [AC_MSG_ERROR([no libzstd: install libzstd-dev])])
AC_CHECK_HEADER([sqlite3.h], [], [AC_MSG_ERROR([no sqlite3.h: install libsqlite3-dev])])
AC_SEARCH_LIBS([sqlite3_vtab_in], [sqlite3], [],
    [AC_MSG_ERROR([no SQLite of version 3.38 or later: install libsqlite3-dev])])
AS_IF([test $PLATFORM = unix], [
    AC_SEARCH_LIBS([dladdr], [dl])
    AC_SEARCH_LIBS([pthread_create], [pthread])])
AC_SEARCH_LIBS([atan2], [m])
AC_CHECK_HEADER([yajl/yajl_parse.h],
    [AC_SEARCH_LIBS([yajl_alloc], [yajl], [has_yajl=yes; CPPFLAGS="$CPPFLAGS -DHAVE_YAJL"])])
# Line editing is a library of its own, so that nothing but the prompt needs libedit.
AS_IF([test $PLATFORM = unix], [AC_CHECK_HEADER([histedit.h],
    [AC_CHECK_LIB([edit], [el_init], [EDITOR_LIBRARY=lib${TCL_TAG}ebeditor$TCL_SHLIB_SUFFIX])])])
AC_SUBST([EDITOR_LIBRARY])
AC_CHECK_PROGS([LOWDOWN], [lowdown])

# The hooks of -mfentry must keep the vector registers, which is cheapest by not using them.
AS_CASE([$machine],
    [x86_64-*linux-gnu | x86_64-*linux], [RECORDER=libebrecorder.so RECORDER_FLAGS=-mgeneral-regs-only],
    [aarch64-*linux* | riscv64-*linux*], [RECORDER=libebrecorder.so],
    [AC_MSG_NOTICE([the recorder is left out: it needs 64-bit Linux])])
AC_SUBST([RECORDER])
AC_SUBST([RECORDER_FLAGS])

# A recording's system calls get their names from the headers of Linux, wherever it is read.
AS_CASE([$machine:$(cc -dumpmachine 2>/dev/null)],
    [*linux*:*], [LINUX_CC='$(CC) $(CPPFLAGS)'], [*:*linux*], [LINUX_CC=cc])
AC_SUBST([LINUX_CC])

# Where tclsh looks by itself, if it looks anywhere under this prefix.
AS_IF([test "$prefix" = NONE], [prefix=$ac_default_prefix])
tcldir='${libdir}'
AS_IF([test "$cross_compiling:$libdir:$exec_prefix" = 'no:${exec_prefix}/lib:NONE'], [
    for folder in $(echo 'puts [[join $tcl_pkgPath]]' | "$TCLSH"); do
        AS_CASE([$folder], ["$prefix"/lib*], [[tcldir='${prefix}'${folder#"$prefix"}; break]])
    done])

AC_SUBST([tcldir])
AC_ARG_VAR([NOTICES], [the licences of what is linked in, for the zip of dist-win])
AC_SUBST([TCL_DIGITS])
AC_SUBST([TCL_INCLUDE_SPEC])
AC_SUBST([TCL_LIB_SPEC])
AC_SUBST([TCL_STUB_LIB_SPEC])
AC_SUBST([TCL_SHLIB_SUFFIX])
AC_CONFIG_FILES([Makefile pkgIndex.tcl])
AC_OUTPUT

AS_IF([test -z "$LOWDOWN" && test ! -d "$srcdir/man"],
    [AC_MSG_NOTICE([the manual pages are left out, for want of lowdown])])
AS_IF([test "$has_yajl" != yes],
    [AC_MSG_NOTICE([CTF 2 is left out, for want of yajl (libyajl-dev)])])
AS_IF([test $PLATFORM = unix && test -z "$EDITOR_LIBRARY"],
    [AC_MSG_NOTICE([the shell's line editing is left out, for want of libedit (libedit-dev)])])
