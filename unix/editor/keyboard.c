#include "keyboard.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <tcl.h>
#include <termios.h>
#include <unistd.h>

static const int numbers[] = {SIGABRT, SIGBUS,  SIGHUP,  SIGQUIT,
                              SIGSEGV, SIGTERM, SIGTSTP, SIGWINCH};
enum { SIGNAL_COUNT = sizeof numbers / sizeof *numbers };

static struct sigaction formers[SIGNAL_COUNT];
static struct termios formerModes;
static bool wantsPasteMarks;
static _Atomic bool isTaken;
static int newsPipe[2]; /* from the signal handlers to the event loop */

static void
MarkPastes(bool isOn)
{
    const char *sequence = isOn ? "\033[?2004h" : "\033[?2004l\r";
    if (wantsPasteMarks) {
        (void)!write(STDOUT_FILENO, sequence, strlen(sequence));
    }
}

static void
Restore(void)
{
    if (isTaken) {
        isTaken = false;
        MarkPastes(false);
        tcsetattr(STDIN_FILENO, TCSANOW, &formerModes);
    }
}

static void
Report(EbKeyboardNews news)
{
    const char byte = (char)news;
    (void)!write(newsPipe[1], &byte, 1);
}

/* Lets the signal do what it would have done. */
static void
PassOn(int number)
{
    size_t i = 0;
    while (numbers[i] != number) {
        i++;
    }
    struct sigaction own;
    sigaction(number, &formers[i], &own);
    (void)raise(number);
    /* cppcheck-suppress unreachableCode */
    sigaction(number, &own, NULL);
}

static void
HandleSignal(int number)
{
    const int error = errno;
    if (number == SIGWINCH) {
        Report(EB_KEYBOARD_RESIZED);
    } else {
        Restore();
        PassOn(number);
        Report(EB_KEYBOARD_CONTINUED);
    }
    errno = error;
}

bool
EbKeyboardInit(bool marksPastes)
{
    wantsPasteMarks = marksPastes;
    bool isGood = pipe(newsPipe) == 0 && atexit(Restore) == 0;
    for (size_t i = 0; isGood && i < 2; i++) {
        isGood = fcntl(newsPipe[i], F_SETFD, FD_CLOEXEC) == 0 &&
                 fcntl(newsPipe[i], F_SETFL, O_NONBLOCK) == 0;
    }
    return isGood;
}

void
EbKeyboardTake(void)
{
    struct sigaction action = {.sa_handler = HandleSignal, .sa_flags = SA_NODEFER | SA_RESTART};
    sigemptyset(&action.sa_mask);
    /* In the background, this waits: the modes there are another program's. */
    tcdrain(STDIN_FILENO);
    isTaken = tcgetattr(STDIN_FILENO, &formerModes) == 0;
    for (size_t i = 0; i < SIGNAL_COUNT; i++) {
        sigaction(numbers[i], &action, &formers[i]);
    }
    MarkPastes(true);
}

void
EbKeyboardGiveBack(void)
{
    Restore();
    for (size_t i = 0; i < SIGNAL_COUNT; i++) {
        sigaction(numbers[i], &formers[i], NULL);
    }
}

/* Only once, or an event handler that waits for events itself would spin. */
static void
EndWait(void *unused, int mask)
{
    (void)unused;
    (void)mask;
    Tcl_DeleteFileHandler(STDIN_FILENO);
    Tcl_DeleteFileHandler(newsPipe[0]);
}

EbKeyboardNews
EbKeyboardAwait(char *byte)
{
    Tcl_CreateFileHandler(STDIN_FILENO, TCL_READABLE, EndWait, NULL);
    Tcl_CreateFileHandler(newsPipe[0], TCL_READABLE, EndWait, NULL);
    Tcl_DoOneEvent(TCL_ALL_EVENTS);
    EndWait(NULL, 0);
    if (read(newsPipe[0], byte, 1) == 1) {
        return (EbKeyboardNews)*byte;
    }
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    if (poll(&input, 1, 0) <= 0) {
        return EB_KEYBOARD_QUIET;
    }
    const ssize_t count = read(STDIN_FILENO, byte, 1);
    return count > 0                                          ? EB_KEYBOARD_BYTE
           : count < 0 && (errno == EAGAIN || errno == EINTR) ? EB_KEYBOARD_QUIET
                                                              : EB_KEYBOARD_CLOSED;
}
