#include "formats/ftrace/repeats.h"

/* No stamp ends before FIRST_COLON, and as a rule no name reaches it. */
enum { FIRST_COLON = 24, LONGEST_REPEAT = 224 };

typedef struct EbRepeat {
    EbLineHead head;
    EbTextRecord record;
    uint32_t before; /* the lengths of the text around the stamp */
    uint32_t after;
    char text[LONGEST_REPEAT];
} EbRepeat;

/* This hash is weak but quick, and a collision costs only time. */
static inline uint64_t
Fold(uint64_t hash, const char *at, const char *end)
{
    for (; end - at > 8; at += 8) {
        hash = (hash << 11 | hash >> 53) + EbLoadText(at, 8);
    }
    return EbMixHash(hash, EbLoadText(end - 8, 8));
}

static inline bool
FindStamp(EbSpan line, EbSpan *stamp)
{
    const size_t length = EbSpanLength(line);
    const char *colon = length > FIRST_COLON && length <= LONGEST_REPEAT
                            ? memchr(line.at + FIRST_COLON, ':', length - FIRST_COLON)
                            : NULL;
    if (!colon) {
        return false;
    }

    /* There are at least six decimals, a point and a digit. */
    const char *start = colon - 8;
    while (start > line.at + 8 && start[-1] != ' ') {
        start--;
    }
    *stamp = (EbSpan){start, colon};
    return true;
}

const EbTextRecord *
EbFindRepeat(EbRepeats *repeats, EbSpan line, EbLineHead *head)
{
    EbSpan stamp;
    if (!FindStamp(line, &stamp)) {
        repeats->slot = NULL;
        return NULL;
    }
    const size_t before = (size_t)(stamp.at - line.at);
    const size_t after = (size_t)(line.end - stamp.end);
    const uint64_t hash = Fold(Fold(0, line.at, stamp.at), stamp.end, line.end);
    repeats->slot = &repeats->byHash[hash >> (64 - EB_REPEAT_BITS)];
    repeats->stamp = stamp;
    const EbRepeat *repeat = *repeats->slot;
    if (!repeat || repeat->before != before || repeat->after != after ||
        !EbSameText(repeat->text, line.at, before) ||
        !EbSameText(repeat->text + before, stamp.end, after)) {
        return NULL;
    }
    *head = repeat->head;
    return EbTakeFixedPoint(&stamp, EB_SECOND, &head->stamp, &head->step) && EbSpanIsEmpty(stamp) &&
                   head->step == repeat->head.step
               ? &repeat->record
               : NULL;
}

bool
EbRememberLine(EbRepeats *repeats, EbArena *arena, EbSpan line, const EbLineHead *head,
               const EbTextRecord *record)
{
    const EbSpan stamp = repeats->stamp;
    if (!repeats->slot || stamp.at != head->stampText.at || stamp.end != head->stampText.end) {
        return true;
    }
    EbRepeat *repeat = *repeats->slot ? *repeats->slot : EbArenaAllocate(arena, sizeof *repeat);
    if (!repeat) {
        return false;
    }
    *repeats->slot = repeat;
    repeat->before = (uint32_t)(stamp.at - line.at);
    repeat->after = (uint32_t)(line.end - stamp.end);
    memcpy(repeat->text, line.at, repeat->before);
    memcpy(repeat->text + repeat->before, stamp.end, repeat->after);
    repeat->record = *record;
    repeat->head = *head;
    repeat->head.task = (EbSpan){repeat->text + (head->task.at - line.at),
                                 repeat->text + (head->task.end - line.at)};
    repeat->head.instance = repeat->head.stampText = repeat->head.body = EbSpanOf("");
    return true;
}
