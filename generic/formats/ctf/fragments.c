/*
 * The metadata of CTF 2, a sequence of JSON fragments. Some traces follow late drafts of the
 * specification, so the drafts' property names are accepted too.
 */
#include "formats/ctf/json.h"
#include "util/names.h"

typedef struct Parser {
    EbCtfMetadata *metadata;
    EbEngine *engine;
    EbNames aliasByName;
    EB_ARRAY(const EbCtfClass *) aliases;
    bool hasPreamble;
} Parser;

typedef enum Need { MAY, MUST } Need;

static const EbCtfClass *ParseClass(Parser *parser, const EbJson *json);

static bool
Is(const Parser *parser, const EbJson *json, EbJsonKind kind)
{
    static const char *const kinds[] = {"null",     "a boolean", "a number",
                                        "a string", "an array",  "an object"};
    return json->kind == kind || CTF_MISTAKE(parser->metadata, json->line, "expected %s, not %s",
                                             kinds[kind], kinds[json->kind]);
}

static bool
Lacks(const Parser *parser, const EbJson *object, const char *key)
{
    return CTF_MISTAKE(parser->metadata, object->line, "the property \"%s\" is missing", key);
}

static bool
Get(const Parser *parser, const EbJson *object, const char *key, EbJsonKind kind, Need need,
    const EbJson **member)
{
    *member = EbJsonMember(object, key);
    return *member ? Is(parser, *member, kind) : need == MAY || Lacks(parser, object, key);
}

static bool
ToInteger(const Parser *parser, const EbJson *json, bool maySign, uint64_t *number)
{
    const bool isNegative = maySign && *json->text == '-';
    const char *digits = json->text + isNegative;
    if (json->kind != JSON_NUMBER || !EbParseUnsigned(digits, strlen(digits), number)) {
        return CTF_MISTAKE(parser->metadata, json->line, "expected %s integer of at most 64 bits",
                           maySign ? "an" : "an unsigned");
    }
    *number = isNegative ? 0 - *number : *number;
    return true;
}

/* If an optional property is missing, these getters leave the caller's default in place. */
static bool
GetNumber(const Parser *parser, const EbJson *object, const char *key, Need need, uint64_t *number)
{
    const EbJson *member;
    return Get(parser, object, key, JSON_NUMBER, need, &member) &&
           (!member || ToInteger(parser, member, false, number));
}

static const char *
Keep(const Parser *parser, const char *text)
{
    return EbArenaString(parser->metadata->arena, text, strlen(text));
}

static bool
GetText(const Parser *parser, const EbJson *object, const char *key, Need need, const char **text)
{
    const EbJson *member;
    return Get(parser, object, key, JSON_STRING, need, &member) &&
           (!member || (*text = Keep(parser, member->text)) != NULL);
}

static bool
Choose(const Parser *parser, const EbJson *json, const char *const *choices, size_t *choice)
{
    for (size_t i = 0; json->kind == JSON_STRING && choices[i]; i++) {
        if (strcmp(json->text, choices[i]) == 0) {
            *choice = i;
            return true;
        }
    }
    return Is(parser, json, JSON_STRING) &&
           CTF_MISTAKE(parser->metadata, json->line,
                       "unknown value \"%.200s\": must be one such as \"%s\"", json->text,
                       choices[0]);
}

static bool
GetChoice(const Parser *parser, const EbJson *object, const char *key, Need need,
          const char *const *choices, size_t *choice)
{
    const EbJson *member;
    return Get(parser, object, key, JSON_STRING, need, &member) &&
           (!member || Choose(parser, member, choices, choice));
}

static bool
GetClass(Parser *parser, const EbJson *object, const char *key, const EbCtfClass **fieldClass)
{
    const EbJson *member = EbJsonMember(object, key);
    return member ? (*fieldClass = ParseClass(parser, member)) != NULL : Lacks(parser, object, key);
}

static bool
GetAlignment(const Parser *parser, const EbJson *json, const char *key, EbCtfClass *fieldClass)
{
    uint64_t bits = 1;
    return GetNumber(parser, json, key, MAY, &bits) &&
           EbCtfSetAlignment(parser->metadata, fieldClass, bits);
}

