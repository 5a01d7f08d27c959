#include "formats/wvr/records.h"

#include <inttypes.h>

enum {
    BATCH_RECORDS = 512, /* with the draft's rows, these stay in the nearest caches */
    WORKER_RECORDS = 64 * BATCH_RECORDS,
    MOST_UNTIMED = 1000000
};

bool
EbWvrTokenizerInit(EbWvrTokenizer *tokenizer, EbBase *base, EbWvrSource *source)
{
    tokenizer->base = base;
    tokenizer->source = source;
    tokenizer->shapes = EbAllocateZeroed(base->engine, UINT16_MAX + 1, sizeof *tokenizer->shapes);
    return tokenizer->shapes != NULL;
}

void
EbWvrTokenizerFree(EbWvrTokenizer *tokenizer)
{
    EbFree(tokenizer->base->engine, tokenizer->shapes);
    EbFree(tokenizer->base->engine, (void *)tokenizer->layouts.items);
    EbMapFree(tokenizer->base->engine, &tokenizer->layoutById);
    EbFree(tokenizer->base->engine, tokenizer->batch.items);
}

bool
EbWvrLearnShape(EbWvrTokenizer *tokenizer, uint16_t id)
{
    EbWvrSource *source = tokenizer->source;
    const EbDefinition *entry = EbFindDefinition(&source->definitions, id);
    const EbWvrType *type = EbWvrTypeCreate(source, id, (uint64_t)id - entry->firstId);
    EbEngine *engine = tokenizer->base->engine;
    if (!type || !EB_PUSH(engine, &tokenizer->layouts, type->layout) ||
        !EbMapPut(engine, &tokenizer->layoutById, id, (uint32_t)tokenizer->layouts.count - 1)) {
        return false;
    }
    EbWvrShape shape = EbWvrShapeOf(&source->target, type);
    if (id < WVR_FIRST_EVENT) {
        source->controlTypes[id] = type;
        shape.type = id;
    } else {
        shape.type = EbBaseAddType(tokenizer->base, &type->type);
    }
    if (shape.type == EB_NONE) {
        return false;
    }
    tokenizer->shapes[id] = shape;
    return true;
}

EbWvrStop
EbWvrLearnNext(EbWvrTokenizer *tokenizer)
{
    const EbWvrSource *source = tokenizer->source;
    const uint16_t id = EbLoad16(source->bytes.unread, source->target.isBigEndian);
    if (!EbFindLayout(&source->definitions, id)) {
        return WVR_UNKNOWN_ID;
    }
    if (!EbWvrLearnShape(tokenizer, id)) {
        return WVR_FAILED;
    }
    /* The header does not say whether calls on objects are logged, but the first call does. */
    EbLogInfo *info = &tokenizer->base->info;
    if (id >= WVR_FIRST_CALL && id <= WVR_LAST_CALL && info->level == EB_LEVEL_STATES) {
        info->level = EB_LEVEL_OBJECTS;
        tokenizer->firstCall = EbBytesOffset(&source->bytes, source->bytes.unread);
    }
    return WVR_GO_ON;
}

static inline const uint8_t *
End(const EbWvrTokenizer *tokenizer)
{
    return tokenizer->source->bytes.end - tokenizer->withheld;
}

/* Remembers how far it has looked, so that long padding is read once however it arrives. */
static size_t
CountZeros(EbWvrTokenizer *tokenizer, const uint8_t *start)
{
    const EbBytes *bytes = &tokenizer->source->bytes;
    const uint64_t offset = EbBytesOffset(bytes, start);
    const uint8_t *at = start + (tokenizer->zerosEnd > offset ? tokenizer->zerosEnd - offset : 0);
    while (at < End(tokenizer) && *at == 0) {
        at++;
    }
    tokenizer->zerosEnd = offset + (size_t)(at - start);
    return (size_t)(at - start);
}

/* The slow way to a record's size, for a new id, a size that varies, or the end of the bytes. */
static EbWvrStop
Measure(EbWvrTokenizer *tokenizer, const uint8_t *start, size_t *size)
{
    const EbWvrSource *source = tokenizer->source;
    const size_t left = (size_t)(End(tokenizer) - start);
    const uint16_t id = EbLoad16(start, source->target.isBigEndian);
    const size_t zeros = id == WVR_BEGIN ? CountZeros(tokenizer, start) : 0;
    if (left < WVR_ID_SIZE || zeros == left) {
        return left > 0 && zeros == left ? WVR_ONLY_ZEROS : WVR_NEEDS_MORE;
    }
    if (!(tokenizer->shapes[id].flags & WVR_IS_SEEN)) {
        return WVR_NEW_ID;
    }
    const EbDefinition *layout = tokenizer->layouts.items[EbMapGet(&tokenizer->layoutById, id)];
    const size_t head = layout->isStamped ? WVR_HEAD_SIZE : WVR_ID_SIZE;
    if (left < head) {
        return WVR_NEEDS_MORE;
    }
    EbWvrWalk walk = {.target = &source->target, .at = start + head, .left = left - head};
    const EbWvrFit fit = EbWvrPass(&walk, layout, layout->argumentCount);
    if (fit != WVR_FITS) {
        return fit == WVR_CUT ? WVR_NEEDS_MORE : WVR_LONG_FIELD;
    }
    *size = (size_t)(walk.at - start);
    /* Zeros make a well-formed EVENT_BEGIN, but no target writes one. */
    if (zeros >= *size && tokenizer->firstZerosSize == 0) {
        tokenizer->firstZeros = EbBytesOffset(&source->bytes, start);
        tokenizer->firstZerosSize = zeros;
    }
    return WVR_GO_ON;
}

