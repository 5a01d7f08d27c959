/*
 * What a line is, by its text alone. An event's line has a head, which says who, where and when,
 * and then a body. The heads are laid out in these ways:
 *
 *     kernel, trace-cmd    [instance:] name-pid [(tgid)] [cpu] [flags] time:
 *     latency-format       name-pid cpuflags time:
 *     perf script          name [pid/]tid [cpu] time:
 *     function_graph       time | cpu) [name-pid |] [flags |]
 */
#ifndef EB_LINES_H
#define EB_LINES_H

#include "formats/ftrace/span.h"

typedef enum EbLayout { EB_LAYOUT_FTRACE, EB_LAYOUT_PERF, EB_LAYOUT_GRAPH } EbLayout;

enum { EB_NOT_SHOWN = -1 };

typedef struct EbLineHead {
    EbLayout layout;
    EbSpan instance;
    EbSpan task; /* empty for a placeholder, such as <...> */
    EbSpan stampText;
    EbSpan body;
    int32_t pid; /* this and the next two may be EB_NOT_SHOWN */
    int32_t cpu;
    int32_t flags;    /* as in common_flags */
    uint32_t process; /* or 0 */
    uint64_t stamp;   /* in nanoseconds, or a count */
    uint64_t step;    /* the nanoseconds that the stamp's last digit is worth; 0 for a count */
} EbLineHead;

typedef enum EbRemarkKind {
    EB_REMARK_NONE,    /* the line is no remark */
    EB_REMARK_COMMENT, /* or a blank line */
    EB_REMARK_TRACER,  /* the start of a header; `text` names the tracer */
    EB_REMARK_RELEASE, /* `text` is the kernel's version */
    EB_REMARK_TOTALS,  /* `cpu` is the number of CPUs; the two counts are 0 if they are not given */
    EB_REMARK_EMPTY,   /* the CPU has no events */
    EB_REMARK_LOST,    /* `count` is 0 if it is not known */
    EB_REMARK_STARTED, /* the CPU's earlier events were overwritten */
    EB_REMARK_HANDOVER, /* in a graph: the task with the pid `count` now has the CPU */
    EB_REMARK_UNTIMED   /* a line of a graph that has no times */
} EbRemarkKind;

/* A line that the tracer or its tool writes, and that is no event. */
typedef struct EbRemark {
    EbRemarkKind kind;
    EbSpan text;
    uint64_t cpu;
    uint64_t count;
    uint64_t written;
} EbRemark;

/* heads.c */

/* Drops what editors, terminals, the console and old versions of systrace put around a line. */
EbSpan EbTrimLine(EbSpan line);

bool EbParseHead(EbSpan line, EbLineHead *head);

/* Splits "name-pid" at its last dash. */
bool EbParseTask(EbSpan text, EbLineHead *head);

/* Whether a line that has no head seems to be what is left of an event's line. */
bool EbHasStamp(EbSpan line);

/* remarks.c */

EbRemark EbParseRemark(EbSpan line);

/* Whether the line is a frame of a stack or of perf's call chain. Gives its function or address. */
bool EbParseFrame(EbSpan line, EbSpan *function);

#endif
