#include "query/field.h"

#include "index/objects.h"

static EbFieldKind
KindOf(const char *name)
{
    static const char *const names[] = {"name", "type",   "symbol", "class", "context",
                                        "time", "ns",     "cpu",    "state", "index",
                                        "seq",  "params", "object"};
    EbFieldKind kind = 0;
    while (kind < EB_FIELD_PARAMETER && strcmp(name, names[kind]) != 0) {
        kind++;
    }
    return kind;
}

bool
EbFieldInit(EbField *field, const EbBase *base, const char *name)
{
    static const char prefix[] = "params.";
    *field = (EbField){.base = base, .kind = KindOf(name)};
    if (field->kind < EB_FIELD_OBJECT) {
        return true;
    }
    if (strncmp(name, prefix, strlen(prefix)) == 0) {
        name += strlen(prefix);
    }
    if (field->kind == EB_FIELD_PARAMETER && !EbBaseKnows(base, EB_PARAMETER_NAMES, name)) {
        return false;
    }
    field->parameters = EbAllocate(base->engine, base->types.count, sizeof *field->parameters);
    for (size_t i = 0; field->parameters && i < base->types.count; i++) {
        const EbType *type = base->types.items[i];
        field->parameters[i] =
            field->kind == EB_FIELD_OBJECT ? type->objectParameter : EbFindParameter(type, name);
    }
    return field->parameters != NULL;
}

void
EbFieldFree(EbField *field)
{
    if (field->parameters) {
        EbFree(field->base->engine, field->parameters);
        field->parameters = NULL;
    }
}

EbValue
EbFieldOfType(const EbField *field, const EbType *type)
{
    if (field->kind == EB_FIELD_TYPE) {
        return EbUnsignedValue(type->id);
    }
    return EbTextValue(field->kind == EB_FIELD_NAME     ? type->name
                       : field->kind == EB_FIELD_SYMBOL ? type->symbol
                                                        : type->className);
}

/* The column that a field's value is derived from. A parameter needs the locator as well. */
static EbColumn
ColumnOf(EbFieldKind kind)
{
    switch (kind) {
    case EB_FIELD_TIME:
    case EB_FIELD_NS:
        return EB_COLUMN_TIME;
    case EB_FIELD_CONTEXT:
    case EB_FIELD_INDEX:
        return EB_COLUMN_CONTEXT;
    case EB_FIELD_CPU:
        return EB_COLUMN_CPU;
    case EB_FIELD_STATE:
        return EB_COLUMN_STATE;
    default:
        return EB_COLUMN_TYPE;
    }
}

bool
EbFieldIsColumn(const EbField *field, EbColumn *column)
{
    *column = ColumnOf(field->kind);
    return field->kind >= EB_FIELD_TIME && field->kind <= EB_FIELD_STATE;
}

static EbValueKind
NumberKindOf(EbFieldKind kind)
{
    return kind == EB_FIELD_TIME    ? EB_VALUE_TIME
           : kind == EB_FIELD_STATE ? EB_VALUE_BITS
                                    : EB_VALUE_UNSIGNED;
}

static inline EbValue
ParameterOf(const EbField *field, uint64_t type, uint64_t locator)
{
    const uint32_t index = field->parameters[type];
    if (index == EB_NONE) {
        return (EbValue){.kind = EB_VALUE_EMPTY};
    }
    return EbParameterValue(field->base->types.items[type], locator, index);
}

/* In a merge, the field `object` includes the prefix of the object's log. */
static inline bool
IsQualified(const EbField *field)
{
    return field->kind == EB_FIELD_OBJECT && EbIsMerged(field->base);
}

static void
Qualify(const EbBase *base, uint64_t type, EbValue *value)
{
    if (EbIsInteger(value)) {
        *value = EbObjectValue(base, (EbObjectKey){value->natural, EbPartOfType(base, type)});
    }
}

