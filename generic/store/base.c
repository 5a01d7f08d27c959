#include "store/base.h"

#include <stdarg.h>

#include "store/derived.h"
#include "util/text.h"

EbBase *
EbBaseCreate(EbEngine *engine)
{
    EbBase *base = EbAllocateZeroed(engine, 1, sizeof *base);
    if (!base) {
        return NULL;
    }
    base->engine = engine;
    base->arena.engine = base->texts.engine = engine;
    base->labels.byText.arena.engine = base->labels.homonyms.arena.engine = engine;
    base->info.isComplete = true;
    EbContextsInit(&base->contexts, engine);
    if (!EbColumnsInit(&base->columns, engine)) {
        EbBaseDestroy(base);
        return NULL;
    }
    return base;
}

void
EbBaseDestroy(EbBase *base)
{
    if (!base) {
        return;
    }
    EbEngine *engine = base->engine;
    EbFreeDerived(base);
    EbLabelsFree(base);
    EbColumnsFree(&base->columns);
    EbContextsFree(&base->contexts);
    for (size_t i = 0; i < base->sources.count; i++) {
        EbSourceRelease(base->sources.items[i]);
    }
    EbFree(engine, base->sources.items);
    EbFree(engine, base->types.items);
    EbFree(engine, base->parts.items);
    EbFree(engine, base->partByType.items);
    EbFree(engine, base->info.warnings.items);
    EbFree(engine, base->info.definitionFiles.items);
    EbFree(engine, base->info.notes.items);
    EbFree(engine, base->info.gaps.items);
    EbFree(engine, base->info.caveats.items);
    EbArenaFree(&base->arena);
    EbArenaFree(&base->texts);
    EbFree(engine, base);
}

bool
EbBaseAddSource(EbBase *base, EbSource *source)
{
    if (!EB_PUSH(base->engine, &base->sources, source)) {
        return false;
    }
    source->references++;
    return true;
}

uint32_t
EbBaseAddType(EbBase *base, const EbType *type)
{
    return EB_PUSH(base->engine, &base->types, type) ? (uint32_t)base->types.count - 1 : EB_NONE;
}

bool
EbBaseWarn(EbBase *base, const char *format, ...)
{
    char text[EB_MESSAGE_SPACE];
    va_list arguments;
    va_start(arguments, format);
    EbFormatMessage(text, format, arguments);
    va_end(arguments);
    const char *warning = EbArenaString(&base->texts, text, strlen(text));
    return warning && EB_PUSH(base->engine, &base->info.warnings, warning);
}

bool
EbBasePublish(EbBase *base)
{
    const EbRows *draft = &base->columns.draft;
    EbContext *contexts = base->contexts.all.items;
    const EbRow first = draft->first;
    const size_t count = draft->count;
    EB_UNROLLED
    for (size_t i = EbBaseCount(base) - first; i < count; i++) {
        if (!EbRowListAppend(&contexts[draft->context[i]].rows, &base->arena, first + (EbRow)i)) {
            return false;
        }
    }
    return EbColumnsPublish(&base->columns);
}

EbTime
EbBaseEnd(const EbBase *base)
{
    return EbBaseCount(base) > 0 ? EbTimeAt(base, EbBaseCount(base) - 1) : 0;
}

EbRow
EbRowAfter(const EbBase *base, EbTime time)
{
    return time == INT64_MAX ? EbBaseCount(base) : EbColumnsSeek(&base->columns, time + 1);
}

EbRow
EbNextOwnRow(const EbBase *base, EbRow row)
{
    const uint32_t context = EbContextAt(base, row);
    if (row + 1 < EbBaseCount(base) && EbContextAt(base, row + 1) == context) {
        return row + 1;
    }
    const EbRowList *rows = &EbContextOf(base, context)->rows;
    const size_t place = EbRowListSeek(rows, row + 1);
    return place < EbRowListCount(rows) ? EbRowListAt(rows, place) : EB_NONE;
}

size_t
EbCountUpTo(const EbBase *base, const EbRowList *list, EbTime time)
{
    return EbRowListSeek(list, EbRowAfter(base, time));
}

size_t
EbNearestPlace(const EbBase *base, const EbRowList *list, EbTime time)
{
    const size_t after = EbRowListSeek(list, EbColumnsSeek(&base->columns, time));
    if (after == 0) {
        return 0;
    }
    const EbTime before = EbTimeAt(base, EbRowListAt(list, after - 1));
    if (after < EbRowListCount(list) &&
        EbTimeAt(base, EbRowListAt(list, after)) - time < time - before) {
        return after;
    }
    /* Events that share a time are a tie too. */
    return EbRowListSeek(list, EbColumnsSeek(&base->columns, before));
}

typedef struct TypeCounts {
    EB_ARRAY(uint64_t) byType;
    EbRow counted;
} TypeCounts;

static bool
CountNewRows(EbBase *base, void *table)
{
    TypeCounts *counts = table;
    while (counts->byType.count < base->types.count) {
        if (!EB_PUSH(base->engine, &counts->byType, 0)) {
            return false;
        }
    }
    EbRows rows;
    for (; EbColumnsRead(&base->columns, counts->counted, EbBaseCount(base), EB_WANT(TYPE), &rows);
         counts->counted += (EbRow)rows.count) {
        for (size_t i = 0; i < rows.count; i++) {
            counts->byType.items[rows.type[i]]++;
        }
    }
    return true;
}

static void
FreeTypeCounts(EbBase *base, void *table)
{
    EbFree(base->engine, ((TypeCounts *)table)->byType.items);
}

uint64_t *
EbCountTypes(EbBase *base)
{
    static const EbDerivedKind kind = {sizeof(TypeCounts), CountNewRows, FreeTypeCounts, NULL};
    const TypeCounts *counts = EbDerived(base, &kind);
    uint64_t *copy = counts ? EbAllocate(base->engine, base->types.count, sizeof *copy) : NULL;
    for (size_t i = 0; copy && i < base->types.count; i++) {
        copy[i] = counts->byType.items[i];
    }
    return copy;
}

bool
EbTypeHas(const EbType *type, EbVocabulary vocabulary, const char *pattern)
{
    switch (vocabulary) {
    case EB_TYPE_NAMES:
        return EbTypeMatches(type, pattern);
    case EB_CLASS_NAMES:
        return EbGlobMatches(pattern, type->className);
    default:
        return EbFindParameter(type, pattern) != EB_NONE;
    }
}

bool
EbBaseKnows(const EbBase *base, EbVocabulary vocabulary, const char *pattern)
{
    static const struct {
        const char *kind;
        const char *advice;
    } errors[] = {
        [EB_TYPE_NAMES] = {"type", "the name, symbol or number of a defined event type"},
        [EB_CLASS_NAMES] = {"class", "the class of a defined event type"},
        [EB_PARAMETER_NAMES] = {"field", "time, ns, name, type, symbol, class, context, cpu, "
                                         "state, object, index, seq, params or a parameter's name"},
    };
    for (size_t i = 0; i < base->types.count; i++) {
        if (EbTypeHas(base->types.items[i], vocabulary, pattern)) {
            return true;
        }
    }
    for (size_t i = 0; i < base->sources.count; i++) {
        const EbSource *source = base->sources.items[i];
        if (source->methods->defines(source, vocabulary, pattern)) {
            return true;
        }
    }
    return EB_FAIL(base->engine, EB_ERROR_LOOKUP, errors[vocabulary].kind, pattern,
                   "unknown %s \"%.200s\": must be %s", errors[vocabulary].kind, pattern,
                   errors[vocabulary].advice);
}
