/*
 * Signal handlers, which arrive so often that many land in a hook. It prints what it has counted.
 */
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>

#include "program.h"

static volatile sig_atomic_t handled;
static sigjmp_buf target;

static APART void
inHandler(void)
{
    handled++;
}

static void
handler(int number)
{
    (void)number;
    inHandler();
}

static void
jumpingHandler(int number)
{
    (void)number;
    inHandler();
    siglongjmp(target, 1);
}

static UNSEEN void
setTimer(void (*handle)(int), int flags, long microseconds)
{
    const struct sigaction action = {.sa_handler = handle, .sa_flags = flags};
    sigaction(SIGALRM, &action, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, microseconds}, {0, microseconds}}, NULL);
}

static APART void
beInterrupted(void (*handle)(int), int flags)
{
    static volatile long calls;
    if (sigsetjmp(target, 1) == 0) {
        setTimer(handle, flags, 50);
    }
    for (; handled < 1000; calls++) {
        leaf();
    }
    setTimer(SIG_IGN, 0, 0);
    printf("leaf %ld inHandler %d\n", calls, handled);
}

int
main(int argc, char **argv)
{
    /* Above the frames that it interrupts, where a stack's frames would count as left. */
    char other[64 << 10];
    sigaltstack(&(stack_t){.ss_sp = other, .ss_size = sizeof other}, NULL);
    CASE("plain", beInterrupted(handler, 0));
    CASE("otherStack", beInterrupted(handler, SA_ONSTACK));
    CASE("jump", beInterrupted(jumpingHandler, 0));
    return argc != 2;
}
