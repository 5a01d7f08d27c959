/*
 * A small format to copy when adding a new format. It is built only into the tests' library.
 *
 * All numbers are little-endian. A log starts with MAGIC (8 bytes), the clock's frequency (4) and
 * the number of CPUs (4). A record starts with its kind (1), its CPU (1), the size of its fields
 * (2) and the low 32 bits of the clock (4). Each CPU writes out its own buffer when the buffer is
 * full, so the records of different CPUs are not in time order.
 */
#include <inttypes.h>

#include "import/clock.h"
#include "import/records.h"

#define MAGIC "EXAMPLE1"

enum { HEADER_SIZE = 16, RECORD_HEAD_SIZE = 8, MAX_CPUS = 256 };

/* LOST follows dropped records. SYNC promises that no record with an earlier time will come. */
enum { SWITCH, WAKE, IRQ_ENTER, IRQ_EXIT, NAME, EVENT_KINDS, LOST = EVENT_KINDS, SYNC };

/* Step 1: describe the events. example.map says what they mean. */
static const struct {
    const char *name;
    size_t leastSize;
    size_t fieldCount;
    EbFieldSpec fields[4];
} kinds[EVENT_KINDS] = {
    {"switch",
     10,
     4,
     {{"previous", EB_VALUE_UNSIGNED, 4, 0, NULL},
      {"next", EB_VALUE_UNSIGNED, 4, EB_NEXT, NULL},
      {"priority", EB_VALUE_SIGNED, 1, EB_NEXT, NULL},
      {"blocked", EB_VALUE_UNSIGNED, 1, EB_NEXT, NULL}}},
    {"wake", 4, 1, {{"task", EB_VALUE_UNSIGNED, 4, 0, NULL}}},
    {"irq_enter", 2, 1, {{"irq", EB_VALUE_UNSIGNED, 2, 0, NULL}}},
    {"irq_exit", 0, 0, {{0}}},
    {"name",
     4,
     2,
     {{"task", EB_VALUE_UNSIGNED, 4, 0, NULL}, {"name", EB_VALUE_TEXT, 0, EB_NEXT, NULL}}},
};

typedef struct Reader {
    EbReader reader;
    EbImport *import;
    EbRecords *records;
    EbTarget target; /* `cpus` is 0 until the header has been read */
    uint64_t clocks[MAX_CPUS];
} Reader;

/* Step 2: tell the format from all others, by its first bytes. */
static EbMatch
Probe(const EbProbe *probe)
{
    return EbHeadStartsWith(probe, MAGIC) ? EB_MATCHES : EB_NO_MATCH;
}

/*
 * Step 3: read the header. Without it nothing can be loaded, so a bad header is an error. The magic
 * is checked again, as -format skips the probe.
 */
static bool
ReadHeader(Reader *reader, const uint8_t *header, size_t size)
{
    const EbImport *import = reader->import;
    const bool hasMagic = size >= HEADER_SIZE && memcmp(header, MAGIC, strlen(MAGIC)) == 0;
    const EbTarget target = {.system = "example",
                             .frequency = hasMagic ? EbLoad32(header + 8, false) : 0,
                             .cpus = hasMagic ? EbLoad32(header + 12, false) : 0};
    if (target.frequency == 0 || target.cpus == 0 || target.cpus > MAX_CPUS) {
        return EB_FAIL_AT(import->base->engine, EB_ERROR_FORMAT, import->file, 0,
                          "%s: the header of an example log is missing or damaged", import->file);
    }
    reader->target = target;
    reader->reader.bytes->unread += HEADER_SIZE;
    bool isGood = EbSetTarget(reader->records, target);
    for (uint32_t kind = 0; isGood && kind < EVENT_KINDS; kind++) {
        isGood = EbDeclareType(reader->records, kind, kinds[kind].name, "kernel",
                               kinds[kind].fields, kinds[kind].fieldCount) != EB_NONE;
    }
    return isGood;
}

/* Damage after the header ends the log with a warning, and what came before is kept. */
static bool
EndAt(Reader *reader, const uint8_t *record, const char *fault)
{
    const uint64_t offset = EbBytesOffset(reader->reader.bytes, record);
    reader->reader.hasEnded = true;
    return EbWarnOfDamage(reader->records, offset, "the log ends at byte %" PRIu64 ": %s", offset,
                          fault);
}