static bool
ReadRanges(const Parser *parser, const EbJson *set, const char *label, EbCtfRange *ranges)
{
    for (const EbJson *pair = set->first; pair; pair = pair->next, ranges++) {
        if (pair->kind != JSON_ARRAY || pair->count != 2) {
            return CTF_MISTAKE(parser->metadata, pair->line, "a range must be two integers");
        }
        ranges->label = label;
        if (!ToInteger(parser, pair->first, true, &ranges->low) ||
            !ToInteger(parser, pair->first->next, true, &ranges->high)) {
            return false;
        }
    }
    return Is(parser, set, JSON_ARRAY);
}

static bool
GetLabels(const Parser *parser, const EbJson *json, EbCtfClass *integer)
{
    const EbJson *mappings;
    if (!Get(parser, json, "mappings", JSON_OBJECT, MAY, &mappings)) {
        return false;
    }
    const EbJson *first = mappings ? mappings->first : NULL;
    for (const EbJson *set = first; set; set = set->next) {
        integer->labelCount += set->count;
    }
    EbCtfRange *labels =
        EbArenaAllocate(parser->metadata->arena, integer->labelCount * sizeof *labels);
    integer->labels = labels;
    for (const EbJson *set = first; labels && set; labels += set->count, set = set->next) {
        const char *label = Keep(parser, set->key);
        if (!label || !ReadRanges(parser, set, label, labels)) {
            return false;
        }
    }
    return labels != NULL;
}

static bool
GetRoles(const Parser *parser, const EbJson *json, EbCtfClass *fieldClass)
{
    static const char *const names[CTF_ROLE_COUNT] = {
        [CTF_MAGIC] = "packet-magic-number",
        [CTF_UUID] = "metadata-stream-uuid",
        [CTF_STREAM_CLASS_ID] = "data-stream-class-id",
        [CTF_STREAM_ID] = "data-stream-id",
        [CTF_TOTAL_SIZE] = "packet-total-length",
        [CTF_CONTENT_SIZE] = "packet-content-length",
        [CTF_TIMESTAMP] = "default-clock-timestamp",
        [CTF_END_TIMESTAMP] = "packet-end-default-clock-timestamp",
        [CTF_DISCARDED] = "discarded-event-record-counter-snapshot",
        [CTF_SEQUENCE_NUMBER] = "packet-sequence-number",
        [CTF_EVENT_CLASS_ID] = "event-record-class-id"};
    const EbJson *roles;
    if (!Get(parser, json, "roles", JSON_ARRAY, MAY, &roles)) {
        return false;
    }
    for (const EbJson *name = roles ? roles->first : NULL; name; name = name->next) {
        unsigned role = 0;
        while (role < CTF_ROLE_COUNT && !(names[role] && strcmp(names[role], name->text) == 0)) {
            role++;
        }
        if (role == CTF_ROLE_COUNT) {
            return CTF_MISTAKE(parser->metadata, name->line, "unknown role \"%.200s\"", name->text);
        }
        fieldClass->roles |= 1U << role;
    }
    return true;
}

/* In a path, null means the parent: it cancels the previous name, or else moves the start up. */
static bool
JoinPath(const Parser *parser, const EbJson *step, EbCtfLocation *location)
{
    EbBuffer path = {.engine = parser->engine};
    for (; step; step = step->next) {
        if (step->kind != JSON_NULL) {
            EbAppend(&path, ".", path.length > 0);
            EbAppendString(&path, step->text);
            continue;
        }
        location->parents += path.length == 0;
        while (path.length > 0 && path.bytes[--path.length] != '.') {
        }
    }
    const char *text = EbBufferText(&path);
    location->path = text ? Keep(parser, text) : NULL;
    EbBufferFree(&path);
    return location->path != NULL;
}

