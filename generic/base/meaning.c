#include "base/meaning.h"

#include "base/derived.h"
#include "base/interpreter.h"

void
EbMeaningDestroy(EbEngine *engine, EbMeaning *meaning)
{
    if (!meaning) {
        return;
    }
    for (size_t i = 0; i < meaning->contexts.count; i++) {
        EbFree(engine, meaning->contexts.items[i].priorities.items);
        EbFree(engine, meaning->contexts.items[i].unclearLeaves.items);
        EbFree(engine, meaning->contexts.items[i].relations);
    }
    EbFree(engine, meaning->contexts.items);
    EbFree(engine, meaning->firstTasks.items);
    EbFree(engine, meaning->waits.items);
    EbFree(engine, meaning->endedWaits.items);
    EbFree(engine, meaning->results.items);
    EbFree(engine, meaning->deadlocks.items);
    if (meaning->survey) {
        meaning->destroySurvey(meaning->survey);
    }
    if (meaning->locks) {
        EbLockBookFree(meaning->locks);
        EbFree(engine, meaning->locks);
    }
    EbFree(engine, meaning);
}

EbMeaning *
EbMeaningOfRows(EbBase *base, EbRow first, EbRow end)
{
    EbMeaning *meaning = EbAllocateZeroed(base->engine, 1, sizeof *meaning);
    if (!meaning || !EbInterpret(base, first, end, meaning)) {
        EbMeaningDestroy(base->engine, meaning);
        return NULL;
    }
    meaning->rowCount = end;
    return meaning;
}

static void
Destroy(EbBase *base, void *table)
{
    EbMeaningDestroy(base->engine, *(EbMeaning **)table);
}

static bool
CatchUp(EbBase *base, void *table)
{
    EbMeaning **meaning = table;
    if (!*meaning || (*meaning)->rowCount != EbBaseCount(base)) {
        Destroy(base, table);
        *meaning = NULL;
        *meaning = EbMeaningOfRows(base, 0, EbBaseCount(base));
    }
    return *meaning != NULL;
}

static const EbDerivedKind waitTables = {sizeof(EbMeaning *), CatchUp, Destroy, NULL};

const EbMeaning *
EbMeaningOf(EbBase *base)
{
    EbMeaning **meaning = EbDerived(base, &waitTables);
    return meaning ? *meaning : NULL;
}

EbMeaning *
EbMeaningSoFar(const EbBase *base)
{
    return *(EbMeaning **)EbDerivedSoFar(base, &waitTables);
}

int64_t
EbPriorityBefore(const EbBase *base, uint32_t context, EbRow row)
{
    return EbPriorityIn(&EbMeaningSoFar(base)->contexts.items[context], row);
}

int64_t
EbPriorityIn(const EbContextMeaning *meaning, EbRow row)
{
    size_t low = 0;
    size_t high = meaning->priorities.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (meaning->priorities.items[middle].row < row) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low > 0 ? meaning->priorities.items[low - 1].priority : meaning->firstPriority;
}

EbUrgency
EbCompareUrgency(const EbMeaning *meaning, uint32_t task, uint32_t rival, EbRow row)
{
    const EbContextMeaning *own = &meaning->contexts.items[task];
    const EbContextMeaning *other = &meaning->contexts.items[rival];
    const int64_t priority = EbPriorityIn(own, row);
    const int64_t rivals = EbPriorityIn(other, row);
    if (priority == EB_NO_PRIORITY || rivals == EB_NO_PRIORITY) {
        return EB_URGENCY_UNKNOWN;
    }
    if (!(own->isRankGuessed && priority == own->firstPriority) &&
        !(other->isRankGuessed && rivals == other->firstPriority)) {
        return priority > rivals ? EB_LESS_URGENT : EB_NO_LESS_URGENT;
    }
    if (!own->relations || !other->relations) {
        return EB_URGENCY_UNKNOWN;
    }

    /* A relation outlasts a change of priority that only widens the distance. */
    const EbRelation upward = own->relations[other->place];
    const EbRelation downward = other->relations[own->place];
    if (downward == EB_ABOVE) {
        return upward == EB_UNRELATED && priority >= own->firstPriority &&
                       rivals <= other->firstPriority
                   ? EB_LESS_URGENT
                   : EB_URGENCY_UNKNOWN;
    }
    return upward != EB_UNRELATED && priority <= own->firstPriority &&
                   rivals >= other->firstPriority
               ? EB_NO_LESS_URGENT
               : EB_URGENCY_UNKNOWN;
}

/* A call that blocks logs its object and then its wait, with no other event of its own between. */
bool
EbIsCutShort(const EbBase *base, uint32_t context, EbRow callRow)
{
    const EbRowList *rows = &EbContextOf(base, context)->rows;
    const size_t count = EbRowListCount(rows);
    return EbRowListAt(rows, count < 2 ? 0 : count - 2) <= callRow;
}
