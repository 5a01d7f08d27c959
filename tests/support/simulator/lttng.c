#include "lttng.h"

#include <inttypes.h>
#include <stdlib.h>

enum { PACKET_SIZE = 4096, PACKET_HEAD_SIZE = 68, LONGEST_EVENT = 80 };

#define PACKET_MAGIC UINT32_C(0xc1fc1fc1)
#define UPTIME UINT64_C(73000000000) /* in nanoseconds, as the run begins */

static void
writeMetadata(const Kernel *kernel, const EventType *types, size_t typeCount)
{
    FILE *file = traceCreateFile(kernel, "metadata");
    fprintf(file,
            "/* CTF 1.8 */\n"
            "typealias integer { size = 8; encoding = UTF8; } := text_t;\n"
            "typealias integer { size = 16; } := uint16_t;\n"
            "typealias integer { size = 32; } := uint32_t;\n"
            "typealias integer { size = 64; } := uint64_t;\n"
            "typealias integer { size = 32; signed = true; } := int32_t;\n"
            "typealias integer { size = 64; signed = true; } := int64_t;\n"
            "trace { major = 1; minor = 8; byte_order = %s; packet.header := struct {\n"
            "    uint32_t magic; uint32_t stream_id; uint64_t stream_instance_id; }; };\n"
            "env { domain = \"kernel\"; sysname = \"Linux\"; kernel_release = \"6.1.0\";\n"
            "    tracer_name = \"lttng-modules\"; tracer_major = 2; tracer_minor = 13; };\n"
            "clock { name = \"monotonic\"; freq = 1000000000; };\n"
            "typealias integer { size = 64; map = clock.monotonic.value; } := stamp_t;\n"
            "stream { id = 0; event.header := struct { uint16_t id; stamp_t timestamp; };\n"
            "    packet.context := struct { stamp_t timestamp_begin; stamp_t timestamp_end;\n"
            "        uint64_t content_size; uint64_t packet_size; uint64_t packet_seq_num;\n"
            "        uint64_t events_discarded; uint32_t cpu_id; }; };\n",
            kernel->options->bigEndian ? "be" : "le");
    traceDeclareEvents(file, types, typeCount, 0);
    closeFile(file, "metadata");
}

static void
closePacket(Session *session, uint32_t cpu, uint64_t count)
{
    const Kernel *kernel = session->kernel;
    Stream *stream = &session->streams[cpu];
    const uint64_t start = stream->packetCount > 0 ? stream->packetStart : kernel->capture.start;
    const uint64_t wideFields[] = {
        cpu,
        UPTIME + timeOfCount(kernel, start),
        UPTIME + timeOfCount(kernel, count),
        8 * (PACKET_HEAD_SIZE + (uint64_t)stream->events.count),
        8 * (uint64_t)PACKET_SIZE,
        stream->packetCount++,
        stream->discarded,
    };
    appendInteger(kernel, &stream->file, PACKET_MAGIC, 4);
    appendInteger(kernel, &stream->file, 0, 4);
    for (size_t i = 0; i < COUNT_OF(wideFields); i++) {
        appendInteger(kernel, &stream->file, wideFields[i], 8);
    }
    appendInteger(kernel, &stream->file, cpu, 4);
    for (size_t i = 0; i < PACKET_SIZE - PACKET_HEAD_SIZE; i++) {
        APPEND(stream->file, i < stream->events.count ? stream->events.items[i] : 0);
    }
    stream->events.count = 0;
    stream->packetStart = count;
}

bool
sessionBeginEvent(Session *session, uint32_t cpu, uint64_t count, uint32_t id)
{
    Kernel *kernel = session->kernel;
    Stream *stream = &session->streams[cpu];
    if (count < kernel->capture.start) {
        return false;
    }
    const bool isLost = cpu + 1 == kernel->options->cpus && captureLoses(&kernel->capture, count);
    if (isLost ? stream->discarded == 0
               : PACKET_HEAD_SIZE + stream->events.count + LONGEST_EVENT > PACKET_SIZE) {
        closePacket(session, cpu, count);
    }
    if (isLost) {
        stream->discarded++;
        stream->packetStart = count;
        return false;
    }
    session->fields = &stream->events;
    appendInteger(kernel, session->fields, id, 2);
    appendInteger(kernel, session->fields, UPTIME + timeOfCount(kernel, count), 8);
    captureNoteEvent(&kernel->capture, count);
    return true;
}

void
sessionSave(Session *session, const EventType *types, size_t typeCount)
{
    const Kernel *kernel = session->kernel;
    writeMetadata(kernel, types, typeCount);
    for (uint32_t cpu = 0; cpu < kernel->options->cpus; cpu++) {
        Stream *stream = &session->streams[cpu];
        closePacket(session, cpu, kernel->clock.now);
        if (kernel->options->isTorn) {
            appendInteger(kernel, &stream->file, PACKET_MAGIC, 4);
        }
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "channel0_%" PRIu32, cpu);
        traceSave(kernel, name, &stream->file);
        free(stream->events.items);
    }
}
