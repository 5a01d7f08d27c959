#include "formats/ctf/compiler.h"

/*
 * Nested aliases can make a few lines expand to any number of fields, so the effort is limited. The
 * metadata of a real kernel has about 50,000 fields.
 */
enum { MAX_WORK = 100000000 };

/* In a slot's key, this character after an array's name stands for any of its elements. */
#define IN_ELEMENT '\1'

typedef struct Program {
    EB_ARRAY(EbCtfStep) steps;
    uint32_t mask; /* the alignment of the structures that begin with the next step, less 1 */
} Program;

/* Where in the tree of fields the compiler is. */
typedef struct Place {
    const char *key;
    const char *name;
    const char *member; /* the last part of the name */
    size_t depth;
    bool isInVariant;
    EbCtfFields *fields; /* or NULL */
} Place;

static bool Compile(EbCtfCompiler *compiler, Program *program, const EbCtfClass *fieldClass,
                    const Place *place);

bool
EbCtfSpend(EbCtfCompiler *compiler, uint64_t work, uint32_t line)
{
    compiler->work += work;
    if (compiler->slots.count > CTF_MAX_FIELDS) {
        return CTF_PAST_LIMIT(compiler->metadata, "fields", line,
                              "an event may have at most %d fields", CTF_MAX_FIELDS);
    }
    return compiler->work <= MAX_WORK ||
           CTF_PAST_LIMIT(compiler->metadata, "fields", line,
                          "the types add up to more than about %d fields",
                          MAX_WORK / CTF_FIELD_WORK);
}

static const char *
Join(EbCtfCompiler *compiler, EbArena *arena, const char *head, char separator, const char *tail)
{
    const size_t length = strlen(head);
    const size_t size = strlen(tail) + 1;
    char *joined = EbArenaAllocate(arena, length + 1 + size);
    compiler->work += length + size;
    if (joined) {
        memcpy(joined, head, length + 1);
        joined[length] = separator;
        memcpy(joined + length + (length > 0), tail, size);
    }
    return joined;
}

static bool
Emit(EbCtfCompiler *compiler, Program *program, EbCtfStep step)
{
    step.mask |= program->mask;
    program->mask = 0;
    if (compiler->event && (step.mask > 7 || step.kind == CTF_STEP_CHOOSE ||
                            step.kind == CTF_STEP_FIT || step.kind == CTF_STEP_REPEAT)) {
        compiler->event->needsPacket = true;
    }
    return EB_PUSH(compiler->engine, &program->steps, step);
}

/* Returns a copy of the steps in the arena, or NULL unless `isWhole`. Frees the program. */
static EbCtfStep *
Finish(EbCtfCompiler *compiler, Program *program, bool isWhole)
{
    EbCtfStep *steps = NULL;
    if (isWhole && Emit(compiler, program, (EbCtfStep){.kind = CTF_STEP_END})) {
        steps = EbArenaCopy(compiler->arena, program->steps.items,
                            program->steps.count * sizeof *steps);
    }
    if (steps) {
        EbCtfLinkOptions(steps, program->steps.count);
    }
    EbFree(compiler->engine, program->steps.items);
    return steps;
}

static EbCtfStep *
CompileApart(EbCtfCompiler *compiler, const EbCtfClass *fieldClass, const Place *place)
{
    Program program = {0};
    return Finish(compiler, &program,
                  !fieldClass || Compile(compiler, &program, fieldClass, place));
}

bool
EbCtfKeepFields(const EbCtfCompiler *compiler, const EbCtfFields *fields, EbCtfLayout *layout)
{
    layout->fieldCount = (uint32_t)fields->count;
    layout->fields =
        EbArenaCopy(compiler->arena, fields->items, fields->count * sizeof *fields->items);
    return layout->fields != NULL;
}

