/*
 * What can be learned from the `print fmt` line of an event's format file: a printf format in
 * quotes, and then its arguments as C expressions.
 */
#ifndef EB_PRINTFMT_H
#define EB_PRINTFMT_H

#include "import/bytereader.h"

typedef enum EbPrinted {
    EB_PRINTED_PLAIN,
    EB_PRINTED_AS_STRING, /* %s */
    EB_PRINTED_AS_SYMBOL, /* %ps */
    EB_PRINTED_AS_PLACE   /* %pS, a symbol and an offset */
} EbPrinted;

/* How the field is printed where it is an argument by itself, perhaps with a cast. */
EbPrinted EbHowFieldIsPrinted(EbByteReader printFormat, const char *field);

/* By a bit's position in this kernel's prev_state: its meaning in the bits of import/linux.h. */
typedef struct EbStateTable {
    uint16_t meanings[16];
    bool hasIdle; /* the kernel is 4.14 or later */
} EbStateTable;

/* False if sched_switch's print fmt has no table of letters. */
bool EbReadStateTable(EbByteReader printFormat, EbStateTable *table);

#endif
