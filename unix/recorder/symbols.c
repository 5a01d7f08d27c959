#include "symbols.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#define DEBUG_FOLDER "/usr/lib/debug"

enum { LONGEST_BUILD_ID = 64 };

/* A range of the file's bytes, or NULL if the range goes past the end. */
static const void *
Part(const EbImage *image, uint64_t offset, uint64_t size)
{
    return image->bytes && offset <= image->size && size <= image->size - offset
               ? image->bytes + offset
               : NULL;
}

static const Elf64_Ehdr *
HeaderOf(const EbImage *image)
{
    return Part(image, 0, sizeof(Elf64_Ehdr));
}

/* Maps a file. The result is empty unless that is a 64-bit ELF file. */
static EbImage
MapImage(const char *path)
{
    const int file = EbOpenFile(path, O_RDONLY | O_NONBLOCK);
    struct stat status;
    const long mapping =
        fstat(file, &status) == 0 && status.st_size >= (off_t)sizeof(Elf64_Ehdr)
            ? syscall(SYS_mmap, NULL, status.st_size, PROT_READ, MAP_PRIVATE, file, 0L)
            : -1;
    EbCloseFile(file);
    if (mapping == -1) {
        return (EbImage){NULL, 0};
    }
    const EbImage image = {(const char *)mapping, (size_t)status.st_size};
    if (memcmp(image.bytes, ELFMAG, SELFMAG) == 0 && image.bytes[EI_CLASS] == ELFCLASS64) {
        return image;
    }
    EbUnmapMemory(image.bytes, image.size);
    return (EbImage){NULL, 0};
}

static const Elf64_Shdr *
SectionAt(const EbImage *image, size_t index)
{
    const Elf64_Ehdr *header = HeaderOf(image);
    return header && index < header->e_shnum
               ? Part(image, header->e_shoff + index * sizeof(Elf64_Shdr), sizeof(Elf64_Shdr))
               : NULL;
}

static EbImage
ContentsOf(const EbImage *image, const Elf64_Shdr *section)
{
    const char *bytes = section && section->sh_type != SHT_NOBITS
                            ? Part(image, section->sh_offset, section->sh_size)
                            : NULL;
    return (EbImage){bytes, bytes ? section->sh_size : 0};
}

static const Elf64_Shdr *
SectionNamed(const EbImage *image, const char *name)
{
    const Elf64_Ehdr *header = HeaderOf(image);
    const EbImage names = ContentsOf(image, header ? SectionAt(image, header->e_shstrndx) : NULL);
    const Elf64_Shdr *section;
    for (size_t i = 0; (section = SectionAt(image, i)); i++) {
        const char *text = Part(&names, section->sh_name, strlen(name) + 1);
        if (text && memcmp(text, name, strlen(name) + 1) == 0) {
            break;
        }
    }
    return section;
}

static void
ReadLayout(EbSymbols *symbols, uint64_t codeOffset)
{
    const Elf64_Ehdr *header = HeaderOf(&symbols->image);
    for (size_t i = 0; header && i < header->e_phnum; i++) {
        const Elf64_Phdr *segment =
            Part(&symbols->image, header->e_phoff + i * sizeof *segment, sizeof *segment);
        if (!segment || segment->p_type != PT_LOAD) {
            continue;
        }
        symbols->start = symbols->end == 0 ? segment->p_vaddr : symbols->start;
        symbols->end = segment->p_vaddr + segment->p_memsz;
        if (segment->p_flags & PF_X && segment->p_offset < codeOffset + (size_t)getpagesize()) {
            symbols->codeShift = segment->p_vaddr - segment->p_offset;
        }
    }
}

static EbImage
BuildIdOf(const EbImage *image)
{
    const size_t lead = sizeof(Elf64_Nhdr) + sizeof "GNU";
    const EbImage note = ContentsOf(image, SectionNamed(image, ".note.gnu.build-id"));
    return note.size > lead && note.size - lead <= LONGEST_BUILD_ID
               ? (EbImage){note.bytes + lead, note.size - lead}
               : (EbImage){NULL, 0};
}

static uint32_t
Crc32(const EbImage *image)
{
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < image->size; i++) {
        crc ^= (uint8_t)image->bytes[i];
        for (int bit = 0; bit < 8; bit++) {
            crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
        }
    }
    return ~crc;
}

/* A debug file of another build would give wrong names, which are worse than none. */
static bool
BelongsTo(const EbImage *debug, const EbImage *image)
{
    const EbImage id = BuildIdOf(image);
    if (id.bytes) {
        const EbImage other = BuildIdOf(debug);
        return other.size == id.size && memcmp(id.bytes, other.bytes, id.size) == 0;
    }
    const EbImage link = ContentsOf(image, SectionNamed(image, ".gnu_debuglink"));
    const uint32_t crc = Crc32(debug);
    return link.size > sizeof crc &&
           memcmp(link.bytes + link.size - sizeof crc, &crc, sizeof crc) == 0;
}

static bool
TakeDebugFile(EbSymbols *symbols, const char *path)
{
    const EbImage debug = MapImage(path);
    const bool isRight = SectionNamed(&debug, ".symtab") && BelongsTo(&debug, &symbols->image);
    const EbImage unneeded = isRight ? symbols->image : debug;
    symbols->image = isRight ? debug : symbols->image;
    EbUnmapMemory(unneeded.bytes, unneeded.size);
    return isRight;
}