/* Records wait in the batch for the header's end or for a stamp, but not without limit. */
static bool
MakeRoom(EbWvrTokenizer *tokenizer, size_t count)
{
    if (tokenizer->batch.count - tokenizer->timed > MOST_UNTIMED) {
        return EB_FAIL(tokenizer->base->engine, EB_ERROR_LIMIT, "unstamped", NULL,
                       "the log has more than %d records in its header, or in a row without a time "
                       "stamp, at byte %" PRIu64,
                       MOST_UNTIMED,
                       EbBytesOffset(&tokenizer->source->bytes, tokenizer->source->bytes.unread));
    }
    return EB_RESERVE(tokenizer->base->engine, &tokenizer->batch, count);
}

EbWvrStop
EbWvrCutHeader(EbWvrTokenizer *tokenizer)
{
    EbBytes *bytes = &tokenizer->source->bytes;
    for (;;) {
        const uint16_t id = EbLoad16(bytes->unread, tokenizer->source->target.isBigEndian);
        if (End(tokenizer) - bytes->unread >= WVR_ID_SIZE && id >= WVR_FIRST_EVENT) {
            return WVR_GO_ON;
        }
        size_t size = 0;
        EbWvrStop stop = Measure(tokenizer, bytes->unread, &size);
        if (stop == WVR_NEW_ID && (stop = EbWvrLearnNext(tokenizer)) == WVR_GO_ON) {
            continue;
        }
        if (stop != WVR_GO_ON || !MakeRoom(tokenizer, 1)) {
            return stop == WVR_GO_ON ? WVR_FAILED : stop;
        }
        EbWvrShape shape = tokenizer->shapes[id];
        shape.id = id;
        tokenizer->batch.items[tokenizer->batch.count++] = (EbWvrRecord){
            bytes->unread + (shape.flags & WVR_IS_STAMPED ? WVR_HEAD_SIZE : WVR_ID_SIZE), 0, shape};
        bytes->unread += size;
    }
}

EbWvrStop
EbWvrPassHeader(EbWvrTokenizer *tokenizer)
{
    const size_t count = tokenizer->batch.count;
    tokenizer->batch.count = 0;
    for (const EbWvrRecord *record = tokenizer->batch.items;
         record < tokenizer->batch.items + count; record++) {
        if (record->shape.flags & WVR_IS_STAMPED) {
            const uint8_t *start = EbWvrRecordStart(record);
            const uint32_t stamp =
                EbLoad32(start + WVR_ID_SIZE, tokenizer->source->target.isBigEndian);
            if (!tokenizer->clock.isStarted) {
                EbWvrClockStart(&tokenizer->clock, stamp);
            }
            tokenizer->heldCount += !EbWvrClockAdvance(&tokenizer->clock, stamp, false);
            if (EbWvrClockTime(&tokenizer->clock) > INT64_MAX) {
                return WVR_LATE_TIME;
            }
            tokenizer->lastTime = (EbTime)EbWvrClockTime(&tokenizer->clock);
        }
    }
    return WVR_GO_ON;
}

/* Whether the record at `next` is a tick with a stamp no lower than this. */
static inline bool
IsTickAfter(const uint8_t *next, const uint8_t *end, uint32_t stamp, bool isBigEndian)
{
    return end - next >= WVR_HEAD_SIZE && EbLoad16(next, isBigEndian) == WVR_TICK &&
           EbLoad32(next + WVR_ID_SIZE, isBigEndian) >= stamp;
}

/* The slow way to the time of the stamped record from `start` to `next`. */
static EbWvrStop
TakeStamp(EbWvrTokenizer *tokenizer, EbWvrShape *shape, const uint8_t *start, const uint8_t *next)
{
    EbWvrClock *clock = &tokenizer->clock;
    const bool isBigEndian = tokenizer->source->target.isBigEndian;
    const uint32_t stamp = EbLoad32(start + WVR_ID_SIZE, isBigEndian);
    bool startsTick = shape->flags & WVR_IS_TICK;
    if (shape->flags & WVR_IS_ENTRY && clock->awaitsRestart) {
        const uint8_t *end = End(tokenizer);
        if (end - next < WVR_HEAD_SIZE && !tokenizer->isAtEnd) {
            return WVR_NEEDS_MORE;
        }
        startsTick = IsTickAfter(next, end, stamp, isBigEndian);
    }
    if (!clock->isStarted) {
        EbWvrClockStart(clock, stamp);
    }
    if (!EbWvrClockAdvance(clock, stamp, startsTick)) {
        shape->flags |= WVR_WAS_HELD;
        tokenizer->heldCount++;
    }
    if (shape->flags & WVR_IS_TICK) {
        EbWvrClockTick(clock);
    }
    return EbWvrClockTime(clock) > INT64_MAX ? WVR_LATE_TIME : WVR_GO_ON;
}

