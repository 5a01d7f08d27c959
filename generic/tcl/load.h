/*
 * One run of wvEventBaseLoad, as the formats see it. A format is a row of the table in loadcmd.c.
 */
#ifndef EB_LOAD_H
#define EB_LOAD_H

#include "import/input.h"
#include "import/reader.h"
#include "store/base.h"
#include "tcl/package.h"

/* What becomes of the logs of further processors that lie beside a .wvr log. */
typedef enum EbProcessors { EB_PROCESSORS_WARN, EB_PROCESSORS_ALL, EB_PROCESSORS_ONE } EbProcessors;

/* The options that apply only to some logs. */
enum {
    EB_LOAD_DEFINITIONS = 1,
    EB_LOAD_FREQUENCY = 2,
    EB_LOAD_PROCESSORS = 4,
    EB_LOAD_RECOVER = 8
};

typedef struct EbLoading {
    EbPackage *package;
    Tcl_Obj *path;
    const char *file; /* the path, for messages */

    /* The options. The first three may be NULL. */
    const struct EbFormat *format;
    Tcl_Obj *definitionPaths;
    Tcl_Obj *progress;
    const char *separator;
    EbProcessors processors;
    uint64_t frequency; /* in Hz, or 0 */
    unsigned given;     /* those that apply only to some logs */
    bool recovers;
    bool isStrict;
    bool isQuiet;

    EbBase *base;
    uint64_t size; /* of all the files; 0 if it is not known, as for a pipe */
    uint64_t done;
    EbDefinitionStack definitions; /* from -definitions, for a format that takes .e files */
} EbLoading;

/* A file that is being read, through Tcl's file system. */
typedef struct EbLogFile {
    EbLoading *load;
    Tcl_Obj *path;
    Tcl_Channel channel;
    uint64_t size; /* as it is stored; 0 if it is not known */
    uint64_t done;
    bool hasShrunk; /* it has ended before that size */
    EbInput *input;
} EbLogFile;

/* loadcmd.c. A live log takes only the options that need no whole file. */
bool EbGetLoadOptions(EbLoading *load, bool isLive, int objc, Tcl_Obj *const objv[]);

/* Each format calls this, with the options that it has no use for, and what to call the log. */
bool EbWarnOfOptions(const EbLoading *load, unsigned unused, const char *log);

/* Gives a log that has ended a gap at its end, if it is incomplete and has none to show that. */
bool EbMarkDamage(EbBase *base);

void EbPrintWarnings(const EbLoading *load, size_t first);

/* logfile.c. The structure must stay where it is, and be closed even if it fails to open. */
bool EbLogFileOpen(EbLogFile *file, EbLoading *load, Tcl_Obj *path);
void EbLogFileClose(EbLogFile *file);

/* At the file's end: NULL, or a clause that says how it is known that bytes are missing. */
const char *EbLogFileLoss(const EbLogFile *file);

/* Calls -progress, which may cancel the load. */
bool EbReportProgress(const EbLoading *load);

/* loadctf.c */
bool EbClaimCtf(EbLoading *load, bool *isClaimed);
bool EbReadCtf(EbLoading *load);

/* loadwvr.c */
EbReader *EbOpenWvr(EbLoading *load);
bool EbWarnOfProcessors(const EbLoading *load);

#endif
