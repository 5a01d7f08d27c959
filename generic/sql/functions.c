/*
 * The functions that queries get beside SQLite's own, and the collations of values.h.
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

/* The place of a text in a collation. Those that it cannot read come last. */
typedef struct Rank {
    uint64_t major;
    uint64_t minor;
} Rank;

static const Rank unread = {UINT64_MAX, 0};

static Rank
RankOfObject(const EbBase *base, const char *text)
{
    EbObjectKey key;
    return EbParseObject(base, text, &key) ? (Rank){key.part, key.id} : unread;
}

static Rank
RankOfTime(const EbBase *base, const char *text)
{
    (void)base;
    EbTime time;
    return EbParseTime(text, &time) ? (Rank){time >= 0, (uint64_t)time} : unread;
}

static int
Collate(EbSqlQuery *query, Rank (*rankOf)(const EbBase *, const char *), const int lengths[2],
        const void *const texts[2])
{
    const int byBytes =
        memcmp(texts[0], texts[1], (size_t)(lengths[0] < lengths[1] ? lengths[0] : lengths[1]));
    if (byBytes == 0 && lengths[0] == lengths[1]) {
        return 0;
    }
    Rank ranks[2];
    for (size_t i = 0; i < 2; i++) {
        EbBuffer *text = &query->scratch[1];
        EbBufferClear(text);
        EbAppend(text, texts[i], (size_t)lengths[i]);
        query->hasFailed |= !EbBufferText(text);
        ranks[i] = query->hasFailed ? unread : rankOf(query->base, text->bytes);
    }
    if (ranks[0].major != ranks[1].major) {
        return ranks[0].major > ranks[1].major ? 1 : -1;
    }
    if (ranks[0].major != unread.major) {
        return (ranks[0].minor > ranks[1].minor) - (ranks[0].minor < ranks[1].minor);
    }
    return byBytes != 0 ? byBytes : lengths[0] - lengths[1];
}

static int
CompareObjects(void *query, int firstLength, const void *first, int secondLength,
               const void *second)
{
    return Collate(query, RankOfObject, (const int[]){firstLength, secondLength},
                   (const void *const[]){first, second});
}

static int
CompareTimes(void *query, int firstLength, const void *first, int secondLength, const void *second)
{
    return Collate(query, RankOfTime, (const int[]){firstLength, secondLength},
                   (const void *const[]){first, second});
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
    if (status == SQLITE_OK) {
        status = sqlite3_create_collation(query->db, EB_SQL_TIME_COLLATION, SQLITE_UTF8, query,
                                          CompareTimes);
    }
    for (size_t i = 0; status == SQLITE_OK && i < EB_COUNT_OF(functions); i++) {
        status = sqlite3_create_function(query->db, functions[i].name, functions[i].arguments,
                                         SQLITE_UTF8 | SQLITE_DETERMINISTIC, query,
                                         functions[i].call, NULL, NULL);
    }
    return status;
}
