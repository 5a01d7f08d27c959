#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

enum { FIRST_HIGH_DESCRIPTOR = 700 };

EB_THREAD_LOCAL bool ebIsPaused;

#ifdef __x86_64__
/* The state of x87, SSE, AVX and AVX-512, and where xsave's header lies in it, in words. */
enum { VECTOR_STATE = 0xe7, SAVE_HEADER = 512 / 8, SAVE_HEADER_END = 576 / 8 };

/* The answer is kept, as cpuid traps in a virtual machine. */
static bool
HasXsave(void)
{
    static unsigned features;
    unsigned unused;
    unsigned known = EB_LOAD(&features);
    if (known == 0) {
        __cpuid(1, unused, unused, known, unused);
        EB_STORE(&features, known);
    }
    return known & bit_OSXSAVE;
}

static void
SaveVectors(EbPause *pause)
{
    if (!HasXsave()) {
        __asm__ volatile("fxsave64 %0" : "=m"(pause->registers));
        return;
    }
    for (size_t i = SAVE_HEADER; i < SAVE_HEADER_END; i++) {
        ((volatile uint64_t *)pause->registers)[i] = 0;
    }
    __asm__ volatile("xsave64 %0" : "+m"(pause->registers) : "a"(VECTOR_STATE), "d"(0) : "memory");
}

static void
RestoreVectors(const EbPause *pause)
{
    if (HasXsave()) {
        __asm__ volatile("xrstor64 %0" ::"m"(pause->registers), "a"(VECTOR_STATE), "d"(0)
                         : "memory");
    } else {
        __asm__ volatile("fxrstor64 %0" ::"m"(pause->registers) : "memory");
    }
}
#else
#define SaveVectors(pause) ((void)0)
#define RestoreVectors(pause) ((void)0)
#endif

void
EbBeginPause(EbPause *pause)
{
    const uint64_t all = UINT64_MAX;
    pause->error = errno;
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &all, &pause->signals, sizeof all);
    ebIsPaused = true;
    SaveVectors(pause);
}

void
EbEndPause(const EbPause *pause)
{
    RestoreVectors(pause);
    ebIsPaused = false;
    errno = pause->error;
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &pause->signals, NULL, sizeof pause->signals);
}

void *
EbMapMemory(size_t size)
{
    const long memory =
        syscall(SYS_mmap, NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0L);
    return memory == -1 ? NULL : (void *)memory;
}

void *
EbRemapMemory(void *memory, size_t size, size_t newSize)
{
    const long moved = syscall(SYS_mremap, memory, size, newSize, MREMAP_MAYMOVE);
    return moved == -1 ? NULL : (void *)moved;
}

void
EbUnmapMemory(const void *memory, size_t size)
{
    if (memory) {
        syscall(SYS_munmap, memory, size);
    }
}

int
EbOpenFile(const char *path, int flags)
{
    return (int)syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC);
}

void
EbCloseFile(int file)
{
    if (file >= 0) {
        syscall(SYS_close, file);
    }
}

int
EbMoveAside(int file)
{
    const int moved = (int)syscall(SYS_fcntl, file, F_DUPFD_CLOEXEC, FIRST_HIGH_DESCRIPTOR);
    if (moved < 0) {
        return file;
    }
    EbCloseFile(file);
    return moved;
}

EbSignalStack
EbActiveSignalStack(void)
{
    stack_t stack;
    if (syscall(SYS_sigaltstack, NULL, &stack) != 0 || !(stack.ss_flags & SS_ONSTACK)) {
        return (EbSignalStack){0, 0};
    }
    return (EbSignalStack){(uintptr_t)stack.ss_sp, stack.ss_size};
}
