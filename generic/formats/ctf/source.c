#include "formats/ctf/source.h"

#include <stdlib.h>

#include "index/calls.h"
#include "util/names.h"
#include "util/text.h"

enum { MAX_VARIANTS = 10000 };

/* A role's numbers may have operators, so they are hidden parameters, after the event's own. */
enum { FIRST_HIDDEN_KEY = CTF_KEY_TIMEOUT, HIDDEN_COUNT = CTF_KEY_OBJECT - CTF_KEY_TIMEOUT };

/* As in the role, the last rule with the key holds. */
static EbValue
HiddenParameter(const EbCtfType *type, uint64_t locator, uint32_t place)
{
    const EbCtfRule *rule = &type->rules.items[type->rules.count - 1];
    const EbCtfKey key = (EbCtfKey)(FIRST_HIDDEN_KEY + place);
    while (!EbCtfHas(rule, key)) {
        rule--;
    }
    return EbUnsignedValue(EbCtfNumber(rule, key, EbCtfDecode(type, locator)->slots));
}

static EbValue
Decode(const EbType *type, uint64_t locator, uint32_t parameter)
{
    if (parameter >= type->parameterCount) {
        return HiddenParameter((const EbCtfType *)type, locator, parameter - type->parameterCount);
    }
    if (type != &((const EbCtfSource *)type->source)->setting) {
        return EbCtfParameter((const EbCtfType *)type, locator, parameter);
    }
    const EbCtfSetting *setting = (const EbCtfSetting *)(uintptr_t)locator;
    return parameter == 0 ? EbTextValue(setting->name) : setting->value;
}

static bool
Defines(const EbSource *generalSource, EbVocabulary vocabulary, const char *pattern)
{
    const EbCtfSource *source = (const EbCtfSource *)generalSource;
    for (size_t i = 0; i < source->traces.count; i++) {
        const EbCtfTrace *trace = source->traces.items[i];
        for (size_t j = 0; j < trace->eventCount; j++) {
            if (EbTypeHas(&trace->events[j].type->type, vocabulary, pattern)) {
                return true;
            }
        }
    }
    return EbTypeHas(&source->stateChange, vocabulary, pattern);
}

static void
Destroy(EbSource *generalSource)
{
    EbCtfSource *source = (EbCtfSource *)generalSource;
    EbEngine *engine = source->arena.engine;
    for (size_t i = 0; i < source->traces.count; i++) {
        EbCtfTraceFree(source->traces.items[i]);
    }
    for (size_t i = 0; i < source->files.count; i++) {
        EbFree(engine, source->files.items[i]);
    }
    EbFree(engine, source->traces.items);
    EbFree(engine, source->files.items);
    EbFree(engine, source->packets.items);
    EbFree(engine, (void *)source->variants.items);
    EbMapFree(engine, &source->variantByGuard);
    EbMapFree(engine, &source->unclearLeaves);
    EbArenaFree(&source->arena);
    EbFree(engine, source);
}

static EbType
PlainType(const EbCtfSource *source, const char *symbol, const char *name)
{
    return (EbType){.source = &source->source,
                    .id = UINT32_MAX,
                    .symbol = symbol,
                    .name = name,
                    .className = "",
                    .objectParameter = EB_NONE,
                    .role = {.address = EB_NONE,
                             .formerAddress = EB_NONE,
                             .size = EB_NONE,
                             .urgency = EB_NONE,
                             .timeout = EB_NONE,
                             .result = EB_NONE,
                             .function = EB_NONE,
                             .caller = EB_NONE}};
}

EbCtfSource *
EbCtfSourceCreate(EbEngine *engine)
{
    static const EbSourceMethods methods = {
        .decode = Decode,
        .defines = Defines,
        .waitsPass = &ebCtfWaitsPass,
        .destroy = Destroy,
    };
    static const EbParameter settingParameters[] = {{"name", -1, {.kind = EB_VALUE_TEXT}},
                                                    {"value", -1, {.kind = EB_VALUE_TEXT}}};
    EbCtfSource *source = EbAllocateZeroed(engine, 1, sizeof *source);
    if (source) {
        source->source = (EbSource){&methods, 1};
        source->arena.engine = engine;
        source->stateChange = PlainType(source, "EVENT_STATECHANGE", "stateChange");
        source->stateChange.role.operation = EB_IMPLIED;
        source->setting = PlainType(source, "env", "env");
        source->setting.parameters = settingParameters;
        source->setting.parameterCount = EB_COUNT_OF(settingParameters);
    }
    return source;
}

