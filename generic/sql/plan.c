#include "sql/plan.h"

#include <math.h>

/* A plan has one byte for a column. */
enum { MOST_COLUMNS = 255 - 'A' };

static bool
CheckObject(EbSqlQuery *query, const char *text)
{
    EbObjectKey key;
    return !text || !EbParseObject(query->base, text, &key) || key.part != EB_NONE ||
           EB_SQL_FAIL(query, "in a merge an object's id needs its log, as in '%.200s/%.200s'",
                       query->base->parts.items[0].prefix, text);
}

bool
EbSqlCheckOperand(EbSqlQuery *query, const EbSqlColumn *column, sqlite3_value *value)
{
    if (EbSqlIsObject(column->kind)) {
        return !EbIsMerged(query->base) ||
               CheckObject(query, (const char *)sqlite3_value_text(value));
    }
    if ((!EbSqlIsTime(column->kind) && column->kind != EB_SQL_STATE) ||
        sqlite3_value_numeric_type(value) != SQLITE_TEXT) {
        return true;
    }
    return EB_SQL_FAIL(query, "%s is a number, but is compared with the text '%.200s': write %s",
                       column->name, (const char *)sqlite3_value_text(value),
                       column->kind == EB_SQL_STATE ? "its bits, such as 0x40"
                                                    : "seconds, such as 0.01 or seconds('10ms')");
}

static sqlite3_value *
LiteralOf(sqlite3_index_info *info, int constraint)
{
    sqlite3_value *value = NULL;
    sqlite3_vtab_rhs_value(info, constraint, &value);
    return value;
}

static unsigned
ComparisonOf(unsigned char operation)
{
    switch (operation) {
    case SQLITE_INDEX_CONSTRAINT_EQ:
        return EB_SQL_EQUAL;
    case SQLITE_INDEX_CONSTRAINT_LT:
        return EB_SQL_LESS;
    case SQLITE_INDEX_CONSTRAINT_LE:
        return EB_SQL_LESS | EB_SQL_EQUAL;
    case SQLITE_INDEX_CONSTRAINT_GT:
        return EB_SQL_GREATER;
    case SQLITE_INDEX_CONSTRAINT_GE:
        return EB_SQL_GREATER | EB_SQL_EQUAL;
    default:
        return 0;
    }
}

bool
EbSqlCheckLiterals(EbSqlQuery *query, sqlite3_index_info *info, const EbSqlColumn *columns,
                   size_t count)
{
    for (int i = 0; i < info->nConstraint; i++) {
        const unsigned char operation = info->aConstraint[i].op;
        const size_t number = (size_t)info->aConstraint[i].iColumn;
        if (number >= count) {
            continue;
        }
        if ((operation == SQLITE_INDEX_CONSTRAINT_LIKE ||
             operation == SQLITE_INDEX_CONSTRAINT_GLOB) &&
            columns[number].kind == EB_OBJECT_COLUMN) {
            return EB_SQL_FAIL(query, "%s is an id: to match its label, write label(%s)",
                               columns[number].name, columns[number].name);
        }
        if ((ComparisonOf(operation) || operation == SQLITE_INDEX_CONSTRAINT_NE) &&
            LiteralOf(info, i) && !EbSqlCheckOperand(query, &columns[number], LiteralOf(info, i))) {
            return false;
        }
    }
    return true;
}

EbSqlTerm
EbSqlOffered(const EbSqlQuery *query, sqlite3_index_info *info, int constraint,
             const EbSqlColumn *columns)
{
    const struct sqlite3_index_constraint *offer = &info->aConstraint[constraint];
    const unsigned comparison = ComparisonOf(offer->op);
    if (!offer->usable || !comparison || offer->iColumn < 0 || offer->iColumn >= MOST_COLUMNS) {
        return (EbSqlTerm){0};
    }
    const EbSqlKind kind = columns[offer->iColumn].kind;

    /* SQLite makes an IN of `a = 'x' COLLATE NOCASE OR a = ...`, and forgets the collation. */
    if (EbSqlIsText(kind) && sqlite3_vtab_in(info, constraint, -1) &&
        sqlite3_strlike("%collate%", query->text, 0) == 0) {
        return (EbSqlTerm){0};
    }
    const char *collation = EbSqlIsObject(kind) ? EB_SQL_OBJECT_COLLATION : "BINARY";
    if (EbSqlIsText(kind) &&
        (comparison != EB_SQL_EQUAL ||
         sqlite3_stricmp(sqlite3_vtab_collation(info, constraint), collation) != 0)) {
        return (EbSqlTerm){0};
    }
    return (EbSqlTerm){offer->iColumn, comparison, LiteralOf(info, constraint)};
}

