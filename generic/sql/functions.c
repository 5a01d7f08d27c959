/*
 * The functions that queries get beside SQLite's own, and the collation of objects.
 */
#include "sql/values.h"

static void
Answer(sqlite3_context *call, bool isGood, EbValue value)
{
    EbSqlQuery *query = sqlite3_user_data(call);
    if (EbSqlStatus(query, isGood) != SQLITE_OK ||
        EbSqlReturn(query, call, EB_SQL_COMPUTED, &value) != SQLITE_OK) {
        sqlite3_result_error_code(call, SQLITE_ERROR);
    }
}

/* NULL for a NULL, which makes the function's result NULL too. */
static const char *
TextOf(sqlite3_value *argument)
{
    return (const char *)sqlite3_value_text(argument);
}

static void
FreeField(void *data)
{
    EbField *field = data;
    EbEngine *engine = field->base->engine;
    EbFieldFree(field);
    EbFree(engine, field);
}

static EbField *
NewParameterField(EbSqlQuery *query, const char *name)
{
    EbBuffer *full = &query->scratch[0];
    EbBufferClear(full);
    EbAppendString(full, "params.");
    EbAppendString(full, name);
    EbField *field = EbBufferText(full) ? EbAllocate(query->base->engine, 1, sizeof *field) : NULL;
    if (field && !EbFieldInit(field, query->base, full->bytes)) {
        FreeField(field);
        return NULL;
    }
    return field;
}

static void
Param(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    EbSqlQuery *query = sqlite3_user_data(call);
    const int type = sqlite3_value_numeric_type(arguments[0]);
    const int64_t seq = sqlite3_value_int64(arguments[0]);
    if (type == SQLITE_NULL || !TextOf(arguments[1])) {
        return;
    }
    if (type != SQLITE_INTEGER || seq < 0 || seq >= EbBaseCount(query->base)) {
        Answer(call,
               EB_SQL_FAIL(query, "param takes an event's seq and a name, but got the seq %.200s",
                           TextOf(arguments[0])),
               (EbValue){0});
        return;
    }
    EbField *known = sqlite3_get_auxdata(call, 1);
    EbField *field = known ? known : NewParameterField(query, TextOf(arguments[1]));
    Answer(call, field != NULL, field ? EbFieldAt(field, (EbRow)seq) : (EbValue){0});
    if (field && !known) {
        sqlite3_set_auxdata(call, 1, field, FreeField);
    }
}

static void
AnswerWithTime(sqlite3_context *call, sqlite3_value *argument, EbValueKind kind)
{
    const EbSqlQuery *query = sqlite3_user_data(call);
    const int type = sqlite3_value_type(argument);
    EbValue time = {.kind = kind};
    if (type != SQLITE_NULL) {
        const bool isGood =
            (type == SQLITE_INTEGER || type == SQLITE_FLOAT
                 ? EbSqlTimeOf(sqlite3_value_double(argument), &time.integer)
                 : TextOf(argument) && EbParseTime(TextOf(argument), &time.integer)) ||
            EB_SQL_FAIL(query, "expected a time, such as 0.25 or '15ms', but got \"%.200s\"",
                        TextOf(argument));
        Answer(call, isGood, time);
    }
}

static void
Seconds(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    AnswerWithTime(call, arguments[0], EB_VALUE_TIME);
}

static void
Nanoseconds(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    AnswerWithTime(call, arguments[0], EB_VALUE_SIGNED);
}

static void
Signed(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    const char *text =
        sqlite3_value_type(arguments[0]) == SQLITE_TEXT ? TextOf(arguments[0]) : NULL;
    uint64_t bits;
    if (text && EbParseUnsigned(text, strlen(text), &bits)) {
        sqlite3_result_int64(call, (int64_t)bits);
    } else {
        sqlite3_result_value(call, arguments[0]);
    }
}

static void
Label(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    const EbSqlQuery *query = sqlite3_user_data(call);
    const char *text = TextOf(arguments[0]);
    EbObjectKey key;
    if (text && EbParseObject(query->base, text, &key) && key.part != EB_NONE) {
        sqlite3_result_text(call, EbObjectLabel(query->base, key), -1, SQLITE_TRANSIENT);
    }
}

/* A text that names no object gives false. */
static bool
ParseOperand(EbSqlQuery *query, const void *bytes, int length, EbObjectKey *key)
{
    EbBuffer *text = &query->scratch[1];
    EbBufferClear(text);
    EbAppend(text, bytes, (size_t)length);
    query->hasFailed |= !EbBufferText(text);
    return !query->hasFailed && EbParseObject(query->base, text->bytes, key);
}

/* By log and then by id. All other texts follow. */
static int
CompareObjects(void *query, int firstLength, const void *first, int secondLength,
               const void *second)
{
    const int byBytes =
        memcmp(first, second, (size_t)(firstLength < secondLength ? firstLength : secondLength));
    if (byBytes == 0 && firstLength == secondLength) {
        return 0;
    }
    EbObjectKey a;
    EbObjectKey b;
    const bool isFirstKnown = ParseOperand(query, first, firstLength, &a);
    const bool isSecondKnown = ParseOperand(query, second, secondLength, &b);
    if (isFirstKnown && isSecondKnown) {
        return a.part != b.part ? (a.part > b.part ? 1 : -1) : (a.id > b.id) - (a.id < b.id);
    }
    return isFirstKnown != isSecondKnown ? isSecondKnown - isFirstKnown
           : byBytes != 0                ? byBytes
                                         : firstLength - secondLength;
}

int
EbSqlAddFunctions(EbSqlQuery *query)
{
    static const struct {
        const char *name;
        int arguments;
        void (*call)(sqlite3_context *, int, sqlite3_value **);
    } functions[] = {{"param", 2, Param},
                     {"seconds", 1, Seconds},
                     {"nanoseconds", 1, Nanoseconds},
                     {"signed", 1, Signed},
                     {"label", 1, Label}};
    int status = sqlite3_create_collation(query->db, EB_SQL_OBJECT_COLLATION, SQLITE_UTF8, query,
                                          CompareObjects);
    for (size_t i = 0; status == SQLITE_OK && i < EB_COUNT_OF(functions); i++) {
        status = sqlite3_create_function(query->db, functions[i].name, functions[i].arguments,
                                         SQLITE_UTF8 | SQLITE_DETERMINISTIC, query,
                                         functions[i].call, NULL, NULL);
    }
    return status;
}
