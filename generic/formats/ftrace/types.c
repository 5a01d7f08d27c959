#include "formats/ftrace/types.h"

#include "import/tracefs/markers.h"

enum { MOST_TYPES = 8192, MOST_SHAPES = 64, LONGEST_CACHED_TEXT = 80, ROOM_BYTES = 16 << 10 };

/* A marker's fields are `ip` and `buf`. */
enum { MARKER_TEXT = 1, MARKER_FIELDS = 2 };

typedef struct EbShape {
    struct EbShape *next;
    uint64_t namesHash; /* of the event's own fields; the kinds tell the head's fields apart */
    uint32_t type;
    uint32_t size;
    uint32_t count;
    EbMarkerKind marker;
    uint8_t kinds[];
} EbShape;

bool
EbTextTypesInit(EbTextTypes *types, const EbImport *import, EbRecords *records)
{
    types->import = import;
    types->records = records;
    types->arena.engine = import->base->engine;
    types->states = EbNewStateDecoder(EbRecordsArena(records));
    return types->states != NULL;
}

void
EbTextTypesFree(EbTextTypes *types)
{
    EbMapFree(types->arena.engine, &types->byHash);
    EbFree(types->arena.engine, (void *)types->events.items);
    EbArenaFree(&types->arena);
}

static bool
HasRoomForType(const EbTextTypes *types)
{
    return (types->typeCount < MOST_TYPES && types->events.count <= MOST_TYPES) ||
           EB_FAIL(types->arena.engine, EB_ERROR_LIMIT, "types", NULL,
                   "%s: the log has more than %d types of event", types->import->file, MOST_TYPES);
}

static EbEventFamily
FamilyOf(EbSpan name)
{
    static const struct {
        const char *name;
        EbEventFamily family;
    } families[] = {
        {"sched_switch", EB_SWITCH_EVENT},         {"sched_waking", EB_WAKE_UP_EVENT},
        {"sched_wakeup", EB_WAKE_UP_EVENT},        {"irq_handler_entry", EB_INTERRUPT_EVENT},
        {"local_timer_entry", EB_INTERRUPT_EVENT}, {"print", EB_MARKER_EVENT},
        {"kernel_stack", EB_STACK_EVENT},          {"user_stack", EB_STACK_EVENT},
        {"funcgraph_entry", EB_GRAPH_EVENT},       {"funcgraph_exit", EB_GRAPH_EVENT}};
    for (size_t i = 0; i < EB_COUNT_OF(families); i++) {
        if (EbSpanIs(name, families[i].name)) {
            return families[i].family;
        }
    }
    return EbSpanStarts(name, "sys_enter_") ? EB_SYSCALL_ENTRY : EB_PLAIN_EVENT;
}

static char *
CopyString(EbTextTypes *types, EbSpan text)
{
    return EbArenaString(&types->arena, text.at, EbSpanLength(text));
}

static EbTextEvent *
AddEvent(EbTextTypes *types, uint64_t key, EbSpan name, EbSpan subsystem)
{
    EbEngine *engine = types->arena.engine;
    const char *copy = HasRoomForType(types) ? CopyString(types, name) : NULL;
    EbTextEvent *event = copy ? EbArenaAllocate(&types->arena, sizeof *event) : NULL;
    if (!event) {
        return NULL;
    }
    *event = (EbTextEvent){.name = {copy, copy + EbSpanLength(name)},
                           .family = FamilyOf(name),
                           .number = (uint32_t)types->events.count};
    event->subsystem =
        EbSpanIsEmpty(subsystem) ? EbSubsystemOf(copy) : CopyString(types, subsystem);
    event->grammar =
        event->subsystem ? EbCompileGrammar(&types->arena, EbFindKnownEvent(copy)) : NULL;
    return event->grammar && EB_PUSH(engine, &types->events, event) &&
                   EbMapPut(engine, &types->byHash, key, event->number)
               ? event
               : NULL;
}

EbTextEvent *
EbFindTextEvent(EbTextTypes *types, EbSpan name, EbSpan subsystem)
{
    for (uint64_t key = EbHashSpan(0, name);; key++) {
        const uint32_t index = EbMapGet(&types->byHash, key);
        if (index == EB_NONE) {
            return AddEvent(types, key, name, subsystem);
        }
        if (EbSpansEqual(types->events.items[index]->name, name)) {
            return types->events.items[index];
        }
    }
}

