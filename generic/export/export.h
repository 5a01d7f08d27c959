/*
 * Writes events in other formats. The output is streamed to a sink, in pieces of bounded size.
 */
#ifndef EB_EXPORT_H
#define EB_EXPORT_H

#include "export/order.h"

typedef bool EbSink(void *clientData, const char *bytes, size_t length);

typedef struct EbExport {
    EbFilter *filter;
    const char *const *fields; /* NULL for the format's own choice */
    size_t fieldCount;
    uint64_t limit; /* on the number of events */
    const char *separator;
    struct EbTaskTiming *timings; /* by context, from the timing model; or NULL */
    const EbSortKey *keys;        /* for a line for each event; without any, time is the order */
    size_t keyCount;
    size_t screenWidth; /* for text that goes to a terminal (see screen.h); else 0 */
    EbSink *sink;
    void *clientData;
    EbBuffer text; /* what the sink has yet to get */
} EbExport;

typedef bool EbExporter(EbExport *export);

/* events.c: a line for each event. */
EbExporter EbExportText;
EbExporter EbExportCsv;
EbExporter EbExportJson;
EbExporter EbExportJsonLines;

/* traceevent.c: the Trace Event format, which is JSON, with a track for each context. */
EbExporter EbExportTraceEvents;

/* pftrace/: Perfetto's own format. It is the only one that is not text. */
EbExporter EbExportPftrace;

/* Runs an exporter, and hands the sink the last of its text. */
bool EbRunExport(EbExport *export, EbExporter *exporter);

/* For exporters: passes the buffered text to the sink once it fills a piece. */
bool EbExportDrain(EbExport *export);

/* For a viewer that takes every time for seconds: what to add to the name of a log's process. */
const char *EbRemarkOnClock(const EbBase *base, uint32_t part);

/* For exporters that choose their own fields: gives an error if the user has named any. */
bool EbRefuseFields(const EbExport *export, const char *format);

#endif
