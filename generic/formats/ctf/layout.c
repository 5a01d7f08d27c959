#include "formats/ctf/layout.h"

#include <inttypes.h>

#include "formats/ctf/compiler.h"

static bool
CompileEvent(EbCtfCompiler *compiler, const EbCtfDeclaration *stream, size_t index)
{
    EbCtfDeclaration declaration = compiler->metadata->events.items[index];
    EbMap *byId = &compiler->stream->eventById;
    if (EbMapGet(byId, declaration.id) != EB_NONE) {
        return CTF_MISTAKE(compiler->metadata, declaration.line,
                           "the stream has two events with the id %" PRIu64, declaration.id);
    }
    const size_t packetFields = compiler->fields.count;
    const uint32_t headerCpuSlot = compiler->cpuSlot;
    EbCtfEventClass *event = compiler->event = &compiler->trace->events[index];
    *event = (EbCtfEventClass){.id = declaration.id,
                               .name = declaration.name,
                               .stream = compiler->stream,
                               .needsHeaders = packetFields > 0,
                               .needsPacket = packetFields > 0};
    declaration.scopes[CTF_COMMON_CONTEXT] = stream->scopes[CTF_COMMON_CONTEXT];
    event->body.steps =
        EbCtfCompileScopes(compiler, declaration.scopes, CTF_COMMON_CONTEXT, CTF_PAYLOAD);
    const bool isKept = event->body.steps &&
                        EbCtfKeepFields(compiler, &compiler->fields, &event->body) &&
                        EbCtfSpend(compiler, CTF_FIELD_WORK * (packetFields + 1), declaration.line);
    event->cpuSlot = compiler->cpuSlot;
    compiler->cpuSlot = headerCpuSlot;
    compiler->fields.count = packetFields;
    compiler->slots.count = compiler->headerSlots;
    compiler->event = NULL;
    compiler->stream->defaultId = byId->count == 0 ? declaration.id : 0;
    return isKept && EbMapPut(compiler->engine, byId, declaration.id, (uint32_t)index);
}

static void
TakeClock(EbCtfStreamClass *stream, const EbCtfClock *clock)
{
    const bool isBack = clock->offsetCycles < 0;
    const uint64_t cycles =
        isBack ? 0 - (uint64_t)clock->offsetCycles : (uint64_t)clock->offsetCycles;
    const uint64_t part = EbNanoseconds(cycles, clock->frequency);
    const double seconds = (double)clock->offsetSeconds + (double)part / (isBack ? -1e9 : 1e9);
    stream->frequency = clock->frequency;
    if (seconds > -9e9 && seconds < 9e9) {
        stream->offset =
            (EbTime)((uint64_t)clock->offsetSeconds * EB_SECOND + (isBack ? 0 - part : part));
    } else {
        stream->droppedOffset = clock;
    }
}

/* A timestamp that names no clock uses the trace's only clock, or else counts nanoseconds. */
static bool
FindClock(EbCtfCompiler *compiler, const EbCtfDeclaration *stream)
{
    const EbCtfMetadata *metadata = compiler->metadata;
    const char *ofPacket = compiler->packetClock;
    const char *name = metadata->isTsdl ? compiler->eventClock : stream->name;
    if (!name || (!*name && ofPacket)) {
        name = ofPacket;
    } else if (ofPacket && *ofPacket && strcmp(ofPacket, name) != 0) {
        compiler->stream->roles[CTF_TIMESTAMP] = EB_NONE;
    }
    for (size_t i = 0; name && i < metadata->clocks.count; i++, compiler->work++) {
        const EbCtfClock *clock = &metadata->clocks.items[i];
        if (strcmp(clock->name, name) == 0 || (!*name && metadata->clocks.count == 1)) {
            TakeClock(compiler->stream, clock);
            return true;
        }
    }
    compiler->stream->frequency = name ? EB_SECOND : 0;
    return !name || !*name ||
           CTF_MISTAKE(metadata, stream->line, "the clock \"%.200s\" is not declared", name);
}

