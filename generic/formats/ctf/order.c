/*
 * Puts packets together into streams. A file may hold the packets of several CPUs, a dump of a ring
 * starts in its middle, and a rotated stream has many files.
 */
#include <stdlib.h>

#include "formats/ctf/streams.h"

static int
CompareNumbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

/* The distance forwards between two values of a counter that wraps at so many bits. */
static uint64_t
Difference(uint64_t from, uint64_t to, uint32_t bits)
{
    return EbUnwrap(from, to, bits) - from;
}

static int
CompareOwners(const EbCtfPlace *a, const EbCtfPlace *b)
{
    int order = CompareNumbers(a->packet.streamClass->id, b->packet.streamClass->id);
    order = order ? order : CompareNumbers(a->streamId, b->streamId);
    return order ? order : CompareNumbers(a->cpu, b->cpu);
}

static int
CompareOffsets(const void *left, const void *right)
{
    return CompareNumbers((uintptr_t)((const EbCtfPlace *)left)->packet.start,
                          (uintptr_t)((const EbCtfPlace *)right)->packet.start);
}

static int
CompareByOwner(const void *left, const void *right)
{
    const int order = CompareOwners(left, right);
    return order ? order : CompareOffsets(left, right);
}

static int
CompareByKey(const void *left, const void *right)
{
    const int order =
        CompareNumbers(((const EbCtfPlace *)left)->key, ((const EbCtfPlace *)right)->key);
    return order ? order : CompareOffsets(left, right);
}

/* Counts the packets whose sequence number directly follows the previous packet's. */
static size_t
CountSuccessors(const EbCtfPlace *places, size_t count)
{
    size_t successors = 0;
    for (size_t i = 1; i < count; i++) {
        successors +=
            Difference(places[i - 1].sequence, places[i].sequence, places[i].sequenceBits) == 1;
    }
    return successors;
}

static uint64_t
StepTo(const EbCtfPlace *place)
{
    return Difference(place[-1].begin, place->begin, place->stampBits);
}

static size_t
CountBreaks(const EbCtfPlace *places, size_t count, bool isNumbered, uint64_t usualStep)
{
    if (isNumbered) {
        return count - 1 - CountSuccessors(places, count);
    }
    size_t breaks = 0;
    for (size_t i = 1; i < count; i++) {
        breaks += StepTo(&places[i]) / 2 > usualStep;
    }
    return breaks;
}

/* In a dumped ring buffer, the oldest packet is the one after the longest jump in time. */
static size_t
FindOldest(const EbCtfPlace *places, size_t count)
{
    size_t oldest = 1;
    for (size_t i = 2; i < count; i++) {
        oldest = StepTo(&places[i]) > StepTo(&places[oldest]) ? i : oldest;
    }
    return oldest;
}

/*
 * The longest time that a packet covers, or that lies between the starts of two neighbours. The
 * jump to the oldest packet does not count.
 */
static uint64_t
FindUsualStep(const EbCtfPlace *places, size_t count, size_t oldest)
{
    uint64_t usual = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t steps[] = {i == 0 || i == oldest ? 0 : StepTo(&places[i]),
                                  Difference(places[i].begin, places[i].end, places[i].stampBits)};
        for (size_t j = 0; j < EB_COUNT_OF(steps); j++) {
            usual = steps[j] > usual && steps[j] <= INT64_MAX ? steps[j] : usual;
        }
    }
    return usual;
}

/*
 * Sorts a stream's packets, but only if that leaves fewer breaks in their sequence. Time also falls
 * back where the clock wraps or the target restarts, and there the file's order is right.
 */
static void
Order(const EbCtfFile *file)
{
    EbCtfPlace *places = file->places;
    const size_t count = file->packetCount;
    if (count < 2) {
        return;
    }
    const uint32_t stampBits = places->stampBits;
    const bool isNumbered = !file->sharesNumbering && places[0].sequence != places[1].sequence;
    const size_t oldest = FindOldest(places, count);
    const uint64_t usual = FindUsualStep(places, count, oldest);
    const size_t breaks = CountBreaks(places, count, isNumbered, usual);

    /* If stamps wrap every few packets, a ring's two ends could seem to join by chance. */
    const bool canTell =
        isNumbered || stampBits == 64 || (stampBits > 8 && !(usual >> (stampBits - 8)));
    if (breaks == 0 || !canTell) {
        return;
    }
    const uint64_t half = Difference(1, 0, places->sequenceBits) / 2;
    for (size_t i = 0; i < count; i++) {
        places[i].key = stampBits == 64 ? places[i].begin
                        : isNumbered    ? Difference(places->sequence - half, places[i].sequence,
                                                     places->sequenceBits)
                                        : (i + count - oldest) % count;
    }

    /* In a ring, what is missing at the end of the file comes before its first packet. */
    const bool followedDamage = places->followsDamage;
    places->followsDamage |= file->lastGap != NULL;
    qsort(places, count, sizeof *places, CompareByKey);
    if (CountBreaks(places, count, isNumbered, usual) >= breaks) {
        qsort(places, count, sizeof *places, CompareOffsets);
        places->followsDamage = followedDamage;
    }
}

