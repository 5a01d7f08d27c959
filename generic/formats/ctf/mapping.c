#include "formats/ctf/mapping.h"

#include <stdio.h>

#include "util/text.h"

enum { MAX_RULES = 10000, MAX_GUARDED = 100000 };

#define KEY(name) (1U << CTF_KEY_##name)
#define ABOUT_TASK (KEY(TASK) | KEY(NAME))
#define ABOUT_OBJECT (KEY(OBJECT) | KEY(KIND))
#define ABOUT_CALL (KEY(KIND) | KEY(RESULT))

static const struct {
    const char *name;
    uint32_t required;
    uint32_t optional;
} actions[CTF_ACTION_COUNT] = {
    {"ignore", 0, 0},
    {"system", KEY(NAME), 0},
    {"time", KEY(VALUE), KEY(FREQUENCY)},
    {"cpu", KEY(VALUE), 0},
    {"thread", KEY(TASK), KEY(NAME) | KEY(IDLE) | KEY(CERTAIN) | KEY(NAMESPACE)},
    {"leave", KEY(TASK), KEY(NAME)},
    {"switch", 0,
     ABOUT_TASK | KEY(PRIORITY) | KEY(PREVIOUS) | KEY(PREVIOUS_NAME) | KEY(PREVIOUS_PRIORITY) |
         KEY(BLOCKED) | KEY(LINUX_STATE) | KEY(IDLE)},
    {"interrupt", 0, KEY(NUMBER) | KEY(NAME) | KEY(PREFIX)},
    {"return", 0, KEY(NUMBER) | KEY(PREFIX)},
    {"idle", 0, KEY(CERTAIN)},
    {"create", KEY(TASK), KEY(NAME) | KEY(PRIORITY)},
    {"declare", KEY(TASK), KEY(NAME) | KEY(PRIORITY) | KEY(BLOCKED) | KEY(IDLE)},
    {"priority", KEY(PRIORITY), ABOUT_TASK},
    {"inherit", KEY(TASK) | KEY(PRIORITY), KEY(NAME)},
    {"block", 0, ABOUT_TASK | ABOUT_OBJECT},
    {"delay", 0, ABOUT_TASK | KEY(NUMBER)},
    {"suspend", 0, ABOUT_TASK},
    {"resume", KEY(TASK), KEY(NAME)},
    {"wake", KEY(TASK), KEY(NAME) | KEY(IDLE) | KEY(CERTAIN) | KEY(CPU)},
    {"migrate", KEY(TASK) | KEY(CPU), KEY(NAME)},
    {"dying", 0, ABOUT_TASK},
    {"delete", 0, ABOUT_TASK},
    {"sleep", 0, KEY(NUMBER)},
    {"proceed", 0, ABOUT_OBJECT | KEY(RESULT) | KEY(TIMED_OUT)},
    {"await", KEY(OBJECT), KEY(KIND)},
    {"take", KEY(OBJECT), ABOUT_CALL | KEY(TIMEOUT)},
    {"give", KEY(OBJECT), ABOUT_CALL},
    {"flush", KEY(OBJECT), ABOUT_CALL},
    {"send", KEY(OBJECT), ABOUT_CALL | KEY(TIMEOUT) | KEY(URGENT)},
    {"receive", KEY(OBJECT), ABOUT_CALL | KEY(TIMEOUT)},
    {"allocate", KEY(ADDRESS) | KEY(SIZE), ABOUT_OBJECT | KEY(RESULT)},
    {"free", KEY(ADDRESS), ABOUT_OBJECT | KEY(RESULT)},
    {"resize", KEY(ADDRESS) | KEY(SIZE), ABOUT_OBJECT | KEY(RESULT) | KEY(FORMER)},
    {"purge", KEY(OBJECT), KEY(KIND) | KEY(SIZE)},
    {"enter", KEY(FUNCTION), KEY(CALLER)},
    {"exit", 0, KEY(FUNCTION)},
    {"interrupted", 0, 0},
    {"preemptive", 0, 0},
};

static const char *const keys[CTF_KEY_COUNT] = {
    "name",    "previousName", "prefix",    "kind",
    "task",    "priority",     "previous",  "previousPriority",
    "blocked", "linuxState",   "idle",      "certain",
    "number",  "value",        "frequency", "namespace",
    "cpu",     "timedOut",     "when",      "timeout",
    "urgent",  "result",       "address",   "former",
    "size",    "object",       "function",  "caller"};

typedef struct Parser {
    EbCtfMapping *mapping;
    const char *at;
    EbCtfRule rule;
    char *word; /* NULL at the end of a rule */
} Parser;

