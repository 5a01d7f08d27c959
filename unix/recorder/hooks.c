/*
 * The hooks that instrumented code calls. A signal handler may interrupt a hook and call hooks
 * itself. Such nested hooks are deferred: they only save their arguments, and the interrupted hook
 * records them afterwards.
 */
#define EVENTBASE_LINKAGE EB_EXPORT

#include "frames.h"

#include "../../library/include/eventbase.h"

EB_ALWAYS_INLINE EbSite
SiteOf(EbThread *thread, const EbHook *hook)
{
    if (hook->kind != EB_ENTER && hook->kind != EB_FENTRY) {
        return (EbSite){.bits = 0};
    }
    EbSite site = {.bits = EbLookUp(&ebSitesByAddress, hook->hookSite, hook->callSite)};
    if (EB_RARELY(site.bits == 0)) {
        EbNoteSeen(hook->kind == EB_ENTER ? CALLS_SAW_HOOKS : CALLS_SAW_FENTRY);
        site = EbLearnSite(hook->function, hook->hookSite, hook->callSite,
                           EbFrameSize(EB_COPY_OF(hook)), thread->time);
    }
    return site;
}

EB_ALWAYS_INLINE void
Apply(EbThread *thread, const EbHook *hook, EbSite site, uint64_t time)
{
    switch (hook->kind) {
    case EB_ENTER:
    case EB_FENTRY:
        if (EB_RARELY(site.bits == 0)) {
            EbStartLosing(thread);
        } else {
            EbEnterFunction(thread, hook, site, time);
        }
        break;
    case EB_EXIT:
    case EB_RETURN:
        EbExitFunction(thread, hook, time);
        break;
    case EB_ENTER_NAMED:
    case EB_RESUME_NAMED:
        EbEnterNamed(thread, EB_COPY_OF(hook), time);
        break;
    case EB_EXIT_NAMED:
    case EB_SUSPEND_NAMED:
        EbExitNamed(thread, EB_COPY_OF(hook), time);
        break;
    default:
        EbUnwindTo(thread, EbDepthAt(thread, hook->stack), time);
    }
}

/* A deferred hook counts as lost until it is recorded, in case the handler never returns. */
static EB_COLD void
PutOff(EbThread *thread, const EbHook *hook)
{
    EB_ADD(&ebRecording.header->lostEvents, 1);
    const uint32_t place = EB_ADD(&thread->putOffCount, 1) - 1;
    if (place < EB_MAX_PUT_OFF) {
        EbPutOff *copy = &thread->putOff[place];
        const size_t count = !hook->values ? 0 : hook->kind == EB_FENTRY ? CALLS_ARGUMENTS : 1;
        for (size_t i = 0; i < count; i++) {
            EB_STORE(&copy->values[i], hook->values[i]);
        }
        EbHook timed = *hook;
        timed.kind = EB_NO_HOOK;
        timed.values = hook->values ? copy->values : NULL;
        timed.time = EbMonotonicTime();
        copy->hook = timed;
        EB_STORE(&copy->hook.kind, hook->kind);
    }
}

static EB_COLD void
Replay(EbThread *thread)
{
    uint32_t count;
    do {
        count = EB_LOAD(&thread->putOffCount);
        for (uint32_t i = 0; i < count && i < EB_MAX_PUT_OFF; i++) {
            const EbHook hook = thread->putOff[i].hook;
            EB_STORE(&thread->putOff[i].hook.kind, EB_NO_HOOK);
            if (hook.kind != EB_NO_HOOK && !thread->isLosing) {
                Apply(thread, &hook, SiteOf(thread, &hook), hook.time);
                EB_ADD(&ebRecording.header->lostEvents, UINT64_MAX);
            }
        }
    } while (!EB_SWAP_IF(&thread->putOffCount, count, 0));
}

/*
 * Whether a busy hook was interrupted and will resume. If a signal handler has jumped out of that
 * hook instead, repairs its record.
 */
static EB_COLD bool
IsInsideHook(EbThread *thread, uintptr_t stack)
{
    const EbSignalStack signalStack = EbActiveSignalStack();
    if (EbIsDeeper(&signalStack, stack, thread->busyAt)) {
        return true;
    }
    EbRepairRecord(thread);
    return false;
}

/* Hooks that were deferred before the clock was read are recorded first, to keep time in order. */
EB_ALWAYS_INLINE uint64_t
Now(EbThread *thread)
{
    uint64_t time = EbReadClock(&thread->clock);
    if (EB_RARELY(EB_LOAD(&thread->putOffCount) != 0)) {
        Replay(thread);
        time = EbReadClock(&thread->clock);
    }
    return time;
}

