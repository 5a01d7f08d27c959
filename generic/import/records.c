#include "import/records.h"

#include <inttypes.h>
#include <stdio.h>

#include "import/maps/files.h"
#include "import/maps/model.h"
#include "import/recordtypes.h"
#include "import/sorter.h"
#include "import/threads.h"
#include "store/caveats.h"
#include "store/gaps.h"

enum { MOST_WARNINGS = 10, EVENTS_PER_POLL = 1 << 18 };

/* A loss goes through the sorter with this type, and with its index in `losses` as its locator. */
#define LOSS EB_NONE

struct EbRecords {
    EbImport *import;
    EbBase *base;
    EbRecordSource *source;
    EbRuleSet rules;
    EbSorter sorter;
    EbThreadTable threads;
    const char *os;         /* as the target gives it, or NULL */
    EB_ARRAY(EbGap) losses; /* by the target's clock; those that are not gaps of the base yet */
    bool hasBegun;
    EbTime settled;          /* see EbSettleUpTo */
    uint32_t addedWhenTaken; /* the sorter's count when events were last taken from it */
    uint64_t lateCount;      /* of the records that came after their time was settled */
    uint64_t damageCount;
    const char *lastDamage; /* among the warnings */
    EbSlot slots[EB_MAX_FIELDS];
    EbMapped model;
};

EbRecords *
EbRecordsCreate(EbImport *import)
{
    EbBase *base = import->base;
    EbRecords *records = EbAllocateZeroed(base->engine, 1, sizeof *records);
    if (!records) {
        return NULL;
    }
    records->import = import;
    records->base = base;
    records->sorter.engine = records->threads.names.arena.engine = base->engine;
    records->source = EbRecordSourceCreate(base->engine);
    EbMappedInit(&records->model, base, (EbMappedSource *)records->source);
    if (!records->source || !EbBaseAddSource(base, &records->source->mapped.source)) {
        EbRecordsDestroy(records);
        return NULL;
    }
    records->rules.arena = &records->source->mapped.arena;
    records->model.namesAtOnce = import->format->abilities & EB_CAN_GROW;
    return records;
}

void
EbRecordsDestroy(EbRecords *records)
{
    if (records) {
        EbEngine *engine = records->base->engine;
        EbMappedFree(&records->model);
        EbSorterFree(&records->sorter);
        EbThreadTableFree(&records->threads);
        EbRuleSetFree(engine, &records->rules);
        EbFree(engine, records->losses.items);
        EbSourceRelease((EbSource *)records->source);
        EbFree(engine, records);
    }
}

EbBytes *
EbRecordsBytes(EbRecords *records)
{
    return &records->source->bytes;
}

EbArena *
EbRecordsArena(EbRecords *records)
{
    return &records->source->mapped.arena;
}

bool
EbRecordsKeep(EbRecords *records, void *block)
{
    EbEngine *engine = records->base->engine;
    if (!EB_PUSH(engine, &records->source->blocks, block)) {
        EbFree(engine, block);
        return false;
    }
    return true;
}

bool
EbSetTarget(EbRecords *records, EbTarget target)
{
    EbLogInfo *info = &records->base->info;
    info->os = "unknown";
    info->cpus = target.cpus;
    info->clock = EB_CLOCK_TIMER;
    info->frequency = target.frequency;
    info->isBigEndian = records->source->isBigEndian = target.isBigEndian;
    records->model.scheduler.isSmp = target.cpus > 1;
    records->rules.system = target.system;
    records->os = target.os ? EbKeepPrintable(records->rules.arena, "", target.os) : NULL;
    return (records->os || !target.os) && EbReadMaps(records->import, NULL, &records->rules);
}

uint32_t
EbDeclareType(EbRecords *records, uint64_t id, const char *name, const char *className,
              const EbFieldSpec *fields, size_t count)
{
    return EbAddRecordType(records->source, &records->rules, id, name, className, fields, count)
               ? (uint32_t)records->source->types.count - 1
               : EB_NONE;
}

static bool
AddCpuStreams(EbRecords *records)
{
    const bool isScheduled = records->rules.actions & (EB_SWITCHING | EB_ACTION(INTERRUPT));
    for (uint32_t cpu = 0; cpu < records->base->info.cpus; cpu++) {
        char name[EB_NUMBER_SPACE];
        snprintf(name, sizeof name, "cpu%" PRIu32, cpu);
        const EbMappedStream stream = {EbKeepPrintable(records->rules.arena, "", name), isScheduled,
                                       .isOfOneCpu = true};
        if (!stream.name || !EbAddStream(&records->model, stream)) {
            return false;
        }
    }
    return true;
}

