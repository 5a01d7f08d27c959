/*
 * What a base's command has of SQL.
 */
#ifndef EB_SQL_COMMANDS_H
#define EB_SQL_COMMANDS_H

#include "tcl/options.h"

/* sqlcmd.c */
EbSubcommandProc EbSqlSubcommand;

/* database.c: writes into an empty file. The call is that of `export`, and its base is pinned. */
bool EbWriteDatabase(const EbCall *call, EbQuery *events, Tcl_Obj *path);

#endif