static bool
GetLocation(const Parser *parser, const EbJson *object, const char *key, EbCtfLocation *location)
{
    static const char *const scopes[] = {"packet-header",
                                         "packet-context",
                                         "event-record-header",
                                         "event-record-common-context",
                                         "event-record-specific-context",
                                         "event-record-payload",
                                         NULL};
    const EbJson *json = EbJsonMember(object, key);
    if (!json) {
        return Lacks(parser, object, key);
    }
    const bool isDraft = json->kind == JSON_ARRAY && json->first;
    const EbJson *origin = isDraft ? json->first : EbJsonMember(json, "origin");
    const EbJson *path = NULL;
    size_t scope = 0;
    if ((!isDraft && !Get(parser, json, "path", JSON_ARRAY, MUST, &path)) ||
        (origin && !Choose(parser, origin, scopes, &scope))) {
        return false;
    }
    *location = (EbCtfLocation){.isAbsolute = origin != NULL, .scope = (EbCtfScope)scope};
    return JoinPath(parser, path ? path->first : json->first->next, location);
}

static bool
ParseFixed(Parser *parser, const EbJson *json, EbCtfClass *number)
{
    static const char *const byteOrders[] = {"little-endian", "big-endian", NULL};
    static const char *const bitOrders[] = {"first-to-last", "last-to-first", NULL};
    size_t byteOrder = 0;
    if (!GetChoice(parser, json, "byte-order", MUST, byteOrders, &byteOrder)) {
        return false;
    }
    size_t bitOrder = byteOrder;
    uint64_t bits = 0;
    if (!GetChoice(parser, json, "bit-order", MAY, bitOrders, &bitOrder) ||
        !GetNumber(parser, json, "length", MUST, &bits)) {
        return false;
    }
    number->order = byteOrder ? CTF_BIG_ENDIAN : CTF_LITTLE_ENDIAN;
    number->isReversed = bitOrder != byteOrder;
    parser->metadata->isBigEndian = byteOrder == 1;
    return GetAlignment(parser, json, "alignment", number) && GetLabels(parser, json, number) &&
           EbCtfSetBits(parser->metadata, number, bits);
}

static bool
ParseVariable(Parser *parser, const EbJson *json, EbCtfClass *integer)
{
    integer->alignment = 8;
    return GetLabels(parser, json, integer);
}

static bool
ParseString(Parser *parser, const EbJson *json, EbCtfClass *string)
{
    static const char *const encodings[] = {"utf-8",    "utf-16be", "utf-16le",
                                            "utf-32be", "utf-32le", NULL};
    size_t encoding = 0;
    const bool isKnown = GetChoice(parser, json, "encoding", MAY, encodings, &encoding);
    string->alignment = 8;
    string->content = encoding == 0 ? CTF_UTF8 : encoding < 3 ? CTF_UTF16 : CTF_UTF32;
    string->order = encoding % 2 ? CTF_BIG_ENDIAN : CTF_LITTLE_ENDIAN;
    return isKnown;
}

static bool
GetLength(const Parser *parser, const EbJson *json, EbCtfClass *array)
{
    return strncmp(EbJsonMember(json, "type")->text, "static", 6) == 0
               ? GetNumber(parser, json, "length", MUST, &array->length)
               : GetLocation(parser, json, "length-field-location", &array->location);
}

static bool
ParseBytes(Parser *parser, const EbJson *json, EbCtfClass *bytes)
{
    if (bytes->kind == CTF_STRING && !ParseString(parser, json, bytes)) {
        return false;
    }
    EbCtfMakeBytes(bytes, bytes->kind == CTF_STRING ? bytes->content : CTF_BLOB);
    return GetLength(parser, json, bytes);
}

static bool
ParseArray(Parser *parser, const EbJson *json, EbCtfClass *array)
{
    return GetAlignment(parser, json, "minimum-alignment", array) &&
           GetClass(parser, json, "element-field-class", &array->element) &&
           GetLength(parser, json, array);
}

/* An optional field with no ranges is selected by a boolean. */
static bool
GetSelection(const Parser *parser, const EbJson *json, Need need, EbCtfMember *option)
{
    static const EbCtfRange isTrue = {.low = 1, .high = UINT64_MAX};
    const EbJson *set;
    if (!Get(parser, json, "selector-field-ranges", JSON_ARRAY, need, &set)) {
        return false;
    }
    option->ranges = &isTrue;
    option->rangeCount = set ? set->count : 1;
    if (!set) {
        return true;
    }
    EbCtfRange *ranges = EbArenaAllocate(parser->metadata->arena, set->count * sizeof *ranges);
    option->ranges = ranges;
    return ranges && ReadRanges(parser, set, NULL, ranges);
}

