#include "index/calls.h"

#include "index/objects.h"

EbCallWalk *
EbCallWalkCreate(const EbBase *base)
{
    EbCallWalk *walk = EbAllocateZeroed(base->engine, 1, sizeof *walk);
    if (walk) {
        walk->base = base;
        walk->functions.arena.engine = base->engine;
        walk->text.engine = base->engine;
    }
    return walk;
}

void
EbCallWalkDestroy(EbCallWalk *walk)
{
    if (walk) {
        EbNamesFree(&walk->functions);
        EbBufferFree(&walk->text);
        EbFree(walk->base->engine, walk->stack.items);
        EbFree(walk->base->engine, walk);
    }
}

void
EbCallWalkBegin(EbCallWalk *walk, uint32_t context)
{
    walk->context = context;
    walk->place = walk->next = walk->count = 0;
    walk->stack.count = walk->depthAfter = 0;
    walk->hasLeft = false;
}

bool
EbAppendSymbolic(EbBuffer *text, const EbBase *base, const EbEvent *event, uint32_t parameter)
{
    const EbType *type = base->types.items[event->type];
    const EbSource *source = type->source;
    const EbValue value = EbParameterValue(type, event->locator, parameter);
    if (!EbIsInteger(&value)) {
        EbAppendValue(text, &value);
        return true;
    }
    const char *label = EbObjectLabel(base, EbObjectFor(base, event->context, value.natural));
    EbAppendString(text, label ? label : "");
    return label || (source->methods->nameAddress &&
                     source->methods->nameAddress(source, event->locator, value.natural, text));
}

void
EbAppendNameOrAddress(EbBuffer *text, const EbBase *base, const EbEvent *event, uint32_t parameter)
{
    if (!EbAppendSymbolic(text, base, event, parameter)) {
        EbValue address =
            EbParameterValue(base->types.items[event->type], event->locator, parameter);
        address.kind = EB_VALUE_BITS;
        EbAppendValue(text, &address);
    }
}

void
EbAppendFunction(EbBuffer *text, const EbBase *base, EbRow entry)
{
    const EbEvent event = EbEventAt(base, entry);
    EbAppendNameOrAddress(text, base, &event, base->types.items[event.type]->role.function);
}

static uint32_t
NumberFunction(EbCallWalk *walk, uint32_t parameter)
{
    EbBufferClear(&walk->text);
    EbAppendNameOrAddress(&walk->text, walk->base, &walk->latest, parameter);
    const EbName *name =
        EbBufferText(&walk->text) ? EbNamesAdd(&walk->functions, walk->text.bytes) : NULL;
    walk->hasFailed |= !name;
    return name ? (uint32_t)(name - walk->functions.entries.items) : EB_NONE;
}

static struct EbKnownFunction
KeyOf(const EbCallWalk *walk, const EbType *type)
{
    const uint64_t locator = walk->latest.locator;
    if (type->role.siteMask != 0) {
        const uint64_t site = EbLoad((const uint8_t *)(uintptr_t)locator, sizeof site, false);
        return (struct EbKnownFunction){site & type->role.siteMask, (uintptr_t)type->source, 0};
    }
    const EbValue value = EbParameterValue(type, locator, type->role.function);
    return value.kind == EB_VALUE_TEXT
               ? (struct EbKnownFunction){(uintptr_t)value.bytes, value.length + 1, 0}
               : (struct EbKnownFunction){value.natural, ~(uintptr_t)walk->context, 0};
}

/* Looking up a name is slow, so a cache is keyed by call site, function address or name pointer. */
static inline uint32_t
FunctionOf(EbCallWalk *walk, const EbType *type)
{
    const struct EbKnownFunction wanted = KeyOf(walk, type);
    struct EbKnownFunction *known = &walk->known[wanted.key * UINT64_C(0x9e3779b97f4a7c15) >> 50];
    if (EB_RARELY(known->key != wanted.key || known->scope != wanted.scope)) {
        *known = wanted;
        known->function = NumberFunction(walk, type->role.function);
    }
    return known->function;
}