const char *
EbCtfKeepPrintable(EbArena *arena, const char *prefix, const char *text)
{
    EbBuffer printable = {.engine = arena->engine};
    EbAppendString(&printable, prefix);
    EbAppendPrintable(&printable, (const uint8_t *)text, strlen(text));
    const char *kept =
        EbBufferText(&printable) ? EbArenaString(arena, printable.bytes, printable.length) : NULL;
    EbBufferFree(&printable);
    return kept;
}

/* Takes the fields from the last to the first: one of a later scope hides one of a context. */
static const char *
NameOf(EbArena *arena, const EbCtfField *field, EbNames *later)
{
    EbName *name = EbNamesAdd(later, field->name);
    if (!name) {
        return NULL;
    }
    const bool isHidden = name->value != EB_NONE && field->scope != CTF_PAYLOAD;
    name->value = 0;
    return EbCtfKeepPrintable(arena, isHidden ? "context." : "", field->name);
}

static EbEncoding
KindOf(const EbCtfField *field)
{
    const EbCtfClass *fieldClass = field->fieldClass;
    if (fieldClass->kind <= CTF_VARIABLE_INTEGER && fieldClass->labelCount == 0) {
        return EbCtfEncoding(fieldClass, false);
    }
    return (EbEncoding){.kind = fieldClass->kind != CTF_ARRAY || fieldClass->content >= CTF_UTF8
                                    ? EB_VALUE_TEXT
                                : fieldClass->content == CTF_BLOB ? EB_VALUE_BYTES
                                                                  : EB_VALUE_LIST};
}

/* The plain numbers at the start of a body can be read without decoding the event. */
static void
FindOffsets(const EbCtfEventClass *eventClass, EbParameter *parameter)
{
    const EbCtfStep *step = eventClass->body.steps;
    const uint32_t known = step->mask;
    for (uint64_t at = 0;
         !eventClass->needsHeaders && known >= 7 && step->mask <= known && at <= INT32_MAX;
         step++, parameter++) {
        at = EbCtfAlign(at, step->mask);
        if (step->kind == CTF_STEP_RUN && step->source == EB_NONE) {
            at += EbCtfRunBits(step, step->count);
            continue;
        }
        if (step->kind != CTF_STEP_NUMBER) {
            return;
        }
        const EbCtfClass *number = step->fieldClass;
        if (at % 8 == 0 && EbCtfIsPlain(number)) {
            parameter->offset = (int32_t)(at / 8);
            parameter->encoding = EbCtfEncoding(number, step->isBigEndian);
        }
        at += step->bits;
    }
}

static bool
ListParameters(EbArena *arena, EbCtfType *type)
{
    const EbCtfLayout *body = &type->eventClass->body;
    EbParameter *parameters =
        EbArenaAllocate(arena, (body->fieldCount + HIDDEN_COUNT) * sizeof *parameters);
    EbCtfNesting *nestings = EbArenaAllocate(arena, body->fieldCount * sizeof *nestings);
    if (!parameters || !nestings) {
        return false;
    }
    EbNames later = {.arena.engine = arena->engine};
    bool areNamed = true;
    for (uint32_t i = body->fieldCount; areNamed && i-- > 0;) {
        const EbCtfField *field = &body->fields[i];
        parameters[i] = (EbParameter){NameOf(arena, field, &later), -1, KindOf(field)};
        nestings[i] = (EbCtfNesting){{EbCtfAppendNested}, type, i};
        areNamed = parameters[i].name != NULL;
    }
    EbNamesFree(&later);
    for (size_t i = 0; i < HIDDEN_COUNT; i++) {
        parameters[body->fieldCount + i] = (EbParameter){"", -1, {.kind = EB_VALUE_UNSIGNED}};
    }
    FindOffsets(type->eventClass, parameters);
    type->type.parameters = parameters;
    type->type.parameterCount = body->fieldCount;
    type->nestings = nestings;
    return areNamed;
}

