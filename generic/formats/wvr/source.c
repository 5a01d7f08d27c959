#include "formats/wvr/source.h"

#include "formats/wvr/waits.h"
#include "util/text.h"

static const EbWvrTarget *
TargetOf(const EbWvrType *type)
{
    return &((const EbWvrSource *)type->type.source)->target;
}

static const EbArgument *
ArgumentOf(const EbWvrType *type, uint32_t index)
{
    const uint32_t outer = type->layout->argumentCount;
    return index < outer ? &type->layout->arguments[index]
                         : &type->payload->arguments[index - outer];
}

/* Passes the payload's first `count` arguments. */
static bool
WalkPayload(const EbWvrType *type, const uint8_t *fields, uint32_t count, EbValue *last)
{
    const EbValue block =
        EbWvrArgument(TargetOf(type), type->layout, fields, type->layout->argumentCount - 1);
    EbWvrWalk walk = {.target = TargetOf(type), .at = block.bytes, .left = block.length};
    const bool fits = EbWvrPass(&walk, type->payload, count) == WVR_FITS;
    *last = walk.value;
    return fits;
}

bool
EbWvrPayloadFits(const EbWvrType *type, const uint8_t *fields)
{
    EbValue last;
    return WalkPayload(type, fields, type->payload->argumentCount, &last);
}

static EbValue
Decode(const EbType *generalType, uint64_t locator, uint32_t parameter)
{
    const EbWvrType *type = EbWvrTypeOf(generalType);
    const uint8_t *fields = (const uint8_t *)(uintptr_t)locator;
    const uint32_t index = type->arguments[parameter];
    const uint32_t outer = type->layout->argumentCount;
    EbValue value;
    if (index < outer) {
        value = EbWvrArgument(TargetOf(type), type->layout, fields, index);
    } else if (!WalkPayload(type, fields, index - outer + 1, &value)) {
        return (EbValue){.kind = EB_VALUE_EMPTY};
    }
    if (value.kind != EB_VALUE_TEXT) {
        return value;
    }
    const EbArgument *argument = ArgumentOf(type, index);
    if (type->type.id >= EB_FIRST_USER_EVENT && index < outer &&
        strcmp(argument->name, "data") == 0) {
        value.kind = EB_VALUE_BYTES;
    } else if (type->type.id < WVR_FIRST_EVENT || argument->kind == EB_ARGUMENT_CHARS) {
        value = EbWvrUpToNul(value);
    } else {
        while (value.length > 0 && value.bytes[value.length - 1] == 0) {
            value.length--;
        }
    }
    return value;
}

static const char *
ObjectKind(const char *parameter)
{
    static const char *const kinds[][2] = {
        {"semId", "semaphore"}, {"msgQId", "queue"},      {"partId", "partition"},
        {"taskId", "task"},     {"wdId", "watchdog"},     {"pPartition", "partition"},
        {"isrId", "isr"},       {"rtpId", "process"},     {"signo", "signal"},
        {"fd", "file"},         {"condVarId", "condvar"},
    };
    for (size_t i = 0; i < EB_COUNT_OF(kinds); i++) {
        if (strcmp(parameter, kinds[i][0]) == 0) {
            return kinds[i][1];
        }
    }
    return parameter;
}

/* Every argument but padding is a parameter. */
static bool
ListParameters(EbWvrSource *source, EbWvrType *type)
{
    const uint32_t outer = type->layout->argumentCount;
    const uint32_t total = outer + (type->payload ? type->payload->argumentCount : 0);
    const uint32_t object = type->payload && type->payload->objectArgument != EB_NONE
                                ? outer + type->payload->objectArgument
                                : type->layout->objectArgument;
    EbParameter *parameters = EbArenaAllocate(&source->arena, total * sizeof *parameters);
    uint16_t *arguments = EbArenaAllocate(&source->arena, total * sizeof *arguments);
    if (!parameters || !arguments) {
        return false;
    }
    uint32_t count = 0;
    int32_t offset = 0;
    for (uint32_t i = 0; i < total; i++) {
        const EbArgument *argument = ArgumentOf(type, i);
        if (i == object) {
            type->type.objectParameter = count;
            type->type.objectKind = ObjectKind(argument->name);
        }
        if (argument->kind != EB_ARGUMENT_PAD) {
            const bool isNumber = argument->kind <= EB_ARGUMENT_REAL && argument->count == 0;
            parameters[count] = (EbParameter){argument->name, isNumber && i < outer ? offset : -1,
                                              EbWvrEncoding(&source->target, argument)};
            if (!isNumber) {
                parameters[count].encoding.kind =
                    argument->kind <= EB_ARGUMENT_REAL ? EB_VALUE_LIST : EB_VALUE_TEXT;
            }
            arguments[count++] = (uint16_t)i;
        }
        const size_t size = EbWvrFixedSize(&source->target, argument);
        offset = offset < 0 || size == 0 ? -1 : offset + (int32_t)size;
    }
    type->type.parameters = parameters;
    type->type.parameterCount = count;
    type->arguments = arguments;
    type->type.role = EbWvrRoleOf(&source->target, &type->type);
    return true;
}

