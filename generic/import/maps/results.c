/*
 * Finds a call's result. Many tracers log the result only when the call returns, but the model of
 * locks and queues needs it when the call starts.
 */
#include "import/maps/source.h"

static EbCallResult
ResultIn(const EbRule *rule, const EbSlot *slots)
{
    return !EbRuleHas(rule, EB_KEY_RESULT)            ? EB_RESULT_UNKNOWN
           : EbRuleNumber(rule, EB_KEY_RESULT, slots) ? EB_CALL_FAILED
                                                      : EB_CALL_SUCCEEDED;
}

static const EbSlot *
SlotsAt(const EbBase *base, EbRow row)
{
    return EbSlotsOf((const EbMappedType *)EbTypeAt(base, row),
                     EbColumnAt(&base->columns, EB_COLUMN_LOCATOR, row));
}

EbCallResult
EbFindCallResult(const EbBase *base, EbRow row, const EbRule *call)
{
    const uint64_t movingOn = EB_ACTION(TAKE) | EB_ACTION(GIVE) | EB_ACTION(FLUSH) |
                              EB_ACTION(SEND) | EB_ACTION(RECEIVE) | EB_ACTION(INTERRUPT);
    const EbSlot *slots = SlotsAt(base, row);
    const EbMappedSource *source = EbSourceOfType(EbTypeAt(base, row));
    if (EbRuleHas(call, EB_KEY_RESULT) || !source->hasLaterResults) {
        return ResultIn(call, slots);
    }
    const uint64_t object = EbRuleNumber(call, EB_KEY_OBJECT, slots);
    for (EbRow later = EbNextOwnRow(base, row); later != EB_NONE;
         later = EbNextOwnRow(base, later)) {
        const EbType *type = EbTypeAt(base, later);
        if (type->role.operation == EB_IMPLIED) {
            continue;
        }
        const EbBoundRules *rules = &((const EbMappedType *)type)->rules;
        if (rules->actions & EB_ACTION(PROCEED)) {
            const EbRule *end = EbRuleFor(rules, EB_DO_PROCEED);
            slots = SlotsAt(base, later);
            const bool isOfCall =
                !EbRuleHas(end, EB_KEY_OBJECT) || EbRuleNumber(end, EB_KEY_OBJECT, slots) == object;
            return isOfCall ? ResultIn(end, slots) : EB_RESULT_UNKNOWN;
        }
        if (rules->actions & movingOn) {
            break;
        }
    }
    return EB_RESULT_UNKNOWN;
}
