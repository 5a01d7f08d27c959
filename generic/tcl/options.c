#include "tcl/options.h"

#include "index/objects.h"

bool
EbGetWords(EbPackage *package, Tcl_Obj *list, EbWords *words)
{
    Tcl_Size count;
    Tcl_Obj **elements;
    *words = (EbWords){0};
    if (Tcl_ListObjGetElements(package->interp, list, &count, &elements) != TCL_OK) {
        return EbHostFailed(package);
    }
    words->list = Tcl_NewListObj(count, elements);
    Tcl_IncrRefCount(words->list);
    Tcl_ListObjGetElements(NULL, words->list, &count, &words->objects);
    words->texts = EbAllocate(&package->engine, (size_t)count, sizeof *words->texts);
    for (; words->texts && words->count < (size_t)count; words->count++) {
        words->texts[words->count] = EbGetText(package, words->objects[words->count]);
    }
    return words->texts != NULL;
}

void
EbWordsFree(EbPackage *package, EbWords *words)
{
    if (words->list) {
        Tcl_DecrRefCount(words->list);
    }
    EbFree(&package->engine, words->texts);
    *words = (EbWords){0};
}

bool
EbGetFieldNames(EbPackage *package, Tcl_Obj *list, EbWords *names)
{
    enum { MOST_FIELDS = 1000 };
    return EbGetWords(package, list, names) &&
           ((names->count > 0 && names->count <= MOST_FIELDS) ||
            EB_FAIL(&package->engine, EB_ERROR_VALUE, "field", NULL,
                    "there must be from 1 to %d fields", MOST_FIELDS));
}

static bool
BadOption(EbPackage *package, const EbOptionName *table, unsigned allowed, Tcl_Obj *word)
{
    Tcl_Obj *message = Tcl_ObjPrintf("bad option \"%.200s\": must be", Tcl_GetString(word));
    for (unsigned i = 0; table[i].name; i++) {
        if (allowed >> i & 1) {
            const bool isLast = allowed >> i == 1;
            Tcl_AppendStringsToObj(message, isLast ? " or " : " ", table[i].name, isLast ? "" : ",",
                                   (char *)NULL);
        }
    }
    Tcl_SetObjResult(package->interp, message);
    Tcl_SetErrorCode(package->interp, "TCL", "LOOKUP", "INDEX", "option", Tcl_GetString(word),
                     (char *)NULL);
    return EbHostFailed(package);
}

size_t
EbFindOption(const EbOptionName *table, const char *name)
{
    size_t option = 0;
    while (table[option].name && strcmp(table[option].name, name) != 0) {
        option++;
    }
    return option;
}

bool
EbGetOptions(EbPackage *package, const EbOptionName *table, unsigned allowed, int objc,
             Tcl_Obj *const objv[], Tcl_Obj *values[])
{
    for (int i = 0; i < objc; i++) {
        const size_t option = EbFindOption(table, Tcl_GetString(objv[i]));
        if (!table[option].name || !(allowed >> option & 1)) {
            return BadOption(package, table, allowed, objv[i]);
        }
        if (!table[option].isFlag && ++i == objc) {
            return EB_FAIL(&package->engine, EB_ERROR_VALUE, "option", NULL,
                           "the option %s needs a value", table[option].name);
        }
        values[option] = objv[i];
    }
    return true;
}

/* Concatenates the lists given to each repeat of an option. The words have passed EbGetOptions. */
static bool
GetRepeatedList(EbPackage *package, const EbOptionName *table, const char *name, int objc,
                Tcl_Obj *const objv[], EbWords *words)
{
    Tcl_Obj *all = Tcl_NewObj();
    bool isGiven = false;
    bool isGood = true;
    for (int i = 0; isGood && i < objc; i++) {
        const size_t option = EbFindOption(table, Tcl_GetString(objv[i]));
        i += !table[option].isFlag;
        if (strcmp(table[option].name, name) == 0) {
            isGiven = true;
            isGood = Tcl_ListObjAppendList(package->interp, all, objv[i]) == TCL_OK ||
                     EbHostFailed(package);
        }
    }
    *words = (EbWords){0};
    isGood = isGood && (!isGiven || EbGetWords(package, all, words));
    EbDiscard(all);
    return isGood;
}

bool
EbGetContexts(EbPackage *package, const EbOptionName *table, int objc, Tcl_Obj *const objv[],
              EbFilter *filter)
{
    EbWords words;
    const bool isGood = GetRepeatedList(package, table, "-context", objc, objv, &words) &&
                        (!words.list || EbFilterContexts(filter, words.texts, words.count));
    EbWordsFree(package, &words);
    return isGood;
}

