/*
 * Keeps a thread's shadow stack of calls in step with its real stack. A longjmp or an exception
 * leaves functions without calling their exit hooks, so every hook first closes the frames that the
 * real stack no longer has. The common cases are inline here, and the rare ones in frames.c.
 */
#ifndef EB_RECORDER_FRAMES_H
#define EB_RECORDER_FRAMES_H

#include "thread.h"

/* A larger distance may mean another stack, which may be unmapped and so must not be read. */
enum { EB_LARGEST_PLAIN_FRAME = 16 << 10 };

/* Closes the frames above this depth. */
void EbUnwindTo(EbThread *thread, uint32_t depth, uint64_t time);

/* The depth of the innermost frame that is still live when the stack pointer is `stack`. */
uint32_t EbDepthAt(const EbThread *thread, uintptr_t stack);

/* The distance in words from an entering function's stack pointer to its return address, or 0. */
size_t EbFrameSize(const EbHook *hook);

/*
 * Closes the frames that a jump has left. Returns whether the function is inlined in the top frame.
 */
bool EbSettleEntry(EbThread *thread, const EbHook *hook, EbSite site, uint64_t time);

void EbExitUnusually(EbThread *thread, const EbHook *hook, uint64_t time);
void EbEnterNamed(EbThread *thread, const EbHook *hook, uint64_t time);
void EbExitNamed(EbThread *thread, const EbHook *hook, uint64_t time);

EB_ALWAYS_INLINE void
EbPushFrame(EbThread *thread, const EbHook *hook, EbSite site, bool sharesFrame, uint64_t time)
{
    const uint32_t depth = thread->depth + 1;
    if (EB_RARELY(depth == thread->frameCapacity) && !EbGrowFrames(thread)) {
        return;
    }
    const EbFrame *below = &thread->frames[depth - 1];
    const uint32_t recorded = below->level < ebRecording.maxDepth ? site.id : 0;
    const bool isNamed = hook->kind >= EB_ENTER_NAMED;
    thread->frames[depth] = (EbFrame){.function = isNamed ? 0 : hook->function,
                                      .hookSite = hook->hookSite,
                                      .callSite = sharesFrame ? below->callSite : hook->callSite,
                                      .stack = sharesFrame ? below->stack : hook->stack,
                                      .name = site.function,
                                      .site = recorded,
                                      .level = below->level + (recorded != 0),
                                      .host = sharesFrame ? below->host : depth};
    const EbCallsRecordKind kind = hook->values                    ? CALLS_ENTER_WITH_ARGUMENTS
                                   : hook->kind == EB_RESUME_NAMED ? CALLS_RESUME
                                                                   : CALLS_ENTER;
    EbWriteRecord(thread, kind, recorded, time, hook->values, depth);
}

EB_ALWAYS_INLINE void
EbPopFrame(EbThread *thread, EbCallsRecordKind kind, const uint64_t *values, uint64_t time)
{
    EbWriteRecord(thread, kind, thread->frames[thread->depth].site, time, values,
                  thread->depth - 1);
}

EB_ALWAYS_INLINE void
EbReturnFromTop(EbThread *thread, const EbHook *hook, uint64_t time)
{
    EbPopFrame(thread, hook->values ? CALLS_EXIT_WITH_VALUE : CALLS_EXIT, hook->values, time);
}

/* Whether the entering function was called directly by the top frame's function. */
EB_ALWAYS_INLINE bool
EbIsCalledByTop(const EbFrame *top, const EbHook *hook)
{
#ifdef __x86_64__
    if (hook->kind == EB_ENTER) {
        return top->stack - hook->stack - 1 < EB_LARGEST_PLAIN_FRAME && hook->time == 0 &&
               ((const uintptr_t *)top->stack)[-1] == hook->callSite;
    }
#endif
    return top->stack > hook->stack;
}

/*
 * An inlined function has the return address of its host, the function that contains it. So does a
 * new call from the same call site after a jump. The two differ in that the new call is not known
 * to be inlined, or its hook site is already on the shadow stack.
 */
EB_ALWAYS_INLINE bool
EbIsInlinedInTop(const EbThread *thread, const EbHook *hook, EbSite site)
{
    const EbFrame *top = &thread->frames[thread->depth];
    const EbFrame *host = &thread->frames[top->host];
    if (hook->kind != EB_ENTER || top->callSite != hook->callSite || top->stack < hook->stack ||
        !(site.isInlined || host->function == hook->function)) {
        return false;
    }
    for (; top >= host; top--) {
        if (top->hookSite == hook->hookSite) {
            return false;
        }
    }
    return true;
}

EB_ALWAYS_INLINE void
EbEnterFunction(EbThread *thread, const EbHook *hook, EbSite site, uint64_t time)
{
    const EbFrame *top = &thread->frames[thread->depth];
    bool isInlined = top->stack == hook->stack && EbIsInlinedInTop(thread, hook, site);
    if (!isInlined && EB_RARELY(!EbIsCalledByTop(top, hook))) {
        isInlined = EbSettleEntry(thread, EB_COPY_OF(hook), site, time);
    }
    EbPushFrame(thread, hook, site, isInlined, time);
}

/* A function may end by jumping to its exit hook, with its own frame already gone. */
EB_ALWAYS_INLINE bool
EbIsTailCall(const EbHook *hook)
{
    return hook->kind == EB_EXIT && hook->hookSite == hook->callSite;
}

EB_ALWAYS_INLINE bool
EbIsFrameOf(const EbFrame *frame, const EbHook *hook)
{
    return hook->kind == EB_RETURN ? frame->stack == hook->stack && frame->function != 0
                                   : frame->function == hook->function;
}

EB_ALWAYS_INLINE void
EbExitFunction(EbThread *thread, const EbHook *hook, uint64_t time)
{
    const EbFrame *top = &thread->frames[thread->depth];
    if (EbIsFrameOf(top, hook) && top[-(ptrdiff_t)EbIsTailCall(hook)].stack >= hook->stack) {
        EbReturnFromTop(thread, hook, time);
    } else {
        EbExitUnusually(thread, EB_COPY_OF(hook), time);
    }
}

#endif
