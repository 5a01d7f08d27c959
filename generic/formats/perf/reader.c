/*
 * The format of `perf record`, perf.data.
 */
#include <inttypes.h>

#include "formats/perf/file.h"

/* The magic is a number, and so a big-endian machine writes it backwards. */
static EbMatch
Probe(const EbProbe *probe)
{
    return EbHeadStartsWith(probe, "PERFILE2") || EbHeadStartsWith(probe, "2ELIFREP") ? EB_MATCHES
                                                                                      : EB_NO_MATCH;
}

static bool
ReadFile(EbPerfFile *file, const char *loss)
{
    file->catalog = EbCatalogCreate(EbRecordsArena(file->records));
    if (loss) {
        EbPerfNoteFault(file, EbBytesLeft(&file->whole), loss);
    }
    return file->catalog && EbPerfReadHeader(file) && EbPerfReadEvents(file) &&
           (!file->fault ||
            EbWarnOfDamage(file->records, file->faultOffset, "at byte %" PRIu64 ", %s",
                           file->faultOffset, file->fault)) &&
           EbRecordsFinish(file->records);
}

static bool
Read(EbImport *import)
{
    EbRecords *records = EbRecordsCreate(import);
    EbContents contents;
    if (!records || !EbRecordsReadWhole(records, &contents)) {
        EbRecordsDestroy(records);
        return false;
    }
    const EbByteReader nothing = EbReaderOf(contents.bytes, 0, false);
    EbPerfFile file = {import,
                       import->base->engine,
                       records,
                       EbReaderOf(contents.bytes, contents.size, false),
                       .unpacked = nothing,
                       .release = nothing};
    const bool isRead = ReadFile(&file, contents.loss);
    EbFree(file.engine, file.attributes.items);
    EbMapFree(file.engine, &file.attributeById);
    EbRecordsDestroy(records);
    return isRead;
}

const EbFormat ebPerfFormat = {
    .name = "perf",
    .title = "perf recordings",
    .noun = "a perf.data file",
    .fileNoun = "a trace",
    .extensions = "",
    .abilities = EB_TAKES_MAPS,
    .probe = Probe,
    .read = Read,
};
