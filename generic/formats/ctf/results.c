/*
 * Finds how a call ends. Many tracers log its result only with the event at which it returns, but
 * the model of locks and queues needs to know when it starts.
 */
#include "formats/ctf/source.h"

static EbCallResult
ResultIn(const EbCtfRule *rule, const EbCtfSlot *slots)
{
    return !EbCtfHas(rule, CTF_KEY_RESULT)            ? EB_RESULT_UNKNOWN
           : EbCtfNumber(rule, CTF_KEY_RESULT, slots) ? EB_CALL_FAILED
                                                      : EB_CALL_SUCCEEDED;
}

static const EbCtfSlot *
SlotsAt(const EbBase *base, EbRow row)
{
    return EbCtfDecode((const EbCtfType *)EbTypeAt(base, row),
                       EbColumnAt(&base->columns, EB_COLUMN_LOCATOR, row))
        ->slots;
}

EbCallResult
EbCtfResultOf(const EbBase *base, EbRow row, const EbCtfRule *call)
{
    const uint64_t movingOn = CTF_ACTION(TAKE) | CTF_ACTION(GIVE) | CTF_ACTION(FLUSH) |
                              CTF_ACTION(SEND) | CTF_ACTION(RECEIVE) | CTF_ACTION(INTERRUPT);
    const EbCtfSlot *slots = SlotsAt(base, row);
    const EbCtfSource *source = (const EbCtfSource *)EbTypeAt(base, row)->source;
    if (EbCtfHas(call, CTF_KEY_RESULT) || !source->hasLaterResults) {
        return ResultIn(call, slots);
    }
    const uint64_t object = EbCtfNumber(call, CTF_KEY_OBJECT, slots);
    for (EbRow later = EbNextOwnRow(base, row); later != EB_NONE;
         later = EbNextOwnRow(base, later)) {
        const EbType *type = EbTypeAt(base, later);
        if (type->role.operation == EB_IMPLIED) {
            continue;
        }
        const EbCtfRules *rules = &((const EbCtfType *)type)->rules;
        if (rules->actions & CTF_ACTION(PROCEED)) {
            const EbCtfRule *end = EbCtfRuleFor(rules, CTF_DO_PROCEED);
            slots = SlotsAt(base, later);
            const bool isOfCall =
                !EbCtfHas(end, CTF_KEY_OBJECT) || EbCtfNumber(end, CTF_KEY_OBJECT, slots) == object;
            return isOfCall ? ResultIn(end, slots) : EB_RESULT_UNKNOWN;
        }
        if (rules->actions & movingOn) {
            break;
        }
    }
    return EB_RESULT_UNKNOWN;
}
