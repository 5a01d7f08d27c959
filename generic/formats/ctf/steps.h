/*
 * A compiled layout is a short program of steps. Each step moves the cursor past one field, and
 * stores the field's value or position in a slot. Fields with the same path share a slot, even in
 * different options of a variant.
 */
#ifndef EB_CTF_STEPS_H
#define EB_CTF_STEPS_H

#include "formats/ctf/metadata.h"
#include "import/clock.h"
#include "import/maps/rules.h"

/* This many bytes past a packet's end may be read. */
enum { CTF_SLACK = 16 };

typedef enum EbCtfStepKind {
    CTF_STEP_END,
    CTF_STEP_NUMBER,
    CTF_STEP_CHOOSE,
    CTF_STEP_RUN,    /* an array of elements of one size */
    CTF_STEP_REPEAT, /* any other array */
    CTF_STEP_STRING,
    CTF_STEP_VARIABLE,
    CTF_STEP_FIT, /* moves to the next storage unit if a C bit field would cross into it */
    CTF_STEP_ALIGN
} EbCtfStepKind;

/* What a number does besides filling its slot. */
enum { CTF_SETS_ID = 1, CTF_SETS_CLOCK = 2, CTF_IS_REVERSED = 4, CTF_GIVES_CPU = 8 };

typedef struct EbCtfStep EbCtfStep;

typedef struct EbCtfBranch {
    EbCtfRange range;
    EbCtfStep *steps; /* the branches of one option are adjacent */
} EbCtfBranch;

typedef struct EbCtfField {
    const char *name; /* with dots; empty for an element that is no structure */
    uint32_t slot;
    EbCtfScope scope;
    bool isCertain; /* not in a variant */
    const EbCtfClass *fieldClass;
} EbCtfField;

typedef struct EbCtfLayout {
    const EbCtfStep *steps;
    const EbCtfField *fields;
    uint32_t fieldCount;
} EbCtfLayout;

/* Each step first skips some bits, and then aligns. */
struct EbCtfStep {
    uint8_t kind;
    uint8_t effects;
    bool isBigEndian;
    uint32_t mask; /* the alignment less 1 */
    uint64_t skip;
    uint32_t bits; /* of a number, or of a run's element */
    uint32_t slot;
    uint64_t sign;   /* the sign bit of a signed number, or 0 */
    uint32_t source; /* the slot of a length or a selector, or EB_NONE */
    uint32_t stride; /* from one element of a run to the next */
    uint64_t count;  /* of a choice's branches, or of a fixed array's elements */
    union {
        const EbCtfStep *then; /* where to go on at the end of an option; else NULL */
        const EbCtfBranch *branches;
        const EbCtfLayout *element;
    };
    const EbCtfClass *fieldClass;
};

/*
 * In a slot, `decoder` is the step that filled it. For a text or an array, `value` is the bit at
 * which that starts, and `count` the number of its bytes or elements.
 */
typedef struct EbCtfCursor {
    const uint8_t *packet;
    uint64_t at; /* these two in bits from the packet's start */
    uint64_t end;
    EbSlot *slots;
    uint64_t id;
    uint64_t clock;
} EbCtfCursor;

typedef enum EbCtfFault { CTF_FINE, CTF_OVERRUN, CTF_NO_OPTION, CTF_LONG_INTEGER } EbCtfFault;

/* Runs a program from the cursor's position. After a fault, the position is undefined. */
EbCtfFault EbCtfRun(const EbCtfStep *step, EbCtfCursor *cursor);

/* Makes each option of a variant continue, at its end, with the step after the variant. */
void EbCtfLinkOptions(EbCtfStep *steps, size_t count);

/* Describes the fault in words that can follow "the event" or "the packet". */
const char *EbCtfFaultText(EbCtfFault fault);

static inline uint64_t
EbCtfAlign(uint64_t at, uint32_t mask)
{
    return (at + mask) & ~(uint64_t)mask;
}

/* The size in bits of an array of `count` fixed-size elements. */
static inline uint64_t
EbCtfRunBits(const EbCtfStep *run, uint64_t count)
{
    return count == 0 ? 0 : (count - 1) * run->stride + run->bits;
}

#endif
