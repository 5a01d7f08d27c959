/*
 * The recorder runs inside someone else's program, at any moment: in a signal handler, in the
 * program's own malloc, or while vector registers hold arguments. So it takes its memory from the
 * kernel, makes system calls directly, and does everything but its fast path in a pause (below).
 */
#ifndef EB_RECORDER_SYSTEM_H
#define EB_RECORDER_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

#define EB_EXPORT __attribute__((visibility("default")))
#define EB_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))
#define EB_ALWAYS_INLINE static inline __attribute__((always_inline))
#define EB_COLD __attribute__((cold, noinline))

/* These order memory accesses for other threads, signal handlers, and readers after a crash. */
#define EB_STORE(place, value) __atomic_store_n(place, value, __ATOMIC_RELEASE)
#define EB_LOAD(place) __atomic_load_n(place, __ATOMIC_ACQUIRE)
#define EB_ADD(place, amount) __atomic_add_fetch(place, amount, __ATOMIC_RELAXED)
#define EB_SWAP_IF(place, expected, value) __sync_bool_compare_and_swap(place, expected, value)
#define EB_IN_ORDER() __atomic_signal_fence(__ATOMIC_SEQ_CST)

/*
 * A pause is a section in which the recorder may safely call libc. Signals are blocked, the
 * thread's hooks do nothing, and errno and the vector registers are restored at the end. Pauses do
 * not nest.
 */
typedef struct EbPause {
    uint64_t signals;
    int error;
#ifdef __x86_64__
    _Alignas(64) uint64_t registers[2688 / 8];
#endif
} EbPause;

extern EB_THREAD_LOCAL bool ebIsPaused;

void EbBeginPause(EbPause *pause);
void EbEndPause(const EbPause *pause);

/* Returns zeroed memory, or NULL. */
void *EbMapMemory(size_t size);
void *EbRemapMemory(void *memory, size_t size, size_t newSize);
void EbUnmapMemory(const void *memory, size_t size);

int EbOpenFile(const char *path, int flags);
void EbCloseFile(int file);

/* Moves a descriptor to a high number, as the program may expect the low numbers to be free. */
int EbMoveAside(int file);

/* The signal stack, if the thread is on it now; else empty. */
typedef struct EbSignalStack {
    uintptr_t start;
    size_t size;
} EbSignalStack;

EbSignalStack EbActiveSignalStack(void);

/* Whether one stack address belongs to a deeper call than another. The signal stack is deepest. */
static inline bool
EbIsDeeper(const EbSignalStack *signalStack, uintptr_t place, uintptr_t other)
{
    const bool isInHandler = place - signalStack->start < signalStack->size;
    const bool isOtherInHandler = other - signalStack->start < signalStack->size;
    return isInHandler == isOtherInHandler ? place < other : isInHandler;
}

#endif
