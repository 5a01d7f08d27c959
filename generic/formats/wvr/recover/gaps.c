#include "formats/wvr/recover/gaps.h"

#include <inttypes.h>
#include <stdio.h>

#include "store/gaps.h"

enum { MOST_WARNINGS = 10 };

void
EbWvrDescribeSkip(const EbWvrSkip *skip, bool isLast, char text[WVR_CAUSE_SPACE])
{
    static const char *const faults[] = {
        [WVR_FAULT_ID] = "has the unknown id",
        [WVR_FAULT_LENGTH] = "gives a length that cannot be true",
        [WVR_FAULT_ZEROS] = "is all zeros",
        [WVR_FAULT_CPU] = "moves to a CPU that the header does not name",
        [WVR_FAULT_NESTING] = "nests interrupts too deep",
        [WVR_FAULT_NEXT_LOG] = "starts another log",
        [WVR_FAULT_OTHER_TARGET] = "is of another log, with another system or timer",
    };
    char id[8] = "";
    if (skip->fault == WVR_FAULT_ID) {
        snprintf(id, sizeof id, " %u", skip->id);
    }
    char outcome[128] = "the time that passed there is not known";
    if (isLast) {
        snprintf(outcome, sizeof outcome, "nothing could be recovered from byte %" PRIu64 " on",
                 skip->from);
    } else if (skip->to > skip->from) {
        snprintf(outcome, sizeof outcome,
                 "bytes %" PRIu64 " to %" PRIu64 " are skipped, and later times may be too early",
                 skip->from, skip->to - 1);
    }
    snprintf(text, WVR_CAUSE_SPACE, "the record at byte %" PRIu64 " %s%s; %s%s", skip->faultOffset,
             faults[skip->fault], id, outcome,
             skip->isUndefined ? "; if the event is your own, define it with -definitions" : "");
}

bool
EbWvrOpenGap(EbWvrGaps *gaps, EbWvrKernel *kernel, const EbWvrSkip *skip, EbTime time)
{
    EbBase *base = kernel->scheduler.base;
    if (!gaps->isOpen) {
        gaps->isOpen = true;
        /*
         * Not the address of any record's fields, or that record would seem to cause the gap's
         * events.
         */
        gaps->start = (EbWvrRecord){.fields = kernel->source->bytes.unread + 1, .time = time};
        gaps->cause = skip->fault == WVR_FAULT_NEXT_LOG ? "next log"
                      : skip->isUndefined               ? "unknown event"
                                                        : "damage";
        gaps->cpu = EB_NONE;
    }
    gaps->cpu = skip->cpu == EB_NONE ? gaps->cpu : skip->cpu;
    gaps->bytes += skip->to - skip->from;
    if (++gaps->count > MOST_WARNINGS) {
        return true;
    }
    char text[WVR_CAUSE_SPACE];
    EbWvrDescribeSkip(skip, false, text);
    base->info.isComplete = false;
    base->info.damageOffset = skip->faultOffset;
    gaps->warningCount = base->info.warnings.count + 1;
    return EbBaseWarn(base, "%s", text);
}

static bool
Show(EbWvrKernel *kernel, uint32_t context, uint32_t cpu, const EbWvrRecord *record)
{
    kernel->cpu = kernel->scheduler.cpus[cpu];
    EbWvrShow(kernel, context, record);
    return EbBasePublish(kernel->scheduler.base);
}

static bool
Forget(EbWvrKernel *kernel, uint32_t context, const EbWvrRecord *record)
{
    const EbBase *base = kernel->scheduler.base;
    const EbContext *about = EbContextOf(base, context);
    EbActivity *activity = EbActivityOf(&kernel->scheduler, context);
    if (activity->shown == EB_STATE_UNKNOWN || about->kind == EB_UNKNOWN ||
        activity->waits & EB_DEAD) {
        return true;
    }
    activity->waits = EB_STATE_UNKNOWN;
    activity->whileRunning = EB_RUNNING;
    EbWvrDetailsOf(kernel, context)->locks = 0;
    const EbRow latest = EbRowListAt(&about->rows, EbRowListCount(&about->rows) - 1);
    const bool isShown = Show(kernel, context, EbCpuAt(base, latest), record);
    /* An interrupt never waits, and no record would clear the bit. */
    activity->waits = about->kind == EB_INTERRUPT ? 0 : EB_STATE_UNKNOWN;
    return isShown;
}

