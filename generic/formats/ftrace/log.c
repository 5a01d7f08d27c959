#include "formats/ftrace/log.h"

#include <inttypes.h>
#include <stdio.h>

#include "import/clock.h"
#include "import/tracefs/instances.h"

#define MILLISECOND (EB_SECOND / 1000)

/* Perfetto's converter writes this count into every header. */
enum { PERFETTOS_COUNT = 30624 };

/* A live log shows no event until so many have come, unless it is clear sooner what it holds. */
enum { LONGEST_OPENING = 100000 };

bool
EbWarnOfLine(EbTextLog *log, const char *fault)
{
    return EbWarnOfDamage(log->records, log->place.offset,
                          "line %" PRIu64 " (byte %" PRIu64 "): %s", log->place.line,
                          log->place.offset, fault);
}

static bool
CountCpu(EbTextLog *log, uint64_t cpu)
{
    if (cpu >= EB_MAX_CPUS) {
        return EB_FAIL(log->import->base->engine, EB_ERROR_LIMIT, "cpus", NULL,
                       "%s: line %" PRIu64 ": the log has more than %d CPUs", log->import->file,
                       log->place.line, EB_MAX_CPUS);
    }
    log->cpuCount = cpu < log->cpuCount ? log->cpuCount : (uint32_t)cpu + 1;
    return log->eventCount == 0 || EbRaiseCpuCount(log->records, log->cpuCount);
}

static bool
ReadTotals(EbTextLog *log, const EbRemark *totals)
{
    log->hasHeader = true;
    if (totals->count == PERFETTOS_COUNT && totals->written == PERFETTOS_COUNT) {
        return true;
    }
    log->statedCpus = totals->cpu;
    log->statedEvents += totals->count;
    if (totals->cpu > 0 && !CountCpu(log, totals->cpu - 1)) {
        return false;
    }
    if (totals->written <= totals->count) {
        return true;
    }
    char fault[EB_MESSAGE_SPACE];
    snprintf(fault, sizeof fault,
             "the oldest %" PRIu64 " of %" PRIu64 " events were overwritten; raise buffer_size_kb",
             totals->written - totals->count, totals->written);
    log->isOverwritten = true;
    return EbWarnOfLine(log, fault);
}

static bool
ReadLoss(EbTextLog *log, uint64_t number, uint64_t count)
{
    if (!CountCpu(log, number)) {
        return false;
    }
    char amount[EB_NUMBER_SPACE] = "some";
    if (count > 0) {
        *EbWriteUnsigned(amount, count) = '\0';
    }
    char fault[EB_MESSAGE_SPACE];
    snprintf(fault, sizeof fault, "CPU %" PRIu64 " lost %s of its events; use a larger buffer",
             number, amount);
    EbTextCpu *cpu = &log->cpus[number];
    cpu->loss = cpu->hasEvents ? "dropped events" : "overwritten";
    cpu->hasTask = false;
    return EbWarnOfLine(log, fault);
}

bool
EbReadRemark(EbTextLog *log, const EbRemark *remark)
{
    switch (remark->kind) {
    case EB_REMARK_TRACER:
        log->hasHeader = true;
        log->hasNoTracer = EbSpanIs(remark->text, "nop");
        return true;
    case EB_REMARK_RELEASE:
        snprintf(log->os, sizeof log->os, "Linux %.*s", (int)EbSpanLength(remark->text),
                 remark->text.at);
        return true;
    case EB_REMARK_TOTALS:
        return ReadTotals(log, remark);
    case EB_REMARK_LOST:
        return ReadLoss(log, remark->cpu, remark->count);
    case EB_REMARK_STARTED:
        return log->isOverwritten || ReadLoss(log, remark->cpu, 0);
    case EB_REMARK_HANDOVER:
        if (remark->cpu < EB_MAX_CPUS) {
            log->cpus[remark->cpu].hasTask = true;
            log->cpus[remark->cpu].task = (int32_t)remark->count;
        }
        return true;
    case EB_REMARK_UNTIMED:
        return log->eventCount > 0
                   ? EbWarnOfLine(log, "the line has no time, and is left out")
                   : EB_FAIL_AT(log->import->base->engine, EB_ERROR_FORMAT, log->import->file,
                                log->place.offset,
                                "%s: line %" PRIu64 ": this function graph has no times; turn on "
                                "the options funcgraph-abstime and funcgraph-proc, and read the "
                                "trace again",
                                log->import->file, log->place.line);
    default:
        return true;
    }
}

