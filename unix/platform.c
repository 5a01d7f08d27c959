#include "util/platform.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#if defined(MADV_HUGEPAGE) || defined(MADV_POPULATE_WRITE)
/* Covers every page that the range touches: advice for less would split malloc's mapping. */
static void
Advise(const void *start, size_t size, int advice)
{
    const size_t lead = (uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);
    (void)madvise((void *)((uintptr_t)start - lead), size + lead, advice);
}
#endif

void
EbPreferHugePages(void *start, size_t size)
{
#ifdef MADV_HUGEPAGE
    Advise(start, size, MADV_HUGEPAGE);
#else
    (void)start;
    (void)size;
#endif
}

/*
 * glibc grows a mapped block by moving its pages, but maps a block only if it fits no hole in the
 * heap. So we first ask for more than all the holes have. The block stays mapped as it shrinks.
 */
void *
EbReallocateLarge(void *block, size_t size)
{
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 33
    void *mapped = realloc(block, size + mallinfo2().fordblks);
    if (mapped) {
        void *fitted = realloc(mapped, size);
        return fitted ? fitted : mapped;
    }
#endif
    return realloc(block, size);
}

void
EbReturnFreeMemory(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

void
EbPopulate(const void *start, size_t size)
{
#ifdef MADV_POPULATE_WRITE
    Advise(start, size, MADV_POPULATE_WRITE);
#else
    (void)start;
    (void)size;
#endif
}

_Static_assert(sizeof(pthread_t) <= sizeof((EbThread *)0)->handle, "a thread's id must fit");

static void *
Run(void *argument)
{
    const EbThread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

bool
EbThreadStart(EbThread *thread)
{
    pthread_t id;
    if (pthread_create(&id, NULL, Run, thread) != 0) {
        return false;
    }
    memcpy(thread->handle, &id, sizeof id);
    return true;
}

void
EbThreadJoin(const EbThread *thread)
{
    pthread_t id;
    memcpy(&id, thread->handle, sizeof id);
    pthread_join(id, NULL);
}

bool
EbHasSecondCore(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return CPU_COUNT(&allowed) > 1;
    }
#endif
    return sysconf(_SC_NPROCESSORS_ONLN) > 1;
}

_Static_assert(sizeof(pthread_mutex_t) <= sizeof((EbMonitor *)0)->lock, "a mutex must fit");
_Static_assert(sizeof(pthread_cond_t) <= sizeof((EbMonitor *)0)->condition, "a condition must fit");

bool
EbMonitorInit(EbMonitor *monitor)
{
    if (pthread_mutex_init((void *)monitor->lock, NULL) != 0) {
        return false;
    }
    if (pthread_cond_init((void *)monitor->condition, NULL) != 0) {
        pthread_mutex_destroy((void *)monitor->lock);
        return false;
    }
    return true;
}

void
EbMonitorDestroy(EbMonitor *monitor)
{
    pthread_cond_destroy((void *)monitor->condition);
    pthread_mutex_destroy((void *)monitor->lock);
}

void
EbMonitorEnter(EbMonitor *monitor)
{
    pthread_mutex_lock((void *)monitor->lock);
}

void
EbMonitorLeave(EbMonitor *monitor)
{
    pthread_mutex_unlock((void *)monitor->lock);
}

void
EbMonitorWait(EbMonitor *monitor)
{
    pthread_cond_wait((void *)monitor->condition, (void *)monitor->lock);
}

void
EbMonitorNotify(EbMonitor *monitor)
{
    pthread_cond_broadcast((void *)monitor->condition);
}

EbPath
EbLibraryFile(void)
{
    static const char inThisLibrary = 0;
    EbPath path = {""};
    Dl_info info;
    if (dladdr(&inThisLibrary, &info)) {
        snprintf(path.text, sizeof path.text, "%s", info.dli_fname);
    }
    return path;
}

const char *
EbPathEncoding(void)
{
    return NULL;
}

static void (*_Atomic beforeTermination)(void);

/* The first process of a container outlives a signal that has its default action. */
static void
Terminate(int number)
{
    enum { STATUS_OF_SIGNALS = 128 };
    beforeTermination();
    (void)signal(number, SIG_DFL);
    (void)raise(number);
    /* cppcheck-suppress unreachableCode */
    _exit(STATUS_OF_SIGNALS + number);
}

void
EbBeforeTermination(void (*cleanUp)(void))
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ};
    struct sigaction action = {.sa_handler = Terminate, .sa_flags = SA_NODEFER};
    sigemptyset(&action.sa_mask);
    beforeTermination = cleanUp;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction former;
        if (sigaction(numbers[i], NULL, &former) == 0 && former.sa_handler == SIG_DFL) {
            sigaction(numbers[i], &action, NULL);
        }
    }
}

