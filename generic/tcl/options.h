/*
 * Parses options and filters from a command's words. A function that fails sets the engine's error.
 */
#ifndef EB_OPTIONS_H
#define EB_OPTIONS_H

#include "query/filter.h"
#include "tcl/handle.h"

/* The elements of a Tcl list, as UTF-8. `list` is a private copy, which no script can change. */
typedef struct EbWords {
    Tcl_Obj *list;
    Tcl_Obj **objects;
    const char **texts;
    size_t count;
} EbWords;

/* EbWordsFree is safe on zeroed words, and after EbGetWords has failed. */
bool EbGetWords(EbPackage *package, Tcl_Obj *list, EbWords *words);
void EbWordsFree(EbPackage *package, EbWords *words);

/* EbGetWords for a list of 1 to 1000 field names. */
bool EbGetFieldNames(EbPackage *package, Tcl_Obj *list, EbWords *names);

/* A table of options ends with a NULL name. */
typedef struct EbOptionName {
    const char *name;
    bool isFlag;
} EbOptionName;

/* The index of the option, or else of the row that ends the table. */
size_t EbFindOption(const EbOptionName *table, const char *name);

/*
 * Sets `values[i]` to the word after option i, or for a flag to the flag, and leaves the rest NULL.
 * Only the options with their bit in `allowed` are accepted. The last repeat wins.
 */
bool EbGetOptions(EbPackage *package, const EbOptionName *table, unsigned allowed, int objc,
                  Tcl_Obj *const objv[], Tcl_Obj *values[]);

/*
 * The options of a filter, plus four that only some queries take: -by -fields -limit -progress.
 */
typedef enum EbQueryOption {
    EB_QUERY_BY,
    EB_QUERY_CLASS,
    EB_QUERY_CONTEXT,
    EB_QUERY_CPU,
    EB_QUERY_FIELDS,
    EB_QUERY_FROM,
    EB_QUERY_LIMIT,
    EB_QUERY_OBJECT,
    EB_QUERY_PROGRESS,
    EB_QUERY_TO,
    EB_QUERY_TYPE,
    EB_QUERY_WHERE,
    EB_QUERY_OPTION_COUNT
} EbQueryOption;

typedef struct EbQuery {
    EbFilter filter;
    uint64_t limit;
    Tcl_Obj *values[EB_QUERY_OPTION_COUNT];
} EbQuery;

/* `extras` says which of those four are allowed. Free the filter even after a failure. */
bool EbGetQuery(const EbCall *call, int objc, Tcl_Obj *const objv[], unsigned extras,
                EbQuery *query);

/* Narrows a filter by -from and -to, of which either may be NULL. */
bool EbGetWindow(EbPackage *package, Tcl_Obj *from, Tcl_Obj *to, EbFilter *filter);

/* Narrows a filter by every -context among the words, which must have passed EbGetOptions. */
bool EbGetContexts(EbPackage *package, const EbOptionName *table, int objc, Tcl_Obj *const objv[],
                   EbFilter *filter);

#endif
