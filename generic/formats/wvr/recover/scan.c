#include "formats/wvr/recover/scan.h"

#include "formats/wvr/kernel.h"

enum {
    USUAL_TO_TRUST = 3, /* records in a row, after an unusual one */
    MOST_HELD = 1024,
    USUAL_NESTING = 8,
    CPU_SEARCH_BYTES = 64 << 10
};

/* The bytes that have come and are not yet cut. */
typedef struct View {
    const uint8_t *bytes;
    uint64_t start;
    uint64_t end;
    EbWvrBound bound;
} View;

EbWvrScan *
EbWvrScanCreate(EbEngine *engine, const EbWvrSource *source)
{
    EbWvrScan *scan = EbAllocateZeroed(engine, 1, sizeof *scan);
    if (scan && !EbWvrPlausibilityInit(&scan->plausibility, engine, source)) {
        EbFree(engine, scan);
        return NULL;
    }
    return scan;
}

void
EbWvrScanFree(EbEngine *engine, EbWvrScan *scan)
{
    if (scan) {
        EbFree(engine, scan->plausibility.kinds);
        EbFree(engine, scan);
    }
}

static const uint8_t *
Address(const View *view, uint64_t offset)
{
    return view->bytes + (offset - view->start);
}

static EbWvrPeek
Peek(const EbWvrScan *scan, const View *view, uint64_t offset)
{
    return EbWvrPeekAt(&scan->plausibility, Address(view, offset), (size_t)(view->end - offset));
}

/* Moves the probe to the next run of plausible records, or as far as it can. */
static EbWvrVerdict
FindRun(EbWvrScan *scan, const View *view, EbWvrSetting setting)
{
    for (; scan->probe < view->end; scan->probe++) {
        size_t doubtful = 0;
        const EbWvrVerdict verdict =
            EbWvrCheckRun(&scan->plausibility, Address(view, scan->probe),
                          (size_t)(view->end - scan->probe), view->bound, setting, &doubtful);
        if (verdict != WVR_IMPLAUSIBLE) {
            scan->probe += verdict == WVR_PLAUSIBLE ? doubtful : 0;
            return verdict;
        }
    }
    return view->bound == WVR_MORE_TO_COME ? WVR_UNDECIDED : WVR_IMPLAUSIBLE;
}

static bool
HidesRecords(EbWvrScan *scan, const View *view, const EbWvrPeek *record)
{
    View inside = *view;
    if (record->fault != WVR_FAULT_CUT) {
        inside.end = scan->at + record->size;
        inside.bound = WVR_RECORD_ENDS;
    }
    scan->probe = scan->probe > scan->at ? scan->probe : scan->at + 1;
    return FindRun(scan, &inside, WVR_IN_DATA) == WVR_PLAUSIBLE;
}

static void
MarkDated(EbWvrScan *scan)
{
    scan->datedEnd = scan->at;
    scan->datedCpu = scan->cpu;
}

/* A record with no stamp is dated by the next, and so is trusted only together with that record. */
static void
TrustDated(EbWvrScan *scan)
{
    if (scan->datedEnd > scan->trusted) {
        scan->trusted = scan->datedEnd;
        EbWvrTrust(&scan->plausibility, scan->stamp);
        scan->trustedCpu = scan->datedCpu;
        scan->heldCount = 0;
    }
}

static EbWvrReport
StartSkip(EbWvrScan *scan, const EbWvrPeek *record, EbWvrFault fault)
{
    /* Damage has most likely begun in the last record, unless the id merely lacks a definition. */
    const bool isUndefined = EbWvrIsUndefined(&scan->plausibility, record, scan->stamp);
    if ((isUndefined || fault >= WVR_FAULT_NEXT_LOG) && scan->usualCount > 0) {
        TrustDated(scan);
    }
    scan->skip = (EbWvrSkip){.from = scan->trusted,
                             .to = scan->at,
                             .faultOffset = scan->at,
                             .fault = fault,
                             .id = record->id,
                             .isUndefined = isUndefined,
                             .cpu = EB_NONE};
    /* Damage in the header may have passed for the first events. */
    if (scan->trusted <= scan->headerEnd) {
        scan->plausibility.isInHeader = true;
        scan->plausibility.eventCount = 0;
        scan->plausibility.mayLackCpus = scan->plausibility.source->target.revision & WVR_IS_SMP;
    }
    if (fault == WVR_FAULT_ID && !scan->plausibility.isInHeader) {
        EbWvrLearn(&scan->plausibility, record, scan->stamp, scan->cpu);
    }
    scan->probe = scan->longStart > scan->trusted ? scan->longStart + 1
                  : fault == WVR_FAULT_NEXT_LOG   ? scan->at
                                                  : scan->at + 1;
    scan->errand = WVR_SEARCHING;
    return fault == WVR_FAULT_OTHER_TARGET ? WVR_SCAN_STOPS : WVR_SCAN_GOES_ON;
}

