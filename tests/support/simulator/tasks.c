/* The calls that act on tasks. */

#include "log.h"

enum { STACK_SIZE = 8192, SPAWN_OPTIONS = 4 };

void
taskDelay(Kernel *kernel, uint32_t ticks)
{
    logEvent(kernel, EVENT_TASKDELAY, FIELDS(ticks));
    journalAdd(kernel, ENTRY_BLOCK, kernel->cpu->task);
    logEvent(kernel, EVENT_WINDDELAY, FIELDS(ticks));
    schedulerBlock(kernel, kernel->cpu->task, NULL, ticks);
    schedulerLeaveKernel(kernel);
}

void
taskLock(Kernel *kernel)
{
    logEvent(kernel, EVENT_TASKLOCK, NO_FIELDS);
    kernel->cpu->task->lockCount++;
    noteState(kernel, kernel->cpu->task);
}

void
taskUnlock(Kernel *kernel)
{
    Context *task = kernel->cpu->task;
    task->lockCount--;
    const uint32_t id6 = task->lockCount == 0 ? EVENT_TASKUNLOCK_ZERO : EVENT_TASKUNLOCK_NONZERO;
    logEvent(kernel, kernel->options->os == 5 ? EVENT_TASKUNLOCK : id6, NO_FIELDS);
    noteState(kernel, task);
    if (task->lockCount == 0) {
        schedulerLeaveKernel(kernel);
    }
}

void
taskSuspend(Kernel *kernel, Context *task)
{
    logEvent(kernel, EVENT_TASKSUSPEND, FIELDS(task->id));
    journalAdd(kernel, ENTRY_SUSPEND, task);
    logEvent(kernel, EVENT_WINDSUSPEND, FIELDS(task->id));
    schedulerSetWaitBits(kernel, task, task->waitBits | STATE_SUSPENDED);
    schedulerLeaveKernel(kernel);
}

/* VxWorks starts a new task by resuming it. */
static void
activate(Kernel *kernel, Context *task, EntryKind kind)
{
    logEvent(kernel, EVENT_TASKRESUME, FIELDS(task->id, task->priority));
    journalAdd(kernel, kind, task);
    logEvent(kernel, EVENT_WINDRESUME, FIELDS(task->id));
    schedulerSetWaitBits(kernel, task, task->waitBits & ~(uint32_t)STATE_SUSPENDED);
    schedulerLeaveKernel(kernel);
}

void
taskResume(Kernel *kernel, Context *task)
{
    activate(kernel, task, ENTRY_RESUME);
}

/* Only for a task that takes no mutex, and so has no lent priority to keep. */
void
taskPrioritySet(Kernel *kernel, Context *task, uint32_t priority)
{
    logEvent(kernel, EVENT_TASKPRIORITYSET, FIELDS(task->id, priority, task->priority));
    task->ownPriority = priority;
    schedulerSetPriority(kernel, task, priority);
    schedulerLeaveKernel(kernel);
}

Context *
taskSpawn(Kernel *kernel, Program *program)
{
    Context *task = taskCreate(kernel, program);
    logEvent(kernel, EVENT_TASKSPAWN,
             FIELDS(task->id, task->priority, STACK_SIZE, CODE_ADDRESS, SPAWN_OPTIONS));
    logTaskName(kernel, task);
    noteState(kernel, task);
    notePriority(kernel, task);
    logEvent(kernel, EVENT_WINDSPAWN, FIELDS(task->id, task->priority));
    activate(kernel, task, ENTRY_CREATE);
    return task;
}

void
taskDelete(Kernel *kernel, Context *task)
{
    logEvent(kernel, EVENT_TASKDESTROY, FIELDS(task->id, 0));
    journalAdd(kernel, ENTRY_DELETE, task);
    logEvent(kernel, EVENT_WINDDELETE, FIELDS(task->id));
    schedulerCancelWait(kernel, task, ENDED_BY_DELETION);
    schedulerSetWaitBits(kernel, task, STATE_DEAD);
    /* Where deaths are not logged, a namesake with the same id would pass for the same task. */
    if (kernel->options->level >= LEVEL_STATES) {
        APPEND(kernel->freedTaskIds, task->id);
    }
    schedulerLeaveKernel(kernel);
}