void
EbSqlTake(EbSqlPlan *plan, int constraint, EbSqlTerm term, bool isExact)
{
    if (plan->count < EB_SQL_MOST_TERMS) {
        plan->text[2 * plan->count] = (char)('A' + term.column);
        plan->text[2 * plan->count + 1] = (char)('0' + term.comparison);
        plan->info->aConstraintUsage[constraint].argvIndex = (int)++plan->count;
        plan->info->aConstraintUsage[constraint].omit = isExact;
        sqlite3_vtab_in(plan->info, constraint, term.comparison == EB_SQL_AMONG);
    }
}

void
EbSqlTakeOrder(sqlite3_index_info *info, uint64_t columns)
{
    for (int i = 0; i < info->nOrderBy; i++) {
        const int column = info->aOrderBy[i].iColumn;
        if (column < 0 || column >= 64 || !(columns >> column & 1) ||
            info->aOrderBy[i].desc != info->aOrderBy[0].desc) {
            return;
        }
    }
    if (info->nOrderBy > 0) {
        info->orderByConsumed = true;
        info->idxNum |= EB_SQL_IN_ORDER | (info->aOrderBy[0].desc ? EB_SQL_BACKWARDS : 0);
    }
}

int
EbSqlFinishPlan(const EbSqlPlan *plan, double cost, double rows)
{
    sqlite3_index_info *info = plan->info;

    /* SQLite does not tell small costs apart. */
    info->estimatedCost = 1000 * cost;
    info->estimatedRows = (int64_t)rows + 1;
    info->idxStr = sqlite3_mprintf("%s", plan->text);
    info->needToFreeIdxStr = true;
    return info->idxStr ? SQLITE_OK : SQLITE_NOMEM;
}

static bool
IsLikeNumber(const char *name)
{
    return strspn(name, "0123456789+-. I") > 0 && !name[strspn(name, "0123456789+-. eEInf")];
}

bool
EbSqlMayEqual(const char *name, sqlite3_value *value)
{
    const int type = sqlite3_value_type(value);
    if (type == SQLITE_INTEGER || type == SQLITE_FLOAT) {
        return IsLikeNumber(name);
    }
    const char *text = type == SQLITE_TEXT ? (const char *)sqlite3_value_text(value) : NULL;
    return text && strcmp(name, text) == 0 && strlen(text) == (size_t)sqlite3_value_bytes(value);
}

bool
EbSqlKnowsContextsExactly(const EbBase *base)
{
    for (uint32_t i = 0; i < base->contexts.all.count; i++) {
        if (IsLikeNumber(EbContextOf(base, i)->name)) {
            return false;
        }
    }
    return true;
}

EbRange
EbSqlContextsFor(const EbBase *base, sqlite3_value *value)
{
    if (sqlite3_value_type(value) != SQLITE_TEXT) {
        return (EbRange){0, (uint32_t)base->contexts.all.count};
    }
    const char *name = (const char *)sqlite3_value_text(value);
    const uint32_t context = name ? EbNamesGet(&base->contexts.byName, name) : EB_NONE;
    return context == EB_NONE ? (EbRange){0, 0} : (EbRange){context, 1};
}

static bool
Reaches(EbTime time, double seconds, bool mustExceed)
{
    return mustExceed ? EbSqlSeconds(time) > seconds : EbSqlSeconds(time) >= seconds;
}

/* The least number that reaches the value, or exceeds it. SQLite puts a text after all numbers. */
static int64_t
FirstReaching(sqlite3_value *value, bool isInSeconds, bool mustExceed)
{
    const int type = sqlite3_value_type(value);
    if (type != SQLITE_INTEGER && type != SQLITE_FLOAT) {
        return INT64_MAX;
    }
    const double real = sqlite3_value_double(value);
    EbTime time;
    if (real < 0) {
        return 0;
    }
    if (!isInSeconds) {
        return real >= 0x1p63           ? INT64_MAX
               : type == SQLITE_INTEGER ? sqlite3_value_int64(value) + mustExceed
                                        : (int64_t)real + (mustExceed || floor(real) < real);
    }
    if (!EbSqlTimeOf(real, &time)) {
        return INT64_MAX;
    }
    while (Reaches(time - 1, real, mustExceed)) {
        time--;
    }
    while (!Reaches(time, real, mustExceed)) {
        time++;
    }
    return time;
}

void
EbSqlNarrow(EbSqlRange *range, EbSqlTerm term, bool isInSeconds)
{
    const bool mayEqual = term.comparison & EB_SQL_EQUAL;
    if (sqlite3_value_numeric_type(term.value) == SQLITE_NULL) {
        range->end = 0;
        return;
    }
    if (!(term.comparison & EB_SQL_LESS)) {
        range->first = EbMaxTime(range->first, FirstReaching(term.value, isInSeconds, !mayEqual));
    }
    if (!(term.comparison & EB_SQL_GREATER)) {
        range->end = EbMinTime(range->end, FirstReaching(term.value, isInSeconds, mayEqual));
    }
}
