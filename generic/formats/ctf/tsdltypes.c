#include "formats/ctf/tsdl.h"

enum { MAX_SPELLINGS = 64 }; /* as they are searched one by one */

typedef EB_ARRAY(EbCtfMember) Members;
typedef EB_ARRAY(EbCtfRange) Ranges;

/* The attributes that give a number's size. They are checked once all have been read. */
typedef struct Sizes {
    uint64_t bits;
    uint64_t exponentBits;
    uint64_t mantissaBits;
} Sizes;

static const EbCtfClass *ParseSpecifier(EbTsdl *tsdl, bool isNamed);

size_t
EbTsdlOpenScope(EbTsdl *tsdl)
{
    const size_t outerStart = tsdl->scopeStart;
    tsdl->scopeStart = tsdl->symbols.count;
    return outerStart;
}

void
EbTsdlCloseScope(EbTsdl *tsdl, size_t outerStart)
{
    while (tsdl->symbols.count > tsdl->scopeStart) {
        const EbTsdlSymbol *symbol = &tsdl->symbols.items[--tsdl->symbols.count];
        EbName *name = EbNamesAdd(&tsdl->byName, symbol->name);
        if (name) {
            name->value = symbol->hidden;
        }
    }
    tsdl->scopeStart = outerStart;
}

static bool
Declare(EbTsdl *tsdl, const char *text, const EbCtfClass *fieldClass, uint32_t line)
{
    EbName *name = fieldClass ? EbNamesAdd(&tsdl->byName, text) : NULL;
    if (!name) {
        return false;
    }
    if (name->value != EB_NONE && name->value >= tsdl->scopeStart) {
        return CTF_MISTAKE(tsdl->metadata, line, "the type \"%.200s\" is declared twice", text);
    }
    const EbTsdlSymbol symbol = {name->text, fieldClass, name->value};
    if (!EB_PUSH(tsdl->engine, &tsdl->symbols, symbol)) {
        return false;
    }
    name->value = (uint32_t)tsdl->symbols.count - 1;
    return true;
}

static const EbCtfClass *
Find(const EbTsdl *tsdl, const char *name, uint32_t line)
{
    const uint32_t symbol = EbNamesGet(&tsdl->byName, name);
    if (symbol >= tsdl->symbols.count) {
        EbCtfSetError(tsdl->metadata, NULL, line, "the type \"%.200s\" is not declared", name);
        return NULL;
    }
    return tsdl->symbols.items[symbol].fieldClass;
}

bool
EbTsdlByteOrder(const EbTsdl *tsdl, const EbTsdlValue *value, EbCtfOrder *order)
{
    static const char *const orders[] = {"native", "le", "be", "network", NULL};
    size_t choice;
    if (!EbTsdlChoose(tsdl, value, orders, "native, le, be or network", &choice)) {
        return false;
    }
    *order = choice > CTF_BIG_ENDIAN ? CTF_BIG_ENDIAN : (EbCtfOrder)choice;
    return true;
}

static bool
MapToClock(const EbTsdl *tsdl, const EbTsdlValue *value, EbCtfClass *number)
{
    const char *name = value->text && strncmp(value->text, "clock.", 6) == 0 ? value->text + 6 : "";
    const char *dot = strrchr(name, '.');
    if (!dot || strcmp(dot, ".value") != 0) {
        return CTF_MISTAKE(tsdl->metadata, value->line, "expected clock.NAME.value");
    }
    number->clock = EbArenaString(tsdl->metadata->arena, name, (size_t)(dot - name));
    return number->clock != NULL;
}

