/*
 * The recording's file, which all recorded processes share. Chunks are written through shared
 * mappings, so records reach the file even if the process crashes.
 */
#ifndef EB_RECORDER_FILE_H
#define EB_RECORDER_FILE_H

#include <pthread.h>

#include "formats/calls/format.h"
#include "system.h"

/* The kernel zeroes this in a child process, even after a fork that bypasses libc. */
typedef struct EbProcess {
    uint32_t pid;         /* 0 until a thread of this process has recorded */
    pthread_mutex_t lock; /* for names, sites and modules; taken only in a pause */
    EbCallsChunk *names;
    size_t namesUsed;
} EbProcess;

typedef struct EbRecording {
    EbCallsHeader *header; /* NULL if the program is not being recorded */
    EbProcess *process;
    uint32_t space; /* numbers the address space; new at exec, but not at fork */
    uint32_t counterCount;
    uint32_t maxDepth;
    bool wantsValues;
} EbRecording;

extern EbRecording ebRecording;

/* Opens the recording at the first call, and says whether there is one. Not in a pause. */
bool EbIsRecording(void);

/* Call the functions below only in a pause. On failure, these two note the loss and return NULL. */
EbCallsChunk *EbAppendChunk(size_t size);
EbCallsChunk *EbClaimRingSlot(void);

void EbReleaseChunk(EbCallsChunk *chunk);

/* For a forked child: unmaps a chunk without releasing it, as the parent is still writing it. */
void EbUnmapChunk(const EbCallsChunk *chunk);

void EbNoteLoss(EbCallsLoss cause);
void EbNoteSeen(uint32_t what);

#endif
