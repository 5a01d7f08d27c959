/*
 * The state of the reading of one text. reader.c cuts it into lines, log.c keeps track of its CPUs,
 * times and losses, bodies.c makes an event of a line, and graph.c makes calls of a function graph.
 */
#ifndef EB_TEXT_LOG_H
#define EB_TEXT_LOG_H

#include "formats/ftrace/types.h"

typedef struct EbTextPlace {
    uint64_t line;
    uint64_t offset;
} EbTextPlace;

typedef struct EbTextCpu {
    bool hasEvents;
    EbTime latest;
    const char *loss; /* why events are missing since then, or NULL */

    /* For a function graph. */
    bool hasTask;
    int32_t task;
    EbTime returned; /* when the latest call that had one line ended */
} EbTextCpu;

typedef struct EbTextLog {
    EbImport *import;
    EbRecords *records;
    EbTextPlace place; /* of the line that is being read */

    /* From the header. */
    bool hasHeader;
    bool hasNoTracer; /* so a bare word is not a function's name */
    bool isOverwritten;
    uint64_t statedCpus;
    uint64_t statedEvents;
    char os[80];

    /* From the events. */
    uint64_t eventCount; /* of their lines */
    uint32_t cpuCount;
    bool isCounted; /* the stamps are counts */
    bool lacksCpus;
    bool lacksMarkers;
    bool hasBareWakeUps; /* with no flags to say whether an interrupt made them */
    bool hasInterrupts;
    bool isGraph;
    bool isRepeatable; /* the latest line gave one record, whatever its place in the log */
    EbTime first;
    EbTime latest;

    /* For a live log. */
    bool isPastOpening;
    bool wasShifted; /* at the end of the opening */
    EbTime checked;  /* `latest` when events were last settled */

    EbMap openCalls; /* (task, depth) -> index in `functions` */
    EB_ARRAY(EbTextField) functions;
    EbTextFields fields;
    EbTextCpu cpus[EB_MAX_CPUS];
    EbTextTypes types;
} EbTextLog;

/* log.c */

/* Says what is wrong with the current line, which makes the log incomplete. */
bool EbWarnOfLine(EbTextLog *log, const char *fault);

bool EbReadRemark(EbTextLog *log, const EbRemark *remark);

/* `more` has what the lines after the first have added: frames, or the rest of a marker. */
bool EbReadEntry(EbTextLog *log, EbLineHead *head, EbSpan more);

/* The same for a line that is known to give this record. */
bool EbReadRepeatedEntry(EbTextLog *log, const EbLineHead *head, const EbTextRecord *record);

bool EbEndTextLog(EbTextLog *log);

/* bodies.c */

typedef enum EbSequel { EB_NO_SEQUEL, EB_FRAMES_FOLLOW, EB_TEXT_FOLLOWS } EbSequel;

/* What the next lines may add to this line's event. */
EbSequel EbSequelOf(const EbLineHead *head);

bool EbReadBody(EbTextLog *log, const EbLineHead *head, EbTime time, EbSpan more);

/* Adds an event that has the log's `fields`. */
bool EbAddNamedEvent(EbTextLog *log, const char *name, const EbLineHead *head, EbTime time);

/* graph.c: reads a body that is a duration, a bar and a call. */
bool EbReadGraphBody(EbTextLog *log, const EbLineHead *head, EbTime time, EbSpan body);

#endif