/* Ignores unknown attributes, and those that only affect display, such as base. */
static bool
SetAttribute(const EbTsdl *tsdl, const char *key, const EbTsdlValue *value, EbCtfClass *fieldClass,
             Sizes *sizes)
{
    static const char *const booleans[] = {"false", "true", "FALSE", "TRUE", "0", "1", NULL};
    static const char *const encodings[] = {"none",  "NONE",  "UTF8",  "utf8", "UTF-8",
                                            "utf-8", "ASCII", "ascii", NULL};
    size_t choice = 0;
    bool isSet = true;
    if (strcmp(key, "signed") == 0) {
        isSet = EbTsdlChoose(tsdl, value, booleans, "true or false", &choice);
        fieldClass->isSigned = choice % 2 == 1;
    } else if (strcmp(key, "encoding") == 0) {
        isSet = EbTsdlChoose(tsdl, value, encodings, "none, UTF8 or ASCII", &choice);
        fieldClass->content = choice < 2 ? CTF_ELEMENTS : CTF_UTF8;
    } else if (strcmp(key, "align") == 0) {
        uint64_t bits;
        isSet =
            EbTsdlNumber(tsdl, value, &bits) && EbCtfSetAlignment(tsdl->metadata, fieldClass, bits);
    } else if (strcmp(key, "byte_order") == 0) {
        isSet = EbTsdlByteOrder(tsdl, value, &fieldClass->order);
    } else if (strcmp(key, "map") == 0) {
        isSet = MapToClock(tsdl, value, fieldClass);
    } else if (strcmp(key, "size") == 0) {
        isSet = EbTsdlNumber(tsdl, value, &sizes->bits);
    } else if (strcmp(key, "exp_dig") == 0) {
        isSet = EbTsdlNumber(tsdl, value, &sizes->exponentBits);
    } else if (strcmp(key, "mant_dig") == 0) {
        isSet = EbTsdlNumber(tsdl, value, &sizes->mantissaBits);
    }
    return isSet;
}

static bool
ParseAttributes(EbTsdl *tsdl, EbCtfClass *fieldClass, Sizes *sizes)
{
    if (!EbTsdlExpect(tsdl, "{")) {
        return false;
    }
    while (!EbTsdlAccept(tsdl, "}")) {
        char key[TSDL_NAME_SPACE];
        EbTsdlValue value;
        if (!EbTsdlPath(tsdl, key) || !EbTsdlExpect(tsdl, "=") || !EbTsdlParseValue(tsdl, &value) ||
            !SetAttribute(tsdl, key, &value, fieldClass, sizes) || !EbTsdlExpect(tsdl, ";")) {
            return false;
        }
    }
    return true;
}

static const EbCtfClass *
ParseBasic(EbTsdl *tsdl, EbCtfKind kind, uint32_t line)
{
    EbCtfClass basic = {.kind = kind, .line = line};
    Sizes sizes = {0};
    if ((kind != CTF_STRING || EbTsdlIs(tsdl, "{")) && !ParseAttributes(tsdl, &basic, &sizes)) {
        return NULL;
    }
    if (kind == CTF_STRING) {
        basic.alignment = 8;
        basic.content = CTF_UTF8;
        return EbCtfKeepClass(tsdl->metadata, &basic);
    }
    const uint64_t bits = kind == CTF_REAL ? sizes.exponentBits + sizes.mantissaBits : sizes.bits;
    const uint64_t usualExponent = bits == 16 ? 5 : bits == 32 ? 8 : 11;
    if (kind == CTF_REAL && bits <= 64 && sizes.exponentBits != usualExponent) {
        EbCtfSetError(tsdl->metadata, NULL, line,
                      "exp_dig and mant_dig must be 5 and 11, 8 and 24, or 11 and 53");
        return NULL;
    }
    if (basic.alignment == 0) {
        basic.alignment = bits % 8 == 0 ? 8 : 1;
    }
    return EbCtfSetBits(tsdl->metadata, &basic, bits) ? EbCtfKeepClass(tsdl->metadata, &basic)
                                                      : NULL;
}

/*
 * LTTng spells out the type of every field. A kernel's metadata is mostly the same few integers
 * thousands of times, and so each spelling is parsed only once.
 */
