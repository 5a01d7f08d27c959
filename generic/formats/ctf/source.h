/*
 * CTF traces as a source of events: their bytes, their compiled metadata and their types.
 *
 * An event's locator is the address of its body, or of its header if the body depends on that. The
 * top three bits say at which bit of that byte it starts.
 */
#ifndef EB_CTF_SOURCE_H
#define EB_CTF_SOURCE_H

#include "formats/ctf/layout.h"
#include "import/maps/source.h"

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
    EbMappedType mapped;
    const EbCtfEventClass *eventClass;
    const EbCtfStep *skim;
    uint32_t mask; /* these two are the class's, kept at hand */
    bool needsHeaders;
    const EbCtfNesting *nestings;
} EbCtfType;

/* The event that was decoded last, as its parameters are asked for one at a time. */
typedef struct EbCtfDecoded {
    const EbCtfType *type;
    uint64_t locator;
    const EbCtfPacket *packet;
    EbCtfCursor cursor;
} EbCtfDecoded;

typedef struct EbCtfSource {
    EbMappedSource mapped;
    EB_ARRAY(EbCtfTrace *) traces;
    EB_ARRAY(uint8_t *) files;
    EB_ARRAY(EbCtfPacket) packets; /* by address, once the source is sealed */
    EbCtfDecoded *decoded;
    EbType setting; /* of the notes; the locator is an EbCtfSetting's address */
} EbCtfSource;

/* source.c. The caller gets the one reference. */
EbCtfSource *EbCtfSourceCreate(EbEngine *engine);

/* Gives each class of events its type, with the rules that apply to it. */
bool EbCtfMakeTypes(EbCtfSource *source, EbCtfTrace *trace, EbRuleSet *ruleSet);

/* Enough for any event, and zeroed. They last as long as the source. */
EbSlot *EbCtfNewSlots(EbCtfSource *source);

/* Call it once all packets are found. From then on, events can be decoded by their locators. */
bool EbCtfSourceSeal(EbCtfSource *source);

/* values.c */

/* Decodes all of an event. The result lasts until the next call. */
const EbCtfCursor *EbCtfDecode(const EbCtfType *type, uint64_t locator);

EbValue EbCtfParameter(const EbCtfType *type, uint64_t locator, uint32_t parameter);
void EbCtfAppendNested(const EbNesting *nesting, uint64_t locator, EbBuffer *buffer);

/* Whether the base can read the class's numbers itself, and how it would. */
bool EbCtfIsPlain(const EbCtfClass *number);
EbEncoding EbCtfEncoding(const EbCtfClass *number, bool isBigEndian);

static inline uint64_t
EbCtfLocator(const uint8_t *packet, uint64_t at)
{
    return (uintptr_t)(packet + at / 8) | at << CTF_BIT_SHIFT;
}

#endif
