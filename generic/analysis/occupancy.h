/*
 * Each context's state, and who has each CPU, as a sweep goes through the events.
 */
#ifndef EB_OCCUPANCY_H
#define EB_OCCUPANCY_H

#include "store/runs.h"

typedef struct EbOccupant {
    uint32_t current; /* EB_NONE until the log shows it; likewise `task` */
    uint32_t task;    /* the latest context that is not an interrupt */
} EbOccupant;

typedef struct EbOccupancy {
    const EbBase *base;
    uint32_t *states; /* EB_STATE_UNKNOWN before a context's first event */
    bool *isImplied;  /* by type */
    bool *isInterrupt;
    EbOccupant occupants[EB_MAX_CPUS];
    EbRows rows;      /* the rows that EbSweep gave last */
    bool isCancelled; /* by a poll, which ends the sweep early */
} EbOccupancy;

/* The states and occupants just before a row. */
EbOccupancy *EbOccupancyAt(const EbBase *base, EbRow row);
void EbOccupancyFree(EbOccupancy *occupancy);

/* Gives the next rows before `end`, or returns false. The caller passes each to EbOccupy. */
static inline bool
EbSweep(EbOccupancy *occupancy, EbRow end)
{
    EbRows *rows = &occupancy->rows;
    const EbRow first = rows->first + (EbRow)rows->count;
    occupancy->isCancelled = occupancy->isCancelled ||
                             !EbPoll(occupancy->base->engine, first, EbBaseCount(occupancy->base));
    return !occupancy->isCancelled && EbColumnsRead(&occupancy->base->columns, first, end,
                                                    EB_WANT_ALL & ~EB_WANT(LOCATOR), rows);
}

/*
 * Whether the row puts its context on its CPU. An implied event of a context that runs already may
 * have been logged by another CPU.
 */
static inline bool
EbTakesCpu(const EbOccupancy *occupancy, size_t i)
{
    const EbRows *rows = &occupancy->rows;
    const uint32_t context = rows->context[i];
    return rows->state[i] & EB_RUNNING && (!(occupancy->states[context] & EB_RUNNING) ||
                                           (occupancy->occupants[rows->cpu[i]].current != context &&
                                            !occupancy->isImplied[rows->type[i]]));
}

/* Returns EbTakesCpu. */
static inline bool
EbOccupy(EbOccupancy *occupancy, size_t i)
{
    const EbRows *rows = &occupancy->rows;
    const uint32_t context = rows->context[i];
    const bool takesCpu = EbTakesCpu(occupancy, i);
    if (takesCpu) {
        EbOccupant *occupant = &occupancy->occupants[rows->cpu[i]];
        occupant->current = context;
        occupant->task = occupancy->isInterrupt[context] ? occupant->task : context;
    }
    occupancy->states[context] = rows->state[i];
    return takesCpu;
}

#endif
