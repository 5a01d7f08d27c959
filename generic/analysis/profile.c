/*
 * profile: where the time of function calls went. Calls are gathered in groups, each of which
 * becomes a row: by function, by the caller of one function, or by their place in the call tree.
 */
#include <stdio.h>
#include <stdlib.h>

#include "analysis/analysis.h"
#include "analysis/durations.h"
#include "analysis/opencalls.h"
#include "store/gaps.h"
#include "util/pairids.h"

enum { MAX_COUNTERS = 8 };

typedef struct Options {
    EbOptionValue tree;
    EbOptionValue callers;
    EbOptionValue backtrace;
} Options;

typedef struct Group {
    uint32_t function; /* with -callers, the caller; EB_NONE for an outermost call */
    uint32_t parent;   /* in the tree, or EB_NONE */
    uint32_t depth;
    uint32_t context;   /* of its first call */
    uint32_t openCount; /* a call inside another of its group adds nothing to the total */
    uint64_t calls;
    uint64_t unfinished;
    EbTime total;
    EbTime self;
    EbDurations durations;
    uint32_t open; /* its place among the profile's, or EB_NONE */
} Group;

typedef struct Counted {
    uint64_t total;
    uint64_t self;
} Counted;

/* The counters of all the wanted logs, by name. */
typedef struct Counters {
    const char *names[MAX_COUNTERS];
    uint32_t count;
} Counters;

typedef struct Profile {
    const EbRequest *request;
    EbTable *table;
    EbCallWalk *walk;
    Counters counters;
    uint32_t places[MAX_COUNTERS]; /* of each in the log of the context at hand, or EB_NONE */
    uint32_t callee;               /* EB_NONE until it is met */
    EB_ARRAY(Group) groups;
    EB_ARRAY(Counted) counted; /* by group, and then by counter */
    EbMap groupByKey;
    EB_ARRAY(EbOpenCalls) open;
    EbMap lastThreads; /* by process: the context that is seen last */
    bool hasUnwound;   /* the context at hand has had its innermost open call */
} Profile;

static bool
IsTree(const EbRequest *request)
{
    return ((const Options *)request->options)->tree.isGiven;
}

static bool
IsBacktrace(const EbRequest *request)
{
    return ((const Options *)request->options)->backtrace.isGiven;
}

/* The function that -callers names, or NULL. */
static const char *
Callee(const EbRequest *request)
{
    return ((const Options *)request->options)->callers.text;
}

static bool
HasRowForEachCall(const EbRequest *request)
{
    return EbIsList(request) || IsBacktrace(request);
}

/* The type that names a log's counters, or NULL. */
static const EbType *
CountingType(const EbBase *base, uint32_t part)
{
    const EbRange types = EbPartAt(base, part).types;
    for (size_t i = 0; i < types.count; i++) {
        const EbType *type = base->types.items[types.first + i];
        if (EbIsEntry(type) && type->role.counterCount - 1 < MAX_COUNTERS) {
            return type;
        }
    }
    return NULL;
}

static const char *
CounterName(const EbType *type, uint32_t place)
{
    return type->parameters[type->role.firstCounter + place].name;
}

static uint32_t
FindCounter(const Counters *counters, const char *name)
{
    for (uint32_t i = 0; i < counters->count; i++) {
        if (strcmp(counters->names[i], name) == 0) {
            return i;
        }
    }
    return EB_NONE;
}

static bool
ListCounters(const EbRequest *request, Counters *counters)
{
    for (uint32_t part = 0; part < EbPartCount(request->base); part++) {
        const EbType *type = CountingType(request->base, part);
        const bool isWanted = type && EbPassesPart(&request->window, part);
        for (uint32_t i = 0; isWanted && i < type->role.counterCount; i++) {
            if (FindCounter(counters, CounterName(type, i)) != EB_NONE) {
                continue;
            }
            if (counters->count == MAX_COUNTERS) {
                return EB_FAIL(request->base->engine, EB_ERROR_LIMIT, "counters", NULL,
                               "the logs have more than %d counters: choose some with -context",
                               MAX_COUNTERS);
            }
            counters->names[counters->count++] = CounterName(type, i);
        }
    }
    return true;
}

