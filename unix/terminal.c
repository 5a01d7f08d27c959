#include "util/terminal.h"

#include <stdint.h>
#include <sys/ioctl.h>

bool
EbDescribeTerminal(void *handle, EbTerminal *terminal)
{
    struct winsize size = {0};
    const bool isTerminal = ioctl((int)(intptr_t)handle, TIOCGWINSZ, &size) == 0;
    *terminal = (EbTerminal){.columns = size.ws_col, .takesColor = true};
    return isTerminal;
}
