/*
 * Tells a task's long delays from its short delays. If the two take turns, as when a job sleeps in
 * its middle, they are two sources.
 */
#include "analysis/sources.h"

enum { FEWEST_CYCLES = 3 };

EbDelayLength
EbLengthOfDelay(const EbSurvey *survey, const EbWait *wait)
{
    const EbBase *base = survey->base;
    return wait->endRow != EB_NONE &&
                   EbTimeAt(base, wait->endRow) - EbTimeAt(base, wait->startRow) <
                       survey->tasks[wait->context].meanDelay
               ? EB_SHORT
               : EB_LONG;
}

typedef struct Turns {
    uint32_t counts[EB_LONG + 1];
    double lengths[EB_LONG + 1];
    double spacings[EB_LONG + 1]; /* from the end of the delay before */
    uint32_t run;                 /* of short delays, since the last long delay */
    uint32_t formerRun;
    uint32_t irregularCycles;
    EbTime lastEnd;
} Turns;

static void
TakeTurn(const EbSurvey *survey, Turns *turns, const EbWait *wait)
{
    const EbDelayLength length = EbLengthOfDelay(survey, wait);
    const EbTime start = EbTimeAt(survey->base, wait->startRow);
    const EbTime end = EbTimeAt(survey->base, wait->endRow);
    turns->counts[length]++;
    turns->lengths[length] += (double)(end - start);
    turns->spacings[length] += (double)(end - (turns->lastEnd < 0 ? start : turns->lastEnd));
    turns->lastEnd = end;
    if (length == EB_SHORT) {
        turns->run++;
        return;
    }
    /* The log may begin in the middle of the first cycle. */
    const uint32_t cycle = turns->counts[EB_LONG];
    turns->irregularCycles +=
        cycle > 1 && (turns->run == 0 || (cycle > 2 && turns->run != turns->formerRun));
    turns->formerRun = turns->run;
    turns->run = 0;
}

/*
 * Whether the same number of clearly shorter delays comes before each long delay. A loop that
 * sleeps until its next period, after work of two lengths, has such delays too, but wakes evenly.
 */
static bool
DoDelaysTakeTurns(const EbSurvey *survey, EbDelays *delays, const EbWaitSource *source)
{
    const double clearRatio = 2.2;
    const double unevenRatio = 1.25;
    const uint32_t mostIrregular = source->timedWaits / 10;
    Turns turns = {.lastEnd = -1};
    size_t i = 0;
    for (; i < delays->ended.count && turns.irregularCycles <= mostIrregular &&
           turns.counts[EB_SHORT] + turns.counts[EB_LONG] < EB_MOST_TIMED_WAITS;
         i++) {
        const EbWait *wait = &survey->waits->all.items[delays->ended.items[i]];
        if (wait->isWhole) {
            TakeTurn(survey, &turns, wait);
        }
    }
    delays->isDecided = i < delays->ended.count && source->timedWaits == EB_MOST_TIMED_WAITS;
    const uint32_t shorts = turns.counts[EB_SHORT];
    const uint32_t longs = turns.counts[EB_LONG];
    return longs >= FEWEST_CYCLES && shorts >= FEWEST_CYCLES &&
           turns.irregularCycles <= longs / 5 &&
           turns.lengths[EB_LONG] * shorts >= clearRatio * turns.lengths[EB_SHORT] * longs &&
           turns.spacings[EB_LONG] * shorts >= unevenRatio * turns.spacings[EB_SHORT] * longs;
}

/* Puts all the ended delays back into one source. */
static void
Rejoin(const EbSurvey *survey, EbDelays *delays)
{
    for (size_t i = 0; i < delays->splitCount; i++) {
        survey->sourceOf[delays->ended.items[i]] = delays->longSource;
    }
    delays->splitCount = 0;
    delays->shorts = delays->longs = (EbWaitSource){0};
}

/* The source keeps the long delays, and `shortSource` gets the others. */
static void
Split(const EbSurvey *survey, EbTaskSources *task, uint32_t number)
{
    const EbWait *allWaits = survey->waits->all.items;
    EbWaitSource *sources = survey->sources.items;
    EbDelays *delays = &task->delays;
    delays->longSource = number;
    while (delays->splitCount < delays->ended.count) {
        const uint32_t wait = delays->ended.items[delays->splitCount++];
        const bool isShort = EbLengthOfDelay(survey, &allWaits[wait]) == EB_SHORT;
        survey->sourceOf[wait] = isShort ? delays->shortSource : number;
        EbCountWait(survey->base, isShort ? &delays->shorts : &delays->longs, &allWaits[wait]);
    }
    EbWaitSource *shorts = &sources[delays->shortSource];
    *shorts = delays->shorts;
    shorts->first = sources[number].first;
    shorts->next = task->first;
    shorts->length = EB_SHORT;
    task->first = delays->shortSource;
    task->delayWays++;

    EbWaitSource longs = delays->longs;
    longs.first = sources[number].first;
    longs.next = sources[number].next;
    longs.length = EB_LONG;
    if (delays->open) {
        EbCountWait(survey->base, &longs, delays->open);
    }
    sources[number] = longs;
}

void
EbSplitDelays(const EbSurvey *survey, uint32_t context)
{
    EbTaskSources *task = &survey->tasks[context];
    EbDelays *delays = &task->delays;
    double total = 0;
    uint32_t count = 0;
    uint32_t number = EB_NONE;
    for (uint32_t i = task->first; i != EB_NONE; i = survey->sources.items[i].next) {
        const EbWaitSource *source = &survey->sources.items[i];
        if (source->first->kind == EB_WAIT_DELAY) {
            total += EbTimeIn(source);
            count += source->waits;
            number = i;
        }
    }
    const EbTime formerMean = task->meanDelay;
    task->meanDelay = count > 0 ? (EbTime)(total / count) : 0;
    const bool isNewMean = task->meanDelay != formerMean;
    if (task->delayWays != 1 || isNewMean || !delays->isDecided) {
        delays->takeTurns = task->delayWays == 1 &&
                            DoDelaysTakeTurns(survey, delays, &survey->sources.items[number]);
    }
    if (isNewMean || !delays->takeTurns) {
        Rejoin(survey, delays);
    }
    if (delays->takeTurns) {
        Split(survey, task, number);
    }
}
