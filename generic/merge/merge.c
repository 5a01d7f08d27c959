#include "merge/merge.h"

#include <inttypes.h>

#include "merge/interleave.h"
#include "store/caveats.h"
#include "store/gaps.h"

enum { LONGEST_PREFIX = 200 };

typedef struct Merge {
    EbBase *base;
    EbNames prefixes;
    EbBuffer text;

    /* The input that is being added. */
    EbPlacedBase *placed;
    const char *prefix;
    uint32_t firstPart;
} Merge;

/* Moves the scratch text into the merged base's arena. */
static const char *
Keep(Merge *merge)
{
    EbBuffer *text = &merge->text;
    const char *kept =
        EbBufferText(text) ? EbArenaString(&merge->base->texts, text->bytes, text->length) : NULL;
    EbBufferClear(text);
    return kept;
}

static const char *
KeepText(Merge *merge, const char *text)
{
    EbAppendString(&merge->text, text);
    return Keep(merge);
}

static const char *
KeepPrefixed(Merge *merge, const char *separator, const char *text)
{
    EbAppendString(&merge->text, merge->prefix);
    EbAppendString(&merge->text, separator);
    return KeepText(merge, text);
}

/* With no slash in a prefix, different prefixes cannot give the same name. */
static bool
CleanPrefix(EbBuffer *clean, const char *prefix)
{
    EbAppendCleanName(clean, (const uint8_t *)prefix, strlen(prefix));
    for (size_t i = 0; i < clean->length; i++) {
        if (clean->bytes[i] == '/') {
            clean->bytes[i] = '_';
        }
    }
    return EbBufferText(clean) != NULL;
}

static bool
ChoosePrefix(Merge *merge, const EbMergeInput *input)
{
    EbEngine *engine = merge->base->engine;
    EbBuffer *text = &merge->text;
    if (strlen(input->prefix) > LONGEST_PREFIX) {
        return EB_FAIL(engine, EB_ERROR_LIMIT, "prefix", NULL, "a prefix has at most %d bytes",
                       LONGEST_PREFIX);
    }
    if (!CleanPrefix(text, input->prefix)) {
        return false;
    }
    if (!input->mayAlterPrefix && strcmp(text->bytes, input->prefix) != 0) {
        return EB_FAIL(engine, EB_ERROR_VALUE, "prefix", NULL,
                       "bad prefix \"%s\": must be one or more letters, digits or any of _.+@-",
                       input->prefix);
    }
    const size_t length = text->length;
    for (EbValue number = EbUnsignedValue(2); EbNamesGet(&merge->prefixes, text->bytes) != EB_NONE;
         number.natural++) {
        if (!input->mayAlterPrefix) {
            return EB_FAIL(engine, EB_ERROR_VALUE, "prefix", NULL,
                           "the prefix \"%s\" is given twice", input->prefix);
        }
        text->length = length;
        EbAppendChar(text, '-');
        EbAppendValue(text, &number);
        if (!EbBufferText(text)) {
            return false;
        }
    }
    EbName *name = EbNamesAdd(&merge->prefixes, text->bytes);
    EbBufferClear(text);
    if (name) {
        name->value = 0;
        merge->prefix = name->text;
    }
    return name != NULL;
}

static bool
ChooseOffset(const Merge *merge, const EbMergeInput *input, EbTime least)
{
    const uint64_t offset = (uint64_t)input->offset - (uint64_t)least;
    if (offset >= (uint64_t)(INT64_MAX - EbBaseEnd(input->base))) {
        return EB_FAIL(merge->base->engine, EB_ERROR_LIMIT, "time", NULL,
                       "with these offsets, %s would end after the latest time that there can be, "
                       "about 292 years",
                       merge->prefix);
    }
    merge->placed->offset = (EbTime)offset;
    return true;
}

/* Saturates, since a gap or a note in a damaged log may have any time. */
static EbTime
Shift(const Merge *merge, EbTime time)
{
    return time > INT64_MAX - merge->placed->offset ? INT64_MAX : time + merge->placed->offset;
}

