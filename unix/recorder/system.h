/*
 * The recorder runs inside someone else's program, at any moment: in a signal handler, in the
 * program's own malloc, between two instructions that pass a vector. So it takes its memory from
 * the kernel, makes its system calls directly, and does all but its common path in a pause.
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

/* Publishing, to other threads, to a signal handler, and to whoever reads the file of a crash. */
#define EB_STORE(place, value) __atomic_store_n(place, value, __ATOMIC_RELEASE)
#define EB_LOAD(place) __atomic_load_n(place, __ATOMIC_ACQUIRE)
#define EB_ADD(place, amount) __atomic_add_fetch(place, amount, __ATOMIC_RELAXED)
#define EB_SWAP_IF(place, expected, value) __sync_bool_compare_and_swap(place, expected, value)
#define EB_IN_ORDER() __atomic_signal_fence(__ATOMIC_SEQ_CST)

/*
 * In a pause no signal arrives, the thread's hooks do nothing, and libc may be called, as errno and
 * the vector registers are put back. Pauses do not nest.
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

/* Zeroed, or NULL. */
void *EbMapMemory(size_t size);
void *EbRemapMemory(void *memory, size_t size, size_t newSize);
void EbUnmapMemory(const void *memory, size_t size);

int EbOpenFile(const char *path, int flags);
void EbCloseFile(int file);

/* Moves a descriptor out of the low numbers, which the program may count on. */
int EbMoveAside(int file);

/* The signal stack, if the thread is on it now; else empty. */
typedef struct EbSignalStack {
    uintptr_t start;
    size_t size;
} EbSignalStack;

EbSignalStack EbActiveSignalStack(void);

/* Whether one place is deeper in the thread's calls than another. */
static inline bool
EbIsDeeper(const EbSignalStack *signalStack, uintptr_t place, uintptr_t other)
{
    const bool isInHandler = place - signalStack->start < signalStack->size;
    const bool isOtherInHandler = other - signalStack->start < signalStack->size;
    return isInHandler == isOtherInHandler ? place < other : isInHandler;
}

#endif
