#include "frames.h"

enum { LARGEST_FRAME = 1 << 17 /* words */ };

void
EbUnwindTo(EbThread *thread, uint32_t depth, uint64_t time)
{
    while (thread->depth > depth) {
        EbPopFrame(thread, CALLS_UNWIND, NULL, time);
    }
}

uint32_t
EbDepthAt(const EbThread *thread, uintptr_t stack)
{
    const EbSignalStack signalStack = EbActiveSignalStack();
    uint32_t depth = thread->depth;
    while (depth > 0 && EbIsDeeper(&signalStack, thread->frames[depth].stack, stack)) {
        depth--;
    }
    return depth;
}

/*
 * Searches the frame for the return address. Earlier calls may have left stale copies of it, so the
 * size found at the first call is tried first. At worst, a stale copy delays closing a frame.
 */
size_t
EbFrameSize(const EbHook *hook)
{
#ifdef __x86_64__
    if (hook->kind == EB_ENTER && hook->time == 0) {
        const uintptr_t *words = (const uintptr_t *)hook->stack;
        const size_t known = EbLookUp(&ebFrameSizes, hook->hookSite, hook->callSite);
        if (words[known] == hook->callSite) {
            return known;
        }
        for (size_t size = 0; size < LARGEST_FRAME; size++) {
            if (words[size] == hook->callSite) {
                return size;
            }
        }
    }
#endif
    (void)hook;
    return 0;
}

bool
EbSettleEntry(EbThread *thread, const EbHook *hook, EbSite site, uint64_t time)
{
    /* A deferred hook's stack no longer exists, and cannot be examined. */
    if (hook->time != 0) {
        return false;
    }
    const uintptr_t place = hook->stack + EbFrameSize(hook) * sizeof place;
    if (thread->frames[thread->depth].stack > place) {
        return false;
    }
    const uint32_t depth = EbDepthAt(thread, place + 1);
    while (thread->depth > depth) {
        if (EbIsInlinedInTop(thread, hook, site)) {
            return true;
        }
        EbPopFrame(thread, CALLS_UNWIND, NULL, time);
    }
    return false;
}

static bool
IsNamed(const EbFrame *frame)
{
    return frame->function == 0;
}

/*
 * Whether `frame` stays open when `ending`, which is below it, closes. A named frame does not
 * outlive a function that was left without returning.
 */
static bool
Outlives(const EbFrame *frame, const EbFrame *ending)
{
    return IsNamed(ending) ? !IsNamed(frame) : IsNamed(frame) && frame->host == ending->host;
}

/*
 * Named frames and C functions need not nest: a function may enter a named frame and return, or
 * leave a named frame that was entered before the function was. So when a frame of one kind ends,
 * the frames of the other kind above it are suspended, and then resumed one level lower.
 */
static void
CloseFrame(EbThread *thread, uint32_t depth, const EbHook *hook, uint64_t time)
{
    EbFrame *frames = thread->frames;
    const uint32_t top = thread->depth;
    const EbFrame ending = frames[depth];
    while (thread->depth > depth) {
        const bool isSuspended = Outlives(&frames[thread->depth], &ending);
        EbPopFrame(thread, isSuspended ? CALLS_SUSPEND : CALLS_UNWIND, NULL, time);
    }
    if (hook->kind == EB_SUSPEND_NAMED) {
        EbPopFrame(thread, CALLS_SUSPEND, NULL, time);
    } else {
        EbReturnFromTop(thread, hook, time);
    }
    for (uint32_t i = depth + 1; i <= top; i++) {
        EbFrame frame = frames[i];
        if (!Outlives(&frame, &ending)) {
            continue;
        }
        const EbFrame *below = &frames[thread->depth];
        const bool sharesFrame = IsNamed(&frame) || frame.host != i;
        frame.stack = sharesFrame ? below->stack : frame.stack;
        frame.callSite = sharesFrame ? below->callSite : frame.callSite;
        frame.host = sharesFrame ? below->host : thread->depth + 1;
        frame.level = below->level + (frame.site != 0);
        frames[thread->depth + 1] = frame;
        EbWriteRecord(thread, CALLS_RESUME, frame.site, time, NULL, thread->depth + 1);
    }
}

/*
 * An exit that matches no frame is ignored: its call began before recording, or on another stack.
 */
void
EbExitUnusually(EbThread *thread, const EbHook *hook, uint64_t time)
{
    const uint32_t live = EbDepthAt(thread, hook->stack);
    for (uint32_t depth = live + 1; EbIsTailCall(hook) && depth <= thread->depth; depth++) {
        if (EbIsFrameOf(&thread->frames[depth], hook)) {
            CloseFrame(thread, depth, hook, time);
            return;
        }
    }
    for (uint32_t depth = live; depth > 0; depth--) {
        if (EbIsFrameOf(&thread->frames[depth], hook)) {
            CloseFrame(thread, depth, hook, time);
            return;
        }
    }
}

static void
CloseFramesThatWereLeft(EbThread *thread, const EbHook *hook, uint64_t time)
{
    if (hook->time == 0 && thread->frames[thread->depth].stack < hook->stack) {
        EbUnwindTo(thread, EbDepthAt(thread, hook->stack), time);
    }
}

void
EbEnterNamed(EbThread *thread, const EbHook *hook, uint64_t time)
{
    CloseFramesThatWereLeft(thread, hook, time);
    const EbSite site = EbSiteOfNames((EbNameId)hook->function, thread->frames[thread->depth].name);
    if (site.bits == 0) {
        EbStartLosing(thread);
    } else {
        EbPushFrame(thread, hook, site, true, time);
    }
}

void
EbExitNamed(EbThread *thread, const EbHook *hook, uint64_t time)
{
    CloseFramesThatWereLeft(thread, hook, time);
    for (uint32_t depth = thread->depth; depth > 0; depth--) {
        const EbFrame *frame = &thread->frames[depth];
        if (IsNamed(frame) && (hook->function == 0 || frame->name == hook->function)) {
            CloseFrame(thread, depth, hook, time);
            return;
        }
    }
}
