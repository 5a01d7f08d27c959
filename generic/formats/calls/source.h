/*
 * A recording as a source of events: its bytes, the names in it, and a type for each kind of
 * record.
 */
#ifndef EB_CALLS_SOURCE_H
#define EB_CALLS_SOURCE_H

#include "formats/calls/format.h"
#include "import/bytes.h"
#include "store/source.h"
#include "util/arena.h"
#include "util/map.h"

/* A member of one of the structures of format.h, which starts at `bytes`. */
#define CALLS_FIELD(bytes, Structure, member) \
    EbLoad((bytes) + offsetof(Structure, member), sizeof(((Structure *)0)->member), false)

/* A chunk of records. */
typedef struct EbCallsRun {
    const uint8_t *start; /* of its header */
    const uint8_t *end;
    bool isCutOff;
    uint32_t thread;
    uint32_t sequence;
} EbCallsRun;

typedef struct EbCallsSource {
    EbSource source;
    EbBytes bytes;
    EbArena arena;
    uint32_t counterCount;
    EB_ARRAY(EbValue) names;
    EbMap nameById;
    EB_ARRAY(EbCallsSite) sites;
    EbMap siteById;
    EB_ARRAY(const uint8_t *) modules; /* their entries */
    EB_ARRAY(const uint8_t *) symbols; /* likewise; in the end, by module and address */
    EB_ARRAY(EbCallsRun) runs;         /* in the end, by their place in memory */
    EbType types[CALLS_DELAY];         /* by the kind of record */
} EbCallsSource;

/* The caller gets the one reference. */
EbCallsSource *EbCallsSourceCreate(EbEngine *engine);

bool EbCallsMakeTypes(EbCallsSource *source, const uint8_t *header);

/* addresses.c. EbCallsIndex sorts the symbols and the runs, which EbCallsNameAddress needs. */
void EbCallsIndex(EbCallsSource *source);
bool EbCallsNameAddress(const EbSource *source, uint64_t locator, uint64_t address, EbBuffer *name);

/* Up to a NUL, or to the end of the space. */
static inline EbValue
EbCallsText(const uint8_t *bytes, size_t space)
{
    const uint8_t *end = memchr(bytes, '\0', space);
    return (EbValue){
        .kind = EB_VALUE_TEXT, .bytes = bytes, .length = end ? (size_t)(end - bytes) : space};
}

#endif