/* Gives the step its slot. A field with the same path in another option of a variant shares it. */
static bool
AssignSlot(EbCtfCompiler *compiler, const Place *place, bool isShown, EbCtfStep *step)
{
    for (size_t i = compiler->slots.count; place->isInVariant && i-- > 0; compiler->work++) {
        if (strcmp(compiler->slots.items[i].key, place->key) == 0) {
            step->slot = (uint32_t)i;
            return true;
        }
    }
    step->slot = (uint32_t)compiler->slots.count;
    const EbCtfSlotKey slot = {place->key, step->fieldClass};
    const EbCtfField field = {place->name, step->slot, compiler->scope, !place->isInVariant,
                              step->fieldClass};
    return EB_PUSH(compiler->engine, &compiler->slots, slot) &&
           (!isShown || !place->fields || EB_PUSH(compiler->engine, place->fields, field));
}

/* Returns the rest of a key that starts with this path, or else NULL. IN_ELEMENT is ignored. */
static const char *
PassPath(const char *key, const char *path, size_t length)
{
    for (size_t i = 0; key && i <= length; i++) {
        while (*key == IN_ELEMENT) {
            key++;
        }
        if (i < length && path[i] != IN_ELEMENT && *key++ != path[i]) {
            return NULL;
        }
    }
    return key;
}

static uint32_t
FindNumber(EbCtfCompiler *compiler, const char *start, size_t startLength, const char *path)
{
    for (size_t i = compiler->slots.count; i-- > 0; compiler->work++) {
        const EbCtfSlotKey *slot = &compiler->slots.items[i];
        const char *rest = PassPath(PassPath(slot->key, start, startLength), ".", 1);
        rest = PassPath(rest, path, strlen(path));
        if (rest && !*rest && EbCtfIsInteger(slot->fieldClass)) {
            return (uint32_t)i;
        }
    }
    return EB_NONE;
}

/* TSDL looks for a relative path in each enclosing structure, and then in the earlier scopes. */
static uint32_t
FindRelative(EbCtfCompiler *compiler, const EbCtfLocation *location, const char *key)
{
    const bool isTsdl = compiler->metadata->isTsdl;
    uint32_t slot = EB_NONE;
    uint32_t parents = 0;
    for (size_t length = strlen(key); slot == EB_NONE && length-- > 0;) {
        if (key[length] == '.' && (isTsdl || parents++ == location->parents)) {
            slot = FindNumber(compiler, key, length, location->path);
        }
    }
    for (char scope = *key; isTsdl && slot == EB_NONE && --scope >= 'a';) {
        slot = FindNumber(compiler, &scope, 1, location->path);
    }
    return slot;
}

static bool
FindSource(EbCtfCompiler *compiler, const Place *place, EbCtfStep *step)
{
    const EbCtfClass *fieldClass = step->fieldClass;
    const EbCtfLocation *location = &fieldClass->location;
    if (!location->path) {
        return fieldClass->kind == CTF_ARRAY ||
               CTF_MISTAKE(compiler->metadata, fieldClass->line, "the variant has no tag");
    }
    const char scope = (char)('a' + location->scope);
    step->source = location->isAbsolute ? FindNumber(compiler, &scope, 1, location->path)
                                        : FindRelative(compiler, location, place->key);
    if (compiler->event && step->source < compiler->headerSlots) {
        compiler->event->needsHeaders = compiler->event->needsPacket = true;
    }
    return step->source != EB_NONE ||
           CTF_MISTAKE(compiler->metadata, fieldClass->line,
                       "\"%.200s\" is not an integer field that comes before \"%.200s\"",
                       location->path, place->member);
}

/*
 * Whether the field is a timestamp of the stream's clock. If fields refer to several clocks, the
 * first clock is the stream's.
 */
static bool
IsStamp(EbCtfCompiler *compiler, const char *name, const char *clock)
{
    const EbCtfScope scope = compiler->scope;
    if (scope == CTF_PACKET_CONTEXT && strcmp(name, "timestamp_begin") == 0) {
        compiler->packetClock = clock ? clock : "";
        return true;
    }
    if (scope < CTF_EVENT_HEADER || (scope > CTF_EVENT_HEADER && compiler->isStampedInHeader) ||
        (!clock && (scope != CTF_EVENT_HEADER || strcmp(name, "timestamp") != 0))) {
        return false;
    }
    if (!compiler->eventClock || !*compiler->eventClock) {
        compiler->eventClock = clock ? clock : "";
    }
    return !clock || strcmp(clock, compiler->eventClock) == 0;
}

