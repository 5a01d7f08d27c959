#include "tcl/package.h"

#include "util/platform.h"

enum { READ_SIZE = 256 << 10 };

DLLEXPORT int Eventbase_Init(Tcl_Interp *interp);

/* Tcl 8.6 classifies only up to U+FFFF. Above that, all but the symbol blocks count as letters. */
static bool
IsLetterOrDigit(uint32_t character)
{
#if TCL_MAJOR_VERSION < 9
    if (character > 0xffff) {
        return character < 0x1cf00 || (character >= 0x1e000 && character < 0x1ec70) ||
               (character >= 0x20000 && character < 0x40000);
    }
#endif
    return Tcl_UniCharIsAlnum((int)character);
}

void
EbPackageRelease(EbPackage *package)
{
    if (--package->references > 0) {
        return;
    }
    for (size_t i = 0; i < EB_COUNT_OF(package->states); i++) {
        if (package->states[i]) {
            Tcl_DecrRefCount(package->states[i]);
        }
    }
    Tcl_DecrRefCount(package->booleans[0]);
    Tcl_DecrRefCount(package->booleans[1]);
    EbDefinitionsFree(&package->engine, &package->definitions);
    EbBufferFree(&package->text);
    EbNamesFree(&package->convertedArguments);
    Tcl_FreeEncoding(package->utf8);
    Tcl_Free((char *)package);
}

static void
ReleaseForCommand(void *package)
{
    EbPackageRelease(package);
}

static void
ReleaseForInterp(void *package, Tcl_Interp *interp)
{
    (void)interp;
    EbPackageRelease(package);
}

static EbPackage *
CreatePackage(Tcl_Interp *interp)
{
    Tcl_Obj *zero = Tcl_NewWideIntObj(0);
    EbPackage *package = (EbPackage *)Tcl_Alloc(sizeof *package);
    *package = (EbPackage){
        .references = 1,
        .interp = interp,
        .utf8 = Tcl_GetEncoding(NULL, "utf-8"),
        .integerType = zero->typePtr,
        .booleans = {zero, Tcl_NewWideIntObj(1)},
        .progressInterval = 10000,
        .engine.readSize = READ_SIZE,
        .text.engine = &package->engine,
        .convertedArguments.arena.engine = &package->engine,
        .engine.isLetterOrDigit = IsLetterOrDigit,
    };
    EbAddBuiltInFormats(package);
    Tcl_IncrRefCount(package->booleans[0]);
    Tcl_IncrRefCount(package->booleans[1]);
    Tcl_SetAssocData(interp, EB_PACKAGE_KEY, ReleaseForInterp, package);
    return package;
}

/* The scripts lie beside this library, so that a plain `load` finds them too. */
static int
SourceLibrary(Tcl_Interp *interp)
{
    static const char script[] =
        "namespace eval ::eventbase {}\n"
        "if {![info exists ::eventbase::library]} {\n"
        "    set ::eventbase::library [file dirname [file normalize $file]]/library\n"
        "}\n"
        "uplevel #0 [list source -encoding utf-8 $::eventbase::library/init.tcl]";
    Tcl_DString file;
    const EbPath path = EbLibraryFile();
    Tcl_Encoding encoding = Tcl_GetEncoding(NULL, EbPathEncoding());
    Tcl_ExternalToUtfDString(encoding, *path.text ? path.text : ".", -1, &file);
    Tcl_FreeEncoding(encoding);
    Tcl_Obj *lambda[] = {Tcl_NewStringObj("file", -1), Tcl_NewStringObj(script, -1)};
    Tcl_Obj *words[] = {Tcl_NewStringObj("::apply", -1), Tcl_NewListObj(2, lambda),
                        Tcl_NewStringObj(Tcl_DStringValue(&file), Tcl_DStringLength(&file))};
    Tcl_DStringFree(&file);
    return Tcl_EvalObjEx(interp, Tcl_NewListObj(3, words), TCL_EVAL_GLOBAL);
}

