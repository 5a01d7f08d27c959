/*
 * Connects the engine's hook for long work (EbPoll) to a script's -progress command.
 */
#ifndef EB_PROGRESS_H
#define EB_PROGRESS_H

#include "tcl/package.h"

typedef struct EbProgress {
    EbPackage *package;
    Tcl_Obj *command;
    const char *work;
    EbPollHook outer; /* the hook to put back */
} EbProgress;

/*
 * Until EbEndProgress, each poll calls the command with the amounts done and in all. The command
 * may be NULL or empty, for none. `work`, such as "load", names the work if the command cancels it.
 */
void EbBeginProgress(EbProgress *progress, EbPackage *package, Tcl_Obj *command, const char *work);
void EbEndProgress(const EbProgress *progress);

#endif
