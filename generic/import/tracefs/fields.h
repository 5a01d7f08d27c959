/*
 * Turns the lines of an event's format file into fields.
 *
 * A payload whose size can vary must have that size in the 4 bytes before it, in the file's byte
 * order. perf.data has it there, and the reader of trace.dat puts it there.
 */
#ifndef EB_TRACEFS_FIELDS_H
#define EB_TRACEFS_FIELDS_H

#include "import/records.h"
#include "import/tracefs/catalog.h"

typedef struct EbEventLayout {
    const char *name;
    size_t count;
    size_t leastSize;                  /* of a payload that has all the fields */
    bool needsSize;                    /* some field reads the size before the payload */
    EbFieldSpec fields[EB_MAX_FIELDS]; /* the event's own, and then the common ones */
} EbEventLayout;

/* The most fields that a format gives, so that its user may add a few. */
enum { EB_MOST_FORMAT_FIELDS = EB_MAX_FIELDS - 4 };

/* False if memory runs out. If the file makes no sense, the layout has no name. */
bool EbParseFormatFile(EbCatalog *catalog, EbByteReader text, EbEventLayout *layout);

/* NULL if there is no such field. */
const EbFieldSpec *EbFieldNamed(const EbEventLayout *layout, const char *name);

#endif
