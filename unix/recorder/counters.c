#include "counters.h"

#include <errno.h>
#include <linux/perf_event.h>

/* The program may have closed the descriptor, and a read would then take the program's data. */
static bool
IsStillOpen(const EbCounters *counters, uint32_t i)
{
    uint64_t id = 0;
    return syscall(SYS_ioctl, counters->files[i], PERF_EVENT_IOC_ID, &id) == 0 &&
           id == counters->ids[i];
}

bool
EbOpenCounters(EbCounters *counters)
{
    for (uint32_t i = 0; i < ebRecording.counterCount; i++) {
        const EbCallsCounter *counter = &ebRecording.header->counters[i];
        /* A pinned group counts all of the time, or else fails to be read. */
        const struct perf_event_attr event = {.size = sizeof event,
                                              .type = counter->type,
                                              .config = counter->config,
                                              .read_format = PERF_FORMAT_GROUP,
                                              .disabled = i == 0,
                                              .pinned = i == 0,
                                              .exclude_kernel = counter->excludesKernel != 0,
                                              .exclude_hv = 1};
        const int leader = i == 0 ? -1 : counters->files[0];
        const long file = syscall(SYS_perf_event_open, &event, 0, -1, leader, PERF_FLAG_FD_CLOEXEC);
        if (file < 0) {
            return false;
        }
        counters->files[i] = EbMoveAside((int)file);
        syscall(SYS_ioctl, counters->files[i], PERF_EVENT_IOC_ID, &counters->ids[i]);
        counters->count++;
    }
    return counters->count == 0 ||
           (syscall(SYS_ioctl, counters->files[0], PERF_EVENT_IOC_ENABLE, 0L) == 0 &&
            EbReadCounters(counters));
}

void
EbCloseCounters(EbCounters *counters)
{
    for (; counters->count > 0; counters->count--) {
        if (IsStillOpen(counters, counters->count - 1)) {
            EbCloseFile(counters->files[counters->count - 1]);
        }
    }
}

bool
EbReadCounters(EbCounters *counters)
{
    const int error = errno;
    const size_t size = (1 + counters->count) * sizeof(uint64_t);
    const bool isRead = IsStillOpen(counters, 0) && syscall(SYS_read, counters->files[0],
                                                            &counters->latest, size) == (long)size;
    errno = error;
    return isRead;
}