static bool
CompileStream(EbCtfCompiler *compiler, EbCtfDeclaration declaration, EbCtfStreamClass *stream)
{
    const EbCtfMetadata *metadata = compiler->metadata;
    compiler->stream = stream;
    compiler->slots.count = compiler->fields.count = 0;
    compiler->packetClock = compiler->eventClock = NULL;
    compiler->hasStamp = false;
    compiler->cpuSlot = EB_NONE;
    declaration.scopes[CTF_PACKET_HEADER] = metadata->packetHeader;
    const EbCtfStep **programs[] = {&stream->packetHeader, &stream->packetContext,
                                    &stream->eventHeader};
    for (EbCtfScope scope = 0; scope <= CTF_EVENT_HEADER; scope++) {
        if (!(*programs[scope] = EbCtfCompileScopes(compiler, declaration.scopes, scope, scope))) {
            return false;
        }
    }
    compiler->headerSlots = compiler->slots.count;
    compiler->isStampedInHeader = compiler->eventClock != NULL;
    size_t eventsWithCpu = 0;
    for (size_t i = 0; i < metadata->events.count; i++) {
        const EbCtfDeclaration *event = &metadata->events.items[i];
        if (event->hasStreamId ? event->streamId != stream->id
                               : compiler->trace->streamCount != 1) {
            continue;
        }
        if (!CompileEvent(compiler, &declaration, i)) {
            return false;
        }
        eventsWithCpu += compiler->trace->events[i].cpuSlot != EB_NONE;
    }
    /*
     * If only some events have a cpu_id, it is a CPU that they refer to, not the one they ran on.
     */
    stream->eventsGiveCpu |= eventsWithCpu > 1 && eventsWithCpu == stream->eventById.count;
    return EbCtfSpend(compiler, metadata->events.count, declaration.line) &&
           FindClock(compiler, &declaration);
}

static bool
CompileStreams(EbCtfCompiler *compiler)
{
    EbCtfTrace *trace = compiler->trace;
    const EbCtfMetadata *metadata = compiler->metadata;
    for (size_t i = 0; i < metadata->streams.count; i++) {
        const EbCtfDeclaration *declaration = &metadata->streams.items[i];
        EbCtfStreamClass *stream = &trace->streams[i];
        *stream = (EbCtfStreamClass){.id = declaration->id, .trace = trace};
        memset(stream->roles, 0xff, sizeof stream->roles);
        if (EbMapGet(&trace->streamById, stream->id) != EB_NONE) {
            return CTF_MISTAKE(metadata, declaration->line,
                               "the trace has two streams with the id %" PRIu64, stream->id);
        }
        if (!EbMapPut(compiler->engine, &trace->streamById, stream->id, (uint32_t)i) ||
            !CompileStream(compiler, *declaration, stream)) {
            return false;
        }
    }
    for (size_t i = 0; i < trace->eventCount; i++) {
        if (!trace->events[i].stream) {
            return CTF_MISTAKE(metadata, metadata->events.items[i].line,
                               "the event does not give the id of a stream that is declared");
        }
    }
    return true;
}

static void *
AllocateZeroed(EbArena *arena, size_t size)
{
    void *block = EbArenaAllocate(arena, size);
    return block ? memset(block, 0, size) : NULL;
}

bool
EbCtfCompile(EbCtfTrace *trace)
{
    EbCtfMetadata *metadata = &trace->metadata;
    EbEngine *engine = metadata->arena->engine;
    const EbCtfDeclaration implied = {.line = 1};
    if (metadata->streams.count == 0 && !EB_PUSH(engine, &metadata->streams, implied)) {
        return false;
    }
    EbCtfCompiler compiler = {trace, metadata, metadata->arena, engine, .keys.engine = engine};
    if (!EbCtfSpend(&compiler, metadata->streams.count * sizeof *trace->streams, 1)) {
        return false;
    }
    trace->streams =
        AllocateZeroed(metadata->arena, metadata->streams.count * sizeof *trace->streams);
    trace->events = AllocateZeroed(metadata->arena, metadata->events.count * sizeof *trace->events);
    if (!trace->streams || !trace->events) {
        return false;
    }
    trace->streamCount = metadata->streams.count;
    trace->eventCount = metadata->events.count;
    const bool isCompiled = CompileStreams(&compiler);
    EbArenaFree(&compiler.keys);
    EbFree(engine, compiler.slots.items);
    EbFree(engine, compiler.fields.items);
    return isCompiled;
}

void
EbCtfTraceFree(EbCtfTrace *trace)
{
    EbEngine *engine = trace->metadata.arena->engine;
    for (size_t i = 0; i < trace->streamCount; i++) {
        EbMapFree(engine, &trace->streams[i].eventById);
    }
    EbMapFree(engine, &trace->streamById);
    EbCtfMetadataFree(&trace->metadata);
}
