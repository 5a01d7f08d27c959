#include "tcl/linux/record.h"

#ifdef __linux__
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/drafts.h"

/* Each thread occupies a slot, so a ring needs many slots, though larger slots cost less time. */
enum { WANTED_SLOTS = 256, LARGEST_SLOT = 64 << 10 };

typedef char *Demangle(const char *name, char *buffer, size_t *length, int *status);

typedef union Page {
    EbCallsChunk chunk;
    char bytes[CALLS_PAGE];
} Page;

typedef struct Demangler {
    int file;
    EbCallsHeader *header; /* mapped, as the program may have left children that still record */
    Demangle *demangle;
    Page page;
    size_t used;
} Demangler;

/* Checks RLIMIT_FSIZE first, as a write beyond it would raise SIGXFSZ. */
static bool
WriteAt(int file, const void *bytes, size_t size, uint64_t offset)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && offset + size > limit.rlim_cur) {
        errno = EFBIG;
        return false;
    }
    errno = ENOSPC; /* for a short write */
    return pwrite(file, bytes, size, (off_t)offset) == (ssize_t)size;
}

static bool
WriteRing(int file, const EbCallsHeader *header)
{
    union {
        EbCallsChunk chunk;
        char bytes[LARGEST_SLOT];
    } slot = {.bytes = {0}};
    slot.chunk = (EbCallsChunk){.magic = CALLS_CHUNK_MAGIC, .size = header->ringSlotSize};
    for (uint64_t i = 0; i < header->ringSlots; i++) {
        if (!WriteAt(file, &slot, slot.chunk.size, CALLS_PAGE + i * slot.chunk.size)) {
            return false;
        }
    }
    return true;
}

static void
CompleteHeader(EbCallsHeader *header, uint64_t ringBytes)
{
    struct utsname system;
    if (uname(&system) == 0) {
        memcpy(header->machine, system.machine,
               strnlen(system.machine, sizeof header->machine - 1));
    }
    memcpy(header->magic, CALLS_MAGIC, sizeof header->magic);
    header->version = CALLS_VERSION;
    if (ringBytes > 0) {
        const uint64_t size = ringBytes / WANTED_SLOTS / CALLS_PAGE * CALLS_PAGE;
        header->ringSlotSize =
            size < CALLS_PAGE ? CALLS_PAGE : (uint32_t)(size < LARGEST_SLOT ? size : LARGEST_SLOT);
        header->ringSlots = (uint32_t)(ringBytes / header->ringSlotSize);
    }
    header->chunkCount = header->ringSlots;
    header->claimedEnd = CALLS_PAGE + (uint64_t)header->ringSlots * header->ringSlotSize;
    header->writtenEnd = header->claimedEnd;
}

/* An old recording is replaced by a rename, as a process may still have it mapped. */
bool
EbCreateRecording(const char *path, EbCallsHeader *header, uint64_t ringBytes)
{
    char draft[PATH_MAX + 32];
    snprintf(draft, sizeof draft, "%.*s.%ld", PATH_MAX, path, (long)getpid());
    const int file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0) {
        return false;
    }
    const size_t ticket = EbDraftWatch(draft);
    CompleteHeader(header, ringBytes);
    const bool isMade = WriteAt(file, header, sizeof *header, 0) && WriteRing(file, header) &&
                        rename(draft, path) == 0;
    const int error = errno;
    close(file);
    if (!isMade) {
        unlink(draft);
    }
    EbDraftForget(ticket);
    errno = error;
    return isMade;
}

