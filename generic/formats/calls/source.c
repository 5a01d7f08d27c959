#include "formats/calls/source.h"

enum { FUNCTION, CALLER, ENTER_ID = 1, EXIT_ID = 2 };

/* The kinds of record differ in these. A flag is a parameter that is always 1. */
static const struct {
    EbOperation operation;
    const char *flag;
} kinds[CALLS_DELAY] = {
    [CALLS_ENTER] = {EB_FUNCTION_ENTRY, NULL},
    [CALLS_ENTER_WITH_ARGUMENTS] = {EB_FUNCTION_ENTRY, NULL},
    [CALLS_RESUME] = {EB_FUNCTION_REENTRY, "resumed"},
    [CALLS_STILL_OPEN] = {EB_FUNCTION_REENTRY, "resumed"},
    [CALLS_EXIT] = {EB_FUNCTION_EXIT, NULL},
    [CALLS_EXIT_WITH_VALUE] = {EB_FUNCTION_EXIT, NULL},
    [CALLS_UNWIND] = {EB_FUNCTION_EXIT, "unwound"},
    [CALLS_SUSPEND] = {EB_FUNCTION_EXIT, "suspended"},
};

static EbValue
Decode(const EbType *type, uint64_t locator, uint32_t parameter)
{
    if (parameter > CALLER) {
        return EbUnsignedValue(1);
    }
    const EbCallsSource *source = (const EbCallsSource *)type->source;
    const uint64_t head = EbLoad((const uint8_t *)(uintptr_t)locator, sizeof head, false);
    const uint32_t site = EbMapGet(&source->siteById, EbCallsSiteOf(head));
    uint32_t name = EB_NONE;
    if (site != EB_NONE) {
        const EbCallsSite *ids = &source->sites.items[site];
        const uint32_t id = parameter == FUNCTION ? ids->function : ids->caller;
        if (id == 0) {
            return EbTextValue("");
        }
        name = EbMapGet(&source->nameById, id);
    }
    /* The names may have been in the part of the file that is missing. */
    return name == EB_NONE ? EbTextValue("?") : source->names.items[name];
}

static EbParameter
Word(const char *name, uint32_t place)
{
    return (EbParameter){name, (int32_t)(place * sizeof(uint64_t)), {EB_VALUE_UNSIGNED, 8, false}};
}

static bool
MakeType(EbCallsSource *source, EbCallsRecordKind kind, const char *const counters[])
{
    static const char *const arguments[] = {"arg0", "arg1", "arg2", "arg3"};
    const bool isEntry = kinds[kind].operation != EB_FUNCTION_EXIT;
    const uint32_t values = EbCallsValueCount(kind);
    EbParameter parameters[2 + CALLS_ARGUMENTS + CALLS_MAX_COUNTERS] = {
        {"function", -1, {EB_VALUE_TEXT, 0, false}}, {"caller", -1, {EB_VALUE_TEXT, 0, false}}};
    uint32_t count = 2;
    for (uint32_t i = 0; i < values; i++) {
        parameters[count++] = Word(isEntry ? arguments[i] : "retval", 1 + i);
    }
    if (kinds[kind].flag) {
        parameters[count++] = (EbParameter){kinds[kind].flag, -1, {EB_VALUE_UNSIGNED, 1, false}};
    }
    /* An exit always ends the latest entry, so that its function need not be looked at. */
    const EbRole role = {.operation = kinds[kind].operation,
                         .function = isEntry ? FUNCTION : EB_NONE,
                         .caller = CALLER,
                         .siteMask = EbCallsHead(CALLS_END, CALLS_MAX_ID, 0),
                         .firstCounter = count,
                         .counterCount = source->counterCount};
    for (uint32_t i = 0; i < source->counterCount; i++) {
        parameters[count++] = Word(counters[i], 1 + values + i);
    }
    source->types[kind] = (EbType){
        .source = &source->source,
        .id = isEntry ? ENTER_ID : EXIT_ID,
        .symbol = isEntry ? "EVENT_ENTER" : "EVENT_EXIT",
        .name = isEntry ? "enter" : "exit",
        .className = "call",
        .isSearchable = true,
        .parameters = EbArenaCopy(&source->arena, parameters, count * sizeof *parameters),
        .parameterCount = count,
        .objectParameter = EB_NONE,
        .role = role,
    };
    return source->types[kind].parameters;
}

/* A counter's name becomes the name of a parameter and of columns, and so must be a plain word. */
static const char *
CounterName(EbCallsSource *source, const uint8_t *counter)
{
    const EbValue text =
        EbCallsText(counter + offsetof(EbCallsCounter, name), sizeof((EbCallsCounter *)0)->name);
    char *name = EbArenaString(&source->arena, (const char *)text.bytes, text.length);
    for (char *at = name; at && *at; at++) {
        if (!((*at | ' ') >= 'a' && (*at | ' ') <= 'z') && !strchr("0123456789-", *at)) {
            *at = '_';
        }
    }
    return name;
}

bool
EbCallsMakeTypes(EbCallsSource *source, const uint8_t *header)
{
    const char *counters[CALLS_MAX_COUNTERS] = {NULL};
    for (uint32_t i = 0; i < source->counterCount; i++) {
        counters[i] = CounterName(source, header + offsetof(EbCallsHeader, counters) +
                                              i * sizeof(EbCallsCounter));
        if (!counters[i]) {
            return false;
        }
    }
    for (EbCallsRecordKind kind = CALLS_ENTER; kind < CALLS_DELAY; kind++) {
        if (!MakeType(source, kind, counters)) {
            return false;
        }
    }
    return true;
}

static bool
Defines(const EbSource *generalSource, EbVocabulary vocabulary, const char *pattern)
{
    const EbCallsSource *source = (const EbCallsSource *)generalSource;
    for (const EbType *type = &source->types[CALLS_ENTER]; type < &source->types[CALLS_DELAY];
         type++) {
        if (EbTypeHas(type, vocabulary, pattern)) {
            return true;
        }
    }
    return false;
}

static void
Destroy(EbSource *generalSource)
{
    EbCallsSource *source = (EbCallsSource *)generalSource;
    EbEngine *engine = source->arena.engine;
    EbBytesFree(&source->bytes);
    EbFree(engine, source->names.items);
    EbMapFree(engine, &source->nameById);
    EbFree(engine, source->sites.items);
    EbMapFree(engine, &source->siteById);
    EbFree(engine, source->modules.items);
    EbFree(engine, source->symbols.items);
    EbFree(engine, source->runs.items);
    EbArenaFree(&source->arena);
    EbFree(engine, source);
}

EbCallsSource *
EbCallsSourceCreate(EbEngine *engine)
{
    static const EbSourceMethods methods = {
        .decode = Decode,
        .defines = Defines,
        .nameAddress = EbCallsNameAddress,
        .destroy = Destroy,
    };
    EbCallsSource *source = EbAllocateZeroed(engine, 1, sizeof *source);
    if (source) {
        source->source = (EbSource){&methods, 1};
        source->bytes.engine = engine;
        source->arena.engine = engine;
    }
    return source;
}
