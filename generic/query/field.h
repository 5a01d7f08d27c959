/*
 * A field: something that can be asked of every event, such as its time or one of its parameters.
 */
#ifndef EB_FIELD_H
#define EB_FIELD_H

#include "store/base.h"

typedef enum EbFieldKind {
    EB_FIELD_NAME, /* the first four depend only on the event's type */
    EB_FIELD_TYPE,
    EB_FIELD_SYMBOL,
    EB_FIELD_CLASS,
    EB_FIELD_CONTEXT,
    EB_FIELD_TIME,
    EB_FIELD_NS,
    EB_FIELD_CPU,
    EB_FIELD_STATE,
    EB_FIELD_INDEX,
    EB_FIELD_SEQ,
    EB_FIELD_PARAMS, /* all the parameters: not one value, so callers must handle it */
    EB_FIELD_OBJECT, /* the last two are read from a parameter */
    EB_FIELD_PARAMETER
} EbFieldKind;

/* Covers only the types that the base had at EbFieldInit. A zeroed field is safe to free. */
typedef struct EbField {
    const EbBase *base;
    EbFieldKind kind;
    uint32_t *parameters; /* by type: the parameter's index, or EB_NONE */
} EbField;

bool EbFieldInit(EbField *field, const EbBase *base, const char *name);
void EbFieldFree(EbField *field);

static inline bool
EbIsTypeField(const EbField *field)
{
    return field->kind <= EB_FIELD_CLASS;
}

/* The field must depend only on the type. */
EbValue EbFieldOfType(const EbField *field, const EbType *type);

/* Whether the field's value is simply the number stored in a column, and if so in which. */
bool EbFieldIsColumn(const EbField *field, EbColumn *column);

EbValue EbFieldAt(const EbField *field, EbRow row);

/* EbFieldAt for up to a block of rows, in ascending order. */
void EbFieldGather(const EbField *field, const EbRow *rows, size_t count, EbValue *values);

/* The set of EB_KIND bits that the field's values have in the flagged types, or for NULL in all. */
unsigned EbFieldKinds(const EbField *field, const bool *types);

#define EB_KIND(kind) (1U << EB_VALUE_##kind)
#define EB_NUMBER_KINDS                                                                    \
    (EB_KIND(UNSIGNED) | EB_KIND(SIGNED) | EB_KIND(REAL) | EB_KIND(TIME) | EB_KIND(BITS) | \
     EB_KIND(OBJECT))

/* Gives an error for `params`, which cannot be compared or grouped by. */
bool EbCheckSingleValued(const EbField *field);

/* A hash key for grouping. Equal values have equal keys. */
uint64_t EbValueKey(const EbValue *value);

#endif
