#include "import/linux.h"

#include "store/context.h"
#include "util/text.h"

enum {
    /* Bits of prev_state. The first four mean the same in every version. */
    UNINTERRUPTIBLE = 0x02,
    SLEEPING = 0x01 | UNINTERRUPTIBLE,
    STOPPED = 0x0c,
    EXITED = 0x30,

    DEAD_OR_WAITING = 0xc0, /* which of the two depends on the version */
    NO_LOAD = 0x400         /* with UNINTERRUPTIBLE, a kernel thread that has nothing to do */
};

uint32_t
EbLinuxStateOfLetters(const uint8_t *letters, size_t length)
{
    static const char order[] = "SDTtXZPI+";
    uint32_t state = 0;
    for (size_t i = 0; i < length; i++) {
        const char *letter =
            letters[i] ? strchr(order, letters[i] == 'x' ? 'X' : letters[i]) : NULL;
        state |= letter ? 1U << (letter - order) : 0;
    }

    /* Before 4.14, an idle kernel thread was D|N. trace-cmd prints I as W. */
    const bool isIdle =
        memchr(letters, 'N', length) || (state == 0 && memchr(letters, 'W', length));
    return isIdle ? EB_LINUX_IDLE : state;
}

bool
EbIsLinuxSoftirqThread(const char *name)
{
    return EbGlobMatches("ktimers*/*", name) || EbGlobMatches("ksoftirqd/*", name);
}

static bool
StartsWith(const uint8_t *text, size_t length, const char *start)
{
    return length >= strlen(start) && memcmp(text, start, strlen(start)) == 0;
}

/* An idle kernel thread and a preempted task get the same bit. Only these threads idle so. */
uint32_t
EbUnshiftLinuxState(uint32_t state, const uint8_t *taskName, size_t length)
{
    const bool mayIdle =
        StartsWith(taskName, length, "kworker/") || StartsWith(taskName, length, "rcu");
    return state < EB_LINUX_PREEMPTED || (state == EB_LINUX_PREEMPTED && mayIdle)
               ? state >> 1
               : EB_LINUX_PREEMPTED;
}

bool
EbIsOldLinux(const char *os)
{
    return EbGlobMatches("Linux 3.[0-8].*", os);
}

uint32_t
EbWaitsOfLinuxState(uint64_t state, bool isOldLinux, bool isDying)
{
    /* A preempted task has 0, or a single bit above all of its version's state bits. */
    if (state % 256 == 0 && (state != 512 || isOldLinux)) {
        return 0;
    }
    if (state & SLEEPING) {
        return EB_PENDED;
    }
    if (state & STOPPED) {
        return EB_STOPPED;
    }
    return state & EXITED || (state & DEAD_OR_WAITING && isDying) ? EB_DEAD : EB_PENDED;
}

bool
EbIsLinuxStateMidJob(uint64_t state)
{
    return (state & (UNINTERRUPTIBLE | NO_LOAD)) == UNINTERRUPTIBLE;
}

bool
EbIsLinuxStateIdle(uint64_t state)
{
    return state == EB_LINUX_IDLE || state == (UNINTERRUPTIBLE | NO_LOAD);
}
