#include "formats/wvr/recover/plausible.h"

enum {
    /*
     * Points of evidence that a run of records is true. Random bytes give strong evidence once in a
     * hundred at most.
     */
    WEAK = 1,
    STRONG = 3,
    ENOUGH = 8 * STRONG,
    ENOUGH_TO_A_TRUE_END = 2 * STRONG,
    ENOUGH_IN_DATA = 24 * STRONG,
    ENOUGH_LEAPS = 16, /* for a target that has become slow */

    /* These bound the work at each byte. */
    MOST_RUN_RECORDS = 96,
    MOST_RUN_RECORD_BYTES = 1024,

    MOST_LOST_CPUS = 32,
    LONGEST_USUAL_RECORD = 256,
    EVENTS_TO_KNOW_A_LOG = 100 /* from then on, a new id is a little suspect */
};

typedef struct EbWvrKind {
    const EbDefinition *layout; /* or NULL */
    uint16_t size;              /* as in a shape */
    uint16_t cpu;               /* the only CPU that has had this id, or else EB_MAX_CPUS */
    uint8_t action;
    bool isLookedUp;
    bool hasOccurred; /* after the header */
} Kind;

bool
EbWvrPlausibilityInit(EbWvrPlausibility *plausibility, EbEngine *engine, const EbWvrSource *source)
{
    plausibility->source = source;
    plausibility->isInHeader = true;
    plausibility->period = UINT64_C(1) << 32;
    plausibility->kinds = EbAllocateZeroed(engine, UINT16_MAX + 1, sizeof *plausibility->kinds);
    return plausibility->kinds != NULL;
}

static const Kind *
KindOf(const EbWvrPlausibility *plausibility, uint16_t id)
{
    Kind *kind = &plausibility->kinds[id];
    if (EB_RARELY(!kind->isLookedUp)) {
        kind->isLookedUp = true;
        kind->layout = EbFindLayout(&plausibility->source->definitions, id);
        if (kind->layout) {
            const EbWvrType type = {.type.id = id, .layout = kind->layout};
            const EbWvrShape shape = EbWvrShapeOf(&plausibility->source->target, &type);
            kind->size = shape.size;
            kind->action = shape.action;
        }
    }
    return kind;
}

static bool
IsText(EbValue value)
{
    if (value.kind != EB_VALUE_TEXT || value.length > LONGEST_USUAL_RECORD) {
        return false;
    }
    value = EbWvrUpToNul(value);
    for (size_t i = 0; i < value.length; i++) {
        if (value.bytes[i] < ' ') {
            return false;
        }
    }
    return value.length > 0;
}

