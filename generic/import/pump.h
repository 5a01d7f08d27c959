/*
 * Finds a log's format, and moves the log's bytes to that format's reader. A load runs the pump
 * once, to the end of the file. A live log runs it for each piece that arrives.
 */
#ifndef EB_PUMP_H
#define EB_PUMP_H

#include "import/format.h"

/* Returns the best match, and sets `*format` to its format, or to NULL if there is none. */
EbMatch EbProbeFormats(const EbProbe *probe, const EbFormat **format);

/*
 * Sets the format that a load of the import's path would take, or leaves it NULL. A pipe is judged
 * without its head, which the load would then lack.
 */
bool EbIdentify(EbImport *import);

/* Reads the whole log at the import's path. */
bool EbImportPath(EbImport *import);

/*
 * For a live log, whose `input` the caller has set: reads all the bytes that have come. With
 * `isAtEnd`, no more will, and `loss` may say how it is known that some are missing. Once the
 * import `hasEnded`, it must not be pumped again.
 */
bool EbPump(EbImport *import, bool isAtEnd, const char *loss);

/* Gives a log that has ended a gap at its end, if it is incomplete and has no gap to show that. */
bool EbMarkDamage(EbBase *base);

/* Frees what the pump has made. It may be called twice. */
void EbEndImport(EbImport *import);

#endif