/*
 * Whether the file interleaves several streams. A single writer that migrates also has packets of
 * several CPUs, but they do not overlap in time and have one sequence of numbers.
 */
static bool
HasManyWriters(const EbCtfPlace *places, size_t count)
{
    bool hasManyOwners = false;
    bool overlaps = places->sequenceBits > 0 && CountSuccessors(places, count) < count - 1;
    for (size_t i = 1; i < count; i++) {
        const uint32_t bits = places[i].stampBits;
        hasManyOwners |= CompareOwners(places, &places[i]) != 0;
        overlaps |= bits == 0 || Difference(places[i - 1].end, places[i].begin, bits) >> (bits - 1);
    }
    return hasManyOwners && overlaps;
}

/*
 * Damage in a shared file may have destroyed a packet of any of its streams, so each stream gets a
 * gap there. A packet's key is the number of damaged places before it.
 */
static void
ShareDamage(EbCtfFile *part, uint64_t damageCount)
{
    uint64_t seen = 0;
    for (size_t i = 0; i < part->packetCount; i++) {
        part->places[i].followsDamage = part->places[i].key > seen;
        seen = part->places[i].key;
    }
    part->lastGap = !part->lastGap && seen < damageCount ? "damage" : part->lastGap;
}

bool
EbCtfSplitFile(EbEngine *engine, EbCtfFile file, EbCtfFiles *files)
{
    EbCtfPlace *places = file.places;
    const size_t count = file.packetCount;
    if (!HasManyWriters(places, count)) {
        Order(&file);
        return EB_PUSH(engine, files, file);
    }
    uint64_t damageCount = 0;
    for (size_t i = 0; i < count; i++) {
        places[i].key = damageCount += places[i].followsDamage;
    }
    const size_t successors = CountSuccessors(places, count);
    const bool closesRing =
        Difference(places[count - 1].sequence, places->sequence, places->sequenceBits) == 1;
    file.isShared = true;
    file.lastGap = places[count - 1].isCut ? "cut off" : file.lastGap;
    qsort(places, count, sizeof *places, CompareByOwner);
    file.sharesNumbering =
        successors + closesRing >= count - 1 && successors > CountSuccessors(places, count);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && CompareOwners(&places[first], &places[end]) == 0) {
            end++;
        }
        EbCtfFile part = file;
        part.places = &places[first];
        part.packetCount = end - first;
        ShareDamage(&part, damageCount);
        Order(&part);
        if (!EB_PUSH(engine, files, part)) {
            return false;
        }
    }
    return true;
}

/* The chunks of a rotated session are traces with one UUID. */
static int
CompareStreams(const EbCtfFile *a, const EbCtfFile *b)
{
    const EbCtfMetadata *ofA = &a->trace->metadata;
    const EbCtfMetadata *ofB = &b->trace->metadata;
    const bool hasId = a->places->streamIdBits > 0;
    int order = ofB->hasUuid - ofA->hasUuid;
    if (order == 0) {
        order = ofA->hasUuid ? memcmp(ofA->uuid, ofB->uuid, CTF_UUID_BYTES)
                             : strcmp(ofA->file, ofB->file);
    }
    order = order ? order
                  : CompareNumbers(a->places->packet.streamClass->id,
                                   b->places->packet.streamClass->id);
    order = order ? order : (b->places->streamIdBits > 0) - hasId;
    order = order   ? order
            : hasId ? CompareNumbers(a->places->streamId, b->places->streamId)
                    : CompareNumbers(a->order, b->order);
    return order
               ? order
               : CompareNumbers(a->isShared ? a->places->cpu : 0, b->isShared ? b->places->cpu : 0);
}

static int
CompareFiles(const void *left, const void *right)
{
    const EbCtfFile *a = left;
    const EbCtfFile *b = right;
    int order = CompareStreams(a, b);
    order = order ? order : CompareNumbers(a->places->sequence, b->places->sequence);
    order = order ? order : CompareNumbers(a->places->begin, b->places->begin);
    return order ? order : CompareNumbers(a->order, b->order);
}

void
EbCtfSortFiles(EbCtfFile *files, size_t count)
{
    if (count > 0) {
        qsort(files, count, sizeof *files, CompareFiles);
    }
}

bool
EbCtfAreOneStream(const EbCtfFile *a, const EbCtfFile *b)
{
    return CompareStreams(a, b) == 0;
}
