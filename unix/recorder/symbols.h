/*
 * The symbols of an ELF file, or of its separate debug file. This does not use elfutils, as the
 * recorder must not load a library into the program or call its malloc. Call only in a pause.
 */
#ifndef EB_RECORDER_SYMBOLS_H
#define EB_RECORDER_SYMBOLS_H

#include <elf.h>

#include "system.h"

typedef struct EbImage {
    const char *bytes;
    size_t size;
} EbImage;

/* All zeros is a table with no symbols. Addresses are the file's own. */
typedef struct EbSymbols {
    uint64_t start; /* of all that the file loads */
    uint64_t end;
    uint64_t codeShift; /* from an offset in the file's code to its address */
    EbImage image;
    const char *strings;
    const Elf64_Sym **sorted;
    size_t count;
    size_t capacity;
} EbSymbols;

/* `codeOffset` is where in the file a mapping of its code starts. */
void EbReadSymbols(EbSymbols *symbols, const char *path, uint64_t codeOffset);
void EbFreeSymbols(const EbSymbols *symbols);

/* The function or variable that holds the address, or NULL. */
const Elf64_Sym *EbFindSymbol(const EbSymbols *symbols, uint64_t address);

#endif
