/*
 * Tells the painter what to draw: its rows, its groups of contexts and a critical path.
 */
#include "tcl/timeline/painter.h"

static bool
GetSubject(const EbCall *call, const EbRowKind *kind, Tcl_Obj *word, uint32_t *subject)
{
    if (kind->subject == EB_OF_CONTEXT) {
        return EbGetContext(call, word, subject);
    }
    const int64_t count =
        kind->subject == EB_OF_CPU ? call->base->info.cpus : EbPlotOf(call)->folds.count;
    int64_t number = 0;
    const bool isGood = EbGetWithin(call, word, 0, count - 1, &number);
    *subject = (uint32_t)number;
    return isGood;
}

static int
AddRow(const EbCall *call, Tcl_Obj *description)
{
    Tcl_Obj **words;
    int index;
    uint32_t subject;
    int64_t height;
    if (!EbGetElements(call, description, 3, &words) ||
        Tcl_GetIndexFromObjStruct(call->interp, words[0], EbRowKinds(), sizeof(EbRowKind),
                                  "kind of row", TCL_EXACT, &index) != TCL_OK ||
        !GetSubject(call, &EbRowKinds()[index], words[1], &subject) ||
        !EbGetWithin(call, words[2], 1, EB_MAX_SIDE, &height)) {
        return TCL_ERROR;
    }
    return EbOutcome(call,
                     EbPlotAddRow(EbPlotOf(call), &EbRowKinds()[index], subject, (int)height));
}

static int
AddEach(const EbCall *call, Tcl_Obj *list, int (*add)(const EbCall *, Tcl_Obj *))
{
    Tcl_Size count;
    Tcl_Obj **elements;
    int status = Tcl_ListObjGetElements(call->interp, list, &count, &elements);
    for (Tcl_Size i = 0; status == TCL_OK && i < count; i++) {
        status = add(call, elements[i]);
    }
    return status;
}

/* Each row is a kind, a subject and a height. */
int
EbPainterRows(const EbCall *call)
{
    EbPlotClearRows(EbPlotOf(call));
    return AddEach(call, call->objv[0], AddRow);
}

static int
AddMember(const EbCall *call, Tcl_Obj *name)
{
    uint32_t context;
    return EbGetContext(call, name, &context)
               ? EbOutcome(call, EbJoinFold(&EbPlotOf(call)->folds, call->base, context))
               : TCL_ERROR;
}

static int
AddGroup(const EbCall *call, Tcl_Obj *members)
{
    return EbAddFold(&EbPlotOf(call)->folds, call->base) ? AddEach(call, members, AddMember)
                                                         : EbTclError(call->package);
}

/* Each group is a list of contexts. The rows are dropped, as they refer to groups by number. */
int
EbPainterGroups(const EbCall *call)
{
    EbPlotClearRows(EbPlotOf(call));
    EbClearFolds(&EbPlotOf(call)->folds, call->base->engine);
    return AddEach(call, call->objv[0], AddGroup);
}

/* Indexes at most so many more events for the folded groups, and returns how many are left. */
int
EbPainterIndexGroups(const EbCall *call)
{
    EbPlot *plot = EbPlotOf(call);
    int64_t most;
    if (!EbGetWithin(call, call->objv[0], 0, UINT32_MAX, &most)) {
        return TCL_ERROR;
    }
    return EbIndexFolds(&plot->folds, plot->pyramid, (EbRow)most)
               ? EbReturnInteger(call, EbBaseCount(call->base) - plot->folds.indexed)
               : EbTclError(call->package);
}

static bool
GetStepStyle(const EbCall *call, Tcl_Obj *const words[], EbPathStep *step)
{
    int isEarly = 0;
    int isUnknown = 0;
    const bool isGood = Tcl_GetBooleanFromObj(call->interp, words[0], &isEarly) == TCL_OK &&
                        Tcl_GetBooleanFromObj(call->interp, words[1], &isUnknown) == TCL_OK;
    step->isEarly = isEarly;
    step->isUnknown = isUnknown;
    return isGood;
}

static int
AddStep(const EbCall *call, Tcl_Obj *description)
{
    Tcl_Obj **words;
    EbPathStep step;
    if (!EbGetElements(call, description, 6, &words) ||
        !EbGetWithin(call, words[0], 0, INT64_MAX, &step.start) ||
        !EbGetWithin(call, words[1], step.start, INT64_MAX, &step.end) ||
        !EbGetContext(call, words[2], &step.context) ||
        !EbGetContext(call, words[3], &step.awaited) || !GetStepStyle(call, words + 4, &step)) {
        return TCL_ERROR;
    }
    return EbOutcome(call, EB_PUSH(call->base->engine, &EbPlotOf(call)->path, step));
}

/* Each step has the fields of an EbPathStep. After an error the former path stays. */
int
EbPainterPath(const EbCall *call)
{
    EbPlot *plot = EbPlotOf(call);
    const EbCriticalPath former = plot->path;
    plot->path = (EbCriticalPath){0};
    const int status = AddEach(call, call->objv[0], AddStep);
    EbFree(call->base->engine, status == TCL_OK ? former.items : plot->path.items);
    if (status != TCL_OK) {
        plot->path = former;
    }
    return status;
}

/* Draws a piece of a path's line, for the legend. */
int
EbPainterPathSample(const EbCall *call)
{
    EbBox box;
    EbPathStep step = {0};
    if (!EbGetBox(call, EB_MAX_SIDE, &box) || !GetStepStyle(call, call->objv + 1, &step)) {
        return TCL_ERROR;
    }
    EbDrawPathStep(EbPlotOf(call), &step, box);
    return TCL_OK;
}
