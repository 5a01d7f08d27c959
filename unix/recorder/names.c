#include "names.h"

#include <string.h>

#include "modules.h"
#include "util/text.h"

enum {
    LARGEST_NAMES_CHUNK = 64 << 10,
    LONGEST_PROLOGUE = 256 /* in bytes; assumed where no symbol gives the function's size */
};

EbTable *ebSitesByAddress;
EbTable *ebFrameSizes;
static EbTable *sitesByNames;
static EbTable *namesByHash;

static bool
MakeRoom(EbProcess *process, size_t size)
{
    const size_t last = process->names ? process->names->size : 0;
    if (process->namesUsed + size <= last) {
        return true;
    }
    EbCallsChunk *chunk = EbAppendChunk(last < LARGEST_NAMES_CHUNK ? last + CALLS_PAGE : last);
    if (chunk) {
        EB_STORE(&chunk->kind, CALLS_NAMES);
        EbReleaseChunk(process->names);
        process->names = chunk;
        process->namesUsed = sizeof *chunk;
    }
    return chunk;
}

bool
EbWriteEntry(EbCallsEntryKind kind, uint32_t id, const void *body, size_t size, const char *text)
{
    EbProcess *process = ebRecording.process;
    const size_t length = text ? strnlen(text, CALLS_MAX_TEXT - 1) : 0;
    const uint16_t total = EbCallsEntrySize(size + (text ? length + 1 : 0));
    if (id > CALLS_MAX_ID) {
        EbNoteLoss(CALLS_LOST_TO_MEMORY);
        return false;
    }
    if (!MakeRoom(process, total)) {
        return false;
    }
    EbCallsEntry *entry = (EbCallsEntry *)((char *)process->names + process->namesUsed);
    memcpy(mempcpy(entry + 1, body ? body : "", size), text ? text : "", length);
    entry->size = total;
    entry->id = id;
    EB_STORE(&entry->kind, (uint16_t)kind);
    process->namesUsed += total;
    return true;
}

static bool
IsLeftOut(const char *name)
{
    bool hasOnly = false;
    bool isChosen = false;
    for (const char *filter = ebRecording.header->filters; *filter; filter += strlen(filter) + 1) {
        const bool matches = EbGlobMatches(filter + 1, name);
        if (*filter == '-' && matches) {
            return true;
        }
        hasOnly |= *filter == '+';
        isChosen |= matches;
    }
    return hasOnly && !isChosen;
}

/* Two unrelated hashes stand for the text, so that the table need not keep it. */
static EbSlot
KeyOf(const char *text)
{
    uint64_t first = UINT64_C(0xcbf29ce484222325);
    uint64_t second = 0;
    for (; *text; text++) {
        first = (first ^ (uint8_t)*text) * UINT64_C(0x100000001b3);
        second = (second + (uint8_t)*text) * UINT64_C(0x9e3779b97f4a7c15);
        second ^= second >> 29;
    }
    return (EbSlot){{first | 2, second}, 0};
}

static EbNameId
AddName(const char *text)
{
    const EbSlot slot = KeyOf(text);
    EbNameId name = (EbNameId)EbLookUp(&namesByHash, slot.key[0], slot.key[1]);
    if (name != 0) {
        return name;
    }
    const uint32_t id = EB_ADD(&ebRecording.header->nameCount, 1);
    name = id | (IsLeftOut(text) ? EB_LEFT_OUT : 0);
    return EbWriteEntry(CALLS_NAME, id, NULL, 0, text) &&
                   EbInsert(&namesByHash, slot.key[0], slot.key[1], name)
               ? name
               : 0;
}

static uint64_t
KeyOfFunction(EbNameId function)
{
    return (uint64_t)function << 1;
}

