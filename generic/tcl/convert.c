#include "tcl/package.h"

int
EbTclError(EbPackage *package)
{
    static const struct {
        const char *name;
        int words;
    } kinds[] = {
        [EB_ERROR_MEMORY] = {"MEMORY", 2},         [EB_ERROR_FORMAT] = {"FORMAT", 4},
        [EB_ERROR_DEFINITION] = {"DEFINITION", 4}, [EB_ERROR_LOOKUP] = {"LOOKUP", 4},
        [EB_ERROR_LIMIT] = {"LIMIT", 3},           [EB_ERROR_VALUE] = {"VALUE", 3},
        [EB_ERROR_UNLOGGED] = {"UNLOGGED", 3},
    };
    const EbError *error = &package->engine.error;
    if (error->kind != EB_ERROR_HOST) {
        const char *words[] = {"EVENTBASE", kinds[error->kind].name, error->subject, error->detail};
        Tcl_Obj *code = Tcl_NewListObj(0, NULL);
        for (int i = 0; i < kinds[error->kind].words; i++) {
            Tcl_ListObjAppendElement(NULL, code, EbNewString(package, words[i]));
        }
        Tcl_ResetResult(package->interp);
        Tcl_SetObjResult(package->interp, EbNewString(package, error->message));
        Tcl_SetObjErrorCode(package->interp, code);
    }
    return TCL_ERROR;
}

bool
EbHostFailed(EbPackage *package)
{
    package->engine.error.kind = EB_ERROR_HOST;
    return false;
}

Tcl_Obj *
EbNewText(const EbPackage *package, const char *utf8, size_t length)
{
    unsigned char bits = 0;
    for (size_t i = 0; i < length; i++) {
        bits |= (unsigned char)utf8[i];
    }
    if (bits < 0x80) {
        return Tcl_NewStringObj(utf8, (Tcl_Size)length);
    }
    Tcl_DString converted;
    Tcl_ExternalToUtfDString(package->utf8, utf8, (Tcl_Size)length, &converted);
    Tcl_Obj *text = Tcl_NewStringObj(Tcl_DStringValue(&converted), Tcl_DStringLength(&converted));
    Tcl_DStringFree(&converted);
    return text;
}

Tcl_Obj *
EbNewString(const EbPackage *package, const char *utf8)
{
    return EbNewText(package, utf8, strlen(utf8));
}

Tcl_Obj *
EbNewBufferText(const EbPackage *package, EbBuffer *buffer)
{
    const char *text = EbBufferText(buffer);
    if (text && buffer->length > INT_MAX / 2) {
        EbSetError(buffer->engine, EB_ERROR_LIMIT, "result", NULL, "the text is longer than 1 GiB");
        return NULL;
    }
    return text ? EbNewText(package, text, buffer->length) : NULL;
}

Tcl_Obj *
EbNewUnsigned(uint64_t number)
{
    if (number <= INT64_MAX) {
        return Tcl_NewWideIntObj((Tcl_WideInt)number);
    }
    char digits[EB_NUMBER_SPACE];
    return Tcl_NewStringObj(digits, (Tcl_Size)(EbWriteUnsigned(digits, number) - digits));
}

Tcl_Obj *
EbNewTime(EbTime time)
{
    char digits[EB_NUMBER_SPACE];
    return Tcl_NewStringObj(digits, (Tcl_Size)(EbWriteTime(digits, time) - digits));
}

Tcl_Obj *
EbStateObj(EbPackage *package, uint32_t state)
{
    if (!package->states[state]) {
        char digits[EB_NUMBER_SPACE];
        package->states[state] =
            Tcl_NewStringObj(digits, (Tcl_Size)(EbWriteHex(digits, state) - digits));
        Tcl_IncrRefCount(package->states[state]);
    }
    return package->states[state];
}

Tcl_Obj *
EbNewValue(EbPackage *package, const EbValue *value)
{
    switch (value->kind) {
    case EB_VALUE_UNSIGNED:
        return EbNewUnsigned(value->natural);
    case EB_VALUE_SIGNED:
        return Tcl_NewWideIntObj(value->integer);
    case EB_VALUE_TIME:
        return EbNewTime(value->integer);
    default:
        EbBufferClear(&package->text);
        EbAppendValue(&package->text, value);
        return EbNewBufferText(package, &package->text);
    }
}

