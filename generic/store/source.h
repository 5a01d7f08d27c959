/*
 * Where events come from, as the base sees it: a source owns a log's bytes and the types that
 * decode them. Each reader extends these two structures with its own. Sources are counted
 * references, so that several bases can share one.
 */
#ifndef EB_SOURCE_H
#define EB_SOURCE_H

#include "util/value.h"

typedef struct EbSource EbSource;

typedef struct EbParameter {
    const char *name;
    int32_t offset;      /* from the locator, of a number that is always there; else -1 */
    EbEncoding encoding; /* its kind tells numbers from text and lists */
} EbParameter;

/* What the events of a type do, in words that all formats share. Calls are logged as they start. */
typedef enum EbOperation {
    EB_NO_OPERATION,
    EB_IMPLIED, /* the reader added the event, to show a change of state */
    EB_INTERRUPT_ENTRY,
    EB_INTERRUPT_EXIT,
    EB_FUNCTION_ENTRY,
    EB_FUNCTION_REENTRY, /* a call goes on that had begun before, such as a coroutine's */
    EB_FUNCTION_EXIT,
    EB_SLEEP, /* a call for a delay, whose timeout is 0 if it only lets other tasks run */
    EB_TAKE,  /* this and those after it act on the event's object */
    EB_GIVE,
    EB_FLUSH, /* releases every waiter, and leaves nothing for a later take */
    EB_SEND,
    EB_RECEIVE,
    EB_ALLOCATE,
    EB_FREE,
    EB_RESIZE,
    EB_PURGE /* a queue is made, emptied or deleted */
} EbOperation;

/*
 * An operation, and the parameters that it needs. Each may be EB_NONE. The numbers may be hidden
 * parameters, past the type's count.
 */
typedef struct EbRole {
    EbOperation operation;
    uint32_t address;       /* of the block that is allocated, freed or resized */
    uint32_t formerAddress; /* of a block that a resize has moved */
    uint32_t size;          /* of that block; or the most messages that a purged queue can hold */
    uint32_t urgency;       /* not 0 for a message that goes to the front */
    uint32_t timeout;       /* 0 for a call that does not wait */
    uint32_t result;        /* not 0 if the call failed; for locks and queues, ask EbResultOfCall */

    /*
     * A function's name, as text that lasts as long as the source, or its address. An entry has
     * one; an exit without one ends the latest entry. Counters are the same for all of a log's
     * calls.
     */
    uint32_t function;
    uint32_t caller;   /* of an entry, in the same form */
    uint64_t siteMask; /* or 0: events whose first 8 bytes agree here have the same function */
    uint32_t firstCounter;
    uint32_t counterCount;
} EbRole;

typedef struct EbType {
    const EbSource *source;
    uint64_t id;
    const char *symbol;
    const char *name;
    const char *className;
    bool isSearchable;
    const EbParameter *parameters;
    uint32_t parameterCount;
    uint32_t objectParameter; /* the one that identifies a kernel object, or EB_NONE */
    const char *objectKind;
    EbRole role;
} EbType;

typedef enum EbVocabulary { EB_TYPE_NAMES, EB_CLASS_NAMES, EB_PARAMETER_NAMES } EbVocabulary;

typedef struct EbSourceMethods {
    /* Decodes a parameter that has no offset. */
    EbValue (*decode)(const EbType *type, uint64_t locator, uint32_t parameter);

    /* Whether the pattern matches anything that the log could have held, though it does not. */
    bool (*defines)(const EbSource *source, EbVocabulary vocabulary, const char *pattern);

    /* Says what the events mean; see interpreter.h. May be NULL. */
    const struct EbPassMethods *waitsPass;

    /* At the level of objects every kind of call is expected, so none logged means none made. */
    bool levelCoversAllCalls;

    /* Appends symbol or symbol+0xoffset for an event's address, if it has one. May be NULL. */
    bool (*nameAddress)(const EbSource *source, uint64_t locator, uint64_t address, EbBuffer *name);

    void (*destroy)(EbSource *source);
} EbSourceMethods;

struct EbSource {
    const EbSourceMethods *methods;
    size_t references;
};

static inline void
EbSourceRelease(EbSource *source)
{
    if (source && --source->references == 0) {
        source->methods->destroy(source);
    }
}

static inline EbValue
EbParameterValue(const EbType *type, uint64_t locator, uint32_t index)
{
    const EbParameter *parameter = &type->parameters[index];
    if (parameter->offset < 0) {
        return type->source->methods->decode(type, locator, index);
    }
    const uint8_t *bytes = (const uint8_t *)(uintptr_t)locator + parameter->offset;
    const EbEncoding encoding = parameter->encoding;
    return encoding.kind == EB_VALUE_UNSIGNED
               ? EbUnsignedValue(EbLoad(bytes, encoding.size, encoding.isBigEndian))
               : EbDecodeNumber(bytes, encoding);
}

/* False if the event names no kernel object. */
static inline bool
EbObjectId(const EbType *type, uint64_t locator, uint64_t *id)
{
    if (type->objectParameter == EB_NONE) {
        return false;
    }
    const EbValue value = EbParameterValue(type, locator, type->objectParameter);
    *id = value.natural;
    return value.kind != EB_VALUE_EMPTY;
}

/* A parameter that a role names, as a number. */
static inline uint64_t
EbRoleValue(const EbType *type, uint64_t locator, uint32_t index, uint64_t ifAbsent)
{
    if (index == EB_NONE) {
        return ifAbsent;
    }
    const EbValue value = EbParameterValue(type, locator, index);
    return EbIsInteger(&value) ? value.natural : ifAbsent;
}

/* Appends "name:value", with the given separator; `isQuoted` makes it an element of a Tcl list. */
void EbAppendParameter(EbBuffer *text, const EbType *type, uint64_t locator, uint32_t index,
                       const char *separator, bool isQuoted);

/* Appends all the parameters as a Tcl list. */
void EbAppendParameters(EbBuffer *text, const EbType *type, uint64_t locator,
                        const char *separator);

/* The parameter's index, or EB_NONE. */
uint32_t EbFindParameter(const EbType *type, const char *name);

/* Whether the pattern is the type's number, or its name or symbol, or a glob that matches one. */
bool EbTypeMatches(const EbType *type, const char *pattern);

/* Whether the pattern matches the type, its class or one of its parameters. */
bool EbTypeHas(const EbType *type, EbVocabulary vocabulary, const char *pattern);

#endif
