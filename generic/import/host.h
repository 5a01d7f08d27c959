/*
 * All that a format may ask of the world outside the engine. tcl/host.c supplies it, so that paths
 * mean what they mean to Tcl. Only the thread that started the import may call these methods.
 *
 * Paths and texts are UTF-8, and last as long as the host. NULL or false is a failure.
 */
#ifndef EB_HOST_H
#define EB_HOST_H

#include "import/input.h"
#include "util/arena.h"

/* Ends with NULL. */
typedef const char *const *EbPaths;

typedef enum EbFileKind { EB_NO_FILE, EB_PLAIN_FILE, EB_FOLDER, EB_PIPE_OR_DEVICE } EbFileKind;

typedef struct EbFileStatus {
    EbFileKind kind;
    uint64_t size;
} EbFileStatus;

struct EbDefinitionStack;

typedef struct EbHost EbHost;
struct EbHost {
    EbEngine *engine;
    const struct EbFormat *formats; /* ends with a row that has no name */
    EbPaths definitions;            /* the files and folders of the user's -definitions */
    EbArena arena; /* for those paths and texts, and a format's own of the same lifetime */

    EbFileStatus (*status)(EbHost *host, const char *path);

    /*
     * The plain files, or the folders, in a folder whose names match one of the glob patterns, as
     * in "*.idx *.idx.gz". They are sorted so that a2 comes before a10, and hidden ones left out.
     */
    EbPaths (*list)(EbHost *host, const char *folder, EbFileKind kind, const char *patterns);

    const char *(*folderOf)(EbHost *host, const char *path);

    /* The absolute path, with all links followed. */
    const char *(*realPath)(EbHost *host, const char *path);

    EbInput *(*openFile)(EbHost *host, const char *path);

    /* A file that a person wrote, in whatever encoding, with \n for each end of a line. */
    const char *(*readText)(EbHost *host, const char *path);

    /* The files of the built-in maps. */
    EbPaths (*builtInMaps)(EbHost *host);

    /* Pushes the .e files for a VxWorks revision, then what scripts defined, then -definitions. */
    bool (*pushEventFiles)(EbHost *host, uint32_t revision, struct EbDefinitionStack *stack);
};

#endif
