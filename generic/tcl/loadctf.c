/*
 * Gives the CTF reader its files, which library/ctf.tcl finds.
 */
#include "formats/ctf/reader.h"
#include "import/bytes.h"
#include "tcl/load.h"
#include "util/prefault.h"

enum { MAX_METADATA_BYTES = 64 << 20 };

/* The words for each file in a plan. */
enum { KIND, PATH, NAME, SIZE, ENTRY_WORDS };

/* Reading the files is counted as the first half of the work, and merging them as the second. */
typedef struct Job {
    EbLoading *load;
    EbCtfReader *reader;
    uint64_t unpacked; /* the bytes of the streams and their indexes */
    EbPrefaulter prefaulter;
} Job;

static Tcl_Obj *
Ask(const EbLoading *load, const char *procedure)
{
    Tcl_Obj *words[] = {load->path, load->definitionPaths ? load->definitionPaths : Tcl_NewObj()};
    return EbCallLibrary(load->package, procedure, Tcl_NewListObj(2, words));
}

bool
EbClaimCtf(EbLoading *load, bool *isClaimed)
{
    Tcl_Obj *answer = Ask(load, "::eventbase::IsTrace");
    if (!answer) {
        return false;
    }
    *isClaimed = strcmp(Tcl_GetString(answer), "1") == 0;
    Tcl_DecrRefCount(answer);
    return true;
}

static bool
Report(void *clientData, uint64_t merged)
{
    const Job *job = clientData;
    EbLoading shown = *job->load;
    const double share = job->unpacked ? (double)merged / (double)job->unpacked : 0;
    shown.done = (shown.done + (uint64_t)((double)shown.done * share)) / 2;
    return EbReportProgress(&shown);
}

static bool
CheckSize(const EbLogFile *file, bool isMetadata, uint64_t size)
{
    EbPackage *package = file->load->package;
    if (!isMetadata) {
        return EbCheckLogSize(&package->engine, file->load->file, size);
    }
    return size <= MAX_METADATA_BYTES ||
           EB_FAIL(&package->engine, EB_ERROR_LIMIT, "bytes", NULL,
                   "%s: the metadata is larger than %d MiB", EbGetText(package, file->path),
                   MAX_METADATA_BYTES >> 20);
}

/* The first block has one byte more than the file should need, so that its end is seen at once. */
static bool
Grow(Job *job, const EbLogFile *file, EbCtfContents *contents, size_t *capacity)
{
    EbPrefaultStop(&job->prefaulter);
    *capacity += *capacity > file->size ? *capacity : (size_t)file->size + 1;
    uint8_t *bytes = EbReallocate(&job->load->package->engine, contents->bytes,
                                  *capacity + EB_CTF_SPARE_BYTES, 1);
    contents->bytes = bytes ? bytes : contents->bytes;
    return bytes != NULL;
}

static bool
ReadAll(Job *job, const EbLogFile *file, bool isMetadata, EbCtfContents *contents)
{
    const size_t readSize = job->load->package->readSize;
    bool isGood = CheckSize(file, isMetadata, isMetadata ? file->size : job->load->size);
    for (size_t capacity = 0, size = 1; isGood && size > 0; contents->size += size) {
        if (contents->size == capacity && !Grow(job, file, contents, &capacity)) {
            return false;
        }
        uint8_t *room = contents->bytes + contents->size;
        size = capacity - contents->size < readSize ? capacity - contents->size : readSize;
        EbPrefaultAhead(&job->prefaulter, room, contents->bytes + capacity);
        isGood =
            EbInputRead(file->input, room, &size) && Report(job, 0) &&
            CheckSize(file, isMetadata, (isMetadata ? 0 : job->unpacked) + contents->size + size);
    }
    EbPrefaultStop(&job->prefaulter);
    job->unpacked += isMetadata ? 0 : contents->size;
    contents->loss = EbLogFileLoss(file);
    return isGood;
}

