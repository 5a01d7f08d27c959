/*
 * The format's row: knows a CTF trace, finds its files, and gives them to the reader. A path may be
 * a trace's folder, a folder with traces below it, a trace's metadata, or one stream.
 */
#include <ctype.h>
#include <stdio.h>

#include "formats/ctf/reader.h"
#include "import/maps/files.h"
#include "util/names.h"

_Static_assert((int)EB_CTF_SPARE_BYTES <= (int)EB_BYTES_SLACK, "the reader reads past the end");

enum { MAX_METADATA_BYTES = 64 << 20, DEEPEST_FOLDER = 32, MOST_FOLDERS = 100000 };

typedef enum Role { METADATA, STREAM, INDEX } Role;

typedef struct File {
    Role role;
    const char *path;
    const char *name; /* for messages; an index has its stream's */
    uint64_t size;
} File;

/* The files in the order in which the reader wants them. */
typedef struct Plan {
    EbHost *host;
    const char *metadata; /* from -definitions, in place of each trace's own; or "" */
    EB_ARRAY(File) files;
    EbNames seenFolders; /* as links may lead back to them */
} Plan;

static bool
HasMetadataName(const char *path)
{
    const char *name = EbNameOfFile(path);
    return strcmp(name, "metadata") == 0 || strcmp(name, "metadata.gz") == 0;
}

/* As TSDL, as packets of it, or as the JSON fragments of CTF 2. */
static bool
StartsAsMetadata(const EbProbe *probe)
{
    size_t at = 1;
    while (at < probe->length && at < 15 && isspace(probe->head[at])) {
        at++;
    }
    return EbHeadStartsWith(probe, "/* CTF") || EbHeadStartsWith(probe, "\x57\x1d\xd1\x75") ||
           EbHeadStartsWith(probe, "\x75\xd1\x1d\x57") ||
           (EbHeadStartsWith(probe, "\x1e") && probe->head[at] == '{');
}

/* An EbFindMetadata. It leaves a pipe alone, and a file's errors to whoever reads it in earnest. */
static const char *
FindMetadata(EbHost *host, const char *path)
{
    const EbFileKind kind = host->status(host, path).kind;
    if (kind == EB_FOLDER) {
        const EbPaths files = host->list(host, path, EB_PLAIN_FILE, "metadata metadata.gz");
        return !files ? NULL : *files ? *files : "";
    }
    if (HasMetadataName(path) || kind != EB_PLAIN_FILE) {
        return HasMetadataName(path) ? path : "";
    }
    EbInput *input = host->openFile(host, path);
    EbProbe probe = {0};
    probe.head = input ? EbInputHead(input, true, &probe.length) : NULL;
    const bool isMetadata = probe.head && StartsAsMetadata(&probe);
    EbInputClose(input);
    return isMetadata ? path : probe.head || host->engine->error.kind == EB_ERROR_HOST ? "" : NULL;
}

static const char *
FindMetadataBeside(EbHost *host, const char *path)
{
    const char *folder = host->folderOf(host, path);
    return folder ? FindMetadata(host, folder) : NULL;
}

/* Of several in -definitions, the last holds. */
static const char *
FindUsersMetadata(EbHost *host)
{
    const char *last = "";
    for (EbPaths path = host->definitions; last && *path; path++) {
        const char *found = FindMetadata(host, *path);
        last = !found || *found ? found : last;
    }
    return last;
}

static EbMatch
Probe(const EbProbe *probe)
{
    if (probe->path) {
        const bool isNamed = !probe->head || HasMetadataName(probe->path);
        const char *metadata = isNamed ? probe->path : FindUsersMetadata(probe->host);
        if (!metadata || *metadata) {
            return metadata ? EB_IS_CHOSEN : EB_PROBE_FAILED;
        }
    }
    if (StartsAsMetadata(probe) || EbHeadStartsWith(probe, "\xc1\x1f\xfc\xc1") ||
        EbHeadStartsWith(probe, "\xc1\xfc\x1f\xc1") ||
        EbHeadStartsWith(probe, "\xc1\xf1\xdc\xc1" /* LTTng's index */)) {
        return EB_MATCHES;
    }

    /* The stream of a CPU that stayed idle may be empty. */
    if (probe->path && probe->length == 0 && !strchr(EbNameOfFile(probe->path), '.')) {
        const char *metadata = FindMetadataBeside(probe->host, probe->path);
        return !metadata ? EB_PROBE_FAILED : *metadata ? EB_MAY_MATCH : EB_NO_MATCH;
    }
    return EB_NO_MATCH;
}

