#include "formats/ctf/tsdl.h"

typedef enum BlockKind { TRACE, ENV, CLOCK, STREAM, EVENT, CALLSITE, BLOCK_KINDS } BlockKind;

typedef struct Block {
    BlockKind kind;
    EbCtfDeclaration declaration;
    EbCtfClock clock;
    EbCtfOrder order;
} Block;

static bool
ParseUuid(EbCtfMetadata *metadata, const EbTsdlValue *value)
{
    const char *at = value->text ? value->text : "";
    size_t count = 0;
    for (uint64_t byte; count < CTF_UUID_BYTES; at += 2) {
        at += *at == '-';
        if (!*at || !EbParseUnsigned((const char[]){'0', 'x', at[0], at[1]}, 4, &byte)) {
            break;
        }
        metadata->uuid[count++] = (uint8_t)byte;
    }
    metadata->hasUuid = count == CTF_UUID_BYTES && !*at;
    return metadata->hasUuid || CTF_MISTAKE(metadata, value->line, "expected a UUID");
}

static bool
SetInClock(const EbTsdl *tsdl, EbCtfClock *clock, const char *key, const EbTsdlValue *value)
{
    if (strcmp(key, "name") == 0) {
        clock->name = value->text;
    } else if (strcmp(key, "freq") == 0) {
        return EbTsdlNumber(tsdl, value, &clock->frequency);
    } else if (strcmp(key, "offset_s") == 0 || strcmp(key, "offset") == 0) {
        *(key[6] ? &clock->offsetSeconds : &clock->offsetCycles) = (int64_t)value->number;
        return !value->text || CTF_MISTAKE(tsdl->metadata, value->line, "expected a number");
    }
    return true;
}

static bool
SetInEnvironment(const EbTsdl *tsdl, const char *key, const EbTsdlValue *value)
{
    const EbCtfSetting setting = {EbArenaString(tsdl->metadata->arena, key, strlen(key)),
                                  value->text         ? EbTextValue(value->text)
                                  : value->isNegative ? EbSignedValue((int64_t)value->number)
                                                      : EbUnsignedValue(value->number)};
    return setting.name && EB_PUSH(tsdl->engine, &tsdl->metadata->environment, setting);
}

/* Applies "key = value" to the block. Unknown keys are ignored. */
static bool
Set(const EbTsdl *tsdl, Block *block, const char *key, const EbTsdlValue *value)
{
    EbCtfDeclaration *declaration = &block->declaration;
    if (block->kind == ENV) {
        return SetInEnvironment(tsdl, key, value);
    }
    if (block->kind == CLOCK) {
        return SetInClock(tsdl, &block->clock, key, value);
    }
    if (block->kind == TRACE && strcmp(key, "byte_order") == 0) {
        return EbTsdlByteOrder(tsdl, value, &block->order);
    }
    if (block->kind == TRACE && strcmp(key, "uuid") == 0) {
        return ParseUuid(tsdl->metadata, value);
    }
    if (strcmp(key, "id") == 0) {
        return EbTsdlNumber(tsdl, value, &declaration->id);
    }
    if (strcmp(key, "stream_id") == 0) {
        declaration->hasStreamId = true;
        return EbTsdlNumber(tsdl, value, &declaration->streamId);
    }
    if (block->kind == EVENT && strcmp(key, "name") == 0) {
        declaration->name = value->text;
    }
    return true;
}

static bool
ParseScope(EbTsdl *tsdl, Block *block, const char *key)
{
    static const struct {
        BlockKind block;
        const char *key;
    } scopes[CTF_SCOPE_COUNT] = {{TRACE, "packet.header"}, {STREAM, "packet.context"},
                                 {STREAM, "event.header"}, {STREAM, "event.context"},
                                 {EVENT, "context"},       {EVENT, "fields"}};
    const uint32_t line = tsdl->token.line;
    const EbCtfClass *type = EbTsdlType(tsdl);
    for (size_t i = 0; type && i < CTF_SCOPE_COUNT; i++) {
        if (scopes[i].block == block->kind && strcmp(scopes[i].key, key) == 0) {
            block->declaration.scopes[i] = type;
            return type->kind == CTF_STRUCTURE ||
                   CTF_MISTAKE(tsdl->metadata, line, "%s must be a structure", key);
        }
    }
    return type != NULL;
}

