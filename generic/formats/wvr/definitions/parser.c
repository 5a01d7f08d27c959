/*
 * The grammar of a .e file:
 *
 *     file     = entry...
 *     entry    = "wvEvent" symbol ids "{" flag... "}" "{" argument... "}"
 *     argument = type name ["*"]
 */
#include <stdio.h>

#include "formats/wvr/definitions/definitions.h"
#include "formats/wvr/definitions/scanner.h"
#include "util/number.h"
#include "util/text.h"

enum { MOST_WARNINGS = 100, LONGEST_QUOTE = 60 };

typedef struct Parser {
    EbEngine *engine;
    EbDefinitionFile *file;
    EbScanner scanner;
    const EbToken *token; /* the scanner's */
    EbBuffer quote;
    EbDefinition entry;
    EbArgument arguments[EB_MAX_ARGUMENTS];
} Parser;

/* The current token, fit for a message. */
static const char *
Quote(Parser *parser)
{
    const EbToken *token = parser->token;
    if (token->length == 0) {
        return "the end of the file";
    }
    EbBufferClear(&parser->quote);
    EbAppendChar(&parser->quote, '"');
    EbAppendPrintable(&parser->quote, (const uint8_t *)token->text,
                      token->length < LONGEST_QUOTE ? token->length : LONGEST_QUOTE);
    EbAppendString(&parser->quote, token->length > LONGEST_QUOTE ? "...\"" : "\"");
    const char *quote = EbBufferText(&parser->quote);
    return quote ? quote : "something else";
}

static bool
Expected(Parser *parser, const char *what)
{
    const EbToken *token = parser->token;
    return EB_FAIL_AT(parser->engine, EB_ERROR_DEFINITION, parser->file->name, token->line,
                      "%s: line %u, column %u: expected %s, but found %s", parser->file->name,
                      token->line, EbTokenColumn(token), what, Quote(parser));
}

static bool
Exceeded(const Parser *parser, const char *what, int limit)
{
    return EB_FAIL(parser->engine, EB_ERROR_LIMIT, what, NULL, "%s: line %u: more than %d %s",
                   parser->file->name, parser->token->line, limit, what);
}

static bool
Warn(Parser *parser, const char *problem)
{
    EbDefinitionFile *file = parser->file;
    char text[sizeof parser->engine->error.message];
    if (file->warnings.count > MOST_WARNINGS) {
        return true;
    }
    if (file->warnings.count == MOST_WARNINGS) {
        snprintf(text, sizeof text, "%s: there are more warnings than these", file->name);
    } else {
        snprintf(text, sizeof text, "%s: line %u, column %u: %s %s", file->name,
                 parser->token->line, EbTokenColumn(parser->token), Quote(parser), problem);
    }
    const char *warning = EbArenaString(&file->arena, text, strlen(text));
    return warning && !parser->quote.failed && EB_PUSH(parser->engine, &file->warnings, warning);
}

static bool
Advance(Parser *parser)
{
    EbScanNext(&parser->scanner);
    return true;
}

static bool
Accept(Parser *parser, const char *text)
{
    return EbTokenIs(parser->token, text) && Advance(parser);
}

/* Keeps the current word, less its first `skipped` bytes. */
static bool
TakeWord(Parser *parser, size_t skipped, const char **word)
{
    const EbToken *token = parser->token;
    if (token->length - skipped > EB_MAX_WORD_LENGTH) {
        return Exceeded(parser, "bytes in a word", EB_MAX_WORD_LENGTH);
    }
    *word = EbArenaString(&parser->file->arena, token->text + skipped, token->length - skipped);
    return *word && Advance(parser);
}

/* Letters, digits and _, of which the first is no digit. Anything past ASCII counts as a letter. */
static bool
IsIdentifier(const EbToken *token)
{
    for (size_t i = 0; i < token->length; i++) {
        const unsigned char c = (unsigned char)token->text[i];
        if (!(c >= 0x80 || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') ||
              (i > 0 && c >= '0' && c <= '9'))) {
            return false;
        }
    }
    return token->isWord;
}

/* Whether the word can stand as it is in a Tcl list, on a terminal and in a file. */
static bool
IsPlain(Parser *parser)
{
    const EbToken *token = parser->token;
    EbBufferClear(&parser->quote);
    EbAppendPrintable(&parser->quote, (const uint8_t *)token->text, token->length);
    return parser->quote.length <= token->length && !memchr(token->text, '"', token->length) &&
           !memchr(token->text, '\\', token->length);
}

static bool
TakeName(Parser *parser, size_t skipped, const char **name)
{
    if (!IsPlain(parser)) {
        return Expected(parser, "a name without quotes, backslashes or control characters");
    }
    return !parser->quote.failed && TakeWord(parser, skipped, name);
}