static uint32_t
RolesOf(EbCtfCompiler *compiler, const EbCtfClass *fieldClass, const Place *place)
{
    static const struct {
        const char *name;
        EbCtfScope scope;
        EbCtfRole role;
    } known[] = {
        {"cpu_id", CTF_PACKET_CONTEXT, CTF_CPU}, /* a convention in CTF 2 as well */
        {"magic", CTF_PACKET_HEADER, CTF_MAGIC},
        {"uuid", CTF_PACKET_HEADER, CTF_UUID},
        {"stream_id", CTF_PACKET_HEADER, CTF_STREAM_CLASS_ID},
        {"stream_instance_id", CTF_PACKET_HEADER, CTF_STREAM_ID},
        {"packet_size", CTF_PACKET_CONTEXT, CTF_TOTAL_SIZE},
        {"content_size", CTF_PACKET_CONTEXT, CTF_CONTENT_SIZE},
        {"timestamp_end", CTF_PACKET_CONTEXT, CTF_END_TIMESTAMP},
        {"events_discarded", CTF_PACKET_CONTEXT, CTF_DISCARDED},
        {"packet_seq_num", CTF_PACKET_CONTEXT, CTF_SEQUENCE_NUMBER},
        {"compression_scheme", CTF_PACKET_CONTEXT, CTF_COMPRESSION},
        {"encryption_scheme", CTF_PACKET_CONTEXT, CTF_ENCRYPTION},
        {"id", CTF_EVENT_HEADER, CTF_EVENT_CLASS_ID},
    };
    const bool isTsdl = compiler->metadata->isTsdl;
    const char *name = compiler->scope < CTF_EVENT_HEADER ? place->name : place->member;
    uint32_t roles = compiler->scope <= CTF_EVENT_HEADER ? fieldClass->roles : 0;
    for (size_t i = 0; i < (isTsdl ? EB_COUNT_OF(known) : 1); i++) {
        if (known[i].scope == compiler->scope && strcmp(known[i].name, name) == 0) {
            roles |= 1U << known[i].role;
        }
    }
    if (!EbCtfIsInteger(fieldClass)) {
        const bool isUuid = fieldClass->kind == CTF_ARRAY && fieldClass->element->bits == 8 &&
                            fieldClass->length == CTF_UUID_BYTES;
        return isUuid ? roles & 1U << CTF_UUID : 0;
    }
    if (isTsdl && IsStamp(compiler, name, fieldClass->clock)) {
        roles |= 1U << CTF_TIMESTAMP;
    }
    return roles & ~(1U << CTF_UUID);
}

/* Emits the step of a number, a string or an array. */
static bool
EmitField(EbCtfCompiler *compiler, Program *program, const Place *place, EbCtfStep *step)
{
    const uint32_t roles = RolesOf(compiler, step->fieldClass, place);
    if (!AssignSlot(compiler, place, roles == 0 || compiler->scope > CTF_EVENT_HEADER, step)) {
        return false;
    }
    if (compiler->scope >= CTF_EVENT_HEADER) {
        step->effects |= (roles & 1U << CTF_EVENT_CLASS_ID) ? CTF_SETS_ID : 0;
        step->effects |= (roles & 1U << CTF_TIMESTAMP) ? CTF_SETS_CLOCK : 0;
    }
    for (unsigned role = 0; compiler->scope < CTF_EVENT_HEADER && role < CTF_ROLE_COUNT; role++) {
        if (roles & 1U << role) {
            compiler->stream->roles[role] = step->slot;
        }
    }
    if (step->effects & CTF_SETS_CLOCK) {
        EbCtfStreamClass *stream = compiler->stream;
        stream->stampBits = !compiler->hasStamp || stream->stampBits == step->bits ? step->bits : 0;
        compiler->hasStamp = true;
        step->sign = 0;
    }
    if (compiler->scope >= CTF_EVENT_HEADER && compiler->stream->roles[CTF_CPU] == EB_NONE &&
        step->kind == CTF_STEP_NUMBER && !place->isInVariant &&
        strcmp(place->name, "cpu_id") == 0 && !strchr(place->key, IN_ELEMENT) &&
        compiler->cpuSlot == EB_NONE) {
        step->effects |= CTF_GIVES_CPU;
        compiler->cpuSlot = step->slot;
        compiler->stream->eventsGiveCpu |= compiler->scope <= CTF_COMMON_CONTEXT;
    }
    return Emit(compiler, program, *step);
}

