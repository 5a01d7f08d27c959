/*
 * Causes a known number of page faults.
 */
#include <sys/mman.h>

#include "program.h"

static APART void
touch(size_t pages)
{
    const size_t size = pages * (size_t)getpagesize();
    volatile char *bytes = mmap(NULL, size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise((void *)bytes, size, MADV_NOHUGEPAGE);
    for (size_t at = 0; at < size; at += (size_t)getpagesize()) {
        bytes[at] = 1;
    }
}

static APART void
outer(void)
{
    touch(1000);
    touch(2000);
    leaves(100);
}

int
main(void)
{
    outer();
    return 0;
}
