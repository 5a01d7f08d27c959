/*
 * What the records of a VxWorks log mean, in the words of waits/waits.h.
 */
#ifndef EB_WVR_WAITS_H
#define EB_WVR_WAITS_H

#include "formats/wvr/fields.h"
#include "waits/builder.h"

EbRole EbWvrRoleOf(const EbWvrTarget *target, const EbType *type);

extern const EbPassMethods ebWvrWaitsPass;

#endif
