/*
 * What the recorder keeps for a thread: the stack of its open calls, and the chunk that it writes.
 */
#ifndef EB_RECORDER_THREAD_H
#define EB_RECORDER_THREAD_H

#include "clock.h"
#include "counters.h"
#include "names.h"
#include "util/engine.h"

typedef enum EbHookKind {
    EB_NO_HOOK,
    EB_ENTER,  /* from -finstrument-functions */
    EB_EXIT,   /* likewise */
    EB_FENTRY, /* from -mfentry */
    EB_RETURN, /* from -minstrument-return */
    EB_ENTER_NAMED,
    EB_RESUME_NAMED,
    EB_EXIT_NAMED,
    EB_SUSPEND_NAMED,
    EB_JUMP
} EbHookKind;

/* The arguments of one call of a hook. */
typedef struct EbHook {
    EbHookKind kind;
    uintptr_t function;     /* an address, or an EbNameId */
    uintptr_t hookSite;     /* where the hook returns to */
    uintptr_t callSite;     /* where the function returns to */
    uintptr_t stack;        /* the function's stack pointer, or the one after a jump */
    const uint64_t *values; /* the arguments or the result, or NULL */
    uint64_t time;          /* when a deferred hook was called; else 0 */
} EbHook;

/* Pass a copy to out-of-line functions, so that the fast path can keep the hook in registers. */
#define EB_COPY_OF(hook) ((const EbHook[]){*(hook)})

typedef struct EbPutOff {
    EbHook hook;
    uint64_t values[CALLS_ARGUMENTS];
} EbPutOff;

/* An open call. Inlined and named frames take `stack` and `callSite` from the frame below. */
typedef struct EbFrame {
    uintptr_t function; /* 0 for a named frame */
    uintptr_t hookSite;
    uintptr_t callSite;
    uintptr_t stack;
    EbNameId name;
    uint32_t site;  /* 0 if the call is not recorded */
    uint32_t level; /* the number of recorded calls, up to this one */
    uint32_t host;  /* the depth of the function whose machine frame this shares, or its own */
} EbFrame;

enum { EB_MAX_PUT_OFF = 4096 };

typedef struct EbThread {
    uintptr_t busyAt; /* the stack address of the hook that is running, or 0 */
    uint32_t pid;
    uint32_t putOffCount;
    uint64_t *cursor;
    uint64_t *limit; /* past which the longest record might not fit */
    uint64_t time;   /* of the latest record */
    uint64_t nextTime;
    uint32_t depth; /* frames[0] is below all calls */
    uint32_t nextDepth;
    EbFrame *frames;
    uint32_t frameCapacity;
    bool isLosing; /* nothing more can be recorded, and is only counted */
    EbClock clock;
    EbCallsChunk *chunk;
    uint64_t bytesWritten;
    EbCounters counters;
    EbPutOff putOff[EB_MAX_PUT_OFF]; /* hooks that signal handlers called; see hooks.c */
} EbThread;

extern EB_THREAD_LOCAL EbThread *ebThread;

/* thread.c */

/* Starts the thread's part of the recording, also in a forked child. NULL if there is none. */
EbThread *EbStartThread(void);

/* Stops recording the thread. Its further events are only counted as lost. */
void EbStartLosing(EbThread *thread);

bool EbGrowFrames(EbThread *thread);

/* Makes room for a record at this time. On failure, calls EbStartLosing. */
bool EbPrepareRecord(EbThread *thread, uint64_t time);

/* Finishes or undoes the record of a hook that a signal handler has jumped out of. */
void EbRepairRecord(EbThread *thread);

/* hooks.c */

/* Closes the calls of a thread that is ending. */
void EbCloseAllFrames(void);

/* `stack` is the caller's stack pointer. An exit with the name 0 leaves the innermost frame. */
void EbNamedHook(EbHookKind kind, EbNameId name, uintptr_t stack);

/* Called before a longjmp, with the stack pointer that the jump will restore. */
void EbJumpHook(uintptr_t stack);

/* The stack pointer of the function that called this one. */
#define EB_CALLERS_STACK() ((uintptr_t)__builtin_dwarf_cfa())

/* NULL if the hook is to do nothing. */
EB_ALWAYS_INLINE EbThread *
EbCurrentThread(void)
{
    EbThread *thread = ebThread;
    if (EB_RARELY(ebIsPaused)) {
        return NULL;
    }
    return EB_RARELY(!thread || thread->pid != ebRecording.process->pid) ? EbStartThread() : thread;
}

/* EbRepairRecord may repeat this, which is harmless until the cursor has moved. */
EB_ALWAYS_INLINE void
EbCommitRecord(EbThread *thread, uint32_t words)
{
    thread->time = thread->nextTime;
    thread->depth = thread->nextDepth;
    EB_IN_ORDER();
    thread->cursor += words;
}

/* The head is stored last, so that a record is in the file whole or not at all. */
EB_ALWAYS_INLINE void
EbPutRecord(EbThread *thread, EbCallsRecordKind kind, uint32_t site, const uint64_t *values)
{
    volatile uint64_t *word = thread->cursor + 1;
    for (uint32_t i = 0; values && i < EbCallsValueCount(kind); i++) {
        *word++ = values[i];
    }
    for (uint32_t i = 0; EB_RARELY(i < thread->counters.count); i++) {
        *word++ = thread->counters.latest.values[i];
    }
    EB_STORE(thread->cursor, EbCallsHead(kind, site, thread->nextTime - thread->time));
    EB_IN_ORDER();
    EbCommitRecord(thread, (uint32_t)(word - thread->cursor));
}

/* Records an entry or an exit, and with that moves the top of the stack to `depth`. */
EB_ALWAYS_INLINE void
EbWriteRecord(EbThread *thread, EbCallsRecordKind kind, uint32_t site, uint64_t time,
              const uint64_t *values, uint32_t depth)
{
    time = time > thread->time ? time : thread->time;
    const bool isPlain = thread->cursor < thread->limit && time - thread->time <= CALLS_MAX_DELAY &&
                         thread->counters.count == 0;
    if (site == 0 || (EB_RARELY(!isPlain) && !EbPrepareRecord(thread, time))) {
        EB_STORE(&thread->depth, depth);
        return;
    }
    thread->nextTime = time;
    thread->nextDepth = depth;
    EbPutRecord(thread, kind, site, values);
}

#endif