static void
PlaceCounters(Profile *profile, uint32_t part)
{
    const EbType *type = CountingType(profile->request->base, part);
    memset(profile->places, 0xff, sizeof profile->places);
    for (uint32_t place = 0; type && place < type->role.counterCount; place++) {
        const uint32_t counter = FindCounter(&profile->counters, CounterName(type, place));
        if (counter != EB_NONE) {
            profile->places[counter] = place;
        }
    }
}

static bool
Prepare(const EbRequest *request, EbTable *table)
{
    if (IsBacktrace(request) + IsTree(request) + EbIsList(request) + (Callee(request) != NULL) >
        1) {
        return EB_FAIL(request->base->engine, EB_ERROR_VALUE, "option", NULL,
                       "profile takes only one of -backtrace, -callers, -list and -tree");
    }
    if (HasRowForEachCall(request)) {
        return EbTableAddColumns(table, "context:context start:time duration:duration "
                                        "self:duration depth:count unfinished:count");
    }
    bool isGood =
        (request->grouping == EB_UNGROUPED || EbTableAddColumns(table, "context:context")) &&
        EbTableAddColumns(table, Callee(request)   ? "caller:text"
                                 : IsTree(request) ? "depth:count"
                                                   : "") &&
        EbTableAddColumns(table, "calls:count total:duration self:duration") &&
        EbTableAddColumns(table, IsTree(request) ? ""
                                                 : "min:duration mean:duration p99:duration "
                                                   "max:duration maxAt:time") &&
        EbTableAddColumns(table, "unfinished:count");
    Counters counters = {0};
    isGood = isGood && ListCounters(request, &counters);
    for (uint32_t i = 0; isGood && i < counters.count; i++) {
        const char *name = counters.names[i];
        char columns[128];
        snprintf(columns, sizeof columns, "%.40sTotal:count %.40sSelf:count", name, name);
        isGood = EbTableAddColumns(table, columns);
    }
    return isGood;
}

static uint32_t
AddGroup(Profile *profile, uint64_t key, uint32_t parent, uint32_t function, uint32_t context)
{
    EbEngine *engine = profile->request->base->engine;
    const uint32_t number = (uint32_t)profile->groups.count;
    const uint32_t depth = parent == EB_NONE ? 0 : profile->groups.items[parent].depth + 1;
    bool isAdded = EB_PUSH(engine, &profile->groups,
                           ((Group){.function = function,
                                    .parent = parent,
                                    .depth = depth,
                                    .context = context,
                                    .open = EB_NONE})) &&
                   EbMapPut(engine, &profile->groupByKey, key, number);
    for (uint32_t i = 0; isAdded && i < profile->counters.count; i++) {
        isAdded = EB_PUSH(engine, &profile->counted, (Counted){0});
    }
    return isAdded ? number : EB_NONE;
}

/* Marks the frame with its group, unless it is not wanted. */
static bool
Enter(Profile *profile, EbFrame *frame, const EbFrame *caller)
{
    const EbRequest *request = profile->request;
    uint32_t function = frame->function;
    if (Callee(request)) {
        if (strcmp(EbFunctionName(profile->walk, function), Callee(request)) != 0) {
            return true;
        }
        profile->callee = function;
        function = caller ? caller->function : EB_NONE;
    }
    if (!EbPassesTime(&request->window, frame->entry.time)) {
        return true;
    }
    const uint32_t parent = caller && IsTree(request) ? caller->mark : EB_NONE;
    const uint32_t context = frame->entry.context;

    /* With -group, the calls of each group of threads have a root of their own. */
    const EbGroups *threads = profile->table->groups;
    const uint32_t root = threads ? EB_NONE - threads->of[context] : EB_NONE;
    const uint64_t key = (uint64_t)(parent == EB_NONE ? root : parent) << 32 | function;
    frame->mark = EbMapGet(&profile->groupByKey, key);
    if (EB_RARELY(frame->mark == EB_NONE) &&
        (frame->mark = AddGroup(profile, key, parent, function, context)) == EB_NONE) {
        return false;
    }
    Group *group = &profile->groups.items[frame->mark];
    group->openCount++;
    group->calls +=
        request->base->types.items[frame->entry.type]->role.operation == EB_FUNCTION_ENTRY;
    return true;
}

