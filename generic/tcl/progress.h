/*
 * Connects the engine's hook for long work (EbPoll) to a script's -progress command.
 */
#ifndef EB_PROGRESS_H
#define EB_PROGRESS_H

#include "tcl/handle.h"

typedef struct EbProgress {
    EbPackage *package;
    Tcl_Obj *command;
    const char *work;
    EbPollHook outer;        /* the hook to put back */
    EbHandle *pinned;        /* or NULL */
    int64_t interval;        /* the least time between calls of the command, in microseconds */
    int64_t dueAt;           /* of the next call */
    Tcl_InterpState failure; /* once the command has stopped the work */
} EbProgress;

/*
 * Until EbEndProgress, each poll calls the command with the amounts done and in all. The command
 * may be NULL or empty, for none. `work`, such as "load", names the work if the command cancels it.
 */
void EbBeginProgress(EbProgress *progress, EbPackage *package, Tcl_Obj *command, const char *work);

/*
 * The same for work on bases, which polls far more often than a script should run: the command is
 * called at the first poll, and then at the package's interval. Pins the handle, unless it is NULL.
 */
void EbBeginQuestion(EbProgress *progress, EbPackage *package, EbHandle *handle, Tcl_Obj *command,
                     const char *work);

/* May free a pinned base. If the command has stopped the work, leaves its error in the result. */
void EbEndProgress(const EbProgress *progress);

/* For a script that may never poll: has the interpreter's handlers of limits called after so long.
 */
void EbLimitTime(Tcl_Interp *interp, int64_t microseconds);

#endif
