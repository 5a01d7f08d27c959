/*
 * The tables NAME and NAME_list of each analysis, with its options as hidden columns.
 *
 * Options change an analysis's columns, but a table is declared before its options are seen. So the
 * columns that any option could add are declared too, and are hidden. If the query's options turn
 * out to call for other columns than were shown, it is compiled again.
 */
#include <stdio.h>

#include "sql/results.h"

static const char listSuffix[] = "_list";

typedef struct Options {
    const EbOptionSpec *specs[EB_SQL_MOST_OPTIONS];
    size_t count;
} Options;

static EbSqlShape *
ShapeOf(const EbSqlResults *results)
{
    const size_t length = strcspn(results->name, "_");
    EbSqlShape *shape = results->table.query->shapes.items;
    while (strncmp(shape->analysis->name, results->name, length) != 0 ||
           shape->analysis->name[length] || shape->isList != (results->name[length] != '\0')) {
        shape++;
    }
    return shape;
}

static void
AddOwnOptions(Options *options, const EbAnalysis *analysis, bool isRequired)
{
    for (const EbOptionSpec *spec = analysis->options; spec && spec->name; spec++) {
        if (spec->isRequired == isRequired) {
            options->specs[options->count++] = spec;
        }
    }
}

/* In the order of the table's arguments. */
static Options
OptionsOf(const EbAnalysis *analysis)
{
    static const char *const groupings[] = {"process", "name", NULL};
    static const EbOptionSpec common[] = {
        {.name = "-context", .kind = EB_OPTION_TEXT},
        {.name = "-from", .kind = EB_OPTION_DURATION},
        {.name = "-to", .kind = EB_OPTION_DURATION},
        {.name = "-group", .kind = EB_OPTION_CHOICE, .choices = groupings},
    };
    Options options = {0};
    AddOwnOptions(&options, analysis, true);
    options.specs[options.count++] = &common[0];
    AddOwnOptions(&options, analysis, false);
    for (size_t i = 1; i < EB_COUNT_OF(common); i++) {
        options.specs[options.count++] = &common[i];
    }
    return options;
}

/* A value that gives all the columns that the option can, or NULL if it adds none. */
static const char *
SampleOf(const EbOptionSpec *spec)
{
    switch (spec->kind) {
    case EB_OPTION_FLAG:
    case EB_OPTION_COUNT:
    case EB_OPTION_DURATION:
        return "1";
    case EB_OPTION_CHOICE:
        return spec->choices[0];
    case EB_OPTION_TEXT:
        return strcmp(spec->name, "-context") == 0 ? NULL : "main";
    case EB_OPTION_FIELD:
        return "seq";
    case EB_OPTION_CONTEXTS:
        return "* * * * * * * * * * * * * * * *";
    default:
        return NULL;
    }
}

static EbTable *
Ask(const EbSqlResults *results, const char *const *values, bool wantsRows)
{
    const EbSqlShape *shape = ShapeOf(results);
    const Options options = OptionsOf(shape->analysis);
    const char *words[2 * EB_SQL_MOST_OPTIONS + 3] = {shape->analysis->name};
    size_t count = 1;
    for (size_t i = 0; i < options.count; i++) {
        const EbOptionSpec *spec = options.specs[i];
        if (values[i] && spec->kind != EB_OPTION_FLAG) {
            words[count++] = spec->name;
            words[count++] = values[i];
        } else if (values[i] && strcmp(values[i], "1") == 0) {
            words[count++] = spec->name;
        } else if (values[i] && strcmp(values[i], "0") != 0) {
            EbSetError(results->table.query->base->engine, EB_ERROR_VALUE, "sql", NULL,
                       "%s must be 0 or 1, but is \"%.200s\"", spec->name + 1, values[i]);
            return NULL;
        }
    }
    if (shape->isList) {
        words[count++] = "-list";
    }
    if (!wantsRows) {
        words[count++] = "-describe";
    }
    EbSqlHost *host = results->table.query->host;
    return host->analyze(host, words, count);
}

/* An analysis speaks of its options as a script gives them. */
static void
AdviseOnOptions(const EbSqlResults *results)
{
    EbError *error = &results->table.query->base->engine->error;
    if (error->kind != EB_ERROR_VALUE || !strstr(error->message, " -")) {
        return;
    }
    size_t length = strlen(error->message);
    for (size_t i = 0; i < results->optionCount; i++) {
        snprintf(error->message + length, sizeof error->message - length, "%s%s%s%s%s",
                 i == 0 ? "; in SQL, the options are " : ", ", i == 0 ? results->name : "",
                 i == 0 ? "(" : "", results->columns.items[results->shown + i].name,
                 i + 1 == results->optionCount ? ")" : "");
        length += strlen(error->message + length);
    }
}

static EbTable *
Produce(const EbSqlResults *results, const char *const *values)
{
    EbTable *table = Ask(results, values, true);
    if (!table) {
        AdviseOnOptions(results);
    }
    return table;
}

static void
Release(const EbSqlResults *results, EbTable *table)
{
    results->table.query->host->release(table);
}

