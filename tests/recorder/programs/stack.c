/*
 * One thread's calls: known counts, recursion, jumps and sudden ends.
 */
#include <setjmp.h>
#include <signal.h>

#include "program.h"

static jmp_buf target;

static int
fib(int n)
{
    return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

static inline __attribute__((always_inline)) void
inlined(void)
{
    leaf();
}

static int
compare(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static APART void
manyArguments(long a, long b, long c, long d, long e, long f, long g, long h)
{
    sink += a + b + c + d + e + f + g + h;
}

static APART void
growingFrame(int size)
{
    volatile char bytes[size];
    bytes[0] = 1;
    inlined();
    manyArguments(sink, sink, sink, sink, sink, sink, sink, bytes[0]);
    inlined();
}

static APART void
counts(void)
{
    int numbers[] = {2, 1};
    printf("%d\n", fib(15));
    for (int i = 1; i <= 10; i++) {
        growingFrame(i * 10000);
    }
    qsort(numbers, 2, sizeof *numbers, compare);
}

static APART void
descend(int depth, void (*atBottom)(void))
{
    if (depth > 1) {
        descend(depth - 1, atBottom);
    } else {
        atBottom();
    }
    sink++;
}

static void
jump(void)
{
    longjmp(target, 1);
}

static APART void
largeFrame(void)
{
    volatile char bytes[2000];
    bytes[0] = 0;
    sink += bytes[0];
}

static APART void
attempt(void)
{
    if (setjmp(target) == 0) {
        descend(3, jump);
    }
    largeFrame();
}

static APART void
jumps(void)
{
    for (int i = 0; i < 1000; i++) {
        attempt();
    }
}

static void
nap(void)
{
    usleep(20000);
}

static void
crash(void)
{
    raise(SIGSEGV);
}

static void
die(void)
{
    abort();
}

static void
beKilled(void)
{
    raise(SIGKILL);
}

static void
quit(void)
{
    exit(7);
}

static APART void
lastCall(void)
{
    sink++;
}

static APART void
closeAll(void)
{
    for (int file = 3; file < 1024; file++) {
        close(file);
    }
}

int
main(int argc, char **argv)
{
    const long count = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
    CASE("counts", counts());
    CASE("jumps", jumps());
    CASE("recursion", descend(5, nap));
    CASE("deep", descend(20000, leaf));
    CASE("leaves", leaves(count); lastCall(); puts("done"));
    CASE("close", leaf(); closeAll(); leaves(count));
    CASE("crash", leaves(count); descend(2, crash));
    CASE("abort", leaves(count); descend(2, die));
    CASE("kill", leaves(count); descend(2, beKilled));
    CASE("exit", descend(2, quit));
    return 0;
}
