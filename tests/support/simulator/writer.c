#include "writer.h"

#include <string.h>

#include "capture.h"

void
writerOpen(Writer *writer, const Options *options)
{
    writer->options = options;
    writer->file = createFile(options->logPath);
    writer->used = 0;
}

static void
flush(Writer *writer)
{
    fwrite(writer->buffer, 1, writer->used, writer->file);
    writer->used = 0;
}

void
writerClose(Writer *writer)
{
    flush(writer);
    closeFile(writer->file, writer->options->logPath);
}

void
encodeInteger(uint8_t *bytes, uint64_t value, size_t size, bool bigEndian)
{
    for (size_t i = 0; i < size; i++) {
        bytes[bigEndian ? size - 1 - i : i] = (uint8_t)(value >> (8 * i));
    }
}

static void
writeInteger(Writer *writer, uint64_t value, size_t size)
{
    if (writer->isMuted) {
        return;
    }
    if (writer->used + size > sizeof writer->buffer) {
        flush(writer);
    }
    encodeInteger(writer->buffer + writer->used, value, size, writer->options->bigEndian);
    if (writer->isNoisy) {
        memset(writer->buffer + writer->used, NOISE, size);
    }
    writer->used += size;
}

void
writeU16(Writer *writer, uint32_t value)
{
    writeInteger(writer, value, 2);
}

void
writeU32(Writer *writer, uint32_t value)
{
    writeInteger(writer, value, 4);
}

void
writeWord(Writer *writer, uint64_t value)
{
    writeInteger(writer, value, writer->options->wordSize);
}

void
writeData(Writer *writer, const void *data, size_t size)
{
    const uint8_t *bytes = data;
    const size_t pad = writer->options->os == 5 ? 0 : (4 - size % 4) % 4;
    writeInteger(writer, pad << 29 | size, 4);
    for (size_t i = 0; i < size; i++) {
        writeInteger(writer, bytes[i], 1);
    }
    writeInteger(writer, 0, pad);
}

void
writeText(Writer *writer, const char *text)
{
    const size_t terminator = writer->options->os == 5 ? 1 : 0;
    writeData(writer, text, strlen(text) + terminator);
}