static bool
ParseMembers(Parser *parser, const EbJson *json, size_t count, EbCtfClass *compound)
{
    EbCtfMember *member = EbArenaAllocate(parser->metadata->arena, count * sizeof *member);
    compound->members = member;
    compound->memberCount = count;
    const bool isVariant = compound->kind == CTF_VARIANT;
    for (; member && count > 0; count--, member++, json = json->next) {
        *member = (EbCtfMember){.name = ""};
        if (!GetText(parser, json, "name", isVariant ? MAY : MUST, &member->name) ||
            !GetClass(parser, json, "field-class", &member->fieldClass) ||
            (isVariant && !GetSelection(parser, json, compound->isOptional ? MAY : MUST, member))) {
            return false;
        }
        member->shownName = member->name;
    }
    return member != NULL;
}

static bool
ParseStructure(Parser *parser, const EbJson *json, EbCtfClass *structure)
{
    const EbJson *members;
    return GetAlignment(parser, json, "minimum-alignment", structure) &&
           Get(parser, json, "member-classes", JSON_ARRAY, MAY, &members) &&
           (!members || ParseMembers(parser, members->first, members->count, structure));
}

static bool
ParseVariant(Parser *parser, const EbJson *json, EbCtfClass *variant)
{
    const EbJson *options;
    return GetLocation(parser, json, "selector-field-location", &variant->location) &&
           (variant->isOptional
                ? ParseMembers(parser, json, 1, variant)
                : Get(parser, json, "options", JSON_ARRAY, MUST, &options) &&
                      ParseMembers(parser, options->first, options->count, variant));
}

static const struct {
    const char *type;
    bool (*parse)(Parser *parser, const EbJson *json, EbCtfClass *fieldClass);
    EbCtfKind kind;
} classes[] = {
    {"fixed-length-bit-array", ParseFixed, CTF_INTEGER},
    {"fixed-length-bit-map", ParseFixed, CTF_INTEGER},
    {"fixed-length-boolean", ParseFixed, CTF_INTEGER},
    {"fixed-length-unsigned-integer", ParseFixed, CTF_INTEGER},
    {"fixed-length-signed-integer", ParseFixed, CTF_INTEGER},
    {"fixed-length-unsigned-enumeration", ParseFixed, CTF_INTEGER},
    {"fixed-length-signed-enumeration", ParseFixed, CTF_INTEGER},
    {"fixed-length-floating-point-number", ParseFixed, CTF_REAL},
    {"variable-length-unsigned-integer", ParseVariable, CTF_VARIABLE_INTEGER},
    {"variable-length-signed-integer", ParseVariable, CTF_VARIABLE_INTEGER},
    {"variable-length-unsigned-enumeration", ParseVariable, CTF_VARIABLE_INTEGER},
    {"variable-length-signed-enumeration", ParseVariable, CTF_VARIABLE_INTEGER},
    {"null-terminated-string", ParseString, CTF_STRING},
    {"static-length-string", ParseBytes, CTF_STRING},
    {"dynamic-length-string", ParseBytes, CTF_STRING},
    {"static-length-blob", ParseBytes, CTF_ARRAY},
    {"dynamic-length-blob", ParseBytes, CTF_ARRAY},
    {"static-length-array", ParseArray, CTF_ARRAY},
    {"dynamic-length-array", ParseArray, CTF_ARRAY},
    {"structure", ParseStructure, CTF_STRUCTURE},
    {"variant", ParseVariant, CTF_VARIANT},
    {"optional", ParseVariant, CTF_VARIANT},
};

static const EbCtfClass *
ParseClass(Parser *parser, const EbJson *json)
{
    const EbJson *type = json;
    if (json->kind == JSON_STRING) {
        const uint32_t alias = EbNamesGet(&parser->aliasByName, json->text);
        if (alias != EB_NONE) {
            return parser->aliases.items[alias];
        }
    } else if (!Get(parser, json, "type", JSON_STRING, MUST, &type)) {
        return NULL;
    }
    for (size_t i = 0; type != json && i < EB_COUNT_OF(classes); i++) {
        if (strcmp(type->text, classes[i].type) == 0) {
            EbCtfClass fieldClass = {.kind = classes[i].kind,
                                     .line = json->line,
                                     .isSigned = strstr(type->text, "-signed") != NULL,
                                     .isBoolean = strstr(type->text, "boolean") != NULL,
                                     .isOptional = strcmp(type->text, "optional") == 0};
            return classes[i].parse(parser, json, &fieldClass) &&
                           GetRoles(parser, json, &fieldClass)
                       ? EbCtfKeepClass(parser->metadata, &fieldClass)
                       : NULL;
        }
    }
    EbCtfSetError(parser->metadata, NULL, type->line, "unknown field class \"%.200s\"", type->text);
    return NULL;
}