/* Tcl ignores SIGPIPE, which the program must not inherit. */
static int
Spawn(char *const arguments[], const sigset_t *mask, pid_t *child)
{
    posix_spawnattr_t attributes;
    sigset_t defaults;
    sigemptyset(&defaults);
    sigaddset(&defaults, SIGPIPE);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setsigdefault(&attributes, &defaults);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    const int error = posix_spawnp(child, arguments[0], NULL, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    return error;
}

/* Forwards signals, except the terminal's (SI_KERNEL), which reach the program directly. */
static int
Await(pid_t child, const sigset_t *signals, int *status)
{
    const struct timespec timeout = {1, 0}; /* in case SIGCHLD goes to another thread */
    pid_t ended;
    while ((ended = waitpid(child, status, WNOHANG)) == 0) {
        siginfo_t info;
        const int number = sigtimedwait(signals, &info, &timeout);
        if (number > 0 && number != SIGCHLD && info.si_code != SI_KERNEL && info.si_pid != child) {
            kill(child, number);
        }
    }
    return ended < 0 ? errno : 0;
}

bool
EbRunProgram(char *const arguments[], int *status, int *fatalSignal)
{
    static const int numbers[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    sigset_t signals;
    sigset_t former;
    sigemptyset(&signals);
    for (size_t i = 0; i < EB_COUNT_OF(numbers); i++) {
        sigaddset(&signals, numbers[i]);
    }
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &signals, &former);
    pid_t child;
    int ending = 0;
    int error = Spawn(arguments, &former, &child);
    error = error != 0 ? error : Await(child, &signals, &ending);
    while (sigtimedwait(&signals, NULL, &(struct timespec){0, 0}) > 0) {
    }
    sigprocmask(SIG_SETMASK, &former, NULL);
    *fatalSignal = WIFSIGNALED(ending) ? WTERMSIG(ending) : 0;
    *status = *fatalSignal != 0 ? 128 + *fatalSignal : WEXITSTATUS(ending);
    errno = error;
    return error == 0;
}

static void
AppendPage(Demangler *demangler)
{
    EbCallsHeader *header = demangler->header;
    if (demangler->used > sizeof(EbCallsChunk)) {
        const uint64_t end = __atomic_add_fetch(&header->claimedEnd, CALLS_PAGE, __ATOMIC_RELAXED);
        if (WriteAt(demangler->file, &demangler->page, CALLS_PAGE, end - CALLS_PAGE)) {
            __atomic_add_fetch(&header->chunkCount, 1, __ATOMIC_RELAXED);
            EbCallsRaise(&header->writtenEnd, end);
        }
    }
    memset(&demangler->page, 0, sizeof demangler->page);
    demangler->page.chunk =
        (EbCallsChunk){.magic = CALLS_CHUNK_MAGIC, .size = CALLS_PAGE, .kind = CALLS_NAMES};
    demangler->used = sizeof(EbCallsChunk);
}

static void
DemangleName(Demangler *demangler, uint32_t id, const char *name)
{
    char *text = strncmp(name, "_Z", 2) == 0 ? demangler->demangle(name, NULL, NULL, NULL) : NULL;
    if (text && strlen(text) < CALLS_MAX_TEXT) {
        const EbCallsEntry entry = {CALLS_NAME, EbCallsEntrySize(strlen(text) + 1), id};
        if (demangler->used + entry.size > CALLS_PAGE) {
            AppendPage(demangler);
        }
        memcpy(mempcpy(demangler->page.bytes + demangler->used, &entry, sizeof entry), text,
               strlen(text) + 1);
        demangler->used += entry.size;
    }
    free(text);
}

static void
DemangleChunk(Demangler *demangler, const char *bytes, size_t size)
{
    for (size_t at = sizeof(EbCallsChunk); size - at > sizeof(EbCallsEntry);) {
        const EbCallsEntry *entry = (const EbCallsEntry *)(bytes + at);
        if (entry->kind == 0 || entry->size <= sizeof *entry || entry->size > size - at) {
            return;
        }
        at += entry->size;
        if (entry->kind == CALLS_NAME && bytes[at - 1] == '\0') {
            DemangleName(demangler, entry->id, (const char *)(entry + 1));
        }
    }
}

/* Demangles the names afterwards. The recorder cannot, as the demangler calls malloc. */
static void
DemangleAll(Demangler *demangler, size_t size)
{
    const char *bytes = (const char *)demangler->header;
    void *library = dlopen("libstdc++.so.6", RTLD_LAZY);
    demangler->demangle = library ? (Demangle *)dlsym(library, "__cxa_demangle") : NULL;
    AppendPage(demangler);
    for (size_t at = CALLS_PAGE, step; demangler->demangle && size - at >= CALLS_PAGE; at += step) {
        const EbCallsChunk *chunk = (const EbCallsChunk *)(bytes + at);
        const bool isWhole = chunk->size >= CALLS_PAGE && chunk->size <= size - at;
        step = isWhole ? chunk->size : CALLS_PAGE;
        if (isWhole && chunk->kind == CALLS_NAMES) {
            DemangleChunk(demangler, bytes + at, step);
        }
    }
    AppendPage(demangler);
}

bool
EbFinishRecording(const char *path, EbCallsHeader *header)
{
    Demangler demangler = {.file = open(path, O_RDWR | O_CLOEXEC)};
    struct stat status;
    if (demangler.file < 0) {
        return false;
    }
    errno = EIO;
    const bool isThere = fstat(demangler.file, &status) == 0 && status.st_size >= CALLS_PAGE;
    demangler.header = isThere ? mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE,
                                      MAP_SHARED, demangler.file, 0)
                               : MAP_FAILED;
    if (demangler.header != MAP_FAILED) {
        DemangleAll(&demangler, (size_t)status.st_size);
        *header = *demangler.header;
        munmap(demangler.header, (size_t)status.st_size);
    }
    close(demangler.file);
    return demangler.header != MAP_FAILED;
}
#endif
