#include "analysis/placeholders.h"

#include "analysis/occupancy.h"

static const EbFirstTask *
FirstTaskOn(const EbMeaning *meaning, uint32_t cpu)
{
    for (size_t i = 0; i < meaning->firstTasks.count; i++) {
        if (meaning->firstTasks.items[i].cpu == cpu) {
            return &meaning->firstTasks.items[i];
        }
    }
    return NULL;
}

static bool
IsFoundReady(const EbBase *base, uint32_t task, EbRow lastRow)
{
    const EbContext *about = EbContextOf(base, task);
    const EbRow firstRow =
        EbRowListCount(&about->rows) > 0 ? EbRowListAt(&about->rows, 0) : EB_NONE;
    return about->kind == EB_TASK && firstRow < lastRow && EbIsReady(EbStateAt(base, firstRow));
}

/* Whether more urgent tasks are ready for all the CPUs. Affinities are not read. */
static bool
IsCrowdedOut(const EbBase *base, uint32_t task, EbRow lastRow)
{
    const uint32_t part = EbPartOfContext(base, task);
    const EbRange contexts = EbPartAt(base, part).contexts;
    uint32_t rivals = 0;
    for (uint32_t i = contexts.first; EbIsInRange(contexts, i); i++) {
        rivals += EbContextOf(base, i)->priority < EbContextOf(base, task)->priority &&
                  IsFoundReady(base, i, lastRow);
    }
    return rivals >= EbPartInfo(base, part)->cpus;
}

/*
 * VxWorks lists a task that runs on another CPU as ready, and it stays so if its placeholder
 * blocks. But then it cannot run again without a wake-up.
 */
static bool
MayStandFor(const EbBase *base, const EbUnnamedRun *run)
{
    if (!IsFoundReady(base, run->task, run->lastRow)) {
        return false;
    }
    const EbRow firstRun = EbNextRun(base, run->task, 0);
    const bool isWoken = base->meaning->contexts.items[run->task].unseenWaitEnd > run->lastRow;
    const bool blocks = EbStateAt(base, run->lastRow) & EB_WAIT_BITS;
    return firstRun > run->lastRow && (firstRun == EB_NONE || isWoken == blocks) &&
           (isWoken || !IsCrowdedOut(base, run->task, run->lastRow));
}

static bool
AddRunsOf(const EbRequest *request, const EbMeaning *meaning, uint32_t placeholder,
          EbUnnamedRuns *runs)
{
    const EbBase *base = request->base;
    const EbRowList *rows = &EbContextOf(base, placeholder)->rows;
    const EbPart part = EbPartAt(base, EbPartOfContext(base, placeholder));
    const EbTime knownEnd = EbKnownEnd(base, placeholder, part.start, EbEndFor(base, placeholder));
    const EbRow lastRow = EbRowListBefore(rows, EbRowAfter(base, knownEnd));
    if (lastRow == EB_NONE) {
        return true;
    }
    const EbFirstTask *first = FirstTaskOn(meaning, EbCpuAt(base, lastRow));
    const bool isNamed = first && EbTimeAt(base, first->row) <= knownEnd;
    for (uint32_t i = part.contexts.first; EbIsInRange(part.contexts, i); i++) {
        const EbUnnamedRun run = {placeholder, i, part.start, isNamed ? first->row : lastRow};
        if (EbContextOf(base, i)->kind == EB_TASK && EbPassesContext(&request->window, i) &&
            (first ? isNamed && first->task == i : MayStandFor(base, &run)) &&
            !EB_PUSH(base->engine, runs, run)) {
            return false;
        }
    }
    return true;
}

bool
EbFindUnnamedRuns(const EbRequest *request, EbUnnamedRuns *runs)
{
    const EbMeaning *meaning = EbMeaningOf(request->base);
    bool isGood = meaning != NULL;
    for (uint32_t i = 0; isGood && i < EbContextCount(request); i++) {
        isGood = !EbIsPlaceholder(request->base, i) || AddRunsOf(request, meaning, i, runs);
    }
    return isGood;
}

static void
BoundTask(const EbRequest *request, const EbUnnamedRun *run, const char *measure,
          const EbUnnamedOccurrences *unnamed, EbFindUnnamedEnd *findEnd, const void *clientData)
{
    const EbBase *base = request->base;
    EbTime longest = 0;
    EbTime longestAt = 0;
    for (size_t i = 0; i < unnamed->count; i++) {
        const EbRow startRow = unnamed->items[i].startRow;
        const EbTime start = EbTimeAt(base, startRow);
        if (startRow > run->lastRow || EbContextAt(base, startRow) != run->placeholder ||
            !EbPassesTime(&request->window, start)) {
            continue;
        }
        EbRow endRow = unnamed->items[i].endRow;
        endRow = endRow == EB_NONE ? findEnd(clientData, run->task, startRow) : endRow;
        const EbTime end = endRow == EB_NONE ? EbLifeEnd(base, run->task) : EbTimeAt(base, endRow);
        const EbTime duration = EbKnownEnd(base, run->task, start, end) - start;
        if (duration > longest) {
            longest = duration;
            longestAt = start;
        }
    }
    if (longest > 0) {
        EbBoundUnlistedMeasure(
            request->table, EbUnsignedValue(run->task), measure, 0, longest, longestAt,
            EbTableText(request->table, "what %s begins at %s may be %s's; -from leaves it out",
                        EbContextOf(base, run->placeholder)->name, EbTextOfTime(longestAt).text,
                        EbContextOf(base, run->task)->name));
    }
}

bool
EbBoundUnnamed(const EbRequest *request, const char *measure, const EbUnnamedOccurrences *unnamed,
               EbFindUnnamedEnd *findEnd, const void *clientData)
{
    EbUnnamedRuns runs = {0};
    const bool isGood = unnamed->count == 0 || EbFindUnnamedRuns(request, &runs);
    for (size_t i = 0; i < runs.count; i++) {
        BoundTask(request, &runs.items[i], measure, unnamed, findEnd, clientData);
    }
    EbFree(request->base->engine, runs.items);
    return isGood;
}