/* Step 4: give each record its time, and hand it over. */
static bool
ReadRecord(Reader *reader, const uint8_t *record, size_t size)
{
    const uint8_t kind = record[0];
    const uint8_t cpu = record[1];
    const uint8_t *fields = record + RECORD_HEAD_SIZE;
    const uint64_t before = EbNanoseconds(reader->clocks[cpu], reader->target.frequency);
    reader->clocks[cpu] = EbUnwrap(reader->clocks[cpu], EbLoad32(record + 4, false), 32);
    const uint64_t time = EbNanoseconds(reader->clocks[cpu], reader->target.frequency);
    if (kind > SYNC || cpu >= reader->target.cpus || time >= INT64_MAX ||
        (kind < EVENT_KINDS && size < kinds[kind].leastSize)) {
        return EndAt(reader, record, "the record cannot be true");
    }
    if (kind == SYNC) {
        return EbSettleUpTo(reader->records, (EbTime)time);
    }
    if (kind == LOST) {
        const uint64_t offset = EbBytesOffset(reader->reader.bytes, record);
        return EbAddLoss(reader->records, cpu, (EbTime)before, (EbTime)time, "dropped") &&
               EbWarnOfDamage(reader->records, offset, "records were dropped before byte %" PRIu64,
                              offset);
    }
    if (kind == NAME) {
        const EbValue values[] = {EbUnsignedValue(EbLoad32(fields, false)),
                                  {EB_VALUE_TEXT, .bytes = fields + 4, .length = size - 4}};
        return EbAddDecoded(reader->records, cpu, (EbTime)time, kind, values);
    }
    return EbAddInPlace(reader->records, cpu, (EbTime)time, kind, fields);
}

/* Step 5: read the complete records. A partial record stays unread until more bytes arrive. */
static bool
Push(EbReader *common)
{
    Reader *reader = (Reader *)common;
    EbBytes *bytes = common->bytes;
    if (reader->target.cpus == 0 && bytes->end - bytes->unread >= HEADER_SIZE &&
        !ReadHeader(reader, bytes->unread, HEADER_SIZE)) {
        return false;
    }
    while (reader->target.cpus > 0 && !common->hasEnded &&
           bytes->end - bytes->unread >= RECORD_HEAD_SIZE) {
        const size_t size = EbLoad16(bytes->unread + 2, false);
        if ((size_t)(bytes->end - bytes->unread) < RECORD_HEAD_SIZE + size) {
            break;
        }
        if (!ReadRecord(reader, bytes->unread, size)) {
            return false;
        }
        bytes->unread += RECORD_HEAD_SIZE + size;
    }
    return EbRecordsPublish(reader->records);
}

static bool
Finish(EbReader *common, const char *loss)
{
    Reader *reader = (Reader *)common;
    const EbBytes *bytes = common->bytes;
    if (reader->target.cpus == 0) {
        return ReadHeader(reader, bytes->unread, 0);
    }
    const bool isCut = !common->hasEnded && (loss || bytes->unread < bytes->end);
    return (!isCut || EndAt(reader, bytes->unread, loss ? loss : "the record is cut off")) &&
           EbRecordsFinish(reader->records);
}

static void
Destroy(EbReader *common)
{
    Reader *reader = (Reader *)common;
    EbRecordsDestroy(reader->records);
    EbFree(reader->import->base->engine, reader);
}

static EbReader *
Open(EbImport *import)
{
    static const EbReaderMethods methods = {Push, Finish, Destroy};
    Reader *reader = EbAllocateZeroed(import->base->engine, 1, sizeof *reader);
    EbRecords *records = reader ? EbRecordsCreate(import) : NULL;
    if (!records) {
        EbFree(import->base->engine, reader);
        return NULL;
    }
    reader->reader = (EbReader){.methods = &methods, .bytes = EbRecordsBytes(records)};
    reader->import = import;
    reader->records = records;
    return &reader->reader;
}

/* Step 6: define the format, and add its row to formats.def. */
const EbFormat ebExampleFormat = {
    .name = "example",
    .title = "Example logs",
    .noun = "an example log",
    .fileNoun = "a log",
    .extensions = ".example",
    .abilities = EB_TAKES_MAPS | EB_CAN_GROW,
    .probe = Probe,
    .open = Open,
};
