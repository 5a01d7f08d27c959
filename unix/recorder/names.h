/*
 * Function names, and sites, which are pairs of a function and its caller. Each gets a number, and
 * is written to the file, before any record refers to it.
 */
#ifndef EB_RECORDER_NAMES_H
#define EB_RECORDER_NAMES_H

#include "file.h"
#include "table.h"

/* A name's number, with EB_LEFT_OUT set if the filters exclude it. 0 means none, or failure. */
typedef uint32_t EbNameId;

#define EB_LEFT_OUT (UINT32_C(1) << 31)

/* A function, and its caller. All zeros is a failure. */
typedef union EbSite {
    struct {
        uint32_t id : 31; /* 0 if the function is left out */
        uint32_t isInlined : 1;
        EbNameId function;
    };
    uint64_t bits;
} EbSite;

/* Maps the hook's return address and the function's return address to an EbSite. */
extern EbTable *ebSitesByAddress;

/* Maps the same key to the words between the function's stack pointer and its return address. */
extern EbTable *ebFrameSizes;

/* These two begin a pause (system.h) when the name or the site is new. */
EbNameId EbNameOf(const char *text);
EbSite EbSiteOfNames(EbNameId function, EbNameId caller);

/* Adds a site that is not yet in ebSitesByAddress. `frameSize` is 0 if unknown. */
EbSite EbLearnSite(uintptr_t function, uintptr_t hookSite, uintptr_t callSite, size_t frameSize,
                   uint64_t time);

/* Call after dlclose, as the next library may get the same addresses. It begins a pause. */
void EbForgetUnloadedSites(void);

/* Call only in a pause, with the process's lock. The text may be NULL. */
bool EbWriteEntry(EbCallsEntryKind kind, uint32_t id, const void *body, size_t size,
                  const char *text);

#endif
