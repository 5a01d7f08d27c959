#include "formats/ctf/ahead.h"

EbCtfStream
EbCtfFork(const EbCtfStream *stream)
{
    EbCtfStream fork = *stream;
    fork.cursor.slots = memmove(stream->spareSlots, stream->cursor.slots,
                                stream->streamClass->trace->slotCount * sizeof(EbSlot));
    return fork;
}

EbCtfSight
EbCtfLookAhead(EbCtfStream *fork)
{
    EbCtfCursor *cursor = &fork->cursor;
    const EbCtfStreamClass *streamClass = fork->streamClass;
    const uint64_t start = cursor->at;
    if (start >= fork->stop) {
        return CTF_SEES_END;
    }
    cursor->id = streamClass->defaultId;
    EbCtfFault fault = EbCtfRun(streamClass->eventHeader, cursor);
    if (fault == CTF_FINE) {
        const EbCtfEventClass *amended = streamClass->amended;
        fork->type = amended && amended->id == cursor->id ? amended->type
                                                          : EbCtfTypeOf(streamClass, cursor->id);
        if (!fork->type) {
            return CTF_SEES_DAMAGE;
        }
        cursor->at = EbCtfAlign(cursor->at, fork->type->mask);
        fork->locator = EbCtfLocator(cursor->packet, fork->type->needsHeaders ? start : cursor->at);
        fault = EbCtfRun(fork->type->skim, cursor);
    }
    if (fault != CTF_FINE || cursor->at == start) {
        return fault == CTF_OVERRUN ? CTF_SEES_CUT : CTF_SEES_DAMAGE;
    }
    fork->time = EbCtfDateEvent(fork, fork->type);
    return CTF_SEES_EVENT;
}

uint64_t
EbCtfWrapPeriod(uint64_t bits, uint64_t frequency)
{
    const uint64_t period = bits == 0 || bits >= 64 || frequency == 0
                                ? 0
                                : EbNanoseconds(UINT64_C(1) << bits, frequency);
    return period <= INT64_MAX / 2 ? period : 0;
}