/* The prefix, the first `length` bytes of the name, and the suffix. */
static const char *
Join(const Plan *plan, const char *prefix, const char *name, size_t length, const char *suffix)
{
    const size_t size = strlen(prefix) + length + strlen(suffix) + 1;
    char *text = EbArenaAllocate(&plan->host->arena, size);
    if (text) {
        snprintf(text, size, "%s%.*s%s", prefix, (int)length, name, suffix);
    }
    return text;
}

static bool
Add(Plan *plan, Role role, const char *path, const char *name)
{
    const File file = {role, path, name, plan->host->status(plan->host, path).size};
    return name && EB_PUSH(plan->host->engine, &plan->files, file);
}

/* A file's name without .gz, and then without so many more bytes. */
static const char *
Stem(const Plan *plan, const char *path, size_t dropped)
{
    const char *name = EbNameOfFile(path);
    dropped += EbHasExtension(name, ".gz") ? strlen(".gz") : 0;
    return Join(plan, "", name, strlen(name) - dropped, "");
}

/* LTTng's indexes of the streams in a folder. Each stream's name gets its index's number. */
static EbPaths
ListIndexes(const Plan *plan, const char *folder, EbNames *streams)
{
    EbHost *host = plan->host;
    EbPaths paths = host->list(host, folder, EB_FOLDER, "index");
    if (paths && *paths) {
        paths = host->list(host, *paths, EB_PLAIN_FILE, "*.idx *.idx.gz");
    }
    for (uint32_t i = 0; paths && paths[i]; i++) {
        const char *stem = Stem(plan, paths[i], strlen(".idx"));
        EbName *stream = stem ? EbNamesAdd(streams, stem) : NULL;
        if (!stream) {
            return NULL;
        }
        stream->value = i;
    }
    return paths;
}

/* An index comes right after its stream, and is then struck from `indexed`. */
static bool
AddStream(Plan *plan, const char *path, const char *prefix, EbPaths indexes, EbNames *indexed)
{
    const char *name = Join(plan, prefix, "", 0, EbNameOfFile(path));
    const char *stem = Stem(plan, path, 0);
    EbName *entry = stem ? EbNamesAdd(indexed, stem) : NULL;
    if (!entry || !Add(plan, STREAM, path, name)) {
        return false;
    }
    const uint32_t index = entry->value;
    entry->value = EB_NONE;
    return index == EB_NONE || Add(plan, INDEX, indexes[index], name);
}

/* The streams are the files of a trace's folder, but for hidden ones, maps and metadata. */
static bool
AddTrace(Plan *plan, const char *folder, const char *prefix, const char *ownMetadata)
{
    EbHost *host = plan->host;
    const char *metadata = *plan->metadata ? plan->metadata : ownMetadata;
    EbNames indexed = {.arena.engine = host->engine};
    const EbPaths indexes = ListIndexes(plan, folder, &indexed);
    EbPaths path = indexes ? host->list(host, folder, EB_PLAIN_FILE, "*") : NULL;
    bool isGood = path && Add(plan, METADATA, metadata, metadata);
    for (; isGood && *path; path++) {
        isGood = HasMetadataName(*path) || EbHasExtension(*path, ".map") ||
                 strcmp(EbNameOfFile(*path), EbNameOfFile(ownMetadata)) == 0 ||
                 AddStream(plan, *path, prefix, indexes, &indexed);
    }

    /* An index that is left shows that its stream is missing. */
    for (size_t i = 0; isGood && i < indexed.entries.count; i++) {
        const EbName *stream = &indexed.entries.items[i];
        isGood = stream->value == EB_NONE ||
                 Add(plan, INDEX, indexes[stream->value], Join(plan, prefix, "", 0, stream->text));
    }
    EbNamesFree(&indexed);
    return isGood;
}

