/*
 * A line for each event: aligned text, CSV, or JSON.
 */
#include "export/export.h"
#include "export/quoting.h"
#include "export/screen.h"

enum { WIDEST_NAME = 32, SHORT_CELL = 32 };

typedef enum Syntax { TEXT, CSV, JSON, JSON_LINES } Syntax;

typedef struct Span {
    uint32_t start;
    uint32_t length;
} Span;

/* Cells that depend only on the type or the context are formatted once, into `preformatted`. */
typedef struct Column {
    EbField field;
    size_t width;   /* for text */
    Span lead;      /* what goes before the cell */
    bool isInSteps; /* a time that people must not take for seconds */
    Span *cells;    /* by type or context, with the lead; or NULL */
    EbValue values[EB_BLOCK_ROWS];
} Column;

typedef struct Writer {
    EbExport *export;
    const EbBase *base;
    Syntax syntax;
    EbBuffer preformatted;
    Column *columns;
    size_t columnCount;
    uint64_t written;
} Writer;

static inline void
PadCell(EbBuffer *text, const Column *column, size_t start)
{
    for (size_t width = text->failed ? column->width
                                     : EbCountCharacters(text->bytes + start, text->length - start);
         width < column->width; width++) {
        EbAppendChar(text, ' ');
    }
}

static inline void
AppendCell(const Writer *writer, EbBuffer *text, const Column *column, const EbValue *value)
{
    const size_t start = text->length;
    if (writer->syntax == CSV) {
        EbAppendCsv(text, value);
    } else if (writer->syntax != TEXT) {
        EbAppendJson(text, value);
    } else {
        EbAppendValue(text, value);
        PadCell(text, column, start);
    }
}

static void
AppendLead(const Writer *writer, EbBuffer *text, size_t index, const char *name)
{
    if (writer->syntax >= JSON) {
        EbAppendChar(text, index == 0 ? '{' : ',');
        EbAppendJsonString(text, name);
        EbAppendChar(text, ':');
    } else if (index > 0) {
        EbAppendString(text, writer->syntax == CSV ? "," : "  ");
    }
}

static EbValue
PreformattedValue(const Writer *writer, const Column *column, uint32_t index)
{
    return EbIsTypeField(&column->field)
               ? EbFieldOfType(&column->field, writer->base->types.items[index])
               : EbTextValue(EbContextOf(writer->base, index)->name);
}

static size_t
PreformattedCount(const Writer *writer, const Column *column)
{
    return EbIsTypeField(&column->field)            ? writer->base->types.count
           : column->field.kind == EB_FIELD_CONTEXT ? writer->base->contexts.all.count
                                                    : 0;
}

static size_t
WidthOf(const Writer *writer, const Column *column, const char *name)
{
    char end[EB_NUMBER_SPACE];
    const EbFieldKind kind = column->field.kind;
    size_t width =
        column->isInSteps ? (size_t)(EbWriteSigned(end, EbBaseEnd(writer->base) / EB_SECOND) - end)
        : kind == EB_FIELD_TIME  ? (size_t)(EbWriteTime(end, EbBaseEnd(writer->base) | 1) - end)
        : kind == EB_FIELD_NS    ? (size_t)(EbWriteSigned(end, EbBaseEnd(writer->base)) - end)
        : kind >= EB_FIELD_INDEX ? sizeof "4294967295" - 1
                                 : 0;
    if (kind == EB_FIELD_OBJECT && writer->export->screenWidth > 0) {
        width = EbWidthOfObjects(writer->base, WIDEST_NAME);
    }
    for (uint32_t i = 0; i < PreformattedCount(writer, column); i++) {
        const EbValue value = PreformattedValue(writer, column, i);
        const size_t length = value.kind == EB_VALUE_TEXT ? value.length : sizeof "65535" - 1;
        width = length > width && length <= WIDEST_NAME ? length : width;
    }
    return width > strlen(name) ? width : strlen(name);
}

