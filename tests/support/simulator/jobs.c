/* Cuts each task's history of states into jobs. */

#include "truth.h"

typedef struct {
    const StateChange *release; /* NULL if that was before the log */
    Moment start;
    uint64_t execution;
} Job;

static bool
isWaitForLock(const Kernel *kernel, const StateChange *change)
{
    return change->wait != NONE && kernel->history.waits.items[change->wait].owner != NULL;
}

static void
printJob(const Truth *truth, const Context *task, const Job *job, Moment end)
{
    beginRow(truth);
    printContext(truth, "context", task);
    printTime(truth, "release", job->release->at);
    printTime(truth, "start", job->start);
    printTime(truth, "end", end);
    printNumber(truth, "execution", job->execution);
    printContext(truth, "waker", job->release->cause);
    printTime(truth, "irqEntry", job->release->causeEnteredAt);
    endRow(truth);
}

static void
printJobsOf(const Truth *truth, const Context *task, bool locksEndJobs)
{
    const Kernel *kernel = truth->kernel;
    Job job = {NULL, NONE, 0};
    bool open = (task->states.items[0].state & STATE_WAIT_BITS) == 0;
    for (size_t i = 1; i < task->states.count; i++) {
        const StateChange *before = &task->states.items[i - 1];
        const StateChange *change = &task->states.items[i];
        const bool waiting = (change->state & STATE_WAIT_BITS) != 0;
        const bool running = (change->state & STATE_RUNNING) != 0;
        if ((before->state & STATE_RUNNING) != 0) {
            job.execution += timeOf(kernel, change->at) - timeOf(kernel, before->at);
        }
        if (!open && !waiting) {
            job = (Job){change, NONE, 0};
            open = true;
        }
        if (running && job.start == NONE) {
            job.start = change->at;
        }
        if (open && waiting && !running && (locksEndJobs || !isWaitForLock(kernel, change))) {
            open = false;
            if (job.release != NULL && job.start != NONE) {
                printJob(truth, task, &job, change->at);
            }
        }
    }
}

static void
printJobs(const Truth *truth, bool locksEndJobs)
{
    for (size_t i = 0; i < truth->kernel->contexts.count; i++) {
        const Context *context = truth->kernel->contexts.items[i];
        if (context->kind == KIND_TASK) {
            printJobsOf(truth, context, locksEndJobs);
        }
    }
}

void
printPlainJobs(const Truth *truth)
{
    printJobs(truth, true);
}

void
printJobsAcrossLocks(const Truth *truth)
{
    printJobs(truth, false);
}
