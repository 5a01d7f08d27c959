/*
 * wvEventBaseLoad: finds a log's format, and feeds the log to that format's reader.
 */
#include <ctype.h>
#include <stdio.h>

#include "formats/calls/format.h"
#include "formats/calls/reader.h"
#include "tcl/load.h"
#include "tcl/options.h"
#include "tcl/progress.h"

typedef struct EbFormat {
    const char *name;

    /* A log of one file starts with its format's magic, and is pushed to its reader. */
    const char *magic;
    EbReader *(*open)(EbLoading *load);

    /* Any other log is known by its path, and its format reads the files itself. */
    bool (*claims)(EbLoading *load, bool *isClaimed);
    bool (*read)(EbLoading *load);
} Format;

static EbReader *
OpenCalls(EbLoading *load)
{
    return EbWarnOfOptions(load, load->given, "a recording of calls")
               ? EbCallsReaderCreate(load->base, load->file)
               : NULL;
}

/* The first takes whatever is not known, and says what it looks like if it is no log. */
static const Format formats[] = {
    {"wvr", .open = EbOpenWvr},
    {"ctf", .claims = EbClaimCtf, .read = EbReadCtf},
    {"calls", .magic = CALLS_MAGIC, .open = OpenCalls},
    {.name = NULL},
};

static bool
ParseFormat(EbPackage *package, Tcl_Obj *name, const Format **format)
{
    int index;
    if (Tcl_GetIndexFromObjStruct(package->interp, name, formats, sizeof *formats, "format",
                                  TCL_EXACT, &index) != TCL_OK) {
        return EbHostFailed(package);
    }
    *format = &formats[index];
    return true;
}

static bool
ParseSeparator(EbPackage *package, Tcl_Obj *word, const char **separator)
{
    if (Tcl_GetCharLength(word) != 1 || Tcl_UniCharIsControl(Tcl_GetUniChar(word, 0))) {
        return EB_FAIL(&package->engine, EB_ERROR_VALUE, "separator", NULL,
                       "the separator must be one printable character");
    }
    *separator = EbGetText(package, word);
    return true;
}

static bool
ParseProcessors(EbPackage *package, Tcl_Obj *word, EbProcessors *processors)
{
    static const char *const names[] = {"all", "one", NULL};
    int index;
    if (Tcl_GetIndexFromObj(package->interp, word, names, "processors", TCL_EXACT, &index) !=
        TCL_OK) {
        return EbHostFailed(package);
    }
    *processors = index == 0 ? EB_PROCESSORS_ALL : EB_PROCESSORS_ONE;
    return true;
}

/* Takes Hz, kHz, MHz or GHz off the end of a text, in any case, and returns that unit in Hz. */
static int64_t
TakeUnit(char *text)
{
    static const char prefixes[] = "kmg";
    size_t length = strlen(text);
    if (length >= 2 && tolower((uint8_t)text[length - 2]) == 'h' &&
        tolower((uint8_t)text[length - 1]) == 'z') {
        length -= 2;
    }
    const char *prefix = length > 0 ? strchr(prefixes, tolower((uint8_t)text[length - 1])) : NULL;
    length -= prefix != NULL;
    while (length > 0 && text[length - 1] == ' ') {
        length--;
    }
    text[length] = '\0';
    return !prefix ? 1 : *prefix == 'k' ? 1000 : *prefix == 'm' ? 1000000 : 1000000000;
}

static bool
ParseFrequency(EbPackage *package, Tcl_Obj *word, uint64_t *frequency)
{
    const char *text = EbGetText(package, word);
    char number[2 * EB_NUMBER_SPACE];
    const bool fits = snprintf(number, sizeof number, "%s", text) < (int)sizeof number;
    const int64_t unit = TakeUnit(number);

    /* Read as seconds, a decimal number is exact to nine places. */
    EbTime billionths = 0;
    if (fits && !strchr(number, 's') && EbParseTime(number, &billionths) && billionths > 0) {
        const int64_t divisor = EB_SECOND / unit;
        *frequency = ((uint64_t)billionths + (uint64_t)divisor / 2) / (uint64_t)divisor;
    }
    return *frequency > 0 ||
           EB_FAIL(&package->engine, EB_ERROR_VALUE, "frequency", NULL,
                   "expected a frequency of 1 Hz or more, such as 32768, 32.768kHz or 64MHz, but "
                   "got \"%.200s\"",
                   text);
}

