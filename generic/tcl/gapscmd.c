/*
 * eb gaps, and the warning of an analysis whose window has one.
 */
#include "base/gaps.h"
#include "tcl/queries.h"

static Tcl_Obj *
NewGaps(const EbCall *call, const EbFilter *window)
{
    Tcl_Obj *rows = Tcl_NewListObj(0, NULL);
    for (size_t i = 0; i < call->base->info.gaps.count; i++) {
        const EbGap *gap = &call->base->info.gaps.items[i];
        if (gap->to > window->from && gap->from < window->to) {
            Tcl_Obj *row = Tcl_NewDictObj();
            EbDictSet(row, "cpu", gap->cpu == EB_NONE ? Tcl_NewObj() : EbNewUnsigned(gap->cpu));
            EbDictSet(row, "from", EbNewTime(gap->from));
            EbDictSet(row, "to", EbNewTime(gap->to));
            EbDictSet(row, "cause", EbNewString(call->package, gap->cause));
            Tcl_ListObjAppendElement(NULL, rows, row);
        }
    }
    return rows;
}

int
EbGapsSubcommand(const EbCall *call)
{
    static const EbOptionName options[] = {{"-from", false}, {"-to", false}, {NULL, false}};
    enum { FROM, TO, OPTION_COUNT };
    Tcl_Obj *values[OPTION_COUNT] = {0};
    EbFilter window = EbFilterOf(call->base);
    const bool isGood = EbGetOptions(call->package, options, (1U << OPTION_COUNT) - 1, call->objc,
                                     call->objv, values) &&
                        EbGetWindow(call->package, values[FROM], values[TO], &window);
    return EbReturn(call->package, isGood ? NewGaps(call, &window) : NULL);
}

/* The library has the words, which the command line and rules use too. */
bool
EbWarnOfGaps(const EbCall *call, const EbFilter *window)
{
    const EbTime end = EbBaseEnd(call->base);
    if (call->handle->isQuiet ||
        !EbFindGap(call->base, window->from, window->to < end ? window->to : end, EB_NONE)) {
        return true;
    }
    Tcl_Obj *warning =
        EbCallLibrary(call->package, "::eventbase::GapSentence", NewGaps(call, window));
    if (warning) {
        EbPrintLine(TCL_STDERR, Tcl_ObjPrintf("warning: %s", Tcl_GetString(warning)));
        Tcl_DecrRefCount(warning);
    }
    return warning != NULL;
}
