#include "tcl/linux/counter.h"

#ifdef __linux__
#include <dirent.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define HARDWARE(name) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##name
#define SOFTWARE(name) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##name
#define LOADS(cache, result)                                                             \
    PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_READ << 8 | \
                            PERF_COUNT_HW_CACHE_RESULT_##result << 16

const EbCounterEvent *
EbCounterEvents(void)
{
    static const EbCounterEvent events[] = {
        {"cycles", HARDWARE(CPU_CYCLES), false},
        {"instructions", HARDWARE(INSTRUCTIONS), false},
        {"cache-references", HARDWARE(CACHE_REFERENCES), false},
        {"cache-misses", HARDWARE(CACHE_MISSES), false},
        {"branches", HARDWARE(BRANCH_INSTRUCTIONS), false},
        {"branch-misses", HARDWARE(BRANCH_MISSES), false},
        {"bus-cycles", HARDWARE(BUS_CYCLES), false},
        {"stalled-cycles-frontend", HARDWARE(STALLED_CYCLES_FRONTEND), false},
        {"stalled-cycles-backend", HARDWARE(STALLED_CYCLES_BACKEND), false},
        {"ref-cycles", HARDWARE(REF_CPU_CYCLES), false},
        {"L1-dcache-loads", LOADS(L1D, ACCESS), false},
        {"L1-dcache-load-misses", LOADS(L1D, MISS), false},
        {"L1-icache-load-misses", LOADS(L1I, MISS), false},
        {"LLC-loads", LOADS(LL, ACCESS), false},
        {"LLC-load-misses", LOADS(LL, MISS), false},
        {"dTLB-load-misses", LOADS(DTLB, MISS), false},
        {"iTLB-load-misses", LOADS(ITLB, MISS), false},
        {"cpu-clock", SOFTWARE(CPU_CLOCK), false},
        {"task-clock", SOFTWARE(TASK_CLOCK), false},
        {"page-faults", SOFTWARE(PAGE_FAULTS), false},
        {"minor-faults", SOFTWARE(PAGE_FAULTS_MIN), false},
        {"major-faults", SOFTWARE(PAGE_FAULTS_MAJ), false},
        {"context-switches", SOFTWARE(CONTEXT_SWITCHES), true},
        {"cpu-migrations", SOFTWARE(CPU_MIGRATIONS), true},
        {"alignment-faults", SOFTWARE(ALIGNMENT_FAULTS), false},
        {"emulation-faults", SOFTWARE(EMULATION_FAULTS), false},
        {NULL, 0, 0, false},
    };
    return events;
}

static bool
Fail(EbCounter *counter, int error, const char *reason)
{
    counter->reason = reason;
    errno = error;
    return false;
}

