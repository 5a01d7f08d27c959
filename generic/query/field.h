/*
 * A field: something that can be asked of every event, such as its time or one of its parameters.
 */
#ifndef EB_FIELD_H
#define EB_FIELD_H

#include "store/base.h"

typedef enum EbFieldKind {
    EB_FIELD_NAME, /* these four follow from the type alone */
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
    EB_FIELD_PARAMS, /* has no one value, and so is for each user of fields to deal with */
    EB_FIELD_OBJECT, /* these two are parameters */
    EB_FIELD_PARAMETER
} EbFieldKind;

/* It knows the types that the base had when it was made. All zeros may be freed. */
typedef struct EbField {
    const EbBase *base;
    EbFieldKind kind;
    uint32_t *parameters; /* by type: the index, or EB_NONE */
} EbField;

bool EbFieldInit(EbField *field, const EbBase *base, const char *name);
void EbFieldFree(EbField *field);

static inline bool
EbIsOfType(const EbField *field)
{
    return field->kind <= EB_FIELD_CLASS;
}

/* Of a field that follows from the type. */
EbValue EbFieldOfType(const EbField *field, const EbType *type);

/* Says whether the field is a column's number as it is, and which column's. */
bool EbFieldIsColumn(const EbField *field, EbColumn *column);

EbValue EbFieldAt(const EbField *field, EbRow row);

/* The same for up to a block of rows, which ascend. */
void EbFieldGather(const EbField *field, const EbRow *rows, size_t count, EbValue *values);

/* The bit 1 << kind for each kind of value that the field has in any of the types. */
unsigned EbFieldKinds(const EbField *field, const bool *types);

#define EB_KIND(kind) (1U << EB_VALUE_##kind)
#define EB_NUMBER_KINDS                                                                    \
    (EB_KIND(UNSIGNED) | EB_KIND(SIGNED) | EB_KIND(REAL) | EB_KIND(TIME) | EB_KIND(BITS) | \
     EB_KIND(OBJECT))

/* Gives an error for `params`, which cannot be compared or grouped by. */
bool EbCheckSingleValued(const EbField *field);

/* A number that stands for a value, as a key. Equal values have equal keys. */
uint64_t EbValueKey(const EbValue *value);

#endif