bool
EbGetLoadOptions(EbLoading *load, bool isLive, int objc, Tcl_Obj *const objv[])
{
    static const EbOptionName table[] = {
        {"-definitions", false}, {"-format", false},   {"-frequency", false},
        {"-processors", false},  {"-progress", false}, {"-separator", false},
        {"-quiet", true},        {"-recover", true},   {"-strict", true},
        {NULL, false},
    };
    enum {
        DEFINITIONS,
        FORMAT,
        FREQUENCY,
        PROCESSORS,
        PROGRESS,
        SEPARATOR,
        QUIET,
        RECOVER,
        STRICT,
        OPTION_COUNT
    };
    EbPackage *package = load->package;
    Tcl_Obj *values[OPTION_COUNT] = {0};
    const unsigned refused =
        isLive ? 1U << FORMAT | 1U << PROCESSORS | 1U << PROGRESS | 1U << STRICT : 0;
    if (!EbGetOptions(package, table, (1U << OPTION_COUNT) - 1 - refused, objc, objv, values)) {
        return false;
    }
    load->definitionPaths = values[DEFINITIONS];
    load->progress = values[PROGRESS];
    load->separator = ":";
    load->isQuiet = values[QUIET] != NULL;
    load->recovers = values[RECOVER] != NULL;
    load->isStrict = values[STRICT] != NULL;
    load->given =
        (values[DEFINITIONS] && *Tcl_GetString(values[DEFINITIONS]) ? EB_LOAD_DEFINITIONS : 0U) |
        (values[FREQUENCY] ? EB_LOAD_FREQUENCY : 0U) |
        (values[PROCESSORS] ? EB_LOAD_PROCESSORS : 0U) | (values[RECOVER] ? EB_LOAD_RECOVER : 0U);
    return (!values[FORMAT] || ParseFormat(package, values[FORMAT], &load->format)) &&
           (!values[FREQUENCY] || ParseFrequency(package, values[FREQUENCY], &load->frequency)) &&
           (!values[PROCESSORS] ||
            ParseProcessors(package, values[PROCESSORS], &load->processors)) &&
           (!values[SEPARATOR] || ParseSeparator(package, values[SEPARATOR], &load->separator));
}

bool
EbWarnOfOptions(const EbLoading *load, unsigned unused, const char *log)
{
    static const char *const names[] = {"-definitions", "-frequency", "-processors", "-recover"};
    EbLogInfo *info = &load->base->info;
    for (size_t i = EB_COUNT_OF(names); i-- > 0;) {
        if (!(load->given & unused & 1U << i)) {
            continue;
        }
        if (!EbBaseWarn(load->base, "%s does not apply to %s, and is ignored", names[i], log)) {
            return false;
        }

        /* It goes first, as the last warning of an incomplete log says what is missing. */
        const char **warnings = info->warnings.items;
        const char *warning = warnings[info->warnings.count - 1];
        memmove((void *)(warnings + 1), (const void *)warnings,
                (info->warnings.count - 1) * sizeof *warnings);
        warnings[0] = warning;
    }
    return true;
}

/* Leaves `*format` as it is if none claims the log. */
static bool
FindByPath(EbLoading *load, const Format **format)
{
    for (const Format *row = formats; row->name && !*format; row++) {
        bool isClaimed = false;
        if (row->claims && !row->claims(load, &isClaimed)) {
            return false;
        }
        *format = isClaimed ? row : NULL;
    }
    return true;
}

static const Format *
FindByContent(const EbInput *input)
{
    for (const Format *row = formats; row->name; row++) {
        if (row->magic && EbInputStartsWith(input, row->magic)) {
            return row;
        }
    }
    return formats;
}

static bool
Pump(const EbLoading *load, const EbLogFile *file, EbReader *reader)
{
    EbInput *input = file->input;
    const EbReaderMethods *methods = reader->methods;
    if (!EbInputIsPacked(input) && !methods->expect(reader, load->size)) {
        return false;
    }
    size_t size = 1;
    while (size > 0 && !reader->hasEnded) {
        size = load->package->readSize;
        uint8_t *room = methods->reserve(reader, &size);
        if (!room || !EbInputRead(input, room, &size) || !methods->push(reader, size) ||
            !EbReportProgress(load)) {
            return false;
        }
    }
    return methods->finish(reader, EbLogFileLoss(file));
}

static bool
ReadOneFile(EbLoading *load, const Format *format)
{
    EbLogFile file;
    EbReader *reader = NULL;
    if (EbLogFileOpen(&file, load, load->path)) {
        load->size = file.size;
        format = format ? format : FindByContent(file.input);
        reader = format->open(load);
    }
    const bool isRead = reader && Pump(load, &file, reader);
    if (reader) {
        reader->methods->destroy(reader);
    }
    EbLogFileClose(&file);
    return isRead;
}

bool
EbMarkDamage(EbBase *base)
{
    EbLogInfo *info = &base->info;
    const EbTime end = EbBaseEnd(base);
    const EbGap rest = {EB_NONE, end, end, "damage", end};
    return info->isComplete || info->gaps.count > 0 || EB_PUSH(base->engine, &info->gaps, rest);
}

