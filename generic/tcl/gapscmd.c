/*
 * eb gaps and eb caveats: what the log lacks.
 */
#include "analysis/doubt.h"
#include "analysis/groups.h"
#include "store/gaps.h"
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

static bool
GetWindow(const EbCall *call, bool takesContexts, EbFilter *window)
{
    static const EbOptionName options[] = {
        {"-context", false}, {"-from", false}, {"-to", false}, {NULL, false}};
    enum { CONTEXT, FROM, TO, OPTION_COUNT };
    const unsigned allowed = (unsigned)takesContexts << CONTEXT | 1U << FROM | 1U << TO;
    Tcl_Obj *values[OPTION_COUNT] = {0};
    *window = EbFilterOf(call->base);
    return EbGetOptions(call->package, options, allowed, call->objc, call->objv, values) &&
           EbGetWindow(call->package, values[FROM], values[TO], window) &&
           EbGetContexts(call->package, options, call->objc, call->objv, window);
}

int
EbGapsSubcommand(const EbCall *call)
{
    EbFilter window;
    return EbReturn(call->package, GetWindow(call, false, &window) ? NewGaps(call, &window) : NULL);
}

static Tcl_Obj *
NewCaveat(const EbCall *call, const EbGroups *groups, const EbCaveat *caveat)
{
    static const char *const kinds[EB_CAVEAT_KINDS] = {"lost",     "clock", "schedule",
                                                       "unlogged", "board", "model"};
    EbPackage *package = call->package;
    const EbBase *base = call->base;
    Tcl_Obj *context = caveat->context == EB_NONE ? Tcl_NewObj()
                       : groups ? EbNewString(package, groups->names[caveat->context])
                                : EbContextNameObj(call->handle, caveat->context);
    Tcl_Obj *dict = context ? Tcl_NewDictObj() : NULL;
    if (dict) {
        const char *board = EbIsMerged(base) ? base->parts.items[caveat->part].prefix : "";
        EbDictSet(dict, "kind", EbNewString(package, kinds[caveat->kind]));
        EbDictSet(dict, "board", EbNewString(package, board));
        EbDictSet(dict, "context", context);
        EbDictSet(dict, "from", EbNewTime(caveat->from));
        EbDictSet(dict, "to", EbNewTime(caveat->to));
        EbDictSet(dict, "text", EbNewString(package, caveat->text));
        EbDictSet(dict, "options", EbNewString(package, caveat->options ? caveat->options : ""));
        EbDictSet(dict, "bounded", EbNewUnsigned(caveat->isBounded));
    }
    return dict;
}

Tcl_Obj *
EbNewCaveats(const EbCall *call, const EbTable *table)
{
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    for (size_t i = 0; list && i < table->caveats.count; i++) {
        list = EbListAppend(list, NewCaveat(call, table->groups, &table->caveats.items[i]));
    }
    return list;
}

int
EbCaveatsSubcommand(const EbCall *call)
{
    EbTable table = {.arena.engine = call->base->engine};
    EbFilter window;
    Tcl_Obj *result = NULL;
    if (GetWindow(call, true, &window)) {
        EbDoubtLog(&table, &window);
        result = table.hasFailed ? NULL : EbNewCaveats(call, &table);
    }
    EbFilterFree(&window);
    EbTableFree(&table);
    return EbReturn(call->package, result);
}

/* Warns only of gaps inside the window. The load has already warned of the log's other faults. */
void
EbWarnOfHoles(const EbCall *call, const EbTable *table)
{
    for (size_t i = 0; !call->handle->isQuiet && i < table->caveats.count; i++) {
        if (table->caveats.items[i].isHole) {
            Tcl_Obj *line = Tcl_NewStringObj("warning: ", -1);
            Tcl_Obj *text = EbNewString(call->package, table->caveats.items[i].text);
            Tcl_AppendObjToObj(line, text);
            EbDiscard(text);
            EbPrintLine(TCL_STDERR, line);
        }
    }
}
