#include "import/livenames.h"

#include <stdlib.h>

#include "import/maps/scope.h"

bool
EbApplyLatestNames(EbMapped *model)
{
    for (uint32_t i = 0; i < model->scheduler.activities.count && !model->hasFailed; i++) {
        EbApplyTaskName(model, i);
    }
    return !model->hasFailed;
}

/* Keeps a name such as "idle#2" from being given out again. */
static bool
Reserve(EbNames *homonyms, const char *name)
{
    const size_t length = strcspn(name, "#");
    const uint32_t number = name[length] ? (uint32_t)strtoul(name + length + 1, NULL, 10) : 1;
    EbBuffer stem = {.engine = homonyms->arena.engine};
    EbAppend(&stem, name, length);
    EbName *uses = EbBufferText(&stem) ? EbNamesAdd(homonyms, stem.bytes) : NULL;
    EbBufferFree(&stem);
    if (uses && (uses->value == EB_NONE || uses->value < number)) {
        uses->value = number;
    }
    return uses != NULL;
}

bool
EbWithdrawNames(const EbMapped *model)
{
    EbContexts *contexts = &model->scheduler.base->contexts;
    for (size_t i = 0; i < contexts->homonyms.entries.count; i++) {
        contexts->homonyms.entries.items[i].value = EB_NONE;
    }
    for (uint32_t i = 0; i < model->scheduler.activities.count; i++) {
        EbLoggedName *applied = &EbDetailsOf(model, i)->appliedName;
        if (applied->length == 0 && !Reserve(&contexts->homonyms, contexts->all.items[i].name)) {
            return false;
        }
        *applied = (EbLoggedName){0};
    }
    return true;
}
