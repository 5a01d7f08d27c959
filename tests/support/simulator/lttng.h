/* The files of an LTTng session: a stream of packets for each CPU, and the metadata. */

#ifndef WVRSIM_LTTNG_H
#define WVRSIM_LTTNG_H

#include "trace.h"

typedef struct {
    Bytes file;
    Bytes events; /* of the open packet */
    uint64_t packetCount;
    uint64_t packetStart; /* in counts of the clock */
    uint64_t discarded;
} Stream;

typedef struct {
    Kernel *kernel;
    Stream streams[MAX_CPUS];
    Bytes *fields; /* where those of the latest event go */
} Session;

/* Returns false if the event is not kept. The last CPU is the one whose buffers overflow. */
bool sessionBeginEvent(Session *session, uint32_t cpu, uint64_t count, uint32_t id);

/* Frees what the session holds. */
void sessionSave(Session *session, const EventType *types, size_t typeCount);

#endif