/* Looks where gdb does: by the build's id, and then by the name in .gnu_debuglink. */
static void
FindDebugFile(EbSymbols *symbols, const char *path)
{
    static const char digits[] = "0123456789abcdef";
    static const char *const places[][2] = {{"", ""}, {"", ".debug/"}, {DEBUG_FOLDER, ""}};
    static char candidate[2 * PATH_MAX];
    const EbImage id = BuildIdOf(&symbols->image);
    char *end = stpcpy(candidate, DEBUG_FOLDER "/.build-id/");
    for (size_t i = 0; i < id.size; i++) {
        *end++ = digits[(uint8_t)id.bytes[i] >> 4];
        *end++ = digits[(uint8_t)id.bytes[i] & 0xf];
        end = stpcpy(end, i == 0 ? "/" : i == id.size - 1 ? ".debug" : "");
    }
    if (id.bytes && TakeDebugFile(symbols, candidate)) {
        return;
    }
    const EbImage *image = &symbols->image;
    const EbImage link = ContentsOf(image, SectionNamed(image, ".gnu_debuglink"));
    if (!link.bytes || link.size > NAME_MAX || !memchr(link.bytes, '\0', link.size)) {
        return;
    }
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        stpcpy(stpcpy(candidate, places[i][0]), path);
        stpcpy(stpcpy(strrchr(candidate, '/') + 1, places[i][1]), link.bytes);
        if (TakeDebugFile(symbols, candidate)) {
            return;
        }
    }
}

/*
 * Among symbols at one address the last wins: the largest, then a global, then the shortest name.
 */
static bool
ComesBefore(const EbSymbols *symbols, const Elf64_Sym *a, const Elf64_Sym *b)
{
    if (a->st_value != b->st_value) {
        return a->st_value < b->st_value;
    }
    if (a->st_size != b->st_size) {
        return a->st_size < b->st_size;
    }
    const bool isLocal = ELF64_ST_BIND(a->st_info) == STB_LOCAL;
    if (isLocal != (ELF64_ST_BIND(b->st_info) == STB_LOCAL)) {
        return isLocal;
    }
    return strlen(symbols->strings + a->st_name) > strlen(symbols->strings + b->st_name);
}

static void
SiftDown(const EbSymbols *symbols, size_t at, size_t count)
{
    const Elf64_Sym **heap = symbols->sorted;
    const Elf64_Sym *sinking = heap[at];
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && ComesBefore(symbols, heap[child], heap[child + 1]);
        if (!ComesBefore(symbols, sinking, heap[child])) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = sinking;
}

/* By heapsort, as qsort calls malloc. */
static void
Sort(const EbSymbols *symbols)
{
    for (size_t i = symbols->count / 2; i-- > 0;) {
        SiftDown(symbols, i, symbols->count);
    }
    for (size_t i = symbols->count; i-- > 1;) {
        const Elf64_Sym *last = symbols->sorted[0];
        symbols->sorted[0] = symbols->sorted[i];
        symbols->sorted[i] = last;
        SiftDown(symbols, 0, i);
    }
}

/* Includes undefined functions that have an address, which is that of their PLT stub. */
static void
ListSymbols(EbSymbols *symbols, const Elf64_Shdr *section)
{
    const EbImage *image = &symbols->image;
    const EbImage table = ContentsOf(image, section);
    const EbImage strings = ContentsOf(image, SectionAt(image, section->sh_link));
    if (strings.size == 0 || strings.bytes[strings.size - 1] != '\0') {
        return;
    }
    symbols->strings = strings.bytes;
    symbols->capacity = table.size / sizeof(Elf64_Sym);
    symbols->sorted = EbMapMemory(symbols->capacity * sizeof *symbols->sorted);
    if (!symbols->sorted) {
        return;
    }
    for (size_t i = 0; i < symbols->capacity; i++) {
        const Elf64_Sym *symbol = (const Elf64_Sym *)table.bytes + i;
        const unsigned type = ELF64_ST_TYPE(symbol->st_info);
        if ((type == STT_FUNC || type == STT_OBJECT) && symbol->st_value != 0 &&
            symbol->st_name != 0 && symbol->st_name < strings.size) {
            symbols->sorted[symbols->count++] = symbol;
        }
    }
    Sort(symbols);
}

void
EbReadSymbols(EbSymbols *symbols, const char *path, uint64_t codeOffset)
{
    *symbols = (EbSymbols){.image = MapImage(path)};
    ReadLayout(symbols, codeOffset);
    if (symbols->image.bytes && !SectionNamed(&symbols->image, ".symtab")) {
        FindDebugFile(symbols, path);
    }
    const Elf64_Shdr *section = SectionNamed(&symbols->image, ".symtab");
    section = section ? section : SectionNamed(&symbols->image, ".dynsym");
    if (section) {
        ListSymbols(symbols, section);
    }
}

void
EbFreeSymbols(const EbSymbols *symbols)
{
    EbUnmapMemory(symbols->sorted, symbols->capacity * sizeof *symbols->sorted);
    EbUnmapMemory(symbols->image.bytes, symbols->image.size);
}

const Elf64_Sym *
EbFindSymbol(const EbSymbols *symbols, uint64_t address)
{
    size_t after = 0;
    for (size_t high = symbols->count; after < high;) {
        const size_t middle = after + (high - after) / 2;
        if (symbols->sorted[middle]->st_value <= address) {
            after = middle + 1;
        } else {
            high = middle;
        }
    }
    const Elf64_Sym *symbol = after > 0 ? symbols->sorted[after - 1] : NULL;
    return symbol && (address == symbol->st_value || address - symbol->st_value < symbol->st_size)
               ? symbol
               : NULL;
}
