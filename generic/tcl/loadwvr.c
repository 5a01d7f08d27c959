/*
 * Gives the .wvr reader its event definitions, and looks for the logs of further processors.
 */
#include <stdio.h>

#include "formats/wvr/reader.h"
#include "tcl/load.h"

/* Pushes the files that a procedure of the library lists. */
static bool
PushListed(EbPackage *package, const char *procedure, Tcl_Obj *argument, EbDefinitionStack *stack)
{
    Tcl_Obj *paths = EbCallLibrary(package, procedure, argument);
    if (!paths) {
        return false;
    }
    const bool arePushed = EbPushDefinitionFiles(package, paths, stack);
    Tcl_DecrRefCount(paths);
    return arePushed;
}

static bool
PushAll(const EbDefinitionStack *from, EbDefinitionStack *to)
{
    for (size_t i = 0; i < from->count; i++) {
        if (!EbDefinitionsPush(to, from->items[i])) {
            return false;
        }
    }
    return true;
}

static bool
Define(void *clientData, uint32_t revision, EbDefinitionStack *stack)
{
    const EbLoading *load = clientData;
    char digits[EB_NUMBER_SPACE];
    snprintf(digits, sizeof digits, "%08lx", (unsigned long)revision);
    return PushListed(load->package, "::eventbase::FilesForRevision", Tcl_NewStringObj(digits, -1),
                      stack) &&
           PushAll(&load->package->definitions, stack) && PushAll(&load->definitions, stack);
}

EbReader *
EbOpenWvr(EbLoading *load)
{
    if (load->definitionPaths && !PushListed(load->package, "::eventbase::FilesAtPaths",
                                             load->definitionPaths, &load->definitions)) {
        return NULL;
    }
    if (!EbWarnOfOptions(load, EB_LOAD_FREQUENCY, "a .wvr log")) {
        return NULL;
    }
    EbReader *reader = EbWvrReaderCreate(load->base, load->file, Define, load);
    if (reader) {
        reader->recovers = load->recovers;
    }
    return reader;
}

bool
EbWarnOfProcessors(const EbLoading *load)
{
    Tcl_Obj *warning = EbCallLibrary(load->package, "::eventbase::ProcessorsWarning", load->path);
    if (!warning) {
        return false;
    }
    const char *text = EbGetText(load->package, warning);
    const bool isGood = !*text || EbBaseWarn(load->base, "%s", text);
    Tcl_DecrRefCount(warning);
    return isGood;
}