/* Adds the columns that these options give. Bad options give none, and fail when they are run. */
static bool
Gather(const EbSqlResults *results, const char *const *values, EbTable *all)
{
    EbTable *table = Ask(results, values, false);
    if (!table) {
        return all->arena.engine->error.kind != EB_ERROR_MEMORY;
    }
    bool isGood = true;
    for (size_t i = 0; isGood && i < table->columns.count; i++) {
        EbTableColumn column = table->columns.items[i];
        isGood = EbFindColumn(all, column.name) < all->columns.count ||
                 ((column.name = EbArenaString(&all->arena, column.name, strlen(column.name))) &&
                  EB_PUSH(all->arena.engine, &all->columns, column));
    }
    Release(results, table);
    return isGood;
}

/* These get an underscore in every table: they are SQL's own words, or some table's columns. */
static bool
IsReserved(const char *name)
{
    static const char *const names[] = {"context", "end",   "from",  "group",
                                        "key",     "order", "start", "to"};
    for (size_t i = 0; i < EB_COUNT_OF(names); i++) {
        if (strcmp(name, names[i]) == 0) {
            return true;
        }
    }
    return false;
}

static bool
AddOption(EbSqlResults *results, const EbOptionSpec *spec, const EbTable *possible)
{
    const char *word = spec->name + 1;
    const bool isTaken = IsReserved(word) || EbFindColumn(possible, word) < possible->columns.count;
    char name[64];
    snprintf(name, sizeof name, "%s%s", word, isTaken ? "_" : "");
    const bool isCount = spec->kind == EB_OPTION_COUNT || spec->kind == EB_OPTION_FLAG;
    const EbSqlColumn column = {EbArenaString(results->texts, name, strlen(name)),
                                spec->kind == EB_OPTION_DURATION ? EB_DURATION_COLUMN
                                : isCount                        ? EB_COUNT_COLUMN
                                                                 : EB_TEXT_COLUMN};
    results->optionCount++;
    return column.name && EB_PUSH(results->table.query->base->engine, &results->columns, column);
}

static bool
Describe(EbSqlResults *results)
{
    EbSqlQuery *query = results->table.query;
    const EbSqlShape *shape = ShapeOf(results);
    const Options options = OptionsOf(shape->analysis);
    const char *values[EB_SQL_MOST_OPTIONS] = {0};
    query->hasAnalyses = true;
    EbTable *usual = Ask(results, values, false);
    if (!usual) {
        return false;
    }
    EbTable possible = {.arena.engine = query->base->engine};
    bool isGood = Gather(results, values, &possible);
    for (size_t i = 0; isGood && i < options.count; i++) {
        isGood = !(values[i] = SampleOf(options.specs[i])) || Gather(results, values, &possible);
        values[i] = NULL;
    }
    const bool isKnown = query->pass == EB_SQL_WANTED && shape->wanted.columns.count > 0;
    isGood = isGood && EbSqlAddColumns(results, isKnown                          ? &shape->wanted
                                                : query->pass == EB_SQL_POSSIBLE ? &possible
                                                                                 : usual);
    results->shown = results->columns.count;
    for (size_t i = 0; isGood && i < options.count; i++) {
        isGood = AddOption(results, options.specs[i], &possible);
    }
    isGood = isGood && EbSqlAddColumns(results, &possible);
    EbTableFree(&possible);
    Release(results, usual);
    return isGood;
}

/* How many stages a variable has is not known, so their columns stay hidden. */
static bool
Foresee(EbSqlResults *results, const char *const *given)
{
    EbSqlQuery *query = results->table.query;
    if (query->pass == EB_SQL_WANTED) {
        return true;
    }
    EbSqlShape *shape = ShapeOf(results);
    const Options options = OptionsOf(shape->analysis);
    const char *values[EB_SQL_MOST_OPTIONS] = {0};
    for (size_t i = 0; i < options.count; i++) {
        const EbOptionSpec *spec = options.specs[i];
        const bool isOfWindow = strcmp(spec->name, "-from") == 0 || strcmp(spec->name, "-to") == 0;
        values[i] = !given[i] || *given[i]                           ? given[i]
                    : isOfWindow || spec->kind == EB_OPTION_CONTEXTS ? NULL
                                                                     : SampleOf(spec);
    }
    const EbTable *wanted = &shape->wanted;
    if (!Gather(results, values, &shape->wanted)) {
        return false;
    }
    query->hasOtherShape |= wanted->columns.count != results->shown;
    for (size_t i = 0; !query->hasOtherShape && i < results->shown; i++) {
        query->hasOtherShape = EbFindColumn(wanted, results->columns.items[i].name) != i;
    }
    return true;
}

static bool
MakeShapes(EbSqlQuery *query)
{
    EbEngine *engine = query->base->engine;
    for (size_t i = query->shapes.count; ebAnalyses[i / 2]; i++) {
        const EbSqlShape shape = {ebAnalyses[i / 2], i % 2 == 1, {.arena.engine = engine}};
        if (!EB_PUSH(engine, &query->shapes, shape)) {
            return false;
        }
    }
    return true;
}

int
EbSqlAddAnalyses(EbSqlQuery *query)
{
    static const EbSqlProducer producer = {Describe, Foresee, Produce, Release};
    int status = EbSqlStatus(query, MakeShapes(query));
    for (size_t i = 0; status == SQLITE_OK && i < query->shapes.count; i++) {
        const EbSqlShape *shape = &query->shapes.items[i];
        char name[64];
        snprintf(name, sizeof name, "%s%s", shape->analysis->name, shape->isList ? listSuffix : "");
        status = EbSqlAddResults(query, name, &producer);
    }
    return status;
}