static bool
PrepareColumn(Writer *writer, size_t index, const char *name)
{
    Column *column = &writer->columns[index];
    EbBuffer *preformatted = &writer->preformatted;
    if (!EbFieldInit(&column->field, writer->base, name)) {
        return false;
    }
    column->isInSteps = writer->syntax == TEXT && column->field.kind == EB_FIELD_TIME &&
                        writer->base->info.whyInSteps;
    column->width = WidthOf(writer, column, name);
    column->lead.start = (uint32_t)preformatted->length;
    AppendLead(writer, preformatted, index, name);
    column->lead.length = (uint32_t)preformatted->length - column->lead.start;
    if (PreformattedCount(writer, column) == 0) {
        return true;
    }
    column->cells =
        EbAllocate(writer->base->engine, PreformattedCount(writer, column), sizeof(Span));
    for (uint32_t i = 0; column->cells && i < PreformattedCount(writer, column); i++) {
        const EbValue value = PreformattedValue(writer, column, i);
        const size_t start = preformatted->length;
        AppendLead(writer, preformatted, index, name);
        AppendCell(writer, preformatted, column, &value);
        column->cells[i] = (Span){(uint32_t)start, (uint32_t)(preformatted->length - start)};
    }
    return column->cells != NULL;
}

/* A fixed-size copy is much faster, and `preformatted` is padded to allow reading past its end. */
static inline void
AppendPreformatted(const Writer *writer, Span span)
{
    EbBuffer *text = &writer->export->text;
    char *room = EbBufferRoom(text, span.length + SHORT_CELL);
    if (room && span.length <= SHORT_CELL) {
        memcpy(room, writer->preformatted.bytes + span.start, SHORT_CELL);
    } else if (room) {
        memcpy(room, writer->preformatted.bytes + span.start, span.length);
    }
    text->length += room ? span.length : 0;
}

static void
AppendParameters(const Writer *writer, uint64_t number, uint64_t locator)
{
    const EbType *type = writer->base->types.items[number];
    EbBuffer *text = &writer->export->text;
    const size_t start = text->length;
    if (writer->syntax >= JSON) {
        EbAppendJsonParameters(text, type, locator);
    } else if (writer->export->screenWidth > 0) {
        EbAppendScreenParameters(text, writer->base, number, locator, writer->export->separator);
    } else if (type->parameterCount > 0) {
        EbAppendParameters(text, type, locator, writer->export->separator);
        if (writer->syntax == CSV) {
            EbQuoteCsv(text, start);
        }
    }
}

static inline void
EndLine(const Writer *writer, size_t start)
{
    EbBuffer *text = &writer->export->text;
    while (writer->syntax == TEXT && text->length > 0 && text->bytes[text->length - 1] == ' ') {
        text->length--;
    }
    if (writer->export->screenWidth > 0) {
        EbWrapLine(text, start, writer->export->screenWidth);
    } else if (writer->syntax >= JSON) {
        EbAppendChar(text, '}');
    } else if (writer->syntax == CSV && writer->columnCount == 1 &&
               (text->length == 0 || text->bytes[text->length - 1] == '\n')) {
        EbAppendString(text, "\"\""); /* parsers skip a blank line */
    }
    if (writer->syntax != JSON) {
        EbAppendChar(text, '\n');
    }
}

static bool
WriteRows(Writer *writer, const EbScan *scan)
{
    uint64_t contexts[EB_BLOCK_ROWS];
    uint64_t types[EB_BLOCK_ROWS];
    uint64_t locators[EB_BLOCK_ROWS];
    EbScanColumn(scan, EB_COLUMN_CONTEXT, contexts);
    EbScanColumn(scan, EB_COLUMN_TYPE, types);
    EbScanColumn(scan, EB_COLUMN_LOCATOR, locators);
    Column *const end = writer->columns + writer->columnCount;
    for (Column *column = writer->columns; column < end; column++) {
        if (!column->cells && column->field.kind != EB_FIELD_PARAMS) {
            EbFieldGather(&column->field, scan->rows, scan->count, column->values);
        }
        for (size_t i = 0; column->isInSteps && i < scan->count; i++) {
            column->values[i] = EbSignedValue(column->values[i].integer / EB_SECOND);
        }
    }
    for (size_t i = 0; i < scan->count && writer->written < writer->export->limit; i++) {
        const size_t start = writer->export->text.length;
        if (writer->syntax == JSON) {
            EbAppendString(&writer->export->text, writer->written > 0 ? ",\n" : "\n");
        }
        for (const Column *column = writer->columns; column < end; column++) {
            const uint64_t index = EbIsTypeField(&column->field) ? types[i] : contexts[i];
            AppendPreformatted(writer, column->cells ? column->cells[index] : column->lead);
            if (column->field.kind == EB_FIELD_PARAMS) {
                AppendParameters(writer, types[i], locators[i]);
            } else if (!column->cells && writer->export->screenWidth > 0) {
                EbBuffer *text = &writer->export->text;
                const size_t cell = text->length;
                EbAppendScreenValue(text, &column->field, types[i], &column->values[i]);
                PadCell(text, column, cell);
            } else if (!column->cells) {
                AppendCell(writer, &writer->export->text, column, &column->values[i]);
            }
        }
        EndLine(writer, start);
        writer->written++;
        if (!EbExportDrain(writer->export)) {
            return false;
        }
    }
    return true;
}

