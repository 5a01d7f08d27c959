/*
 * One test of a -where filter: a field, an operator and an operand.
 *
 * Numbers are compared as numbers, exactly, and all else as the text that users see. An event that
 * lacks the field passes only the test "== {}".
 */
#ifndef EB_CONDITION_H
#define EB_CONDITION_H

#include "query/field.h"

typedef struct EbCondition {
    EbField field;
    unsigned passingOrders; /* bits: 1 less, 2 equal, 4 greater, 8 unordered; 0 for & and glob */
    bool isGlob;
    char *text;
    EbValue number; /* the operand as a number, or empty */
    uint32_t part;  /* in a merge, the log whose object the operand names; else EB_NONE */
    EbBuffer shown;
} EbCondition;

/* On failure there is nothing to free. */
bool EbConditionInit(EbCondition *condition, const EbBase *base, const char *field,
                     const char *comparison, const char *operand);
void EbConditionFree(EbCondition *condition);

/* If memory runs out, `shown.failed` is set. */
bool EbConditionHolds(EbCondition *condition, const EbValue *value);

/* Compacts `rows`, at most a block, to the rows that pass. Returns how many are left. */
size_t EbConditionSift(EbCondition *condition, EbRow *rows, size_t count);

#endif
