/*
 * memory: what each partition gave out, in the bytes that were asked for, and what never came back.
 */
#include "analysis/heaps.h"
#include "util/pairids.h"

typedef struct Block {
    uint64_t address;
    uint64_t size;
    EbRow row;
    bool isWanted;
} Block;

typedef struct Partition {
    EbObjectKey key;
    uint64_t allocations;
    uint64_t frees;
    uint64_t unmatchedFrees;
    uint64_t peak;
    uint64_t outstanding;
    EB_ARRAY(Block) blocks; /* that are not freed, in no order */
    EbMap byAddress;
} Partition;

typedef struct Tally {
    const EbRequest *request;
    EbObjectMap numbers;
    EB_ARRAY(Partition) partitions;
    EbRow row;                /* that is being applied */
    EbVisitHeapChange *visit; /* or NULL */
    void *clientData;
    bool hasVisitFailed;
} Tally;

static void
Visit(Tally *tally, const Partition *partition, const Block *block, bool isFreed)
{
    const EbHeapChange change = {partition->key, tally->row, block->row, block->size, isFreed};
    tally->hasVisitFailed =
        tally->hasVisitFailed || (tally->visit && !tally->visit(tally->clientData, &change));
}

static bool
Remove(Tally *tally, Partition *partition, uint64_t address, Block *block)
{
    const uint32_t place = EbMapGet(&partition->byAddress, address);
    if (place >= partition->blocks.count) {
        return false;
    }
    *block = partition->blocks.items[place];
    Visit(tally, partition, block, true);
    partition->outstanding -= block->isWanted ? block->size : 0;
    partition->blocks.items[place] = partition->blocks.items[--partition->blocks.count];
    EbMapProbe(&partition->byAddress, partition->blocks.items[place].address)->value = place;
    EbMapRemove(&partition->byAddress, address);
    return true;
}

/* A block that was there already must have been freed by a call that was not logged. */
static bool
Add(Tally *tally, Partition *partition, Block block)
{
    EbEngine *engine = tally->request->base->engine;
    Block former;
    Remove(tally, partition, block.address, &former);
    Visit(tally, partition, &block, false);
    partition->outstanding += block.isWanted ? block.size : 0;
    if (partition->outstanding > partition->peak) {
        partition->peak = partition->outstanding;
    }
    return EbMapPut(engine, &partition->byAddress, block.address,
                    (uint32_t)partition->blocks.count) &&
           EB_PUSH(engine, &partition->blocks, block);
}

/* As with realloc, a resize from no block allocates, and one to no bytes and no block frees. */
static EbOperation
OperationOf(const EbRole *role, Block *block, uint64_t formerAddress)
{
    if (role->operation != EB_RESIZE || role->formerAddress == EB_NONE) {
        return role->operation;
    }
    if (block->address == 0 && block->size == 0) {
        block->address = formerAddress;
        return EB_FREE;
    }
    return formerAddress == 0 ? EB_ALLOCATE : EB_RESIZE;
}

static bool
Apply(Tally *tally, EbRow row)
{
    const EbBase *base = tally->request->base;
    const EbEvent event = EbEventAt(base, row);
    const EbType *type = base->types.items[event.type];
    const EbRole *role = &type->role;
    Block block = {EbRoleValue(type, event.locator, role->address, 0),
                   EbRoleValue(type, event.locator, role->size, 0), row,
                   EbIsWanted(tally->request, event.context, event.time)};
    const uint64_t formerAddress = EbRoleValue(type, event.locator, role->formerAddress, 0);
    const EbOperation operation = OperationOf(role, &block, formerAddress);
    /* Calls that name no partition share one, whose id is 0. */
    EbObjectKey key = EbObjectFor(base, event.context, 0);
    if (block.address == 0 || EbRoleValue(type, event.locator, role->result, 0) != 0 ||
        (type->objectParameter != EB_NONE &&
         !EbObjectOfEvent(base, event.type, event.locator, &key))) {
        return true;
    }
    const uint32_t number = EbNumberObject(base->engine, &tally->numbers, key);
    Partition *partition =
        EB_ITEM(base->engine, &tally->partitions, number, (Partition){.key = key});
    if (!partition) {
        return false;
    }
    Block former;
    /* A resize may have logged an allocation and a free of its own. */
    const bool isKnown = EbMapGet(&partition->byAddress, block.address) != EB_NONE;
    if (operation != role->operation && isKnown == (operation == EB_ALLOCATE)) {
        return true;
    }
    if (operation == EB_ALLOCATE) {
        partition->allocations += block.isWanted;
        return Add(tally, partition, block);
    }
    if (operation == EB_FREE) {
        partition->frees += block.isWanted;
        partition->unmatchedFrees +=
            !Remove(tally, partition, block.address, &former) && block.isWanted;
        return true;
    }
    if (!Remove(tally, partition, formerAddress, &former) &&
        !Remove(tally, partition, block.address, &former)) {
        return true;
    }
    return Add(tally, partition, (Block){block.address, block.size, former.row, former.isWanted});
}

