/*
 * The header of version 7: a chain of sections of options, which point to all other sections.
 */
#include "formats/tracedat/file.h"

/* A section has the id of the option that points to it. */
enum {
    OPTIONS = 0,
    BUFFER = 3,
    PAGE_LAYOUT = 16,
    FTRACE_FORMATS,
    EVENT_FORMATS,
    SYMBOLS,
    STRINGS,
    COMMAND_LINES,
    TEXT_BUFFER
};

enum { IS_COMPRESSED = 1 };

typedef struct Section {
    uint64_t id;
    bool isCompressed;
    uint64_t size;
    EbByteReader rest; /* from the section's contents to the end of the file */
} Section;

typedef struct Walk {
    EbDatFile *file;
    bool isRead[TEXT_BUFFER];
    uint64_t textOffset; /* of an instance that holds text, or 0 */
} Walk;

static Section
SectionAt(const EbDatFile *file, uint64_t offset)
{
    Section section = {.rest = EbReaderAt(file->whole, offset)};
    section.id = EbTakeNumber(&section.rest, 2);
    section.isCompressed = EbTakeNumber(&section.rest, 2) & IS_COMPRESSED;
    EbTakeBytes(&section.rest, 4); /* its description */
    section.size = EbTakeNumber(&section.rest, 8);
    return section;
}

/* The contents are short if there is no whole section with that id. */
static bool
ReadContents(EbDatFile *file, uint64_t offset, uint64_t id, EbByteReader *contents)
{
    Section section = SectionAt(file, offset);
    section.rest.isShort |= section.id != id;
    *contents = EbTakeBytes(&section.rest, section.size);
    return contents->isShort || !section.isCompressed || EbDatUnpackSection(file, contents);
}

/* Without their formats, no events can be read. The other sections only give names. */
static bool
ReadDescription(Walk *walk, uint64_t id, uint64_t offset)
{
    EbDatFile *file = walk->file;
    EbCatalog *catalog = file->catalog;
    if (walk->isRead[id]) {
        return true;
    }
    walk->isRead[id] = true;
    EbByteReader contents;
    bool isGood = ReadContents(file, offset, id, &contents);
    if (!isGood) {
        return false;
    }
    if (id == PAGE_LAYOUT) {
        EbReadPageLayout(catalog, &contents);
    } else if (id == FTRACE_FORMATS) {
        isGood = EbReadFtraceFormats(catalog, &contents);
    } else if (id == EVENT_FORMATS) {
        isGood = EbReadEventFormats(catalog, &contents);
    } else if (id == COMMAND_LINES) {
        file->commandLines = EbTakeCounted(&contents, 8);
    } else {
        (id == SYMBOLS ? &catalog->symbols : &catalog->strings)->listing =
            EbTakeCounted(&contents, 4);
    }
    if (contents.isShort && id > EVENT_FORMATS) {
        file->lostNamesOffset = offset;
        return true;
    }
    return isGood &&
           (!contents.isShort || EbDatRefuse(file, offset, "the description of the events"));
}

static bool
ReadBuffer(EbDatFile *file, uint64_t optionsOffset, EbByteReader option)
{
    EbDatInstance instance = {.offset = EbTakeNumber(&option, 8)};
    instance.name = EbTakeString(&option);
    instance.clock = EbTakeUntil(&option, '\0');
    instance.pageSize = (uint32_t)EbTakeNumber(&option, 4);
    EbByteReader cpus = EbTakeBytes(&option, 20 * EbTakeNumber(&option, 4));
    if (option.isShort) {
        return EbDatRefuse(file, optionsOffset, "the table of CPUs");
    }
    const Section section = SectionAt(file, instance.offset);
    bool isGood = EbDatAddInstance(file, instance);
    while (isGood && cpus.at < cpus.end) {
        const uint64_t cpu = EbTakeNumber(&cpus, 4);
        EbDatStream stream = {.offset = EbTakeNumber(&cpus, 8),
                              .isCompressed = section.isCompressed};
        stream.size = EbTakeNumber(&cpus, 8);
        isGood = EbDatAddStream(file, cpu, stream);
    }
    return isGood;
}