static bool
AddLoneStream(Plan *plan, const char *path, const char *folder)
{
    EbHost *host = plan->host;
    const char *metadata = *plan->metadata ? plan->metadata : FindMetadata(host, folder);
    if (metadata && !*metadata) {
        return EB_FAIL_AT(host->engine, EB_ERROR_FORMAT, path, 0,
                          "%s: a Common Trace Format stream needs its metadata: put that beside "
                          "it, or name it with -definitions",
                          path);
    }
    EbNames indexed = {.arena.engine = host->engine};
    const EbPaths indexes = metadata ? ListIndexes(plan, folder, &indexed) : NULL;
    const bool isGood = indexes && Add(plan, METADATA, metadata, metadata) &&
                        AddStream(plan, path, "", indexes, &indexed);
    EbNamesFree(&indexed);
    return isGood;
}

/* Adds the traces in and below a folder. */
static bool
Search(Plan *plan, const char *folder, const char *prefix, unsigned depth)
{
    EbHost *host = plan->host;
    const size_t seenBefore = plan->seenFolders.entries.count;
    const char *realFolder = host->realPath(host, folder);
    if (!realFolder || !EbNamesAdd(&plan->seenFolders, realFolder)) {
        return false;
    }
    if (plan->seenFolders.entries.count == seenBefore) {
        return true;
    }
    if (depth > DEEPEST_FOLDER || seenBefore >= MOST_FOLDERS) {
        return EB_FAIL(host->engine, EB_ERROR_LIMIT, "folders", NULL,
                       "%s: traces are looked for in at most %d folders, %d deep", folder,
                       MOST_FOLDERS, DEEPEST_FOLDER);
    }
    const char *metadata = FindMetadata(host, folder);
    if (!metadata || (*metadata && !AddTrace(plan, folder, prefix, metadata))) {
        return false;
    }
    EbPaths inner = host->list(host, folder, EB_FOLDER, "*");
    for (; inner && *inner; inner++) {
        const char *name = EbNameOfFile(*inner);
        const char *innerPrefix = Join(plan, prefix, name, strlen(name), "/");
        if (!innerPrefix || !Search(plan, *inner, innerPrefix, depth + 1)) {
            return false;
        }
    }
    return inner != NULL;
}

/* The caller frees the plan, also if this fails. */
static bool
MakePlan(const EbImport *import, Plan *plan)
{
    EbHost *host = import->host;
    const char *path = import->path;
    *plan = (Plan){host, FindUsersMetadata(host), .seenFolders.arena.engine = host->engine};
    if (!plan->metadata) {
        return false;
    }
    if (host->status(host, path).kind != EB_FOLDER) {
        const char *folder = host->folderOf(host, path);
        const char *metadata = folder ? FindMetadata(host, path) : NULL;
        return metadata &&
               (*metadata ? AddTrace(plan, folder, "", path) : AddLoneStream(plan, path, folder));
    }
    if (!Search(plan, path, "", 0)) {
        return false;
    }
    if (plan->files.count == 0 && *plan->metadata) {
        return AddTrace(plan, path, "", plan->metadata);
    }
    return plan->files.count > 0 ||
           EB_FAIL_AT(host->engine, EB_ERROR_FORMAT, path, 0,
                      "%s: this folder holds no Common Trace Format trace: there is no file "
                      "\"metadata\" in or below it",
                      path);
}

static void
FreePlan(Plan *plan)
{
    EbFree(plan->host->engine, plan->files.items);
    EbNamesFree(&plan->seenFolders);
}

static bool
ListFiles(const EbImport *import, EbPathList *files)
{
    Plan plan;
    bool isGood = MakePlan(import, &plan) && EbListMaps(import, FindMetadata, files);
    for (size_t i = 0; isGood && i < plan.files.count; i++) {
        isGood = EB_PUSH(import->host->engine, files, plan.files.items[i].path);
    }
    FreePlan(&plan);
    return isGood;
}

typedef struct Load {
    EbImport *import;
    EbCtfReader *reader;
    uint64_t unpacked; /* the bytes of the streams and their indexes */
} Load;

