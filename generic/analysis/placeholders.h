/*
 * Until a log names the task on a CPU, that task's events are a placeholder's. What the placeholder
 * does in that time raises the upper bounds of each task that it may stand for.
 */
#ifndef EB_PLACEHOLDERS_H
#define EB_PLACEHOLDERS_H

#include "analysis/analysis.h"

typedef struct EbUnnamedRun {
    uint32_t placeholder;
    uint32_t task;
    EbTime start;
    EbRow lastRow;
} EbUnnamedRun;

typedef EB_ARRAY(EbUnnamedRun) EbUnnamedRuns;

/* Appends one for each placeholder and each wanted task that it may stand for as its log begins. */
bool EbFindUnnamedRuns(const EbRequest *request, EbUnnamedRuns *runs);

static inline bool
EbIsPlaceholder(const EbBase *base, uint32_t context)
{
    return EbContextOf(base, context)->kind == EB_UNKNOWN;
}

/* A wait, span or interval that starts with an event of a placeholder. */
typedef struct EbUnnamedOccurrence {
    EbRow startRow;
    EbRow endRow; /* EB_NONE if it goes on under the task's own name */
} EbUnnamedOccurrence;

typedef EB_ARRAY(EbUnnamedOccurrence) EbUnnamedOccurrences;

/* Keeps the occurrence if it is a placeholder's, and bounds are wanted. */
static inline bool
EbNoteIfUnnamed(const EbRequest *request, EbUnnamedOccurrences *unnamed, EbRow startRow,
                EbRow endRow)
{
    const EbBase *base = request->base;
    return !request->table->wantsBounds || !EbIsPlaceholder(base, EbContextAt(base, startRow)) ||
           EB_PUSH(base->engine, unnamed, ((EbUnnamedOccurrence){startRow, endRow}));
}

/* Where such an occurrence ends if it is this task's: EB_NONE for never, its start if it is not. */
typedef EbRow EbFindUnnamedEnd(const void *clientData, uint32_t task, EbRow startRow);

/* Bounds each task's measure by the longest of the occurrences that may be its own. */
bool EbBoundUnnamed(const EbRequest *request, const char *measure,
                    const EbUnnamedOccurrences *unnamed, EbFindUnnamedEnd *findEnd,
                    const void *clientData);

#endif
