/*
 * Makes and names the contexts of a mapped log.
 */
#include "import/maps/scope.h"

static uint32_t
AddForStream(EbMapped *model, const EbMappedStream *stream, EbContextKind kind, const char *prefix)
{
    const char *slash = strrchr(stream->name, '/');
    const EbContext about = {.kind = kind, .priority = EB_NO_PRIORITY};
    EbBuffer name = {.engine = model->scheduler.base->engine};
    EbAppendString(&name, prefix);
    EbAppendString(&name, slash ? slash + 1 : stream->name);
    const uint32_t context =
        EbBufferText(&name) ? EbAddContext(&model->scheduler, &about, name.bytes) : EB_NONE;
    EbBufferFree(&name);
    if (context != EB_NONE) {
        *EbWaitsOfContext(model, context) = EB_STATE_UNKNOWN;
    }
    return EbFailIfNone(model, context);
}

uint32_t
EbAddStreamContext(EbMapped *model, const EbMappedStream *stream)
{
    return AddForStream(model, stream, EB_UNKNOWN, "");
}

uint32_t
EbAddStreamIdle(EbMapped *model, const EbMappedStream *stream)
{
    return AddForStream(model, stream, EB_IDLE, "idle.");
}

/* Appends a dash and the word at this index, if the list has so many. */
static void
AppendWord(EbBuffer *name, const char *words, uint64_t index)
{
    for (words += strspn(words, " "); index > 0 && *words; index--) {
        words += strcspn(words, " ");
        words += strspn(words, " ");
    }
    EbAppend(name, "-", *words != '\0');
    EbAppend(name, words, strcspn(words, " "));
}

static size_t
LengthToNul(const uint8_t *bytes, size_t length)
{
    const uint8_t *nul = length > 0 ? memchr(bytes, 0, length) : NULL;
    return nul ? (size_t)(nul - bytes) : length;
}

uint32_t
EbAddInterruptOfRule(const EbRuleScope *scope, const EbRule *rule, uint64_t key, uint64_t number)
{
    EbMapped *model = scope->model;
    EbBuffer name = {.engine = model->scheduler.base->engine};
    const char *prefix = rule->operands[EB_KEY_PREFIX].text;
    const EbValue digits = EbUnsignedValue(number);
    EbAppendString(&name, prefix ? prefix : "INT");
    EbAppendValue(&name, &digits);
    if (EbRuleHas(rule, EB_KEY_NAME)) {
        const EbValue text = EbRuleText(rule, EB_KEY_NAME, scope->slots);
        const size_t length = LengthToNul(text.bytes, text.length);
        EbAppend(&name, "-", length > 0);
        EbAppend(&name, text.bytes, length);
    } else if (EbRuleHas(rule, EB_KEY_NAMES)) {
        AppendWord(&name, rule->operands[EB_KEY_NAMES].text, number);
    }
    const uint32_t interrupt =
        EbBufferText(&name) ? EbAddInterrupt(&model->scheduler, scope->cpu, key, number, name.bytes)
                            : EB_NONE;
    EbBufferFree(&name);
    return EbFailIfNone(model, interrupt);
}

/* 0 if the task has no name. */
static size_t
NameLength(const EbMapped *model, EbLoggedName name)
{
    const size_t length = LengthToNul(name.bytes, name.length);
    const bool isPlaceholder = length > 0 && model->placeholder &&
                               length == strlen(model->placeholder) &&
                               memcmp(name.bytes, model->placeholder, length) == 0;
    return isPlaceholder ? 0 : length;
}

bool
EbIsIdleName(const EbMapped *model, EbLoggedName name, bool isSeenToIdle)
{
    size_t at = 0;
    while (at < name.length && at < strlen("idle") &&
           (name.bytes[at] | ('a' - 'A')) == "idle"[at]) {
        at++;
    }
    if (at < strlen("idle")) {
        return isSeenToIdle && NameLength(model, name) == 0;
    }
    const size_t length = NameLength(model, name);
    at += at + 1 < length && name.bytes[at] == ' ';
    while (at < length && name.bytes[at] >= '0' && name.bytes[at] <= '9') {
        at++;
    }
    return isSeenToIdle || at == length;
}

void
EbApplyTaskName(EbMapped *model, uint32_t task)
{
    EbMappedDetails *details = EbDetailsOf(model, task);
    const EbLoggedName name = {details->name.bytes, NameLength(model, details->name)};
    if (name.length > 0 && (name.length != details->appliedName.length ||
                            memcmp(name.bytes, details->appliedName.bytes, name.length) != 0)) {
        details->appliedName = name;
        model->hasFailed |= !EbContextsRename(&model->scheduler.base->contexts, task,
                                              (const char *)name.bytes, name.length);
    }
}
