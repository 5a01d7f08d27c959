/*
 * The few functions of libc that the recorder interposes. dlopen is not among them, as its search
 * path depends on which library calls it.
 */
#undef _FORTIFY_SOURCE /* which would rename longjmp */

#include <dlfcn.h>
#include <setjmp.h>

#include "thread.h"

typedef int Close(void *library);

EB_EXPORT int
dlclose(void *handle)
{
    const int result = ((Close *)dlsym(RTLD_NEXT, "dlclose"))(handle);
    if (EbCurrentThread()) {
        EbForgetUnloadedSites();
    }
    return result;
}

/* On other systems, the next hook closes the frames that a longjmp has left. */
#if defined(__x86_64__) && defined(__GLIBC__)
typedef void Jump(jmp_buf target, int value);

enum { LONGJMP, UNDERSCORE_LONGJMP, SIGLONGJMP, CHECKED_LONGJMP, JUMP_COUNT };

static Jump *jumps[JUMP_COUNT];
static bool canReadTargets;

/* glibc scrambles the pointers in a jmp_buf with a secret that is in the thread's header. */
static uintptr_t
StackOf(const jmp_buf target)
{
    const uintptr_t scrambled = (uintptr_t)target->__jmpbuf[6];
    uintptr_t secret;
    __asm__("mov %%fs:0x30, %0" : "=r"(secret));
    return (scrambled >> 17 | scrambled << 47) ^ secret;
}

/* Runs at start-up, as signal handlers often call longjmp, and dlsym is not safe in a handler. */
__attribute__((constructor)) static void
FindJumps(void)
{
    static const char *const names[] = {"longjmp", "_longjmp", "siglongjmp", "__longjmp_chk"};
    for (size_t i = 0; i < JUMP_COUNT; i++) {
        jumps[i] = (Jump *)dlsym(RTLD_NEXT, names[i]);
    }
    jmp_buf trial;
    if (_setjmp(trial) == 0) {
        canReadTargets = (uintptr_t)&trial - StackOf(trial) < CALLS_PAGE;
    }
}

static _Noreturn void
JumpBy(size_t which, jmp_buf target, int value)
{
    if (!jumps[which]) {
        FindJumps();
    }
    if (canReadTargets && ebThread) {
        EbJumpHook(StackOf(target));
    }
    jumps[which](target, value);
    __builtin_unreachable();
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,readability-inconsistent-*): libc's names */
#define STAND_IN_FOR(name, which)                   \
    EB_EXPORT void name(jmp_buf target, int value); \
    void name(jmp_buf target, int value)            \
    {                                               \
        JumpBy(which, target, value);               \
    }

STAND_IN_FOR(longjmp, LONGJMP)
STAND_IN_FOR(_longjmp, UNDERSCORE_LONGJMP)
STAND_IN_FOR(siglongjmp, SIGLONGJMP)
STAND_IN_FOR(__longjmp_chk, CHECKED_LONGJMP)
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*,readability-inconsistent-*) */
#endif