static bool
ParseIds(Parser *parser)
{
    const EbToken *token = parser->token;
    const char *dash = memchr(token->text, '-', token->length);
    const size_t length = dash ? (size_t)(dash - token->text) : token->length;
    uint64_t first = 0;
    const bool isNumber = EbParseUnsigned(token->text, length, &first);
    uint64_t last = first;
    if (!isNumber || (dash && !EbParseUnsigned(dash + 1, token->length - length - 1, &last)) ||
        first > last || last > UINT16_MAX) {
        return Expected(parser, "an id from 0 to 65535, or a rising range such as 102-365");
    }
    parser->entry.firstId = (uint16_t)first;
    parser->entry.lastId = (uint16_t)last;
    return Advance(parser);
}

static bool
FlagIs(const EbToken *token, const char *flag)
{
    const size_t length = strlen(flag);
    return token->length >= length && memcmp(token->text, flag, length) == 0 &&
           (token->length == length || token->text[length] == '=');
}

static bool
TakeFlagValue(Parser *parser, const char *flag, const char **value)
{
    const size_t skipped = strlen(flag) + 1;
    if (parser->token->length <= skipped) {
        return Expected(parser, "a flag with its value, as in -name=pumpStart");
    }
    return TakeName(parser, skipped, value);
}

static bool
ParseFlag(Parser *parser)
{
    const EbToken *token = parser->token;
    EbDefinition *entry = &parser->entry;
    if (!token->isWord || token->text[0] != '-') {
        return Expected(parser, "a flag such as -name=pumpStart, or \"}\"");
    }
    if (FlagIs(token, "-name")) {
        return TakeFlagValue(parser, "-name", &entry->name);
    }
    if (FlagIs(token, "-class")) {
        return TakeFlagValue(parser, "-class", &entry->className);
    }
    if (EbTokenIs(token, "-notimestamp")) {
        entry->isStamped = false;
    } else if (EbTokenIs(token, "-nosearch")) {
        entry->isSearchable = false;
    } else if (EbTokenIs(token, "-payload")) {
        if (entry->firstId < EB_FIRST_USER_EVENT) {
            return Expected(parser, "another flag, as only ids from 40000 up have a payload");
        }
        entry->isPayload = true;
    } else if (!FlagIs(token, "-icon") && !FlagIs(token, "-helpid") && !FlagIs(token, "-trigger") &&
               !Warn(parser, "is not a known flag, and is ignored")) {
        return false;
    }
    return Advance(parser);
}

/* Says whether the word is a type, and fills in all of the argument but its names. */
static bool
ReadType(const EbToken *token, EbArgument *argument)
{
    static const struct {
        const char *name;
        EbArgumentKind kind;
        uint8_t size;
    } types[] = {
        {"UINT32", EB_ARGUMENT_UNSIGNED, 4}, {"WORD", EB_ARGUMENT_UNSIGNED, 0},
        {"UINT8", EB_ARGUMENT_UNSIGNED, 1},  {"UINT16", EB_ARGUMENT_UNSIGNED, 2},
        {"UINT64", EB_ARGUMENT_UNSIGNED, 8}, {"INT8", EB_ARGUMENT_SIGNED, 1},
        {"INT16", EB_ARGUMENT_SIGNED, 2},    {"INT32", EB_ARGUMENT_SIGNED, 4},
        {"INT64", EB_ARGUMENT_SIGNED, 8},    {"FLOAT", EB_ARGUMENT_REAL, 4},
        {"DOUBLE", EB_ARGUMENT_REAL, 8},     {"CHAR", EB_ARGUMENT_CHARS, 1},
        {"PAD", EB_ARGUMENT_PAD, 1},         {"STRING", EB_ARGUMENT_STRING, 1},
        {"BLOB", EB_ARGUMENT_BLOB, 1},       {"STRINGZ", EB_ARGUMENT_STRINGZ, 1},
    };
    EbToken stem = *token;
    uint64_t count = 0;
    const char *open = memchr(token->text, '<', token->length);
    if (open) {
        stem.length = (size_t)(open - token->text);
        if (token->text[token->length - 1] != '>' ||
            !EbParseUnsigned(open + 1, token->length - stem.length - 2, &count) || count == 0 ||
            count > EB_MAX_ARRAY_LENGTH) {
            return false;
        }
    }
    for (size_t i = 0; i < EB_COUNT_OF(types); i++) {
        if (EbTokenIs(&stem, types[i].name)) {
            const EbArgumentKind kind = types[i].kind;
            *argument = (EbArgument){"", NULL, kind, types[i].size, (uint32_t)count};
            const bool needsCount = kind == EB_ARGUMENT_CHARS || kind == EB_ARGUMENT_PAD;
            return open ? kind < EB_ARGUMENT_STRING : !needsCount;
        }
    }
    return false;
}

