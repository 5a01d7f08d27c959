/*
 * A library, which is built twice with different names for its functions.
 */
#include "program.h"

#ifndef INNER
#define INNER inner
#endif

static APART void
INNER(const void *address)
{
    sink += address != NULL;
}

void run(void);

void
run(void)
{
    INNER((const void *)INNER);
}