static inline EbValue
ValueOf(const EbField *field, EbRow row, uint64_t cell)
{
    const EbBase *base = field->base;
    if (EbIsTypeField(field)) {
        return EbFieldOfType(field, base->types.items[cell]);
    }
    if (field->kind == EB_FIELD_CONTEXT) {
        return EbTextValue(EbContextOf(base, (uint32_t)cell)->name);
    }
    if (field->kind == EB_FIELD_INDEX) {
        return EbUnsignedValue(EbRowListSeek(&EbContextOf(base, (uint32_t)cell)->rows, row));
    }
    return (EbValue){.kind = NumberKindOf(field->kind),
                     .natural = field->kind == EB_FIELD_SEQ ? row : cell};
}

EbValue
EbFieldAt(const EbField *field, EbRow row)
{
    const EbColumns *columns = &field->base->columns;
    const uint64_t cell = EbColumnAt(columns, ColumnOf(field->kind), row);
    if (!field->parameters) {
        return ValueOf(field, row, cell);
    }
    EbValue value = ParameterOf(field, cell, EbColumnAt(columns, EB_COLUMN_LOCATOR, row));
    if (IsQualified(field)) {
        Qualify(field->base, cell, &value);
    }
    return value;
}

void
EbFieldGather(const EbField *field, const EbRow *rows, size_t count, EbValue *values)
{
    const EbField copy = *field;
    uint64_t cells[EB_BLOCK_ROWS];
    EbColumnsGather(&copy.base->columns, ColumnOf(copy.kind), rows, count, cells);
    if (!copy.parameters) {
        for (size_t i = 0; i < count; i++) {
            values[i] = ValueOf(&copy, rows[i], cells[i]);
        }
        return;
    }
    uint64_t locators[EB_BLOCK_ROWS];
    EbColumnsGather(&copy.base->columns, EB_COLUMN_LOCATOR, rows, count, locators);
    for (size_t i = 0; i < count; i++) {
        values[i] = ParameterOf(&copy, cells[i], locators[i]);
    }
    for (size_t i = 0; IsQualified(&copy) && i < count; i++) {
        Qualify(copy.base, cells[i], &values[i]);
    }
}

unsigned
EbFieldKinds(const EbField *field, const bool *types)
{
    if (!field->parameters) {
        const bool isText = field->kind <= EB_FIELD_CONTEXT && field->kind != EB_FIELD_TYPE;
        return isText ? EB_KIND(TEXT) : 1U << NumberKindOf(field->kind);
    }
    unsigned kinds = 0;
    for (size_t i = 0; i < field->base->types.count; i++) {
        if (field->parameters[i] != EB_NONE && (!types || types[i])) {
            kinds |=
                1U << field->base->types.items[i]->parameters[field->parameters[i]].encoding.kind;
        }
    }
    return kinds;
}

bool
EbCheckSingleValued(const EbField *field)
{
    return field->kind != EB_FIELD_PARAMS ||
           EB_FAIL(field->base->engine, EB_ERROR_VALUE, "field", NULL,
                   "\"params\" is a dict, and cannot be used here: name one parameter");
}

uint64_t
EbValueKey(const EbValue *value)
{
    if (value->kind == EB_VALUE_EMPTY) {
        return EbHashBytes("", 0);
    }
    if (value->kind == EB_VALUE_OBJECT) {
        const uint64_t both[] = {value->natural, (uintptr_t)value->prefix};
        return EbHashBytes(both, sizeof both);
    }
    /* Reals and negative integers have the same bits as unrelated unsigned numbers. */
    if (value->kind == EB_VALUE_REAL || (value->kind == EB_VALUE_SIGNED && value->integer < 0)) {
        return EbHashBytes(&value->natural, sizeof value->natural) + value->kind;
    }
    return (1U << value->kind & EB_NUMBER_KINDS) ? value->natural
                                                 : EbHashBytes(value->bytes, value->length);
}
