#include "store/caveats.h"

#include <stdarg.h>

bool
EbBaseDoubt(EbBase *base, EbCaveatKind kind, EbTime from, EbTime to, const char *format, ...)
{
    char text[EB_MESSAGE_SPACE];
    va_list arguments;
    va_start(arguments, format);
    EbFormatMessage(text, format, arguments);
    va_end(arguments);
    EbLogInfo *info = &base->info;
    if (!EbBaseWarn(base, "%s", text)) {
        return false;
    }
    const EbCaveat caveat = {.kind = kind,
                             .context = EB_NONE,
                             .from = from,
                             .to = to,
                             .text = info->warnings.items[info->warnings.count - 1]};
    return EB_PUSH(base->engine, &info->caveats, caveat);
}

bool
EbBaseDoubtTask(EbBase *base, uint32_t context, EbCaveatKind kind, const char *text)
{
    const EbCaveat caveat = {.kind = kind, .context = context, .to = EB_FOREVER, .text = text};
    return EB_PUSH(base->engine, &base->info.caveats, caveat);
}
