/*
 * Until a log names the task on a CPU, that task's events are a placeholder's. What the placeholder
 * does in that time raises the upper bounds of each task that it may stand for.
 */
#ifndef EB_PLACEHOLDERS_H
#define EB_PLACEHOLDERS_H

#include "analysis/analysis.h"

/* A time that the log gives to the placeholder, but that may be the task's. */
typedef struct EbUnnamedTime {
    uint32_t placeholder;
    uint32_t task;
    EbTime start;
    EbTime end;
    EbRow lastRow; /* up to which the placeholder's events may be the task's */
} EbUnnamedTime;

typedef EB_ARRAY(EbUnnamedTime) EbUnnamedTimes;

/* Gives each placeholder's first run, once for each wanted task that it may stand for. */
bool EbFindUnnamedRuns(const EbRequest *request, EbUnnamedTimes *runs);

/* A placeholder's wait, span, interval or marked job. */
typedef struct EbUnnamedOccurrence {
    uint32_t placeholder;
    EbRow startRow;
    EbRow endRow; /* EB_NONE if it goes on under the task's own name */
} EbUnnamedOccurrence;

/* Where an open occurrence ends as this task's: EB_NONE for never, its start if it cannot be. */
typedef EbRow EbFindUnnamedEnd(const void *clientData, uint32_t task, EbRow startRow);

/* An EbFindUnnamedEnd for waits. The client data is the EbWaits. */
EbRow EbFindUnnamedWaitEnd(const void *clientData, uint32_t task, EbRow startRow);

typedef struct EbUnnamed {
    EB_ARRAY(EbUnnamedOccurrence) occurrences;
    EbFindUnnamedEnd *findEnd;
    const void *clientData;
} EbUnnamed;

static inline bool
EbNoteIfUnnamed(const EbBase *base, EbUnnamed *unnamed, uint32_t context, EbRow startRow,
                EbRow endRow)
{
    return !EbIsPlaceholder(base, context) ||
           EB_PUSH(base->engine, &unnamed->occurrences,
                   ((EbUnnamedOccurrence){context, startRow, endRow}));
}

/* As EbFindUnnamedRuns, but gives each run's longest occurrence in the window, if any. */
bool EbFindLongestUnnamed(const EbRequest *request, const EbUnnamed *unnamed,
                          EbUnnamedTimes *longest);

/* Bounds each task's measure by that longest occurrence. */
bool EbBoundUnnamed(const EbRequest *request, const EbUnnamed *unnamed, const char *measure);

/* The reason for such a bound. */
const char *EbBlamePlaceholder(const EbRequest *request, const EbUnnamedTime *time);

#endif
