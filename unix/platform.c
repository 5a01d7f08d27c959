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
    if (prefaulter->isAtWork) {
        pthread_t thread;
        memcpy(&thread, prefaulter->thread, sizeof thread);
        pthread_join(thread, NULL);
        prefaulter->isAtWork = false;
    }
}

/* It changes no byte, and so shares nothing with the thread that fills the block. */
static void *
Prefault(void *prefaulter)
{
#ifdef MADV_POPULATE_WRITE
    const EbPrefaulter *task = prefaulter;
    Advise(task->start, task->size, MADV_POPULATE_WRITE);
#endif
    return prefaulter;
}

void
EbPrefaultAhead(EbPrefaulter *prefaulter, uint8_t *position, const uint8_t *end)
{
    enum { STRETCH = 4 << 20 };
    uint8_t *start = prefaulter->start ? prefaulter->start + prefaulter->size : position;
    if (start - position > STRETCH || end - start < STRETCH) {
        return;
    }
    Join(prefaulter);
    prefaulter->start = start;
    prefaulter->size = STRETCH;
    pthread_t thread;
    if (pthread_create(&thread, NULL, Prefault, prefaulter) == 0) {
        memcpy(prefaulter->thread, &thread, sizeof thread);
        prefaulter->isAtWork = true;
    }
}

void
EbPrefaultStop(EbPrefaulter *prefaulter)
{
    Join(prefaulter);
    *prefaulter = (EbPrefaulter){0};
}

const char *
EbLibraryFile(void)
{
    static const char inThisLibrary = 0;
    Dl_info info;
    return dladdr(&inThisLibrary, &info) ? info.dli_fname : NULL;
}
