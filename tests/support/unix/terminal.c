/*
 * The pseudo-terminals of terminal.tcl.
 *
 *     ebtest::spawn columns rows word ...   runs a program; returns the channel and the process id
 *     ebtest::resize channel columns rows
 *     ebtest::isCooked channel              whether the terminal echoes, and reads whole lines
 *     ebtest::reap pid                      waits; returns the exit status, or the signal's name
 */
#include "commands.h"

#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

static int
SystemError(Tcl_Interp *interp)
{
    Tcl_SetObjResult(interp, Tcl_NewStringObj(Tcl_PosixError(interp), -1));
    return TCL_ERROR;
}

static int
WrongArguments(Tcl_Interp *interp, Tcl_Obj *const objv[], const char *usage)
{
    Tcl_WrongNumArgs(interp, 1, objv, usage);
    return TCL_ERROR;
}

static int
GetTerminal(Tcl_Interp *interp, Tcl_Obj *name, int *terminal)
{
    Tcl_Channel channel = Tcl_GetChannel(interp, Tcl_GetString(name), NULL);
    void *handle = NULL;
    const int code = channel ? Tcl_GetChannelHandle(channel, TCL_READABLE, &handle) : TCL_ERROR;
    *terminal = (int)(intptr_t)handle;
    return code;
}

static int
SetSize(Tcl_Interp *interp, int terminal, Tcl_Obj *const sizes[2])
{
    int columns;
    int rows;
    if (Tcl_GetIntFromObj(interp, sizes[0], &columns) != TCL_OK ||
        Tcl_GetIntFromObj(interp, sizes[1], &rows) != TCL_OK) {
        return TCL_ERROR;
    }
    const struct winsize size = {.ws_row = (unsigned short)rows, .ws_col = (unsigned short)columns};
    return ioctl(terminal, TIOCSWINSZ, &size) == 0 ? TCL_OK : SystemError(interp);
}

/* A test that runs in the background would pass on the signals that it ignores. */
static void
BecomeProgram(int side, char *const words[])
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTSTP, SIGTTIN, SIGTTOU};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        (void)signal(numbers[i], SIG_DFL);
    }
    setsid();
    ioctl(side, TIOCSCTTY, 0);
    for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++) {
        dup2(side, standard);
    }
    execvp(words[0], words);
    _exit(EXIT_FAILURE);
}

static int
Spawn(void *unused, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    enum { FIRST_WORD = 3, MOST_WORDS = 100 };
    (void)unused;
    if (objc <= FIRST_WORD || objc > FIRST_WORD + MOST_WORDS) {
        return WrongArguments(interp, objv, "columns rows word ?word ...?");
    }
    char *words[MOST_WORDS + 1] = {0};
    for (int i = FIRST_WORD; i < objc; i++) {
        words[i - FIRST_WORD] = Tcl_GetString(objv[i]);
    }
    const int flags = O_RDWR | O_NOCTTY | O_CLOEXEC;
    const int terminal = posix_openpt(flags);
    if (terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0) {
        return SystemError(interp);
    }
    Tcl_Channel channel =
        Tcl_MakeFileChannel((void *)(intptr_t)terminal, TCL_READABLE | TCL_WRITABLE);
    Tcl_RegisterChannel(interp, channel);
    if (SetSize(interp, terminal, objv + 1) != TCL_OK) {
        return TCL_ERROR;
    }
    const int side = open(ptsname(terminal), flags);
    const pid_t child = side < 0 ? -1 : fork();
    if (child < 0) {
        return SystemError(interp);
    }
    if (child == 0) {
        BecomeProgram(side, words);
    }
    close(side);
    Tcl_SetObjResult(interp, Tcl_ObjPrintf("%s %d", Tcl_GetChannelName(channel), (int)child));
    return TCL_OK;
}

static int
Resize(void *unused, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    int terminal;
    (void)unused;
    if (objc != 4) {
        return WrongArguments(interp, objv, "channel columns rows");
    }
    return GetTerminal(interp, objv[1], &terminal) == TCL_OK ? SetSize(interp, terminal, objv + 2)
                                                             : TCL_ERROR;
}

static int
IsCooked(void *unused, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    const tcflag_t cooked = ICANON | ECHO | ISIG;
    int terminal;
    struct termios modes;
    (void)unused;
    if (objc != 2) {
        return WrongArguments(interp, objv, "channel");
    }
    if (GetTerminal(interp, objv[1], &terminal) != TCL_OK) {
        return TCL_ERROR;
    }
    if (tcgetattr(terminal, &modes) != 0) {
        return SystemError(interp);
    }
    Tcl_SetObjResult(interp, Tcl_NewWideIntObj((modes.c_lflag & cooked) == cooked));
    return TCL_OK;
}

static int
Reap(void *unused, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    int child;
    int status;
    (void)unused;
    if (objc != 2) {
        return WrongArguments(interp, objv, "pid");
    }
    if (Tcl_GetIntFromObj(interp, objv[1], &child) != TCL_OK) {
        return TCL_ERROR;
    }
    if (waitpid(child, &status, 0) < 0) {
        return SystemError(interp);
    }
    Tcl_SetObjResult(interp, WIFSIGNALED(status)
                                 ? Tcl_NewStringObj(Tcl_SignalId(WTERMSIG(status)), -1)
                                 : Tcl_NewWideIntObj(WEXITSTATUS(status)));
    return TCL_OK;
}

void
CreateTerminalCommands(Tcl_Interp *interp)
{
    Tcl_CreateObjCommand(interp, "::ebtest::spawn", Spawn, NULL, NULL);
    Tcl_CreateObjCommand(interp, "::ebtest::resize", Resize, NULL, NULL);
    Tcl_CreateObjCommand(interp, "::ebtest::isCooked", IsCooked, NULL, NULL);
    Tcl_CreateObjCommand(interp, "::ebtest::reap", Reap, NULL, NULL);
}
