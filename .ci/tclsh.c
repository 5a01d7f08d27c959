/*
 * A plain tclsh, to be built with the sanitizers. Preloading their library instead would also put
 * it into every other program that the tests run, and report that program's leaks.
 */
#include <tcl.h>

int
main(int argc, char *argv[])
{
    Tcl_Main(argc, argv, Tcl_Init);
    return 0;
}
