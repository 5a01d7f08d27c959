#include "modules.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "names.h"
#include "symbols.h"

enum { MAX_MODULES = 4096 };

/* A line of /proc/self/maps that describes executable code from a file. */
typedef struct Mapping {
    uintptr_t start;
    uintptr_t end;
    uint64_t offset;
    uint64_t inode;
    const char *path;
} Mapping;

typedef struct Module {
    bool isLoaded;
    bool isStillMapped;
    uintptr_t codeStart;
    uint64_t inode;
    uintptr_t start;
    uintptr_t end;
    uintptr_t bias; /* from the file's addresses to the process's */
    EbSymbols symbols;
    char fileName[NAME_MAX + 1];
} Module;

typedef struct Search {
    uintptr_t address;
    uint64_t time;
} Search;

typedef void Visit(const Mapping *mapping, const Search *search);

static Module modules[MAX_MODULES];
static size_t moduleCount;

static void
VisitLine(char *line, Visit *visit, const Search *search)
{
    Mapping mapping = {.path = strchr(line, '/')};
    mapping.start = strtoul(line, &line, 16);
    mapping.end = strtoul(line + 1, &line, 16);
    if (mapping.path && line[sizeof " rw" - 1] == 'x' && strlen(mapping.path) < PATH_MAX) {
        mapping.offset = strtoul(line + sizeof " rwxp", &line, 16);
        mapping.inode = strtoul(strchr(line + 1, ' '), NULL, 10);
        visit(&mapping, search);
    }
}

static bool
VisitMappings(Visit *visit, const Search *search)
{
    static char text[4 * PATH_MAX];
    /* /proc/self has no maps once the first thread has ended. */
    const int file = EbOpenFile("/proc/thread-self/maps", O_RDONLY);
    size_t kept = 0;
    for (long size; (size = syscall(SYS_read, file, text + kept, sizeof text - kept)) > 0;) {
        char *line = text;
        kept += (size_t)size;
        for (char *end; (end = memchr(line, '\n', kept)); line = end + 1) {
            *end = '\0';
            kept -= (size_t)(end + 1 - line);
            VisitLine(line, visit, search);
        }
        memmove(text, line, kept);
    }
    EbCloseFile(file);
    return file >= 0;
}

static Module *
FindModule(uintptr_t address)
{
    for (size_t i = 0; i < moduleCount; i++) {
        if (modules[i].isLoaded && address >= modules[i].start && address < modules[i].end) {
            return &modules[i];
        }
    }
    return NULL;
}

/* A recorded argument may point at any symbol, so all of them are written to the recording. */
static void
WriteSymbols(const Module *module, uint64_t time)
{
    const EbSymbols *symbols = &module->symbols;
    const uint32_t id = EB_ADD(&ebRecording.header->moduleCount, 1);
    const EbCallsModule range = {ebRecording.space, ebRecording.process->pid, time, module->start,
                                 module->end};
    bool isWritten = EbWriteEntry(CALLS_MODULE, id, &range, sizeof range, NULL);
    for (size_t i = 0; isWritten && i < symbols->count; i++) {
        const Elf64_Sym *symbol = symbols->sorted[i];
        const EbCallsSymbol place = {module->bias + symbol->st_value, symbol->st_size};
        if (EbFindSymbol(symbols, symbol->st_value) == symbol) {
            isWritten = EbWriteEntry(CALLS_SYMBOL, id, &place, sizeof place,
                                     symbols->strings + symbol->st_name);
        }
    }
}

/* If the program's file has been replaced since it started, /proc still has the original. */
static const char *
ReadablePath(const char *path)
{
    static const char program[] = "/proc/thread-self/exe";
    static char target[PATH_MAX];
    const long length = syscall(SYS_readlinkat, AT_FDCWD, program, target, sizeof target - 1);
    target[length > 0 ? length : 0] = '\0';
    return strcmp(path, target) == 0 && syscall(SYS_faccessat, AT_FDCWD, path, R_OK) != 0 ? program
                                                                                          : path;
}

static void
AddModule(const Mapping *mapping, const Search *search)
{
    const bool holdsIt = search->address >= mapping->start && search->address < mapping->end;
    Module *module = modules;
    while (module < modules + moduleCount && module->isLoaded) {
        module++;
    }
    if (!(holdsIt || ebRecording.wantsValues) || FindModule(mapping->start) ||
        module == modules + MAX_MODULES) {
        return;
    }
    *module = (Module){.codeStart = mapping->start, .inode = mapping->inode};
    strncpy(module->fileName, strrchr(mapping->path, '/') + 1, NAME_MAX);
    EbReadSymbols(&module->symbols, ReadablePath(mapping->path), mapping->offset);
    module->bias = mapping->start - mapping->offset - module->symbols.codeShift;
    const bool isRead = module->symbols.end > 0;
    module->start = isRead ? module->bias + module->symbols.start : mapping->start;
    module->end = isRead ? module->bias + module->symbols.end : mapping->end;
    EB_STORE(&module->isLoaded, true);
    moduleCount += module == modules + moduleCount;
    if (ebRecording.wantsValues) {
        WriteSymbols(module, search->time);
    }
}

static const char *
NameByOffset(const char *fileName, uint64_t offset)
{
    static char name[NAME_MAX + sizeof "+0x" + 2 * sizeof offset];
    char *end = stpcpy(stpcpy(name, fileName), *fileName ? "+0x" : "0x");
    for (int shift = 60; shift >= 0; shift -= 4) {
        if (offset >> shift != 0 || shift == 0) {
            *end++ = "0123456789abcdef"[offset >> shift & 0xf];
        }
    }
    *end = '\0';
    return name;
}

/* A program's stub for a library's function is named as in puts@GLIBC_2.2.5. */
static const char *
WithoutVersion(const char *symbol)
{
    static char name[CALLS_MAX_TEXT];
    const size_t length = strcspn(symbol, "@");
    if (symbol[length] == '\0' || length >= sizeof name) {
        return symbol;
    }
    *(char *)mempcpy(name, symbol, length) = '\0';
    return name;
}

EbPlace
EbDescribeAddress(uintptr_t address, uint64_t time)
{
    if (!FindModule(address)) {
        VisitMappings(AddModule, &(Search){address, time});
    }
    const Module *module = FindModule(address);
    if (!module) {
        return (EbPlace){NameByOffset("", address), 0};
    }
    const Elf64_Sym *symbol = EbFindSymbol(&module->symbols, address - module->bias);
    if (!symbol) {
        return (EbPlace){NameByOffset(module->fileName, address - module->bias), 0};
    }
    return (EbPlace){WithoutVersion(module->symbols.strings + symbol->st_name),
                     module->bias + symbol->st_value};
}

static void
MarkAsMapped(const Mapping *mapping, const Search *search)
{
    (void)search;
    Module *module = FindModule(mapping->start);
    if (module && module->inode == mapping->inode && module->codeStart == mapping->start) {
        module->isStillMapped = true;
    }
}

void
EbDropUnloadedModules(void (*forget)(uintptr_t start, uintptr_t end))
{
    const bool isKnown = moduleCount > 0 && VisitMappings(MarkAsMapped, NULL);
    for (Module *module = modules; isKnown && module < modules + moduleCount; module++) {
        if (module->isLoaded && !module->isStillMapped) {
            EB_STORE(&module->isLoaded, false);
            forget(module->start, module->end);
            EbFreeSymbols(&module->symbols);
        }
        module->isStillMapped = false;
    }
}
