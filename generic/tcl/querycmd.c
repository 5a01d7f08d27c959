/*
 * The queries that sum events up: count, stats and objects; and label.
 */
#include "index/objects.h"
#include "query/scan.h"
#include "query/statistics.h"
#include "tcl/queries.h"

int
EbCountSubcommand(const EbCall *call)
{
    EbQuery query;
    uint64_t count = 0;
    EbProgress progress;
    bool isCounted = EbGetQuery(call, call->objc, call->objv, 1U << EB_QUERY_PROGRESS, &query);
    EbBeginQuestion(&progress, call->package, call->handle, query.values[EB_QUERY_PROGRESS],
                    "query");
    isCounted = isCounted && EbCountEvents(&query.filter, &count);
    EbFilterFree(&query.filter);
    EbEndProgress(&progress);
    return isCounted ? EbReturnInteger(call, (Tcl_WideInt)count) : EbTclError(call->package);
}

static Tcl_Obj *
DescribeSamples(EbPackage *package, const EbStatistics *statistics, EbSamples *samples)
{
    static const char *const keys[] = {"count", "min", "mean", "p50", "p99", "max", "maxAt", "sum"};
    EbSummary summary;
    if (!EbSummarizeMany(&package->engine, samples, statistics->kind, &summary)) {
        return NULL;
    }
    summary.min.encoding.size = statistics->isFloat ? sizeof(float) : sizeof(double);
    summary.p50.encoding = summary.p99.encoding = summary.max.encoding = summary.min.encoding;
    const EbValue values[] = {EbUnsignedValue(samples->keys.count),
                              summary.min,
                              summary.mean,
                              summary.p50,
                              summary.p99,
                              summary.max,
                              summary.maxAt,
                              EbTextValue(summary.sum)};
    Tcl_Obj *dict = Tcl_NewListObj(0, NULL);
    for (size_t i = 0; dict && i < EB_COUNT_OF(keys); i++) {
        Tcl_ListObjAppendElement(NULL, dict, Tcl_NewStringObj(keys[i], -1));
        dict = EbListAppend(dict, EbNewValue(package, &values[i]));
    }
    return dict;
}

static Tcl_Obj *
DescribeGroups(EbPackage *package, const EbStatistics *statistics)
{
    Tcl_Obj *dict = Tcl_NewListObj(0, NULL);
    for (size_t i = 0; dict && i < statistics->groups.count; i++) {
        EbGroupSamples *group = &statistics->groups.items[i];
        const bool goesOn = EbPoll(&package->engine, i, statistics->groups.count);
        dict = EbListAppend(dict, goesOn ? EbNewValue(package, &group->key) : NULL);
        dict =
            dict ? EbListAppend(dict, DescribeSamples(package, statistics, &group->samples)) : NULL;
    }
    return dict;
}

int
EbStatsSubcommand(const EbCall *call)
{
    EbPackage *package = call->package;
    EbQuery query;
    EbField field = {0};
    EbField by = {0};
    EbStatistics statistics = {0};
    Tcl_Obj *result = NULL;
    EbProgress progress;
    const bool hasQuery = EbGetQuery(call, call->objc - 1, call->objv + 1,
                                     1U << EB_QUERY_BY | 1U << EB_QUERY_PROGRESS, &query);
    EbBeginQuestion(&progress, package, call->handle, query.values[EB_QUERY_PROGRESS], "query");
    if (hasQuery && EbFieldInit(&field, call->base, EbGetText(package, call->objv[0]))) {
        Tcl_Obj *byName = query.values[EB_QUERY_BY];
        if ((!byName || EbFieldInit(&by, call->base, EbGetText(package, byName))) &&
            EbGatherStatistics(&statistics, &query.filter, &field, byName ? &by : NULL)) {
            result = byName
                         ? DescribeGroups(package, &statistics)
                         : DescribeSamples(package, &statistics, &statistics.groups.items->samples);
        }
    }
    EbStatisticsFree(&package->engine, &statistics);
    EbFieldFree(&field);
    EbFieldFree(&by);
    EbFilterFree(&query.filter);
    EbEndProgress(&progress);
    return EbReturn(package, result);
}

static size_t
CountInContext(const EbBase *base, const EbRowList *rows, uint32_t context)
{
    size_t count = 0;
    for (size_t place = 0; place < EbRowListCount(rows); place++) {
        count += EbContextAt(base, EbRowListAt(rows, place)) == context;
    }
    return count;
}

static Tcl_Obj *
DescribeObject(const EbCall *call, const EbObject *object, size_t events)
{
    const EbValue value = EbObjectValue(call->base, object->key);
    const char *label = EbObjectLabel(call->base, object->key);
    Tcl_Obj *id = EbNewValue(call->package, &value);
    if (!id) {
        return NULL;
    }
    Tcl_Obj *row = Tcl_NewDictObj();
    EbDictSet(row, "object", id);
    EbDictSet(row, "kind", EbNewString(call->package, object->kind));
    EbDictSet(row, "label", EbNewString(call->package, label ? label : ""));
    EbDictSet(row, "events", EbNewUnsigned(events));
    return row;
}

int
EbObjectsSubcommand(const EbCall *call)
{
    EbPackage *package = call->package;
    EbPin(call->handle);
    const EbObjects *objects = EbIndexObjects(call->base);
    Tcl_Obj *rows = objects ? Tcl_NewListObj(0, NULL) : NULL;
    for (size_t i = 0; rows && i < objects->all.count; i++) {
        const EbObject *object = &objects->all.items[i];
        const size_t events = call->context == EB_NONE
                                  ? EbRowListCount(&object->rows)
                                  : CountInContext(call->base, &object->rows, call->context);
        if (events > 0) {
            rows = EbListAppend(rows, DescribeObject(call, object, events));
        }
    }
    EbUnpin(call->handle);
    return EbReturn(package, rows);
}

int
EbLabelSubcommand(const EbCall *call)
{
    EbPackage *package = call->package;
    EbObjectKey key;
    if (!EbParseOneObject(call->base, EbGetText(package, call->objv[0]), &key) ||
        (call->objc == 2 &&
         !EbSetObjectLabel(call->base, key, EbGetText(package, call->objv[1])))) {
        return EbTclError(package);
    }
    const char *label = EbObjectLabel(call->base, key);
    return EbReturn(package, EbNewString(package, label ? label : ""));
}
