/*
 * Finds the calls of semTake that fail without waiting. Their records have no timeout and no
 * result, but they do have the semaphore's owner: a take of a semaphore that is not free either
 * blocks or fails.
 */
#ifndef EB_WVR_POLLS_H
#define EB_WVR_POLLS_H

#include "waits/builder.h"

typedef struct EbWvrCall {
    EbRow row;
    uint32_t context;
    const EbType *type;
    uint64_t locator;
} EbWvrCall;

/* All zeros at the start of a log. */
typedef struct EbWvrPolls {
    EbMap signals; /* the semaphores that a task other than the owner has given: no mutexes */
    EB_ARRAY(EbRow) undecided; /* takes of a semaphore that is not free, with no event after them */
    bool hasOneCpu;
} EbWvrPolls;

/* Before the first row, and whenever the log has grown. Reports the takes that now prove failed. */
bool EbWvrResumePolls(EbWvrPolls *polls, const EbPass *pass);

/* Takes each call in turn, and sets the result only if the log shows the result. */
bool EbWvrCheckCall(EbWvrPolls *polls, EbWaitsBuilder *builder, const EbWvrCall *call,
                    uint64_t object, EbCallResult *result);

void EbWvrPollsFree(EbEngine *engine, EbWvrPolls *polls);

#endif
