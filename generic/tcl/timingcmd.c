/*
 * eventbase::Declare keeps the lines of a timing model with a base, and eventbase::Declared says
 * what they come to for each task. library/model/ reads the lines from a rules file.
 */
#include "tcl/analyses.h"

enum { TASKS, CHAINS, KINDS_OF_LINE };
enum { LINE_PLACE, LINE_NAME, LINE_OPTIONS, WORDS_OF_LINE };

/* A log that lacks a line's tasks may well lack their objects and events too. */
static bool
BindTask(const EbCall *call, const char *place, const EbWords *words, EbTimingModel *model)
{
    EbEngine *engine = call->base->engine;
    EbTaskOptions *options = EbAddTaskLine(model);
    EbCovered tasks = {0};
    bool isGood = options && EbCoverTasks(model, call->base, words->texts[LINE_NAME], &tasks);
    if (isGood) {
        Tcl_Obj *list = words->objects[LINE_OPTIONS];
        isGood = EbGetOptionValues(call, ebTaskOptions, list, options, &model->arena)
                     ? EbCheckWay(engine, &options->jobs)
                     : tasks.count == 0 && engine->error.kind == EB_ERROR_LOOKUP;
    }
    if (isGood) {
        EbDeclareTasks(model, &tasks, place, options);
    }
    EbFree(engine, tasks.items);
    return isGood;
}

static bool
BindChain(const EbCall *call, const EbWords *words, EbTimingModel *model)
{
    EbChainOptions *options = EbAddChainLine(model, words->texts[LINE_NAME]);
    return options && EbGetOptionValues(call, ebChainOptions, words->objects[LINE_OPTIONS], options,
                                        &model->arena);
}

static bool
BindWords(const EbCall *call, size_t kind, const EbWords *words, EbTimingModel *model)
{
    const char *text = words->texts[LINE_PLACE];
    const char *place = EbArenaString(&model->arena, text, strlen(text));
    return place &&
           ((kind == TASKS ? BindTask(call, place, words, model) : BindChain(call, words, model)) ||
            EbBlameLine(call->base->engine, place));
}

static bool
BindLine(const EbCall *call, size_t kind, Tcl_Obj *line, EbTimingModel *model)
{
    EbWords words;
    const bool isGood =
        EbGetWords(call->package, line, &words) &&
        (words.count == WORDS_OF_LINE || EB_FAIL(call->base->engine, EB_ERROR_VALUE, "list", NULL,
                                                 "expected a place, a name and options")) &&
        BindWords(call, kind, &words, model);
    EbWordsFree(call->package, &words);
    return isGood;
}

static bool
Bind(const EbCall *call, Tcl_Obj *declarations, EbTimingModel *model)
{
    bool isGood = true;
    for (size_t kind = 0; declarations && isGood && kind < KINDS_OF_LINE; kind++) {
        Tcl_Obj *list;
        Tcl_ListObjIndex(NULL, declarations, (Tcl_Size)kind, &list);
        EbWords lines;
        isGood = EbGetWords(call->package, list, &lines);
        for (size_t i = 0; isGood && i < lines.count; i++) {
            isGood = BindLine(call, kind, lines.objects[i], model);
        }
        EbWordsFree(call->package, &lines);
    }
    return isGood;
}

bool
EbGetTimingModel(const EbCall *call, EbTimingModel *model)
{
    return Bind(call, call->handle->declarations, model);
}

/* Each line is a list: its place for an error to name, its pattern or name, and its options. */
int
EbDeclareCommand(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    EbHandle *handle =
        EbBaseArgument(package, interp, objv, objc == 2 + KINDS_OF_LINE, "base tasks chains");
    if (!handle) {
        return TCL_ERROR;
    }
    const EbCall call = EbCallOf(handle, EB_NONE, handle, objc, objv);
    Tcl_Obj *declarations = Tcl_NewListObj(KINDS_OF_LINE, call.objv);
    EbTimingModel model = {.arena.engine = call.base->engine};
    const bool isGood = Bind(&call, declarations, &model);
    EbTimingModelFree(&model);
    if (!isGood) {
        EbDiscard(declarations);
        return EbTclError(package);
    }
    if (handle->declarations) {
        Tcl_DecrRefCount(handle->declarations);
    }
    Tcl_IncrRefCount(handle->declarations = declarations);
    return TCL_OK;
}

static Tcl_Obj *
NewLimit(EbTime limit)
{
    return limit == INT64_MAX ? Tcl_NewObj() : EbNewTime(limit);
}

static Tcl_Obj *
DescribeTask(EbPackage *package, const EbTaskTiming *task)
{
    EbBufferClear(&package->text);
    if (task->way) {
        EbAppendWay(&package->text, task->way);
    }
    Tcl_Obj *way = EbNewBufferText(package, &package->text);
    Tcl_Obj *dict = way ? Tcl_NewDictObj() : NULL;
    if (dict) {
        EbDictSet(dict, "period", NewLimit(task->period));
        EbDictSet(dict, "deadline", NewLimit(task->deadline));
        EbDictSet(dict, "budget", NewLimit(task->budget));
        EbDictSet(dict, "way", way);
    }
    return dict;
}

int
EbDeclaredCommand(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    EbHandle *handle = EbBaseArgument(package, interp, objv, objc == 2, "base");
    if (!handle) {
        return TCL_ERROR;
    }
    const EbCall call = EbCallOf(handle, EB_NONE, handle, objc, objv);
    EbTimingModel model = {.arena.engine = call.base->engine};
    Tcl_Obj *dict = EbGetTimingModel(&call, &model) ? Tcl_NewListObj(0, NULL) : NULL;
    for (uint32_t i = 0; dict && model.tasks && i < call.base->contexts.all.count; i++) {
        if (model.tasks[i].isDeclared) {
            dict = EbListAppend(dict, EbContextNameObj(handle, i));
            dict = dict ? EbListAppend(dict, DescribeTask(package, &model.tasks[i])) : NULL;
        }
    }
    EbTimingModelFree(&model);
    return EbReturn(package, dict);
}