bool
EbIsShapeless(const EbTextEvent *event)
{
    return event->shapeCount >= MOST_SHAPES;
}

const char *
EbKeepText(EbTextTypes *types, EbSpan text)
{
    const size_t length = EbSpanLength(text);
    EbArena *arena = EbRecordsArena(types->records);
    if (length > LONGEST_CACHED_TEXT) {
        return EbArenaString(arena, text.at, length);
    }
    EbSpan *cached = &types->texts[EbHashSpan(0, text) >> (64 - EB_TEXT_CACHE_BITS)];
    if (!cached->at || !EbSpansEqual(*cached, text)) {
        const char *copy = EbArenaString(arena, text.at, length);
        if (!copy) {
            return NULL;
        }
        *cached = (EbSpan){copy, copy + length};
    }
    return cached->at;
}

static EbFieldSpec
SpecOf(const EbTextTypes *types, EbTextKind kind)
{
    const bool isState = kind == EB_AS_STATE || kind == EB_AS_STATE_NUMBER;
    const bool isSigned = kind == EB_AS_INT || kind == EB_AS_STATE_NUMBER || kind == EB_AS_LONG;
    return (EbFieldSpec){.kind = kind >= EB_AS_ADDRESS ? EB_VALUE_TEXT
                                 : isSigned            ? EB_VALUE_SIGNED
                                                       : EB_VALUE_UNSIGNED,
                         .size = kind >= EB_AS_TEXT   ? 0
                                 : kind >= EB_AS_LONG ? 8
                                 : kind >= EB_AS_INT  ? 4
                                                      : 1,
                         .decoder = isState ? &types->states->decoder : EbDecoderOfKind(kind)};
}

static bool
DeclareShape(EbTextTypes *types, const EbTextEvent *event, const EbTextFields *fields,
             EbShape *shape)
{
    EbFieldSpec specs[EB_MOST_TEXT_FIELDS + EB_MOST_MARKER_FIELDS];
    size_t count = 0;
    for (uint32_t i = 0; i < fields->count; i++) {
        EbFieldSpec *spec = &specs[count++];
        shape->kinds[i] = (uint8_t)fields->items[i].kind;
        *spec = SpecOf(types, fields->items[i].kind);
        spec->name = CopyString(types, fields->items[i].name);
        spec->offset = (int32_t)shape->size;
        shape->size += spec->size > 0 ? spec->size : (uint32_t)sizeof(const char *);
        if (!spec->name || (i == MARKER_TEXT && shape->marker != EB_MARKS_NOTHING &&
                            !EbAddMarkerFields(EbRecordsArena(types->records), shape->marker, spec,
                                               specs, &count))) {
            return false;
        }
    }

    /* Even a record with no fields needs an address of its own. */
    shape->size += shape->size == 0;
    shape->type = EbDeclareType(types->records, event->number, event->name.at, event->subsystem,
                                specs, count);
    return shape->type != EB_NONE;
}

static inline bool
HasShape(const EbTextFields *fields, const EbShape *shape)
{
    if (shape->namesHash != fields->namesHash || shape->count != fields->count) {
        return false;
    }
    for (uint32_t i = 0; i < fields->count; i++) {
        if (shape->kinds[i] != fields->items[i].kind) {
            return false;
        }
    }
    return true;
}

static const EbShape *
FindShape(EbTextTypes *types, EbTextEvent *event, const EbTextFields *fields, EbMarkerKind marker)
{
    EbShape **link = &event->shapes;
    for (; *link; link = &(*link)->next) {
        if ((*link)->marker == marker && HasShape(fields, *link)) {
            return *link;
        }
    }
    EbShape *shape = HasRoomForType(types)
                         ? EbArenaAllocate(&types->arena, sizeof *shape + fields->count)
                         : NULL;
    if (!shape) {
        return NULL;
    }
    *shape = (EbShape){.namesHash = fields->namesHash, .count = fields->count, .marker = marker};
    types->typeCount++;
    event->shapeCount++;
    return *link = DeclareShape(types, event, fields, shape) ? shape : NULL;
}

/* Records are packed with no alignment, as there are millions of them. */
static uint8_t *
NewRecord(EbTextTypes *types, size_t size)
{
    if (EB_RARELY(types->roomSize < size)) {
        types->room = EbArenaAllocate(EbRecordsArena(types->records), ROOM_BYTES);
        types->roomSize = types->room ? ROOM_BYTES : 0;
        if (!types->room) {
            return NULL;
        }
    }
    types->room += size;
    types->roomSize -= size;
    return types->room - size;
}

