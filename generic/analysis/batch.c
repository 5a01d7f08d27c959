#include "analysis/batch.h"

#include "util/worker.h"

enum {
    BYTES_PER_EVENT = 8,        /* about, for the worker to judge whether a thread pays */
    POLLS_BETWEEN_REPORTS = 256 /* a millisecond or so */
};

typedef struct Batch {
    EbQuestion *questions;
    size_t count;
    EbWorker worker;
    _Atomic bool isAbandoned; /* the first thread has failed or been cancelled */
    unsigned polls;           /* on the second thread */
} Batch;

static bool
IsForWorker(const Batch *batch, const EbQuestion *question)
{
    return batch->worker.hasThread && question->request.analysis->traits & EB_THREAD_SAFE;
}

/* The second thread must not call the host, and so wakes the first to poll in its place. */
static bool
PassPollOn(void *clientData, uint64_t done, uint64_t total)
{
    Batch *batch = clientData;
    if (batch->polls++ % POLLS_BETWEEN_REPORTS == 0) {
        EbWorkerReport(&batch->worker, done, total);
    }
    return !batch->isAbandoned;
}

static void
AnswerOnWorker(void *argument)
{
    Batch *batch = argument;
    const EbPollHook hook = {PassPollOn, batch};
    EbDivertPolls(&hook);
    for (EbQuestion *next = batch->questions; next < batch->questions + batch->count; next++) {
        if (IsForWorker(batch, next)) {
            EbDivertErrors(&next->error);
            next->isAnswered = EbAnalyze(&next->request, &next->table);
        }
    }
    EbDivertPolls(NULL);
}

static bool
PollWhileWorkerRuns(Batch *batch, const EbEngine *engine)
{
    uint64_t done;
    uint64_t total;
    while (EbWorkerAwaitReport(&batch->worker, &done, &total)) {
        if (!EbPoll(engine, done, total)) {
            return false;
        }
    }
    return true;
}

static bool
HasFailed(const EbQuestion *question)
{
    return !question->isAnswered && question->error.kind != EB_ERROR_UNLOGGED;
}

bool
EbAnalyzeBatch(EbBase *base, EbQuestion *questions, size_t count)
{
    EbEngine *engine = base->engine;
    Batch batch = {.questions = questions, .count = count};
    if (EbWorkerStart(&batch.worker, engine, (uint64_t)EbBaseCount(base) * BYTES_PER_EVENT)) {
        EbWorkerRun(&batch.worker, AnswerOnWorker, &batch);
    }
    bool isGood = true;
    for (EbQuestion *next = questions; isGood && next < questions + count; next++) {
        if (!IsForWorker(&batch, next)) {
            next->isAnswered = EbAnalyze(&next->request, &next->table);
            next->error = engine->error;
            isGood = !HasFailed(next);
        }
    }
    isGood = isGood && PollWhileWorkerRuns(&batch, engine);
    batch.isAbandoned = !isGood;
    EbWorkerStop(&batch.worker);
    for (size_t i = 0; isGood && i < count; i++) {
        if (HasFailed(&questions[i])) {
            engine->error = questions[i].error;
            isGood = false;
        }
    }
    return isGood;
}