static bool
CheckCarrier(EbEngine *engine, const EbDefinition *payload, const EbDefinition *layout)
{
    const uint32_t count = layout->argumentCount;
    if (count > 0 && layout->arguments[count - 1].kind >= EB_ARGUMENT_STRING) {
        return true;
    }
    return EB_FAIL_AT(engine, EB_ERROR_DEFINITION, payload->file, payload->line,
                      "%s: line %u: %s has -payload, but %s (%s, line %u) ends in no block of data",
                      payload->file, payload->line, payload->symbol, layout->symbol, layout->file,
                      layout->line);
}

EbWvrType *
EbWvrTypeCreate(EbWvrSource *source, uint16_t id, uint64_t number)
{
    const EbDefinition *entry = EbFindDefinition(&source->definitions, id);
    const EbDefinition *layout = entry->isPayload ? EbFindLayout(&source->definitions, id) : entry;
    if (entry->isPayload && !CheckCarrier(source->arena.engine, entry, layout)) {
        return NULL;
    }
    char name[EB_NAME_SPACE];
    EbFormatEventName(entry, number, name);
    const EbWvrType model = {
        .type = {.source = &source->source,
                 .id = id,
                 .symbol = entry->symbol,
                 .name = EbArenaString(&source->arena, name, strlen(name)),
                 .className = *entry->className ? entry->className : layout->className,
                 .isSearchable = entry->isSearchable,
                 .objectParameter = EB_NONE},
        .layout = layout,
        .payload = entry->isPayload ? entry : NULL,
    };
    EbWvrType *type = model.type.name ? EbArenaCopy(&source->arena, &model, sizeof model) : NULL;
    return type && ListParameters(source, type) ? type : NULL;
}

static bool
DefinesType(const EbWvrSource *source, const EbDefinition *entry, const char *pattern)
{
    /* Comparing the fixed start of the pattern saves making every name of a long range of ids. */
    const size_t fixed = strcspn(pattern, "*?[\\0123456789");
    const size_t stem = strcspn(entry->name, "%");
    if (strncmp(pattern, entry->name, fixed < stem ? fixed : stem) != 0 &&
        !EbGlobMatches(pattern, entry->symbol)) {
        return false;
    }
    for (uint32_t id = entry->firstId; id <= entry->lastId; id++) {
        char name[EB_NAME_SPACE];
        EbFormatEventName(entry, id - entry->firstId, name);
        const EbType type = {.id = id, .symbol = entry->symbol, .name = name};
        if (EbTypeMatches(&type, pattern) &&
            EbFindDefinition(&source->definitions, (uint16_t)id) == entry) {
            return true;
        }
    }
    return false;
}

static bool
EntryDefines(const EbWvrSource *source, const EbDefinition *entry, EbVocabulary vocabulary,
             const char *pattern)
{
    if (entry->lastId < WVR_FIRST_EVENT) {
        return false;
    }
    if (vocabulary == EB_TYPE_NAMES) {
        return DefinesType(source, entry, pattern);
    }
    if (vocabulary == EB_CLASS_NAMES) {
        return EbGlobMatches(pattern, entry->className);
    }
    for (uint32_t i = 0; i < entry->argumentCount; i++) {
        if (entry->arguments[i].kind != EB_ARGUMENT_PAD &&
            strcmp(entry->arguments[i].name, pattern) == 0) {
            return true;
        }
    }
    return false;
}

static bool
Defines(const EbSource *generalSource, EbVocabulary vocabulary, const char *pattern)
{
    const EbWvrSource *source = (const EbWvrSource *)generalSource;
    uint64_t id;
    if (vocabulary == EB_TYPE_NAMES && EbParseUnsigned(pattern, strlen(pattern), &id)) {
        return id >= WVR_FIRST_EVENT && id <= UINT16_MAX &&
               EbFindDefinition(&source->definitions, (uint16_t)id);
    }
    for (size_t i = 0; i < source->definitions.count; i++) {
        const EbDefinitionFile *file = source->definitions.items[i];
        for (size_t j = 0; j < file->entries.count; j++) {
            if (EntryDefines(source, &file->entries.items[j], vocabulary, pattern)) {
                return true;
            }
        }
    }
    return false;
}

static void
Destroy(EbSource *generalSource)
{
    EbWvrSource *source = (EbWvrSource *)generalSource;
    EbEngine *engine = source->arena.engine;
    EbBytesFree(&source->bytes);
    EbDefinitionsFree(engine, &source->definitions);
    EbArenaFree(&source->arena);
    EbFree(engine, source);
}

EbWvrSource *
EbWvrSourceCreate(EbEngine *engine)
{
    static const EbSourceMethods methods = {
        .decode = Decode,
        .defines = Defines,
        .waitsPass = &ebWvrWaitsPass,
        .levelCoversAllCalls = true,
        .destroy = Destroy,
    };
    EbWvrSource *source = EbAllocateZeroed(engine, 1, sizeof *source);
    if (source) {
        source->source = (EbSource){&methods, 1};
        source->bytes.engine = engine;
        source->arena.engine = engine;
    }
    return source;
}
