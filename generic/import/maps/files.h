/*
 * Finds the maps for a format with EB_TAKES_MAPS: the built-in maps, and then the user's. In
 * -definitions, a folder stands for its .map files, and any file but a .e file is taken for a map.
 */
#ifndef EB_MAP_FILES_H
#define EB_MAP_FILES_H

#include "import/format.h"
#include "import/maps/rules.h"

/*
 * For a format that has descriptions of its own among the definitions, as CTF has metadata. Returns
 * the path if it is such a file, or the file if the path is a folder with one; "" if there is none,
 * and NULL for a failure.
 */
typedef const char *EbFindMetadata(EbHost *host, const char *path);

/* Adds each map's rules to the set, and warns of definitions of no use. `find` may be NULL. */
bool EbReadMaps(const EbImport *import, EbFindMetadata *find, EbRuleSet *set);

/* Adds the files that EbReadMaps would read. */
bool EbListMaps(const EbImport *import, EbFindMetadata *find, EbPathList *files);

#endif