const char *
EbGetText(EbPackage *package, Tcl_Obj *object)
{
    /* Only surrogate pairs need converting. They are rare enough that the copies are kept. */
    const char *text = Tcl_GetString(object);
    if (!strchr(text, 0xed)) {
        return text;
    }
    Tcl_DString converted;
    const EbName *kept = EbNamesAdd(&package->convertedArguments,
                                    Tcl_UtfToExternalDString(package->utf8, text, -1, &converted));
    Tcl_DStringFree(&converted);
    return kept ? kept->text : text;
}

bool
EbGetTime(EbPackage *package, Tcl_Obj *object, EbTime *time)
{
    return EbParseTime(Tcl_GetString(object), time) ||
           EB_FAIL(&package->engine, EB_ERROR_VALUE, "time", NULL,
                   "expected a time, such as 0.25, 15ms, 2.5us or 800ns, but got \"%.200s\"",
                   EbGetText(package, object));
}

bool
EbGetUnsigned(EbPackage *package, Tcl_Obj *object, uint64_t *number)
{
    const char *text = EbGetText(package, object);
    return EbParseUnsigned(text, strlen(text), number) ||
           EB_FAIL(&package->engine, EB_ERROR_VALUE, "number", NULL,
                   "expected a whole number of 0 or more, but got \"%.200s\"", text);
}

int
EbParseTimeCommand(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    if (objc != 2) {
        Tcl_WrongNumArgs(interp, 1, objv, "time");
        return TCL_ERROR;
    }
    EbTime time;
    return EbReturn(package, EbGetTime(package, objv[1], &time) ? Tcl_NewWideIntObj(time) : NULL);
}

int
EbPrintableTextCommand(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    if (objc != 2) {
        Tcl_WrongNumArgs(interp, 1, objv, "bytes");
        return TCL_ERROR;
    }
    Tcl_Size length = 0;
    EbValue text = {.kind = EB_VALUE_TEXT, .bytes = Tcl_GetByteArrayFromObj(objv[1], &length)};
    text.length = (size_t)length;
    return EbReturn(package, EbNewValue(package, &text));
}

int
EbReturn(EbPackage *package, Tcl_Obj *result)
{
    if (!result) {
        return EbTclError(package);
    }
    Tcl_SetObjResult(package->interp, result);
    return TCL_OK;
}

Tcl_Obj *
EbListAppend(Tcl_Obj *list, Tcl_Obj *element)
{
    if (!element) {
        EbDiscard(list);
        return NULL;
    }
    Tcl_ListObjAppendElement(NULL, list, element);
    return list;
}

void
EbDictSet(Tcl_Obj *dict, const char *key, Tcl_Obj *value)
{
    Tcl_DictObjPut(NULL, dict, Tcl_NewStringObj(key, -1), value);
}

void
EbDiscard(Tcl_Obj *object)
{
    if (object) {
        Tcl_IncrRefCount(object);
        Tcl_DecrRefCount(object);
    }
}

Tcl_Obj *
EbCallLibrary(EbPackage *package, const char *procedure, Tcl_Obj *argument)
{
    Tcl_Obj *words[] = {Tcl_NewStringObj(procedure, -1), argument};
    if (Tcl_EvalObjEx(package->interp, Tcl_NewListObj(2, words), TCL_EVAL_GLOBAL) != TCL_OK) {
        EbHostFailed(package);
        return NULL;
    }
    Tcl_Obj *result = Tcl_GetObjResult(package->interp);
    Tcl_IncrRefCount(result);
    Tcl_ResetResult(package->interp);
    return result;
}

void
EbPrintLine(int channelType, Tcl_Obj *line)
{
    Tcl_Channel channel = Tcl_GetStdChannel(channelType);
    Tcl_AppendToObj(line, "\n", 1);
    Tcl_IncrRefCount(line);
    if (channel) {
        Tcl_WriteObj(channel, line);
    }
    Tcl_DecrRefCount(line);
}
