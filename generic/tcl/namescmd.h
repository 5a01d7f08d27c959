/*
 * The subcommand `names`, which a base and a timeline's painter share.
 */
#ifndef EB_NAMES_COMMAND_H
#define EB_NAMES_COMMAND_H

#include "tcl/handle.h"

EbSubcommandProc EbNamesSubcommand;

#endif