static uint64_t
CounterAt(const EbBase *base, const EbEvent *event, uint32_t counter)
{
    const EbType *type = base->types.items[event->type];
    return counter < type->role.counterCount
               ? EbRoleValue(type, event->locator, type->role.firstCounter + counter, 0)
               : 0;
}

/* What a callee counted is taken off its caller's own count, before that is added. */
static void
Count(const Profile *profile, const EbFrame *frame, const EbFrame *caller)
{
    const EbBase *base = profile->request->base;
    const size_t width = profile->counters.count;
    for (uint32_t i = 0; i < width; i++) {
        const uint64_t count = CounterAt(base, &profile->walk->latest, profile->places[i]) -
                               CounterAt(base, &frame->entry, profile->places[i]);
        if (frame->mark != EB_NONE) {
            Counted *counted = &profile->counted.items[frame->mark * width + i];
            counted->self += count;
            counted->total += profile->groups.items[frame->mark].openCount == 1 ? count : 0;
        }
        if (caller && caller->mark != EB_NONE) {
            profile->counted.items[caller->mark * width + i].self -= count;
        }
    }
}

static void
PutFunction(const Profile *profile, uint32_t function)
{
    EbBuffer *name = &profile->walk->text;
    EbBufferClear(name);
    EbAppendString(name, function == EB_NONE ? "" : EbFunctionName(profile->walk, function));
    EbPutBuffer(profile->table, name);
}

static void
PutContext(EbTable *table, uint32_t context)
{
    EbPut(table,
          table->groups ? EbTextValue(table->groups->names[context]) : EbUnsignedValue(context));
}

static void
PutCall(const Profile *profile, const EbFrame *frame, EbTime duration)
{
    EbTable *table = profile->table;
    PutFunction(profile, frame->function);
    PutContext(table, frame->entry.context);
    EbPutTime(table, frame->entry.time);
    EbPutTime(table, duration);
    EbPutTime(table, duration - frame->inCallees);
    EbPutCount(table, profile->walk->stack.count - 1);
    EbPutCount(table, profile->walk->exitRow == EB_NONE);
}

/* For a call that has no exit, or that a gap cuts short. */
static bool
NoteOpenCall(Profile *profile, const EbFrame *frame, bool isInnermost)
{
    const EbOpenCall call = EbMeasureOpenCall(&profile->lastThreads, profile->walk, frame);
    if (HasRowForEachCall(profile->request)) {
        EbBoundOpenCall(profile->table, &call);
        return true;
    }
    Group *group = &profile->groups.items[frame->mark];
    group->open = group->open == EB_NONE ? (uint32_t)profile->open.count : group->open;
    EbOpenCalls *open =
        EB_ITEM(profile->request->base->engine, &profile->open, group->open, (EbOpenCalls){0});
    if (open) {
        EbAddOpenCall(open, &call, group->openCount == 0, isInnermost);
    }
    return open != NULL;
}

