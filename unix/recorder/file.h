/*
 * The recording, as one process shares it with all the others. Chunks are written through shared
 * mappings, so that what is stored is in the file however the process ends.
 */
#ifndef EB_RECORDER_FILE_H
#define EB_RECORDER_FILE_H

#include <pthread.h>

#include "formats/calls/format.h"
#include "system.h"

/* The kernel zeroes this in a forked child, however that was forked. */
typedef struct EbProcess {
    uint32_t pid;         /* 0 until a thread of this process has recorded */
    pthread_mutex_t lock; /* for names, sites and modules; taken only in a pause */
    EbCallsChunk *names;
    size_t namesUsed;
} EbProcess;

typedef struct EbRecording {
    EbCallsHeader *header; /* NULL if the program is not being recorded */
    EbProcess *process;
    uint32_t space; /* numbers this run of a program, and the children that it forks */
    uint32_t counterCount;
    uint32_t maxDepth;
    bool wantsValues;
} EbRecording;

extern EbRecording ebRecording;

/* Opens the recording at the first call, and says whether there is one. Not in a pause. */
bool EbIsRecording(void);

/* The rest is for a pause. These two return NULL if they cannot, and note the cause. */
EbCallsChunk *EbAppendChunk(size_t size);
EbCallsChunk *EbClaimRingSlot(void);

void EbReleaseChunk(EbCallsChunk *chunk);

/* Leaves the chunk as it is, for the parent process that is writing it. */
void EbUnmapChunk(const EbCallsChunk *chunk);

void EbNoteLoss(EbCallsLoss cause);
void EbNoteSeen(uint32_t what);

#endif
