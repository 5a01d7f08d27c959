/*
 * Compiles field classes into steps (steps.h). layout.c calls it for each stream and event class.
 * An event's slots and fields are numbered after those of its stream's headers.
 */
#ifndef EB_CTF_COMPILER_H
#define EB_CTF_COMPILER_H

#include "formats/ctf/layout.h"

enum { CTF_FIELD_WORK = 100 };

typedef EB_ARRAY(EbCtfField) EbCtfFields;

typedef struct EbCtfSlotKey {
    const char *key; /* the scope's letter, and the path as the metadata spells it */
    const EbCtfClass *fieldClass;
} EbCtfSlotKey;

typedef struct EbCtfCompiler {
    EbCtfTrace *trace;
    const EbCtfMetadata *metadata;
    EbArena *arena;
    EbEngine *engine;
    EbArena keys;
    uint64_t work; /* a measure of the effort so far; see EbCtfSpend */
    EB_ARRAY(EbCtfSlotKey) slots;
    EbCtfFields fields; /* the fields that users see as parameters */
    EbCtfScope scope;
    EbCtfStreamClass *stream;
    const char *packetClock; /* clock names; "" if a stamp names no clock */
    const char *eventClock;
    bool isStampedInHeader;
    bool hasStamp;
    uint32_t cpuSlot; /* of the event's first field cpu_id, or EB_NONE */
    size_t headerSlots;
    EbCtfEventClass *event; /* NULL in the headers */
} EbCtfCompiler;

/* Adds to the effort spent, and fails if this event or the whole trace has too many fields. */
bool EbCtfSpend(EbCtfCompiler *compiler, uint64_t work, uint32_t line);

/* Compiles the scopes from `first` to `last` into one program. Any scope may be NULL. */
const EbCtfStep *EbCtfCompileScopes(EbCtfCompiler *compiler, const EbCtfClass *const *scopes,
                                    EbCtfScope first, EbCtfScope last);

/* Copies the fields into the arena, for the layout. */
bool EbCtfKeepFields(const EbCtfCompiler *compiler, const EbCtfFields *fields, EbCtfLayout *layout);

#endif
