#include "base/platform.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined(MADV_HUGEPAGE) || defined(MADV_POPULATE_WRITE)
/* Covers every page that the range touches: advice for less would split malloc's mapping. */
static void
Advise(void *start, size_t size, int advice)
{
    const size_t lead = (uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);
    (void)madvise((void *)((uintptr_t)start - lead), size + lead, advice);
}
#endif

void
EbPreferHugePages(void *start, size_t size)
{
#ifdef MADV_HUGEPAGE
    Advise(start, size, MADV_HUGEPAGE);
#else
    (void)start;
    (void)size;
#endif
}

_Static_assert(sizeof(pthread_t) <= sizeof((EbPrefaulter *)0)->thread, "a thread's id must fit");

static void
Join(EbPrefaulter *prefaulter)
{
    if (prefaulter->hasThread) {
        pthread_t thread;
        memcpy(&thread, prefaulter->thread, sizeof thread);
        pthread_join(thread, NULL);
        prefaulter->hasThread = false;
    }
}

/* It changes no byte, and so shares nothing with the thread that fills the block. */
static void *
Prefault(void *prefaulter)
{
    EbPrefaulter *task = prefaulter;
#ifdef MADV_POPULATE_WRITE
    Advise(task->start, task->size, MADV_POPULATE_WRITE);
#endif
    task->isAtWork = false;
    return NULL;
}

void
EbPrefaultAhead(EbPrefaulter *prefaulter, uint8_t *position, const uint8_t *end)
{
    enum { STRETCH = 4 << 20 };
    uint8_t *start = prefaulter->start ? prefaulter->start + prefaulter->size : position;
    start = start < position ? position : start;
    /* On a busy machine the thread may be slow to run, and is then not worth waiting for. */
    if (start - position > STRETCH || end - start < STRETCH || prefaulter->isAtWork) {
        return;
    }
    Join(prefaulter);
    prefaulter->start = start;
    prefaulter->size = STRETCH;
    prefaulter->isAtWork = true;
    pthread_t thread;
    if (pthread_create(&thread, NULL, Prefault, prefaulter) == 0) {
        memcpy(prefaulter->thread, &thread, sizeof thread);
        prefaulter->hasThread = true;
    }
}

void
EbPrefaultStop(EbPrefaulter *prefaulter)
{
    Join(prefaulter);
    prefaulter->start = NULL;
    prefaulter->isAtWork = false;
}

const char *
EbLibraryFile(void)
{
    static const char inThisLibrary = 0;
    Dl_info info;
    return dladdr(&inThisLibrary, &info) ? info.dli_fname : NULL;
}