static bool
CompileScalar(EbCtfCompiler *compiler, Program *program, const Place *place, EbCtfStep *step)
{
    const EbCtfClass *scalar = step->fieldClass;
    if (scalar->kind == CTF_STRING) {
        step->kind = CTF_STEP_STRING;
        step->bits = 8U << (scalar->content - CTF_UTF8);
        return EmitField(compiler, program, place, step);
    }
    step->kind = scalar->kind == CTF_VARIABLE_INTEGER ? CTF_STEP_VARIABLE : CTF_STEP_NUMBER;
    step->bits = scalar->bits;
    step->effects = scalar->isReversed ? CTF_IS_REVERSED : 0;
    step->sign = scalar->isSigned ? UINT64_C(1) << ((scalar->bits - 1) % 64) : 0;
    const EbCtfStep fit = {.kind = CTF_STEP_FIT, .bits = scalar->bits, .stride = scalar->unitBits};
    return (!scalar->unitBits || Emit(compiler, program, fit)) &&
           EmitField(compiler, program, place, step);
}

static const EbCtfLayout *
CompileElement(EbCtfCompiler *compiler, const EbCtfClass *element, const Place *array)
{
    EbCtfFields fields = {0};
    const Place place = {Join(compiler, &compiler->keys, array->key, IN_ELEMENT, ""),
                         "",
                         "",
                         array->depth + 1,
                         false,
                         &fields};
    EbCtfLayout layout = {place.key ? CompileApart(compiler, element, &place) : NULL, NULL, 0};
    const bool isKept = layout.steps && EbCtfKeepFields(compiler, &fields, &layout);
    EbFree(compiler->engine, fields.items);
    return isKept ? EbArenaCopy(compiler->arena, &layout, sizeof layout) : NULL;
}

static bool
CompileArray(EbCtfCompiler *compiler, Program *program, const Place *place, EbCtfStep *step)
{
    const EbCtfClass *element = step->fieldClass->element;
    const bool isRun = element->kind <= CTF_REAL && !element->unitBits;
    step->kind = isRun ? CTF_STEP_RUN : CTF_STEP_REPEAT;
    step->count = step->fieldClass->length;
    step->bits = element->bits;
    step->stride = (uint32_t)EbCtfAlign(element->bits, element->alignment - 1);
    if (!FindSource(compiler, place, step)) {
        return false;
    }
    step->element = CompileElement(compiler, element, place);
    return step->element && EmitField(compiler, program, place, step);
}

static bool
CompileStructure(EbCtfCompiler *compiler, Program *program, const EbCtfClass *structure,
                 const Place *place)
{
    program->mask |= structure->alignment - 1;
    for (size_t i = 0; i < structure->memberCount; i++) {
        const EbCtfMember *member = &structure->members[i];
        Place inner = *place;
        inner.key = Join(compiler, &compiler->keys, place->key, '.', member->name);
        inner.name = *place->name
                         ? Join(compiler, compiler->arena, place->name, '.', member->shownName)
                         : member->shownName;
        inner.member = member->shownName;
        inner.depth++;
        if (!inner.key || !inner.name || !Compile(compiler, program, member->fieldClass, &inner)) {
            return false;
        }
    }
    return true;
}

typedef EB_ARRAY(EbCtfBranch) Branches;

/*
 * Adds a branch for each range of tag values that selects the option. In TSDL those are the ranges
 * whose label is the option's name, or failing that its name without the leading underscore.
 */
