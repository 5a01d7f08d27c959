/*
 * Groups the tasks by address space, as one address is a different futex in each process. Where the
 * log gives no process, a task is grouped with those that it wakes or raises in a futex call.
 */
#include "import/maps/pass.h"

typedef struct Member {
    uint32_t parent; /* in a union-find forest */
    bool isInPrivateCall;
} Member;

static uint32_t
RootOf(Member *members, uint32_t i)
{
    while (members[i].parent != i) {
        members[i].parent = members[members[i].parent].parent;
        i = members[i].parent;
    }
    return i;
}

static void
Join(Member *members, uint32_t a, uint32_t b)
{
    const uint32_t root = RootOf(members, b);
    members[RootOf(members, a)].parent = root;
}

static void
FollowEvent(const EbMappedPass *pass, Member *members, const EbRows *rows, size_t i)
{
    const EbBase *base = pass->common.base;
    const uint32_t first = pass->common.contexts.first;
    const uint32_t context = rows->context[i];
    const uint64_t actions = EbActionsOfType(base, rows->type[i]);
    const EbMappedType *type = (const EbMappedType *)base->types.items[rows->type[i]];
    Member *member = &members[context - first];
    if (actions & EB_ACTION(AWAIT)) {
        member->isInPrivateCall = !EbRuleNumber(EbRuleFor(&type->rules, EB_DO_AWAIT), EB_KEY_SHARED,
                                                EbSlotsOf(type, rows->locator[i]));
    } else if (actions & (EB_ACTION(NOTIFY) | EB_ACTION(PROCEED))) {
        member->isInPrivateCall = actions & EB_ACTION(NOTIFY);
    } else if (member->isInPrivateCall && actions & (EB_ACTION(WAKE) | EB_ACTION(INHERIT)) &&
               !(actions & EB_ACTION(INTERRUPTED))) {
        const bool isWake = actions & EB_ACTION(WAKE);
        const EbRule *rule = EbRuleFor(&type->rules, isWake ? EB_DO_WAKE : EB_DO_INHERIT);
        const uint32_t other =
            EbFindTask(pass->common.builder, context,
                       EbRuleNumber(rule, EB_KEY_TASK, EbSlotsOf(type, rows->locator[i])));
        if (EbIsTaskOfPass(pass, other) && (!isWake || members[other - first].isInPrivateCall) &&
            (EbContextOf(base, context)->process == 0 || EbContextOf(base, other)->process == 0)) {
            Join(members, context - first, other - first);
        }
    }
}

static void
JoinByWakeUps(const EbMappedPass *pass, Member *members)
{
    const EbBase *base = pass->common.base;
    const unsigned columns = EB_WANT(CONTEXT) | EB_WANT(TYPE) | EB_WANT(LOCATOR);
    EbRows rows;
    for (EbRow row = 0; EbColumnsRead(&base->columns, row, EbBaseCount(base), columns, &rows);
         row += (EbRow)rows.count) {
        for (size_t i = 0; i < rows.count; i++) {
            if (EbIsInRange(pass->common.contexts, rows.context[i])) {
                FollowEvent(pass, members, &rows, i);
            }
        }
    }
}

bool
EbFindAddressSpaces(const EbMappedPass *pass)
{
    const EbBase *base = pass->common.base;
    const EbRange contexts = pass->common.contexts;
    if (pass->common.builder->isPartial) {
        return true;
    }
    Member *members = EbAllocate(base->engine, contexts.count, sizeof *members);
    EbMap firstByProcess = {0};
    bool lacksProcess = false;
    bool isGood = members != NULL;
    for (uint32_t i = 0; isGood && i < contexts.count; i++) {
        const EbContext *about = EbContextOf(base, contexts.first + i);
        const uint32_t first = EbMapGet(&firstByProcess, about->process);
        members[i] = (Member){first == EB_NONE ? i : first, false};
        lacksProcess |= about->process == 0 && about->kind == EB_TASK;
        isGood = about->process == 0 || first != EB_NONE ||
                 EbMapPut(base->engine, &firstByProcess, about->process, i);
    }
    if (isGood && lacksProcess) {
        JoinByWakeUps(pass, members);
    }
    for (uint32_t i = 0; isGood && i < contexts.count; i++) {
        pass->common.builder->waits->contexts.items[contexts.first + i].addressSpace =
            RootOf(members, i) + 1;
    }
    EbMapFree(base->engine, &firstByProcess);
    EbFree(base->engine, members);
    return isGood;
}