static bool
Mistake(const Parser *parser, const char *what, const char *found)
{
    const EbCtfRule *rule = &parser->rule;
    return EB_FAIL_AT(parser->mapping->arena->engine, EB_ERROR_DEFINITION, rule->file, rule->line,
                      "%s: line %u: expected %s, but found %s%.100s%s", rule->file, rule->line,
                      what, found ? "\"" : "the end of the line", found ? found : "",
                      found ? "\"" : "");
}

/* A rule goes on over a line that ends in a backslash. */
static bool
IsContinuation(const char *at)
{
    return *at == '\\' && strchr("\n", at[1 + strspn(at + 1, " \t\r")]);
}

/* Quotes keep spaces in a word. */
static bool
NextWord(Parser *parser)
{
    const char *at = parser->at;
    while (IsContinuation(at += strspn(at, " \t\r"))) {
        at += strcspn(at, "\n");
        parser->rule.line += *at == '\n';
        at += *at == '\n';
    }
    at += *at == '#' ? strcspn(at, "\n") : 0;
    const char *start = at;
    for (bool isQuoted = false; *at && *at != '\n'; at++) {
        if (!isQuoted && (strchr(" \t\r", *at) || IsContinuation(at))) {
            break;
        }
        isQuoted ^= *at == '"';
    }
    parser->at = at;
    parser->word =
        at > start ? EbArenaString(parser->mapping->arena, start, (size_t)(at - start)) : NULL;
    return parser->word || at == start;
}

/* NULL if the word is not in quotes. */
static const char *
Unquote(char *word)
{
    const size_t length = strlen(word);
    if (length < 2 || word[0] != '"' || word[length - 1] != '"') {
        return NULL;
    }
    word[length - 1] = '\0';
    return word + 1;
}

static bool
ParseSigned(const char *text, uint64_t *number)
{
    const bool isNegative = *text == '-';
    const bool isNumber = EbParseUnsigned(text + isNegative, strlen(text + isNegative), number);
    *number = isNegative ? 0 - *number : *number;
    return isNumber;
}

static bool
ParseNumeric(char *text, EbCtfOperand *operand)
{
    if (*text == '-' || (*text >= '0' && *text <= '9')) {
        return ParseSigned(text, &operand->constant);
    }
    char *end = text + strcspn(text, "+-&=!\"");
    const bool compares = *end && strchr("=!", *end) && end[1] == '=';
    operand->field = text;
    operand->operation = *end == '&' ? CTF_AND
                         : compares  ? (*end == '=' ? CTF_EQUALS : CTF_DIFFERS)
                                     : CTF_PLUS;
    const char *constant = end + (compares ? 2 : *end == '+' || *end == '&');
    if (end == text || (*end && !ParseSigned(constant, &operand->constant))) {
        return false;
    }
    *end = '\0';
    return true;
}

static bool
ParseValue(Parser *parser, EbCtfKey key, char *text)
{
    EbCtfOperand *operand = &parser->rule.operands[key];
    parser->rule.keys |= 1U << key;
    if (key >= CTF_KEY_OBJECT) {
        operand->field = text;
        return *text || Mistake(parser, "a field", text);
    }
    if (key == CTF_KEY_WHEN) {
        return (ParseNumeric(text, operand) && operand->field) ||
               Mistake(parser, "a field with at most one of +N -N &N ==N !=N", text);
    }
    if (key > CTF_KEY_KIND) {
        return (ParseNumeric(text, operand) &&
                (key != CTF_KEY_FREQUENCY || (!operand->field && operand->constant > 0))) ||
               Mistake(parser,
                       key == CTF_KEY_FREQUENCY
                           ? "a number above 0"
                           : "a number, or a field with at most one of +N -N &N ==N !=N",
                       text);
    }
    operand->text = Unquote(text);
    operand->field = operand->text ? NULL : text;
    operand->constant = operand->text ? EbHashBytes(operand->text, strlen(operand->text)) : 0;
    const bool mayBeField = key < CTF_KEY_PREFIX && parser->rule.action != CTF_DO_SYSTEM;
    return operand->text || (mayBeField && *text && !strchr(text, '"')) ||
           Mistake(parser, mayBeField ? "a field or a text in quotes" : "a text in quotes", text);
}

/* Says which keys could have stood in the word's place. */
static bool
ExpectedKey(const Parser *parser, uint32_t choices)
{
    char list[512] = "";
    for (size_t key = 0, length = 0; key < CTF_KEY_COUNT; key++) {
        if (choices >> key & 1) {
            length += (size_t)snprintf(list + length, sizeof list - length,
                                       "%s%s=", length ? " or " : "", keys[key]);
        }
    }
    return Mistake(parser, choices ? list : "nothing more", parser->word);
}

