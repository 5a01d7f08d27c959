/*
 * Function calls as slices, with their arguments and results. Each performance counter of a
 * recording is a track of its thread, and a call shows by how much it rose.
 */
#include "export/clippedcalls.h"
#include "export/pftrace/trace.h"

typedef struct Calls {
    EbTrace *trace;
    EbTrack track;
    EbTrack firstCounterTrack; /* the thread's others follow it; 0 until there are any */
    EB_ARRAY(EbTitle) titles;  /* by function; zeros until the function is first written */
} Calls;

static bool
IsCounter(const EbRole *role, uint32_t parameter)
{
    return parameter - role->firstCounter < role->counterCount;
}

static uint64_t
CounterOf(const EbBase *base, const EbEvent *event, uint32_t counter)
{
    const EbType *type = base->types.items[event->type];
    return EbRoleValue(type, event->locator, type->role.firstCounter + counter, 0);
}

static void
WriteCounters(Calls *calls, const EbEvent *event)
{
    EbTrace *trace = calls->trace;
    const EbType *type = trace->base->types.items[event->type];
    if (calls->firstCounterTrack == 0 && type->role.counterCount > 0) {
        calls->firstCounterTrack = trace->lastTrack + 1;
        for (uint32_t i = 0; i < type->role.counterCount; i++) {
            EbBeginName(trace, EB_NONE);
            EbAppendString(&trace->name, type->parameters[type->role.firstCounter + i].name);
            EbAddCounterTrack(trace, calls->track, UNIT_UNSPECIFIED);
        }
    }
    for (uint32_t i = 0; i < type->role.counterCount; i++) {
        EbWriteCount(trace, calls->firstCounterTrack + i, event->time,
                     (int64_t)CounterOf(trace->base, event, i));
    }
}

static bool
BeginCall(Calls *calls, const EbCallEdge *edge)
{
    EbTrace *trace = calls->trace;
    const EbEvent *entry = &edge->frame->entry;
    const EbType *type = trace->base->types.items[entry->type];
    const uint32_t function = edge->frame->function;
    while (calls->titles.count <= function) {
        if (!EB_PUSH(trace->base->engine, &calls->titles, (EbTitle){0})) {
            return false;
        }
    }
    EbTitle *title = &calls->titles.items[function];
    if (title->name == 0) {
        *title = EbInternTitle(trace, "call", EbFunctionName(edge->walk, function));
    }
    EbBeginTrackEvent(trace, TYPE_SLICE_BEGIN, calls->track, edge->time, *title);
    for (uint32_t i = 0; i < type->parameterCount; i++) {
        if (i != type->role.function && !IsCounter(&type->role, i)) {
            EbAnnotateParameter(trace, entry, i, EbParameterValue(type, entry->locator, i));
        }
    }
    if (edge->isClipped) {
        EbAnnotate(trace, "startsEarlier", EbUnsignedValue(1));
    }
    EbEndPacket(trace);
    return true;
}

static bool
HasParameter(const EbTrace *trace, uint32_t type, uint32_t internedName)
{
    for (uint32_t i = 0; i < trace->base->types.items[type]->parameterCount; i++) {
        if (trace->types[type].parameterNames[i] == internedName) {
            return true;
        }
    }
    return false;
}

/* A slice has one value for each name, and that of the entry stays. */
static void
AnnotateResults(EbTrace *trace, const EbEvent *entry, const EbEvent *exit)
{
    const EbBase *base = trace->base;
    const EbType *type = base->types.items[exit->type];
    for (uint32_t i = 0; i < type->parameterCount; i++) {
        if (IsCounter(&type->role, i)) {
            const uint32_t counter = i - type->role.firstCounter;
            const uint64_t rise = CounterOf(base, exit, counter) - CounterOf(base, entry, counter);
            EbAnnotateParameter(trace, exit, i, EbUnsignedValue(rise));
        } else if (!HasParameter(trace, entry->type, trace->types[exit->type].parameterNames[i])) {
            EbAnnotateParameter(trace, exit, i, EbParameterValue(type, exit->locator, i));
        }
    }
}

static void
EndCall(const Calls *calls, const EbCallEdge *edge)
{
    EbTrace *trace = calls->trace;
    EbBeginTrackEvent(trace, TYPE_SLICE_END, calls->track, edge->time, (EbTitle){0});
    if (edge->exit) {
        AnnotateResults(trace, &edge->frame->entry, edge->exit);
    } else {
        EbAnnotate(trace, edge->isClipped ? "endsLater" : "unfinished", EbUnsignedValue(1));
    }
    EbEndPacket(trace);
}

static bool
WriteEdge(void *clientData, const EbCallEdge *edge)
{
    Calls *calls = clientData;
    if (edge->exit) {
        WriteCounters(calls, edge->exit);
    } else if (edge->isBegin && !edge->isClipped) {
        WriteCounters(calls, &edge->frame->entry);
    }
    if (!edge->isBegin) {
        EndCall(calls, edge);
    } else if (!BeginCall(calls, edge)) {
        return false;
    }
    return EbExportDrain(calls->trace->export);
}

bool
EbWriteCalls(EbTrace *trace)
{
    const EbBase *base = trace->base;
    if (!EbHasCalls(base, NULL)) {
        return true;
    }
    EbCallWalk *walk = EbCallWalkCreate(base);
    Calls calls = {.trace = trace};
    uint64_t allowance = trace->export->limit;
    bool isGood = walk != NULL;
    for (uint32_t i = 0; isGood && i < base->contexts.all.count; i++) {
        calls.track = trace->threads[i].track;
        calls.firstCounterTrack = 0;
        isGood = !EbPassesContext(trace->filter, i) ||
                 EbVisitClippedCalls(walk, trace->filter, i, &allowance, WriteEdge, &calls);
    }
    EbFree(base->engine, calls.titles.items);
    EbCallWalkDestroy(walk);
    return isGood;
}