static EB_FORCE_INLINE EbWvrStop
CutBatch(EbWvrTokenizer *tokenizer, size_t room, bool isBigEndian)
{
    const EbWvrShape *shapes = tokenizer->shapes;
    const uint8_t *at = tokenizer->source->bytes.unread;
    const uint8_t *const end = End(tokenizer);
    EbWvrRecord *untimed = tokenizer->batch.items + tokenizer->timed;
    EbWvrRecord *record = tokenizer->batch.items + tokenizer->batch.count;
    const EbWvrRecord *const full = record + room;
    EbWvrClock *clock = &tokenizer->clock;
    const unsigned hardFlags = clock->restartsAtTick ? WVR_IS_TICK | WVR_IS_ENTRY : 0;
    int64_t easyUpTo = EbWvrClockEasyUpTo(clock);
    EbWvrStop stop = WVR_GO_ON;

    for (size_t size; record < full; record++, at += size) {
        const uint16_t id = EbLoad16(at, isBigEndian);
        const EbWvrShape *shape = &shapes[id];
        size = shape->size;
        if (EB_RARELY(size - 1 >= (size_t)(end - at))) {
            size_t measured = 0;
            stop = Measure(tokenizer, at, &measured);
            if (stop != WVR_GO_ON) {
                break;
            }
            size = measured;
        }
        const unsigned flags = shape->flags;
        memcpy(&record->shape, shape, sizeof *shape);
        record->shape.id = id;
        record->fields = at + (flags & WVR_IS_STAMPED ? WVR_HEAD_SIZE : WVR_ID_SIZE);
        if (!(flags & WVR_IS_STAMPED)) {
            continue;
        }
        const uint32_t stamp = EbLoad32(at + WVR_ID_SIZE, isBigEndian);
        if (EB_RARELY(flags & hardFlags || stamp < clock->stamp || stamp > easyUpTo)) {
            stop = TakeStamp(tokenizer, &record->shape, at, at + size);
            if (stop != WVR_GO_ON) {
                break;
            }
            easyUpTo = EbWvrClockEasyUpTo(clock);
        } else {
            EbWvrClockMove(clock, stamp);
        }
        /* A record with no stamp takes the time of the next stamped record. */
        const EbTime time = (EbTime)EbWvrClockTime(clock);
        for (record->time = time; untimed++ != record;) {
            untimed[-1].time = time;
        }
    }
    tokenizer->source->bytes.unread = at;
    tokenizer->batch.count = (size_t)(record - tokenizer->batch.items);
    tokenizer->timed = (size_t)(untimed - tokenizer->batch.items);
    return stop;
}

EbWvrStop
EbWvrCut(EbWvrTokenizer *tokenizer, bool isForWorker)
{
    /*
     * Near MOST_UNTIMED all steps are small, so that its error names the same byte with a worker.
     */
    const size_t untimed = tokenizer->batch.count - tokenizer->timed;
    const bool isLarge = isForWorker && untimed + WORKER_RECORDS <= MOST_UNTIMED;
    const size_t room = isLarge ? WORKER_RECORDS : BATCH_RECORDS;
    if (!MakeRoom(tokenizer, room)) {
        return WVR_FAILED;
    }
    /* Two calls, for a loop that is compiled for each byte order. */
    const EbWvrStop stop = tokenizer->source->target.isBigEndian ? CutBatch(tokenizer, room, true)
                                                                 : CutBatch(tokenizer, room, false);
    if (tokenizer->timed > 0) {
        tokenizer->lastTime = tokenizer->batch.items[tokenizer->timed - 1].time;
    }
    return stop;
}

void
EbWvrTimeTheRest(EbWvrTokenizer *tokenizer)
{
    for (; tokenizer->timed < tokenizer->batch.count; tokenizer->timed++) {
        tokenizer->batch.items[tokenizer->timed].time = tokenizer->lastTime;
    }
}

bool
EbWvrTakeTimed(EbWvrTokenizer *tokenizer, EbWvrRecords *taken)
{
    /* The arrays change places, and only the few records that wait for a stamp are copied. */
    EbWvrRecords rest = *taken;
    const size_t untimed = tokenizer->batch.count - tokenizer->timed;
    if (!EB_RESERVE(tokenizer->base->engine, &rest, untimed)) {
        return false;
    }
    for (; rest.count < untimed; rest.count++) {
        rest.items[rest.count] = tokenizer->batch.items[tokenizer->timed + rest.count];
    }
    *taken = tokenizer->batch;
    taken->count = tokenizer->timed;
    tokenizer->batch = rest;
    tokenizer->timed = 0;
    return true;
}
