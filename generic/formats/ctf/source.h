/*
 * CTF traces as a source of events: their bytes, their compiled metadata and their types.
 *
 * An event's locator is the address of its body, or of its header if the body depends on that. The
 * top three bits say at which bit of that byte it starts.
 *
 * A class of events whose rules have guards gets a variant of its type for each set of guards that
 * holds in some event. So a row's type alone gives its rules and its role.
 */
#ifndef EB_CTF_SOURCE_H
#define EB_CTF_SOURCE_H

#include "formats/ctf/mapping.h"
#include "waits/waits.h"

enum { CTF_BIT_SHIFT = 61 };

typedef struct EbCtfPacket {
    const uint8_t *start;
    uint64_t bits; /* of its content, or of as much of that as there is */
    const EbCtfStreamClass *streamClass;
} EbCtfPacket;

typedef struct EbCtfNesting {
    EbNesting nesting;
    const struct EbCtfType *type;
    uint32_t parameter;
} EbCtfNesting;

typedef struct EbCtfType {
    EbType type;
    const EbCtfEventClass *eventClass;
    const EbCtfStep *skim;
    uint32_t mask; /* these two are the class's, kept at hand */
    bool needsHeaders;
    EbCtfRules rules;
    uint32_t number; /* in the base; EB_NONE until it occurs */
    const EbCtfNesting *nestings;
    uint32_t plainVariant; /* where no guard holds; EB_NONE until it is made */
} EbCtfType;

/* The event that was decoded last, as its parameters are asked for one at a time. */
typedef struct EbCtfDecoded {
    const EbCtfType *type;
    uint64_t locator;
    const EbCtfPacket *packet;
    EbCtfCursor cursor;
} EbCtfDecoded;

typedef struct EbCtfSource {
    EbSource source;
    EbArena arena;
    EB_ARRAY(EbCtfTrace *) traces;
    EB_ARRAY(uint8_t *) files;
    EB_ARRAY(EbCtfPacket) packets; /* by address, once the load is over */
    uint32_t slotCount;            /* the most that any trace needs */
    bool hasLaterResults;          /* some event gives the result of an earlier one's call */
    bool isPreemptive;             /* its kernel always runs the most urgent task that is ready */
    bool lacksScheduler; /* that kernel logs no wake-ups, and so no loans of priorities either */
    EbMap unclearLeaves; /* there, by a switch's locator: the context that may have begun to wait */
    EbCtfDecoded *decoded;
    EB_ARRAY(EbCtfType *) variants;
    EbMap variantByGuard; /* by a variant, and the place of one more guard that holds */
    EbType stateChange;
    EbType setting; /* of the notes; the locator is an EbCtfSetting's address */
} EbCtfSource;

/* source.c. The caller gets the one reference. */
EbCtfSource *EbCtfSourceCreate(EbEngine *engine);

/* Gives each class of events its type, with the rules that apply to it. */
bool EbCtfMakeTypes(EbCtfSource *source, EbCtfTrace *trace, EbCtfMapping *mapping);

/* For a type whose rules have guards: the variant for the event in the slots. NULL on failure. */
EbCtfType *EbCtfVariantOf(EbCtfSource *source, EbCtfType *type, const EbCtfSlot *slots);

/* For a name from the trace that will be written out as it is. */
const char *EbCtfKeepPrintable(EbArena *arena, const char *prefix, const char *text);

/* Enough for any event, and zeroed. They last as long as the source. */
EbCtfSlot *EbCtfNewSlots(EbCtfSource *source);

/* Ends the load, after which parameters can be decoded. */
bool EbCtfSourceSeal(EbCtfSource *source);

/* values.c */

/* Decodes all of an event. The result lasts until the next call. */
const EbCtfCursor *EbCtfDecode(const EbCtfType *type, uint64_t locator);

/* The same into the caller's cursor. The packet matters only if the event's class needs it. */
void EbCtfDecodeInto(const EbCtfType *type, uint64_t locator, const EbCtfPacket *packet,
                     EbCtfCursor *cursor);

EbValue EbCtfParameter(const EbCtfType *type, uint64_t locator, uint32_t parameter);
void EbCtfAppendNested(const EbNesting *nesting, uint64_t locator, EbBuffer *buffer);

/* Whether the base can read the class's numbers itself, and how it would. */
bool EbCtfIsPlain(const EbCtfClass *number);
EbEncoding EbCtfEncoding(const EbCtfClass *number, bool isBigEndian);

/* results.c */

/* How the call that the rule starts at this row ends, if its own event or a later one says. */
EbCallResult EbCtfResultOf(const EbBase *base, EbRow row, const EbCtfRule *call);

/* ranking.c: gives ranks to the tasks of a pass that has read all its rows. */
struct EbPass;
bool EbCtfRankTasks(const struct EbPass *pass);

/* meaning.c */
extern const struct EbPassMethods ebCtfWaitsPass;

static inline uint64_t
EbCtfLocator(const uint8_t *packet, uint64_t at)
{
    return (uintptr_t)(packet + at / 8) | at << CTF_BIT_SHIFT;
}

#endif
