/*
 * The named frames of an interpreter that is not Tcl.
 */
#include "../../../library/include/eventbase.h"
#include "program.h"

static APART void
enterByHook(const char *name)
{
    EVENTBASE_ENTER(name);
}

static APART void
leaveByHook(void)
{
    EVENTBASE_LEAVE(NULL);
}

static APART void
interpret(char *name)
{
    EVENTBASE_ENTER(name);
    name[0] = '?';
    EVENTBASE_ENTER("inner");
    leaf();
    EVENTBASE_LEAVE("outer");
    EVENTBASE_LEAVE("never entered");
    leaf();
}

int
main(int argc, char **argv)
{
    char name[] = "outer";
    CASE("direct", interpret(name));
    CASE("hook", enterByHook("script"); leaf(); leaveByHook(); leaf());
    CASE("any", EVENTBASE_ENTER(argv[2]); leaf(); EVENTBASE_LEAVE(argv[2]));
    return argc < 2;
}
