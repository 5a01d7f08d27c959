/*
 * What a load says of its traces before it has read an event: from their metadata and mappings.
 */
#ifndef EB_CTF_DESCRIBE_H
#define EB_CTF_DESCRIBE_H

#include "formats/ctf/source.h"

/* Fills in the base's information, and checks that the mapping and the traces go together. */
bool EbCtfDescribe(EbBase *base, EbCtfSource *source, const EbRuleSet *ruleSet);

#endif
