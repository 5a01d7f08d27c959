/*
 * eventbase::Record, for `eventbase record`, which has checked the options and set the environment.
 */
#include <errno.h>

#include "tcl/linux/pmc.h"
#include "tcl/linux/record.h"
#include "tcl/options.h"

#ifdef __linux__
enum { PATH = 1, WANTS_VALUES, DEPTH, RING, COUNTERS, FILTERS, PROGRAM };

static bool
AddCounter(EbPackage *package, Tcl_Obj *name, EbCallsHeader *header)
{
    EbCounter trial;
    if (header->counterCount == CALLS_MAX_COUNTERS) {
        return EB_FAIL(&package->engine, EB_ERROR_LIMIT, "counters", NULL,
                       "at most %d counters can be recorded", CALLS_MAX_COUNTERS);
    }
    const EbCounterEvent *event = EbAllocateNamedCounter(package, name, 0, &trial);
    if (!event) {
        return EbHostFailed(package);
    }
    EbCallsCounter *counter = &header->counters[header->counterCount++];
    *counter = (EbCallsCounter){event->type, trial.excludesKernel, event->config, ""};
    strncpy(counter->name, event->name, sizeof counter->name - 1);
    EbCounterRelease(&trial);
    return true;
}

static bool
SetFilters(EbPackage *package, const EbWords *filters, EbCallsHeader *header)
{
    size_t used = 0;
    for (size_t i = 0; i < filters->count; i++) {
        const size_t size = strlen(filters->texts[i]) + 1;
        if (size >= sizeof header->filters - used) {
            return EB_FAIL(&package->engine, EB_ERROR_LIMIT, "filters", NULL,
                           "the patterns of --only and --skip may have %zu bytes in all",
                           sizeof header->filters);
        }
        memcpy(header->filters + used, filters->texts[i], size);
        used += size;
    }
    return true;
}

static bool
GetChoices(EbPackage *package, Tcl_Obj *const objv[], EbCallsHeader *header, uint64_t *ringBytes)
{
    EbWords counters = {0};
    EbWords filters = {0};
    uint64_t wantsValues = 0;
    uint64_t depth = 0;
    bool isGood = EbGetUnsigned(package, objv[WANTS_VALUES], &wantsValues) &&
                  EbGetUnsigned(package, objv[DEPTH], &depth) &&
                  EbGetUnsigned(package, objv[RING], ringBytes) &&
                  EbGetWords(package, objv[COUNTERS], &counters) &&
                  EbGetWords(package, objv[FILTERS], &filters) &&
                  SetFilters(package, &filters, header);
    for (size_t i = 0; isGood && i < counters.count; i++) {
        isGood = AddCounter(package, counters.objects[i], header);
    }
    header->wantsValues = wantsValues != 0;
    header->maxDepth = depth <= UINT32_MAX ? (uint32_t)depth : 0;
    EbWordsFree(package, &counters);
    EbWordsFree(package, &filters);
    return isGood;
}

static char *
Native(EbArena *arena, Tcl_Obj *word)
{
    Tcl_DString text;
    Tcl_UtfToExternalDString(NULL, Tcl_GetString(word), -1, &text);
    char *copy = EbArenaString(arena, Tcl_DStringValue(&text), (size_t)Tcl_DStringLength(&text));
    Tcl_DStringFree(&text);
    return copy;
}

/* The path, the program's arguments and a NULL, in the system's encoding. */
static char **
NativeWords(EbArena *arena, int objc, Tcl_Obj *const objv[])
{
    const size_t count = (size_t)objc - PROGRAM + 1;
    char **words = EbArenaAllocate(arena, (count + 1) * sizeof *words);
    for (size_t i = 0; words && i < count; i++) {
        words[i] = Native(arena, objv[i == 0 ? PATH : PROGRAM + i - 1]);
        words[i + 1] = NULL;
        words = words[i] ? words : NULL;
    }
    return words;
}

static int
Record(Tcl_Interp *interp, Tcl_Obj *const objv[], char *const words[], EbCallsHeader *header,
       uint64_t ringBytes)
{
    int status;
    int fatalSignal;
    if (!EbCreateRecording(words[0], header, ringBytes)) {
        return EbPosixError(interp, "write", objv[PATH], NULL);
    }
    if (!EbRunProgram(words + 1, &status, &fatalSignal)) {
        return EbPosixError(interp, "run", objv[PROGRAM], NULL);
    }
    if (!EbFinishRecording(words[0], header)) {
        return EbPosixError(interp, "read back", objv[PATH], NULL);
    }
    Tcl_Obj *dict = Tcl_NewDictObj();
    EbDictSet(dict, "status", Tcl_NewIntObj(status));
    EbDictSet(dict, "signal", Tcl_NewStringObj(fatalSignal ? Tcl_SignalId(fatalSignal) : "", -1));
    EbDictSet(dict, "wasLoaded", Tcl_NewBooleanObj(header->spaceCount > 0));
    EbDictSet(dict, "sawCalls", Tcl_NewBooleanObj(header->seen != 0));
    EbDictSet(dict, "sawValues", Tcl_NewBooleanObj((header->seen & CALLS_SAW_FENTRY) != 0));
    EbDictSet(dict, "threads", EbNewUnsigned(header->threadCount));
    EbDictSet(dict, "lost", EbNewUnsigned(header->lostEvents));
    EbDictSet(dict, "loss", Tcl_NewStringObj(EbCallsLossText(header->loss), -1));
    Tcl_SetObjResult(interp, dict);
    return TCL_OK;
}

int
EbRecordCommand(void *clientData, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    EbPackage *package = clientData;
    if (objc <= PROGRAM) {
        Tcl_WrongNumArgs(interp, 1, objv,
                         "path wantsValues depth ring counters filters program ?arg ...?");
        return TCL_ERROR;
    }
    EbCallsHeader header = {.version = CALLS_VERSION};
    EbArena arena = {.engine = &package->engine};
    uint64_t ringBytes = 0;
    char **words =
        GetChoices(package, objv, &header, &ringBytes) ? NativeWords(&arena, objc, objv) : NULL;
    const int code = words ? Record(interp, objv, words, &header, ringBytes) : EbTclError(package);
    EbArenaFree(&arena);
    return code;
}
#else
int
EbRecordCommand(void *clientData, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    (void)clientData, (void)objc;
    errno = ENOSYS;
    return EbPosixError(interp, "use", objv[0], "the recorder needs 64-bit Linux");
}
#endif
