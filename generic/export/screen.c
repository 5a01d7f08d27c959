#include "export/screen.h"

#include "index/objects.h"
#include "util/text.h"

/* A lesser id is a handle. The findings draw the same line, in library/findings/words.tcl. */
enum { LEAST_ADDRESS = 10000 };

/* Beside the event's own object, a parameter may have the address of a task or a process. */
static bool
IsObject(const EbType *type, uint32_t parameter, const EbValue *value)
{
    static const char *const patterns[] = {"*[Tt]askId", "*[Rr]tpId", "*[Oo]wner",
                                           "ownerId",    "thread",    "thread_id"};
    if (parameter == type->objectParameter) {
        return true;
    }
    const bool isAddress = EbIsInteger(value) && value->natural >= LEAST_ADDRESS;
    for (size_t i = 0; isAddress && i < EB_COUNT_OF(patterns); i++) {
        if (EbGlobMatches(patterns[i], type->parameters[parameter].name)) {
            return true;
        }
    }
    return false;
}

static void
AppendObject(EbBuffer *text, const EbBase *base, uint64_t type, EbValue id)
{
    const EbObjectKey key = {id.natural, EbPartOfType(base, type)};
    const char *label = EbIsInteger(&id) ? EbObjectLabel(base, key) : NULL;
    if (label) {
        id = EbTextValue(label);
    } else if (id.kind == EB_VALUE_OBJECT && id.natural >= LEAST_ADDRESS) {
        EbAppendString(text, id.prefix);
        EbAppendChar(text, '/');
        id.kind = EB_VALUE_BITS;
    } else if (id.kind == EB_VALUE_UNSIGNED && id.natural >= LEAST_ADDRESS) {
        id.kind = EB_VALUE_BITS;
    }
    EbAppendValue(text, &id);
}

void
EbAppendScreenValue(EbBuffer *text, const EbField *field, uint64_t type, const EbValue *value)
{
    const uint32_t parameter = field->parameters ? field->parameters[type] : EB_NONE;
    if (parameter != EB_NONE && IsObject(field->base->types.items[type], parameter, value)) {
        AppendObject(text, field->base, type, *value);
    } else {
        EbAppendValue(text, value);
    }
}

size_t
EbWidthOfObjects(const EbBase *base, size_t most)
{
    size_t width = sizeof "0x7fffffffffff" - 1;
    for (size_t i = 0; i < base->labels.all.count; i++) {
        const char *label = base->labels.all.items[i].text;
        const size_t length = label ? strlen(label) : 0;
        width = length > width && length <= most ? length : width;
    }
    return width;
}

void
EbAppendScreenParameters(EbBuffer *text, const EbBase *base, uint64_t type, uint64_t locator,
                         const char *separator)
{
    const EbType *definition = base->types.items[type];
    for (uint32_t i = 0; i < definition->parameterCount; i++) {
        EbAppend(text, " ", i > 0);
        const EbValue value = EbParameterValue(definition, locator, i);
        if (!IsObject(definition, i, &value)) {
            EbAppendParameter(text, definition, locator, i, separator, true);
            continue;
        }
        const size_t start = text->length;
        EbAppendString(text, definition->parameters[i].name);
        EbAppendString(text, separator);
        AppendObject(text, base, type, value);
        EbQuoteElement(text, start);
    }
}

void
EbWrapLine(EbBuffer *text, size_t start, size_t width)
{
    static const char indent[] = "    ";
    if (!EbBufferText(text) || text->length - start <= width) {
        return;
    }
    EbBuffer lines = {.engine = text->engine};
    size_t used = 0;
    for (const char *gap = text->bytes + start; *gap;) {
        const size_t spaces = strspn(gap, " ");
        const char *word = gap + spaces;
        const size_t length = strcspn(word, " ");
        const size_t characters = EbCountCharacters(word, length);
        if (used > 0 && used + spaces + characters > width) {
            EbAppendChar(&lines, '\n');
            EbAppendString(&lines, indent);
            used = strlen(indent);
        } else {
            EbAppend(&lines, gap, spaces);
            used += spaces;
        }
        EbAppend(&lines, word, length);
        used += characters;
        gap = word + length;
    }
    text->length = start;
    if (EbBufferText(&lines)) {
        EbAppend(text, lines.bytes, lines.length);
    } else {
        text->failed = true;
    }
    EbBufferFree(&lines);
}
