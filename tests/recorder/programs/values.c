/*
 * Arguments and results in every kind of register. It prints what the functions return.
 */
#include <errno.h>
#include <stdarg.h>

#include "program.h"

#ifdef __clang__
#define KEPT APART
#else
#define KEPT __attribute__((noipa))
#endif

typedef struct Pair {
    long first, second;
} Pair;

#ifdef __AVX__
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

typedef double Vector __attribute__((vector_size(VECTOR_BYTES)));

static long table[8];

static KEPT long
six(long a, long b, long c, long d, long e, long f)
{
    return a + 10 * b + 100 * c + 1000 * d + 10000 * e + 100000 * f;
}

static KEPT double
reals(double a, double b, double c, double d, double e, double f, double g, double h)
{
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h;
}

static KEPT double
variadic(int count, ...)
{
    va_list list;
    va_start(list, count);
    const double value = va_arg(list, double);
    va_end(list);
    return value * count;
}

static KEPT Pair
pair(long first)
{
    errno = EDOM;
    return (Pair){first, -first};
}

static KEPT long double
extended(long double value)
{
    return value / 4;
}

static KEPT Vector
vector(Vector value)
{
    return value + value;
}

static KEPT long
tail(long a)
{
    return six(a, 2, 3, 4, 5, 6);
}

static KEPT long
point(const void *address)
{
    return address != NULL;
}

int
main(void)
{
    const size_t last = VECTOR_BYTES / sizeof(double) - 1;
    Vector value = {0};
    value[last] = 21;
    const Pair two = pair(9);
    printf("%d %ld %ld", errno == EDOM, two.first, two.second);
    printf(" %ld", six(1, 2, 3, 4, 5, 6));
    printf(" %g %g", reals(1, 2, 3, 4, 5, 6, 7, 8), variadic(3, 1.5));
    printf(" %Lg %g", extended(10), vector(value)[last]);
    printf(" %ld\n", tail(7));
    point(table);
    point(&table[3]);
    point((const void *)six);
    point(stdout);
    point((const void *)0x1234);
    return 0;
}
