/*
 * Finds the contexts that a user's word stands for. The first of these that fits wins:
 *
 *   a context's name, or a glob pattern     worker#2  worker*
 *   a thread's id, or its process's         tid:166  pid:163  left/tid:166
 *   a name as it was before it was cleaned  kworker/0:2  kworker/0:*
 *
 * A clean name has no colon, so it is never taken for an id.
 */
#ifndef EB_LOOKUP_H
#define EB_LOOKUP_H

#include "store/parts.h"

/* How some contexts are named. */
typedef struct EbNaming {
    bool takesNamesakes; /* set beforehand, if worker is also to stand for worker#2 */
    bool hasIds;
    bool isByProcess[EB_MAX_PARTS]; /* whether pid:N has chosen threads of that log */
} EbNaming;

typedef struct EbChosen {
    bool *marks; /* by context */
    EbNaming naming;
} EbChosen;

/*
 * Marks the contexts of each word. A word that has none gives an error, unless it is part of a name
 * with spaces that has been split as a list.
 */
bool EbChooseContexts(const EbBase *base, const char *const *words, size_t count, EbChosen *chosen);

/* For a word that is no pattern. Gives an error and EB_NONE unless it stands for one context. */
uint32_t EbFindOneContext(const EbBase *base, const char *word);

/* Appends the pattern as it must be written to match clean names. */
void EbAppendCleanPattern(EbBuffer *clean, const char *pattern);

/* The length of a context's name, without any #2. */
static inline size_t
EbStemLength(const char *name)
{
    return strcspn(name, "#");
}

/* Appends the first names of the marked contexts, each with its id, and counts the others. */
void EbAppendSomeContexts(EbBuffer *text, const EbBase *base, const bool *marks);

/* Gives an error that says what to record, unless some thread's process is known. */
bool EbRequireProcesses(const EbBase *base, const char *asker);

#define EB_HOW_TO_LOG_PROCESSES \
    "record with perf, or with the ftrace option record-tgid, or add LTTng's context pid"

#endif
