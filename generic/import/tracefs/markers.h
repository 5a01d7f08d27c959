/*
 * What programs write to trace_marker. By Android's convention, which other tools share,
 * `B|pid|name` begins a span, `E` ends the thread's latest span, and `C|pid|name|value` sets a
 * counter.
 */
#ifndef EB_MARKERS_H
#define EB_MARKERS_H

#include "import/records.h"

/* A format declares a type `print` for each kind that occurs, as their fields differ. */
typedef enum EbMarkerKind {
    EB_MARKS_NOTHING,
    EB_MARKS_BEGIN,   /* has the further field `begin`, the span's name */
    EB_MARKS_END,     /* has `end`, which is 1 */
    EB_MARKS_COUNTER, /* has `counter`, its name, and `value` */
    EB_MARKER_KINDS
} EbMarkerKind;

enum { EB_MOST_MARKER_FIELDS = 2 };

typedef struct EbMarker {
    EbMarkerKind kind;
    uint64_t process; /* of the writer, or 0 */
    EbValue name;
    EbValue value; /* a text, if it is no integer */
} EbMarker;

/* The text has no newline at its end. */
EbMarker EbParseMarker(const uint8_t *text, size_t length);

/*
 * Adds a kind's further fields after the `*count` that `fields` has. They take no room in a record,
 * as they are read from the field `text`, whose offset must not be EB_NEXT.
 */
bool EbAddMarkerFields(EbArena *arena, EbMarkerKind kind, const EbFieldSpec *text,
                       EbFieldSpec *fields, size_t *count);

#endif