static bool
Leave(Profile *profile, const EbFrame *frame, const EbFrame *caller)
{
    if (EB_RARELY(profile->counters.count > 0)) {
        Count(profile, frame, caller);
    }
    const bool isOpen = profile->walk->exitRow == EB_NONE;
    const bool isInnermost = isOpen && !profile->hasUnwound;
    profile->hasUnwound = isOpen;
    if (frame->mark == EB_NONE) {
        return true;
    }
    const bool wantsBounds = profile->table->wantsBounds;
    const EbTime duration = profile->walk->latest.time - frame->entry.time;
    if (HasRowForEachCall(profile->request)) {
        if (EbIsList(profile->request) || isOpen) {
            PutCall(profile, frame, duration);
        }
        return !profile->table->hasFailed &&
               (!isOpen || !wantsBounds || NoteOpenCall(profile, frame, isInnermost));
    }
    Group *group = &profile->groups.items[frame->mark];
    group->self = EbSaturatedSum(group->self, duration - frame->inCallees);
    group->total = EbSaturatedSum(group->total, --group->openCount == 0 ? duration : 0);
    group->unfinished += isOpen;
    const bool crossesGap = EbCrossesGap(profile->request->base, frame->entry.context,
                                         frame->entry.time, profile->walk->latest.time);
    if (EB_RARELY(isOpen || crossesGap) && wantsBounds &&
        !NoteOpenCall(profile, frame, isInnermost)) {
        return false;
    }
    return IsTree(profile->request) || crossesGap ||
           EbAddDuration(profile->request->base->engine, &group->durations, (uint64_t)duration,
                         frame->entry.time);
}

static bool
AddContext(Profile *profile, uint32_t context)
{
    EbCallWalk *walk = profile->walk;
    if (profile->counters.count > 0) {
        PlaceCounters(profile, EbPartOfContext(walk->base, context));
    }
    profile->hasUnwound = false;
    EbCallWalkBegin(walk, context);
    for (EbCallStep step; (step = EbCallWalkStep(walk)) != EB_WALK_ENDED;) {
        EbFrame *frame = EbTopFrame(walk);
        const EbFrame *caller = walk->stack.count > 1 ? frame - 1 : NULL;
        if (!(step == EB_WALK_ENTERED ? Enter(profile, frame, caller)
                                      : Leave(profile, frame, caller))) {
            return false;
        }
    }
    return !walk->hasFailed;
}

static void
PutGroup(const Profile *profile, uint32_t number)
{
    const EbRequest *request = profile->request;
    EbTable *table = profile->table;
    Group *group = &profile->groups.items[number];
    PutFunction(profile, Callee(request) ? profile->callee : group->function);
    if (table->groups) {
        PutContext(table, group->context);
    }
    if (Callee(request)) {
        PutFunction(profile, group->function);
    }
    if (IsTree(request)) {
        EbPutCount(table, group->depth);
    }
    EbPutCount(table, group->calls);
    EbPutTime(table, group->total);
    EbPutTime(table, group->self);
    if (!IsTree(request)) {
        EbPutDurations(table, &group->durations);
    }
    EbPutCount(table, group->unfinished);
    for (size_t i = 0; i < profile->counters.count; i++) {
        const Counted *counted =
            &profile->counted.items[(size_t)number * profile->counters.count + i];
        EbPutCount(table, counted->total);
        EbPutCount(table, counted->self);
    }
    if (group->open != EB_NONE) {
        EbBoundOpenCalls(table, &profile->open.items[group->open], group->calls);
    }
}

typedef struct Sibling {
    EbTime total;
    uint32_t group;
    uint32_t next;       /* in the order of the output, among those with the same parent */
    uint32_t firstChild; /* these two are by group, whatever the order of the array */
} Sibling;

static int
CompareTotals(const void *left, const void *right)
{
    const Sibling *a = left;
    const Sibling *b = right;
    return a->total != b->total ? (a->total > b->total) - (a->total < b->total)
                                : (a->group < b->group) - (a->group > b->group);
}

