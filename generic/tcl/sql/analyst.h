/*
 * Runs the analyses for SQL, as `eb analyze` would, and gathers the caveats of a query.
 */
#ifndef EB_ANALYST_H
#define EB_ANALYST_H

#include "sql/sql.h"
#include "tcl/queries.h"

typedef struct EbAnalyst {
    EbSqlHost host;
    const EbCall *call;
    Tcl_Obj *window;  /* a list of options for every analysis, or NULL */
    Tcl_Obj *caveats; /* a dict whose keys are the caveats, or NULL while there are none */
    bool warnsOfHoles;
} EbAnalyst;

EbAnalyst EbAnalystFor(const EbCall *call);

/* Adds the caveats of a table that has not failed. */
bool EbNoteCaveats(EbAnalyst *analyst, const EbTable *table);

/* Adds a caveat of our own, on the whole log. */
void EbNoteRemark(EbAnalyst *analyst, const char *kind, const char *text);

/* Adds the caveat on huge numbers, if the query has met any. */
void EbNoteHugeNumbers(EbAnalyst *analyst, const EbSqlQuery *query);

/* Returns a reference to the list of the caveats so far, and forgets them. */
Tcl_Obj *EbTakeCaveats(EbAnalyst *analyst);

#endif