static bool
AddBranches(EbCtfCompiler *compiler, const EbCtfMember *option, const EbCtfClass *tag,
            EbCtfStep *steps, Branches *branches)
{
    const EbCtfRange *ranges = option->ranges ? option->ranges : tag->labels;
    const size_t count = option->ranges ? option->rangeCount : tag->labelCount;
    const size_t before = branches->count;
    const char *const names[] = {option->name, option->shownName};
    for (size_t i = 0; i < EB_COUNT_OF(names) && branches->count == before; i++) {
        compiler->work += count;
        for (size_t j = 0; j < count; j++) {
            const EbCtfBranch branch = {ranges[j], steps};
            if ((option->ranges || strcmp(ranges[j].label, names[i]) == 0) &&
                !EB_PUSH(compiler->engine, branches, branch)) {
                return false;
            }
        }
    }
    compiler->work += (branches->count - before) * CTF_FIELD_WORK;
    return true;
}

static bool
CompileVariant(EbCtfCompiler *compiler, Program *program, const Place *place, EbCtfStep *step)
{
    static const EbCtfRange anything = {.high = UINT64_MAX};
    static const EbCtfMember nothing = {.ranges = &anything, .rangeCount = 1};
    const EbCtfClass *variant = step->fieldClass;
    if (!FindSource(compiler, place, step)) {
        return false;
    }
    const EbCtfClass *tag = compiler->slots.items[step->source].fieldClass;
    if (compiler->metadata->isTsdl && !tag->labels) {
        return CTF_MISTAKE(compiler->metadata, variant->line,
                           "the tag \"%.200s\" is not an enumeration", variant->location.path);
    }
    Place inner = *place;
    inner.isInVariant = true;
    inner.depth++;
    Branches branches = {0};
    bool isGood = true;
    for (size_t i = 0; isGood && i < variant->memberCount + variant->isOptional; i++) {
        const EbCtfMember *option = i < variant->memberCount ? &variant->members[i] : &nothing;
        EbCtfStep *steps = CompileApart(compiler, option->fieldClass, &inner);
        isGood = steps && AddBranches(compiler, option, tag, steps, &branches);
    }
    step->kind = CTF_STEP_CHOOSE;
    step->count = branches.count;
    step->branches = isGood ? EbArenaCopy(compiler->arena, branches.items,
                                          branches.count * sizeof *branches.items)
                            : NULL;
    EbFree(compiler->engine, branches.items);
    return step->branches && Emit(compiler, program, *step);
}

static bool
Compile(EbCtfCompiler *compiler, Program *program, const EbCtfClass *fieldClass, const Place *place)
{
    if (!EbCtfSpend(compiler, CTF_FIELD_WORK, fieldClass->line) ||
        !EbCtfCheckNesting(compiler->metadata, fieldClass->line, place->depth)) {
        return false;
    }
    EbCtfStep step = {.mask = fieldClass->alignment - 1,
                      .isBigEndian = fieldClass->order == CTF_NATIVE
                                         ? compiler->metadata->isBigEndian
                                         : fieldClass->order == CTF_BIG_ENDIAN,
                      .source = EB_NONE,
                      .fieldClass = fieldClass};
    switch (fieldClass->kind) {
    case CTF_STRUCTURE:
        return CompileStructure(compiler, program, fieldClass, place);
    case CTF_VARIANT:
        return CompileVariant(compiler, program, place, &step);
    case CTF_ARRAY:
        return CompileArray(compiler, program, place, &step);
    default:
        return CompileScalar(compiler, program, place, &step);
    }
}

const EbCtfStep *
EbCtfCompileScopes(EbCtfCompiler *compiler, const EbCtfClass *const *scopes, EbCtfScope first,
                   EbCtfScope last)
{
    static const char *const letters[CTF_SCOPE_COUNT] = {"a", "b", "c", "d", "e", "f"};
    Program program = {0};
    bool isGood = true;
    for (EbCtfScope scope = first; isGood && scope <= last; scope++) {
        const bool isShown = scope != CTF_PACKET_HEADER && scope != CTF_EVENT_HEADER;
        const Place root = {letters[scope], "", "", 0, false, isShown ? &compiler->fields : NULL};
        compiler->scope = scope;
        isGood = !scopes[scope] || Compile(compiler, &program, scopes[scope], &root);
    }
    if (compiler->slots.count > compiler->trace->slotCount) {
        compiler->trace->slotCount = (uint32_t)compiler->slots.count;
    }
    return Finish(compiler, &program, isGood);
}
