/*
 * The subcommands that query the events. A base's command has them all; a context's command has
 * only the subcommands in EB_QUERY_SUBCOMMANDS.
 */
#ifndef EB_QUERIES_H
#define EB_QUERIES_H

#include "analysis/table.h"
#include "tcl/options.h"
#include "tcl/progress.h"

/* querycmd.c */
EbSubcommandProc EbCountSubcommand;
EbSubcommandProc EbStatsSubcommand;
EbSubcommandProc EbObjectsSubcommand;
EbSubcommandProc EbLabelSubcommand;

/* selectcmd.c */
EbSubcommandProc EbSelectSubcommand;
EbSubcommandProc EbForeachSubcommand;

/* Returns a field, named by the first argument, of a row that may be EB_NONE. */
int EbReturnField(const EbCall *call, EbRow row);

/* analyzecmd.c, exportcmd.c */
EbSubcommandProc EbAnalyzeSubcommand;
EbSubcommandProc EbExportSubcommand;

/* gapscmd.c */
EbSubcommandProc EbGapsSubcommand;
EbSubcommandProc EbCaveatsSubcommand;
Tcl_Obj *EbNewCaveats(const EbCall *call, const EbTable *table);
void EbWarnOfHoles(const EbCall *call, const EbTable *table);

/* Calls a procedure of the library with the base's name and the arguments from `first` on. */
int EbForward(const EbCall *call, const char *procedure, int first);

/* clang-format off */
#define EB_QUERY_SUBCOMMANDS                                                            \
    {"count", EbCountSubcommand, 0, EB_ANY_NUMBER, "?filter?"},                         \
    {"foreach", EbForeachSubcommand, 2, EB_ANY_NUMBER, "fields ?filter? body"},         \
    {"label", EbLabelSubcommand, 1, 2, "id ?name?"},                                    \
    {"objects", EbObjectsSubcommand, 0, 0, NULL},                                       \
    {"select", EbSelectSubcommand, 1, EB_ANY_NUMBER, "fields ?filter? ?-limit n?"},     \
    {"stats", EbStatsSubcommand, 1, EB_ANY_NUMBER, "field ?filter? ?-by field?"}
/* clang-format on */

#endif
