/*
 * The numbers that rules see for fields that are printed as words, or that differ among kernels.
 */
#ifndef EB_MEANINGS_H
#define EB_MEANINGS_H

#include "formats/ftrace/fields.h"
#include "import/records.h"

/* The decoder of prev_state. Text seldom names its kernel, so this learns from the switches. */
typedef struct EbStateDecoder {
    EbFieldDecoder decoder;
    bool hasSwitched;
    bool hasLeftIdle; /* which shows whether the states are shifted */
    bool isShifted;   /* see EbUnshiftLinuxState */
    bool isOld;       /* the numbers are those of a kernel before 4.14 */
    bool hasParking;  /* in which 512 is a parked task, and not a preempted one */
} EbStateDecoder;

/* The decoder for any other kind, or NULL. */
const EbFieldDecoder *EbDecoderOfKind(EbTextKind kind);

EbStateDecoder *EbNewStateDecoder(EbArena *arena);

/* Takes the fields of a sched_switch that has them all. */
void EbLearnFromSwitch(EbStateDecoder *states, const EbTextFields *fields);

#endif
