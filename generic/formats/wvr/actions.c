#include "formats/wvr/actions.h"

/*
 * A layout has "t" for a stamp, and a letter for each field: h, i and w for a u16, a u32 and a
 * word, s for a string and b for a blob. NULL is a record that the model does not read there.
 */
static const struct Rule {
    uint16_t firstId;
    uint16_t lastId;
    EbWvrAction action;
    const char *layout5;
    const char *layout6;
} rules[] = {
#define ONE(id) id, id
    {ONE(WVR_BEGIN), WVR_DO_NOTE, "iisiii", "iwib"},
    {ONE(WVR_TIMER_ROLLOVER), WVR_DO_SKIP, "t", "t"},
    {ONE(WVR_TASK_NAME), WVR_DO_NAME_TASK, "iiiiis", "wwwwwwwb"},
    {ONE(WVR_CONFIG), WVR_DO_NOTE, "iiiiiii", "i"},
    {ONE(WVR_BUFFER), WVR_DO_SKIP, "i", NULL},
    {ONE(WVR_TIMESTAMP_CONFIG), WVR_DO_NOTE, NULL, "iiii"},
    {ONE(WVR_CPU_ID), WVR_DO_SET_CPU, NULL, "h"},
    {ONE(WVR_IDLE_INFO), WVR_DO_NOTE, NULL, "hw"},
    {ONE(WVR_DISPATCH), WVR_DO_DISPATCH, "tww", "tww"},
    {ONE(WVR_DISPATCH_INHERITED), WVR_DO_DISPATCH, "tww", "tww"},
    {ONE(WVR_NO_DISPATCH), WVR_DO_STAY, "tw", "tw"},
    {ONE(WVR_NO_DISPATCH_INHERITED), WVR_DO_STAY, "tw", "tw"},
    {ONE(WVR_IDLE), WVR_DO_IDLE, "t", "t"},
    {WVR_LOCK, WVR_UNLOCK, WVR_DO_LOCK, "t", "t"},
    {WVR_UNLOCK_TO_ZERO, WVR_UNLOCK_TO_NONZERO, WVR_DO_LOCK, NULL, "t"},
    {ONE(WVR_TICK), WVR_DO_TICK, "t", "t"},
    {ONE(WVR_SET_STATE), WVR_DO_CHANGE_STATE, "tww", "twww"},
    {ONE(WVR_STATE_CHANGE), WVR_DO_NOTHING, "t", "t"},
    {WVR_INTERRUPT_EXIT_TO_KERNEL, WVR_INTERRUPT_EXIT, WVR_DO_EXIT, "t", "t"},
    {WVR_FIRST_INTERRUPT, WVR_LAST_INTERRUPT, WVR_DO_ENTER, "t", "t"},
    {ONE(WVR_SPAWN), WVR_DO_CHANGE_STATE, "ww", "ww"},
    {WVR_DELETE, WVR_RESUME, WVR_DO_CHANGE_STATE, "w", "w"},
    {WVR_PRIORITY_RAISE, WVR_PRIORITY_LOWER, WVR_DO_NOTHING, "www", "www"},
    {ONE(WVR_DELAY), WVR_DO_WAIT, "w", "w"},
    {ONE(WVR_PEND), WVR_DO_WAIT, "", ""},
    {ONE(WVR_UNDELAY), WVR_DO_WAKE, "w", "w"},
    {WVR_PEND_GET, WVR_PEND_FLUSH, WVR_DO_WAKE, "w", "w"},
    {WVR_PEND_TERMINATE, WVR_TICK_UNDELAY, WVR_DO_WAKE, "w", "w"},
    {WVR_STOP, WVR_CONTINUE, WVR_DO_CHANGE_STATE, NULL, "w"},
    {ONE(WVR_TICK_TIMEOUT), WVR_DO_WAKE, "w", "w"},
#undef ONE
};

static bool
IsNumberedEntry(const EbWvrTarget *target, uint64_t id)
{
    return target->major == 7 && id == WVR_FIRST_INTERRUPT;
}

static const char *
LayoutOf(const EbWvrTarget *target, const struct Rule *rule, uint64_t id)
{
    return IsNumberedEntry(target, id) ? "tw" : target->major == 5 ? rule->layout5 : rule->layout6;
}

