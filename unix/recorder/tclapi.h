/*
 * As much of Tcl's public interface as the recorder uses, looked up in whichever Tcl the program
 * has loaded. Sizes are pointer-wide, as in Tcl 9; Tcl 8.6 reads the low half of the register.
 */
#ifndef EB_RECORDER_TCLAPI_H
#define EB_RECORDER_TCLAPI_H

#include "system.h"

typedef struct EbTclInterp EbTclInterp;
typedef struct EbTclObj EbTclObj;
typedef struct EbTclCommand EbTclCommand;

enum { EB_TCL_OK = 0, EB_TCL_TRACE_DELETE = 0x4000, EB_TCL_ALLOW_INLINE_COMPILATION = 0x20000 };

typedef struct EbTclCommandInfo {
    int isNativeObjectProc;
    void *procsAndData[4];
    void *deleteProc;
    void *rest[4];
} EbTclCommandInfo;

typedef int EbTclTrace(void *clientData, EbTclInterp *interp, intptr_t level, const char *text,
                       EbTclCommand *command, intptr_t objc, EbTclObj *const objv[]);
typedef int EbTclCallback(void *data[], EbTclInterp *interp, int result);
typedef void EbTclCommandTrace(void *clientData, EbTclInterp *interp, const char *oldName,
                               const char *newName, int flags);
typedef void EbTclFree(void *block);

#define EB_TCL_FUNCTIONS(F)                                                                    \
    F(EbTclInterp *, CreateInterp, void)                                                       \
    F(void *, Alloc, size_t)                                                                   \
    F(void *, Realloc, void *, size_t)                                                         \
    F(void, Free, void *)                                                                      \
    F(int, EvalEx, EbTclInterp *, const char *, intptr_t, int)                                 \
    F(EbTclObj *, GetObjResult, EbTclInterp *)                                                 \
    F(void, ResetResult, EbTclInterp *)                                                        \
    F(EbTclObj *, NewObj, void)                                                                \
    F(void, DbDecrRefCount, EbTclObj *, const char *, int)                                     \
    F(void, SetObjLength, EbTclObj *, intptr_t)                                                \
    F(const char *, GetStringFromObj, EbTclObj *, void *)                                      \
    F(EbTclCommand *, FindCommand, EbTclInterp *, const char *, void *, int)                   \
    F(int, DeleteCommandFromToken, EbTclInterp *, EbTclCommand *)                              \
    F(int, GetCommandInfoFromToken, EbTclCommand *, EbTclCommandInfo *)                        \
    F(void, GetCommandFullName, EbTclInterp *, EbTclCommand *, EbTclObj *)                     \
    F(void *, CreateObjTrace, EbTclInterp *, intptr_t, int, EbTclTrace *, void *, EbTclFree *) \
    F(int, TraceCommand, EbTclInterp *, const char *, int, EbTclCommandTrace *, void *)        \
    F(void *, CommandTraceInfo, EbTclInterp *, const char *, int, EbTclCommandTrace *, void *) \
    F(void, NRAddCallback, EbTclInterp *, EbTclCallback *, void *, void *, void *, void *)

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define EB_TCL_MEMBER(Result, name, ...) Result (*name)(__VA_ARGS__);

typedef struct EbTcl {
    EB_TCL_FUNCTIONS(EB_TCL_MEMBER)
} EbTcl;

#endif
