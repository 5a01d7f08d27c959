#include "analysis/occupancy.h"

/* The task that an interrupt has taken the CPU from is the last that ran there. */
static uint32_t
InterruptedTask(const EbOccupancy *occupancy, uint32_t cpu, EbRow row)
{
    const EbBase *base = occupancy->base;
    while (row-- > 0) {
        if (EbStateAt(base, row) & EB_RUNNING && EbCpuAt(base, row) == cpu &&
            !occupancy->isInterrupt[EbContextAt(base, row)]) {
            return EbContextAt(base, row);
        }
    }
    return EB_NONE;
}

static void
SetCpuTask(EbOccupancy *occupancy, uint32_t context, EbRow row)
{
    const EbBase *base = occupancy->base;
    const EbRow last = EbRowListBefore(&EbContextOf(base, context)->rows, row);
    occupancy->states[context] = last == EB_NONE ? EB_STATE_UNKNOWN : EbStateAt(base, last);
    if (occupancy->states[context] & EB_RUNNING) {
        const bool isImplied = EbTypeAt(base, last)->role.operation == EB_IMPLIED;
        const uint32_t cpu = EbCpuAt(base, isImplied ? EbLastRun(base, context, row) : last);
        occupancy->occupants[cpu] = (EbOccupant){context, occupancy->isInterrupt[context]
                                                              ? InterruptedTask(occupancy, cpu, row)
                                                              : context};
    }
}

EbOccupancy *
EbOccupancyAt(const EbBase *base, EbRow row)
{
    const size_t count = base->contexts.all.count;
    EbOccupancy *occupancy = EbAllocateZeroed(base->engine, 1, sizeof *occupancy);
    if (!occupancy) {
        return NULL;
    }
    occupancy->base = base;
    occupancy->rows.first = row;
    occupancy->states = EbAllocate(base->engine, count, sizeof *occupancy->states);
    occupancy->isInterrupt = EbAllocate(base->engine, count, sizeof(bool));
    occupancy->isImplied = EbAllocate(base->engine, base->types.count, sizeof(bool));
    if (!occupancy->states || !occupancy->isInterrupt || !occupancy->isImplied) {
        EbOccupancyFree(occupancy);
        return NULL;
    }
    memset(occupancy->occupants, 0xff, sizeof occupancy->occupants);
    for (size_t i = 0; i < base->types.count; i++) {
        occupancy->isImplied[i] = base->types.items[i]->role.operation == EB_IMPLIED;
    }
    for (uint32_t i = 0; i < count; i++) {
        occupancy->isInterrupt[i] = EbContextOf(base, i)->kind == EB_INTERRUPT;
    }
    for (uint32_t i = 0; i < count; i++) {
        SetCpuTask(occupancy, i, row);
    }
    return occupancy;
}

void
EbOccupancyFree(EbOccupancy *occupancy)
{
    if (occupancy) {
        EbEngine *engine = occupancy->base->engine;
        EbFree(engine, occupancy->states);
        EbFree(engine, occupancy->isInterrupt);
        EbFree(engine, occupancy->isImplied);
        EbFree(engine, occupancy);
    }
}