/* The highest CPU number plus 1. The log's CPU count will not do, as the numbers may have holes. */
EB_VECTORIZED static uint32_t
CpusNeededBy(const EbBase *base)
{
    uint32_t highest = base->info.cpus > 0 ? base->info.cpus - 1 : 0;
    EbRows rows;
    for (EbRow row = 0; EbColumnsRead(&base->columns, row, EbBaseCount(base), EB_WANT(CPU), &rows);
         row += (EbRow)rows.count) {
        for (size_t i = 0; i < rows.count; i++) {
            highest = rows.cpu[i] > highest ? rows.cpu[i] : highest;
        }
    }
    for (size_t i = 0; i < base->info.gaps.count; i++) {
        const uint32_t cpu = base->info.gaps.items[i].cpu;
        highest = cpu != EB_NONE && cpu > highest ? cpu : highest;
    }
    return highest + 1;
}

static bool
AddPart(Merge *merge, uint32_t number)
{
    EbBase *base = merge->base;
    const EbBase *from = merge->placed->base;
    EbPart part = EbPartAt(from, number);
    part.prefix =
        EbIsMerged(from) ? KeepPrefixed(merge, "/", part.prefix) : KeepText(merge, merge->prefix);
    part.start += merge->placed->offset;
    part.end += merge->placed->offset;
    part.contexts.first += merge->placed->firstContext;
    part.types.first += merge->placed->firstType;
    part.cpus.count = EbIsMerged(from) ? part.cpus.count : CpusNeededBy(from);
    part.notes.first += (uint32_t)base->info.notes.count;
    part.info.format = KeepText(merge, part.info.format ? part.info.format : "");
    part.info.os = KeepText(merge, part.info.os ? part.info.os : "");
    if (part.info.board.kind == EB_VALUE_TEXT) {
        EbAppend(&merge->text, part.info.board.bytes, part.info.board.length);
        part.info.board.bytes = (const uint8_t *)Keep(merge);
        if (!part.info.board.bytes) {
            return false;
        }
    }
    return part.prefix && part.info.format && part.info.os &&
           (!part.source || EbBaseAddSource(base, part.source)) &&
           EB_PUSH(base->engine, &base->parts, part);
}

static bool
AddTypes(const Merge *merge)
{
    EbBase *base = merge->base;
    const EbBase *from = merge->placed->base;
    for (size_t i = 0; i < from->types.count; i++) {
        if (EbBaseAddType(base, from->types.items[i]) == EB_NONE ||
            !EB_PUSH(base->engine, &base->partByType, merge->firstPart + EbPartOfType(from, i))) {
            return false;
        }
    }
    return true;
}

static bool
AddContexts(Merge *merge)
{
    const EbBase *from = merge->placed->base;
    for (uint32_t i = 0; i < from->contexts.all.count; i++) {
        EbContext model = *EbContextOf(from, i);
        model.rows = (EbRowList){0};
        model.part += merge->firstPart;
        const char *name = KeepPrefixed(merge, "/", model.name);
        if (!name || EbContextsAddNamed(&merge->base->contexts, &model, name) == EB_NONE) {
            return false;
        }
    }
    return true;
}

static bool
AddLabels(Merge *merge)
{
    const EbLabels *labels = &merge->placed->base->labels;
    for (size_t i = 0; i < labels->all.count; i++) {
        const EbLabelledObject *label = &labels->all.items[i];
        const EbObjectKey key = {label->key.id, merge->firstPart + label->key.part};
        const char *text = label->text ? KeepPrefixed(merge, "/", label->text) : "";
        if (!text || !EbSetObjectLabel(merge->base, key, text)) {
            return false;
        }
    }
    return true;
}

static bool
AddDefinitionFile(Merge *merge, const char *file)
{
    EbLogInfo *info = &merge->base->info;
    for (size_t i = 0; i < info->definitionFiles.count; i++) {
        if (strcmp(info->definitionFiles.items[i], file) == 0) {
            return true;
        }
    }
    const char *kept = KeepText(merge, file);
    return kept && EB_PUSH(merge->base->engine, &info->definitionFiles, kept);
}