/* Each group comes before its children, and the largest first. Only a tree has children. */
static bool
PutGroups(const Profile *profile)
{
    const Group *groups = profile->groups.items;
    const uint32_t count = (uint32_t)profile->groups.count;
    EbExpectRows(profile->table, count);
    Sibling *links = EbAllocate(profile->request->base->engine, count, sizeof *links);
    if (!links) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        links[i] = (Sibling){groups[i].total, i, EB_NONE, EB_NONE};
    }
    qsort(links, count, sizeof *links, CompareTotals);
    uint32_t at = EB_NONE;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t group = links[i].group;
        uint32_t *first =
            groups[group].parent == EB_NONE ? &at : &links[groups[group].parent].firstChild;
        links[group].next = *first;
        *first = group;
    }
    while (at != EB_NONE) {
        PutGroup(profile, at);
        uint32_t next = links[at].firstChild;
        for (; next == EB_NONE && at != EB_NONE; at = groups[at].parent) {
            next = links[at].next;
        }
        at = next;
    }
    EbFree(profile->request->base->engine, links);
    return true;
}

static bool
Gather(Profile *profile)
{
    const EbRequest *request = profile->request;
    for (size_t i = 0; i < EbContextCount(request); i++) {
        if (EbPassesContext(&request->window, request->order[i]) &&
            !AddContext(profile, request->order[i])) {
            return false;
        }
    }
    return !Callee(request) || profile->callee != EB_NONE ||
           EB_FAIL(request->base->engine, EB_ERROR_LOOKUP, "function", Callee(request),
                   "unknown function \"%.200s\": must be one that the profile lists",
                   Callee(request));
}

static bool
Run(EbRequest *request, EbTable *table)
{
    EbEngine *engine = request->base->engine;
    if (!EbRequireCalls(request->base, request->window.contexts, "profile")) {
        return false;
    }
    Profile profile = {.request = request,
                       .table = table,
                       .callee = EB_NONE,
                       .walk = EbCallWalkCreate(request->base)};
    bool isGood = profile.walk &&
                  (HasRowForEachCall(request) || ListCounters(request, &profile.counters)) &&
                  EB_RESERVE(engine, &profile.groups, 1) &&
                  (!table->wantsBounds || EbFindLastThreads(request->base, &profile.lastThreads)) &&
                  Gather(&profile);

    /* With many functions the map is large, and the table can have its room. */
    EbMapFree(engine, &profile.groupByKey);
    isGood = isGood && (HasRowForEachCall(request) || PutGroups(&profile));
    if (EbIsList(request)) {
        EbSortRows(table, "depth", false);
        EbSortRows(table, "start", false);
    }
    for (size_t i = 0; i < profile.groups.count; i++) {
        EbDurationsFree(engine, &profile.groups.items[i].durations);
    }
    EbFree(engine, profile.groups.items);
    EbFree(engine, profile.counted.items);
    EbFree(engine, profile.open.items);
    EbMapFree(engine, &profile.lastThreads);
    EbCallWalkDestroy(profile.walk);
    return isGood;
}

static const EbOptionSpec optionSpecs[] = {
    {"-tree", EB_OPTION_FLAG, .offset = offsetof(Options, tree)},
    {"-callers", EB_OPTION_TEXT, .offset = offsetof(Options, callers)},
    {"-backtrace", EB_OPTION_FLAG, .offset = offsetof(Options, backtrace)},
    {0},
};

const EbAnalysis ebProfile = {
    .name = "profile",
    .about = "each function's calls and time; \"eventbase profile\" has more views",
    .options = optionSpecs,
    .optionsSize = sizeof(Options),
    .needs = EB_NEEDS_TIMER,
    .traits = EB_COMPARED | EB_GROUPS_ITSELF,
    .columns = "function:text",
    .mainColumns = "function context calls total self p99 max maxAt unfinished",
    .report = {.title = "Functions",
               .introduction = "Total is the time with what a function called, and self the time "
                               "without.",
               .rankedBy = "self"},
    .prepare = Prepare,
    .run = Run,
};
