/*
 * Turns a recording's runs of records into events: a context for each thread, merged by time.
 */
#ifndef EB_CALLS_THREADS_H
#define EB_CALLS_THREADS_H

#include "formats/calls/source.h"
#include "import/format.h"
#include "store/base.h"

/* The earliest damage in the file. Damage ends only the thread whose chunk it is in. */
typedef struct EbCallsDamage {
    uint64_t offset;
    const char *cause; /* NULL if there is none; it follows "the recording" */
} EbCallsDamage;

static inline void
EbCallsNoteDamage(EbCallsDamage *damage, uint64_t offset, const char *cause)
{
    if (!damage->cause || offset < damage->offset) {
        *damage = (EbCallsDamage){offset, cause};
    }
}

/* `origin` is set to the recorder's time of the first event. */
bool EbCallsMergeThreads(const EbImport *import, EbCallsSource *source, const uint8_t *header,
                         EbCallsDamage *damage, uint64_t *origin);

#endif