static EbSite
AddSite(EbNameId function, EbNameId caller)
{
    EbSite site = {.bits = EbLookUp(&sitesByNames, KeyOfFunction(function), caller)};
    if (site.bits != 0) {
        return site;
    }
    site.function = function;
    if (!(function & EB_LEFT_OUT)) {
        const EbCallsSite names = {function, caller & ~EB_LEFT_OUT};
        const uint32_t id = EB_ADD(&ebRecording.header->siteCount, 1);
        if (!EbWriteEntry(CALLS_SITE, id, &names, sizeof names, NULL)) {
            return (EbSite){.bits = 0};
        }
        site.id = id & CALLS_MAX_ID;
    }
    return EbInsert(&sitesByNames, KeyOfFunction(function), caller, site.bits)
               ? site
               : (EbSite){.bits = 0};
}

static void
Lock(EbPause *pause)
{
    EbBeginPause(pause);
    pthread_mutex_lock(&ebRecording.process->lock);
}

static void
Unlock(const EbPause *pause)
{
    pthread_mutex_unlock(&ebRecording.process->lock);
    EbEndPause(pause);
}

EbNameId
EbNameOf(const char *text)
{
    const EbSlot slot = KeyOf(text);
    EbNameId name = (EbNameId)EbLookUp(&namesByHash, slot.key[0], slot.key[1]);
    if (name == 0) {
        EbPause pause;
        Lock(&pause);
        EbNoteSeen(CALLS_SAW_NAMED);
        name = AddName(text);
        Unlock(&pause);
    }
    return name;
}

EbSite
EbSiteOfNames(EbNameId function, EbNameId caller)
{
    EbSite site = {.bits = EbLookUp(&sitesByNames, KeyOfFunction(function), caller)};
    if (site.bits == 0 && function != 0) {
        EbPause pause;
        Lock(&pause);
        site = AddSite(function, caller);
        Unlock(&pause);
    }
    return site;
}

/* An inlined function calls its hook from within its host, which is then its caller. */
static EbSite
AddSiteAt(uintptr_t function, uintptr_t hookSite, uintptr_t callSite, uint64_t time)
{
    const EbPlace place = EbDescribeAddress(function, time);
    const EbNameId name = AddName(place.name);
    const EbPlace host = EbDescribeAddress(hookSite - 1, time);
    const bool isInlined =
        host.start != 0 ? AddName(host.name) != name : hookSite - function > LONGEST_PROLOGUE;
    const EbNameId caller =
        AddName(EbDescribeAddress((isInlined ? hookSite : callSite) - 1, time).name);
    if (name == 0 || caller == 0) {
        return (EbSite){.bits = 0};
    }
    EbSite site = AddSite(name, caller);
    if (site.bits != 0) {
        site.isInlined = isInlined;
    }
    return site;
}

EbSite
EbLearnSite(uintptr_t function, uintptr_t hookSite, uintptr_t callSite, size_t frameSize,
            uint64_t time)
{
    EbPause pause;
    Lock(&pause);
    EbSite site = {.bits = EbLookUp(&ebSitesByAddress, hookSite, callSite)};
    if (site.bits == 0) {
        site = AddSiteAt(function, hookSite, callSite, time);
        if (site.bits != 0 && !EbInsert(&ebSitesByAddress, hookSite, callSite, site.bits)) {
            site.bits = 0;
        }
        if (site.bits != 0 && frameSize > 0 && !site.isInlined) {
            (void)EbInsert(&ebFrameSizes, hookSite, callSite, frameSize);
        }
    }
    Unlock(&pause);
    return site;
}

static void
ForgetKeysIn(EbTable *table, uintptr_t start, uintptr_t end)
{
    for (size_t i = 0; table && i <= table->mask; i++) {
        uint64_t *key = table->slots[i].key;
        if (key[0] - start < end - start || key[1] - start < end - start) {
            EB_STORE(&key[0], EB_FORGOTTEN);
        }
    }
}

static void
ForgetSitesIn(uintptr_t start, uintptr_t end)
{
    ForgetKeysIn(ebSitesByAddress, start, end);
    ForgetKeysIn(ebFrameSizes, start, end);
}

void
EbForgetUnloadedSites(void)
{
    EbPause pause;
    Lock(&pause);
    EbDropUnloadedModules(ForgetSitesIn);
    Unlock(&pause);
}