EB_ALWAYS_INLINE void
Run(const EbHook *hook)
{
    EbThread *thread = EbCurrentThread();
    if (!thread) {
        return;
    }
    if (EB_RARELY(thread->isLosing)) {
        EB_ADD(&ebRecording.header->lostEvents, hook->kind != EB_JUMP);
        return;
    }
    if (EB_RARELY(thread->busyAt != 0) && IsInsideHook(thread, hook->stack)) {
        PutOff(thread, EB_COPY_OF(hook));
        return;
    }
    /* Below any stack pointer of the hook's caller, and above the frame of any handler. */
    const uintptr_t here = EB_CALLERS_STACK() - 1;
    EB_STORE(&thread->busyAt, here);
    EB_IN_ORDER();
    const EbSite site = SiteOf(thread, hook);
    Apply(thread, hook, site, Now(thread));
    EB_STORE(&thread->busyAt, 0);
    EB_IN_ORDER();
    while (EB_RARELY(EB_LOAD(&thread->putOffCount) != 0)) {
        EB_STORE(&thread->busyAt, here);
        Replay(thread);
        EB_STORE(&thread->busyAt, 0);
        EB_IN_ORDER();
    }
}

static void
RunRareHook(EbHookKind kind, uintptr_t function, uintptr_t stack)
{
    Run(&(EbHook){.kind = kind, .function = function, .stack = stack});
}

void
EbNamedHook(EbHookKind kind, EbNameId name, uintptr_t stack)
{
    RunRareHook(kind, name, stack);
}

void
EbJumpHook(uintptr_t stack)
{
    RunRareHook(EB_JUMP, 0, stack);
}

void
EbCloseAllFrames(void)
{
    EbJumpHook(UINTPTR_MAX);
}

void
eventbase_enter_frame(const char *name)
{
    if (name && EbCurrentThread()) {
        EbNamedHook(EB_ENTER_NAMED, EbNameOf(name), EB_CALLERS_STACK());
    }
}

void
eventbase_leave_frame(const char *name)
{
    if (EbCurrentThread()) {
        EbNamedHook(EB_EXIT_NAMED, name ? EbNameOf(name) : 0, EB_CALLERS_STACK());
    }
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the compilers' names */
EB_EXPORT void __cyg_profile_func_enter(void *function, void *callSite);
EB_EXPORT void __cyg_profile_func_exit(void *function, void *callSite);

#define HOOK_OF_COMPILER(hookKind)                                       \
    (&(const EbHook){.kind = (hookKind),                                 \
                     .function = (uintptr_t)function,                    \
                     .hookSite = (uintptr_t)__builtin_return_address(0), \
                     .callSite = (uintptr_t)callSite,                    \
                     .stack = EB_CALLERS_STACK()})

void
__cyg_profile_func_enter(void *function, void *callSite)
{
    Run(HOOK_OF_COMPILER(EB_ENTER));
}

void
__cyg_profile_func_exit(void *function, void *callSite)
{
    Run(HOOK_OF_COMPILER(EB_EXIT));
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#ifdef __x86_64__
/* The stack as fentry.S leaves it. */
typedef struct Registers {
    uint64_t arguments[6];
    uint64_t r10, r11, rax, rbp;
    const uint8_t *hookSite;
    uintptr_t callSite;
} Registers;

void EbFentryHook(const Registers *registers);
void EbReturnHook(const Registers *registers);

enum { CALL = 0xe8, RET = 0xc3, REP = 0xf3 };

/* The function starts with its call of the hook, which is direct or through the GOT. */
void
EbFentryHook(const Registers *registers)
{
    const uintptr_t hookSite = (uintptr_t)registers->hookSite;
    Run(&(const EbHook){.kind = EB_FENTRY,
                        .function = hookSite - (registers->hookSite[-5] == CALL ? 5 : 6),
                        .hookSite = hookSite,
                        .callSite = registers->callSite,
                        .stack = (uintptr_t)&registers->callSite,
                        .values = ebRecording.wantsValues ? registers->arguments : NULL});
}

/* Before a tail call the hook is followed by a jump, and there is no result yet. */
void
EbReturnHook(const Registers *registers)
{
    const uint8_t *next = registers->hookSite;
    const bool hasResult = ebRecording.wantsValues && next[next[0] == REP] == RET;
    Run(&(const EbHook){.kind = EB_RETURN,
                        .stack = (uintptr_t)&registers->callSite,
                        .values = hasResult ? &registers->rax : NULL});
}
#endif