/* The first event shows what the clock is. `step` is as in EbLineHead. */
static bool
SetTarget(EbTextLog *log, uint64_t step)
{
    EbImport *import = log->import;
    log->isCounted = step == 0;
    const EbTarget target = {.system = "linux",
                             .cpus = log->cpuCount > 0 ? log->cpuCount : 1,
                             .frequency = log->isCounted ? import->frequency : EB_SECOND / step,
                             .os = *log->os ? log->os : "Linux"};
    if (!EbSetOpenEndedTarget(log->records, target)) {
        return false;
    }
    if (!log->isCounted) {
        return EbWarnOfOptions(import, EB_TAKES_FREQUENCY, "a trace whose times are in seconds");
    }
    if (import->frequency > 0) {
        return true;
    }
    import->base->info.clock = EB_CLOCK_SEQUENCE;
    import->base->info.frequency = EB_SECOND;
    return EbBaseDoubt(import->base, EB_CAVEAT_CLOCK, 0, EB_FOREVER,
                       "the trace clock is a counter, so times are not real: each count is shown "
                       "as 1 ns; give the counter's rate with -frequency");
}

/*
 * A file's events are sorted and interpreted at its end, when all is known. A live log must decide
 * from its opening whether tasks are followed, on how many CPUs, and whether states are shifted.
 */
static bool
HasOpeningEnded(const EbTextLog *log)
{
    const EbStateDecoder *states = log->types.states;
    const EbTime enough = !states->hasSwitched   ? EB_SECOND
                          : !states->hasLeftIdle ? 100 * MILLISECOND
                          : log->statedCpus == 0 ? 10 * MILLISECOND
                                                 : 0;
    return log->latest - log->first >= enough || log->eventCount >= LONGEST_OPENING;
}

/*
 * A CPU's next line may report a loss since its last, or be a little out of order. So events wait
 * for the slowest CPU, though not for ever. When this runs depends on the lines alone, and not on
 * how they arrive.
 */
static bool
SettleLiveEvents(EbTextLog *log)
{
    if (!log->isPastOpening) {
        log->isPastOpening = HasOpeningEnded(log);
        log->wasShifted = log->types.states->isShifted;
    }
    if (!log->isPastOpening || log->latest - log->checked < MILLISECOND / 10) {
        return true;
    }
    log->checked = log->latest;
    EbTime slowest = log->latest;
    for (const EbTextCpu *cpu = log->cpus; cpu < log->cpus + log->cpuCount; cpu++) {
        slowest = cpu->hasEvents && cpu->latest < slowest ? cpu->latest : slowest;
    }
    const EbTime limit = log->latest - EB_SECOND;
    return EbSettleUpTo(log->records, (slowest > limit ? slowest : limit) - MILLISECOND);
}

static bool
EndLoss(EbTextLog *log, uint32_t number, EbTime time)
{
    EbTextCpu *cpu = &log->cpus[number];
    const char *cause = cpu->loss ? cpu->loss : "overwritten";
    cpu->loss = NULL;
    return EbAddLoss(log->records, number, cpu->latest, time > cpu->latest ? time : cpu->latest,
                     cause);
}

static inline bool
NoteEntry(EbTextLog *log, const EbLineHead *head, EbTime time)
{
    const uint32_t number = (uint32_t)head->cpu;
    EbTextCpu *cpu = &log->cpus[number];
    if (EB_RARELY(cpu->loss || (!cpu->hasEvents && log->isOverwritten)) &&
        !EndLoss(log, number, time)) {
        return false;
    }
    if (EB_RARELY(!cpu->hasEvents) && log->import->path) {
        EbNoteTracedCpu(log->records, number);
    }
    cpu->hasEvents = true;
    cpu->latest = time > cpu->latest ? time : cpu->latest;
    log->latest = time > log->latest ? time : log->latest;
    log->first = log->eventCount++ == 0 ? time : log->first;
    return head->pid <= 0 || EbDescribeThread(log->records, (uint64_t)head->pid, head->task.at,
                                              EbSpanLength(head->task), head->process);
}

/* With --show-lost-events and the like, perf prints its records that are no samples. */
static bool
ReadPerfRecord(EbTextLog *log, const EbLineHead *head)
{
    EbSpan rest = head->body;
    uint64_t count;
    return !EbTake(&rest, "PERF_RECORD_LOST lost ") || !EbTakeDecimal(&rest, &count) ||
           ReadLoss(log, (uint64_t)head->cpu, count);
}