int
Eventbase_Init(Tcl_Interp *interp)
{
    static const struct {
        const char *name;
        Tcl_ObjCmdProc *run;
    } commands[] = {
        {"::wvEventBaseLoad", EbLoadCommand},
        {"::wvCoordsCreate", EbCoordsCreateCommand},
        {"::wvEvent", EbWvEventCommand},
        {"::eventbase::define", EbDefineCommand},
        {"::eventbase::definitions", EbDefinitionsCommand},
        {"::eventbase::merge", EbMergeCommand},
        {"::eventbase::nanoseconds", EbParseTimeCommand},
        {"::eventbase::pmc", EbPmcCommand},
        {"::eventbase::Entries", EbEntriesCommand},
        {"::eventbase::Analyses", EbAnalysesCommand},
        {"::eventbase::AnalyzeBatch", EbAnalyzeBatchCommand},
        {"::eventbase::Declare", EbDeclareCommand},
        {"::eventbase::Declared", EbDeclaredCommand},
        {"::eventbase::Scatter", EbScatterCommand},
        {"::eventbase::Histogram", EbHistogramCommand},
        {"::eventbase::HistogramOfPoints", EbHistogramOfPointsCommand},
        {"::eventbase::PackedRows", EbPackedRowsCommand},
        {"::eventbase::BinEdges", EbBinEdgesCommand},
        {"::eventbase::ListEvents", EbListEventsCommand},
        {"::eventbase::Terminal", EbTerminalCommand},
        {"::eventbase::WithProgress", EbWithProgressCommand},
        {"::eventbase::Poll", EbPollCommand},
        {"::eventbase::ReturnFreeMemory", EbReturnFreeMemoryCommand},
        {"::eventbase::Discard", EbDiscardCommand},
        {"::eventbase::Watch", EbWatchCommand},
        {"::eventbase::PrepareToDraw", EbPrepareToDrawCommand},
        {"::eventbase::MoveBase", EbMoveBaseCommand},
        {"::eventbase::Feed", EbFeedCommand},
        {"::eventbase::Formats", EbFormatsCommand},
        {"::eventbase::FormatOf", EbFormatOfCommand},
        {"::eventbase::FormatOfBytes", EbFormatOfBytesCommand},
        {"::eventbase::FilesOf", EbFilesOfCommand},
        {"::eventbase::AcceptWaiting", EbAcceptWaitingCommand},
        {"::eventbase::ReadSocket", EbReadSocketCommand},
        {"::eventbase::Interrupts", EbInterruptsCommand},
        {"::eventbase::OpenDraft", EbOpenDraftCommand},
        {"::eventbase::ForgetDraft", EbForgetDraftCommand},
        {"::eventbase::KeepBytesOfNames", EbKeepBytesOfNamesCommand},
        {"::eventbase::SystemNames", EbSystemNamesCommand},
        {"::eventbase::Record", EbRecordCommand},
        {"::eventbase::Painter", EbPainterCommand},
        {"::eventbase::Series", EbSeriesCommand},
        {"::eventbase::SeriesSubjects", EbSeriesSubjectsCommand},
        {"::eventbase::PrintableText", EbPrintableTextCommand},
        {"::eventbase::CleanPattern", EbCleanPatternCommand},
        {"::eventbase::Quoted", EbQuotedCommand},
    };
    if (!Tcl_InitStubs(interp, "8.6-", 0) || SourceLibrary(interp) != TCL_OK) {
        return TCL_ERROR;
    }
    EbPackage *package = Tcl_GetAssocData(interp, EB_PACKAGE_KEY, NULL);
    if (!package) {
        package = CreatePackage(interp);
    }
    for (size_t i = 0; i < EB_COUNT_OF(commands); i++) {
        package->references++;
        Tcl_CreateObjCommand(interp, commands[i].name, commands[i].run, package, ReleaseForCommand);
    }
    Tcl_ResetResult(interp);
    return Tcl_PkgProvide(interp, PACKAGE_NAME, PACKAGE_VERSION);
}