static bool
ParseEntry(EbTsdl *tsdl, Block *block)
{
    if (EbTsdlAtDeclaration(tsdl)) {
        return EbTsdlDeclaration(tsdl);
    }
    char key[TSDL_NAME_SPACE];
    if (!EbTsdlPath(tsdl, key)) {
        return false;
    }
    EbTsdlValue value;
    const bool isParsed = EbTsdlAccept(tsdl, ":=")
                              ? ParseScope(tsdl, block, key)
                              : EbTsdlExpect(tsdl, "=") && EbTsdlParseValue(tsdl, &value) &&
                                    Set(tsdl, block, key, &value);
    return isParsed && EbTsdlExpect(tsdl, ";");
}

static bool
KeepBlock(const EbTsdl *tsdl, const Block *block)
{
    EbCtfMetadata *metadata = tsdl->metadata;
    const uint32_t line = block->declaration.line;
    switch (block->kind) {
    case TRACE:
        metadata->isBigEndian = block->order == CTF_BIG_ENDIAN;
        metadata->packetHeader = block->declaration.scopes[CTF_PACKET_HEADER];
        return block->order != CTF_NATIVE ||
               CTF_MISTAKE(metadata, line, "the trace needs a byte_order of le or be");
    case CLOCK:
        return block->clock.name && block->clock.frequency > 0
                   ? EB_PUSH(tsdl->engine, &metadata->clocks, block->clock)
                   : CTF_MISTAKE(metadata, line, "a clock needs a name, and a freq above 0");
    case STREAM:
        return EB_PUSH(tsdl->engine, &metadata->streams, block->declaration);
    case EVENT:
        return EB_PUSH(tsdl->engine, &metadata->events, block->declaration);
    default:
        return true;
    }
}

static bool
ParseBlock(EbTsdl *tsdl, bool *hasTrace)
{
    static const char *const keywords[] = {"trace", "env", "clock", "stream", "event", "callsite"};
    Block block = {.declaration.line = tsdl->token.line, .clock.frequency = EB_SECOND};
    while (block.kind < BLOCK_KINDS && !EbTsdlAccept(tsdl, keywords[block.kind])) {
        block.kind++;
    }
    if (block.kind == BLOCK_KINDS) {
        return EbTsdlExpected(tsdl, "trace, env, clock, stream, event or a type's declaration");
    }
    *hasTrace |= block.kind == TRACE;
    const size_t outerStart = EbTsdlOpenScope(tsdl);
    bool isParsed = EbTsdlExpect(tsdl, "{");
    while (isParsed && !EbTsdlAccept(tsdl, "}")) {
        isParsed = ParseEntry(tsdl, &block);
    }
    EbTsdlCloseScope(tsdl, outerStart);
    return isParsed && EbTsdlExpect(tsdl, ";") && KeepBlock(tsdl, &block);
}

bool
EbCtfParseTsdl(EbCtfMetadata *metadata, const char *text, size_t length)
{
    EbEngine *engine = metadata->arena->engine;
    EbTsdl tsdl = {.metadata = metadata,
                   .engine = engine,
                   .at = text + (strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0),
                   .end = text + length,
                   .line = 1,
                   .byName.arena.engine = engine};
    EbTsdlNext(&tsdl);
    bool hasTrace = false;
    bool isParsed = true;
    while (isParsed && tsdl.token.kind != TSDL_END) {
        isParsed =
            EbTsdlAtDeclaration(&tsdl) ? EbTsdlDeclaration(&tsdl) : ParseBlock(&tsdl, &hasTrace);
    }
    EbNamesFree(&tsdl.byName);
    EbFree(engine, tsdl.symbols.items);
    EbFree(engine, tsdl.integers.items);
    return isParsed && (hasTrace || EbTsdlExpected(&tsdl, "a trace block"));
}
