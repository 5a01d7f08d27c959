#include "util/platform.h"

/* It must come before windows.h. */
#include <ws2tcpip.h>

#include <errno.h>
#include <process.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <windows.h>

/* Windows gives large pages only to an account with a special privilege. */
void
EbPreferHugePages(void *start, size_t size)
{
    (void)start;
    (void)size;
}

void *
EbReallocateLarge(void *block, size_t size)
{
    return realloc(block, size);
}

/* Windows gives a large block back as it is freed. */
void
EbReturnFreeMemory(void)
{
}

/* Windows shares no page of zeros, and so a read is enough. */
void
EbPopulate(const void *start, size_t size)
{
    enum { PAGE = 4096 };
    const volatile uint8_t *bytes = start;
    for (size_t at = 0; at < size; at += PAGE) {
        (void)bytes[at];
    }
}

static unsigned WINAPI
Run(void *argument)
{
    const EbThread *thread = argument;
    thread->run(thread->argument);
    return 0;
}

bool
EbThreadStart(EbThread *thread)
{
    thread->handle[0] = _beginthreadex(NULL, 0, Run, thread, 0, NULL);
    return thread->handle[0] != 0;
}

void
EbThreadJoin(const EbThread *thread)
{
    HANDLE handle = (HANDLE)(uintptr_t)thread->handle[0];
    WaitForSingleObject(handle, INFINITE);
    CloseHandle(handle);
}

bool
EbHasSecondCore(void)
{
    DWORD_PTR allowed;
    DWORD_PTR all;
    return GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) && allowed & (allowed - 1);
}

bool
EbMonitorInit(EbMonitor *monitor)
{
    InitializeSRWLock((void *)monitor->lock);
    InitializeConditionVariable((void *)monitor->condition);
    return true;
}

void
EbMonitorDestroy(EbMonitor *monitor)
{
    (void)monitor;
}

void
EbMonitorEnter(EbMonitor *monitor)
{
    AcquireSRWLockExclusive((void *)monitor->lock);
}

void
EbMonitorLeave(EbMonitor *monitor)
{
    ReleaseSRWLockExclusive((void *)monitor->lock);
}

void
EbMonitorWait(EbMonitor *monitor)
{
    SleepConditionVariableSRW((void *)monitor->condition, (void *)monitor->lock, INFINITE, 0);
}

void
EbMonitorNotify(EbMonitor *monitor)
{
    WakeAllConditionVariable((void *)monitor->condition);
}

EbPath
EbLibraryFile(void)
{
    static const wchar_t inThisLibrary = 0;
    const DWORD byAddress =
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    EbPath path = {""};
    wchar_t wide[sizeof path.text];
    HMODULE module;
    if (!GetModuleHandleExW(byAddress, &inThisLibrary, &module) ||
        !GetModuleFileNameW(module, wide, ARRAYSIZE(wide)) ||
        !WideCharToMultiByte(CP_UTF8, 0, wide, -1, path.text, sizeof path.text, NULL, NULL)) {
        path.text[0] = '\0';
    }
    return path;
}

const char *
EbPathEncoding(void)
{
    return "utf-8";
}

static void (*_Atomic beforeTermination)(void);
static void (*_Atomic notifyOfInterrupt)(void);

/* The system's handler, which comes last, ends the process, unless Ctrl-C is diverted. */
static BOOL WINAPI
Terminate(DWORD event)
{
    if (event != CTRL_C_EVENT || !notifyOfInterrupt) {
        beforeTermination();
    }
    return FALSE;
}

void
EbBeforeTermination(void (*cleanUp)(void))
{
    if (!atomic_exchange(&beforeTermination, cleanUp)) {
        SetConsoleCtrlHandler(Terminate, TRUE);
    }
}

static _Atomic bool wasInterrupted;

static BOOL WINAPI
NoteInterrupt(DWORD event)
{
    wasInterrupted = true;
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

void
EbCatchInterrupts(bool isOn)
{
    SetConsoleCtrlHandler(NoteInterrupt, isOn);
}

bool
EbWasInterrupted(void)
{
    return wasInterrupted;
}

static _Atomic bool isInterruptPending;

static BOOL WINAPI
PassInterruptOn(DWORD event)
{
    if (event != CTRL_C_EVENT) {
        return FALSE;
    }
    isInterruptPending = true;
    notifyOfInterrupt();
    return TRUE;
}

bool
EbDivertInterrupts(void (*notify)(void))
{
    notifyOfInterrupt = notify;
    return SetConsoleCtrlHandler(PassInterruptOn, TRUE);
}

bool
EbTakeInterrupt(void)
{
    return atomic_exchange(&isInterruptPending, false);
}

/* Windows deletes no file that Tcl has open. */
void
EbRemoveOpenFile(const char *path, void *handle)
{
    wchar_t wide[sizeof(EbPath)];
    if (MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, ARRAYSIZE(wide)) && !DeleteFileW(wide) &&
        GetLastError() == ERROR_SHARING_VIOLATION && handle) {
        CloseHandle(handle);
        DeleteFileW(wide);
    }
}

/* Tcl has made the server non-blocking, by asking for its events. */
bool
EbAcceptWaiting(void *server, EbConnection *connection)
{
    struct sockaddr_storage address;
    int size = sizeof address;
    const SOCKET accepted = accept((SOCKET)server, (struct sockaddr *)&address, &size);
    if (accepted == INVALID_SOCKET) {
        return false;
    }
    *connection = (EbConnection){.handle = (void *)accepted};
    (void)getnameinfo((const struct sockaddr *)&address, size, connection->peer,
                      sizeof connection->peer, NULL, 0, NI_NUMERICHOST);
    return true;
}

int
EbReceive(void *socket, uint8_t *bytes, size_t *size)
{
    const int count = recv((SOCKET)socket, (char *)bytes, (int)*size, 0);
    *size = count > 0 ? (size_t)count : 0;
    if (count >= 0) {
        return 0;
    }
    const int error = WSAGetLastError();
    return error == WSAEWOULDBLOCK ? EAGAIN : error == WSAECONNRESET ? ECONNRESET : ECONNABORTED;
}
