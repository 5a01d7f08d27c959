/*
 * Turns classes of fields into steps, for layout.c, which takes it through a trace's streams and
 * events. An event's slots and fields come after those of its stream's headers.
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
    uint64_t work; /* so far, which is limited */
    EB_ARRAY(EbCtfSlotKey) slots;
    EbCtfFields fields; /* those that are parameters */
    EbCtfScope scope;
    EbCtfStreamClass *stream;
    const char *packetClock; /* names; empty for one that is only implied */
    const char *eventClock;
    bool isStampedInHeader;
    bool hasStamp;
    uint32_t cpuSlot; /* of the event's first field cpu_id, or EB_NONE */
    size_t headerSlots;
    EbCtfEventClass *event; /* NULL in the headers */
} EbCtfCompiler;

/* Fails once there are too many fields, in the event at hand or in all. */
bool EbCtfSpend(EbCtfCompiler *compiler, uint64_t work, uint32_t line);

/* One program for these scopes, of which any may be NULL. */
const EbCtfStep *EbCtfCompileScopes(EbCtfCompiler *compiler, const EbCtfClass *const *scopes,
                                    EbCtfScope first, EbCtfScope last);

/* Gives the layout a lasting copy of the fields. */
bool EbCtfKeepFields(const EbCtfCompiler *compiler, const EbCtfFields *fields, EbCtfLayout *layout);

#endif