static const EbCtfClass *
ParseInteger(EbTsdl *tsdl, uint32_t line)
{
    const EbTsdlToken keyword = tsdl->token;
    const size_t left = (size_t)(tsdl->end - keyword.text);
    for (size_t i = 0; i < tsdl->integers.count; i++) {
        const EbTsdlSpelling *known = &tsdl->integers.items[i];
        if (known->length <= left && memcmp(known->text, keyword.text, known->length) == 0) {
            EbCtfClass integer = *known->fieldClass;
            integer.line = line;
            tsdl->at = keyword.text + known->length;
            EbTsdlNext(tsdl);
            return EbArenaCopy(tsdl->metadata->arena, &integer, sizeof integer);
        }
    }
    EbTsdlNext(tsdl);
    const EbCtfClass *integer = ParseBasic(tsdl, CTF_INTEGER, line);
    /* A comment or a string could hide a brace, and a new line would have to be counted. */
    const size_t length = strcspn(keyword.text, "}/\"'\n") + 1;
    if (!integer || keyword.text[length - 1] != '}' || tsdl->integers.count == MAX_SPELLINGS) {
        return integer;
    }
    const EbTsdlSpelling spelling = {keyword.text, length, integer};
    return EB_PUSH(tsdl->engine, &tsdl->integers, spelling) ? integer : NULL;
}

static bool
Locate(const EbTsdl *tsdl, const char *path, EbCtfLocation *location)
{
    static const char *const prefixes[CTF_SCOPE_COUNT] = {
        "trace.packet.header.",  "stream.packet.context.", "stream.event.header.",
        "stream.event.context.", "event.context.",         "event.fields."};
    *location = (EbCtfLocation){0};
    for (EbCtfScope scope = 0; scope < CTF_SCOPE_COUNT && !location->isAbsolute; scope++) {
        if (strncmp(path, prefixes[scope], strlen(prefixes[scope])) == 0) {
            path += strlen(prefixes[scope]);
            *location = (EbCtfLocation){.isAbsolute = true, .scope = scope};
        }
    }
    location->path = EbArenaString(tsdl->metadata->arena, path, strlen(path));
    return location->path != NULL;
}

static bool
ParseLength(EbTsdl *tsdl, EbCtfClass *array)
{
    EbTsdlValue value;
    if (!EbTsdlParseValue(tsdl, &value)) {
        return false;
    }
    if (!value.text) {
        return EbTsdlNumber(tsdl, &value, &array->length);
    }
    if (strncmp(value.text, "env.", 4) != 0) {
        return Locate(tsdl, value.text, &array->location);
    }
    const EbValue setting = EbCtfSettingOf(tsdl->metadata, value.text + 4);
    array->length = setting.natural;
    return setting.kind == EB_VALUE_UNSIGNED ||
           CTF_MISTAKE(tsdl->metadata, value.line, "%.200s is not a length", value.text);
}

/* In a[2][3], the first length is the outer array's. */
static const EbCtfClass *
ParseDimensions(EbTsdl *tsdl, const EbCtfClass *element, size_t depth)
{
    EbCtfClass array = {.kind = CTF_ARRAY, .line = tsdl->token.line};
    if (!EbTsdlAccept(tsdl, "[")) {
        return element;
    }
    if (!EbCtfCheckNesting(tsdl->metadata, array.line, depth) || !ParseLength(tsdl, &array) ||
        !EbTsdlExpect(tsdl, "]")) {
        return NULL;
    }
    array.element = element = ParseDimensions(tsdl, element, depth + 1);
    if (!element) {
        return NULL;
    }
    if (element->kind == CTF_INTEGER && element->bits == 8) {
        array.content = element->content;
    }
    return EbCtfKeepClass(tsdl->metadata, &array);
}

