#include "util/drafts.h"

#include <stdatomic.h>
#include <string.h>

#include "util/platform.h"

enum { MOST_DRAFTS = 16 };
enum { FREE, CLAIMED, WATCHED };

static struct {
    atomic_int state;
    void *_Atomic handle;
    EbPath path;
} drafts[MOST_DRAFTS];

static void
RemoveAll(void)
{
    for (size_t i = 0; i < MOST_DRAFTS; i++) {
        if (drafts[i].state == WATCHED) {
            EbRemoveOpenFile(drafts[i].path.text, drafts[i].handle);
        }
    }
}

size_t
EbDraftWatch(const char *path)
{
    const size_t size = strlen(path) + 1;
    EbBeforeTermination(RemoveAll);
    for (size_t i = 0; i < MOST_DRAFTS && size <= sizeof drafts[i].path.text; i++) {
        int expected = FREE;
        if (atomic_compare_exchange_strong(&drafts[i].state, &expected, CLAIMED)) {
            memcpy(drafts[i].path.text, path, size);
            drafts[i].handle = NULL;
            drafts[i].state = WATCHED;
            return i;
        }
    }
    return MOST_DRAFTS;
}

void
EbDraftSetHandle(size_t ticket, void *handle)
{
    if (ticket < MOST_DRAFTS) {
        drafts[ticket].handle = handle;
    }
}

void
EbDraftForget(size_t ticket)
{
    if (ticket < MOST_DRAFTS) {
        drafts[ticket].state = FREE;
    }
}