/* Sets `*offset` to that of the next section of options, or to 0. */
static bool
ReadOptions(Walk *walk, uint64_t *offset)
{
    EbDatFile *file = walk->file;
    const uint64_t start = *offset;
    EbByteReader options;
    bool isGood = ReadContents(file, start, OPTIONS, &options);
    *offset = 0;
    while (isGood) {
        const uint64_t id = EbTakeNumber(&options, 2);
        EbByteReader data = EbTakeCounted(&options, 4);
        if (options.isShort) {
            file->cutOffset = start;
            break;
        }
        if (id == OPTIONS) {
            *offset = EbTakeNumber(&data, 8);
            break;
        }
        if (id == TEXT_BUFFER) {
            walk->textOffset = start;
        } else if (id >= PAGE_LAYOUT && id <= COMMAND_LINES) {
            isGood = ReadDescription(walk, id, EbTakeNumber(&data, 8));
        } else {
            isGood = id == BUFFER ? ReadBuffer(file, start, data) : EbDatReadOption(file, id, data);
        }
    }
    return isGood;
}

static bool
HasInstanceAt(const EbDatFile *file, uint64_t offset)
{
    for (size_t i = 0; i < file->instances.count; i++) {
        if (file->instances.items[i].offset == offset) {
            return true;
        }
    }
    return false;
}

/*
 * An instance's option comes after its pages, so a cut file lacks it. But the sections also follow
 * one another, and can be found in that way.
 */
static bool
ReadInSequence(Walk *walk, uint64_t offset)
{
    EbDatFile *file = walk->file;
    for (bool isGood = true; isGood;) {
        Section section = SectionAt(file, offset);
        if (section.rest.isShort) {
            return true;
        }
        if (section.id == BUFFER && !HasInstanceAt(file, offset)) {
            const bool isWhole = section.size > 0 && section.size <= EbBytesLeft(&section.rest);
            return EbDatSalvageStreams(
                file, isWhole ? EbTakeBytes(&section.rest, section.size) : section.rest,
                section.isCompressed);
        }
        if (section.id >= PAGE_LAYOUT && section.id <= COMMAND_LINES) {
            isGood = ReadDescription(walk, section.id, offset);
        }
        EbTakeBytes(&section.rest, section.size);
        offset = EbDatOffsetOf(file, section.rest.at);
    }
    return false;
}

static bool
ReadCompression(EbDatFile *file, EbByteReader *rest)
{
    const uint64_t offset = EbDatOffsetOf(file, rest->at);
    const char *name = EbTakeString(rest);
    EbTakeString(rest); /* its version */
    file->compression = strcmp(name, "zstd") == 0   ? DAT_ZSTD
                        : strcmp(name, "zlib") == 0 ? DAT_ZLIB
                                                    : DAT_PLAIN;
    if (rest->isShort) {
        return EbDatRefuse(file, offset, "the name of the compression");
    }
    return file->compression != DAT_PLAIN || strcmp(name, "none") == 0 ||
           EB_FAIL_AT(
               file->engine, EB_ERROR_FORMAT, file->import->file, offset,
               "%s: the trace is compressed with \"%.20s\", and only zstd and zlib are known",
               file->import->file, name);
}

bool
EbDatReadSections(EbDatFile *file, EbByteReader rest)
{
    Walk walk = {.file = file};
    if (!ReadCompression(file, &rest)) {
        return false;
    }
    uint64_t offset = EbTakeNumber(&rest, 8);
    const uint64_t start = EbDatOffsetOf(file, rest.at);
    file->cutOffset = offset == 0 ? start : 0;

    /* Each is written after the one before, so an offset that goes back would be a loop. */
    for (uint64_t former = 0; offset != 0 && file->cutOffset == 0;) {
        if (offset <= former) {
            return EbDatRefuse(file, former, "the chain of options");
        }
        former = offset;
        if (!ReadOptions(&walk, &offset)) {
            return false;
        }
    }
    if (file->instances.count == 0 && walk.textOffset != 0) {
        return EbDatRefuseText(file, walk.textOffset);
    }

    /* A recording that was killed has no table of CPUs, and no sign that one should come. */
    if (file->instances.count == 0 && file->cutOffset == 0) {
        file->cutOffset = EbBytesLeft(&file->whole);
    }
    return (file->cutOffset == 0 || ReadInSequence(&walk, start)) &&
           ((walk.isRead[PAGE_LAYOUT] && walk.isRead[FTRACE_FORMATS] &&
             walk.isRead[EVENT_FORMATS]) ||
            EbDatRefuse(file, start, "the description of the events"));
}