/* Follows the kernel model's stack of interrupts, and returns its depth. */
static unsigned
Nest(EbWvrScan *scan, const EbWvrPeek *record)
{
    scan->cpu = record->cpu == EB_NONE ? scan->cpu : record->cpu;
    uint16_t *depth = &scan->depths[scan->cpu];
    if (record->action == WVR_DO_ENTER || record->action == WVR_DO_ENTER_NUMBERED) {
        return ++*depth;
    }
    if (record->action == WVR_DO_DISPATCH || record->action == WVR_DO_IDLE) {
        *depth = 0;
    } else if (record->action == WVR_DO_EXIT && *depth > 0) {
        --*depth;
    }
    return 0;
}

static EbWvrReport
Pass(EbWvrScan *scan, const EbWvrPeek *record)
{
    EbWvrPlausibility *plausibility = &scan->plausibility;
    const bool wasInHeader = plausibility->eventCount == 0;
    if (!EbWvrLearn(plausibility, record, scan->stamp, scan->cpu)) {
        return StartSkip(scan, record, WVR_FAULT_OTHER_TARGET);
    }
    /* The header of a system with one CPU lists no CPUs. */
    if (wasInHeader && plausibility->eventCount > 0 && plausibility->cpuCount == 0) {
        plausibility->hasCpu[scan->cpu] = true;
    }
    const bool isUsual = plausibility->wasUsual && scan->depths[scan->cpu] <= USUAL_NESTING;
    scan->usualCount = isUsual ? scan->usualCount + (scan->usualCount < USUAL_TO_TRUST) : 0;
    if (++scan->heldCount > MOST_HELD) {
        MarkDated(scan);
    }
    if (scan->usualCount == USUAL_TO_TRUST || scan->heldCount > MOST_HELD) {
        TrustDated(scan);
    }
    if (Nest(scan, record) > EB_MAX_NESTING) {
        return StartSkip(scan, record, WVR_FAULT_NESTING);
    }
    scan->longStart = record->size > WVR_LONG_RECORD ? scan->at : scan->longStart;
    scan->at += record->size;
    scan->stamp = record->isStamped ? record->stamp : scan->stamp;
    scan->headerEnd = plausibility->eventCount == 0 ? scan->at : scan->headerEnd;
    if (record->isStamped || plausibility->isInHeader) {
        MarkDated(scan);
    }
    return WVR_SCAN_GOES_ON;
}

/* Zeros up to the end are padding, and no sign that the records before them are damaged. */
static EbWvrReport
PassZeros(EbWvrScan *scan, const View *view, const EbWvrPeek *record)
{
    scan->probe = scan->probe > scan->at ? scan->probe : scan->at;
    while (scan->probe < view->end && *Address(view, scan->probe) == 0) {
        scan->probe++;
    }
    if (scan->probe < view->end) {
        return StartSkip(scan, record, WVR_FAULT_ZEROS);
    }
    return view->bound == WVR_LOG_ENDS ? WVR_SCAN_ENDS : WVR_SCAN_WAITS;
}

static EbWvrReport
Walk(EbWvrScan *scan, const View *view)
{
    EbWvrReport report = WVR_SCAN_GOES_ON;
    while (report == WVR_SCAN_GOES_ON && scan->errand == WVR_WALKING) {
        const EbWvrPeek record = Peek(scan, view, scan->at);
        if (record.size > WVR_LONG_RECORD && HidesRecords(scan, view, &record)) {
            report = StartSkip(scan, &record, WVR_FAULT_LENGTH);
        } else if (!record.fault) {
            report = Pass(scan, &record);
        } else if (record.fault == WVR_FAULT_CUT) {
            report = view->bound == WVR_LOG_ENDS ? WVR_SCAN_ENDS : WVR_SCAN_WAITS;
        } else if (record.fault == WVR_FAULT_ZEROS) {
            report = PassZeros(scan, view, &record);
        } else {
            report = StartSkip(scan, &record, record.fault);
        }
    }
    return report;
}