bool
EbReadEntry(EbTextLog *log, EbLineHead *head, EbSpan more)
{
    log->isRepeatable = false;
    if (head->cpu == EB_NOT_SHOWN) {
        log->lacksCpus = true;
        head->cpu = 0;
    }
    if (head->layout == EB_LAYOUT_PERF && EbSpanStarts(head->body, "PERF_RECORD_")) {
        return ReadPerfRecord(log, head);
    }
    const bool isCounted = head->step == 0;
    const uint64_t frequency = log->import->frequency;
    const uint64_t time =
        isCounted && frequency > 0 ? EbNanoseconds(head->stamp, frequency) : head->stamp;
    if (EB_RARELY(time >= INT64_MAX || (log->eventCount > 0 && isCounted != log->isCounted))) {
        return EbWarnOfLine(log, "the time cannot be true, so the line is left out");
    }
    if ((EB_RARELY((uint32_t)head->cpu >= log->cpuCount) && !CountCpu(log, (uint64_t)head->cpu)) ||
        (EB_RARELY(log->eventCount == 0) && !SetTarget(log, head->step))) {
        return false;
    }
    const EbTextCpu *cpu = &log->cpus[head->cpu];
    head->pid = head->pid == EB_NOT_SHOWN && cpu->hasTask ? cpu->task : head->pid;
    if (!NoteEntry(log, head, (EbTime)time)) {
        return false;
    }
    const bool isRead = head->layout == EB_LAYOUT_GRAPH
                            ? EbReadGraphBody(log, head, (EbTime)time, head->body)
                            : EbReadBody(log, head, (EbTime)time, more);
    return isRead && (log->import->path || SettleLiveEvents(log));
}

bool
EbReadRepeatedEntry(EbTextLog *log, const EbLineHead *head, const EbTextRecord *record)
{
    const EbTime time = (EbTime)head->stamp;
    return NoteEntry(log, head, time) &&
           EbAddCopyOfRecord(&log->types, record, (uint32_t)head->cpu, time) &&
           (log->import->path || SettleLiveEvents(log));
}

/* A graph's lines are not one for each event. */
static bool
CheckEventCount(EbTextLog *log)
{
    if (log->statedEvents == 0 || log->statedEvents == log->eventCount || log->isGraph) {
        return true;
    }
    if (log->eventCount > log->statedEvents) {
        return EbBaseWarn(log->import->base,
                          "the header counts %" PRIu64 " events, but %" PRIu64 " follow: either "
                          "tracing was on while the text was read, or a marker of several lines "
                          "imitates events",
                          log->statedEvents, log->eventCount);
    }
    return !log->import->base->info.isComplete ||
           EbWarnOfDamage(log->records, log->place.offset,
                          "the header counts %" PRIu64 " events, but the text ends at byte %" PRIu64
                          " after %" PRIu64 ": it was cut or filtered",
                          log->statedEvents, log->place.offset, log->eventCount);
}

static bool
RecordCaveats(const EbTextLog *log)
{
    EbBase *base = log->import->base;
    const EbStateDecoder *states = log->types.states;
    const EbTextEvent *shared = log->types.sharedEvent;
    return (!shared || EbDoubtSharedEvent(base, shared->name.at, EbSpanLength(shared->name))) &&
           (!log->lacksCpus || !states->hasSwitched ||
            EbBaseDoubt(base, EB_CAVEAT_SCHEDULE, 0, EB_FOREVER,
                        "the lines name no CPU, so all are taken for CPU 0; add cpu to the fields "
                        "of perf script")) &&
           (!log->isPastOpening || log->wasShifted == states->isShifted ||
            EbBaseDoubt(base, EB_CAVEAT_SCHEDULE, 0, EB_FOREVER,
                        "this kernel logs shifted task states, which showed only after the first "
                        "events had been read; load the log from a file")) &&
           (!log->hasBareWakeUps || log->hasInterrupts || !states->hasSwitched ||
            EbBaseWarn(base, "the text shows neither flags nor interrupts, so a task may be named "
                             "as the waker when an interrupt was; load the trace.dat or perf.data, "
                             "or use trace-cmd report -l or the option irq-info")) &&
           (!log->lacksMarkers ||
            EbBaseWarn(base, "the option `fields` has left out the text of the markers"));
}

bool
EbEndTextLog(EbTextLog *log)
{
    if (log->eventCount == 0 && !SetTarget(log, 1000)) {
        return false;
    }
    for (uint32_t cpu = 0; cpu < log->cpuCount; cpu++) {
        if (log->cpus[cpu].loss && !EndLoss(log, cpu, log->latest)) {
            return false;
        }
    }
    return RecordCaveats(log) && CheckEventCount(log) && EbRecordsFinish(log->records);
}
