/*
 * -group: a row for each process, or for each name, in place of one for each thread. The analysis
 * runs as usual, and its rows are then added up as its EbAddition says. Percentiles are exact, as
 * the table keeps each row's samples until then.
 */
#ifndef EB_GROUPS_H
#define EB_GROUPS_H

#include "analysis/table.h"

typedef enum EbGrouping { EB_UNGROUPED, EB_BY_NAME, EB_BY_PROCESS } EbGrouping;

/*
 * How an analysis's columns add up. Each is a list of names with spaces between, or NULL. The
 * distributions are pooled, and any other column is left out.
 */
typedef struct EbAddition {
    const char *keys; /* rows that differ in these stay apart */
    const char *sums;
    const char *greatest; /* a column nameAt that follows one of these goes with it */
    const char *earliest;
    const char *ofFirst; /* taken from a group's first row, in a table that has the worst first */
} EbAddition;

/* A group is known by the number of its first context. */
typedef struct EbGroups {
    uint32_t *of;       /* by context */
    const char **names; /* by context: its group's, which is a word that EbChooseContexts takes */
    uint32_t *leaders;  /* by group: a process's main thread, or EB_NONE */
} EbGroups;

bool EbParseGrouping(EbEngine *engine, const char *word, EbGrouping *grouping);

/* Interrupts, idle loops and threads of no known process stay alone. All is in the arena. */
const EbGroups *EbFindGroups(const EbBase *base, EbGrouping grouping, EbArena *arena);

/* Gives `sum` the columns that result from adding up a table like `parts`. */
bool EbAddGroupColumns(const EbAddition *addition, EbGrouping grouping, const EbTable *parts,
                       EbTable *sum);

/* Gives `sum` its rows and bounds. */
bool EbAddUpRows(const EbAddition *addition, const EbTable *parts, EbTable *sum);

/* For a table that lists occurrences: names each one's group in place of its context. */
void EbNameGroups(EbTable *table);

#endif
