/*
 * Named frames let a script interpreter show its own functions among the C functions of a
 * recording. Build with the flags that `eventbase record --cflags` prints. Without those flags, or
 * when the program is not being recorded, the macros do nothing. See eventbase-record(1).
 */
#ifndef EVENTBASE_H
#define EVENTBASE_H

#ifdef __cplusplus
extern "C" {
#endif

#ifndef EVENTBASE_LINKAGE
#define EVENTBASE_LINKAGE __attribute__((weak))
#endif

EVENTBASE_LINKAGE void eventbase_enter_frame(const char *name);
EVENTBASE_LINKAGE void eventbase_leave_frame(const char *name);

#ifdef __cplusplus
}
#endif

/* Enters a frame in the calling thread. The name is copied. */
#define EVENTBASE_ENTER(name) (eventbase_enter_frame ? eventbase_enter_frame(name) : (void)0)

/*
 * Leaves the innermost frame with this name, and any named frames inside it. NULL matches any name.
 */
#define EVENTBASE_LEAVE(name) (eventbase_leave_frame ? eventbase_leave_frame(name) : (void)0)

#endif