static bool
ParseOperands(Parser *parser)
{
    EbCtfRule *rule = &parser->rule;
    const uint32_t required = actions[rule->action].required;
    /* The system is named from the metadata, before any event is read. */
    const uint32_t optional =
        actions[rule->action].optional | (rule->action == CTF_DO_SYSTEM ? 0 : KEY(WHEN));
    while (NextWord(parser)) {
        if (!parser->word) {
            return !(required & ~rule->keys) || ExpectedKey(parser, required & ~rule->keys);
        }
        const uint32_t choices = (required | optional) & ~rule->keys;
        const size_t length = strcspn(parser->word, "=");
        EbCtfKey key = 0;
        while (key < CTF_KEY_COUNT &&
               (strncmp(parser->word, keys[key], length) != 0 || keys[key][length])) {
            key++;
        }
        if (!(choices >> key & 1) || !parser->word[length]) {
            return ExpectedKey(parser, choices);
        }
        if (!ParseValue(parser, key, parser->word + length + 1)) {
            return false;
        }
    }
    return false;
}

static bool
ParseRule(Parser *parser)
{
    EbCtfMapping *mapping = parser->mapping;
    EbCtfRule *rule = &parser->rule;
    const char *quoted = Unquote(parser->word);
    rule->pattern = quoted ? quoted : parser->word;
    rule->keys = 0;
    for (size_t key = 0; key < CTF_KEY_COUNT; key++) {
        rule->operands[key] = (EbCtfOperand){.parameter = EB_NONE, .slot = EB_NONE};
    }
    rule->operands[CTF_KEY_FREQUENCY].constant = EB_SECOND;
    if (!NextWord(parser)) {
        return false;
    }
    rule->action = 0;
    while (rule->action < CTF_ACTION_COUNT &&
           (!parser->word || strcmp(parser->word, actions[rule->action].name) != 0)) {
        rule->action++;
    }
    if (rule->action == CTF_ACTION_COUNT) {
        return Mistake(parser, "an action of eventbase-maps(n), such as switch, wake or enter",
                       parser->word);
    }
    if (mapping->rules.count == MAX_RULES) {
        return EB_FAIL(mapping->arena->engine, EB_ERROR_LIMIT, "rules", NULL,
                       "%s: the mappings have more than %d rules", rule->file, MAX_RULES);
    }
    return ParseOperands(parser) && EB_PUSH(mapping->arena->engine, &mapping->rules, *rule);
}

bool
EbCtfParseMapping(EbCtfMapping *mapping, const char *file, const char *text, bool isBuiltIn)
{
    Parser parser = {mapping, text, .rule = {.file = file, .line = 1, .isBuiltIn = isBuiltIn}};
    for (; *parser.at; parser.at += *parser.at == '\n', parser.rule.line++) {
        if (!NextWord(&parser) || (parser.word && !ParseRule(&parser))) {
            return false;
        }
    }
    return true;
}

/* A plain name is the payload's, or else a context's; "context.name" is only a context's. */
static uint32_t
FindField(const EbCtfLayout *body, const char *name)
{
    const char *inContext = strncmp(name, "context.", 8) == 0 ? name + 8 : name;
    for (uint32_t i = body->fieldCount; i-- > 0;) {
        const EbCtfField *field = &body->fields[i];
        if (strcmp(field->name, field->scope == CTF_PAYLOAD ? name : inContext) == 0) {
            return i;
        }
    }
    return EB_NONE;
}

static bool
Suits(const EbCtfField *field, EbCtfKey key)
{
    const EbCtfClass *fieldClass = field->fieldClass;
    const bool isInteger = EbCtfIsInteger(fieldClass);
    const bool isText = !isInteger && fieldClass->content == CTF_UTF8;
    return field->isCertain &&
           (key <= CTF_KEY_KIND ? isText : isInteger || (isText && key >= CTF_KEY_FUNCTION));
}

/* Returns NULL, or the field that the event lacks. */
static const char *
Bind(EbCtfRule *rule, const EbCtfLayout *body)
{
    for (EbCtfKey key = 0; key < CTF_KEY_COUNT; key++) {
        EbCtfOperand *operand = &rule->operands[key];
        if (operand->field) {
            operand->parameter = FindField(body, operand->field);
            if (operand->parameter == EB_NONE || !Suits(&body->fields[operand->parameter], key)) {
                return operand->field;
            }
            operand->slot = body->fields[operand->parameter].slot;
        }
    }
    return NULL;
}

/* A later rule takes the place of one with its action, and `ignore` drops them all. */
static void
Choose(const EbCtfRule *chosen[CTF_ACTION_COUNT], const EbCtfRule *rule)
{
    if (rule->action == CTF_DO_IGNORE) {
        memset((void *)chosen, 0, CTF_ACTION_COUNT * sizeof(const EbCtfRule *));
    } else {
        chosen[rule->action] = rule;
    }
}