static bool
Read(EbLoading *load)
{
    const Format *format = load->format;
    if ((load->processors == EB_PROCESSORS_WARN && !EbWarnOfProcessors(load)) ||
        !FindByPath(load, &format) ||
        !(format && format->read ? format->read(load) : ReadOneFile(load, format)) ||
        !EbMarkDamage(load->base)) {
        return false;
    }
    const EbLogInfo *info = &load->base->info;
    return info->isComplete || !load->isStrict ||
           EB_FAIL_AT(&load->package->engine, EB_ERROR_FORMAT, load->file, info->damageOffset,
                      "%s: %s", load->file, info->warnings.items[info->warnings.count - 1]);
}

void
EbPrintWarnings(const EbLoading *load, size_t first)
{
    for (size_t i = first; i < load->base->info.warnings.count; i++) {
        Tcl_Obj *warning = EbNewString(load->package, load->base->info.warnings.items[i]);
        EbPrintLine(TCL_STDERR, Tcl_ObjPrintf("warning: %s: %s", Tcl_GetString(load->path),
                                              Tcl_GetString(warning)));
        EbDiscard(warning);
    }
}

static void
Announce(const EbLoading *load, const EbBase *base)
{
    const char *file = Tcl_GetString(load->path);
    EbPrintWarnings(load, 0);
    Tcl_Obj *flag = Tcl_GetVar2Ex(load->package->interp, "tcl_interactive", NULL, TCL_GLOBAL_ONLY);
    int isInteractive;
    if (flag && Tcl_GetBooleanFromObj(NULL, flag, &isInteractive) == TCL_OK && isInteractive) {
        char length[EB_NUMBER_SPACE];
        *EbWriteTime(length, EbBaseEnd(base)) = '\0';
        char figures[128];
        snprintf(figures, sizeof figures, "%lu events in %zu contexts, %s%s",
                 (unsigned long)EbBaseCount(base), base->contexts.all.count,
                 base->info.clock == EB_CLOCK_TIMER ? length : "no timer",
                 base->info.clock == EB_CLOCK_TIMER ? " s" : "");
        EbPrintLine(TCL_STDOUT, Tcl_ObjPrintf("%s: %s, %s", file, base->info.os, figures));
    }
}

static bool
LoadAs(EbLoading *load, Tcl_Obj *fullName)
{
    EbPackage *package = load->package;
    if (!EbCheckName(package, fullName, EbBaseCommandDeleted)) {
        return false;
    }
    load->base = EbBaseCreate(&package->engine);
    EbProgress progress;
    EbBeginProgress(&progress, package, load->progress, "load");
    const bool isRead = load->base && Read(load);
    EbEndProgress(&progress);
    if (!isRead) {
        EbBaseDestroy(load->base);
        return false;
    }
    EbHandle *handle = EbHandleCreate(package, load->base, load->separator);
    if (!handle) {
        return false;
    }
    handle->isQuiet = load->isQuiet;
    const bool isInstalled = EbHandleInstall(handle, fullName);
    if (isInstalled && !load->isQuiet) {
        Announce(load, load->base);
    }
    EbHandleRelease(handle);
    return isInstalled;
}

/* The library loads each of them, with the command's own options, and merges them. */
static bool
LoadAllProcessors(const EbLoading *load, Tcl_Obj *fullName, int objc, Tcl_Obj *const options[])
{
    Tcl_Obj *first[] = {fullName, load->path};
    Tcl_Obj *request = Tcl_NewListObj(objc, options);
    Tcl_ListObjReplace(NULL, request, 0, 0, 2, first);
    Tcl_Obj *root = EbCallLibrary(load->package, "::eventbase::LoadProcessors", request);
    if (root) {
        Tcl_DecrRefCount(root);
    }
    return root != NULL;
}

int
EbLoadCommand(void *clientData, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    EbPackage *package = clientData;
    if (objc < 3) {
        Tcl_WrongNumArgs(interp, 1, objv,
                         "file root ?-definitions files? ?-format format? ?-strict? ?-quiet? "
                         "?-recover? ?-processors all|one? ?-progress command? ?-separator char? "
                         "?-frequency rate?");
        return TCL_ERROR;
    }
    Tcl_Obj *path = EbLiteralPath(package, objv[1]);
    if (!path) {
        return EbTclError(package);
    }
    EbLoading load = {.package = package, .path = path, .file = EbGetText(package, objv[1])};
    Tcl_Obj *fullName = EbQualify(interp, objv[2]);
    Tcl_IncrRefCount(fullName);
    const bool isLoaded = EbGetLoadOptions(&load, false, objc - 3, objv + 3) &&
                          (load.processors == EB_PROCESSORS_ALL
                               ? LoadAllProcessors(&load, fullName, objc - 3, objv + 3)
                               : LoadAs(&load, fullName));
    Tcl_DecrRefCount(fullName);
    Tcl_DecrRefCount(path);
    EbDefinitionsFree(&package->engine, &load.definitions);
    return EbReturn(package, isLoaded ? objv[2] : NULL);
}