static inline uint8_t *
Store32(uint8_t *at, uint64_t number)
{
    at[0] = (uint8_t)number;
    at[1] = (uint8_t)(number >> 8);
    at[2] = (uint8_t)(number >> 16);
    at[3] = (uint8_t)(number >> 24);
    return at + 4;
}

static bool
FillRecord(EbTextTypes *types, const EbTextFields *fields, uint8_t *at)
{
    const EbTextField *end = fields->items + fields->count;
    for (const EbTextField *field = fields->items; field < end; field++) {
        if (field->kind >= EB_AS_TEXT) {
            const char *text = EbKeepText(types, field->text);
            if (!text) {
                return false;
            }
            memcpy(at, (const void *)&text, sizeof text);
            at += sizeof text;
        } else if (field->kind >= EB_AS_LONG) {
            at = Store32(Store32(at, field->number), field->number >> 32);
        } else if (field->kind >= EB_AS_INT) {
            at = Store32(at, field->number);
        } else {
            *at++ = (uint8_t)field->number;
        }
    }
    return true;
}

static inline void
AddHeadFields(const EbLineHead *head, EbTextFields *fields)
{
    EbTextField *field = fields->items + fields->count;
    if (head->pid != EB_NOT_SHOWN) {
        *field++ = (EbTextField){EbSpanOf("common_pid"), EB_AS_INT, .number = (uint64_t)head->pid};
    }
    if (head->flags != EB_NOT_SHOWN) {
        *field++ =
            (EbTextField){EbSpanOf("common_flags"), EB_AS_BYTE, .number = (uint64_t)head->flags};
    }
    if (!EbSpanIsEmpty(head->instance)) {
        *field++ = (EbTextField){EbSpanOf("instance"), EB_AS_TEXT, .text = head->instance};
    }
    fields->count = (uint32_t)(field - fields->items);
}

static EbMarker
MarkerOf(const EbTextFields *fields)
{
    const EbTextField *field = &fields->items[MARKER_TEXT];
    if (fields->count < MARKER_FIELDS || field->kind != EB_AS_TEXT ||
        !EbSpanIs(field->name, "buf")) {
        return (EbMarker){.kind = EB_MARKS_NOTHING};
    }
    return EbParseMarker((const uint8_t *)field->text.at, EbSpanLength(field->text));
}

static inline void
NoteInstance(EbTextTypes *types, EbTextEvent *event, EbSpan name)
{
    const uint64_t instance = EbSpanIsEmpty(name) ? 0 : EbHashBytes(name.at, EbSpanLength(name));
    if (event->shapeCount == 0) {
        event->instance = instance;
    } else if (instance != event->instance && event->family != EB_MARKER_EVENT &&
               event->family != EB_STACK_EVENT) {
        types->sharedEvent = event;
    }
}

bool
EbAddTextRecord(EbTextTypes *types, EbTextEvent *event, const EbLineHead *head, EbTime time,
                EbTextFields *fields)
{
    EbMarkerKind markerKind = EB_MARKS_NOTHING;
    if (event->family == EB_MARKER_EVENT) {
        const EbMarker marker = MarkerOf(fields);
        markerKind = marker.kind;
        if (marker.process != 0 && head->process == 0 && head->pid > 0 &&
            !EbDescribeThread(types->records, (uint64_t)head->pid, NULL, 0, marker.process)) {
            return false;
        }
    }
    NoteInstance(types, event, head->instance);
    AddHeadFields(head, fields);
    const EbShape *shape = FindShape(types, event, fields, markerKind);
    uint8_t *record = shape ? NewRecord(types, shape->size) : NULL;
    if (!record || !FillRecord(types, fields, record)) {
        return false;
    }
    types->latest = (EbTextRecord){shape->type, shape->size, record};
    return EbAddInPlace(types->records, (uint32_t)head->cpu, time, shape->type, record);
}

/* Events cannot share a record, as its address tells them apart. */
bool
EbAddCopyOfRecord(EbTextTypes *types, const EbTextRecord *record, uint32_t cpu, EbTime time)
{
    uint8_t *copy = NewRecord(types, record->size);
    return copy && EbAddInPlace(types->records, cpu, time, record->type,
                                memcpy(copy, record->bytes, record->size));
}