static bool
IsAllZeros(const uint8_t *bytes, size_t size)
{
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static void
PassFields(const EbWvrPlausibility *plausibility, const EbDefinition *layout, size_t left,
           EbWvrPeek *record)
{
    const size_t head = layout->isStamped ? WVR_HEAD_SIZE : WVR_ID_SIZE;
    EbWvrWalk walk = {&plausibility->source->target, record->start + head, left - head, {0}};
    const EbWvrFit fit = left < head ? WVR_CUT : EbWvrPass(&walk, layout, layout->argumentCount);
    record->size = fit == WVR_CUT ? left : (size_t)(walk.at - record->start);
    if (fit != WVR_FITS) {
        record->fault = fit == WVR_CUT ? WVR_FAULT_CUT : WVR_FAULT_LENGTH;
    } else if (record->id == WVR_BEGIN && IsAllZeros(record->start, record->size)) {
        record->fault = WVR_FAULT_ZEROS;
    } else {
        record->endsInText = record->id < WVR_FIRST_EVENT && IsText(walk.value);
    }
}

static void
CheckControl(const EbWvrPlausibility *plausibility, EbWvrPeek *record)
{
    const EbWvrTarget *target = &plausibility->source->target;
    const uint8_t *fields = record->start + WVR_ID_SIZE;
    if (record->action == WVR_DO_SET_CPU) {
        record->cpu = EbLoad16(fields, target->isBigEndian);
        const bool isFree = plausibility->mayLackCpus ? record->cpu < MOST_LOST_CPUS
                                                      : plausibility->eventCount == 0;
        if (record->cpu >= EB_MAX_CPUS || !(isFree || plausibility->hasCpu[record->cpu])) {
            record->fault = WVR_FAULT_CPU;
        }
    } else if (record->id == WVR_CONFIG && !plausibility->isInHeader) {
        const uint32_t revision = EbLoad32(fields, target->isBigEndian);
        if (EbWvrMajorOf(revision) != 0) {
            record->fault =
                revision == target->revision ? WVR_FAULT_NEXT_LOG : WVR_FAULT_OTHER_TARGET;
        }
    }
}

EbWvrPeek
EbWvrPeekAt(const EbWvrPlausibility *plausibility, const uint8_t *start, size_t left)
{
    const bool isBigEndian = plausibility->source->target.isBigEndian;
    const uint16_t id = EbLoad16(start, isBigEndian);
    const Kind *kind = KindOf(plausibility, id);
    EbWvrPeek record = {.start = start,
                        .id = id,
                        .size = kind->size,
                        .action = (EbWvrAction)kind->action,
                        .isStamped = kind->layout && kind->layout->isStamped,
                        .stamp = EbLoad32(start + WVR_ID_SIZE, isBigEndian),
                        .cpu = EB_NONE};
    if (left < (kind->layout ? WVR_ID_SIZE : WVR_HEAD_SIZE) || left < kind->size) {
        record.fault = WVR_FAULT_CUT;
        record.size = left;
    } else if (!kind->layout) {
        record.fault = WVR_FAULT_ID;
    } else if (kind->size == 0) {
        PassFields(plausibility, kind->layout, left, &record);
    }
    if (id < WVR_FIRST_EVENT && !record.fault) {
        CheckControl(plausibility, &record);
    }
    return record;
}

/* The timer's counts between two stamps, if it has restarted at most once. */
static uint64_t
Step(const EbWvrPlausibility *plausibility, uint32_t from, uint32_t to)
{
    return to >= from ? to - from
                      : plausibility->period + to - (from < plausibility->period ? from : to);
}

/* A counter may be read a moment after it was due to restart. */
static bool
IsInPeriod(const EbWvrPlausibility *plausibility, uint32_t stamp)
{
    return stamp <= plausibility->period + plausibility->period / 8;
}

static bool
Follows(const EbWvrPlausibility *plausibility, uint32_t from, uint32_t to)
{
    const uint64_t longest = 4 * plausibility->longStep + plausibility->frequency / 16 + 64;
    return IsInPeriod(plausibility, to) && Step(plausibility, from, to) <= longest;
}

static bool
IsFamiliar(const EbWvrPlausibility *plausibility, const EbWvrPeek *record)
{
    if (record->action == WVR_DO_NAME_TASK) {
        return record->endsInText;
    }
    return record->cpu != EB_NONE || plausibility->kinds[record->id].hasOccurred ||
           (plausibility->isInHeader && record->endsInText);
}

static bool
IsUsual(const EbWvrPlausibility *plausibility, const EbWvrPeek *record, uint32_t stamp)
{
    if (record->size > LONGEST_USUAL_RECORD && !plausibility->kinds[record->id].hasOccurred) {
        return false;
    }
    if (record->isStamped && plausibility->hasStamp) {
        const bool follows = Follows(plausibility, stamp, record->stamp);
        /* Records that are read out of step must not vouch for each other. */
        return IsFamiliar(plausibility, record)
                   ? follows || (record->stamp > stamp && IsInPeriod(plausibility, record->stamp))
                   : follows && plausibility->wasUsual;
    }
    if (record->isStamped) {
        return IsInPeriod(plausibility, record->stamp);
    }
    return plausibility->isInHeader ? record->id < WVR_FIRST_EVENT
                                    : IsFamiliar(plausibility, record);
}

bool
EbWvrIsUndefined(const EbWvrPlausibility *plausibility, const EbWvrPeek *record, uint32_t stamp)
{
    /* Where the period is short, any small number would follow. */
    const bool isSoon = record->stamp >= stamp &&
                        record->stamp - stamp <= plausibility->period / 16 &&
                        Follows(plausibility, stamp, record->stamp);
    return record->fault == WVR_FAULT_ID && (isSoon || plausibility->kinds[record->id].hasOccurred);
}

uint32_t
EbWvrHomeOf(const EbWvrPlausibility *plausibility, const EbWvrPeek *record)
{
    const Kind *kind = &plausibility->kinds[record->id];
    const bool isBound = record->action == WVR_DO_ENTER || record->action == WVR_DO_TICK;
    return isBound && kind->hasOccurred && kind->cpu < EB_MAX_CPUS ? kind->cpu : EB_NONE;
}

static bool
LearnTimer(EbWvrPlausibility *plausibility, const uint8_t *fields)
{
    const bool isBigEndian = plausibility->source->target.isBigEndian;
    const uint64_t frequency = EbLoad32(fields, isBigEndian);
    const uint64_t period = EbWvrPeriod(EbLoad32(fields + 4, isBigEndian));
    if (plausibility->eventCount > 0) {
        return frequency == plausibility->frequency && period == plausibility->period;
    }
    plausibility->frequency = frequency;
    plausibility->period = period;
    return true;
}

static bool
LearnHeader(EbWvrPlausibility *plausibility, const EbWvrPeek *record)
{
    const EbWvrTarget *target = &plausibility->source->target;
    const uint8_t *fields = record->start + WVR_ID_SIZE;
    if (target->major == 5) {
        return record->id != WVR_CONFIG || LearnTimer(plausibility, fields + 4);
    }
    const uint16_t cpu = EbLoad16(fields, target->isBigEndian);
    if (record->id == WVR_IDLE_INFO && plausibility->eventCount == 0 && cpu < EB_MAX_CPUS) {
        plausibility->cpuCount += !plausibility->hasCpu[cpu];
        plausibility->hasCpu[cpu] = true;
    }
    return record->id != WVR_TIMESTAMP_CONFIG || LearnTimer(plausibility, fields);
}

bool
EbWvrLearn(EbWvrPlausibility *plausibility, const EbWvrPeek *record, uint32_t stamp, uint32_t cpu)
{
    plausibility->wasUsual = IsUsual(plausibility, record, stamp);
    if (record->isStamped) {
        const uint64_t step = plausibility->hasStamp ? Step(plausibility, stamp, record->stamp) : 0;
        plausibility->heldStep = step > plausibility->heldStep ? step : plausibility->heldStep;
        plausibility->hasStamp = true;
    }
    if (plausibility->isInHeader && record->id < WVR_FIRST_EVENT) {
        return LearnHeader(plausibility, record);
    }
    Kind *kind = &plausibility->kinds[record->id];
    kind->cpu = !kind->hasOccurred || kind->cpu == cpu ? (uint16_t)cpu : EB_MAX_CPUS;
    kind->hasOccurred |= !record->isStamped || plausibility->wasUsual ||
                         plausibility->eventCount < EVENTS_TO_KNOW_A_LOG;
    if (!record->fault) {
        plausibility->isInHeader = false;
        plausibility->eventCount++;
    }
    return true;
}

void
EbWvrTrust(EbWvrPlausibility *plausibility, uint32_t stamp)
{
    /* The longest step fades, so that one wrong stamp does not make every later step look usual. */
    const uint64_t faded = plausibility->longStep - plausibility->longStep / 64;
    plausibility->longStep = plausibility->heldStep > faded ? plausibility->heldStep : faded;
    plausibility->heldStep = 0;
    plausibility->stamp = stamp;
}

typedef struct Run {
    const EbWvrPlausibility *plausibility;
    const uint8_t *start;
    const uint8_t *trusted; /* the first record that later records confirm */
    EbWvrSetting setting;
    unsigned evidence; /* since the latest leap */
    unsigned leaps;    /* stamps that rise by more than is usual */
    bool hasStamp;
    uint32_t stamp; /* the latest, or else the last before the run */
    uint16_t stampedId;
} Run;

static bool
WeighStamp(Run *run, const EbWvrPeek *record, bool isNovel)
{
    const EbWvrPlausibility *plausibility = run->plausibility;
    if (!IsInPeriod(plausibility, record->stamp)) {
        return false;
    }
    if (Follows(plausibility, run->stamp, record->stamp)) {
        /* Memory that is filled with a pattern decodes as one record over and over. */
        const bool isRepeat = record->stamp == run->stamp && record->id == run->stampedId;
        run->evidence += isRepeat ? 0 : isNovel ? WEAK : STRONG;
    } else if (run->hasStamp) {
        if (record->stamp < run->stamp || isNovel || run->setting == WVR_IN_DATA) {
            return false;
        }
        run->trusted = run->evidence > ENOUGH_TO_A_TRUE_END ? run->trusted : record->start;
        run->evidence = 0;
        run->leaps++;
    }
    run->hasStamp = true;
    run->stamp = record->stamp;
    run->stampedId = record->id;
    return true;
}

/* False if the record cannot be part of the run. */
static bool
Weigh(Run *run, const EbWvrPeek *record)
{
    const EbWvrPlausibility *plausibility = run->plausibility;
    const bool isFamiliar = IsFamiliar(plausibility, record);
    const bool knowsLog = plausibility->eventCount >= EVENTS_TO_KNOW_A_LOG;
    const bool isNovel = !isFamiliar && knowsLog;
    const bool isFirst = record->start == run->start;
    const bool cannotLead = isNovel || (!isFamiliar && !record->isStamped);
    if ((isFirst && cannotLead) || (isNovel && run->setting == WVR_IN_DATA)) {
        return false;
    }
    /* Damage may end inside an id, and so give a true record the id of another kind. */
    const bool mayBeMisnamed = isFirst && knowsLog && run->setting == WVR_AFTER_DAMAGE;
    if (record->start == run->trusted && (cannotLead || (mayBeMisnamed && !record->endsInText))) {
        run->trusted += record->size;
    }
    if (record->isStamped) {
        return WeighStamp(run, record, isNovel);
    }
    run->evidence += !isFamiliar ? 0 : record->endsInText ? STRONG : WEAK;
    return isFamiliar || record->id >= WVR_FIRST_EVENT || plausibility->isInHeader;
}

/* A run need not be long if it stops just where true records would. */
static EbWvrVerdict
WeighEnd(const Run *run, const EbWvrPeek *record, size_t left, EbWvrBound bound)
{
    const EbWvrPlausibility *plausibility = run->plausibility;
    const bool isCut = record->fault == WVR_FAULT_CUT && left <= MOST_RUN_RECORD_BYTES;
    if (isCut && bound != WVR_LOG_ENDS) {
        return bound == WVR_MORE_TO_COME ? WVR_UNDECIDED : WVR_IMPLAUSIBLE;
    }
    const bool isLike = record->isStamped && Follows(plausibility, run->stamp, record->stamp);
    bool isTrueEnd;
    if (isCut) {
        isTrueEnd = left < WVR_HEAD_SIZE || isLike || IsFamiliar(plausibility, record);
    } else if (run->setting == WVR_IN_DATA) {
        return WVR_IMPLAUSIBLE;
    } else if (record->fault >= WVR_FAULT_NEXT_LOG) {
        return record->start == run->start || run->evidence >= STRONG ? WVR_PLAUSIBLE
                                                                      : WVR_IMPLAUSIBLE;
    } else {
        isTrueEnd = EbWvrIsUndefined(plausibility, record, run->stamp) ||
                    (record->fault == WVR_FAULT_CUT && isLike);
    }
    /* The end of the log is evidence only if a record ends with it. */
    const unsigned evidence =
        run->evidence + (isCut && (left > 0 || run->setting == WVR_IN_DATA) ? 0 : STRONG);
    const unsigned enough = run->setting == WVR_IN_DATA ? ENOUGH : ENOUGH_TO_A_TRUE_END;
    return isTrueEnd && run->hasStamp && evidence >= enough ? WVR_PLAUSIBLE : WVR_IMPLAUSIBLE;
}

EbWvrVerdict
EbWvrCheckRun(const EbWvrPlausibility *plausibility, const uint8_t *start, size_t left,
              EbWvrBound bound, EbWvrSetting setting, size_t *doubtful)
{
    Run run = {plausibility, start, start, setting, .stamp = plausibility->stamp};
    const uint8_t *at = start;
    for (unsigned count = 0; count < MOST_RUN_RECORDS; count++) {
        const EbWvrPeek record = EbWvrPeekAt(
            plausibility, at, left < MOST_RUN_RECORD_BYTES ? left : MOST_RUN_RECORD_BYTES);
        if (!record.fault && !Weigh(&run, &record)) {
            break;
        }
        *doubtful = (size_t)(run.trusted - start);
        if (record.fault) {
            return WeighEnd(&run, &record, left, bound);
        }
        if (run.evidence >= (setting == WVR_IN_DATA ? ENOUGH_IN_DATA : ENOUGH) ||
            run.leaps >= ENOUGH_LEAPS) {
            return WVR_PLAUSIBLE;
        }
        at += record.size;
        left -= record.size;
    }
    return WVR_IMPLAUSIBLE;
}