static bool
GetScopes(Parser *parser, const EbJson *json, EbCtfScope first, EbCtfScope last,
          const EbCtfClass **scopes)
{
    static const char *const keys[CTF_SCOPE_COUNT] = {
        "packet-header-field-class",       "packet-context-field-class",
        "event-record-header-field-class", "event-record-common-context-field-class",
        "specific-context-field-class",    "payload-field-class"};
    for (EbCtfScope scope = first; scope <= last; scope++) {
        const EbJson *member = EbJsonMember(json, keys[scope]);
        if (member && !GetClass(parser, json, keys[scope], &scopes[scope])) {
            return false;
        }
        if (member && scopes[scope]->kind != CTF_STRUCTURE) {
            return CTF_MISTAKE(parser->metadata, member->line, "%s must be a structure",
                               keys[scope]);
        }
    }
    return true;
}

static bool
ParsePreamble(Parser *parser, const EbJson *json)
{
    EbCtfMetadata *metadata = parser->metadata;
    uint64_t version = 0;
    const EbJson *uuid;
    const EbJson *extensions;
    if (!GetNumber(parser, json, "version", MUST, &version) ||
        !Get(parser, json, "uuid", JSON_ARRAY, MAY, &uuid) ||
        !Get(parser, json, "extensions", JSON_OBJECT, MAY, &extensions)) {
        return false;
    }
    if (extensions && extensions->first) {
        return CTF_MISTAKE(metadata, extensions->line,
                           "the trace needs the extensions of \"%.200s\", which are not known",
                           extensions->first->key);
    }
    size_t count = 0;
    for (const EbJson *byte = uuid ? uuid->first : NULL; byte; byte = byte->next) {
        uint64_t value;
        if (uuid->count != CTF_UUID_BYTES || !ToInteger(parser, byte, false, &value)) {
            return CTF_MISTAKE(metadata, uuid->line, "a UUID must be 16 bytes");
        }
        metadata->uuid[count++] = (uint8_t)value;
    }
    metadata->hasUuid = count > 0;
    parser->hasPreamble = true;
    return version == 2 || CTF_MISTAKE(metadata, json->line, "the version must be 2");
}

static bool
ParseAlias(Parser *parser, const EbJson *json)
{
    const char *text = "";
    const EbCtfClass *fieldClass = NULL;
    if (!GetText(parser, json, "name", MUST, &text) ||
        !GetClass(parser, json, "field-class", &fieldClass) ||
        !EB_PUSH(parser->engine, &parser->aliases, fieldClass)) {
        return false;
    }
    EbName *name = EbNamesAdd(&parser->aliasByName, text);
    if (name) {
        name->value = (uint32_t)parser->aliases.count - 1;
    }
    return name != NULL;
}

static bool
AddSetting(const Parser *parser, const EbJson *entry)
{
    EbCtfSetting setting = {Keep(parser, entry->key), EbUnsignedValue(0)};
    const char *text = Keep(parser, entry->text);
    if (!setting.name || !text) {
        return false;
    }
    if (entry->kind != JSON_NUMBER ||
        !EbParseUnsigned(text, strlen(text), &setting.value.natural)) {
        setting.value = EbTextValue(text);
    }
    return EB_PUSH(parser->engine, &parser->metadata->environment, setting);
}

static bool
ParseTrace(Parser *parser, const EbJson *json)
{
    const EbJson *environment;
    if (!Get(parser, json, "environment", JSON_OBJECT, MAY, &environment)) {
        return false;
    }
    for (const EbJson *entry = environment ? environment->first : NULL; entry;
         entry = entry->next) {
        if (!AddSetting(parser, entry)) {
            return false;
        }
    }
    return GetScopes(parser, json, CTF_PACKET_HEADER, CTF_PACKET_HEADER,
                     &parser->metadata->packetHeader);
}

