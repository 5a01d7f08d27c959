/*
 * Finds the maps for a format with EB_TAKES_MAPS: the built-in maps, and then the user's. In
 * -definitions, a folder stands for its .map files, and any file but a .e file is taken for a map.
 */
#ifndef EB_MAPS_H
#define EB_MAPS_H

#include "import/format.h"

/*
 * For a format that has descriptions of its own among the definitions, as CTF has metadata. Returns
 * the path if it is such a file, or the file if the path is a folder with one; "" if there is none,
 * and NULL for a failure.
 */
typedef const char *EbFindMetadata(EbHost *host, const char *path);

typedef bool EbAddMap(void *clientData, const char *file, const char *text, bool isBuiltIn);

/* Gives each map to `add`, and warns of definitions that are of no use. `find` may be NULL. */
bool EbReadMaps(const EbImport *import, EbFindMetadata *find, EbAddMap *add, void *clientData);

/* Adds the files that EbReadMaps would read. */
bool EbListMaps(const EbImport *import, EbFindMetadata *find, EbPathList *files);

#endif
