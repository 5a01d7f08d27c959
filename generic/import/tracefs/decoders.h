/*
 * The fields of kernel events that are more than a number or a text at an offset.
 */
#ifndef EB_TRACEFS_DECODERS_H
#define EB_TRACEFS_DECODERS_H

#include "import/records.h"
#include "import/tracefs/catalog.h"
#include "import/tracefs/printfmt.h"

/* Where a field's bytes are. */
typedef enum EbExtent {
    EB_IN_PLACE,
    EB_TO_THE_END, /* of the payload */
    EB_LOCATED,    /* __data_loc: the field has their length, and their offset in the payload */
    EB_LOCATED_RELATIVE /* __rel_loc: the same, with the offset from the field's end */
} EbExtent;

/* What they are shown as. */
typedef enum EbShape {
    EB_SHAPE_TEXT,
    EB_SHAPE_LIST,
    EB_SHAPE_STRING,   /* the address of a constant text */
    EB_SHAPE_FUNCTION, /* the address of a function's start */
    EB_SHAPE_SYMBOL,   /* an address in a function, shown as that function */
    EB_SHAPE_PLACE,    /* the same, with its offset */
    EB_SHAPE_STACK,
    EB_SHAPE_PRINTK, /* packed arguments, which follow the address of their format */
    EB_SHAPE_STATE
} EbShape;

typedef struct EbFieldShape {
    EbShape shape;
    EbExtent extent;
    EbEncoding element; /* of a list, or of the field if it is one number */

    /* For a state. The task's name is that of prev_comm, and may have the size 0. */
    EbStateTable states;
    uint32_t nameOffset;
    uint32_t nameSize;
} EbFieldShape;

/* Gives the field, whose offset and size are set, its kind and its decoder. */
bool EbShapeField(EbCatalog *catalog, EbFieldSpec *field, const EbFieldShape *shape);

/* The text up to a NUL, less a newline at its end. */
EbValue EbTakeKernelText(EbByteReader *bytes);

/* Whether a prev_state field shows that the kernel logs states shifted, if the idle task has it. */
bool EbIsShiftedIdleState(const EbFieldSpec *field, const uint8_t *payload);

#endif