static void
PutPartition(const EbRequest *request, const Partition *partition, EbTable *table)
{
    for (size_t i = 0; EbIsList(request) && i < partition->blocks.count; i++) {
        const Block *block = &partition->blocks.items[i];
        if (block->isWanted) {
            EbPutObject(table, request->base, partition->key);
            EbPutContext(table, EbContextAt(request->base, block->row));
            EbPutTime(table, EbTimeAt(request->base, block->row));
            EbPutCount(table, block->address);
            EbPutCount(table, block->size);
        }
    }
    if (!EbIsList(request) && partition->allocations + partition->frees > 0) {
        EbPutObject(table, request->base, partition->key);
        EbPutCount(table, partition->allocations);
        EbPutCount(table, partition->frees);
        EbPutCount(table, partition->unmatchedFrees);
        EbPutCount(table, partition->peak);
        EbPutCount(table, partition->outstanding);
    }
}

static bool
ApplyAll(Tally *tally)
{
    EbFilter calls = EbFilterOf(tally->request->base);
    EbWalk walk = {0};
    bool isGood = EbFilterOperations(&calls, 1U << EB_ALLOCATE | 1U << EB_FREE | 1U << EB_RESIZE) &&
                  EbWalkBegin(&walk, &calls);
    while (isGood && (tally->row = EbWalkNext(&walk)) != EB_NONE) {
        isGood = Apply(tally, tally->row) && !tally->hasVisitFailed;
    }
    isGood = EbScanEnd(&walk.scan) && isGood;
    EbFilterFree(&calls);
    return isGood;
}

static void
FreeTally(Tally *tally)
{
    EbEngine *engine = tally->request->base->engine;
    for (size_t i = 0; i < tally->partitions.count; i++) {
        EbFree(engine, tally->partitions.items[i].blocks.items);
        EbMapFree(engine, &tally->partitions.items[i].byAddress);
    }
    EbFree(engine, tally->partitions.items);
    EbObjectMapFree(engine, &tally->numbers);
}

bool
EbTraceHeaps(const EbRequest *request, EbVisitHeapChange *visit, void *clientData)
{
    Tally tally = {.request = request, .visit = visit, .clientData = clientData};
    const bool isGood = ApplyAll(&tally);
    FreeTally(&tally);
    return isGood;
}

static bool
Run(EbRequest *request, EbTable *table)
{
    Tally tally = {.request = request};
    const bool isGood = ApplyAll(&tally);
    for (size_t i = 0; i < tally.partitions.count; i++) {
        PutPartition(request, &tally.partitions.items[i], table);
    }
    FreeTally(&tally);
    EbSortRows(table, "start", false);
    return isGood;
}

const EbAnalysis ebMemory = {
    .name = "memory",
    .about = "each partition's allocations; with --list, the blocks not freed",
    .needs = EB_NEEDS_MEMORY_CALLS,
    .traits = EB_LISTS_LEFTOVERS,
    .columns = "partition:object allocations:count frees:count unmatchedFrees:count peak:bytes "
               "outstanding:bytes",
    .listColumns = "partition:object context:context start:time address:count size:bytes",
    .report = {.title = "Memory",
               .introduction = "Only blocks that were allocated within the log are counted.",
               .rankedBy = "outstanding"},
    .run = Run,
};
