#include "util/terminal.h"

#include <windows.h>

/* A console acts on escape sequences only when asked to, and before Windows 10 never. */
bool
EbDescribeTerminal(void *handle, EbTerminal *terminal)
{
    DWORD mode;
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!GetConsoleMode(handle, &mode) || !GetConsoleScreenBufferInfo(handle, &screen)) {
        return false;
    }
    terminal->columns = (unsigned)(screen.srWindow.Right - screen.srWindow.Left + 1);
    terminal->takesColor = SetConsoleMode(handle, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
    return true;
}
