/*
 * Finds the calls of semTake that fail without waiting. Their records have no timeout and no
 * result, but they do have the semaphore's owner: a take of one that is not free either blocks or
 * fails.
 */
#ifndef EB_WVR_POLLS_H
#define EB_WVR_POLLS_H

#include "waits/builder.h"

/* All zeros at the start of a log. Its owner frees the map. */
typedef struct EbWvrPolls {
    EbMap signals; /* the semaphores that another than their owner has given, and so no mutexes */
} EbWvrPolls;

typedef struct EbWvrCall {
    EbRow row;
    uint32_t context;
    const EbType *type;
    uint64_t locator;
} EbWvrCall;

/* Takes each call in turn, and sets the result only if the log shows it. */
bool EbWvrCheckCall(EbWvrPolls *polls, const EbWaitsBuilder *builder, const EbWvrCall *call,
                    uint64_t object, EbCallResult *result);

#endif
