#include "import/tracefs/catalog.h"

EbCatalog *
EbCatalogCreate(EbArena *arena)
{
    const size_t size = EB_EVENT_IDS * sizeof(const EbFormatFile *);
    const EbCatalog empty = {arena, .longSize = 8, .version = "",
                             .formats = (const EbFormatFile **)EbArenaAllocate(arena, size)};
    if (!empty.formats) {
        return NULL;
    }
    memset((void *)empty.formats, 0, size);
    return EbArenaCopy(arena, &empty, sizeof empty);
}

void
EbReadTracingStart(EbCatalog *catalog, EbByteReader *reader)
{
    reader->isShort |= !EbTakeIf(reader, EB_TRACING_MAGIC, strlen(EB_TRACING_MAGIC));
    catalog->version = EbTakeString(reader);
    catalog->isBigEndian = reader->isBigEndian = EbTakeNumber(reader, 1) != 0;
    catalog->longSize = EbTakeNumber(reader, 1) == 4 ? 4 : 8;
    catalog->pageSize = (uint32_t)EbTakeNumber(reader, 4);
}

/* A page's `commit` field is a long, and so gives away the kernel's word size. */
void
EbReadPageLayout(EbCatalog *catalog, EbByteReader *reader)
{
    reader->isShort |= strcmp(EbTakeString(reader), "header_page") != 0;
    EbByteReader page = EbTakeCounted(reader, 8);
    if (EbSkipPast(&page, " commit;") && EbSkipPast(&page, "size:")) {
        catalog->longSize = EbTakeDigits(&page, 10) == 4 ? 4 : 8;
    }
    reader->isShort |= strcmp(EbTakeString(reader), "header_event") != 0;
    EbTakeCounted(reader, 8);
}

static bool
ReadSubsystem(EbCatalog *catalog, EbByteReader *reader, const char *subsystem)
{
    for (uint64_t count = EbTakeNumber(reader, 4); count > 0 && !reader->isShort; count--) {
        const EbFormatFile file = {subsystem, EbTakeCounted(reader, 8)};
        EbByteReader text = file.text;
        const uint64_t id = EbSkipPast(&text, "\nID:") ? EbTakeDigits(&text, 10) : EB_EVENT_IDS;
        if (id < EB_EVENT_IDS && !catalog->formats[id]) {
            catalog->formats[id] = EbArenaCopy(catalog->arena, &file, sizeof file);
            if (!catalog->formats[id]) {
                return false;
            }
        }
    }
    return true;
}

bool
EbReadFtraceFormats(EbCatalog *catalog, EbByteReader *reader)
{
    return ReadSubsystem(catalog, reader, "ftrace");
}

bool
EbReadEventFormats(EbCatalog *catalog, EbByteReader *reader)
{
    bool isGood = true;
    for (uint64_t count = EbTakeNumber(reader, 4); isGood && count > 0 && !reader->isShort;
         count--) {
        isGood = ReadSubsystem(catalog, reader, EbTakeString(reader));
    }
    return isGood;
}

bool
EbReadCatalog(EbCatalog *catalog, EbByteReader *reader)
{
    EbReadPageLayout(catalog, reader);
    if (!EbReadFtraceFormats(catalog, reader) || !EbReadEventFormats(catalog, reader)) {
        return false;
    }
    catalog->symbols.listing = EbTakeCounted(reader, 4);
    catalog->strings.listing = EbTakeCounted(reader, 4);
    return true;
}
