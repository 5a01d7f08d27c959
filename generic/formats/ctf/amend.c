#include "formats/ctf/amend.h"

#include "formats/ctf/ahead.h"

enum { TRIAL_EVENTS = 32 };

/* Until it is compiled, the amended class needs an id of its own. */
#define SPARE_ID (UINT64_MAX - 1)

typedef struct Trial {
    uint32_t events;
    uint64_t elapsed;
} Trial;

static const EbCtfDeclaration *
FindAffectedEvent(const EbCtfMetadata *metadata)
{
    for (size_t i = 0; metadata->streams.count == 1 && i < metadata->events.count; i++) {
        const EbCtfDeclaration *event = &metadata->events.items[i];
        const EbCtfClass *payload = event->scopes[CTF_PAYLOAD];
        if (event->name && strcmp(event->name, "timer_status_sync_blocking") == 0 &&
            event->id < CTF_COMMON_IDS && payload && payload->memberCount == 1 &&
            strcmp(payload->members->name, "id") == 0 && payload->members->fieldClass->bits == 32) {
            return event;
        }
    }
    return NULL;
}

bool
EbCtfCompileAmended(EbCtfTrace *trace)
{
    EbCtfMetadata *metadata = &trace->metadata;
    const EbCtfDeclaration *affected = FindAffectedEvent(metadata);
    if (!affected) {
        return EbCtfCompile(trace);
    }
    EbCtfDeclaration event = *affected;
    EbCtfClass payload = *event.scopes[CTF_PAYLOAD];
    const EbCtfMember members[] = {*payload.members,
                                   {"timeout", "timeout", payload.members->fieldClass, NULL, 0}};
    const uint64_t id = event.id;
    payload.members = EbArenaCopy(metadata->arena, members, sizeof members);
    payload.memberCount = EB_COUNT_OF(members);
    event.id = SPARE_ID;
    event.scopes[CTF_PAYLOAD] = payload.members ? EbCtfKeepClass(metadata, &payload) : NULL;
    if (!event.scopes[CTF_PAYLOAD] || !EB_PUSH(metadata->arena->engine, &metadata->events, event) ||
        !EbCtfCompile(trace)) {
        return false;
    }
    EbCtfEventClass *amended = &trace->events[trace->eventCount - 1];
    amended->id = id;
    amended->stream->amended = amended;
    return true;
}

void
EbCtfDeferAmendment(const EbCtfTrace *trace)
{
    if (trace->streams->amended) {
        trace->streams->commonTypes[trace->streams->amended->id] = NULL;
    }
}

/* With the wrong class, the following bytes soon fail to decode, or give a wild stamp. */
static Trial
Try(const EbCtfStream *stream)
{
    EbCtfStream peek = EbCtfPeekCopy(stream);
    EbCtfSeen seen = EbCtfLookAhead(&peek);
    const EbTime start = peek.time;
    Trial trial = {0};
    for (; seen == CTF_SEES_EVENT && trial.events < TRIAL_EVENTS; seen = EbCtfLookAhead(&peek)) {
        trial = (Trial){trial.events + 1, (uint64_t)peek.time - (uint64_t)start};
    }
    trial.events = seen == CTF_SEES_END ? TRIAL_EVENTS : trial.events;
    return trial;
}

void
EbCtfSettleAmendment(const EbCtfStream *stream)
{
    const EbCtfEventClass *amended = stream->streamClass->amended;
    EbCtfStreamClass *streamClass = amended->stream;
    EbCtfType **type = &streamClass->commonTypes[amended->id];
    const Trial asAmended = Try(stream);
    streamClass->amended = NULL;
    *type = streamClass->trace->events[EbMapGet(&streamClass->eventById, amended->id)].type;
    const Trial asDeclared = Try(stream);
    if (asAmended.events != asDeclared.events ? asAmended.events > asDeclared.events
                                              : asAmended.elapsed < asDeclared.elapsed) {
        *type = amended->type;
    }
}