/* Runs before the first record or warning, when the types have been declared. */
static bool
Begin(EbRecords *records)
{
    EbBase *base = records->base;
    const EbRuleSet *rules = &records->rules;
    records->hasBegun = true;
    for (size_t i = records->source->types.count; i-- > 0;) {
        const EbRule *system =
            EbRuleFor(&records->source->types.items[i]->mapped.rules, EB_DO_SYSTEM);
        base->info.os = system ? system->operands[EB_KEY_NAME].text : base->info.os;
    }
    base->info.os = records->os ? records->os : base->info.os;
    base->info.level = EbLevelOfActions(rules->actions);
    EbBeginRules(&records->model, rules);
    return EbCheckRulesUsed(rules, base) && AddCpuStreams(records) &&
           (!records->import->path || EbUseSecondThread(&records->model, records->import->total)) &&
           (!(rules->actions & (EB_ACTION(TIME) | EB_ACTION(CPU))) ||
            EbBaseWarn(base, "the actions time and cpu do not apply to %s, and are ignored",
                       records->import->format->noun));
}

static bool
Add(EbRecords *records, uint32_t cpu, EbTime time, uint32_t type, uint64_t locator)
{
    if (EB_RARELY(!records->hasBegun) && !Begin(records)) {
        return false;
    }
    if (EB_RARELY(time < records->settled)) {
        records->lateCount++;
        time = records->settled;
    }
    return EbSorterAdd(&records->sorter, cpu, time, type, locator);
}

bool
EbAddInPlace(EbRecords *records, uint32_t cpu, EbTime time, uint32_t type, const uint8_t *fields)
{
    return Add(records, cpu, time, type, (uintptr_t)fields);
}

bool
EbAddDecoded(EbRecords *records, uint32_t cpu, EbTime time, uint32_t type, const EbValue *values)
{
    const uint8_t *fields =
        EbEncodeRecord(records->source, records->source->types.items[type], values);
    return fields && Add(records, cpu, time, type, (uintptr_t)fields);
}

bool
EbDescribeThread(EbRecords *records, uint64_t id, const char *name, size_t length, uint64_t process)
{
    return EbNoteThread(&records->threads, id, name, length, process);
}

bool
EbAddLoss(EbRecords *records, uint32_t cpu, EbTime from, EbTime to, const char *cause)
{
    const EbGap loss = {cpu, from, to, .cause = cause};
    return EB_PUSH(records->base->engine, &records->losses, loss) &&
           Add(records, cpu, from > records->settled ? from : records->settled, LOSS, 0);
}

bool
EbWarnOfDamage(EbRecords *records, uint64_t offset, const char *format, ...)
{
    EbBase *base = records->base;
    if (!records->hasBegun && !Begin(records)) {
        return false;
    }
    if (++records->damageCount > MOST_WARNINGS) {
        return true;
    }
    char text[EB_MESSAGE_SPACE];
    va_list arguments;
    va_start(arguments, format);
    EbFormatMessage(text, format, arguments);
    va_end(arguments);
    base->info.isComplete = false;
    base->info.damageOffset = offset;
    if (!EbBaseWarn(base, "%s", text)) {
        return false;
    }
    records->lastDamage = base->info.warnings.items[base->info.warnings.count - 1];
    return true;
}

static bool
TraceAllCpus(EbRecords *records, const EbMappedEvent *first)
{
    for (uint32_t cpu = 0; cpu < records->base->info.cpus; cpu++) {
        const EbMappedEvent start = {first->time, first->locator, .noticeCpu = cpu,
                                     .kind = EB_CPU_IS_TRACED};
        if (records->model.streams.items[cpu].isScheduled &&
            !EbApplyRules(&records->model, &start, NULL)) {
            return false;
        }
    }
    return true;
}

static inline bool
TakeEvent(EbRecords *records, const EbQueuedEvent *queued, uint32_t cpu)
{
    EbLogInfo *info = &records->base->info;
    if (EB_RARELY(queued->type == LOSS)) {
        const EbMappedEvent loss = {.noticeCpu = cpu, .cpu = (uint16_t)cpu, .kind = EB_CPU_IS_LOST};
        return EbApplyRules(&records->model, &loss, NULL);
    }
    if (EB_RARELY(!info->hasOrigin)) {
        info->hasOrigin = true;
        info->origin = queued->time;
    }
    EbRecordType *type = records->source->types.items[queued->type];
    EbMappedEvent event = {queued->time - info->origin, queued->locator, &type->mapped,
                           .stream = cpu, .cpu = (uint16_t)cpu};
    EbFillNeededSlots(type, event.locator, records->slots);
    if (EB_RARELY(type->mapped.rules.hasGuards)) {
        event.type = EbVariantOf(&records->source->mapped, event.type, records->slots);
    }
    return event.type && (info->records++ > 0 || TraceAllCpus(records, &event)) &&
           EbApplyRules(&records->model, &event, records->slots);
}

