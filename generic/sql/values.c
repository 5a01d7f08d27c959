#include "sql/values.h"

#include <math.h>
#include <stdlib.h>

const char *
EbSqlKindName(EbSqlKind kind)
{
    static const char *const own[] = {"state", "id", "value"};
    return kind < EB_COLUMN_KINDS ? ebColumnKindNames[kind] : own[kind - EB_COLUMN_KINDS];
}

const char *
EbSqlAffinity(EbSqlKind kind)
{
    return EbSqlIsText(kind)                                ? "TEXT"
           : EbSqlIsTime(kind) || kind == EB_PERCENT_COLUMN ? "REAL"
           : kind == EB_NUMBER_COLUMN                       ? "NUMERIC"
                                                            : "INTEGER";
}

EbSqlKind
EbSqlKindOfType(const char *declaredType)
{
    for (EbSqlKind kind = 0; declaredType && kind < EB_SQL_COMPUTED; kind++) {
        const size_t length = strlen(EbSqlKindName(kind));
        if (strncmp(declaredType, EbSqlKindName(kind), length) == 0 &&
            declaredType[length] == ' ') {
            return kind;
        }
    }
    return EB_SQL_COMPUTED;
}

bool
EbSqlTimeOf(double seconds, EbTime *time)
{
    const EbTime mostSeconds = INT64_MAX / EB_SECOND;
    if (!(fabs(seconds) < (double)mostSeconds)) {
        return false;
    }
    const EbTime whole = (EbTime)seconds;
    *time = whole * EB_SECOND + llround((seconds - (double)whole) * (double)EB_SECOND);
    return true;
}

static EbValue
TextOf(EbSqlQuery *query, const EbValue *value)
{
    EbBuffer *text = &query->scratch[0];
    EbBufferClear(text);
    EbAppendValue(text, value);
    query->hasFailed |= !EbBufferText(text);
    return EbTextValue(text->failed ? "" : text->bytes);
}

/* A float is taken as it is shown, so that 0.1 equals 0.1. SQLite would make NaN a NULL. */
static EbValue
PlainReal(EbSqlQuery *query, const EbValue *value)
{
    if (isnan(value->real)) {
        return TextOf(query, value);
    }
    return EbRealValue(value->encoding.size == sizeof(float)
                           ? strtod((const char *)TextOf(query, value).bytes, NULL)
                           : value->real);
}

EbValue
EbSqlPlainValue(EbSqlQuery *query, EbSqlKind kind, const EbValue *value)
{
    if (value->kind == EB_VALUE_EMPTY) {
        return *value;
    }
    if (kind == EB_CONTEXT_COLUMN && value->kind == EB_VALUE_UNSIGNED) {
        return EbTextValue(EbContextOf(query->base, (uint32_t)value->natural)->name);
    }
    if (EbSqlIsObject(kind) && value->kind == EB_VALUE_BITS) {
        return TextOf(query, &(EbValue){.kind = EB_VALUE_UNSIGNED, .natural = value->natural});
    }
    if (EbSqlIsText(kind) || value->kind >= EB_VALUE_TEXT) {
        return TextOf(query, value);
    }
    if (value->kind == EB_VALUE_TIME) {
        return EbRealValue(EbSqlSeconds(value->integer));
    }
    if (value->kind == EB_VALUE_REAL) {
        return PlainReal(query, value);
    }
    if (value->kind != EB_VALUE_SIGNED && value->natural > INT64_MAX) {
        query->hasHugeNumber = true;
        return TextOf(query, &(EbValue){.kind = EB_VALUE_BITS, .natural = value->natural});
    }
    return EbSignedValue(value->integer);
}

int
EbSqlReturn(EbSqlQuery *query, sqlite3_context *result, EbSqlKind kind, const EbValue *value)
{
    const EbValue plain = EbSqlPlainValue(query, kind, value);
    if (plain.kind == EB_VALUE_SIGNED) {
        sqlite3_result_int64(result, plain.integer);
    } else if (plain.kind == EB_VALUE_REAL) {
        sqlite3_result_double(result, plain.real);
    } else if (plain.kind == EB_VALUE_TEXT) {
        sqlite3_result_text(result, (const char *)plain.bytes, -1, SQLITE_TRANSIENT);
    }
    return EbSqlStatus(query, !query->hasFailed);
}

