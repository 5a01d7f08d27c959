/*
 * What the kernel model does for each id, and the record layout that the model needs for that.
 */
#ifndef EB_WVR_ACTIONS_H
#define EB_WVR_ACTIONS_H

#include "formats/wvr/source.h"

typedef enum EbWvrAction {
    WVR_DO_NOTHING,
    WVR_DO_CHECK_PAYLOAD,
    WVR_DO_ENTER,
    WVR_DO_ENTER_NUMBERED, /* VxWorks 7: the level is a field */
    WVR_DO_TICK,
    WVR_DO_EXIT,
    WVR_DO_DISPATCH,
    WVR_DO_IDLE,
    WVR_DO_STAY,
    WVR_DO_LOCK,
    WVR_DO_WAIT,
    WVR_DO_WAKE,
    WVR_DO_CHANGE_STATE,

    /* For control records, which make no event. */
    WVR_DO_SKIP,
    WVR_DO_NOTE,
    WVR_DO_NAME_TASK,
    WVR_DO_SET_CPU
} EbWvrAction;

/* A record's kind, packed so that the decoding loop needs one load. */
typedef struct EbWvrShape {
    uint32_t type; /* the base's number for an event's type; a control record's id */
    union {
        uint16_t size; /* of the whole record; 0 if it varies, or the id is not yet seen */
        uint16_t id;   /* replaces the size in an EbWvrRecord */
    };
    uint8_t action; /* an EbWvrAction */
    uint8_t flags;
} EbWvrShape;

enum {
    WVR_IS_SEEN = 1,
    WVR_IS_STAMPED = 2,
    WVR_IS_TICK = 4,
    WVR_IS_ENTRY = 8,
    WVR_WAS_HELD = 16 /* of one record: its stamp would have turned time back */
};

enum { WVR_ID_SIZE = 2, WVR_HEAD_SIZE = 6 /* an id and a stamp */ };

typedef struct EbWvrRecord {
    const uint8_t *fields;
    EbTime time;
    EbWvrShape shape;
} EbWvrRecord;

static inline const uint8_t *
EbWvrRecordStart(const EbWvrRecord *record)
{
    return record->fields - (record->shape.flags & WVR_IS_STAMPED ? WVR_HEAD_SIZE : WVR_ID_SIZE);
}

/* Leaves `type` for the caller to set. */
EbWvrShape EbWvrShapeOf(const EbWvrTarget *target, const EbWvrType *type);

/* Gives a definition error if a user's definition changes a layout that the model reads. */
bool EbWvrCheckLayouts(const EbWvrSource *source);

#endif
