#include "store/source.h"

#include "util/text.h"

uint32_t
EbFindParameter(const EbType *type, const char *name)
{
    for (uint32_t i = 0; i < type->parameterCount; i++) {
        if (strcmp(type->parameters[i].name, name) == 0) {
            return i;
        }
    }
    return EB_NONE;
}

bool
EbTypeMatches(const EbType *type, const char *pattern)
{
    uint64_t id;
    if (EbParseUnsigned(pattern, strlen(pattern), &id)) {
        return type->id == id;
    }
    return strcmp(pattern, type->name) == 0 || EbGlobMatches(pattern, type->name) ||
           EbGlobMatches(pattern, type->symbol);
}

void
EbAppendParameter(EbBuffer *text, const EbType *type, uint64_t locator, uint32_t index,
                  const char *separator, bool isQuoted)
{
    const size_t start = text->length;
    const EbValue value = EbParameterValue(type, locator, index);
    EbAppendString(text, type->parameters[index].name);
    for (const char *byte = separator; *byte; byte++) {
        EbAppendChar(text, *byte);
    }
    EbAppendValue(text, &value);
    if (isQuoted && !(EbIsInteger(&value) && *separator == ':')) {
        EbQuoteElement(text, start);
    }
}

void
EbAppendParameters(EbBuffer *text, const EbType *type, uint64_t locator, const char *separator)
{
    for (uint32_t i = 0; i < type->parameterCount; i++) {
        if (i > 0) {
            EbAppendChar(text, ' ');
        }
        EbAppendParameter(text, type, locator, i, separator, true);
    }
}

void
EbAppendSeries(EbBuffer *text, const EbType *type, uint64_t locator)
{
    const EbRole *role = &type->role;
    EbAppendString(text, role->seriesPrefix ? role->seriesPrefix : "");
    if (role->series != EB_NONE) {
        const EbValue name = EbParameterValue(type, locator, role->series);
        EbAppend(text, " ", role->seriesPrefix != NULL);
        EbAppendValue(text, &name);
    }
}
