/*
 * A second thread that does one job at a time beside the caller: as a rule it fills one batch while
 * the caller uses the batch before. Without a thread the caller does each job itself, so the same
 * code serves for one core.
 *
 *     EbWorkerStart(&worker, engine, inputSize);
 *     while (there is more) {
 *         EbWorkerRun(&worker, Decode, next);
 *         Apply(ready);
 *         EbWorkerWait(&worker);
 *         swap ready and next;
 *     }
 *     EbWorkerStop(&worker);
 *
 * A job must not call the host. It may allocate and fail only after EbDivertErrors, and poll only
 * after EbDivertPolls. Handing a job over takes tens of microseconds, so a job should take some
 * hundreds.
 */
#ifndef EB_WORKER_H
#define EB_WORKER_H

#include "util/engine.h"
#include "util/platform.h"

/* All zeros is a worker with no thread. It must not move while it has one. */
typedef struct EbWorker {
    bool hasThread;
    bool hasTried;
    void (*job)(void *argument); /* NULL while there is none */
    void *argument;
    bool isStopping;
    uint64_t done; /* as the job last reported */
    uint64_t total;
    EbMonitor monitor;
    EbThread thread;
} EbWorker;

/*
 * Gives the worker a thread, if the input is large enough and there is a second core, and says
 * whether it has one. It may be called again as an input of unknown size grows.
 */
bool EbWorkerStart(EbWorker *worker, const EbEngine *engine, uint64_t inputBytes);

/* Until EbWorkerWait, the caller must leave alone whatever the job writes. */
void EbWorkerRun(EbWorker *worker, void (*job)(void *argument), void *argument);
void EbWorkerWait(EbWorker *worker);

/*
 * For a long job, whose progress the caller must pass to the host. The job reports now and then.
 * EbWorkerAwaitReport sleeps until the next report, and returns false once the job has ended.
 */
void EbWorkerReport(EbWorker *worker, uint64_t done, uint64_t total);
bool EbWorkerAwaitReport(EbWorker *worker, uint64_t *done, uint64_t *total);

/* Waits for the job, if there is one, and ends the thread. */
void EbWorkerStop(EbWorker *worker);

#endif