static int
OpenEvent(struct perf_event_attr *attributes, int thread)
{
    return (int)syscall(SYS_perf_event_open, attributes, thread, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

/* A pinned counter is never multiplexed: it counts all the time, or else reading it fails. */
static int
OpenForThread(EbCounter *counter, const EbCounterEvent *event, int thread)
{
    struct perf_event_attr attributes = {.size = sizeof attributes,
                                         .type = event->type,
                                         .config = event->config,
                                         .disabled = 1,
                                         .pinned = 1,
                                         .inherit = 1,
                                         .inherit_thread = 1,
                                         .exclude_kernel = counter->excludesKernel,
                                         .exclude_hv = 1};
    int file = OpenEvent(&attributes, thread);
    /* Before Linux 5.13, new threads cannot be counted without new processes. */
    if (file < 0 && errno == EINVAL) {
        attributes.inherit = attributes.inherit_thread = 0;
        file = OpenEvent(&attributes, thread);
    }
    if (file < 0 && errno == EACCES && !counter->excludesKernel) {
        counter->excludesKernel = true;
        return OpenForThread(counter, event, thread);
    }
    return file;
}

static bool
FailToOpen(EbCounter *counter)
{
    switch (errno) {
    case ENOENT:
    case ENODEV:
    case ENOSYS:
    case EINVAL:
    case EOPNOTSUPP:
        return Fail(counter, EOPNOTSUPP,
                    "this machine has no such counter; a virtual one often has only the software "
                    "events");
    case EACCES:
    case EPERM:
        return Fail(counter, errno,
                    "this user may not count it; see /proc/sys/kernel/perf_event_paranoid");
    default:
        return Fail(counter, errno, NULL);
    }
}

static bool
AddThread(EbCounter *counter, const EbCounterEvent *event, int thread)
{
    if (!EB_RESERVE(counter->engine, &counter->files, 1)) {
        return Fail(counter, ENOMEM, NULL);
    }
    const int file = OpenForThread(counter, event, thread);
    if (file < 0) {
        return errno == ESRCH || FailToOpen(counter);
    }
    counter->files.items[counter->files.count++] = file;
    errno = EACCES;
    return !(counter->excludesKernel && event->isOfKernel) || FailToOpen(counter);
}

bool
EbCounterAllocate(EbCounter *counter, const EbCounterEvent *event, int pid)
{
    char path[64];
    counter->owner = getpid();
    snprintf(path, sizeof path, "/proc/%ld/task", pid != 0 ? pid : counter->owner);
    DIR *threads = opendir(path);
    bool isGood = threads || AddThread(counter, event, pid);
    for (const struct dirent *entry; threads && isGood && (entry = readdir(threads));) {
        const int thread = (int)strtol(entry->d_name, NULL, 10);
        isGood = thread == 0 || AddThread(counter, event, thread);
    }
    const int error = errno;
    if (threads) {
        closedir(threads);
    }
    errno = error;
    return isGood && (counter->files.count > 0 || Fail(counter, ESRCH, NULL));
}

void
EbCounterRelease(const EbCounter *counter)
{
    for (size_t i = 0; i < counter->files.count; i++) {
        close(counter->files.items[i]);
    }
    EbFree(counter->engine, counter->files.items);
}

/* A forked child shares the descriptors, and could stop its parent's counter. */
bool
EbCounterIsOwn(EbCounter *counter)
{
    return counter->owner == getpid() || Fail(counter, EINVAL, "it belongs to another process");
}

static bool
Switch(EbCounter *counter, bool isOn)
{
    for (size_t i = 0; i < counter->files.count; i++) {
        if (ioctl(counter->files.items[i], isOn ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE,
                  0) != 0) {
            return Fail(counter, errno, NULL);
        }
    }
    counter->hasStarted = true;
    counter->isRunning = isOn;
    return true;
}

bool
EbCounterStart(EbCounter *counter)
{
    return EbCounterIsOwn(counter) && Switch(counter, true);
}

bool
EbCounterStop(EbCounter *counter)
{
    return EbCounterIsOwn(counter) &&
           (counter->hasStarted || Fail(counter, EINVAL, "it has not been started")) &&
           Switch(counter, false);
}

bool
EbCounterRead(EbCounter *counter, uint64_t *value)
{
    if (!EbCounterIsOwn(counter)) {
        return false;
    }
    *value = counter->offset;
    for (size_t i = 0; i < counter->files.count; i++) {
        uint64_t count;
        if (read(counter->files.items[i], &count, sizeof count) != sizeof count) {
            return Fail(counter, EINVAL, "the kernel could not schedule it; release some others");
        }
        *value += count;
    }
    return true;
}

bool
EbCounterExchange(EbCounter *counter, uint64_t value, uint64_t *former)
{
    if (!EbCounterIsOwn(counter) ||
        !(!counter->isRunning || Fail(counter, EBUSY, "it is running; stop it first")) ||
        !EbCounterRead(counter, former)) {
        return false;
    }
    counter->offset += value - *former;
    return true;
}
#endif
