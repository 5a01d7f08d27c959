#include "export/pftrace/switches.h"

static const EbShownThread swapper = {.name = "swapper", .nameLength = sizeof "swapper" - 1};

EbSwitches *
EbSwitchesCreate(EbTrace *trace)
{
    const EbBase *base = trace->base;
    EbSwitches *switches = EbAllocate(base->engine, 1, sizeof *switches);
    EbShownThread *threads = EbAllocate(base->engine, base->contexts.all.count, sizeof *threads);
    if (!switches || !threads) {
        EbFree(base->engine, switches);
        EbFree(base->engine, threads);
        return NULL;
    }
    switches->trace = trace;
    switches->bundleCpu = EB_NONE;
    switches->threads = threads;
    for (uint32_t cpu = 0; cpu < EB_MAX_CPUS; cpu++) {
        switches->cpus[cpu] = (EbShownCpu){.context = EB_NONE};
    }
    for (uint32_t i = 0; i < base->contexts.all.count; i++) {
        const char *name = EbContextOf(base, i)->name;
        threads[i] = (EbShownThread){
            .cpu = EB_NONE,
            .lastCpu = EB_NONE,
            .lastTime = -1,
            .state = STATE_NO_LOAD,
            .tid = EbPassesContext(trace->filter, i) ? trace->threads[i].tid : 0,
            .name = name,
            .nameLength = strlen(name),
        };
    }
    return switches;
}

void
EbSwitchesDestroy(EbSwitches *switches)
{
    if (switches) {
        EbEngine *engine = switches->trace->base->engine;
        EbFree(engine, switches->threads);
        EbFree(engine, switches);
    }
}

static void
EndBundle(EbSwitches *switches)
{
    if (switches->bundleCpu != EB_NONE) {
        EbEndPacket(switches->trace);
        switches->bundleCpu = EB_NONE;
    }
}

bool
EbFlushSwitches(EbSwitches *switches)
{
    EndBundle(switches);
    return EbExportDrain(switches->trace->export);
}

static size_t
BeginEvent(EbSwitches *switches, uint32_t cpu, EbTime time, uint32_t tid)
{
    EbTrace *trace = switches->trace;
    if (switches->bundleCpu != cpu) {
        EndBundle(switches);
        switches->bundleCpu = cpu;
        trace->packetStart = EbProtoBegin(trace->out, TRACE_PACKET);
        trace->messageStart = EbProtoBegin(trace->out, PACKET_FTRACE_EVENTS);
        EbProtoVarint(trace->out, BUNDLE_CPU, cpu);
    }
    const size_t start = EbProtoBegin(trace->out, BUNDLE_EVENT);
    EbProtoVarint(trace->out, FTRACE_TIMESTAMP, (uint64_t)time);
    EbProtoVarint(trace->out, FTRACE_PID, tid);
    return start;
}

static bool
IsThread(const EbSwitches *switches, uint32_t context)
{
    return context != EB_NONE && switches->threads[context].tid != 0;
}

/* In each event, a thread's name, id and priority are three fields in a row. */
static void
WriteThread(const EbSwitches *switches, uint32_t firstField, uint32_t context)
{
    EbBuffer *out = switches->trace->out;
    const bool isThread = IsThread(switches, context);
    const EbShownThread *thread = isThread ? &switches->threads[context] : &swapper;
    EbProtoTagged(out, firstField, EB_WIRE_LENGTH, thread->nameLength);
    EbAppend(out, thread->name, thread->nameLength);
    EbProtoVarint(out, firstField + 1, thread->tid);
    const int64_t priority =
        isThread ? EbLoggedPriority(switches->trace, context, switches->row) : EB_NO_PRIORITY;
    if (priority >= INT32_MIN && priority <= INT32_MAX) {
        EbProtoVarint(out, firstField + 2, (uint64_t)priority);
    }
}

static void
WriteSwitch(EbSwitches *switches, uint32_t cpu, EbTime time, uint32_t former, uint32_t next,
            EbThreadState formerState)
{
    EbBuffer *out = switches->trace->out;
    const uint32_t tid = former == EB_NONE ? 0 : switches->threads[former].tid;
    const size_t event = BeginEvent(switches, cpu, time, tid);
    const size_t fields = EbProtoBegin(out, FTRACE_SCHED_SWITCH);
    WriteThread(switches, SWITCH_PREV_COMM, former);
    EbProtoVarint(out, SWITCH_PREV_STATE, tid == 0 ? STATE_RUNNABLE : formerState);
    WriteThread(switches, SWITCH_NEXT_COMM, next);
    EbProtoEnd(out, fields);
    EbProtoEnd(out, event);
    switches->cpus[cpu].lastTime = time;
}

/* The times of a damaged log may be the greatest that there are. */
static EbTime
Later(EbTime time, EbTime delay)
{
    return time > INT64_MAX - delay ? INT64_MAX : time + delay;
}

static EbTime
TimeOn(const EbSwitches *switches, const EbShownCpu *cpu)
{
    if (IsThread(switches, cpu->context)) {
        return Later(switches->time, cpu->lag);
    }
    return switches->time > cpu->lastTime ? switches->time : cpu->lastTime;
}

/* Returns the time at which the event is to be written. */
static EbTime
PlaceEvent(EbShownThread *thread, uint32_t cpu, EbTime time)
{
    const EbTime earliest = Later(thread->lastTime, thread->lastCpu != cpu);
    thread->lastCpu = cpu;
    thread->lastTime = time > earliest ? time : earliest;
    return thread->lastTime;
}

void
EbSwitchTo(EbSwitches *switches, uint32_t cpu, uint32_t next, EbThreadState formerState)
{
    EbShownCpu *shown = &switches->cpus[cpu];
    const uint32_t former = shown->context;
    const EbTime end = TimeOn(switches, shown);
    if (former != EB_NONE) {
        switches->threads[former].cpu = EB_NONE;
        switches->threads[former].state = formerState;
        PlaceEvent(&switches->threads[former], cpu, end);
    }
    const EbTime start =
        IsThread(switches, next) ? PlaceEvent(&switches->threads[next], cpu, end) : end;
    if (start > end && IsThread(switches, former)) {
        WriteSwitch(switches, cpu, end, former, EB_NONE, formerState);
        WriteSwitch(switches, cpu, start, EB_NONE, next, STATE_RUNNABLE);
    } else if (IsThread(switches, former) || IsThread(switches, next) ||
               (former == EB_NONE) != (next == EB_NONE)) { /* the trace spans idle time too */
        WriteSwitch(switches, cpu, start, former, next, formerState);
    }
    if (next != EB_NONE) {
        switches->threads[next].cpu = cpu;
    }
    shown->context = next;
    shown->lag = start - switches->time;
}

void
EbWake(EbSwitches *switches, uint32_t cpu, uint32_t waker, uint32_t context)
{
    EbTrace *trace = switches->trace;
    EbShownThread *thread = &switches->threads[context];
    if (trace->threads[waker].track == 0) { /* even a waker that is left out needs its name */
        EndBundle(switches);
        EbTrackOfThread(trace, waker);
    }
    const EbTime time = PlaceEvent(thread, cpu, TimeOn(switches, &switches->cpus[cpu]));
    const size_t event = BeginEvent(switches, cpu, time, trace->threads[waker].tid);
    const size_t fields = EbProtoBegin(trace->out, FTRACE_SCHED_WAKING);
    WriteThread(switches, WAKING_COMM, context);
    EbProtoEnd(trace->out, fields);
    EbProtoEnd(trace->out, event);
    thread->state = STATE_RUNNABLE;
}
