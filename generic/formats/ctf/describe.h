/*
 * What is known of a load's traces before any event is read, from their metadata and the maps.
 */
#ifndef EB_CTF_DESCRIBE_H
#define EB_CTF_DESCRIBE_H

#include "formats/ctf/source.h"

/* Fills in the base's `info`, and checks that the maps and the traces fit together. */
bool EbCtfDescribe(EbBase *base, EbCtfSource *source, const EbRuleSet *ruleSet);

#endif
