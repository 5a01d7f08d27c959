/*
 * The small tables that describe a log: `contexts`, `objects` and `gaps`.
 */
#include "sql/results.h"

static bool
PutContexts(const EbSqlQuery *query, EbTable *table)
{
    const EbBase *base = query->base;
    uint32_t *order = EbContextsInOrder(&base->contexts);
    if (!order) {
        return false;
    }
    for (size_t i = 0; i < base->contexts.all.count; i++) {
        const EbContext *context = EbContextOf(base, order[i]);
        if (!query->scope || EbPassesContext(query->scope, order[i])) {
            EbPutContext(table, order[i]);
            EbPut(table, EbTextValue(EbContextKindName(context->kind)));
            EbPutIf(table, context->hasId, EbUnsignedValue(context->id));
            EbPutIf(table, context->process != 0, EbUnsignedValue(context->process));
            EbPutIf(table, context->priority != EB_NO_PRIORITY,
                    EbSignedValue(EbShownPriority(context)));
            EbPutCount(table, EbRowListCount(&context->rows));
        }
    }
    EbFree(base->engine, order);
    return true;
}

static bool
PutObjects(const EbSqlQuery *query, EbTable *table)
{
    const EbObjects *objects = EbIndexObjects(query->base);
    for (size_t i = 0; objects && i < objects->all.count; i++) {
        const EbObject *object = &objects->all.items[i];
        const char *label = EbObjectLabel(query->base, object->key);
        EbPut(table, EbObjectValue(query->base, object->key));
        EbPut(table, EbTextValue(object->kind));
        EbPutIf(table, label != NULL, EbTextValue(label ? label : ""));
        EbPutCount(table, EbRowListCount(&object->rows));
    }
    return objects != NULL;
}

static bool
PutGaps(const EbSqlQuery *query, EbTable *table)
{
    for (size_t i = 0; i < query->base->info.gaps.count; i++) {
        const EbGap *gap = &query->base->info.gaps.items[i];
        EbPutIf(table, gap->cpu != EB_NONE, EbUnsignedValue(gap->cpu));
        EbPutTime(table, gap->from);
        EbPutTime(table, gap->to);
        EbPut(table, EbTextValue(gap->cause));
    }
    return true;
}

static const struct Catalog {
    const char *name;
    const char *columns;
    bool (*put)(const EbSqlQuery *query, EbTable *table);
} catalogs[] = {
    {"contexts",
     "context:context kind:text taskId:count processId:count priority:number events:count",
     PutContexts},
    {"objects", "object:object kind:text label:text events:count", PutObjects},
    {"gaps", "cpu:count start:time end:time cause:text", PutGaps},
};

static const struct Catalog *
CatalogOf(const EbSqlResults *results)
{
    const struct Catalog *catalog = catalogs;
    while (strcmp(catalog->name, results->name) != 0) {
        catalog++;
    }
    return catalog;
}

static bool
Describe(EbSqlResults *results)
{
    EbTable table = {.arena.engine = results->table.query->base->engine};
    const bool isGood =
        EbTableAddColumns(&table, CatalogOf(results)->columns) && EbSqlAddColumns(results, &table);
    EbTableFree(&table);
    results->shown = results->columns.count;
    if (isGood && results->columns.items[0].kind == EB_OBJECT_COLUMN) {
        results->columns.items[0].kind = EB_SQL_ID;
    }
    return isGood;
}

static void
Release(const EbSqlResults *results, EbTable *table)
{
    EbTableFree(table);
    EbFree(results->table.query->base->engine, table);
}

static EbTable *
Produce(const EbSqlResults *results, const char *const *options)
{
    (void)options;
    const EbSqlQuery *query = results->table.query;
    EbTable *table = EbAllocateZeroed(query->base->engine, 1, sizeof *table);
    if (!table) {
        return NULL;
    }
    table->arena.engine = query->base->engine;
    const struct Catalog *catalog = CatalogOf(results);
    if (!EbTableAddColumns(table, catalog->columns) || !catalog->put(query, table) ||
        table->hasFailed) {
        Release(results, table);
        return NULL;
    }
    return table;
}

int
EbSqlAddCatalogs(EbSqlQuery *query)
{
    static const EbSqlProducer producer = {Describe, NULL, Produce, Release};
    int status = SQLITE_OK;
    for (size_t i = 0; status == SQLITE_OK && i < EB_COUNT_OF(catalogs); i++) {
        status = EbSqlAddResults(query, catalogs[i].name, &producer);
    }
    return status;
}