static bool
KeepChosen(EbArena *arena, const EbCtfRule *chosen[CTF_ACTION_COUNT], EbCtfRules *rules)
{
    *rules = (EbCtfRules){0};
    for (size_t action = 0; action < CTF_ACTION_COUNT; action++) {
        if (chosen[action]) {
            rules->actions |= UINT64_C(1) << action;
            rules->countForStates += action < CTF_DO_AWAIT;
            chosen[rules->count++] = chosen[action];
        }
    }
    EbCtfRule *items = EbArenaAllocate(arena, rules->count * sizeof *items);
    for (size_t i = 0; items && i < rules->count; i++) {
        items[i] = *chosen[i];
    }
    rules->items = items;
    return items != NULL;
}

/* Whether a later rule with no guard takes the rule's place. `last` has these, by action. */
static bool
IsOverruled(const EbCtfRule *rule, const EbCtfRule *const last[CTF_ACTION_COUNT])
{
    return (last[rule->action] && last[rule->action] > rule) ||
           (last[CTF_DO_IGNORE] && last[CTF_DO_IGNORE] >= rule);
}

/* Keeps those of the fitting rules that can apply to some event. */
static bool
KeepGuarded(EbCtfMapping *mapping, const EbCtfRule *const *fitting, size_t count, EbCtfRules *rules)
{
    const EbCtfRule *last[CTF_ACTION_COUNT] = {NULL};
    for (size_t i = 0; i < count; i++) {
        if (!EbCtfHas(fitting[i], CTF_KEY_WHEN)) {
            last[fitting[i]->action] = fitting[i];
        } else if (++mapping->guardedCount > MAX_GUARDED) {
            return EB_FAIL(mapping->arena->engine, EB_ERROR_LIMIT, "rules", NULL,
                           "%s: line %u: rules with guards apply to events more than %d times",
                           fitting[i]->file, fitting[i]->line, MAX_GUARDED);
        }
    }
    size_t keptCount = 0;
    for (size_t i = 0; i < count; i++) {
        keptCount += !IsOverruled(fitting[i], last);
    }
    EbCtfRule *items = EbArenaAllocate(mapping->arena, keptCount * sizeof *items);
    *rules = (EbCtfRules){.hasGuards = true, .items = items};
    for (size_t i = 0; items && i < count; i++) {
        if (!IsOverruled(fitting[i], last)) {
            items[rules->count++] = *fitting[i];
            rules->actions |= UINT64_C(1) << fitting[i]->action;
        }
    }
    return items != NULL;
}

bool
EbCtfBindRules(EbCtfMapping *mapping, const char *name, const EbCtfLayout *body, EbCtfRules *rules)
{
    EbEngine *engine = mapping->arena->engine;
    const EbCtfRule **fitting =
        (const EbCtfRule **)EbAllocate(engine, mapping->rules.count, sizeof(const EbCtfRule *));
    if (!fitting) {
        return false;
    }
    const EbCtfRule *chosen[CTF_ACTION_COUNT] = {NULL};
    size_t count = 0;
    bool hasGuards = false;
    for (size_t i = 0; i < mapping->rules.count; i++) {
        EbCtfRule *rule = &mapping->rules.items[i];
        if (strcmp(rule->pattern, name) != 0 && !EbGlobMatches(rule->pattern, name)) {
            continue;
        }
        const char *misfit = Bind(rule, body);
        if (misfit) {
            rule->misfit = misfit;
            continue;
        }
        rule->isUsed = true;
        hasGuards |= EbCtfHas(rule, CTF_KEY_WHEN);
        fitting[count++] = rule;
        Choose(chosen, rule);
    }
    const bool isKept = hasGuards ? KeepGuarded(mapping, fitting, count, rules)
                                  : KeepChosen(mapping->arena, chosen, rules);
    EbFree(engine, (void *)fitting);
    mapping->actions |= isKept ? rules->actions : 0;
    return isKept;
}

bool
EbCtfSettleGuards(EbArena *arena, const EbCtfRules *guarded, size_t end, const EbCtfSlot *slots,
                  EbCtfRules *rules)
{
    const EbCtfRule *chosen[CTF_ACTION_COUNT] = {NULL};
    for (size_t i = 0; i < guarded->count; i++) {
        const EbCtfRule *rule = &guarded->items[i];
        if (!EbCtfHas(rule, CTF_KEY_WHEN) || (i < end && EbCtfNumber(rule, CTF_KEY_WHEN, slots))) {
            Choose(chosen, rule);
        }
    }
    return KeepChosen(arena, chosen, rules);
}

const EbCtfRule *
EbCtfRuleFor(const EbCtfRules *rules, EbCtfAction action)
{
    for (size_t i = 0; i < rules->count; i++) {
        if (rules->items[i].action == action) {
            return &rules->items[i];
        }
    }
    return NULL;
}