static bool
Refill(EbCallWalk *walk)
{
    const EbColumns *columns = &walk->base->columns;
    const EbRowList *rows = &EbContextOf(walk->base, walk->context)->rows;
    const size_t left = EbRowListCount(rows) - walk->place;
    if (left > 0 && !EbPoll(walk->base->engine, walk->place, EbRowListCount(rows))) {
        walk->hasFailed = true;
        return false;
    }
    walk->next = 0;
    walk->count = left < EB_BLOCK_ROWS ? left : EB_BLOCK_ROWS;
    EbRowListCopy(rows, walk->place, walk->count, walk->rows);
    walk->place += walk->count;
    EbColumnsGather(columns, EB_COLUMN_TIME, walk->rows, walk->count, walk->times);
    EbColumnsGather(columns, EB_COLUMN_LOCATOR, walk->rows, walk->count, walk->locators);
    EbColumnsGather(columns, EB_COLUMN_TYPE, walk->rows, walk->count, walk->types);
    return walk->count > 0;
}

/* An exit that names its function also ends any deeper calls, which a longjmp has abandoned. */
static size_t
DepthAfterExit(EbCallWalk *walk, const EbType *type)
{
    const size_t depth = walk->stack.count;
    if (type->role.function == EB_NONE) {
        return depth - (depth > 0);
    }
    const uint32_t function = FunctionOf(walk, type);
    for (size_t i = depth; i-- > 0;) {
        if (walk->stack.items[i].function == function) {
            return i;
        }
    }
    return depth;
}

static bool
Enter(EbCallWalk *walk, const EbType *type, EbEvent event, EbRow row)
{
    const uint32_t function = FunctionOf(walk, type);
    walk->hasFailed |= !EB_RESERVE(walk->base->engine, &walk->stack, 1);
    if (walk->hasFailed) {
        return false;
    }
    walk->stack.items[walk->stack.count++] = (EbFrame){event, row, function, EB_NONE, 0};
    walk->depthAfter = walk->stack.count;
    return true;
}

EbCallStep
EbCallWalkStep(EbCallWalk *walk)
{
    if (walk->hasLeft && --walk->stack.count > 0) {
        EbFrame *caller = EbTopFrame(walk);
        caller->inCallees += walk->latest.time - caller[1].entry.time;
    }
    walk->hasLeft = false;
    while (walk->stack.count == walk->depthAfter && !walk->hasFailed) {
        if (EB_RARELY(walk->next == walk->count) && !Refill(walk)) {
            walk->depthAfter = 0;
            walk->exitRow = EB_NONE;
            break;
        }
        const size_t i = walk->next++;
        const EbType *type = walk->base->types.items[walk->types[i]];
        if (!(EB_CALL_OPERATIONS >> type->role.operation & 1)) {
            continue;
        }
        const EbEvent event = {(EbTime)walk->times[i], walk->locators[i], walk->context,
                               (uint32_t)walk->types[i], 0};
        walk->latest = event;
        if (type->role.operation != EB_FUNCTION_EXIT) {
            return Enter(walk, type, event, walk->rows[i]) ? EB_WALK_ENTERED : EB_WALK_ENDED;
        }
        walk->exitRow = walk->rows[i];
        walk->depthAfter = DepthAfterExit(walk, type);
    }
    walk->hasLeft = walk->stack.count > 0 && !walk->hasFailed;
    return walk->hasLeft ? EB_WALK_LEFT : EB_WALK_ENDED;
}

bool
EbHasCalls(const EbBase *base, const bool *contexts)
{
    for (size_t i = 0; i < base->types.count; i++) {
        if (EbIsEntry(base->types.items[i]) &&
            EbIsPartAmong(base, EbPartOfType(base, i), contexts)) {
            return true;
        }
    }
    return false;
}

bool
EbRequireCalls(const EbBase *base, const bool *contexts, const char *asker)
{
    /* If the log has no events at all, the reader's last warning gives the better reason. */
    const size_t warningCount = EbBaseCount(base) == 0 ? base->info.warnings.count : 0;
    const char *why = warningCount > 0 ? base->info.warnings.items[warningCount - 1]
                                       : "build the program with -finstrument-functions, and run "
                                         "it under \"eventbase record\"";
    return EbHasCalls(base, contexts) ||
           EB_FAIL(base->engine, EB_ERROR_UNLOGGED, "calls", NULL,
                   "%s needs function entries, but this log has none: %s", asker, why);
}

void
EbRecognizeCall(const EbType *type, EbRole *role)
{
    const uint32_t function = EbFindParameter(type, "function");
    const uint32_t caller = EbFindParameter(type, "caller");
    const bool isEntry = strcmp(type->name, "enter") == 0;
    role->caller = caller != EB_NONE ? caller : EbFindParameter(type, "call_site");
    if (function != EB_NONE && (isEntry || strcmp(type->name, "exit") == 0)) {
        role->operation = isEntry ? EB_FUNCTION_ENTRY : EB_FUNCTION_EXIT;
        role->function = function;
    }
}
