/*
 * What the engine needs beyond C11. unix/platform.c and win/platform.c supply it.
 */
#ifndef EB_PLATFORM_H
#define EB_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#define EB_NATIVE_SEPARATOR '\\'
#else
#define EB_NATIVE_SEPARATOR '/'
#endif

/* Much of a load's time goes to first touching memory. A system may ignore both of these hints. */

void EbPreferHugePages(void *start, size_t size);

/* As realloc, but where it can, it keeps the block so that growing it again copies nothing. */
void *EbReallocateLarge(void *block, size_t size);

/* Gives a block its pages. It changes no byte, and so another thread may be filling the block. */
void EbPopulate(const void *start, size_t size);

/* Gives the system back the pages of what has been freed, where the C library would keep them. */
void EbReturnFreeMemory(void);

/* A thread's structure must not move between its start and its join. */
typedef struct EbThread {
    void (*run)(void *argument);
    void *argument;
    uint64_t handle[2]; /* the system's */
} EbThread;

bool EbThreadStart(EbThread *thread);
void EbThreadJoin(const EbThread *thread);

/* Whether this process may run on more than one core. */
bool EbHasSecondCore(void);

/* A lock and a condition variable. It must not move between its init and its destroy. */
typedef struct EbMonitor {
    uint64_t lock[8]; /* both are the system's */
    uint64_t condition[8];
} EbMonitor;

bool EbMonitorInit(EbMonitor *monitor);
void EbMonitorDestroy(EbMonitor *monitor);
void EbMonitorEnter(EbMonitor *monitor);
void EbMonitorLeave(EbMonitor *monitor);

/* Leaves the monitor while it sleeps. It may wake for no reason. */
void EbMonitorWait(EbMonitor *monitor);
void EbMonitorNotify(EbMonitor *monitor);

typedef struct EbPath {
    char text[4096];
} EbPath;

/* The file that this library was loaded from. Its text is empty if that is not known. */
EbPath EbLibraryFile(void);

/* The encoding of an EbPath, as Tcl names it, or NULL for the system's. */
const char *EbPathEncoding(void);

/*
 * Has `cleanUp` called, in a signal handler or in another thread, before Ctrl-C or the like ends
 * the process. A signal that the program ignores or handles is left alone.
 */
void EbBeforeTermination(void (*cleanUp)(void));

/*
 * While this is on, Ctrl-C or a request to terminate does not end the process, and only makes
 * EbWasInterrupted true. Here too, a signal that the program ignores or handles is left alone.
 */
void EbCatchInterrupts(bool isOn);
bool EbWasInterrupted(void);

/*
 * From now on Ctrl-C does not end the process. It makes EbTakeInterrupt true, once, and has
 * `notify` called in another thread. Call this only once. False if the system refuses.
 */
bool EbDivertInterrupts(void (*notify)(void));
bool EbTakeInterrupt(void);

/* For a `cleanUp`. `handle` is the system's for the open file, as Tcl passes one, or NULL. */
void EbRemoveOpenFile(const char *path, void *handle);

typedef struct EbConnection {
    void *handle;  /* the system's socket, as Tcl passes one */
    char peer[64]; /* its address, in digits */
} EbConnection;

/* Says whether a connection was waiting at a listening socket, which it leaves non-blocking. */
bool EbAcceptWaiting(void *server, EbConnection *connection);

/*
 * Reads up to `*size` bytes from a non-blocking socket, and sets `*size`, to 0 if the peer has
 * closed in good order. Returns 0, EAGAIN if nothing has come, or another value of errno.
 */
int EbReceive(void *socket, uint8_t *bytes, size_t *size);

#endif
