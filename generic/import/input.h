/*
 * A file's bytes, unpacked on the way if the file is gzipped.
 *
 * This calls zlib, which Tcl itself links, and not Tcl's zlib streams: those do not say where a
 * member ended, and drop what they have unpacked when they meet damage.
 */
#ifndef EB_INPUT_H
#define EB_INPUT_H

#include "util/engine.h"

typedef struct EbInput EbInput;

/* Reads at most `*size` bytes, and sets `*size` to their number, which is 0 only at the end. */
typedef bool EbReadFile(void *clientData, uint8_t *bytes, size_t *size);

/* The file's name, which is for messages, must outlast the input. */
EbInput *EbInputOpen(EbEngine *engine, const char *file, EbReadFile *read, void *clientData);
void EbInputClose(EbInput *input);

bool EbInputIsPacked(const EbInput *input);

/* Looks at no more than the first EB_SNIFFED_BYTES, after unpacking. */
bool EbInputStartsWith(const EbInput *input, const char *magic);

/* Like EbReadFile. If the file grows after its end was reached, this goes on. */
bool EbInputRead(EbInput *input, uint8_t *bytes, size_t *size);

/* At the end: NULL, or a clause that says what is wrong with the gzip data. */
const char *EbInputLoss(const EbInput *input);

#endif
