#ifndef EB_TEXT_PROBE_H
#define EB_TEXT_PROBE_H

#include "import/format.h"

#define EB_BYTE_ORDER_MARK "\xef\xbb\xbf"

EbMatch EbProbeFtrace(const EbProbe *probe);

#endif