static bool
GetTypes(EbPackage *package, const EbOptionName *table, int objc, Tcl_Obj *const objv[],
         EbVocabulary vocabulary, EbFilter *filter)
{
    const char *option = vocabulary == EB_TYPE_NAMES ? "-type" : "-class";
    EbWords words;
    const bool isGood =
        GetRepeatedList(package, table, option, objc, objv, &words) &&
        (!words.list || EbFilterTypes(filter, vocabulary, words.texts, words.count));
    EbWordsFree(package, &words);
    return isGood;
}

static bool
FilterWhere(EbPackage *package, Tcl_Obj *list, EbFilter *filter)
{
    EbWords words;
    bool isGood = EbGetWords(package, list, &words);
    if (isGood && words.count % 3 != 0) {
        isGood = EB_FAIL(&package->engine, EB_ERROR_VALUE, "where", NULL,
                         "-where takes a field, an operator and a value, any number of times, as "
                         "in {ticks > 5}, but got \"%.200s\"",
                         EbGetText(package, list));
    }
    for (size_t i = 0; isGood && i < words.count; i += 3) {
        isGood = EbFilterWhere(filter, words.texts[i], words.texts[i + 1], words.texts[i + 2]);
    }
    EbWordsFree(package, &words);
    return isGood;
}

bool
EbGetWindow(EbPackage *package, Tcl_Obj *from, Tcl_Obj *to, EbFilter *filter)
{
    if ((from && !EbGetTime(package, from, &filter->from)) ||
        (to && !EbGetTime(package, to, &filter->to))) {
        return false;
    }
    if (from && to && filter->from > filter->to) {
        return EB_FAIL(&package->engine, EB_ERROR_VALUE, "time", NULL,
                       "-from %.100s is after -to %.100s", EbGetText(package, from),
                       EbGetText(package, to));
    }
    return true;
}

bool
EbGetQuery(const EbCall *call, int objc, Tcl_Obj *const objv[], unsigned extras, EbQuery *query)
{
    static const EbOptionName table[] = {
        {"-by", false},       {"-class", false}, {"-context", false}, {"-cpu", false},
        {"-fields", false},   {"-from", false},  {"-limit", false},   {"-object", false},
        {"-progress", false}, {"-to", false},    {"-type", false},    {"-where", false},
        {NULL, false},
    };
    const unsigned optional =
        1U << EB_QUERY_BY | 1U << EB_QUERY_FIELDS | 1U << EB_QUERY_LIMIT | 1U << EB_QUERY_PROGRESS;
    const unsigned allowed = (((1U << EB_QUERY_OPTION_COUNT) - 1) & ~optional) | extras;
    EbPackage *package = call->package;
    EbFilter *filter = &query->filter;
    Tcl_Obj **values = query->values;
    *query = (EbQuery){.filter = EbFilterOf(call->base), .limit = UINT64_MAX};
    if (!EbGetOptions(package, table, allowed, objc, objv, values)) {
        return false;
    }
    /* Every -where must hold, however many there are. */
    for (int i = 0; i < objc; i += 2) {
        if (strcmp(Tcl_GetString(objv[i]), "-where") == 0 &&
            !FilterWhere(package, objv[i + 1], filter)) {
            return false;
        }
    }
    filter->hasObject = values[EB_QUERY_OBJECT] != NULL;
    filter->hasCpu = values[EB_QUERY_CPU] != NULL;
    return EbGetWindow(package, values[EB_QUERY_FROM], values[EB_QUERY_TO], filter) &&
           EbGetContexts(package, table, objc, objv, filter) &&
           (call->context == EB_NONE || EbFilterContext(filter, call->context)) &&
           GetTypes(package, table, objc, objv, EB_TYPE_NAMES, filter) &&
           GetTypes(package, table, objc, objv, EB_CLASS_NAMES, filter) &&
           (!filter->hasObject ||
            EbParseObject(call->base, EbGetText(package, values[EB_QUERY_OBJECT]),
                          &filter->object)) &&
           (!filter->hasCpu || EbGetUnsigned(package, values[EB_QUERY_CPU], &filter->cpu)) &&
           (!values[EB_QUERY_LIMIT] ||
            EbGetUnsigned(package, values[EB_QUERY_LIMIT], &query->limit));
}