static bool
WriteInOrder(Writer *writer)
{
    EbScan scan = {0};
    bool isGood = EbScanBegin(&scan, writer->export->filter);
    while (isGood && writer->written < writer->export->limit && EbScanMore(&scan)) {
        isGood = WriteRows(writer, &scan);
    }
    return EbScanEnd(&scan) && isGood;
}

/* Columns are read for ascending rows only, and so for one row at a time. */
static bool
WriteSorted(Writer *writer)
{
    const EbExport *export = writer->export;
    EbSortedRows rows = {0};
    EbScan one = {.filter = export->filter, .count = 1};
    bool isGood = EbSortEvents(export->filter, export->keys, export->keyCount, &rows);
    for (size_t i = 0; isGood && i < rows.count && i < export->limit; i++) {
        one.rows[0] = rows.items[i];
        isGood = EbPollAtStep(writer->base->engine, i, rows.count) && WriteRows(writer, &one);
    }
    EbFree(writer->base->engine, rows.items);
    return isGood;
}

static bool
WriteAll(Writer *writer, const char *const *names)
{
    EbBuffer *text = &writer->export->text;
    for (size_t i = 0; i < writer->columnCount; i++) {
        if (!PrepareColumn(writer, i, names[i])) {
            return false;
        }
        if (writer->syntax < JSON) {
            const EbValue name = EbTextValue(writer->columns[i].isInSteps ? "step" : names[i]);
            AppendLead(writer, text, i, names[i]);
            AppendCell(writer, text, &writer->columns[i], &name);
        }
    }
    if (writer->syntax < JSON) {
        EndLine(writer, 0);
    }
    EbAppend(text, "[", writer->syntax == JSON);
    const bool isGood = EbBufferRoom(&writer->preformatted, SHORT_CELL) &&
                        !writer->preformatted.failed &&
                        (writer->export->keyCount > 0 ? WriteSorted(writer) : WriteInOrder(writer));
    EbAppendString(text, writer->syntax == JSON ? "\n]\n" : "");
    return isGood;
}

static bool
Export(EbExport *export, Syntax syntax)
{
    static const char *const forPeople[] = {"time", "context", "name", "state", "params"};
    static const char *const forPrograms[] = {"time", "context", "name",  "state",
                                              "cpu",  "object",  "params"};
    const EbBase *base = export->filter->base;
    const char *const *usual = syntax == TEXT ? forPeople : forPrograms;
    const size_t usualCount = syntax == TEXT ? EB_COUNT_OF(forPeople) : EB_COUNT_OF(forPrograms);
    Writer writer = {.export = export,
                     .base = base,
                     .syntax = syntax,
                     .preformatted.engine = base->engine,
                     .columnCount = export->fields ? export->fieldCount : usualCount};
    writer.columns = EbAllocateZeroed(base->engine, writer.columnCount, sizeof *writer.columns);
    const bool isGood =
        writer.columns && WriteAll(&writer, export->fields ? export->fields : usual);
    for (size_t i = 0; writer.columns && i < writer.columnCount; i++) {
        EbFieldFree(&writer.columns[i].field);
        EbFree(base->engine, writer.columns[i].cells);
    }
    EbFree(base->engine, writer.columns);
    EbBufferFree(&writer.preformatted);
    return isGood;
}

bool
EbExportText(EbExport *export)
{
    return Export(export, TEXT);
}

bool
EbExportCsv(EbExport *export)
{
    return Export(export, CSV);
}

bool
EbExportJson(EbExport *export)
{
    return Export(export, JSON);
}

bool
EbExportJsonLines(EbExport *export)
{
    return Export(export, JSON_LINES);
}