static void
TakeNumbers(EbType *type, const EbCtfRule *rule)
{
    EbRole *role = &type->role;
    uint32_t *const numbers[HIDDEN_COUNT] = {&role->timeout, &role->urgency,       &role->result,
                                             &role->address, &role->formerAddress, &role->size};
    for (uint32_t i = 0; i < HIDDEN_COUNT; i++) {
        if (EbCtfHas(rule, (EbCtfKey)(FIRST_HIDDEN_KEY + i))) {
            *numbers[i] = type->parameterCount + i;
        }
    }
}

static void
TakeRole(EbType *type, const EbCtfRule *rule)
{
    static const EbOperation operations[CTF_ACTION_COUNT] = {
        [CTF_DO_INTERRUPT] = EB_INTERRUPT_ENTRY,
        [CTF_DO_RETURN] = EB_INTERRUPT_EXIT,
        [CTF_DO_ENTER] = EB_FUNCTION_ENTRY,
        [CTF_DO_EXIT] = EB_FUNCTION_EXIT,
        [CTF_DO_TAKE] = EB_TAKE,
        [CTF_DO_GIVE] = EB_GIVE,
        [CTF_DO_SEND] = EB_SEND,
        [CTF_DO_RECEIVE] = EB_RECEIVE,
        [CTF_DO_FLUSH] = EB_FLUSH,
        [CTF_DO_ALLOCATE] = EB_ALLOCATE,
        [CTF_DO_FREE] = EB_FREE,
        [CTF_DO_RESIZE] = EB_RESIZE,
        [CTF_DO_PURGE] = EB_PURGE,
    };
    if (operations[rule->action] != EB_NO_OPERATION) {
        type->role.operation = operations[rule->action];
        TakeNumbers(type, rule);
    }
    if (EbCtfHas(rule, CTF_KEY_FUNCTION)) {
        type->role.function = rule->operands[CTF_KEY_FUNCTION].parameter;
    }
    if (EbCtfHas(rule, CTF_KEY_CALLER)) {
        type->role.caller = rule->operands[CTF_KEY_CALLER].parameter;
    }
    if (EbCtfHas(rule, CTF_KEY_OBJECT)) {
        type->objectParameter = rule->operands[CTF_KEY_OBJECT].parameter;
        type->objectKind = EbCtfHas(rule, CTF_KEY_KIND) ? rule->operands[CTF_KEY_KIND].text
                           : EbCtfIsAboutMemory(rule)   ? "partition"
                                                        : "object";
    }
}

static void
TakeRoles(EbCtfType *type)
{
    for (size_t i = 0; i < type->rules.count; i++) {
        TakeRole(&type->type, &type->rules.items[i]);
    }
}

static bool
ApplyRules(EbCtfSource *source, EbCtfType *type, bool *isNeeded)
{
    EbRecognizeCall(&type->type, &type->type.role);
    if (!type->rules.hasGuards) {
        TakeRoles(type);
    }
    for (size_t i = 0; i < type->rules.count; i++) {
        const EbCtfRule *rule = &type->rules.items[i];
        source->hasLaterResults |= rule->action == CTF_DO_PROCEED && EbCtfHas(rule, CTF_KEY_RESULT);
        for (size_t key = 0; key < FIRST_HIDDEN_KEY; key++) {
            if (rule->operands[key].slot != EB_NONE) {
                isNeeded[rule->operands[key].slot] = true;
            }
        }
    }
    type->skim = EbCtfSkim(&source->arena, type->eventClass->body.steps, isNeeded);
    return type->skim != NULL;
}

/* The class is the provider, as in "sched:sched_switch", or else the name's first word. */
static EbCtfType *
MakeType(EbCtfSource *source, const EbCtfEventClass *eventClass)
{
    EbArena *arena = &source->arena;
    char unnamed[sizeof "event" + EB_NUMBER_SPACE] = "event";
    EbWriteUnsigned(unnamed + strlen(unnamed), eventClass->id);
    const char *given = eventClass->name && *eventClass->name ? eventClass->name : unnamed;
    const char *name = EbCtfKeepPrintable(arena, "", given);
    if (!name) {
        return NULL;
    }
    EbCtfType model = {PlainType(source, name, name), eventClass, .number = EB_NONE,
                       .plainVariant = EB_NONE};
    model.mask = eventClass->body.steps->mask;
    model.needsHeaders = eventClass->needsHeaders;
    model.type.id = eventClass->id;
    model.type.isSearchable = true;
    model.type.className = EbArenaString(arena, name, strcspn(name, strchr(name, ':') ? ":" : "_"));
    EbCtfType *type = model.type.className ? EbArenaCopy(arena, &model, sizeof model) : NULL;
    return type && ListParameters(arena, type) ? type : NULL;
}

