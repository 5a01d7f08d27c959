/*
 * Files that are still being written, and are removed if Ctrl-C or the like ends the process. A
 * signal is the whole process's, and so this list is shared by all interpreters and threads.
 */
#ifndef EB_DRAFTS_H
#define EB_DRAFTS_H

#include <stddef.h>

/*
 * Takes a path as in an EbPath, and returns a ticket. It cannot fail, but it does not watch more
 * than 16 files at a time.
 */
size_t EbDraftWatch(const char *path);

/* Gives the system's handle of the open file, as Tcl passes one. */
void EbDraftSetHandle(size_t ticket, void *handle);

void EbDraftForget(size_t ticket);

#endif
