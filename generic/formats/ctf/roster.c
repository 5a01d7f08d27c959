#include "formats/ctf/scheduler.h"

/* Frees the name. */
static uint32_t
Add(EbCtfScheduler *scheduler, EbContext model, EbBuffer *name)
{
    EbBase *base = scheduler->base;
    const bool isOfCpu = model.kind != EB_TASK && model.cpu != EB_NONE;
    if (isOfCpu && scheduler->isSmp) {
        const EbValue cpu = EbUnsignedValue(model.cpu);
        EbAppendString(name, ".cpu");
        EbAppendValue(name, &cpu);
    }
    model.cpu = isOfCpu ? model.cpu : 0;
    model.priority = EB_NO_PRIORITY;
    const EbCtfActivity activity = {.waits = isOfCpu ? 0 : EB_STATE_UNKNOWN,
                                    .shown = EB_NONE,
                                    .cpu = EB_NONE,
                                    .priority = EB_NO_PRIORITY};
    const uint32_t context =
        EbBufferText(name) && EB_PUSH(base->engine, &scheduler->activities, activity)
            ? EbContextsAdd(&base->contexts, &model, name->bytes, name->length)
            : EB_NONE;
    EbBufferFree(name);
    scheduler->hasFailed |= context == EB_NONE;
    return context;
}

uint32_t
EbCtfAddTask(EbCtfScheduler *scheduler, uint64_t key, uint64_t id)
{
    EbEngine *engine = scheduler->base->engine;
    EbBuffer name = {.engine = engine};
    const EbValue number = EbUnsignedValue(id);
    EbAppendString(&name, "task-");
    EbAppendValue(&name, &number);
    const uint32_t task =
        Add(scheduler, (EbContext){.kind = EB_TASK, .hasId = true, .id = id}, &name);
    scheduler->hasFailed |= task != EB_NONE && !EbMapPut(engine, &scheduler->tasks, key, task);
    return task;
}

uint32_t
EbCtfAddStreamContext(EbCtfScheduler *scheduler, const EbCtfStream *stream)
{
    EbBuffer name = {.engine = scheduler->base->engine};
    const char *slash = strrchr(stream->name, '/');
    EbAppendString(&name, slash ? slash + 1 : stream->name);
    return Add(scheduler, (EbContext){.kind = EB_UNKNOWN, .cpu = EB_NONE}, &name);
}

uint32_t
EbCtfAddCpuContext(EbCtfScheduler *scheduler, EbContextKind kind, uint32_t cpu)
{
    EbBuffer name = {.engine = scheduler->base->engine};
    EbAppendString(&name, EbContextKindName(kind));
    return Add(scheduler, (EbContext){.kind = kind, .cpu = cpu}, &name);
}

static size_t
LengthToNul(const uint8_t *bytes, size_t length)
{
    const uint8_t *nul = length > 0 ? memchr(bytes, 0, length) : NULL;
    return nul ? (size_t)(nul - bytes) : length;
}

uint32_t
EbCtfAddInterrupt(EbCtfScheduler *scheduler, const EbCtfRule *rule, const EbCtfCursor *cursor,
                  uint64_t number)
{
    EbBuffer name = {.engine = scheduler->base->engine};
    const char *prefix = rule->operands[CTF_KEY_PREFIX].text;
    const EbValue digits = EbUnsignedValue(number);
    EbAppendString(&name, prefix ? prefix : "INT");
    EbAppendValue(&name, &digits);
    if (EbCtfHas(rule, CTF_KEY_NAME)) {
        const EbValue text = EbCtfText(rule, CTF_KEY_NAME, cursor);
        const size_t length = LengthToNul(text.bytes, text.length);
        EbAppend(&name, "-", length > 0);
        EbAppend(&name, text.bytes, length);
    }
    const EbContext model = {
        .kind = EB_INTERRUPT, .hasId = true, .id = number, .cpu = scheduler->cpu};
    return Add(scheduler, model, &name);
}

/* 0 if it has none. Zephyr logs "unknown" for that. */
static size_t
NameLength(EbCtfName name)
{
    const size_t length = LengthToNul(name.bytes, name.length);
    return length == strlen("unknown") && memcmp(name.bytes, "unknown", length) == 0 ? 0 : length;
}

bool
EbCtfIsIdleName(EbCtfName name, bool isSeenToIdle)
{
    size_t at = 0;
    while (at < name.length && at < strlen("idle") &&
           (name.bytes[at] | ('a' - 'A')) == "idle"[at]) {
        at++;
    }
    if (at < strlen("idle")) {
        return isSeenToIdle && NameLength(name) == 0;
    }
    const size_t length = NameLength(name);
    at += at + 1 < length && name.bytes[at] == ' ';
    while (at < length && name.bytes[at] >= '0' && name.bytes[at] <= '9') {
        at++;
    }
    return isSeenToIdle || at == length;
}

bool
EbCtfNameTasks(EbCtfScheduler *scheduler)
{
    for (uint32_t i = 0; i < scheduler->activities.count; i++) {
        const EbCtfName name = scheduler->activities.items[i].name;
        const size_t length = NameLength(name);
        if (length > 0 &&
            !EbContextsRename(&scheduler->base->contexts, i, (const char *)name.bytes, length)) {
            return false;
        }
    }
    return true;
}
