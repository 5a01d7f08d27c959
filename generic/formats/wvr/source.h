/*
 * A .wvr log as a source of events: its bytes, its definitions, and the types made from them.
 */
#ifndef EB_WVR_SOURCE_H
#define EB_WVR_SOURCE_H

#include "formats/wvr/fields.h"
#include "formats/wvr/ids.h"
#include "import/bytes.h"
#include "store/source.h"

typedef struct EbWvrSource {
    EbSource source;
    EbWvrTarget target;
    EbBytes bytes;
    EbDefinitionStack definitions;
    EbArena arena; /* for the types */
    const struct EbWvrType *controlTypes[WVR_FIRST_EVENT];
} EbWvrSource;

typedef struct EbWvrType {
    EbType type;
    const EbDefinition *layout;
    const EbDefinition *payload; /* or NULL; it describes the layout's last argument */
    const uint16_t *arguments;   /* by parameter; a payload's follow the layout's */
} EbWvrType;

/* The caller gets the one reference. */
EbWvrSource *EbWvrSourceCreate(EbEngine *engine);

/* Makes the type of an id that has a layout. `number` takes the place of %d in its name. */
EbWvrType *EbWvrTypeCreate(EbWvrSource *source, uint16_t id, uint64_t number);

/* Whether a record's block of data holds all of its type's payload. */
bool EbWvrPayloadFits(const EbWvrType *type, const uint8_t *fields);

static inline const EbWvrType *
EbWvrTypeOf(const EbType *type)
{
    return (const EbWvrType *)type;
}

#endif
