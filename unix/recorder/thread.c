#include "thread.h"

#include <string.h>
#include <sys/prctl.h>

enum {
    FIRST_FRAMES = 64,
    LONGEST_RECORD = 1 + CALLS_ARGUMENTS + CALLS_MAX_COUNTERS /* in words */
};

EB_THREAD_LOCAL EbThread *ebThread;

/* Outlives the EbThread, as the thread's other destructors may make calls after EndThread. */
typedef struct Identity {
    uint32_t pid;
    uint32_t number;
    uint32_t chunkCount;
    uint64_t time;
    uint64_t counts[CALLS_MAX_COUNTERS];
} Identity;

static EB_THREAD_LOCAL Identity identity;

static pthread_key_t threadKey;

static void
NameChunk(EbCallsChunk *chunk)
{
    if (chunk) {
        syscall(SYS_prctl, PR_GET_NAME, chunk->threadName);
    }
}

static void
EndThread(void *unused)
{
    (void)unused;
    EbCloseAllFrames();
    EbPause pause;
    EbBeginPause(&pause);
    EbThread *thread = ebThread;
    ebThread = NULL;
    identity.time = thread->time;
    memcpy(identity.counts, thread->counters.latest.values, sizeof identity.counts);
    NameChunk(thread->chunk);
    EbReleaseChunk(thread->chunk);
    EbCloseCounters(&thread->counters);
    EbUnmapMemory(thread->frames, thread->frameCapacity * sizeof *thread->frames);
    EbUnmapMemory(thread, sizeof *thread);
    EbEndPause(&pause);
}

/* The other threads run on until the process is gone, and so their calls stay open. */
__attribute__((destructor)) static void
EndProcess(void)
{
    if (ebThread) {
        EbCloseAllFrames();
        NameChunk(ebThread->chunk);
    }
}

static void
CreateKey(void)
{
    pthread_key_create(&threadKey, EndThread);
}

/*
 * Starts before the program can clear its environment, or use up the pthread keys that need no
 * malloc.
 */
__attribute__((constructor)) static void
StartProcess(void)
{
    EbCurrentThread();
}

static EbThread *
CreateThread(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    EbThread *thread = EbMapMemory(sizeof *thread);
    EbFrame *frames = thread ? EbMapMemory(FIRST_FRAMES * sizeof *frames) : NULL;
    if (!frames) {
        EbUnmapMemory(thread, sizeof *thread);
        EbNoteLoss(CALLS_LOST_TO_MEMORY);
        EB_ADD(&ebRecording.header->lostEvents, 1);
        return NULL;
    }
    frames[0].stack = UINTPTR_MAX;
    thread->frames = frames;
    thread->frameCapacity = FIRST_FRAMES;
    pthread_once(&once, CreateKey);
    pthread_setspecific(threadKey, thread);
    return thread;
}

/* A forked child keeps the stack, but the chunk and the counters are its parent's. */
static void
JoinProcess(EbThread *thread, uint64_t now)
{
    thread->pid = (uint32_t)syscall(SYS_getpid);
    EB_STORE(&ebRecording.process->pid, thread->pid);
    if (identity.pid != thread->pid) {
        memset(&identity, 0, sizeof identity);
        identity.pid = thread->pid;
    }
    EbUnmapChunk(thread->chunk);
    thread->chunk = NULL;
    thread->cursor = thread->limit = NULL;
    thread->bytesWritten = 0;
    thread->putOffCount = 0;
    thread->time = now > identity.time ? now : identity.time;
    EbCloseCounters(&thread->counters);
}

EbThread *
EbStartThread(void)
{
    if (!EbIsRecording()) {
        return NULL;
    }
    const uint64_t now = EbMonotonicTime();
    EbPause pause;
    EbBeginPause(&pause);
    /* A signal handler may have got here first. */
    EbThread *thread = ebThread ? ebThread : CreateThread();
    if (thread && (thread->pid == 0 || thread->pid != ebRecording.process->pid)) {
        JoinProcess(thread, now);
    }
    ebThread = thread;
    EbEndPause(&pause);
    return thread;
}

void
EbStartLosing(EbThread *thread)
{
    EbCallsHeader *header = ebRecording.header;
    thread->isLosing = true;
    thread->limit = NULL;
    EB_ADD(&header->lostEvents, 1);
    for (uint64_t known = 0; (known == 0 || known > thread->time) &&
                             !EB_SWAP_IF(&header->lostFrom, known, thread->time);) {
        known = EB_LOAD(&header->lostFrom);
    }
}

bool
EbGrowFrames(EbThread *thread)
{
    EbPause pause;
    EbBeginPause(&pause);
    const size_t size = thread->frameCapacity * sizeof *thread->frames;
    EbFrame *frames =
        thread->frameCapacity < INT32_MAX ? EbRemapMemory(thread->frames, size, 2 * size) : NULL;
    if (frames) {
        thread->frames = frames;
        thread->frameCapacity *= 2;
    } else {
        EbNoteLoss(CALLS_LOST_TO_MEMORY);
        EbStartLosing(thread);
    }
    EbEndPause(&pause);
    return frames;
}