static bool
ParseArgumentName(Parser *parser, EbArgument *argument)
{
    EbArgument next;
    const bool isName = IsIdentifier(parser->token) && !ReadType(parser->token, &next);
    if (!isName) {
        return argument->kind == EB_ARGUMENT_PAD ||
               Expected(parser, "the argument's name, of letters, digits and _");
    }
    for (const EbArgument *other = parser->arguments; other < argument; other++) {
        if (other->kind != EB_ARGUMENT_PAD && EbTokenIs(parser->token, other->name) &&
            !Warn(parser, "names two arguments; queries reach only the first")) {
            return false;
        }
    }
    return TakeName(parser, 0, &argument->name);
}

static bool
ParseArgument(Parser *parser)
{
    EbDefinition *entry = &parser->entry;
    if (entry->argumentCount == EB_MAX_ARGUMENTS) {
        return Exceeded(parser, "arguments", EB_MAX_ARGUMENTS);
    }
    EbArgument *argument = &parser->arguments[entry->argumentCount];
    if (!ReadType(parser->token, argument)) {
        return Expected(parser, "\"}\" or a type: UINT32, STRING, UINT8, UINT16, UINT64, their INT "
                                "twins, FLOAT, DOUBLE, WORD, BLOB, STRINGZ, CHAR<n>, PAD<n>, or "
                                "an array such as INT16<4>, with n from 1 to 65536");
    }
    if (argument->kind == EB_ARGUMENT_STRING &&
        (entry->argumentCount == 0 || strcmp(argument[-1].typeName, "UINT32") != 0)) {
        return Expected(parser, "a UINT32 with the string's length first");
    }
    if (!TakeWord(parser, 0, &argument->typeName) || !ParseArgumentName(parser, argument)) {
        return false;
    }
    if (EbTokenIs(parser->token, "*")) {
        if (entry->objectArgument != EB_NONE) {
            return Expected(parser, "only one object id in an entry");
        }
        if (argument->kind > EB_ARGUMENT_SIGNED || argument->count > 0) {
            return Expected(parser, "the next argument, as only an integer can be an object id");
        }
        entry->objectArgument = entry->argumentCount;
        Advance(parser);
    }
    entry->argumentCount++;
    return true;
}

/* WindView's manual misprints "{" as "(" and as "|", and users paste from it. */
static bool
ParseBlock(Parser *parser, bool (*parseItem)(Parser *parser), const char *opening)
{
    const bool isParenthesis = EbTokenIs(parser->token, "(");
    if (isParenthesis || (parseItem == ParseArgument && EbTokenIs(parser->token, "|"))) {
        if (!Warn(parser, "is taken for \"{\"")) {
            return false;
        }
    } else if (!EbTokenIs(parser->token, "{")) {
        return Expected(parser, opening);
    }
    Advance(parser);
    while (!Accept(parser, "}") && !(isParenthesis && Accept(parser, ")"))) {
        if (!parseItem(parser)) {
            return false;
        }
    }
    return true;
}

static bool
ParseEntry(Parser *parser)
{
    EbDefinitionFile *file = parser->file;
    EbDefinition *entry = &parser->entry;
    *entry = (EbDefinition){.className = "",
                            .isStamped = true,
                            .isSearchable = true,
                            .objectArgument = EB_NONE,
                            .file = file->name,
                            .line = parser->token->line};
    if (file->entries.count == EB_MAX_ENTRIES) {
        return Exceeded(parser, "entries", EB_MAX_ENTRIES);
    }
    if (!Accept(parser, "wvEvent")) {
        return Expected(parser, "\"wvEvent\"");
    }
    if (!IsIdentifier(parser->token)) {
        return Expected(parser, "a symbol such as EVENT_PUMP_START");
    }
    if (!TakeName(parser, 0, &entry->symbol) || !ParseIds(parser) ||
        !ParseBlock(parser, ParseFlag, "\"{\" and the flags") ||
        !ParseBlock(parser, ParseArgument, "\"{\" and the arguments")) {
        return false;
    }
    if (!entry->name) {
        entry->name = entry->symbol;
    }
    entry->arguments =
        EbArenaCopy(&file->arena, parser->arguments, entry->argumentCount * sizeof(EbArgument));
    return entry->arguments && EB_PUSH(parser->engine, &file->entries, *entry);
}

EbDefinitionFile *
EbParseDefinitions(EbEngine *engine, const char *name, const char *text, size_t length)
{
    EbDefinitionFile *file = EbAllocateZeroed(engine, 1, sizeof *file);
    if (!file) {
        return NULL;
    }
    file->references = 1;
    file->arena.engine = engine;
    file->name = EbArenaString(&file->arena, name, strlen(name));

    Parser parser = {.engine = engine, .file = file, .quote = {.engine = engine}};
    parser.token = &parser.scanner.token;
    EbScanStart(&parser.scanner, text, length);
    bool isGood = file->name != NULL;
    while (isGood && parser.token->length > 0) {
        isGood = ParseEntry(&parser);
    }
    EbBufferFree(&parser.quote);
    if (!isGood) {
        EbDefinitionFileRelease(file);
        return NULL;
    }
    return file;
}