/* Each warning of a merge starts with the prefix of the log that it is about. */
static bool
AddRemarks(Merge *merge)
{
    EbEngine *engine = merge->base->engine;
    EbLogInfo *info = &merge->base->info;
    const EbLogInfo *from = &merge->placed->base->info;
    const char *separator = EbIsMerged(merge->placed->base) ? "/" : ": ";
    bool isGood = true;
    for (size_t i = 0; isGood && i < from->warnings.count; i++) {
        const char *warning = KeepPrefixed(merge, separator, from->warnings.items[i]);
        isGood = warning && EB_PUSH(engine, &info->warnings, warning);
    }
    for (size_t i = 0; isGood && i < from->notes.count; i++) {
        EbNote note = from->notes.items[i];
        note.time = Shift(merge, note.time);
        isGood = EB_PUSH(engine, &info->notes, note);
    }
    for (size_t i = 0; isGood && i < from->caveats.count; i++) {
        EbCaveat caveat = from->caveats.items[i];
        caveat.part += merge->firstPart;
        caveat.context += caveat.context == EB_NONE ? 0 : merge->placed->firstContext;
        caveat.from = Shift(merge, caveat.from);
        caveat.to = caveat.to == EB_FOREVER ? caveat.to : Shift(merge, caveat.to);
        caveat.text = KeepText(merge, caveat.text);
        isGood = caveat.text && EB_PUSH(engine, &info->caveats, caveat);
    }
    for (size_t i = 0; isGood && i < from->definitionFiles.count; i++) {
        isGood = AddDefinitionFile(merge, from->definitionFiles.items[i]);
    }
    return isGood;
}

/* Adds everything that does not depend on the merge's CPU numbers, which are assigned later. */
static bool
AddInput(Merge *merge, const EbMergeInput *input, EbTime leastOffset)
{
    const EbBase *base = merge->base;
    merge->placed->base = input->base;
    merge->placed->firstContext = (uint32_t)base->contexts.all.count;
    merge->placed->firstType = (uint32_t)base->types.count;
    merge->firstPart = (uint32_t)base->parts.count;
    bool isGood = ChoosePrefix(merge, input) && ChooseOffset(merge, input, leastOffset);
    for (uint32_t i = 0; isGood && i < EbPartCount(input->base); i++) {
        isGood = AddPart(merge, i);
    }
    return isGood && AddTypes(merge) && AddContexts(merge) && AddLabels(merge) && AddRemarks(merge);
}

/* Gives CPU numbers from `next` on to the parts whose logs record CPUs, or to the other parts. */
static uint32_t
NumberCpus(const EbBase *base, bool areNamed, uint32_t next)
{
    for (EbPart *part = base->parts.items; part < base->parts.items + base->parts.count; part++) {
        if ((part->info.cpus > 0) == areNamed) {
            part->cpus.first = next;
            next += part->cpus.count;
        }
    }
    return next;
}

static bool
CountCpus(EbBase *base)
{
    base->info.cpus = NumberCpus(base, true, 0);
    return NumberCpus(base, false, base->info.cpus) <= EB_MAX_CPUS ||
           EB_FAIL(base->engine, EB_ERROR_LIMIT, "cpus", NULL,
                   "the logs have more than %d CPUs in all", EB_MAX_CPUS);
}

static void
MoveCpus(const Merge *merge)
{
    EbPlacedBase *placed = merge->placed;
    for (uint32_t i = 0; i < EbPartCount(placed->base); i++) {
        const EbRange to = merge->base->parts.items[merge->firstPart + i].cpus;
        const uint32_t from = EbPartAt(placed->base, i).cpus.first;
        for (uint32_t j = 0; j < to.count; j++) {
            placed->cpus[from + j] = to.first + j;
        }
    }
    EbContext *contexts = merge->base->contexts.all.items;
    for (size_t i = 0; i < placed->base->contexts.all.count; i++) {
        EbContext *context = &contexts[placed->firstContext + i];
        context->cpu = context->cpu < EB_MAX_CPUS ? placed->cpus[context->cpu] : context->cpu;
    }
}

/* A gap on "all CPUs" affects only its own log, so it becomes one gap for each CPU of that log. */
static bool
AddGaps(Merge *merge)
{
    EbBase *base = merge->base;
    const EbLogInfo *from = &merge->placed->base->info;
    const EbRange all = base->parts.items[merge->firstPart].cpus;
    for (size_t i = 0; i < from->gaps.count; i++) {
        EbGap gap = from->gaps.items[i];
        const EbRange cpus = gap.cpu == EB_NONE ? all : (EbRange){merge->placed->cpus[gap.cpu], 1};
        gap.from = Shift(merge, gap.from);
        gap.to = Shift(merge, gap.to);
        gap.cause = KeepText(merge, gap.cause);
        for (gap.cpu = cpus.first; EbIsInRange(cpus, gap.cpu); gap.cpu++) {
            if (!gap.cause || !EB_PUSH(base->engine, &base->info.gaps, gap)) {
                return false;
            }
        }
    }
    return true;
}

