/*
 * One run of wvEventBaseLoad, as the formats see it. A format is a row of the table in loadcmd.c.
 */
#ifndef EB_LOAD_H
#define EB_LOAD_H

#include "base/base.h"
#include "readers/input.h"
#include "readers/reader.h"
#include "tcl/package.h"

typedef struct EbLoading {
    EbPackage *package;
    Tcl_Obj *path;
    const char *file;         /* the path, for messages */
    Tcl_Obj *definitionPaths; /* these two are the options' values, or NULL */
    Tcl_Obj *progress;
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
    EbInput *input;
} EbLogFile;

/* logfile.c. The structure must stay where it is, and be closed even if it fails to open. */
bool EbLogFileOpen(EbLogFile *file, EbLoading *load, Tcl_Obj *path);
void EbLogFileClose(EbLogFile *file);

/* Calls -progress, which may cancel the load. */
bool EbReportProgress(const EbLoading *load);

/* loadctf.c */
bool EbClaimCtf(EbLoading *load, bool *isClaimed);
bool EbReadCtf(EbLoading *load);

/* loadwvr.c */
EbReader *EbOpenWvr(EbLoading *load);

#endif
