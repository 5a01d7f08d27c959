/*
 * What the sources of all mapped formats have in common: types that carry their rules, and what the
 * load has learned about the kernel. A format extends these two structures with its own.
 *
 * A type whose rules have guards gets a variant for each combination of guards that holds in some
 * event. So a row's type alone gives its rules and its role.
 */
#ifndef EB_MAPPED_SOURCE_H
#define EB_MAPPED_SOURCE_H

#include "import/maps/rules.h"
#include "waits/waits.h"

typedef struct EbMappedType {
    EbType type;
    EbBoundRules rules;
    const uint32_t *needs; /* the slots that a load must fill; the others are for `readSlots` */
    uint32_t needCount;
    uint32_t number;       /* in the base; EB_NONE until it occurs */
    uint32_t plainVariant; /* where no guard holds; EB_NONE until it is made */
} EbMappedType;

/* Decodes an event into slots, which last until the next call for the same source. */
typedef const EbSlot *EbSlotReader(const EbMappedType *type, uint64_t locator);

typedef struct EbMappedSource {
    EbSource source;
    EbArena arena;
    EbSlotReader *readSlots;
    size_t typeSize;    /* of the format's own structure */
    uint32_t slotCount; /* the most that any type has; the format sets it */
    EbType stateChange;
    EB_ARRAY(EbMappedType *) variants;
    EbMap variantByGuard; /* by a variant, and the place of one more guard that holds */

    bool hasLaterResults; /* some event gives the result of a call that an earlier event began */
    bool isPreemptive;    /* the kernel always runs the most urgent task that is ready */
    bool lacksWakeUps;    /* such a kernel logs no wake-ups, and so no lent priorities either */

    /* Where wake-ups are lacking: by a switch's locator, the task that may have begun to wait. */
    EbMap unclearLeaves;
} EbMappedSource;

/* source.c */

/* For a source of zeros. The caller gets the one reference. */
void EbMappedSourceInit(EbMappedSource *source, EbEngine *engine, const EbSourceMethods *methods,
                        EbSlotReader *readSlots, size_t typeSize);

/* Frees what the source holds, but not the source itself. */
void EbMappedSourceFree(EbMappedSource *source);

/* A type with no parameters and no role. */
EbType EbPlainType(const EbMappedSource *source, const char *symbol, const char *name);

/* Room for a type's parameters, and after them the hidden ones that its role may need. */
EbParameter *EbNewParameters(EbMappedSource *source, uint32_t count);

/* The source's `decode` passes on to this any parameter that is past the type's count. */
EbValue EbHiddenParameter(const EbType *type, uint64_t locator, uint32_t parameter);

/* Gives a type, whose name and parameters are set, its rules and its role. */
bool EbMapType(EbMappedSource *source, EbRuleSet *set, EbMappedType *type,
               const EbRuleField *fields);

/* For a type whose rules have guards: the variant for the event in the slots. NULL on failure. */
EbMappedType *EbVariantOf(EbMappedSource *source, EbMappedType *type, const EbSlot *slots);

/* Copies a name from the log that will be written out as it is. */
const char *EbKeepPrintable(EbArena *arena, const char *prefix, const char *text);

/* results.c: how the call that the rule starts at this row ends, if any event says. */
EbCallResult EbFindCallResult(const EbBase *base, EbRow row, const EbRule *call);

/* ranking.c: gives ranks to the tasks of a pass that has read all its rows. */
struct EbPass;
bool EbRankTasks(const struct EbPass *pass);

/* waits.c */
extern const struct EbPassMethods ebMappedWaits;

static inline const EbMappedSource *
EbSourceOfType(const EbType *type)
{
    return (const EbMappedSource *)type->source;
}

static inline const EbSlot *
EbSlotsOf(const EbMappedType *type, uint64_t locator)
{
    return EbSourceOfType(&type->type)->readSlots(type, locator);
}

#endif
