/*
 * Makes the time stamp counter misbehave, by trapping the instruction that reads it. The kernel's
 * own clock still gets the truth. It prints how long `measured` took by that clock, inside and out.
 */
#include <signal.h>
#include <stdint.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <time.h>
#include <ucontext.h>

#include "program.h"

#ifdef __x86_64__
static uint64_t (*distort)(uint64_t ticks);
static volatile int isHalfway;

static UNSEEN uint64_t
standStill(uint64_t ticks)
{
    return isHalfway ? 12345 : ticks;
}

static UNSEEN uint64_t
stepBack(uint64_t ticks)
{
    return isHalfway ? ticks - 3000000000 : ticks;
}

static UNSEEN uint64_t
leapAhead(uint64_t ticks)
{
    return isHalfway ? ticks + 3000000000 : ticks;
}

static UNSEEN void
emulate(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    const int isRdtscp = ((const uint8_t *)registers[REG_RIP])[1] == 0x01;
    prctl(PR_SET_TSC, PR_TSC_ENABLE);
    uint64_t ticks = __builtin_ia32_rdtsc();
    prctl(PR_SET_TSC, PR_TSC_SIGSEGV);
    if ((uint64_t)registers[REG_RIP] - getauxval(AT_SYSINFO_EHDR) > 0x4000) {
        ticks = distort(ticks);
    }
    registers[REG_RAX] = (uint32_t)ticks;
    registers[REG_RDX] = (greg_t)(ticks >> 32);
    registers[REG_RIP] += isRdtscp ? 3 : 2;
}

static UNSEEN long
now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

static APART long
measured(void)
{
    const long start = now();
    while (now() - start < 40000000) {
        isHalfway = now() - start > 20000000;
        leaf();
    }
    return now() - start;
}

int
main(int argc, char **argv)
{
    CASE("still", distort = standStill);
    CASE("back", distort = stepBack);
    CASE("ahead", distort = leapAhead);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = emulate, .sa_flags = SA_SIGINFO}, NULL);
    if (distort && prctl(PR_SET_TSC, PR_TSC_SIGSEGV) != 0) {
        return 1;
    }
    const long start = now();
    const long inside = measured();
    printf("%ld %ld\n", inside, now() - start);
    return argc != 2;
}
#endif
