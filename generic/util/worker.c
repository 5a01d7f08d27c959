#include "util/worker.h"

/* Below this, starting a thread and warming its caches costs what it saves. */
enum { LEAST_INPUT_BYTES = 1 << 20 };

static void
Serve(void *argument)
{
    EbWorker *worker = argument;
    EbMonitorEnter(&worker->monitor);
    while (!worker->isStopping) {
        if (!worker->job) {
            EbMonitorWait(&worker->monitor);
            continue;
        }
        EbMonitorLeave(&worker->monitor);
        worker->job(worker->argument);
        EbMonitorEnter(&worker->monitor);
        worker->job = NULL;
        EbMonitorNotify(&worker->monitor);
    }
    EbMonitorLeave(&worker->monitor);
}

bool
EbWorkerStart(EbWorker *worker, const EbEngine *engine, uint64_t inputBytes)
{
    const bool isForced = engine->threads == EB_THREADS_ALWAYS;
    if (worker->hasTried || engine->threads == EB_THREADS_NEVER ||
        (!isForced && inputBytes < LEAST_INPUT_BYTES)) {
        return worker->hasThread;
    }
    worker->hasTried = true;
    if ((isForced || EbHasSecondCore()) && EbMonitorInit(&worker->monitor)) {
        worker->thread = (EbThread){.run = Serve, .argument = worker};
        worker->hasThread = EbThreadStart(&worker->thread);
        if (!worker->hasThread) {
            EbMonitorDestroy(&worker->monitor);
        }
    }
    return worker->hasThread;
}

void
EbWorkerRun(EbWorker *worker, void (*job)(void *argument), void *argument)
{
    if (!worker->hasThread) {
        job(argument);
        return;
    }
    EbMonitorEnter(&worker->monitor);
    worker->job = job;
    worker->argument = argument;
    EbMonitorLeave(&worker->monitor);
    EbMonitorNotify(&worker->monitor);
}

void
EbWorkerWait(EbWorker *worker)
{
    if (worker->hasThread) {
        EbMonitorEnter(&worker->monitor);
        while (worker->job) {
            EbMonitorWait(&worker->monitor);
        }
        EbMonitorLeave(&worker->monitor);
    }
}

void
EbWorkerReport(EbWorker *worker, uint64_t done, uint64_t total)
{
    if (worker->hasThread) {
        EbMonitorEnter(&worker->monitor);
        worker->done = done;
        worker->total = total;
        EbMonitorLeave(&worker->monitor);
        EbMonitorNotify(&worker->monitor);
    }
}

bool
EbWorkerAwaitReport(EbWorker *worker, uint64_t *done, uint64_t *total)
{
    if (!worker->hasThread) {
        return false;
    }
    EbMonitorEnter(&worker->monitor);
    if (worker->job) {
        EbMonitorWait(&worker->monitor);
    }
    const bool isRunning = worker->job != NULL;
    *done = worker->done;
    *total = worker->total;
    EbMonitorLeave(&worker->monitor);
    return isRunning;
}

void
EbWorkerStop(EbWorker *worker)
{
    if (worker->hasThread) {
        EbWorkerWait(worker);
        EbMonitorEnter(&worker->monitor);
        worker->isStopping = true;
        EbMonitorLeave(&worker->monitor);
        EbMonitorNotify(&worker->monitor);
        EbThreadJoin(&worker->thread);
        EbMonitorDestroy(&worker->monitor);
    }
    *worker = (EbWorker){0};
}