static bool
RunUnknown(EbWvrKernel *kernel, EbCpu *cpu, const EbWvrRecord *record)
{
    const uint32_t unknown = EbWvrUnknownTask(kernel, cpu);
    if (unknown == EB_NONE) {
        return false;
    }
    EbRestartCpu(&kernel->scheduler, cpu, unknown);
    EbActivityOf(&kernel->scheduler, unknown)->whileRunning = EB_RUNNING;
    EbWvrDetailsOf(kernel, unknown)->locks = 0;
    return Show(kernel, unknown, cpu->number, record);
}

/*
 * Makes every state unknown. Only the contexts with a row since the last gap are visited, as all
 * contexts at every gap would take quadratic time.
 */
static bool
ForgetAll(EbWvrGaps *gaps, EbWvrKernel *kernel)
{
    EbBase *base = kernel->scheduler.base;
    if (!EbBasePublish(base)) {
        return false;
    }
    for (uint32_t i = 0, left = base->info.cpus; left > 0; i++) {
        if (kernel->scheduler.cpus[i]) {
            EbActivityOf(&kernel->scheduler, kernel->scheduler.cpus[i]->current)->currentOn = 0;
            left--;
        }
    }
    for (const EbRow end = EbBaseCount(base); gaps->firstKnown < end; gaps->firstKnown++) {
        if (!Forget(kernel, EbContextAt(base, gaps->firstKnown), &gaps->start)) {
            return false;
        }
    }
    for (uint32_t i = 0, left = base->info.cpus; left > 0; i++) {
        if (kernel->scheduler.cpus[i] &&
            !RunUnknown(kernel, kernel->scheduler.cpus[i], &gaps->start)) {
            return false;
        }
        left -= kernel->scheduler.cpus[i] != NULL;
    }
    return true;
}

bool
EbWvrCloseGap(EbWvrGaps *gaps, EbWvrKernel *kernel, EbTime time)
{
    EbGap gap = {EB_NONE, gaps->start.time, time, .cause = gaps->cause};
    /* A gap of no length would not separate the intervals that end and start at that time. */
    if (gap.from == gap.to) {
        gap.from -= gap.from > 0;
        gap.to += gap.to < INT64_MAX;
    }
    EbCpu *next = gaps->cpu != EB_NONE && kernel->scheduler.cpus[gaps->cpu]
                      ? kernel->scheduler.cpus[gaps->cpu]
                      : kernel->cpu;
    gaps->isOpen = false;
    const bool isClosed = ForgetAll(gaps, kernel) && EbAppendGap(kernel->scheduler.base, gap);
    kernel->cpu = next;
    return isClosed;
}

bool
EbWvrEndGaps(const EbWvrGaps *gaps, EbWvrKernel *kernel, bool isCutShort)
{
    EbBase *base = kernel->scheduler.base;
    if (gaps->count == 0) {
        return true;
    }
    if (!EbBasePublish(base)) {
        return false;
    }
    const EbGap rest = {EB_NONE, EbBaseEnd(base), EbBaseEnd(base), .cause = "damage"};
    if ((isCutShort || gaps->isOpen) && !EbAppendGap(base, rest)) {
        return false;
    }
    /* The last warning is the one that says why a log is incomplete. */
    return (gaps->count <= MOST_WARNINGS && gaps->warningCount == base->info.warnings.count) ||
           EbBaseWarn(base, "in all, %" PRIu64 " bytes are skipped, in %" PRIu64 " place%s",
                      gaps->bytes, gaps->count, gaps->count == 1 ? "" : "s");
}
