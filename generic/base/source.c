#include "base/source.h"

#include "base/text.h"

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
