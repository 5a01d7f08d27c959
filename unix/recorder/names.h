/*
 * Names and sites. Each is numbered, and written to the file, before any record uses it.
 */
#ifndef EB_RECORDER_NAMES_H
#define EB_RECORDER_NAMES_H

#include "file.h"
#include "table.h"

/* A name's number, and this bit if the filters leave it out. 0 is none, or a failure. */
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

/* By the address that a hook returns to, and the one that the function will return to. */
extern EbTable *ebSitesByAddress;

/* By the same: the words between the function's stack pointer and its return address. */
extern EbTable *ebFrameSizes;

/* These pause if they meet something new. */
EbNameId EbNameOf(const char *text);
EbSite EbSiteOfNames(EbNameId function, EbNameId caller);

/* For addresses that are not yet in the table. A frame's size of 0 is not known. */
EbSite EbLearnSite(uintptr_t function, uintptr_t hookSite, uintptr_t callSite, size_t frameSize,
                   uint64_t time);

/* After dlclose, as the next library may get the same addresses. It pauses. */
void EbForgetUnloadedSites(void);

/* For a pause, with the process's lock. The text may be NULL. */
bool EbWriteEntry(EbCallsEntryKind kind, uint32_t id, const void *body, size_t size,
                  const char *text);

#endif
