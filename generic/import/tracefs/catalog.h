/*
 * What a binary trace copies from the kernel to explain its events: the `format` file of each
 * event, and the texts that addresses stand for. trace.dat and perf.data store these in the same
 * way.
 *
 * A kernel has thousands of formats and megabytes of symbols, so each is parsed only when an event
 * needs it. The catalog points into the log's bytes, and both must last as long as the base.
 */
#ifndef EB_CATALOG_H
#define EB_CATALOG_H

#include "import/bytereader.h"
#include "util/arena.h"

#define EB_TRACING_MAGIC "\x17\x08\x44tracing"

enum { EB_EVENT_IDS = 1 << 16 };

typedef struct EbFormatFile {
    const char *subsystem;
    EbByteReader text;
} EbFormatFile;

typedef struct EbAddressText {
    uint64_t address;
    const uint8_t *text;
    size_t length;
} EbAddressText;

typedef struct EbAddressTable {
    EbByteReader listing;       /* as the kernel gives it */
    const EbAddressText *items; /* in order of address; NULL until the listing is parsed */
    size_t count;
} EbAddressTable;

typedef struct EbCatalog {
    EbArena *arena;
    bool isBigEndian;
    uint32_t longSize;   /* the kernel's, which may differ from that of the recording program */
    uint32_t pageSize;   /* of the machine */
    const char *version; /* of the file's layout */
    const EbFormatFile **formats; /* by the event's id */
    EbAddressTable symbols;
    EbAddressTable strings; /* the formats of trace_printk, and other constant texts */
    bool hasShiftedStates;  /* see EbUnshiftLinuxState */
} EbCatalog;

/* NULL on failure. */
EbCatalog *EbCatalogCreate(EbArena *arena);

/*
 * Each of these reads one part, and leaves the reader short if that part is cut off or damaged.
 * They return false only if memory runs out.
 */

/* From the magic to the size of a page. It sets the reader's byte order. */
void EbReadTracingStart(EbCatalog *catalog, EbByteReader *reader);

void EbReadPageLayout(EbCatalog *catalog, EbByteReader *reader);
bool EbReadFtraceFormats(EbCatalog *catalog, EbByteReader *reader);
bool EbReadEventFormats(EbCatalog *catalog, EbByteReader *reader);

/* All that follows the start in trace.dat version 6 and in perf.data, up to the command lines. */
bool EbReadCatalog(EbCatalog *catalog, EbByteReader *reader);

/* addresses.c. A table must be parsed before anything can be found in it. */

bool EbParseSymbols(EbCatalog *catalog);
bool EbParseStrings(EbCatalog *catalog);

/* The function that has the address, or NULL. */
const EbAddressText *EbSymbolAt(const EbCatalog *catalog, uint64_t address);

/* The text at just that address, or NULL. */
const EbAddressText *EbStringAt(const EbCatalog *catalog, uint64_t address);

/* Appends the symbol, with or without +0xOFFSET, or else the address. */
void EbAppendSymbol(EbBuffer *text, const EbCatalog *catalog, uint64_t address, bool withOffset);

/* printk.c: appends what trace_printk would print, for the arguments as the kernel packs them. */
void EbAppendPrintk(EbBuffer *text, const EbCatalog *catalog, const EbAddressText *format,
                    EbByteReader arguments);

#endif