static const EbCtfClass *
ParseBitField(EbTsdl *tsdl, const EbCtfClass *unit)
{
    const uint64_t bits = tsdl->token.kind == TSDL_NUMBER ? tsdl->token.number : 0;
    if (unit->kind != CTF_INTEGER || (unit->bits & (unit->bits - 1)) != 0 || bits == 0 ||
        bits > unit->bits) {
        EbTsdlExpected(tsdl, "the width of a bit field that fits in an integer type");
        return NULL;
    }
    EbTsdlNext(tsdl);
    EbCtfClass field = *unit;
    field.unitBits = unit->bits;
    field.bits = (uint32_t)bits;
    field.alignment = 1;
    return EbCtfKeepClass(tsdl->metadata, &field);
}

static bool
ParseDeclarator(EbTsdl *tsdl, const EbCtfClass *type, EbCtfMember *member)
{
    if (tsdl->token.kind != TSDL_WORD) {
        return EbTsdlExpected(tsdl, "a name");
    }
    const char *name = EbTsdlText(tsdl);
    if (!name) {
        return false;
    }
    *member = (EbCtfMember){.name = name, .shownName = name + (name[0] == '_' && name[1])};
    member->fieldClass =
        EbTsdlAccept(tsdl, ":") ? ParseBitField(tsdl, type) : ParseDimensions(tsdl, type, 1);
    return member->fieldClass != NULL;
}

/* Parses "type a, b[2];" into `members`. If that is NULL, this is a typedef of a and b. */
static bool
ParseDeclarators(EbTsdl *tsdl, Members *members)
{
    const EbCtfClass *type = ParseSpecifier(tsdl, true);
    if (!type) {
        return false;
    }
    if (members && EbTsdlAccept(tsdl, ";")) {
        return true;
    }
    do {
        const uint32_t line = tsdl->token.line;
        EbCtfMember member = {0};
        if (!ParseDeclarator(tsdl, type, &member) ||
            !(members ? EB_PUSH(tsdl->engine, members, member)
                      : Declare(tsdl, member.name, member.fieldClass, line))) {
            return false;
        }
    } while (EbTsdlAccept(tsdl, ","));
    return EbTsdlExpect(tsdl, ";");
}

static bool
ParseMembers(EbTsdl *tsdl, EbCtfClass *compound)
{
    Members members = {0};
    const size_t outerStart = EbTsdlOpenScope(tsdl);
    bool isParsed = true;
    while (isParsed && !EbTsdlAccept(tsdl, "}")) {
        isParsed = EbTsdlIs(tsdl, "typedef") || EbTsdlIs(tsdl, "typealias")
                       ? EbTsdlDeclaration(tsdl)
                       : ParseDeclarators(tsdl, &members);
    }
    EbTsdlCloseScope(tsdl, outerStart);
    compound->memberCount = members.count;
    compound->members = isParsed ? EbArenaCopy(tsdl->metadata->arena, members.items,
                                               members.count * sizeof *members.items)
                                 : NULL;
    EbFree(tsdl->engine, members.items);
    return compound->members != NULL;
}

static bool
ParseBound(EbTsdl *tsdl, uint64_t *bound)
{
    EbTsdlValue value;
    if (!EbTsdlParseValue(tsdl, &value)) {
        return false;
    }
    *bound = value.number;
    return !value.text || CTF_MISTAKE(tsdl->metadata, value.line, "expected a number");
}

/* On entry `range` is the previous label's: a label with no value takes the next number. */
static bool
ParseLabel(EbTsdl *tsdl, bool isSigned, EbCtfRange *range)
{
    const uint32_t line = tsdl->token.line;
    range->label = EbTsdlText(tsdl);
    range->low = range->high + 1;
    if (!range->label || (EbTsdlAccept(tsdl, "=") && !ParseBound(tsdl, &range->low))) {
        return false;
    }
    range->high = range->low;
    if (EbTsdlAccept(tsdl, "...") && !ParseBound(tsdl, &range->high)) {
        return false;
    }
    return (isSigned ? (int64_t)range->low <= (int64_t)range->high : range->low <= range->high) ||
           CTF_MISTAKE(tsdl->metadata, line, "the range ends before it starts");
}

