/*
 * Which contexts make a group. addition.c adds up their rows.
 */
#include "analysis/groups.h"

#include "store/lookup.h"

bool
EbParseGrouping(EbEngine *engine, const char *word, EbGrouping *grouping)
{
    *grouping = strcmp(word, "name") == 0      ? EB_BY_NAME
                : strcmp(word, "process") == 0 ? EB_BY_PROCESS
                                               : EB_UNGROUPED;
    return *grouping != EB_UNGROUPED ||
           EB_FAIL(engine, EB_ERROR_VALUE, "group", NULL,
                   "bad group \"%.200s\": must be name or process", word);
}

static void
AppendGroupName(EbBuffer *name, const EbBase *base, const EbContext *context, EbGrouping grouping)
{
    if (grouping == EB_BY_NAME) {
        EbAppend(name, context->name, EbStemLength(context->name));
    } else if (context->kind != EB_TASK || context->process == 0) {
        EbAppendString(name, context->name);
    } else {
        if (EbIsMerged(base)) {
            EbAppendString(name, base->parts.items[context->part].prefix);
            EbAppendChar(name, '/');
        }
        const EbValue process = EbUnsignedValue(context->process);
        EbAppendString(name, "pid:");
        EbAppendValue(name, &process);
    }
}

static bool
Join(EbGroups *groups, uint32_t context, EbName *name, EbArena *arena)
{
    const bool isFirst = name->value == EB_NONE;
    name->value = isFirst ? context : name->value;
    groups->of[context] = name->value;
    groups->leaders[context] = EB_NONE;
    groups->names[context] =
        isFirst ? EbArenaString(arena, name->text, strlen(name->text)) : groups->names[name->value];
    return groups->names[context] != NULL;
}

const EbGroups *
EbFindGroups(const EbBase *base, EbGrouping grouping, EbArena *arena)
{
    if (grouping == EB_BY_PROCESS && !EbRequireProcesses(base, "-group process")) {
        return NULL;
    }
    const size_t count = base->contexts.all.count;
    EbGroups *groups = EbArenaAllocate(arena, sizeof *groups);
    bool isGood = groups && (groups->of = EbArenaAllocate(arena, count * sizeof(uint32_t))) &&
                  (groups->leaders = EbArenaAllocate(arena, count * sizeof(uint32_t))) &&
                  (groups->names = (const char **)EbArenaAllocate(arena, count * sizeof(char *)));
    EbNames seen = {.arena.engine = base->engine};
    EbBuffer text = {.engine = base->engine};
    for (uint32_t i = 0; isGood && i < count; i++) {
        const EbContext *context = EbContextOf(base, i);
        EbBufferClear(&text);
        AppendGroupName(&text, base, context, grouping);
        EbName *name = EbBufferText(&text) ? EbNamesAdd(&seen, text.bytes) : NULL;
        isGood = name && Join(groups, i, name, arena);
        if (isGood && context->process != 0 && context->id == context->process) {
            groups->leaders[groups->of[i]] = i;
        }
    }
    EbBufferFree(&text);
    EbNamesFree(&seen);
    return isGood ? groups : NULL;
}

void
EbNameGroups(EbTable *table)
{
    const char *const *names = table->groups->names;
    for (size_t i = 0; i < table->cells.count; i += table->columns.count) {
        table->cells.items[i] = EbTextValue(names[table->cells.items[i].natural]);
    }
    for (size_t i = 0; i < table->bounds.count; i++) {
        EbValue *subject = &table->bounds.items[i].subject;
        *subject = EbTextValue(names[subject->natural]);
    }
}
