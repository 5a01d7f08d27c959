/*
 * What the package keeps for one interpreter, and the conversions between Tcl and the engine.
 * The interpreter and each base hold a reference, as Tcl deletes them in no promised order. Tcl
 * keeps an interpreter while any of its commands runs, and so the package lasts that long too.
 */
#ifndef EB_PACKAGE_H
#define EB_PACKAGE_H

#include <limits.h>
#include <tcl.h>

#include "formats/wvr/definitions/definitions.h"
#include "import/format.h"
#include "util/value.h"

#ifndef TCL_SIZE_MAX
typedef int Tcl_Size;
#define TCL_SIZE_MAX INT_MAX
#endif

/* The key of the interpreter's associated data. */
#define EB_PACKAGE_KEY "eventbase"

enum { EB_MAX_FORMATS = 24 };

typedef struct EbPackage {
    size_t references;
    Tcl_Interp *interp;
    Tcl_Encoding utf8;
    const Tcl_ObjType *integerType;
    EbDefinitionStack definitions; /* from wvEvent and eventbase::define */
    int64_t progressInterval;      /* between calls of a -progress script, in microseconds */
    unsigned long counterCount;    /* numbers the commands that eventbase::pmc creates */
    EbBuffer text;                 /* scratch, never in use while a script runs */
    EbNames convertedArguments;
    Tcl_Obj *booleans[2];
    Tcl_Obj *states[EB_STATE_COUNT];
    EbFormat formats[EB_MAX_FORMATS + 1]; /* ends with a NULL name */
    EbEngine engine;
} EbPackage;

void EbPackageRelease(EbPackage *package);

/* False if the table is full. Inline, so that the tests' library can add a format too. */
static inline bool
EbAddFormat(EbPackage *package, const EbFormat *format)
{
    for (size_t i = 0; i < EB_MAX_FORMATS; i++) {
        if (!package->formats[i].name) {
            package->formats[i] = *format;
            return true;
        }
    }
    return false;
}

/* formatscmd.c: adds the formats listed in formats.def. */
void EbAddBuiltInFormats(EbPackage *package);

/* The commands that the package starts with. Each has the package as its client data. */
Tcl_ObjCmdProc EbLoadCommand;
Tcl_ObjCmdProc EbMergeCommand;
Tcl_ObjCmdProc EbFeedCommand;
Tcl_ObjCmdProc EbFormatsCommand;
Tcl_ObjCmdProc EbFormatOfCommand;
Tcl_ObjCmdProc EbFormatOfBytesCommand;
Tcl_ObjCmdProc EbFilesOfCommand;
Tcl_ObjCmdProc EbCoordsCreateCommand;
Tcl_ObjCmdProc EbWvEventCommand;
Tcl_ObjCmdProc EbDefineCommand;
Tcl_ObjCmdProc EbDefinitionsCommand;
Tcl_ObjCmdProc EbParseTimeCommand;
Tcl_ObjCmdProc EbPainterCommand;
Tcl_ObjCmdProc EbSeriesCommand;
Tcl_ObjCmdProc EbSeriesSubjectsCommand;
Tcl_ObjCmdProc EbEntriesCommand;
Tcl_ObjCmdProc EbAnalysesCommand;
Tcl_ObjCmdProc EbAnalyzeBatchCommand;
Tcl_ObjCmdProc EbDeclareCommand;
Tcl_ObjCmdProc EbDeclaredCommand;
Tcl_ObjCmdProc EbScatterCommand;
Tcl_ObjCmdProc EbHistogramCommand;
Tcl_ObjCmdProc EbHistogramOfPointsCommand;
Tcl_ObjCmdProc EbPackedRowsCommand;
Tcl_ObjCmdProc EbBinEdgesCommand;
Tcl_ObjCmdProc EbListEventsCommand;
Tcl_ObjCmdProc EbTerminalCommand;
Tcl_ObjCmdProc EbWithProgressCommand;
Tcl_ObjCmdProc EbPollCommand;
Tcl_ObjCmdProc EbReturnFreeMemoryCommand;
Tcl_ObjCmdProc EbDiscardCommand;
Tcl_ObjCmdProc EbWatchCommand;
Tcl_ObjCmdProc EbPrepareToDrawCommand;
Tcl_ObjCmdProc EbMoveBaseCommand;
Tcl_ObjCmdProc EbAcceptWaitingCommand;
Tcl_ObjCmdProc EbReadSocketCommand;
Tcl_ObjCmdProc EbInterruptsCommand;
Tcl_ObjCmdProc EbOpenDraftCommand;
Tcl_ObjCmdProc EbForgetDraftCommand;
Tcl_ObjCmdProc EbKeepBytesOfNamesCommand;
Tcl_ObjCmdProc EbSystemNamesCommand;
Tcl_ObjCmdProc EbPmcCommand;
Tcl_ObjCmdProc EbRecordCommand;
Tcl_ObjCmdProc EbPrintableTextCommand;
Tcl_ObjCmdProc EbCleanPatternCommand;
Tcl_ObjCmdProc EbQuotedCommand;

/* definitions.c: parses the files in a list, and pushes them. Fails with the engine's error. */
bool EbPushDefinitionFiles(EbPackage *package, Tcl_Obj *paths, EbDefinitionStack *stack);

/* filenames.c: a new reference to the path, safe from ~ expansion; NULL with the engine's error. */
Tcl_Obj *EbLiteralPath(EbPackage *package, Tcl_Obj *path);

/* convert.c */

/* Copies the engine's error to the interpreter, and returns TCL_ERROR. */
int EbTclError(EbPackage *package);

/* For a callback whose error is in the interpreter already. Returns false. */
bool EbHostFailed(EbPackage *package);

Tcl_Obj *EbNewText(const EbPackage *package, const char *utf8, size_t length);
Tcl_Obj *EbNewString(const EbPackage *package, const char *utf8);
Tcl_Obj *EbNewUnsigned(uint64_t number);
Tcl_Obj *EbNewTime(EbTime time);

/* Returns a cached object, to which the package holds a reference. */
Tcl_Obj *EbStateObj(EbPackage *package, uint32_t state);

/* These two return NULL when the engine is out of memory. */
Tcl_Obj *EbNewBufferText(const EbPackage *package, EbBuffer *buffer);
Tcl_Obj *EbNewValue(EbPackage *package, const EbValue *value);

/* Converts from Tcl's internal UTF-8 to standard UTF-8. Valid as long as the object's string. */
const char *EbGetText(EbPackage *package, Tcl_Obj *object);

/* These fail with the engine's error. */
bool EbGetTime(EbPackage *package, Tcl_Obj *object, EbTime *time);
bool EbGetUnsigned(EbPackage *package, Tcl_Obj *object, uint64_t *number);

/* Sets the interpreter's result; or, if `result` is NULL, reports the engine's error. */
int EbReturn(EbPackage *package, Tcl_Obj *result);

/* Returns the list; or, for an element that is NULL, frees the list and returns NULL. */
Tcl_Obj *EbListAppend(Tcl_Obj *list, Tcl_Obj *element);

void EbDictSet(Tcl_Obj *dict, const char *key, Tcl_Obj *value);

/* Frees an object that nothing refers to. */
void EbDiscard(Tcl_Obj *object);

/* Calls a procedure of the package's script library, and returns a reference to its result. */
Tcl_Obj *EbCallLibrary(EbPackage *package, const char *procedure, Tcl_Obj *argument);

/* Writes a line to a standard channel, if there is one, and frees the line. */
void EbPrintLine(int channelType, Tcl_Obj *line);

#endif