static bool
IsDigit(char character)
{
    return character >= '0' && character <= '9';
}

/* A task may well be called 10ms, and the bytes 0012 and 12e4 are no numbers. */
static EbValue
ParseBound(const EbBase *base, const char *text)
{
    const char *digits = text + (*text == '-');
    const bool isNegative = digits > text;
    uint64_t number;
    if (!IsDigit(digits[*digits == '.']) || (digits[0] == '0' && IsDigit(digits[1]))) {
        return EbTextValue(text);
    }
    const bool isInteger = EbParseUnsigned(digits, strlen(digits), &number);
    if (isInteger && (!isNegative || number <= (uint64_t)INT64_MAX + 1)) {
        return isNegative ? EbSignedValue((int64_t)(0 - number)) : EbUnsignedValue(number);
    }
    if (!digits[strspn(digits, "0123456789abcdef")] ||
        EbNamesGet(&base->contexts.byName, text) != EB_NONE ||
        EbNamesGet(&base->labels.byText, text) != EB_NONE) {
        return EbTextValue(text);
    }
    char *end;
    const double real = strtod(text, &end);
    EbTime time;
    return !*end && !strpbrk(text, "xX") ? EbRealValue(real)
           : EbParseTime(text, &time)    ? EbTimeValue(time)
                                         : EbTextValue(text);
}

bool
EbSqlBind(EbSqlQuery *query, size_t parameter, const char *text)
{
    EbValue value = ParseBound(query->base, text);
    if (value.kind != EB_VALUE_TEXT) {
        value = EbSqlPlainValue(query, EB_SQL_COMPUTED, &value);
    }
    sqlite3_stmt *statement = query->statement;
    const int place = (int)parameter + 1;
    return EbSqlCheck(query, value.kind == EB_VALUE_SIGNED
                                 ? sqlite3_bind_int64(statement, place, value.integer)
                             : value.kind == EB_VALUE_REAL
                                 ? sqlite3_bind_double(statement, place, value.real)
                                 : sqlite3_bind_text(statement, place, (const char *)value.bytes,
                                                     -1, SQLITE_TRANSIENT));
}

static EbValue
ShownText(const EbSqlQuery *query, EbSqlKind kind, const char *text)
{
    EbObjectKey key;
    uint64_t number;
    if (kind == EB_OBJECT_COLUMN && EbParseObject(query->base, text, &key) && key.part != EB_NONE) {
        const char *label = EbObjectLabel(query->base, key);
        return label ? EbTextValue(label) : EbShownObject(query->base, key);
    }
    return kind < EB_COLUMN_KINDS && !EbSqlIsText(kind) &&
                   EbParseUnsigned(text, strlen(text), &number)
               ? EbUnsignedValue(number)
               : EbTextValue(text);
}

/* A UNION has the kinds of one of its parts, so a cell need not be what its kind says. */
EbValue
EbSqlCell(EbSqlQuery *query, size_t column)
{
    const EbSqlKind kind = query->columns.items[column].kind;
    sqlite3_value *cell = sqlite3_column_value(query->statement, (int)column);
    const int type = sqlite3_value_type(cell);
    if (type == SQLITE_INTEGER) {
        const int64_t integer = sqlite3_value_int64(cell);
        return (EbValue){.kind =
                             kind == EB_SQL_STATE && integer >= 0 ? EB_VALUE_BITS : EB_VALUE_SIGNED,
                         .integer = integer};
    }
    if (type == SQLITE_FLOAT) {
        const double real = sqlite3_value_double(cell);
        EbTime time;
        return EbSqlIsTime(kind) && EbSqlTimeOf(real, &time) && EbSqlSeconds(time) == real
                   ? EbTimeValue(time)
                   : EbRealValue(real);
    }
    const uint8_t *bytes = type == SQLITE_NULL ? NULL : sqlite3_value_text(cell);
    if (!bytes) {
        EbSqlCheck(query, sqlite3_errcode(query->db));
        return (EbValue){.kind = EB_VALUE_EMPTY};
    }
    const size_t length = (size_t)sqlite3_value_bytes(cell);
    return type == SQLITE_BLOB || memchr(bytes, 0, length)
               ? (EbValue){.kind = EB_VALUE_BYTES, .bytes = bytes, .length = length}
               : ShownText(query, kind, (const char *)bytes);
}