/* `entry` is a row of the plan. */
static bool
AddFile(Job *job, const char *kind, Tcl_Obj *const entry[])
{
    EbPackage *package = job->load->package;
    const bool isMetadata = strcmp(kind, "metadata") == 0;
    uint64_t plannedSize;
    if (!EbGetUnsigned(package, entry[SIZE], &plannedSize)) {
        return false;
    }
    EbLogFile file;
    EbCtfContents contents = {0};
    bool isAdded = EbLogFileOpen(&file, job->load, entry[PATH]);

    /* It may have been truncated while the files before it were read. */
    file.hasShrunk |= file.size < plannedSize;
    if (isAdded && ReadAll(job, &file, isMetadata, &contents)) {
        isAdded = (isMetadata                   ? EbCtfAddMetadata
                   : strcmp(kind, "index") == 0 ? EbCtfAddIndex
                                                : EbCtfAddStreamFile)(
            job->reader, EbGetText(package, entry[NAME]), contents);
    } else {
        isAdded = false;
        EbFree(&package->engine, contents.bytes);
    }
    EbLogFileClose(&file);
    return isAdded;
}

static bool
AddMapping(const Job *job, bool isBuiltIn, Tcl_Obj *path)
{
    EbPackage *package = job->load->package;
    Tcl_Obj *text = EbCallLibrary(package, "::eventbase::ReadText", path);
    if (!text) {
        return false;
    }
    const bool isAdded =
        EbCtfAddMapping(job->reader, EbGetText(package, path), EbGetText(package, text), isBuiltIn);
    Tcl_DecrRefCount(text);
    return isAdded;
}

/* The plan is the size of it all, and then an entry for each file. */
static bool
FollowPlan(Job *job, Tcl_Obj *plan)
{
    Tcl_Size count;
    Tcl_Obj **words;
    if (Tcl_ListObjGetElements(job->load->package->interp, plan, &count, &words) != TCL_OK) {
        return EbHostFailed(job->load->package);
    }
    bool isGood = count == 0 || EbGetUnsigned(job->load->package, words[0], &job->load->size);
    for (Tcl_Size i = 1; isGood && i + ENTRY_WORDS <= count; i += ENTRY_WORDS) {
        const char *kind = Tcl_GetString(words[i + KIND]);
        const bool isBuiltIn = strcmp(kind, "builtIn") == 0;
        if (strcmp(kind, "unused") == 0) {
            isGood = EbBaseWarn(job->load->base,
                                "-definitions %s is no mapping or metadata for a CTF trace, and is "
                                "ignored",
                                EbGetText(job->load->package, words[i + PATH]));
        } else {
            isGood = isBuiltIn || strcmp(kind, "mapping") == 0
                         ? AddMapping(job, isBuiltIn, words[i + PATH])
                         : AddFile(job, kind, &words[i]);
        }
    }
    return isGood;
}

static bool
ReadEvents(Job *job)
{
    const EbLoading *load = job->load;
    EbCtfOptions options = {load->frequency, load->recovers};
    return EbCtfRead(job->reader, &options, Report, job) &&
           EbWarnOfOptions(load, options.recovers ? 0 : EB_LOAD_RECOVER,
                           "a CTF trace in packets, which is always read on past damage") &&
           EbWarnOfOptions(load, EB_LOAD_PROCESSORS, "a CTF trace") &&
           EbWarnOfOptions(load, options.frequency ? 0 : EB_LOAD_FREQUENCY,
                           "this CTF trace, which has no clock that it could set");
}

bool
EbReadCtf(EbLoading *load)
{
    Tcl_Obj *plan = Ask(load, "::eventbase::PlanTrace");
    if (!plan) {
        return false;
    }
    Job job = {load, .reader = EbCtfReaderCreate(load->base)};
    const bool isRead =
        job.reader && FollowPlan(&job, plan) && ReadEvents(&job) && EbReportProgress(load);
    EbCtfReaderDestroy(job.reader);
    Tcl_DecrRefCount(plan);
    return isRead;
}