/*
 * Lists the open calls at a chunk's start, so that the chunk can be read without earlier chunks.
 * The list takes at most half of the chunk, and the innermost calls have priority.
 */
static void
RestateOpenCalls(EbThread *thread)
{
    const uint32_t words = EbCallsWordCount(CALLS_STILL_OPEN, thread->counters.count);
    const uint32_t room = (uint32_t)(thread->limit - thread->cursor) / 2 / words;
    const uint32_t level = thread->frames[thread->depth].level;
    thread->nextTime = thread->time;
    thread->nextDepth = thread->depth;
    for (uint32_t i = 1; i <= thread->depth; i++) {
        const EbFrame *frame = &thread->frames[i];
        if (frame->site != 0 && level - frame->level < room) {
            EbPutRecord(thread, CALLS_STILL_OPEN, frame->site, NULL);
        }
    }
}

/* Chunks grow as a thread writes more, so that a short-lived thread takes only a page. */
static EbCallsChunk *
NextChunk(const EbThread *thread)
{
    if (ebRecording.header->ringSlots > 0) {
        return EbClaimRingSlot();
    }
    const uint64_t restated = (uint64_t)thread->depth * (1 + thread->counters.count) * 8;
    const uint64_t wanted = thread->bytesWritten > 0 ? thread->bytesWritten / 4 : 3 * restated;
    const uint64_t size = (wanted / CALLS_PAGE + 1) * CALLS_PAGE;
    return EbAppendChunk(size < CALLS_MAX_CHUNK ? size : CALLS_MAX_CHUNK);
}

static bool
StartChunk(EbThread *thread)
{
    EbReleaseChunk(thread->chunk);
    EbCallsChunk *chunk = NextChunk(thread);
    thread->chunk = chunk;
    thread->cursor = NULL;
    if (!chunk) {
        return false;
    }
    if (identity.number == 0) {
        identity.number = EB_ADD(&ebRecording.header->threadCount, 1);
    }
    chunk->thread = identity.number;
    chunk->sequence = identity.chunkCount++;
    chunk->pid = thread->pid;
    chunk->tid = (uint32_t)syscall(SYS_gettid);
    chunk->time = thread->time;
    chunk->space = ebRecording.space;
    NameChunk(chunk);
    thread->cursor = (uint64_t *)(chunk + 1);
    thread->limit = (uint64_t *)((char *)chunk + chunk->size) - LONGEST_RECORD - 1;
    thread->bytesWritten += chunk->size;
    if (chunk->sequence == 0 || ebRecording.header->ringSlots > 0) {
        RestateOpenCalls(thread);
    }
    EB_STORE(&chunk->kind, CALLS_RECORDS);
    return true;
}

static bool
CountersHold(bool isRead, EbThread *thread)
{
    if (!isRead) {
        EbNoteLoss(CALLS_LOST_TO_COUNTERS);
    }
    for (uint32_t i = 0; i < thread->counters.count; i++) {
        thread->counters.latest.values[i] += identity.counts[i];
    }
    return isRead;
}

static EB_COLD bool
MoveOn(EbThread *thread)
{
    EbPause pause;
    EbBeginPause(&pause);
    const bool isReady = (thread->counters.count == ebRecording.counterCount ||
                          CountersHold(EbOpenCounters(&thread->counters), thread)) &&
                         StartChunk(thread);
    EbEndPause(&pause);
    return isReady;
}

bool
EbPrepareRecord(EbThread *thread, uint64_t time)
{
    if (thread->isLosing || (thread->cursor >= thread->limit && !MoveOn(thread)) ||
        (thread->counters.count > 0 && !CountersHold(EbReadCounters(&thread->counters), thread))) {
        EbStartLosing(thread);
        return false;
    }
    if (time - thread->time > CALLS_MAX_DELAY) {
        thread->nextTime = time;
        thread->nextDepth = thread->depth;
        EB_STORE(thread->cursor, CALLS_DELAY | (time - thread->time) << CALLS_KIND_BITS);
        EB_IN_ORDER();
        EbCommitRecord(thread, 1);
    }
    return true;
}

void
EbRepairRecord(EbThread *thread)
{
    if (!thread->cursor) {
        return;
    }
    if (*thread->cursor != 0) {
        EbCommitRecord(thread,
                       EbCallsWordCount(EbCallsKindOf(*thread->cursor), thread->counters.count));
        return;
    }
    const uint64_t *end = (const uint64_t *)((char *)thread->chunk + thread->chunk->size);
    for (size_t i = 0; i < LONGEST_RECORD && thread->cursor + i < end; i++) {
        EB_STORE(thread->cursor + i, 0);
    }
}
