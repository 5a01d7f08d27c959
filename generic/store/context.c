#include "store/context.h"

#include <stdlib.h>

#include "util/text.h"
#include "util/value.h"

static EbEngine *
EngineOf(const EbContexts *contexts)
{
    return contexts->byName.arena.engine;
}

void
EbContextsInit(EbContexts *contexts, EbEngine *engine)
{
    contexts->byName.arena.engine = engine;
    contexts->homonyms.arena.engine = engine;
}

void
EbContextsFree(EbContexts *contexts)
{
    for (size_t i = 0; i < contexts->all.count; i++) {
        EbRowListFree(&contexts->all.items[i].rows, EngineOf(contexts));
    }
    EbFree(EngineOf(contexts), contexts->all.items);
    EbNamesFree(&contexts->byName);
    EbNamesFree(&contexts->homonyms);
}

void
EbAppendCleanName(EbBuffer *clean, const uint8_t *name, size_t length)
{
    for (size_t at = 0, size; at < length; at += size) {
        uint32_t character;
        size = EbNextCharacter(name + at, length - at, &character);
        if ((character > 0 && character < 0x80 && strchr("_.+@/-", (int)character)) ||
            (character != EB_BAD_CHARACTER && clean->engine->isLetterOrDigit(character))) {
            EbAppend(clean, name + at, size);
        } else {
            EbAppendChar(clean, '_');
        }
    }
    if (length == 0) {
        EbAppendChar(clean, '_');
    }
}

/* Makes a name unique by adding #2, #3 and so on. Clean names have no #, so none can clash. */
static EbName *
ClaimName(EbContexts *contexts, EbBuffer *name)
{
    EbName *uses = EbBufferText(name) ? EbNamesAdd(&contexts->homonyms, name->bytes) : NULL;
    if (!uses) {
        return NULL;
    }
    uses->value = uses->value == EB_NONE ? 1 : uses->value + 1;
    if (uses->value > 1) {
        const EbValue number = EbUnsignedValue(uses->value);
        EbAppendChar(name, '#');
        EbAppendValue(name, &number);
    }
    return EbBufferText(name) ? EbNamesAdd(&contexts->byName, name->bytes) : NULL;
}

static bool
GiveName(EbContexts *contexts, uint32_t context, EbName *name)
{
    if (name) {
        name->value = context;
        contexts->all.items[context].name = name->text;
    }
    return name != NULL;
}

bool
EbContextsRename(EbContexts *contexts, uint32_t context, const char *name, size_t length)
{
    EbBuffer clean = {.engine = EngineOf(contexts)};
    EbAppendCleanName(&clean, (const uint8_t *)name, length);
    EbName *claimed = ClaimName(contexts, &clean);
    EbBufferFree(&clean);
    return GiveName(contexts, context, claimed);
}

/* Copies the model to the end of the array. The caller counts it in once it has a name. */
static bool
Propose(EbContexts *contexts, const EbContext *model)
{
    if (contexts->all.count == EB_MAX_CONTEXTS) {
        return EB_FAIL(EngineOf(contexts), EB_ERROR_LIMIT, "contexts", NULL,
                       "the log has more than %d contexts", EB_MAX_CONTEXTS);
    }
    if (!EB_RESERVE(EngineOf(contexts), &contexts->all, 1)) {
        return false;
    }
    contexts->all.items[contexts->all.count] = *model;
    return true;
}

uint32_t
EbContextsAdd(EbContexts *contexts, const EbContext *model, const char *name, size_t length)
{
    const uint32_t context = (uint32_t)contexts->all.count;
    const bool isNamed =
        Propose(contexts, model) && EbContextsRename(contexts, context, name, length);
    contexts->all.count += isNamed;
    return isNamed ? context : EB_NONE;
}

uint32_t
EbContextsAddNamed(EbContexts *contexts, const EbContext *model, const char *name)
{
    const uint32_t context = (uint32_t)contexts->all.count;
    const bool isNamed = Propose(contexts, model) &&
                         GiveName(contexts, context, EbNamesAdd(&contexts->byName, name));
    contexts->all.count += isNamed;
    return isNamed ? context : EB_NONE;
}

uint32_t
EbContextsFind(const EbContexts *contexts, const char *name)
{
    /* The table still holds the former names of renamed contexts. */
    const uint32_t context = EbNamesGet(&contexts->byName, name);
    if (context != EB_NONE && strcmp(contexts->all.items[context].name, name) == 0) {
        return context;
    }
    EbSetError(EngineOf(contexts), EB_ERROR_LOOKUP, "context", name,
               "unknown context \"%.200s\": must be one of the log's context names", name);
    return EB_NONE;
}

typedef struct Rank {
    uint64_t keys[4];
} Rank;

static Rank
RankOf(const EbContext *context, uint32_t number)
{
    const uint64_t group = (uint64_t)context->part << 32 | context->kind;
    if (context->kind == EB_INTERRUPT) {
        return (Rank){{group, context->id, context->cpu, number}};
    }
    const uint64_t urgency = (uint64_t)context->priority ^ UINT64_C(1) << 63;
    return (Rank){{group, context->priority == EB_NO_PRIORITY, urgency, number}};
}

static int
CompareRanks(const void *left, const void *right)
{
    const Rank *a = left;
    const Rank *b = right;
    for (size_t i = 0; i < EB_COUNT_OF(a->keys); i++) {
        if (a->keys[i] != b->keys[i]) {
            return a->keys[i] < b->keys[i] ? -1 : 1;
        }
    }
    return 0;
}

uint32_t *
EbContextsInOrder(const EbContexts *contexts)
{
    const size_t count = contexts->all.count;
    Rank *ranks = EbAllocate(EngineOf(contexts), count, sizeof *ranks);
    uint32_t *order = ranks ? EbAllocate(EngineOf(contexts), count, sizeof *order) : NULL;
    if (order) {
        for (uint32_t i = 0; i < count; i++) {
            ranks[i] = RankOf(&contexts->all.items[i], i);
        }
        qsort(ranks, count, sizeof *ranks, CompareRanks);
        for (size_t i = 0; i < count; i++) {
            order[i] = (uint32_t)ranks[i].keys[3];
        }
    }
    EbFree(EngineOf(contexts), ranks);
    return order;
}

const char *
EbContextKindName(EbContextKind kind)
{
    static const char *const names[] = {"interrupt", "task", "unknown", "idle"};
    return names[kind];
}
