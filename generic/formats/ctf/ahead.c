#include "formats/ctf/ahead.h"

EbCtfStream
EbCtfPeekCopy(const EbCtfStream *stream)
{
    EbCtfStream peek = *stream;
    peek.cursor.slots = memmove(stream->spareSlots, stream->cursor.slots,
                                stream->streamClass->trace->slotCount * sizeof(EbSlot));
    return peek;
}

EbCtfSeen
EbCtfLookAhead(EbCtfStream *peek)
{
    EbCtfCursor *cursor = &peek->cursor;
    const EbCtfStreamClass *streamClass = peek->streamClass;
    const uint64_t start = cursor->at;
    if (start >= peek->stop) {
        return CTF_SEES_END;
    }
    cursor->id = streamClass->defaultId;
    EbCtfFault fault = EbCtfRun(streamClass->eventHeader, cursor);
    if (fault == CTF_FINE) {
        const EbCtfEventClass *amended = streamClass->amended;
        peek->type = amended && amended->id == cursor->id ? amended->type
                                                          : EbCtfTypeOf(streamClass, cursor->id);
        if (!peek->type) {
            return CTF_SEES_DAMAGE;
        }
        cursor->at = EbCtfAlign(cursor->at, peek->type->mask);
        peek->locator = EbCtfLocator(cursor->packet, peek->type->needsHeaders ? start : cursor->at);
        fault = EbCtfRun(peek->type->skim, cursor);
    }
    if (fault != CTF_FINE || cursor->at == start) {
        return fault == CTF_OVERRUN ? CTF_SEES_CUT : CTF_SEES_DAMAGE;
    }
    peek->time = EbCtfDateEvent(peek, peek->type);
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