static EbWvrAction
ActionOf(const EbWvrTarget *target, const EbWvrType *type)
{
    const uint64_t id = type->type.id;
    if (IsNumberedEntry(target, id)) {
        return WVR_DO_ENTER_NUMBERED;
    }
    for (const struct Rule *rule = rules; rule < rules + EB_COUNT_OF(rules); rule++) {
        if (id >= rule->firstId && id <= rule->lastId && LayoutOf(target, rule, id)) {
            return rule->action;
        }
    }
    if (id < WVR_FIRST_EVENT) {
        return WVR_DO_NOTE;
    }
    return type->payload ? WVR_DO_CHECK_PAYLOAD : WVR_DO_NOTHING;
}

EbWvrShape
EbWvrShapeOf(const EbWvrTarget *target, const EbWvrType *type)
{
    const EbDefinition *layout = type->layout;
    size_t size = layout->isStamped ? WVR_HEAD_SIZE : WVR_ID_SIZE;
    for (uint32_t i = 0; i < layout->argumentCount && size > 0; i++) {
        const size_t fieldSize = EbWvrFixedSize(target, &layout->arguments[i]);
        size = fieldSize > 0 ? size + fieldSize : 0;
    }
    const EbWvrAction action = ActionOf(target, type);
    const bool isEntry = action == WVR_DO_ENTER || action == WVR_DO_ENTER_NUMBERED;
    return (EbWvrShape){
        /* Id 0 may be the start of padding, which only the slow path looks for. */
        .size = size <= UINT16_MAX && type->type.id != WVR_BEGIN ? (uint16_t)size : 0,
        .action = (uint8_t)action,
        .flags =
            (uint8_t)(WVR_IS_SEEN | (layout->isStamped ? WVR_IS_STAMPED : 0) |
                      (action == WVR_DO_TICK ? WVR_IS_TICK : 0) | (isEntry ? WVR_IS_ENTRY : 0)),
    };
}

static bool
FieldMatches(const EbWvrTarget *target, char letter, const EbArgument *argument)
{
    if (letter == 's' || letter == 'b') {
        return argument->kind == (letter == 's' ? EB_ARGUMENT_STRING : EB_ARGUMENT_BLOB);
    }
    const size_t size = letter == 'h' ? 2 : letter == 'i' ? 4 : target->wordSize;
    return argument->kind == EB_ARGUMENT_UNSIGNED && argument->count == 0 &&
           EbWvrFixedSize(target, argument) == size;
}

static bool
LayoutMatches(const EbWvrTarget *target, const char *layout, const EbDefinition *entry)
{
    const bool isStamped = *layout == 't';
    layout += isStamped;
    bool matches = entry->isStamped == isStamped && entry->argumentCount == strlen(layout);
    for (uint32_t i = 0; matches && i < entry->argumentCount; i++) {
        matches = FieldMatches(target, layout[i], &entry->arguments[i]);
    }
    return matches;
}

/*
 * Whether every definition of the rule's further ids has the right layout. That saves a search for
 * each of some 500 interrupt ids.
 */
static bool
DoesRestMatch(const EbWvrSource *source, const struct Rule *rule)
{
    const char *layout = LayoutOf(&source->target, rule, rule->lastId);
    for (size_t i = 0; layout && i < source->definitions.count; i++) {
        const EbDefinitionFile *file = source->definitions.items[i];
        for (size_t j = 0; j < file->entries.count; j++) {
            const EbDefinition *entry = &file->entries.items[j];
            if (entry->lastId > rule->firstId && entry->firstId <= rule->lastId &&
                !LayoutMatches(&source->target, layout, entry)) {
                return false;
            }
        }
    }
    return true;
}

bool
EbWvrCheckLayouts(const EbWvrSource *source)
{
    const EbWvrTarget *target = &source->target;
    for (const struct Rule *rule = rules; rule < rules + EB_COUNT_OF(rules); rule++) {
        const bool isRestGood = rule->firstId == rule->lastId || DoesRestMatch(source, rule);
        const uint16_t lastId = isRestGood ? rule->firstId : rule->lastId;
        for (uint16_t id = rule->firstId; id <= lastId; id++) {
            const char *layout = LayoutOf(target, rule, id);
            const EbDefinition *entry = layout ? EbFindLayout(&source->definitions, id) : NULL;
            if (entry && !LayoutMatches(target, layout, entry)) {
                return EB_FAIL_AT(source->arena.engine, EB_ERROR_DEFINITION, entry->file,
                                  entry->line,
                                  "%s: line %u: %s changes the layout of id %u, which the model of "
                                  "the VxWorks %u kernel reads: keep its time stamp and the number "
                                  "and types of its arguments, and change only names",
                                  entry->file, entry->line, entry->symbol, id, target->major);
            }
        }
    }
    return true;
}