static bool
ReadFile(Load *load, const File *file)
{
    EbImport *import = load->import;
    EbEngine *engine = import->host->engine;
    const bool isMetadata = file->role == METADATA;
    if (!isMetadata && import->total > EB_MAX_LOG_BYTES) {
        return EbFailAsTooLarge(engine, import->file);
    }
    const uint64_t mostBytes = isMetadata ? MAX_METADATA_BYTES : EB_MAX_LOG_BYTES - load->unpacked;
    EbContents whole;
    if (!EbReadWhole(import, file->path, file->size, mostBytes, &whole)) {
        return isMetadata && whole.size > mostBytes &&
               EB_FAIL(engine, EB_ERROR_LIMIT, "bytes", NULL,
                       "%s: the metadata is larger than %d MiB", file->path,
                       MAX_METADATA_BYTES >> 20);
    }
    const EbCtfContents contents = {whole.bytes, whole.size, whole.loss};
    if (isMetadata) {
        return EbCtfAddMetadata(load->reader, file->name, contents);
    }
    load->unpacked += whole.size;
    return file->role == INDEX ? EbCtfAddIndex(load->reader, file->name, contents)
                               : EbCtfAddStreamFile(load->reader, file->name, contents);
}

/* Merging the streams is the second half of the work. */
static bool
ReportMerged(void *clientData, uint64_t merged)
{
    const Load *load = clientData;
    const EbImport *import = load->import;
    const double share = load->unpacked ? (double)merged / (double)load->unpacked : 0;
    return EbPoll(import->host->engine,
                  (import->done + (uint64_t)((double)import->done * share)) / 2, import->total);
}

static bool
ReadEvents(Load *load)
{
    EbImport *import = load->import;
    EbCtfOptions options = {import->frequency, (import->options & EB_CAN_RECOVER) != 0};
    return EbCtfRead(load->reader, &options, ReportMerged, load) &&
           EbWarnOfOptions(import, options.recovers ? 0 : EB_CAN_RECOVER,
                           "a CTF trace in packets, which is always read on past damage") &&
           EbWarnOfOptions(import, EB_TAKES_PROCESSORS, import->format->noun) &&
           EbWarnOfOptions(import, options.frequency ? 0 : EB_TAKES_FREQUENCY,
                           "this CTF trace, which has no clock that it could set");
}

/* A file that the shell has redirected looks like a plain file in /dev. */
static bool
IsPiped(EbHost *host, const char *path)
{
    return host->status(host, path).kind != EB_PLAIN_FILE || strcmp(path, "/dev/stdin") == 0 ||
           strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0;
}

/* Metadata that comes through a pipe has no folder in which its streams could be found. */
static bool
CheckForPipedMetadata(const EbImport *import)
{
    EbHost *host = import->host;
    if (!import->input || !IsPiped(host, import->path) || HasMetadataName(import->path)) {
        return true;
    }
    EbProbe probe = {0};
    probe.head = EbInputHead(import->input, true, &probe.length);
    return probe.head &&
           (!StartsAsMetadata(&probe) ||
            EB_FAIL_AT(host->engine, EB_ERROR_FORMAT, import->path, 0,
                       "%s: this is only the metadata of a Common Trace Format trace: load the "
                       "trace's folder",
                       import->path));
}

static bool
Read(EbImport *import)
{
    if (!CheckForPipedMetadata(import)) {
        return false;
    }
    Plan plan;
    Load load = {import, MakePlan(import, &plan) ? EbCtfReaderCreate(import->base) : NULL, 0};
    import->total = 0;
    for (size_t i = 0; i < plan.files.count; i++) {
        import->total += plan.files.items[i].size;
    }
    bool isGood = load.reader && EbReadMaps(import, FindMetadata, EbCtfRuleSet(load.reader));
    for (size_t i = 0; isGood && i < plan.files.count; i++) {
        isGood = ReadFile(&load, &plan.files.items[i]);
    }
    isGood = isGood && ReadEvents(&load);
    EbCtfReaderDestroy(load.reader);
    FreePlan(&plan);
    return isGood;
}

const EbFormat ebCtfFormat = {
    .name = "ctf",
    .title = "CTF traces",
    .noun = "a CTF trace",
    .fileNoun = "a file of a trace",
    .extensions = "",
    .abilities = EB_TAKES_MAPS | EB_TAKES_FREQUENCY | EB_CAN_RECOVER,
    .probe = Probe,
    .read = Read,
    .listFiles = ListFiles,
};
