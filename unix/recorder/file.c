#include "file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>

#include "clock.h"

enum { ZEROS = 64 << 10 };

EbRecording ebRecording;

static struct {
    bool hasTried;
    char path[PATH_MAX];
    int descriptor;
    struct stat identity;
    size_t pageSize;
    char *ring;
} file;

static void *
MapPart(int descriptor, uint64_t offset, size_t size)
{
    const size_t lead = offset % file.pageSize;
    const long mapping = syscall(SYS_mmap, NULL, lead + size, PROT_READ | PROT_WRITE, MAP_SHARED,
                                 descriptor, offset - lead);
    return mapping == -1 ? NULL : (char *)mapping + lead;
}

static void
ForgetProcess(void)
{
    memset(ebRecording.process, 0, sizeof *ebRecording.process);
}

static EbCallsHeader *
MapHeader(const char *path)
{
    memcpy(file.path, path, strlen(path) + 1);
    file.pageSize = (size_t)getpagesize();
    file.descriptor = EbMoveAside(EbOpenFile(path, O_RDWR));
    EbCallsHeader *header =
        fstat(file.descriptor, &file.identity) == 0 && file.identity.st_size >= CALLS_PAGE
            ? MapPart(file.descriptor, 0, CALLS_PAGE)
            : NULL;
    if (header && memcmp(header->magic, CALLS_MAGIC, sizeof header->magic) == 0 &&
        header->version == CALLS_VERSION) {
        return header;
    }
    EbUnmapMemory(header, CALLS_PAGE);
    EbCloseFile(file.descriptor);
    return NULL;
}

static void
Open(void)
{
    const char *path = secure_getenv(CALLS_VARIABLE);
    EbCallsHeader *header = path && strlen(path) < sizeof file.path ? MapHeader(path) : NULL;
    EbProcess *process = header ? EbMapMemory(sizeof *process) : NULL;
    if (!process) {
        return;
    }
    if (syscall(SYS_madvise, process, sizeof *process, MADV_WIPEONFORK) != 0) {
        pthread_atfork(NULL, NULL, ForgetProcess);
    }
    if (header->ringSlots > 0) {
        file.ring =
            MapPart(file.descriptor, CALLS_PAGE, (size_t)header->ringSlots * header->ringSlotSize);
    }
    EbChooseClock();
    ebRecording = (EbRecording){
        .header = header,
        .process = process,
        .space = EB_ADD(&header->spaceCount, 1),
        .counterCount = header->counterCount,
        .maxDepth = header->maxDepth > 0 ? header->maxDepth : UINT32_MAX,
        .wantsValues = header->wantsValues,
    };
}

bool
EbIsRecording(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!EB_LOAD(&file.hasTried)) {
        /* The dynamic loader calls a program's own malloc before there is an environment. */
        if (!environ) {
            return false;
        }
        EbPause pause;
        EbBeginPause(&pause);
        pthread_once(&once, Open);
        EB_STORE(&file.hasTried, true);
        EbEndPause(&pause);
    }
    return ebRecording.header;
}

void
EbNoteLoss(EbCallsLoss cause)
{
    EB_SWAP_IF(&ebRecording.header->loss, CALLS_LOST_IN_HANDLER, cause);
}

void
EbNoteSeen(uint32_t what)
{
    __atomic_or_fetch(&ebRecording.header->seen, what, __ATOMIC_RELAXED);
}

static bool
IsTheRecording(int descriptor)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 && status.st_ino == file.identity.st_ino &&
           status.st_dev == file.identity.st_dev;
}

/* The program may have closed the descriptor, and opened a file of its own in its place. */
static int
Descriptor(void)
{
    const int known = EB_LOAD(&file.descriptor);
    if (IsTheRecording(known)) {
        return known;
    }
    const int reopened = EbMoveAside(EbOpenFile(file.path, O_RDWR));
    if (!IsTheRecording(reopened)) {
        EbCloseFile(reopened);
        return -1;
    }
    EB_STORE(&file.descriptor, reopened);
    return reopened;
}

