/*
 * Function calls, in a log of any format: pairs each context's entries with its exits, and numbers
 * the functions by their names. A call that is still open ends at its context's last entry or exit.
 */
#ifndef EB_CALLS_H
#define EB_CALLS_H

#include "store/base.h"

#define EB_CALL_OPERATIONS \
    (1U << EB_FUNCTION_ENTRY | 1U << EB_FUNCTION_REENTRY | 1U << EB_FUNCTION_EXIT)

/* A call on the stack. A coroutine's call gets a new frame each time it is resumed. */
typedef struct EbFrame {
    EbEvent entry;
    EbRow row;
    uint32_t function;
    uint32_t mark; /* free for the walk's caller to use */
    EbTime inCallees;
} EbFrame;

typedef enum EbCallStep { EB_WALK_ENDED, EB_WALK_ENTERED, EB_WALK_LEFT } EbCallStep;

/* Replays one context's calls, an entry or an exit at each step. Too large for the C stack. */
typedef struct EbCallWalk {
    const EbBase *base;
    bool hasFailed;
    EbNames functions; /* indexed by function number */

    /* After a step, the last frame is the call that the step entered or left. */
    EB_ARRAY(EbFrame) stack;
    EbEvent latest;
    EbRow exitRow; /* of the call just left; EB_NONE if the call is unfinished */

    uint32_t context;
    size_t place;
    size_t depthAfter; /* the stack depth that the latest event leads to */
    bool hasLeft;
    size_t next;
    size_t count;
    EbRow rows[EB_BLOCK_ROWS];
    uint64_t times[EB_BLOCK_ROWS];
    uint64_t locators[EB_BLOCK_ROWS];
    uint64_t types[EB_BLOCK_ROWS];
    EbBuffer text;
    struct EbKnownFunction {
        uint64_t key;
        uintptr_t scope; /* a call site's source, an address's context, or a name's length */
        uint32_t function;
    } known[1 << 14];
} EbCallWalk;

EbCallWalk *EbCallWalkCreate(const EbBase *base);
void EbCallWalkDestroy(EbCallWalk *walk);

/* Starts on a context's calls. Functions keep their numbers. */
void EbCallWalkBegin(EbCallWalk *walk, uint32_t context);

/* A failure also gives EB_WALK_ENDED, with `hasFailed` set. */
EbCallStep EbCallWalkStep(EbCallWalk *walk);

static inline EbFrame *
EbTopFrame(const EbCallWalk *walk)
{
    return &walk->stack.items[walk->stack.count - 1];
}

static inline const char *
EbFunctionName(const EbCallWalk *walk, uint32_t function)
{
    return walk->functions.entries.items[function].text;
}

static inline bool
EbIsEntry(const EbType *type)
{
    return type->role.operation == EB_FUNCTION_ENTRY || type->role.operation == EB_FUNCTION_REENTRY;
}

/* In a merge, only the logs of the contexts flagged in `contexts` count. NULL flags all. */
bool EbHasCalls(const EbBase *base, const bool *contexts);

/* Unless the log has calls, fails with a message that says how to record them. */
bool EbRequireCalls(const EbBase *base, const bool *contexts, const char *asker);

/* Appends a text parameter, or the label or symbol of a numeric one. False if it has neither. */
bool EbAppendSymbolic(EbBuffer *text, const EbBase *base, const EbEvent *event, uint32_t parameter);

/* The same, with hex for a number that has no name. */
void EbAppendNameOrAddress(EbBuffer *text, const EbBase *base, const EbEvent *event,
                           uint32_t parameter);

void EbAppendFunction(EbBuffer *text, const EbBase *base, EbRow entry);

/* For readers: types named enter and exit, with a parameter `function`, are calls in any log. */
void EbRecognizeCall(const EbType *type, EbRole *role);

#endif
