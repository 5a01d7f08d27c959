/*
 * The ids of the records that mean something to the reader. All else comes from definitions.
 */
#ifndef EB_WVR_IDS_H
#define EB_WVR_IDS_H

enum {
    WVR_BEGIN = 0,
    WVR_TIMER_ROLLOVER = 2,
    WVR_TASK_NAME = 3,
    WVR_CONFIG = 4,
    WVR_BUFFER = 5,           /* 5.x */
    WVR_TIMESTAMP_CONFIG = 8, /* 6.x, like the next two */
    WVR_CPU_ID = 10,
    WVR_IDLE_INFO = 19,

    WVR_FIRST_EVENT = 50,
    WVR_DISPATCH = 52,
    WVR_NO_DISPATCH = 53,
    WVR_DISPATCH_INHERITED = 54,
    WVR_NO_DISPATCH_INHERITED = 55,
    WVR_IDLE = 56,
    WVR_LOCK = 57,
    WVR_UNLOCK = 58,
    WVR_TICK = 59,
    WVR_SET_STATE = 61,
    WVR_STATE_CHANGE = 70,
    WVR_UNLOCK_TO_ZERO = 74,
    WVR_UNLOCK_TO_NONZERO = 75,
    WVR_INTERRUPT_EXIT_TO_KERNEL = 100,
    WVR_INTERRUPT_EXIT = 101,
    WVR_FIRST_INTERRUPT = 102,
    WVR_LAST_INTERRUPT = 599,

    WVR_SPAWN = 600,
    WVR_DELETE = 601,
    WVR_SUSPEND = 602,
    WVR_RESUME = 603,
    WVR_PRIORITY_RAISE = 604,
    WVR_PRIORITY_LOWER = 605,
    WVR_DELAY = 609,
    WVR_UNDELAY = 610,
    WVR_PEND_GET = 613,
    WVR_PEND_FLUSH = 614,
    WVR_PEND = 615,
    WVR_PEND_TERMINATE = 617,
    WVR_TICK_UNDELAY = 618,
    WVR_FIRST_OBJECT_STEP = 619, /* the EVENT_OBJ_ records, but for 629 to 631 */
    WVR_GIVING = 620,
    WVR_TAKING = 621,
    WVR_SENDING = 623,
    WVR_RECEIVING = 624,
    WVR_STOP = 629,
    WVR_CONTINUE = 630,
    WVR_TICK_TIMEOUT = 631,
    WVR_READ_TAKING = 647,
    WVR_WRITE_TAKING = 648,
    WVR_LAST_OBJECT_STEP = 648,

    /* Calls on kernel objects, which only the highest level logs. */
    WVR_FIRST_CALL = 10000,
    WVR_SEM_GIVE = 10012,
    WVR_SEM_TAKE = 10015,
    WVR_CONDVAR_WAIT = 10110, /* 7 */
    WVR_LAST_CALL = 19999
};

#endif
