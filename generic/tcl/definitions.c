/*
 * The commands that take event definitions: wvEvent, eventbase::define and eventbase::definitions.
 */
#include "tcl/package.h"

enum { MOST_PLAIN_BYTES = 1 << 20 };

static EbDefinitionFile *
ParseText(EbPackage *package, const char *name, Tcl_Obj *text)
{
    Tcl_DString utf8;
    Tcl_UtfToExternalDString(package->utf8, Tcl_GetString(text), -1, &utf8);
    EbDefinitionFile *file = EbParseDefinitions(&package->engine, name, Tcl_DStringValue(&utf8),
                                                (size_t)Tcl_DStringLength(&utf8));
    Tcl_DStringFree(&utf8);
    return file;
}

/*
 * A fast path for small ASCII files, such as the built-in definitions. ReadText handles all other
 * files and reports errors, but using it here would take a third of the time to load a small log.
 */
static bool
ReadPlainFile(Tcl_Obj *path, Tcl_DString *text)
{
    Tcl_StatBuf *status = Tcl_AllocStatBuf();
    const Tcl_WideUInt size = Tcl_FSStat(path, status) == 0 ? Tcl_GetSizeFromStat(status) : 0;
    Tcl_Free((char *)status);
    Tcl_Channel channel =
        size > 0 && size < MOST_PLAIN_BYTES ? Tcl_FSOpenFileChannel(NULL, path, "r", 0) : NULL;
    if (!channel) {
        return false;
    }
    Tcl_DStringSetLength(text, (Tcl_Size)size);
    char *bytes = Tcl_DStringValue(text);
    bool isPlain = Tcl_ReadRaw(channel, bytes, (Tcl_Size)size) == (Tcl_Size)size;
    Tcl_Close(NULL, channel);
    for (size_t i = 0; isPlain && i < size; i++) {
        isPlain = (bytes[i] >= ' ' && bytes[i] <= '~') || bytes[i] == '\n';
    }
    return isPlain;
}

static EbDefinitionFile *
DecodeAndParse(EbPackage *package, Tcl_Obj *path)
{
    Tcl_Obj *text = EbCallLibrary(package, "::eventbase::ReadText", path);
    if (!text) {
        return NULL;
    }
    EbDefinitionFile *file = ParseText(package, EbGetText(package, path), text);
    Tcl_DecrRefCount(text);
    return file;
}

static EbDefinitionFile *
ParseFile(EbPackage *package, Tcl_Obj *path)
{
    Tcl_DString text;
    Tcl_DStringInit(&text);
    EbDefinitionFile *file =
        ReadPlainFile(path, &text)
            ? EbParseDefinitions(&package->engine, EbGetText(package, path),
                                 Tcl_DStringValue(&text), (size_t)Tcl_DStringLength(&text))
            : DecodeAndParse(package, path);
    Tcl_DStringFree(&text);
    if (file) {
        file->isOnDisk = true;
    }
    return file;
}

bool
EbPushDefinitionFiles(EbPackage *package, Tcl_Obj *paths, EbDefinitionStack *stack)
{
    for (Tcl_Size i = 0;; i++) {
        Tcl_Obj *path;
        if (Tcl_ListObjIndex(package->interp, paths, i, &path) != TCL_OK) {
            return EbHostFailed(package);
        }
        if (!path) {
            return true;
        }
        Tcl_IncrRefCount(path);
        EbDefinitionFile *file = ParseFile(package, path);
        Tcl_DecrRefCount(path);
        const bool isPushed = file && EbDefinitionsPush(stack, file);
        EbDefinitionFileRelease(file);
        if (!isPushed) {
            return false;
        }
    }
}

static void
PrintWarnings(const EbPackage *package, const EbDefinitionFile *file)
{
    for (size_t i = 0; i < file->warnings.count; i++) {
        Tcl_Obj *line = Tcl_NewStringObj("warning: ", -1);
        Tcl_Obj *warning = EbNewString(package, file->warnings.items[i]);
        Tcl_AppendObjToObj(line, warning);
        EbDiscard(warning);
        EbPrintLine(TCL_STDERR, line);
    }
}

/* Releases the caller's reference to the file. */
static int
Define(EbPackage *package, EbDefinitionFile *file)
{
    const bool isPushed = file && EbDefinitionsPush(&package->definitions, file);
    if (isPushed) {
        PrintWarnings(package, file);
    }
    EbDefinitionFileRelease(file);
    return isPushed ? TCL_OK : EbTclError(package);
}

int
EbDefineCommand(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    if (objc != 2) {
        Tcl_WrongNumArgs(interp, 1, objv, "text");
        return TCL_ERROR;
    }
    return Define(package, ParseText(package, "eventbase::define", objv[1]));
}

int
EbWvEventCommand(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    if (objc != 5) {
        Tcl_WrongNumArgs(interp, 1, objv, "symbol id flags arguments");
        return TCL_ERROR;
    }
    /* Adds a newline only after a comment, so that line numbers in errors match the caller's. */
    Tcl_Obj *text = Tcl_NewStringObj("wvEvent", -1);
    for (int i = 1; i < objc; i++) {
        const char *word = Tcl_GetString(objv[i]);
        Tcl_AppendStringsToObj(text, i < 3 ? " " : " {", word, strchr(word, '#') ? "\n" : "",
                               i < 3 ? "" : "}", (char *)NULL);
    }
    EbDefinitionFile *file = ParseText(package, "wvEvent", text);
    EbDiscard(text);
    return Define(package, file);
}

static Tcl_Obj *
DescribeEntry(const EbPackage *package, const EbDefinition *entry)
{
    Tcl_Obj *fields = Tcl_NewListObj(0, NULL);
    for (uint32_t i = 0; i < entry->argumentCount; i++) {
        Tcl_Obj *pair[] = {EbNewString(package, entry->arguments[i].name),
                           EbNewString(package, entry->arguments[i].typeName)};
        Tcl_ListObjAppendElement(NULL, fields, Tcl_NewListObj(2, pair));
    }
    const bool hasObject = entry->objectArgument != EB_NONE;
    Tcl_Obj *dict = Tcl_NewDictObj();
    EbDictSet(dict, "symbol", EbNewString(package, entry->symbol));
    EbDictSet(dict, "id",
              entry->firstId == entry->lastId
                  ? EbNewUnsigned(entry->firstId)
                  : Tcl_ObjPrintf("%d-%d", entry->firstId, entry->lastId));
    EbDictSet(dict, "name", EbNewString(package, entry->name));
    EbDictSet(dict, "class", EbNewString(package, entry->className));
    EbDictSet(dict, "stamped", EbNewUnsigned(entry->isStamped));
    EbDictSet(dict, "searchable", EbNewUnsigned(entry->isSearchable));
    EbDictSet(dict, "fields", fields);
    EbDictSet(dict, "object",
              EbNewString(package, hasObject ? entry->arguments[entry->objectArgument].name : ""));
    return dict;
}

int
EbDefinitionsCommand(void *clientData, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    EbPackage *package = clientData;
    if (objc != 2) {
        Tcl_WrongNumArgs(interp, 1, objv, "file");
        return TCL_ERROR;
    }
    EbDefinitionFile *file = ParseFile(package, objv[1]);
    if (!file) {
        return EbTclError(package);
    }
    Tcl_Obj *entries = Tcl_NewListObj(0, NULL);
    for (size_t i = 0; i < file->entries.count; i++) {
        Tcl_ListObjAppendElement(NULL, entries, DescribeEntry(package, &file->entries.items[i]));
    }
    PrintWarnings(package, file);
    EbDefinitionFileRelease(file);
    return EbReturn(package, entries);
}