static bool
ParseClock(Parser *parser, const EbJson *json)
{
    EbCtfClock clock = {0};
    const EbJson *offset = EbJsonMember(json, "offset-from-origin");
    const EbJson *secondsJson = EbJsonMember(offset, "seconds");
    uint64_t seconds = 0;
    uint64_t cycles = 0;
    if (!GetText(parser, json, EbJsonMember(json, "id") ? "id" : "name", MUST, &clock.name) ||
        !GetNumber(parser, json, "frequency", MUST, &clock.frequency) ||
        (secondsJson && !ToInteger(parser, secondsJson, true, &seconds)) ||
        !GetNumber(parser, offset, "cycles", MAY, &cycles)) {
        return false;
    }
    clock.offsetSeconds = (int64_t)seconds;
    clock.offsetCycles = (int64_t)cycles;
    return clock.frequency > 0
               ? EB_PUSH(parser->engine, &parser->metadata->clocks, clock)
               : CTF_MISTAKE(parser->metadata, json->line, "a clock needs a frequency above 0");
}

static bool
ParseStream(Parser *parser, const EbJson *json)
{
    EbCtfDeclaration stream = {.line = json->line};
    return GetNumber(parser, json, "id", MAY, &stream.id) &&
           GetText(parser, json, "default-clock-class-name", MAY, &stream.name) &&
           GetText(parser, json, "default-clock-class-id", MAY, &stream.name) &&
           GetScopes(parser, json, CTF_PACKET_CONTEXT, CTF_COMMON_CONTEXT, stream.scopes) &&
           EB_PUSH(parser->engine, &parser->metadata->streams, stream);
}

static bool
ParseEvent(Parser *parser, const EbJson *json)
{
    EbCtfDeclaration event = {.line = json->line, .hasStreamId = true};
    return GetNumber(parser, json, "id", MAY, &event.id) &&
           GetNumber(parser, json, "data-stream-class-id", MAY, &event.streamId) &&
           GetText(parser, json, "name", MAY, &event.name) &&
           GetScopes(parser, json, CTF_SPECIFIC_CONTEXT, CTF_PAYLOAD, event.scopes) &&
           EB_PUSH(parser->engine, &parser->metadata->events, event);
}

static bool
ParseFragment(Parser *parser, const EbJson *json)
{
    static const char *const types[] = {"preamble",    "field-class-alias", "trace-class",
                                        "clock-class", "data-stream-class", "event-record-class",
                                        NULL};
    static bool (*const parsers[])(Parser *, const EbJson *) = {
        ParsePreamble, ParseAlias, ParseTrace, ParseClock, ParseStream, ParseEvent};
    size_t type = 0;
    if (!GetChoice(parser, json, "type", MUST, types, &type)) {
        return false;
    }
    return parser->hasPreamble != (type == 0)
               ? parsers[type](parser, json)
               : CTF_MISTAKE(parser->metadata, json->line,
                             "the first fragment, and no other, must be the preamble");
}

bool
EbCtfParseFragments(EbCtfMetadata *metadata, const char *text, size_t length)
{
    EbEngine *engine = metadata->arena->engine;
    Parser parser = {metadata, engine, .aliasByName.arena.engine = engine};
    uint32_t line = 1;
    bool isParsed = true;
    for (size_t at = 0, size; isParsed && at < length; at += size + 1) {
        const char *separator = memchr(text + at, '\x1e', length - at);
        size = separator ? (size_t)(separator - text) - at : length - at;
        if (strspn(text + at, " \t\r\n") >= size) {
            for (size_t i = 0; i < size; i++) {
                line += text[at + i] == '\n';
            }
            continue;
        }
        EbArena tree = {.engine = engine};
        const EbJson *json = EbJsonParse(metadata, &tree, text + at, size, &line);
        isParsed = json && ParseFragment(&parser, json);
        EbArenaFree(&tree);
    }
    EbNamesFree(&parser.aliasByName);
    EbFree(engine, parser.aliases.items);
    return isParsed && (parser.hasPreamble || CTF_MISTAKE(metadata, line, "there is no preamble"));
}