bool
EbCtfMakeTypes(EbCtfSource *source, EbCtfTrace *trace, EbCtfMapping *mapping)
{
    bool *isNeeded = EbAllocate(source->arena.engine, trace->slotCount + 1, sizeof *isNeeded);
    bool isMade = isNeeded != NULL;
    for (size_t i = 0; isMade && i < trace->eventCount; i++) {
        EbCtfEventClass *eventClass = &trace->events[i];
        EbCtfType *type = eventClass->type = MakeType(source, eventClass);
        if (eventClass->id < CTF_COMMON_IDS) {
            eventClass->stream->commonTypes[eventClass->id] = type;
        }
        memset(isNeeded, 0, trace->slotCount * sizeof *isNeeded);
        isMade = type &&
                 EbCtfBindRules(mapping, type->type.name, &eventClass->body, &type->rules) &&
                 ApplyRules(source, type, isNeeded);
    }
    EbFree(source->arena.engine, isNeeded);
    return isMade;
}

/* Returns its place among the variants, or EB_NONE. */
static uint32_t
AddVariant(EbCtfSource *source, const EbCtfType *type, size_t guardsEnd, const EbCtfSlot *slots)
{
    EbArena *arena = &source->arena;
    if (source->variants.count == MAX_VARIANTS) {
        EbSetError(arena->engine, EB_ERROR_LIMIT, "rules", NULL,
                   "the guards of %.200s and other events hold in more than %d combinations",
                   type->type.name, MAX_VARIANTS);
        return EB_NONE;
    }
    EbCtfType *variant = EbArenaCopy(arena, type, sizeof *type);
    if (!variant || !EbCtfSettleGuards(arena, &type->rules, guardsEnd, slots, &variant->rules) ||
        !EB_PUSH(arena->engine, &source->variants, variant)) {
        return EB_NONE;
    }
    TakeRoles(variant);
    return (uint32_t)source->variants.count - 1;
}

EbCtfType *
EbCtfVariantOf(EbCtfSource *source, EbCtfType *type, const EbCtfSlot *slots)
{
    if (type->plainVariant == EB_NONE) {
        type->plainVariant = AddVariant(source, type, 0, slots);
    }
    uint32_t variant = type->plainVariant;
    for (size_t i = 0; variant != EB_NONE && i < type->rules.count; i++) {
        const EbCtfRule *rule = &type->rules.items[i];
        if (!EbCtfHas(rule, CTF_KEY_WHEN) || !EbCtfNumber(rule, CTF_KEY_WHEN, slots)) {
            continue;
        }
        const uint64_t key = (uint64_t)variant << 32 | i;
        variant = EbMapGet(&source->variantByGuard, key);
        if (variant == EB_NONE) {
            variant = AddVariant(source, type, i + 1, slots);
            if (variant == EB_NONE ||
                !EbMapPut(source->arena.engine, &source->variantByGuard, key, variant)) {
                return NULL;
            }
        }
    }
    return variant == EB_NONE ? NULL : source->variants.items[variant];
}

static int
ComparePackets(const void *left, const void *right)
{
    const uintptr_t a = (uintptr_t)((const EbCtfPacket *)left)->start;
    const uintptr_t b = (uintptr_t)((const EbCtfPacket *)right)->start;
    return (a > b) - (a < b);
}

bool
EbCtfSourceSeal(EbCtfSource *source)
{
    if (source->packets.count > 0) {
        qsort(source->packets.items, source->packets.count, sizeof(EbCtfPacket), ComparePackets);
    }
    EbCtfDecoded decoded = {.cursor.slots = EbCtfNewSlots(source)};
    source->decoded =
        decoded.cursor.slots ? EbArenaCopy(&source->arena, &decoded, sizeof decoded) : NULL;
    return source->decoded != NULL;
}

EbCtfSlot *
EbCtfNewSlots(EbCtfSource *source)
{
    const size_t size = source->slotCount * sizeof(EbCtfSlot);
    EbCtfSlot *slots = EbArenaAllocate(&source->arena, size);
    return slots ? memset(slots, 0, size) : NULL;
}