static _Atomic bool wasInterrupted;

static void
NoteInterrupt(int number)
{
    (void)number;
    wasInterrupted = true;
}

void
EbCatchInterrupts(bool isOn)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGTERM};
    static struct sigaction formers[sizeof numbers / sizeof *numbers];
    struct sigaction action = {.sa_handler = NoteInterrupt, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction now;
        if (sigaction(numbers[i], NULL, &now) != 0) {
            continue;
        }
        if (isOn && (now.sa_handler == SIG_DFL || now.sa_handler == Terminate)) {
            sigaction(numbers[i], &action, &formers[i]);
        } else if (!isOn && now.sa_handler == NoteInterrupt) {
            sigaction(numbers[i], &formers[i], NULL);
        }
    }
}

bool
EbWasInterrupted(void)
{
    return wasInterrupted;
}

static _Atomic bool isInterruptPending;
static void (*notifyOfInterrupt)(void);
static int interruptPipe[2];

static void
PassInterruptOn(int number)
{
    const int error = errno;
    const char byte = (char)number;
    isInterruptPending = true;
    (void)!write(interruptPipe[1], &byte, 1);
    errno = error;
}

/* Unlike a signal handler, a thread may take locks. */
static void
AwaitInterrupts(void *unused)
{
    (void)unused;
    char byte;
    while (read(interruptPipe[0], &byte, 1) > 0 || errno == EINTR) {
        notifyOfInterrupt();
    }
}

bool
EbDivertInterrupts(void (*notify)(void))
{
    static EbThread thread = {.run = AwaitInterrupts};
    struct sigaction action = {.sa_handler = PassInterruptOn};
    sigemptyset(&action.sa_mask);
    notifyOfInterrupt = notify;
    return pipe(interruptPipe) == 0 && fcntl(interruptPipe[0], F_SETFD, FD_CLOEXEC) == 0 &&
           fcntl(interruptPipe[1], F_SETFD, FD_CLOEXEC) == 0 && EbThreadStart(&thread) &&
           sigaction(SIGINT, &action, NULL) == 0;
}

bool
EbTakeInterrupt(void)
{
    return atomic_exchange(&isInterruptPending, false);
}

void
EbRemoveOpenFile(const char *path, void *handle)
{
    (void)handle;
    unlink(path);
}

bool
EbAcceptWaiting(void *server, EbConnection *connection)
{
    const int listening = (int)(intptr_t)server;
    struct sockaddr_storage address;
    socklen_t size = sizeof address;
    if (fcntl(listening, F_SETFL, O_NONBLOCK) != 0) {
        return false;
    }
    const int accepted = accept(listening, (struct sockaddr *)&address, &size);
    if (accepted < 0) {
        return false;
    }
    *connection = (EbConnection){.handle = (void *)(intptr_t)accepted};
    (void)getnameinfo((const struct sockaddr *)&address, size, connection->peer,
                      sizeof connection->peer, NULL, 0, NI_NUMERICHOST);
    return true;
}

int
EbReceive(void *socket, uint8_t *bytes, size_t *size)
{
    const ssize_t count = recv((int)(intptr_t)socket, bytes, *size, 0);
    *size = count > 0 ? (size_t)count : 0;
    return count >= 0 ? 0 : errno == EINTR ? EAGAIN : errno;
}