static EbWvrReport
Resume(EbWvrScan *scan, const View *view)
{
    scan->errand = WVR_WALKING;
    scan->at = scan->probe = scan->datedEnd = scan->skip.to;
    scan->cpu = scan->trustedCpu = scan->skip.cpu == EB_NONE ? scan->trustedCpu : scan->skip.cpu;
    scan->stamp = scan->plausibility.stamp;
    scan->headerEnd = scan->plausibility.eventCount == 0 ? scan->at : scan->headerEnd;
    scan->heldCount = 0;
    scan->usualCount = USUAL_TO_TRUST;
    scan->longStart = 0;
    scan->plausibility.hasStamp = false;
    scan->plausibility.heldStep = 0;
    scan->plausibility.isInHeader |= Peek(scan, view, scan->at).fault == WVR_FAULT_NEXT_LOG;
    memset(scan->depths, 0, sizeof scan->depths);
    return WVR_SCAN_SKIPS;
}

static EbWvrReport
Search(EbWvrScan *scan, const View *view)
{
    const EbWvrVerdict verdict =
        FindRun(scan, view, scan->skip.isUndefined ? WVR_AFTER_RECORD : WVR_AFTER_DAMAGE);
    if (verdict == WVR_UNDECIDED) {
        return WVR_SCAN_WAITS;
    }
    scan->skip.to = scan->probe;
    if (verdict == WVR_IMPLAUSIBLE) {
        return WVR_SCAN_STOPS;
    }
    scan->errand = WVR_FINDING_CPU;
    scan->lead = 0;
    return scan->plausibility.cpuCount > 1 && scan->plausibility.eventCount > 0
               ? WVR_SCAN_GOES_ON
               : Resume(scan, view);
}

static uint32_t
OtherCpu(const EbWvrPlausibility *plausibility, uint32_t cpu)
{
    uint32_t other = 0;
    while (other == cpu || !plausibility->hasCpu[other]) {
        other++;
    }
    return other;
}

/*
 * A move to another CPU may have been skipped. The next move, if `next` is not EB_NONE, mostly goes
 * to a CPU that the records before it are not on; but a target may repeat one.
 */
static void
ChooseCpu(EbWvrScan *scan, uint32_t next)
{
    if (scan->lead > 0 && (scan->likeliestCpu != next || next == scan->trustedCpu)) {
        scan->skip.cpu = scan->likeliestCpu;
    } else if (next == scan->trustedCpu && scan->plausibility.cpuCount == 2) {
        scan->skip.cpu = OtherCpu(&scan->plausibility, next);
    } else if (next == scan->trustedCpu) {
        scan->skip.to = scan->probe;
    }
}

/* Up to the next move, each interrupt votes for the CPU that it has always come on. */
static EbWvrReport
FindCpu(EbWvrScan *scan, const View *view)
{
    for (;;) {
        const size_t reach = (size_t)(scan->skip.to + CPU_SEARCH_BYTES - scan->probe);
        const size_t left = (size_t)(view->end - scan->probe);
        const EbWvrPeek record = EbWvrPeekAt(&scan->plausibility, Address(view, scan->probe),
                                             left < reach ? left : reach);
        if (record.fault == WVR_FAULT_CUT && left < reach && view->bound == WVR_MORE_TO_COME) {
            return WVR_SCAN_WAITS;
        }
        if (record.fault || record.cpu != EB_NONE) {
            ChooseCpu(scan, record.cpu);
            return Resume(scan, view);
        }
        const uint32_t home = EbWvrHomeOf(&scan->plausibility, &record);
        if (home != EB_NONE) {
            scan->likeliestCpu = scan->lead == 0 ? home : scan->likeliestCpu;
            scan->lead += home == scan->likeliestCpu ? 1 : -1;
        }
        scan->probe += record.size;
    }
}

EbWvrReport
EbWvrScanAhead(EbWvrScan *scan, bool isAtEnd)
{
    const EbBytes *bytes = &scan->plausibility.source->bytes;
    const View view = {bytes->unread, EbBytesOffset(bytes, bytes->unread),
                       EbBytesOffset(bytes, bytes->end), isAtEnd ? WVR_LOG_ENDS : WVR_MORE_TO_COME};
    scan->trusted = scan->trusted > view.start ? scan->trusted : view.start;
    EbWvrReport report = WVR_SCAN_GOES_ON;
    while (report == WVR_SCAN_GOES_ON) {
        report = scan->errand == WVR_WALKING     ? Walk(scan, &view)
                 : scan->errand == WVR_SEARCHING ? Search(scan, &view)
                                                 : FindCpu(scan, &view);
    }
    if (report == WVR_SCAN_ENDS) {
        scan->trusted = view.end;
    }
    return report;
}