static bool
ParseLabels(EbTsdl *tsdl, EbCtfClass *enumeration)
{
    Ranges labels = {0};
    EbCtfRange range = {.high = UINT64_MAX};
    bool isParsed = true;
    while (isParsed && !EbTsdlAccept(tsdl, "}")) {
        isParsed = ParseLabel(tsdl, enumeration->isSigned, &range) &&
                   EB_PUSH(tsdl->engine, &labels, range) &&
                   (EbTsdlIs(tsdl, "}") || EbTsdlExpect(tsdl, ","));
    }
    enumeration->labelCount = labels.count;
    enumeration->labels =
        isParsed ? EbArenaCopy(tsdl->metadata->arena, labels.items, labels.count * sizeof range)
                 : NULL;
    EbFree(tsdl->engine, labels.items);
    return enumeration->labels != NULL;
}

static const EbCtfClass *
ParseEnumeration(EbTsdl *tsdl, uint32_t line)
{
    const EbCtfClass *integer =
        EbTsdlAccept(tsdl, ":") ? EbTsdlType(tsdl) : Find(tsdl, "int", line);
    if (!integer || !EbTsdlExpect(tsdl, "{")) {
        return NULL;
    }
    if (integer->kind != CTF_INTEGER) {
        EbCtfSetError(tsdl->metadata, NULL, line, "an enumeration's type must be an integer");
        return NULL;
    }
    EbCtfClass enumeration = *integer;
    enumeration.line = line;
    enumeration.content = CTF_ELEMENTS;
    return ParseLabels(tsdl, &enumeration) ? EbCtfKeepClass(tsdl->metadata, &enumeration) : NULL;
}

static bool
ParseTag(EbTsdl *tsdl, EbCtfLocation *tag)
{
    char path[TSDL_NAME_SPACE];
    return !EbTsdlAccept(tsdl, "<") ||
           (EbTsdlPath(tsdl, path) && Locate(tsdl, path, tag) && EbTsdlExpect(tsdl, ">"));
}

/* Reads "align(n)" after a structure. Without the parenthesis, align is a field's name. */
static bool
ParseAlignment(EbTsdl *tsdl, EbCtfClass *structure)
{
    EbTsdl ahead = *tsdl;
    if (!EbTsdlAccept(&ahead, "align") || !EbTsdlAccept(&ahead, "(")) {
        return true;
    }
    *tsdl = ahead;
    EbTsdlValue value;
    uint64_t bits;
    return EbTsdlParseValue(tsdl, &value) && EbTsdlNumber(tsdl, &value, &bits) &&
           EbCtfSetAlignment(tsdl->metadata, structure, bits) && EbTsdlExpect(tsdl, ")");
}

/* Reads a name like "unsigned long *". If `isNamed`, the last word is left as the field's name. */
static bool
ParseTypeName(EbTsdl *tsdl, bool isNamed, char name[TSDL_NAME_SPACE])
{
    while (tsdl->token.kind == TSDL_WORD || EbTsdlIs(tsdl, "*")) {
        EbTsdl ahead = *tsdl;
        EbTsdlNext(&ahead);
        if (isNamed && *name && tsdl->token.kind == TSDL_WORD && ahead.token.kind != TSDL_WORD &&
            !EbTsdlIs(&ahead, "*")) {
            break;
        }
        if (!EbTsdlAccept(tsdl, "const") && !EbTsdlExtend(tsdl, name, ' ')) {
            return false;
        }
    }
    return *name || EbTsdlExpected(tsdl, "a type");
}

