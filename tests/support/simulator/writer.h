/* Writes the fields of records in the target's byte order and word size. */

#ifndef WVRSIM_WRITER_H
#define WVRSIM_WRITER_H

#include "options.h"
#include "support.h"

typedef struct {
    const Options *options;
    FILE *file;
    bool isMuted; /* nothing is written */
    bool isNoisy; /* each byte is replaced */
    size_t used;
    uint8_t buffer[1 << 16]; /* stdio's own costs a lock for each field */
} Writer;

void writerOpen(Writer *writer, const Options *options);
void writerClose(Writer *writer);
void writeU16(Writer *writer, uint32_t value);
void writeU32(Writer *writer, uint32_t value);
void writeWord(Writer *writer, uint64_t value);

/* A length and the bytes: in 5.x a u32 and a "bytes" field, and later a padded "blob". */
void writeData(Writer *writer, const void *data, size_t size);
void writeText(Writer *writer, const char *text);

/* Stores the low "size" bytes of the value in the given byte order. */
void encodeInteger(uint8_t *bytes, uint64_t value, size_t size, bool bigEndian);

#endif
