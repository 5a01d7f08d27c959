/*
 * eb names, and eventbase::CleanPattern: which contexts a user's words stand for.
 */
#include "tcl/namescmd.h"

#include "analysis/groups.h"
#include "store/lookup.h"
#include "tcl/options.h"

/* `groups` may be NULL. */
static Tcl_Obj *
NewNames(const EbCall *call, const EbFilter *filter, const EbGroups *groups)
{
    const EbContexts *contexts = &call->base->contexts;
    uint32_t *order = EbContextsInOrder(contexts);
    bool *isListed = EbAllocateZeroed(call->base->engine, contexts->all.count, sizeof *isListed);
    Tcl_Obj *list = order && isListed ? Tcl_NewListObj(0, NULL) : NULL;
    for (size_t i = 0; list && i < contexts->all.count; i++) {
        const uint32_t context = order[i];
        const uint32_t group = groups ? groups->of[context] : context;
        if (EbPassesContext(filter, context) && !isListed[group]) {
            isListed[group] = true;
            list = EbListAppend(list, groups ? EbNewString(call->package, groups->names[context])
                                             : EbContextNameObj(call->handle, context));
        }
    }
    EbFree(call->base->engine, isListed);
    EbFree(call->base->engine, order);
    return list;
}

/* A dict from each group's name to its contexts. A process's main thread comes first. */
static Tcl_Obj *
NewMembers(const EbCall *call, const EbFilter *filter, const EbGroups *groups)
{
    const size_t count = call->base->contexts.all.count;
    uint32_t *order = EbContextsInOrder(&call->base->contexts);
    Tcl_Obj **lists = (Tcl_Obj **)EbAllocateZeroed(call->base->engine, count, sizeof(Tcl_Obj *));
    Tcl_Obj *dict = order && lists ? Tcl_NewListObj(0, NULL) : NULL;
    for (size_t i = 0; dict && i < count; i++) {
        const uint32_t context = order[i];
        const uint32_t group = groups->of[context];
        if (!EbPassesContext(filter, context)) {
            continue;
        }
        if (!lists[group]) {
            if (!EbListAppend(dict, EbNewString(call->package, groups->names[context]))) {
                dict = NULL;
                break;
            }
            lists[group] = Tcl_NewListObj(0, NULL);
            Tcl_ListObjAppendElement(NULL, dict, lists[group]);
        }
        Tcl_Obj *name = EbContextNameObj(call->handle, context);
        if (!name) {
            EbDiscard(dict);
            dict = NULL;
        } else if (groups->leaders[group] == context) {
            Tcl_ListObjReplace(NULL, lists[group], 0, 0, 1, &name);
        } else {
            Tcl_ListObjAppendElement(NULL, lists[group], name);
        }
    }
    EbFree(call->base->engine, (void *)lists);
    EbFree(call->base->engine, order);
    return dict;
}

int
EbNamesSubcommand(const EbCall *call)
{
    static const EbOptionName options[] = {
        {"-context", false}, {"-group", false}, {"-members", false}, {NULL, false}};
    enum { CONTEXT, GROUP, MEMBERS, OPTION_COUNT };
    EbPackage *package = call->package;
    Tcl_Obj *values[OPTION_COUNT] = {0};
    EbFilter filter = EbFilterOf(call->base);
    EbArena arena = {.engine = call->base->engine};
    EbGrouping grouping;
    const EbGroups *groups = NULL;
    const bool isParsed =
        EbGetOptions(package, options, (1U << OPTION_COUNT) - 1, call->objc, call->objv, values);
    Tcl_Obj *how = values[MEMBERS] ? values[MEMBERS] : values[GROUP];
    const bool isGood =
        isParsed && EbGetContexts(package, options, call->objc, call->objv, &filter) &&
        (!how || (EbParseGrouping(arena.engine, EbGetText(package, how), &grouping) &&
                  (groups = EbFindGroups(call->base, grouping, &arena))));
    Tcl_Obj *names = !isGood                     ? NULL
                     : values[MEMBERS] && groups ? NewMembers(call, &filter, groups)
                                                 : NewNames(call, &filter, groups);
    EbArenaFree(&arena);
    EbFilterFree(&filter);
    return EbReturn(package, names);
}

int
EbCleanPatternCommand(void *clientData, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    EbPackage *package = clientData;
    if (objc != 2) {
        Tcl_WrongNumArgs(interp, 1, objv, "pattern");
        return TCL_ERROR;
    }
    EbBufferClear(&package->text);
    EbAppendCleanPattern(&package->text, EbGetText(package, objv[1]));
    return EbReturn(package, EbNewBufferText(package, &package->text));
}