/* A structure, variant or enumeration, from its keyword. Its name is like "struct packet". */
static const EbCtfClass *
ParseTagged(EbTsdl *tsdl)
{
    const bool isEnumeration = EbTsdlIs(tsdl, "enum");
    EbCtfClass compound = {.kind = EbTsdlIs(tsdl, "struct") ? CTF_STRUCTURE : CTF_VARIANT,
                           .line = tsdl->token.line};
    char name[TSDL_NAME_SPACE] = "";
    EbTsdlExtend(tsdl, name, ' ');
    const bool hasName = tsdl->token.kind == TSDL_WORD;
    for (bool goesOn = hasName; goesOn; goesOn = EbTsdlIs(tsdl, "*")) {
        if (!EbTsdlExtend(tsdl, name, ' ')) {
            return NULL;
        }
    }
    if (!isEnumeration && compound.kind == CTF_VARIANT && !ParseTag(tsdl, &compound.location)) {
        return NULL;
    }
    const EbCtfClass *type = NULL;
    if (hasName && !EbTsdlIs(tsdl, "{") && !(isEnumeration && EbTsdlIs(tsdl, ":"))) {
        type = Find(tsdl, name, compound.line);
        if (!type || !compound.location.path) {
            return type;
        }
        compound.members = type->members;
        compound.memberCount = type->memberCount;
        return EbCtfKeepClass(tsdl->metadata, &compound);
    }
    if (isEnumeration) {
        type = ParseEnumeration(tsdl, compound.line);
    } else if (EbTsdlExpect(tsdl, "{") && ParseMembers(tsdl, &compound) &&
               (compound.kind == CTF_VARIANT || ParseAlignment(tsdl, &compound))) {
        type = EbCtfKeepClass(tsdl->metadata, &compound);
    }
    return !hasName || Declare(tsdl, name, type, compound.line) ? type : NULL;
}

static bool
AtTagged(const EbTsdl *tsdl)
{
    return EbTsdlIs(tsdl, "struct") || EbTsdlIs(tsdl, "variant") || EbTsdlIs(tsdl, "enum");
}

static const EbCtfClass *
ParseSpecifier(EbTsdl *tsdl, bool isNamed)
{
    const uint32_t line = tsdl->token.line;
    EbTsdlAccept(tsdl, "const");
    if (EbTsdlIs(tsdl, "integer")) {
        return ParseInteger(tsdl, line);
    }
    if (EbTsdlAccept(tsdl, "floating_point")) {
        return ParseBasic(tsdl, CTF_REAL, line);
    }
    if (EbTsdlAccept(tsdl, "string")) {
        return ParseBasic(tsdl, CTF_STRING, line);
    }
    if (AtTagged(tsdl)) {
        const EbCtfClass *type =
            EbCtfCheckNesting(tsdl->metadata, line, ++tsdl->depth) ? ParseTagged(tsdl) : NULL;
        tsdl->depth--;
        return type;
    }
    char name[TSDL_NAME_SPACE] = "";
    return ParseTypeName(tsdl, isNamed, name) ? Find(tsdl, name, line) : NULL;
}

const EbCtfClass *
EbTsdlType(EbTsdl *tsdl)
{
    return ParseSpecifier(tsdl, false);
}

bool
EbTsdlAtDeclaration(const EbTsdl *tsdl)
{
    return EbTsdlIs(tsdl, "typedef") || EbTsdlIs(tsdl, "typealias") || AtTagged(tsdl);
}

bool
EbTsdlDeclaration(EbTsdl *tsdl)
{
    const uint32_t line = tsdl->token.line;
    if (EbTsdlAccept(tsdl, "typedef")) {
        return ParseDeclarators(tsdl, NULL);
    }
    if (!EbTsdlAccept(tsdl, "typealias")) {
        /* C's grammar lets several follow each other, and some tracers leave out the semicolon. */
        return EbTsdlType(tsdl) && (AtTagged(tsdl) || EbTsdlExpect(tsdl, ";"));
    }
    const EbCtfClass *type = EbTsdlType(tsdl);
    type = type ? ParseDimensions(tsdl, type, 1) : NULL;
    char name[TSDL_NAME_SPACE] = "";
    return type && EbTsdlExpect(tsdl, ":=") && ParseTypeName(tsdl, false, name) &&
           Declare(tsdl, name, type, line) && EbTsdlExpect(tsdl, ";");
}