static bool
TakeSettled(EbRecords *records)
{
    const EbImport *import = records->import;
    records->addedWhenTaken = records->sorter.added;
    bool isGood = EbSorterPrepare(&records->sorter);
    EbQueuedEvent event;
    for (uint32_t cpu, count = 1;
         isGood && EbSorterTake(&records->sorter, records->settled, &event, &cpu); count++) {
        isGood = TakeEvent(records, &event, cpu) &&
                 (count % EVENTS_PER_POLL != 0 || !import->path ||
                  EbPoll(records->base->engine, import->done, import->total));
    }
    return isGood;
}

bool
EbAddInOrder(EbRecords *records, uint32_t cpu, EbTime time, uint32_t type, const uint8_t *fields)
{
    if (EB_RARELY(!records->hasBegun || time < records->settled)) {
        return Add(records, cpu, time, type, (uintptr_t)fields) && EbSettleUpTo(records, time);
    }
    records->settled = time;
    if (EB_RARELY(records->sorter.added != records->addedWhenTaken ||
                  records->sorter.heap.count > 0) &&
        !TakeSettled(records)) {
        return false;
    }
    const EbQueuedEvent event = {time, (uintptr_t)fields, type, 0};
    return TakeEvent(records, &event, cpu);
}

/* A format may call this for every record, so events are taken only once there is a batch. */
bool
EbSettleUpTo(EbRecords *records, EbTime time)
{
    records->settled = time > records->settled ? time : records->settled;
    return records->sorter.added - records->addedWhenTaken < EB_BLOCK_ROWS || TakeSettled(records);
}

/* The first event sets the origin, and so a loss can become a gap only after that event. */
static bool
ListGaps(EbRecords *records)
{
    EbLogInfo *info = &records->base->info;
    for (size_t i = 0; i < records->losses.count; i++) {
        EbGap gap = records->losses.items[i];
        gap.from = gap.from > info->origin ? gap.from - info->origin : 0;
        gap.to = gap.to > info->origin ? gap.to - info->origin : 0;
        if (!EB_PUSH(records->base->engine, &info->gaps, gap)) {
            return false;
        }
    }
    records->losses.count = 0;
    return true;
}

bool
EbRecordsPublish(EbRecords *records)
{
    const bool isLive = !records->import->path;
    if (!isLive) {
        return true;
    }
    bool isGood = TakeSettled(records) && EbPublishRules(&records->model) &&
                  EbApplyThreadTable(&records->threads, &records->model);
    if (isGood && records->losses.count > 0 && records->base->info.hasOrigin) {
        isGood = ListGaps(records);
        EbSortGaps(records->base);
    }
    return isGood;
}

/* The last warning of an incomplete log must say why it is incomplete, as -strict quotes it. */
static bool
EndWithDamage(const EbRecords *records)
{
    EbBase *base = records->base;
    if (records->damageCount > MOST_WARNINGS) {
        return EbBaseWarn(base, "in all, the log is damaged in %" PRIu64 " places",
                          records->damageCount);
    }
    const char **warnings = base->info.warnings.items;
    for (size_t i = 1; i < base->info.warnings.count; i++) {
        if (warnings[i - 1] == records->lastDamage) {
            warnings[i - 1] = warnings[i];
            warnings[i] = records->lastDamage;
        }
    }
    return true;
}

bool
EbRecordsFinish(EbRecords *records)
{
    EbBase *base = records->base;
    records->settled = INT64_MAX;
    if ((!records->hasBegun && !Begin(records)) || !TakeSettled(records) ||
        !EbEndRules(&records->model) || !EbApplyThreadTable(&records->threads, &records->model) ||
        !ListGaps(records)) {
        return false;
    }
    for (size_t i = 0; i < base->info.gaps.count; i++) {
        EbGap *gap = &base->info.gaps.items[i];
        gap->from = gap->from < EbBaseEnd(base) ? gap->from : EbBaseEnd(base);
        gap->to = gap->to < EbBaseEnd(base) ? gap->to : EbBaseEnd(base);
    }
    EbSortGaps(base);
    return (records->lateCount == 0 ||
            EbBaseDoubt(base, EB_CAVEAT_CLOCK, 0, EB_FOREVER,
                        "%" PRIu64 " of the records are stamped earlier than those before them "
                        "allow, and are shown later than their stamps",
                        records->lateCount)) &&
           EndWithDamage(records);
}
