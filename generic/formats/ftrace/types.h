/*
 * Turns fields into records. Text declares no types, so each is declared when it first occurs. An
 * event has a type for each shape that its lines have: for each list of field names and kinds.
 */
#ifndef EB_TEXT_TYPES_H
#define EB_TEXT_TYPES_H

#include "formats/ftrace/known.h"
#include "formats/ftrace/lines.h"
#include "formats/ftrace/meanings.h"
#include "util/map.h"

/* The events that need more than their grammar. */
typedef enum EbEventFamily {
    EB_PLAIN_EVENT,
    EB_SWITCH_EVENT,
    EB_WAKE_UP_EVENT,
    EB_INTERRUPT_EVENT,
    EB_SYSCALL_ENTRY,
    EB_MARKER_EVENT,
    EB_STACK_EVENT,
    EB_GRAPH_EVENT
} EbEventFamily;

typedef struct EbTextEvent {
    EbSpan name;
    const char *subsystem;
    EbEventFamily family;
    const EbGrammar *grammar;
    uint32_t number;
    uint64_t instance; /* a hash of the name of that in which it first occurred */
    uint32_t shapeCount;
    struct EbShape *shapes;
} EbTextEvent;

typedef struct EbTextRecord {
    uint32_t type;
    uint32_t size;
    const uint8_t *bytes;
} EbTextRecord;

enum { EB_TEXT_CACHE_BITS = 13 };

typedef struct EbTextTypes {
    const EbImport *import;
    EbRecords *records;
    EbStateDecoder *states;
    EbArena arena; /* for what only the reader needs */
    EbMap byHash;
    EB_ARRAY(EbTextEvent *) events;
    const EbTextEvent *sharedEvent; /* one that occurs in several instances, or NULL */
    uint32_t typeCount;
    EbTextRecord latest;
    uint8_t *room; /* for the next records */
    size_t roomSize;
    EbSpan texts[1 << EB_TEXT_CACHE_BITS]; /* recent ones, so that most are stored only once */
} EbTextTypes;

/* The structure must be all zeros. It must be freed even if this fails. */
bool EbTextTypesInit(EbTextTypes *types, const EbImport *import, EbRecords *records);
void EbTextTypesFree(EbTextTypes *types);

/* Adds the event if it is new. `subsystem` is empty if the line names none. NULL on failure. */
EbTextEvent *EbFindTextEvent(EbTextTypes *types, EbSpan name, EbSpan subsystem);

/* Whether the event has so many shapes that its keys must be mere text. */
bool EbIsShapeless(const EbTextEvent *event);

/* A copy with a NUL that lasts as long as the base. NULL on failure. */
const char *EbKeepText(EbTextTypes *types, EbSpan text);

/* Adds the head's fields to the event's own, and then adds the record. */
bool EbAddTextRecord(EbTextTypes *types, EbTextEvent *event, const EbLineHead *head, EbTime time,
                     EbTextFields *fields);

bool EbAddCopyOfRecord(EbTextTypes *types, const EbTextRecord *record, uint32_t cpu, EbTime time);

#endif
