/*
 * The painter's queries about function calls.
 */
#include "index/callindex.h"
#include "tcl/timeline/painter.h"

/* A dict of the contexts that have calls: for each, its call depth and the height of its row. */
int
EbPainterCallRows(const EbCall *call)
{
    if (!EbHasCalls(call->base, NULL)) {
        return TCL_OK;
    }
    const EbCallIndex *index = EbIndexCalls(call->base);
    Tcl_Obj *list = index ? Tcl_NewListObj(0, NULL) : NULL;
    for (uint32_t i = 0; list && i < index->contexts.count; i++) {
        const size_t levels = index->contexts.items[i].levels.count;
        if (levels > 0 && (list = EbListAppend(list, EbContextNameObj(call->handle, i)))) {
            Tcl_Obj *facts[] = {EbNewUnsigned(levels),
                                Tcl_NewIntObj(EbCallsRowHeight(&EbPlotOf(call)->style, levels))};
            list = EbListAppend(list, Tcl_NewListObj(2, facts));
        }
    }
    return EbReturn(call->package, list);
}

/* The call in a time range, `y` below the top of its row: a dict of function, seq, from and to. */
int
EbPainterCall(const EbCall *call)
{
    uint32_t context;
    int64_t y;
    EbTime from;
    EbTime to;
    if (!EbGetContext(call, call->objv[0], &context) ||
        !EbGetWithin(call, call->objv[1], 0, INT32_MAX, &y) ||
        !EbGetWithin(call, call->objv[2], 0, INT64_MAX, &from) ||
        !EbGetWithin(call, call->objv[3], 0, INT64_MAX, &to)) {
        return TCL_ERROR;
    }
    const EbCallIndex *index = EbIndexCalls(call->base);
    const EbRow entry = index ? EbCallAt(EbPlotOf(call), context, (int)y, from, to) : EB_NONE;
    if (entry == EB_NONE) {
        return index ? TCL_OK : EbTclError(call->package);
    }
    EbBuffer *text = &call->package->text;
    EbBufferClear(text);
    EbAppendFunction(text, call->base, entry);
    Tcl_Obj *function = EbNewBufferText(call->package, text);
    Tcl_Obj *dict = function ? Tcl_NewDictObj() : NULL;
    if (dict) {
        EbDictSet(dict, "function", function);
        EbDictSet(dict, "seq", EbNewUnsigned(entry));
        EbDictSet(dict, "from", Tcl_NewWideIntObj(EbTimeAt(call->base, entry)));
        EbDictSet(dict, "to", Tcl_NewWideIntObj(EbCallEnd(call->base, index, entry)));
    }
    return EbReturn(call->package, dict);
}
