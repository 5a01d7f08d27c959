/* The kernel's instrumentation: turns what happens into records, as far as the level asks. */

#ifndef WVRSIM_LOG_H
#define WVRSIM_LOG_H

#include "kernel.h"

enum {
    EVENT_BEGIN = 0,
    EVENT_TIMER_ROLLOVER = 2,
    EVENT_TASKNAME = 3,
    EVENT_CONFIG = 4,
    EVENT_BUFFER = 5,
    EVENT_LOG_COMMENT = 7,
    EVENT_TIMESTAMP_CONFIG = 8,
    EVENT_CPU_ID = 10,
    EVENT_NUM_CPU = 17,
    EVENT_OS_REVISION = 18,
    EVENT_IDLE_INFO = 19,

    EVENT_DISPATCH = 52,
    EVENT_NODISPATCH = 53,
    EVENT_DISPATCH_PI = 54,
    EVENT_NODISPATCH_PI = 55,
    EVENT_IDLE = 56,
    EVENT_TASKLOCK = 57,
    EVENT_TASKUNLOCK = 58,
    EVENT_TICKANNOUNCE = 59,
    EVENT_TASKUNLOCK_ZERO = 74,
    EVENT_TASKUNLOCK_NONZERO = 75,
    EVENT_INT_EXIT_K = 100,
    EVENT_INT_EXIT = 101,
    EVENT_INT_ENT = 102,

    FIRST_STATE_EVENT = 600,
    EVENT_WINDSPAWN = 600,
    EVENT_WINDDELETE = 601,
    EVENT_WINDSUSPEND = 602,
    EVENT_WINDRESUME = 603,
    EVENT_WINDPRIORITYSETRAISE = 604,
    EVENT_WINDPRIORITYSETLOWER = 605,
    EVENT_WINDDELAY = 609,
    EVENT_WINDPENDQGET = 613,
    EVENT_WINDPENDQPUT = 615,
    EVENT_WINDTICKUNDELAY = 618,
    EVENT_OBJ_SEMGIVE = 620,
    EVENT_OBJ_SEMTAKE = 621,
    EVENT_OBJ_MSGSEND = 623,
    EVENT_OBJ_MSGRECEIVE = 624,
    EVENT_WINDTICKTIMEOUT = 631,

    FIRST_OBJECT_EVENT = 10000,
    EVENT_TASKSPAWN = 10000,
    EVENT_TASKDESTROY = 10001,
    EVENT_TASKDELAY = 10002,
    EVENT_TASKPRIORITYSET = 10003,
    EVENT_TASKSUSPEND = 10004,
    EVENT_TASKRESUME = 10005,
    EVENT_SEMGIVE = 10012,
    EVENT_SEMTAKE = 10015,
    EVENT_MSGQRECEIVE = 10022,
    EVENT_MSGQSEND = 10023,
    EVENT_MEMALLOC = 10030,
    EVENT_MEMFREE = 10031,

    EVENT_USER = 40000
};

/* Where all the target's code is said to be. */
enum { CODE_ADDRESS = 0x104000 };

/* The last two arguments of logEvent. Give the fields in the order of 6.x. */
#define FIELDS(...) (const uint64_t[]){__VA_ARGS__}, COUNT_OF(((const uint64_t[]){__VA_ARGS__}))
#define NO_FIELDS NULL, 0

void logEvent(Kernel *kernel, uint32_t id, const uint64_t *fields, size_t count);

/* For a record that belongs to the context which it makes current. */
void logEventIn(Kernel *kernel, const Context *context, uint32_t id, const uint64_t *fields,
                size_t count);

void logUserEvent(Kernel *kernel, uint32_t number, const uint8_t *data, size_t size);
void logRollover(Kernel *kernel);

/* header.c */
void logHeader(Kernel *kernel);
void logTaskName(Kernel *kernel, const Context *task);

#endif
