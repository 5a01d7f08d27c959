/*
 * The fields of one event, as they are read from the body of its line.
 */
#ifndef EB_TEXT_FIELDS_H
#define EB_TEXT_FIELDS_H

#include "formats/ftrace/span.h"

/*
 * How a field is read. A kind that may be printed in two ways becomes a different kind when it has
 * been read: a symbol, for one, becomes a text or an address.
 */
typedef enum EbTextKind {
    EB_AS_BYTE,
    EB_AS_INT,
    EB_AS_STATE_NUMBER,
    EB_AS_LONG,
    EB_AS_UNSIGNED,
    EB_AS_ADDRESS,

    /* These hold a text. */
    EB_AS_TEXT,
    EB_AS_STATE,
    EB_AS_FUTEX_OP,
    EB_AS_TIMER_MODE,
    EB_AS_CONTEXT,
    EB_AS_HANDLED,

    /* No field is of these once it has been read. */
    EB_AS_NAME,    /* a short text */
    EB_AS_HEX,     /* with or without 0x; a pointer that the kernel hides is 0 */
    EB_AS_SECONDS, /* or, with no fraction, nanoseconds */
    EB_AS_RESULT,  /* of a system call */
    EB_AS_SYMBOL,
    EB_AS_ANY
} EbTextKind;

typedef struct EbTextField {
    EbSpan name;
    EbTextKind kind;
    union {
        uint64_t number;
        EbSpan text;
    };
} EbTextField;

/* The reader may add a few fields to those of the body. */
enum { EB_MOST_OWN_FIELDS = 96, EB_MOST_TEXT_FIELDS = EB_MOST_OWN_FIELDS + 8 };

typedef struct EbTextFields {
    uint32_t count;
    uint64_t namesHash;
    EbTextField items[EB_MOST_TEXT_FIELDS];
} EbTextFields;

/* The places of sched_switch's fields. */
enum { EB_PREV_COMM, EB_PREV_PID, EB_PREV_PRIO, EB_PREV_STATE, EB_NEXT_COMM };

static inline void
EbClearFields(EbTextFields *fields)
{
    fields->count = 0;
    fields->namesHash = 0;
}

static inline void
EbPutField(EbTextFields *fields, EbTextField field)
{
    fields->namesHash = EbHashSpan(fields->namesHash, field.name);
    fields->items[fields->count++] = field;
}

static inline void
EbPutText(EbTextFields *fields, const char *name, EbSpan text)
{
    EbPutField(fields, (EbTextField){EbSpanOf(name), EB_AS_TEXT, .text = text});
}

static inline void
EbPutNumber(EbTextFields *fields, const char *name, EbTextKind kind, uint64_t number)
{
    EbPutField(fields, (EbTextField){EbSpanOf(name), kind, .number = number});
}

/* values.c */

/* Takes a value, and sets all of the field but its name. A text takes all that is there. */
bool EbTakeValue(EbSpan *rest, EbTextKind kind, EbTextField *field);

/* Reads a field that holds its text as that kind. If it is not one, it is left as it is. */
bool EbConvertField(EbTextField *field, EbTextKind kind);

/* split.c. These add fields that hold their texts. */

/* Splits `key=value ...`. What comes before the first key is the field `text`. */
void EbSplitPairs(EbSpan body, EbTextFields *fields);

/* Splits a system call's `key: value, ...`. */
void EbSplitArguments(EbSpan body, EbTextFields *fields);

#endif
