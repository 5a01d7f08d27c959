/*
 * Mappings: text files that say what a tracer's events mean, as ctfmap(n) describes. Those for the
 * known tracers are in library/events/maps, and users add their own.
 */
#ifndef EB_CTF_MAPPING_H
#define EB_CTF_MAPPING_H

#include "formats/ctf/layout.h"

/* In the order in which they take effect. */
typedef enum EbCtfAction {
    CTF_DO_IGNORE,
    CTF_DO_SYSTEM,
    CTF_DO_TIME,
    CTF_DO_CPU,
    CTF_DO_THREAD,
    CTF_DO_LEAVE,
    CTF_DO_SWITCH,
    CTF_DO_INTERRUPT,
    CTF_DO_RETURN,
    CTF_DO_IDLE,
    CTF_DO_CREATE,
    CTF_DO_DECLARE,
    CTF_DO_PRIORITY,
    CTF_DO_INHERIT,
    CTF_DO_BLOCK,
    CTF_DO_DELAY,
    CTF_DO_SUSPEND,
    CTF_DO_RESUME,
    CTF_DO_WAKE,
    CTF_DO_MIGRATE,
    CTF_DO_DYING,
    CTF_DO_DELETE,
    CTF_DO_SLEEP,
    CTF_DO_PROCEED,
    CTF_DO_AWAIT, /* from here on, they change no state, and a load passes them by */
    CTF_DO_TAKE,
    CTF_DO_GIVE,
    CTF_DO_FLUSH,
    CTF_DO_SEND,
    CTF_DO_RECEIVE,
    CTF_DO_ALLOCATE,
    CTF_DO_FREE,
    CTF_DO_RESIZE,
    CTF_DO_PURGE,
    CTF_DO_ENTER,
    CTF_DO_EXIT,
    CTF_DO_INTERRUPTED,
    CTF_DO_PREEMPTIVE,
    CTF_ACTION_COUNT
} EbCtfAction;

_Static_assert(CTF_ACTION_COUNT <= 64, "a set of actions is a uint64_t");

typedef enum EbCtfKey {
    CTF_KEY_NAME, /* the first four are texts */
    CTF_KEY_PREVIOUS_NAME,
    CTF_KEY_PREFIX,
    CTF_KEY_KIND,
    CTF_KEY_TASK,
    CTF_KEY_PRIORITY,
    CTF_KEY_PREVIOUS,
    CTF_KEY_PREVIOUS_PRIORITY,
    CTF_KEY_BLOCKED,
    CTF_KEY_LINUX_STATE,
    CTF_KEY_IDLE,
    CTF_KEY_CERTAIN,
    CTF_KEY_NUMBER,
    CTF_KEY_VALUE,
    CTF_KEY_FREQUENCY,
    CTF_KEY_NAMESPACE,
    CTF_KEY_CPU,
    CTF_KEY_TIMED_OUT,
    CTF_KEY_WHEN,
    CTF_KEY_TIMEOUT, /* from here on, a load does not read them */
    CTF_KEY_URGENT,
    CTF_KEY_RESULT,
    CTF_KEY_ADDRESS,
    CTF_KEY_FORMER,
    CTF_KEY_SIZE,
    CTF_KEY_OBJECT, /* from here on, they are plain fields */
    CTF_KEY_FUNCTION,
    CTF_KEY_CALLER,
    CTF_KEY_COUNT
} EbCtfKey;

_Static_assert(CTF_KEY_COUNT < 32, "a set of keys is a uint32_t");

typedef enum EbCtfOperator { CTF_PLUS, CTF_AND, CTF_EQUALS, CTF_DIFFERS } EbCtfOperator;

/* A field with an operator and a constant, or a constant alone, or a quoted text. */
typedef struct EbCtfOperand {
    const char *field;
    const char *text;
    EbCtfOperator operation;
    uint64_t constant;  /* or the text's hash */
    uint32_t parameter; /* these two once it is bound to an event's field; else EB_NONE */
    uint32_t slot;
} EbCtfOperand;

typedef struct EbCtfRule {
    EbCtfAction action;
    uint32_t keys; /* a bit for each that is given */
    EbCtfOperand operands[CTF_KEY_COUNT];
    const char *pattern;
    const char *file;
    uint32_t line;
    bool isBuiltIn;
    bool isUsed;
    const char *misfit; /* why it does not apply to an event that it names, or NULL */
} EbCtfRule;

