/*
 * Output files that are still being written, to be removed if a signal such as Ctrl-C ends the
 * process. Signals are process-wide, so all interpreters and threads share this list.
 */
#ifndef EB_DRAFTS_H
#define EB_DRAFTS_H

#include <stddef.h>

/*
 * Starts watching a path, encoded as in EbPath, and returns a ticket for the calls below. Beyond 16
 * files at a time, further files are silently not watched.
 */
size_t EbDraftWatch(const char *path);

/* Records the open file's native handle, as from Tcl_GetChannelHandle. */
void EbDraftSetHandle(size_t ticket, void *handle);

void EbDraftForget(size_t ticket);

#endif
