/*
 * eventbase.exe: runs eventbase.tcl from its own folder. It uses the tclsh of the Tcl installation
 * that the package was unpacked into, or else a tclsh on the PATH.
 */
#include <stdbool.h>
#include <stdio.h>
#include <wchar.h>
#include <windows.h>

/* LONGEST is Windows' own limit, for a path and for a command line. */
enum { LONGEST = 32768, STATUS_MISTAKE = 2 };

static int
Fail(const char *problem)
{
    fprintf(stderr, "eventbase: %s\n", problem);
    return STATUS_MISTAKE;
}

static bool
FindOwnFolder(wchar_t folder[LONGEST])
{
    wchar_t *last = GetModuleFileNameW(NULL, folder, LONGEST) ? wcsrchr(folder, L'\\') : NULL;
    if (last) {
        *last = L'\0';
    }
    return last != NULL;
}

/* The folders are separated by semicolons. The DLL loads only in the Tcl that it was built for. */
static bool
FindTclshIn(const wchar_t *folders, wchar_t tclsh[LONGEST])
{
    static const wchar_t *const names[] = {L"tclsh" TCL_DIGITS "t.exe", L"tclsh" TCL_DIGITS ".exe",
                                           L"tclsh.exe"};
    for (size_t i = 0; i < ARRAYSIZE(names); i++) {
        const DWORD length = SearchPathW(folders, names[i], NULL, LONGEST, tclsh, NULL);
        if (length > 0 && length < LONGEST) {
            return true;
        }
    }
    return false;
}

/* Never searches the working folder, where an untrusted tclsh.exe may have come with the logs. */
static bool
FindTclsh(const wchar_t *ownFolder, wchar_t tclsh[LONGEST])
{
    static wchar_t folders[LONGEST];
    return (swprintf(folders, LONGEST, L"%ls\\..\\..\\bin", ownFolder) > 0 &&
            FindTclshIn(folders, tclsh)) ||
           (GetEnvironmentVariableW(L"PATH", folders, LONGEST) > 0 && FindTclshIn(folders, tclsh));
}

/* Ctrl-C reaches tclsh too, and its exit status is the one to pass on. */
static BOOL WINAPI
Ignore(DWORD event)
{
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

/* Killing this process kills tclsh too, but not the processes that tclsh has started. */
static void
TieToThisProcess(HANDLE process)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                       JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK};
    HANDLE job = CreateJobObjectW(NULL, NULL);
    if (SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits)) {
        AssignProcessToJobObject(job, process);
    }
}

static int
Run(const wchar_t *program, wchar_t *commandLine)
{
    STARTUPINFOW startup = {.cb = sizeof startup,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                            .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                            .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    /* Where this process has no console, tclsh must not open one of its own. */
    const DWORD flags = CREATE_SUSPENDED | (GetConsoleCP() ? 0 : DETACHED_PROCESS);
    PROCESS_INFORMATION child;
    SetConsoleCtrlHandler(Ignore, TRUE);
    if (!CreateProcessW(program, commandLine, NULL, NULL, TRUE, flags, NULL, NULL, &startup,
                        &child)) {
        return Fail("cannot start tclsh");
    }
    TieToThisProcess(child.hProcess);
    ResumeThread(child.hThread);
    DWORD status = STATUS_MISTAKE;
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &status);
    return (int)status;
}

int
main(void)
{
    static wchar_t folder[LONGEST];
    static wchar_t tclsh[LONGEST];
    static wchar_t commandLine[LONGEST];
    if (!FindOwnFolder(folder) || !FindTclsh(folder, tclsh)) {
        return Fail("there is no tclsh: unpack the zip into Tcl's lib folder, or put Tcl's bin "
                    "folder on the PATH");
    }
    /* The command line is passed on as it is, and so nothing has to be quoted again. */
    const int length = swprintf(commandLine, LONGEST, L"\"%ls\" \"%ls\\eventbase.tcl\" %ls", tclsh,
                                folder, GetCommandLineW());
    return length < 0 || length >= LONGEST ? Fail("the command line is too long")
                                           : Run(tclsh, commandLine);
}