/* Writing the zeros claims the space: a store to a hole in a full disk would raise SIGBUS. */
static bool
WriteBlankChunk(int descriptor, uint64_t offset, size_t size)
{
    static char zeros[ZEROS] = {0};
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && offset + size > limit.rlim_cur) {
        errno = EFBIG;
        return false;
    }
    EbCallsChunk blank = {.magic = CALLS_CHUNK_MAGIC, .size = (uint32_t)size};
    struct iovec parts[1 + CALLS_MAX_CHUNK / ZEROS] = {{&blank, sizeof blank}};
    size_t count = 1;
    for (size_t done = sizeof blank; done < size; done += parts[count++].iov_len) {
        parts[count] = (struct iovec){zeros, size - done < ZEROS ? size - done : ZEROS};
    }
    errno = ENOSPC; /* for a short write */
    return syscall(SYS_pwritev, descriptor, parts, count, offset, 0L) == (long)size;
}

EbCallsChunk *
EbAppendChunk(size_t size)
{
    EbCallsHeader *header = ebRecording.header;
    if (EB_LOAD(&header->loss) == CALLS_LOST_TO_SPACE) {
        return NULL;
    }
    const int descriptor = Descriptor();
    if (descriptor < 0) {
        EbNoteLoss(CALLS_LOST_TO_FILE);
        return NULL;
    }
    const uint64_t end = EB_ADD(&header->claimedEnd, size);
    if (!WriteBlankChunk(descriptor, end - size, size)) {
        const bool isFull = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
        EbNoteLoss(isFull ? CALLS_LOST_TO_SPACE : CALLS_LOST_TO_FILE);
        return NULL;
    }
    EbCallsRaise(&header->writtenEnd, end);
    EB_ADD(&header->chunkCount, 1);
    EbCallsChunk *chunk = MapPart(descriptor, end - size, size);
    if (!chunk) {
        EbNoteLoss(CALLS_LOST_TO_MEMORY);
        return NULL;
    }
#ifdef MADV_POPULATE_WRITE
    syscall(SYS_madvise, chunk, size, MADV_POPULATE_WRITE);
#endif
    return chunk;
}

static bool
IsGone(uint32_t pid)
{
    return pid != ebRecording.process->pid && syscall(SYS_kill, pid, 0) != 0 && errno == ESRCH;
}

/* Takes the ring's slots in turn, skipping any that a live thread is still writing. */
EbCallsChunk *
EbClaimRingSlot(void)
{
    EbCallsHeader *header = ebRecording.header;
    for (uint32_t i = 0; file.ring && i < 2 * header->ringSlots; i++) {
        const uint64_t slot = (EB_ADD(&header->ringTurn, 1) - 1) % header->ringSlots;
        EbCallsChunk *chunk = (EbCallsChunk *)(file.ring + slot * header->ringSlotSize);
        const uint32_t owner = EB_LOAD(&chunk->owner);
        if ((owner == 0 || IsGone(owner)) &&
            EB_SWAP_IF(&chunk->owner, owner, ebRecording.process->pid)) {
            EB_STORE(&chunk->kind, CALLS_BLANK);
            EB_IN_ORDER();
            memset(chunk + 1, 0, header->ringSlotSize - sizeof *chunk);
            return chunk;
        }
    }
    EbNoteLoss(file.ring ? CALLS_LOST_TO_RING : CALLS_LOST_TO_MEMORY);
    return NULL;
}

void
EbUnmapChunk(const EbCallsChunk *chunk)
{
    const bool isInRing = chunk && file.ring && chunk->kind != CALLS_NAMES;
    if (chunk && !isInRing) {
        const size_t lead = (uintptr_t)chunk % file.pageSize;
        EbUnmapMemory((const char *)chunk - lead, lead + chunk->size);
    }
}

void
EbReleaseChunk(EbCallsChunk *chunk)
{
    if (chunk && chunk->owner != 0) {
        EB_STORE(&chunk->owner, 0);
    } else {
        EbUnmapChunk(chunk);
    }
}