/* Lists each operating system once. */
static const char *
JoinSystems(Merge *merge)
{
    const EbPart *parts = merge->base->parts.items;
    for (size_t i = 0; i < merge->base->parts.count; i++) {
        size_t first = 0;
        while (strcmp(parts[first].info.os, parts[i].info.os) != 0) {
            first++;
        }
        if (first == i) {
            EbAppendString(&merge->text, i > 0 ? " + " : "");
            EbAppendString(&merge->text, parts[i].info.os);
        }
    }
    return Keep(merge);
}

/* The merge reports the best clock and the highest logging level of any part. */
static bool
SumUp(Merge *merge)
{
    const EbBase *base = merge->base;
    EbLogInfo *info = &merge->base->info;
    const EbLogInfo *first = EbPartInfo(base, 0);
    info->format = "merged";
    info->os = JoinSystems(merge);
    info->board = EbTextValue("");
    info->isBigEndian = first->isBigEndian;
    info->clock = first->clock;
    info->frequency = first->frequency;
    for (uint32_t i = 0; i < base->parts.count; i++) {
        const EbLogInfo *own = EbPartInfo(base, i);
        info->clock = own->clock < info->clock ? own->clock : info->clock;
        info->frequency = own->frequency == info->frequency ? info->frequency : 0;
        info->level = own->level > info->level ? own->level : info->level;
        info->records += own->records;
        info->isComplete &= own->isComplete;
    }
    return info->os != NULL;
}

static bool
CheckSize(EbEngine *engine, const EbMergeInput *inputs, size_t count)
{
    uint64_t parts = 0;
    uint64_t contexts = 0;
    uint64_t events = 0;
    for (size_t i = 0; i < count; i++) {
        parts += EbPartCount(inputs[i].base);
        contexts += inputs[i].base->contexts.all.count;
        events += EbBaseCount(inputs[i].base);
    }
    if (parts > EB_MAX_PARTS) {
        return EB_FAIL(engine, EB_ERROR_LIMIT, "parts", NULL, "a merge has at most %d logs",
                       EB_MAX_PARTS);
    }
    if (contexts > EB_MAX_CONTEXTS) {
        return EB_FAIL(engine, EB_ERROR_LIMIT, "contexts", NULL,
                       "the logs have more than %d contexts in all", EB_MAX_CONTEXTS);
    }
    return events <= EB_MAX_EVENTS ||
           EB_FAIL(engine, EB_ERROR_LIMIT, "events", NULL,
                   "the logs have more than %" PRIu32 " events in all", EB_MAX_EVENTS);
}

static bool
Build(Merge *merge, const EbMergeInput *inputs, EbPlacedBase *bases, size_t count)
{
    EbTime leastOffset = 0;
    for (size_t i = 0; i < count; i++) {
        leastOffset = inputs[i].offset < leastOffset ? inputs[i].offset : leastOffset;
    }
    bool isGood = true;
    for (size_t i = 0; isGood && i < count; i++) {
        merge->placed = &bases[i];
        isGood = AddInput(merge, &inputs[i], leastOffset);
    }
    isGood = isGood && CountCpus(merge->base);
    merge->firstPart = 0;
    for (size_t i = 0; isGood && i < count; i++) {
        merge->placed = &bases[i];
        MoveCpus(merge);
        isGood = AddGaps(merge);
        merge->firstPart += EbPartCount(inputs[i].base);
    }
    EbSortGaps(merge->base);
    return isGood && SumUp(merge) && EbInterleave(merge->base, bases, count);
}

EbBase *
EbMerge(EbEngine *engine, const EbMergeInput *inputs, size_t count)
{
    Merge merge = {.base = CheckSize(engine, inputs, count) ? EbBaseCreate(engine) : NULL,
                   .prefixes.arena.engine = engine,
                   .text.engine = engine};
    EbPlacedBase *bases = merge.base ? EbAllocateZeroed(engine, count, sizeof *bases) : NULL;
    if (!bases || !Build(&merge, inputs, bases, count)) {
        EbBaseDestroy(merge.base);
        merge.base = NULL;
    }
    EbFree(engine, bases);
    EbNamesFree(&merge.prefixes);
    EbBufferFree(&merge.text);
    return merge.base;
}