/* All zeros but for the arena is empty. Its owner frees the array. */
typedef struct EbCtfMapping {
    EbArena *arena;
    EB_ARRAY(EbCtfRule) rules;
    uint64_t actions;    /* a bit for each that any event has been given */
    size_t guardedCount; /* of the rules with a guard, once for each event that they apply to */
} EbCtfMapping;

/*
 * The rules that apply to one class of events: at most one for each action, in their order. If some
 * have guards, these are all that may apply, in the order of the mapping; see EbCtfSettleGuards.
 */
typedef struct EbCtfRules {
    uint64_t actions; /* a bit for each */
    bool hasGuards;
    uint32_t count;
    uint32_t countForStates; /* those before CTF_DO_AWAIT */
    const EbCtfRule *items;
} EbCtfRules;

#define CTF_ACTION(name) (UINT64_C(1) << CTF_DO_##name)
#define CTF_SWITCHING (CTF_ACTION(LEAVE) | CTF_ACTION(SWITCH))

/* The kind of object that its owner may lock again, and for which it inherits priorities. */
#define CTF_MUTEX "mutex"

/* The file's name must last as long as the arena. */
bool EbCtfParseMapping(EbCtfMapping *mapping, const char *file, const char *text, bool isBuiltIn);

bool EbCtfBindRules(EbCtfMapping *mapping, const char *name, const EbCtfLayout *body,
                    EbCtfRules *rules);

/* The rules for one event of a class with guards. The guards from `end` on count as false. */
bool EbCtfSettleGuards(EbArena *arena, const EbCtfRules *guarded, size_t end,
                       const EbCtfSlot *slots, EbCtfRules *rules);

/* NULL if there is none for the action. */
const EbCtfRule *EbCtfRuleFor(const EbCtfRules *rules, EbCtfAction action);

static inline bool
EbCtfHas(const EbCtfRule *rule, EbCtfKey key)
{
    return rule->keys >> key & 1;
}

/* Whether it starts a call on a semaphore or a queue. */
static inline bool
EbCtfIsCall(const EbCtfRule *rule)
{
    return rule->action >= CTF_DO_TAKE && rule->action <= CTF_DO_RECEIVE;
}

static inline bool
EbCtfIsAboutMemory(const EbCtfRule *rule)
{
    return rule->action >= CTF_DO_ALLOCATE && rule->action <= CTF_DO_RESIZE;
}

/* Whether it names an object that its task may block on, or wake another from. */
static inline bool
EbCtfNamesObjectOfWait(const EbCtfRule *rule)
{
    return EbCtfHas(rule, CTF_KEY_OBJECT) && rule->action <= CTF_DO_RECEIVE;
}

static inline uint64_t
EbCtfNumber(const EbCtfRule *rule, EbCtfKey key, const EbCtfSlot *slots)
{
    const EbCtfOperand *operand = &rule->operands[key];
    const uint64_t value = operand->slot == EB_NONE ? 0 : slots[operand->slot].value;
    if (operand->operation == CTF_PLUS) {
        return value + operand->constant;
    }
    return operand->operation == CTF_AND
               ? value & operand->constant
               : (value == operand->constant) == (operand->operation == CTF_EQUALS);
}

/* For the actions that are certain unless the rule says otherwise. */
static inline bool
EbCtfIsCertain(const EbCtfRule *rule, const EbCtfCursor *cursor)
{
    return !EbCtfHas(rule, CTF_KEY_CERTAIN) || EbCtfNumber(rule, CTF_KEY_CERTAIN, cursor->slots);
}

/* It may go on past a NUL. */
static inline EbValue
EbCtfText(const EbCtfRule *rule, EbCtfKey key, const EbCtfCursor *cursor)
{
    const EbCtfOperand *operand = &rule->operands[key];
    if (operand->text) {
        return EbTextValue(operand->text);
    }
    const EbCtfSlot *slot = &cursor->slots[operand->slot];
    return (EbValue){.kind = EB_VALUE_TEXT,
                     .bytes = cursor->packet + slot->value / 8,
                     .length = (size_t)slot->count};
}

#endif
