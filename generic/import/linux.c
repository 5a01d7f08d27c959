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
