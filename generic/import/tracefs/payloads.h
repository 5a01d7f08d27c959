/*
 * Gives each payload of a kernel event its type, and declares a type when it is first met.
 *
 * Types must be declared before any record is added. So a reader goes through its payloads twice:
 * first with EbSurveyPayload, and then with EbTypeOfPayload.
 */
#ifndef EB_PAYLOADS_H
#define EB_PAYLOADS_H

#include "import/tracefs/fields.h"
#include "import/tracefs/markers.h"

/* All that is known of the events with one id. */
typedef struct EbKernelEvent {
    const char *name;
    uint16_t id;
    uint32_t leastSize; /* UINT32_MAX if the event has no format that makes sense */
    bool needsSize;     /* see fields.h */
    bool needsSurvey;   /* a later payload may show something new */
    uint32_t types[EB_MARKER_KINDS];
    EbFieldSpec markerText;   /* has a name only for `print` */
    EbFieldSpec previousTask; /* this and the next have names only for sched_switch */
    EbFieldSpec previousState;
    EbFieldSpec writer;
} EbKernelEvent;

/* The owner sets the first three members, and the rest starts as zeros. */
typedef struct EbPayloads {
    EbRecords *records;
    EbCatalog *catalog;
    const char *instance; /* the name of the trace buffer, or "" for the main one */
    EbMap byId;
    EB_ARRAY(EbKernelEvent) events;
} EbPayloads;

/* Calls EbSetTarget. The release is as `uname -r` prints it, or empty. */
bool EbSetLinuxTarget(EbRecords *records, const EbCatalog *catalog, EbByteReader release,
                      uint32_t cpus, uint64_t frequency);

void EbPayloadsFree(EbPayloads *payloads);

/* For EbSurveyPayload. */
bool EbSurveyClosely(EbPayloads *payloads, const uint8_t *payload, size_t size);

/* NULL if the payload is too short, has not been surveyed, or has an id with no format. */
static inline const EbKernelEvent *
EbEventOfPayload(const EbPayloads *payloads, const uint8_t *payload, size_t size)
{
    const uint32_t index =
        size >= 2 ? EbMapGet(&payloads->byId, EbLoad16(payload, payloads->catalog->isBigEndian))
                  : EB_NONE;
    return index != EB_NONE && size >= payloads->events.items[index].leastSize
               ? &payloads->events.items[index]
               : NULL;
}

/* The size need not be before the payload yet. False if memory runs out. */
static inline bool
EbSurveyPayload(EbPayloads *payloads, const uint8_t *payload, size_t size)
{
    const EbKernelEvent *event = EbEventOfPayload(payloads, payload, size);
    return (event && !event->needsSurvey) || EbSurveyClosely(payloads, payload, size);
}

EbMarker EbMarkerOfPayload(const EbKernelEvent *event, const uint8_t *payload, size_t size);

static inline uint32_t
EbTypeOfPayload(const EbKernelEvent *event, const uint8_t *payload, size_t size)
{
    return event->types[EB_RARELY(event->markerText.name != NULL)
                            ? EbMarkerOfPayload(event, payload, size).kind
                            : EB_MARKS_NOTHING];
}

#endif
