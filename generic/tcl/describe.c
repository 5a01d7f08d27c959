/*
 * An event's description: a list of its name, time, parameters and state, or what -format asks for.
 */
#include "tcl/handle.h"

typedef struct Subject {
    EbHandle *handle;
    const EbType *type;
    EbEvent event;
} Subject;

static void
AppendParameter(EbBuffer *text, const Subject *subject, uint32_t index, bool isQuoted)
{
    EbAppendParameter(text, subject->type, subject->event.locator, index,
                      subject->handle->separator, isQuoted);
}

/* The parameters are one string, which Tcl takes apart only if the script looks inside. */
static Tcl_Obj *
Describe(const Subject *subject, Tcl_Obj *name)
{
    EbPackage *package = subject->handle->package;
    EbBuffer *text = &package->text;
    EbBufferClear(text);
    EbAppendParameters(text, subject->type, subject->event.locator, subject->handle->separator);
    Tcl_Obj *parameters = name ? EbNewBufferText(package, text) : NULL;
    if (!parameters) {
        return NULL;
    }
    Tcl_Obj *elements[] = {name, EbNewTime(subject->event.time), parameters,
                           EbStateObj(package, subject->event.state)};
    return Tcl_NewListObj(4, elements);
}

Tcl_Obj *
EbDescribeNote(EbHandle *handle, const EbNote *note)
{
    const Subject subject = {handle, note->type, {.time = note->time, .locator = note->locator}};
    Tcl_Obj *name = EbNewString(handle->package, note->type->name);
    Tcl_IncrRefCount(name);
    Tcl_Obj *description = Describe(&subject, name);
    Tcl_DecrRefCount(name);
    return description;
}

static bool
AppendCode(EbBuffer *text, const Subject *subject, char code)
{
    const uint32_t index = (uint32_t)(code - '1');
    EbValue value;
    if (index < 9) {
        if (index < subject->type->parameterCount) {
            AppendParameter(text, subject, index, false);
        }
        return true;
    }
    if (code == 'n') {
        value = EbTextValue(subject->type->name);
    } else if (code == 't') {
        value = EbTimeValue(subject->event.time);
    } else if (code == 's') {
        value = (EbValue){.kind = EB_VALUE_BITS, .natural = subject->event.state};
    } else if (code == 'c') {
        value = EbTextValue(EbContextOf(subject->handle->base, subject->event.context)->name);
    } else if (code == '%') {
        value = EbTextValue("%");
    } else {
        return false;
    }
    EbAppendValue(text, &value);
    return true;
}

/*
 * Matches a group such as "{ %1 %2 }" and returns what follows it, or NULL. Such a group is written
 * as a list, so that WindView's default format gives the same result as no -format at all.
 */
static const char *
SkipGroup(const char *format)
{
    if (*format++ != '{') {
        return NULL;
    }
    while (format[0] == ' ' && format[1] == '%' && format[2] >= '1' && format[2] <= '9') {
        format += 3;
    }
    return format[0] == ' ' && format[1] == '}' ? format + 2 : NULL;
}

static void
AppendGroup(EbBuffer *text, const Subject *subject, const char *group, const char *end)
{
    EbAppendChar(text, '{');
    const size_t start = text->length;
    for (const char *digit = group + 3; digit < end; digit += 3) {
        const uint32_t index = (uint32_t)(*digit - '1');
        if (index < subject->type->parameterCount) {
            EbAppend(text, " ", text->length > start);
            AppendParameter(text, subject, index, true);
        }
    }
    EbAppendChar(text, '}');
}

static Tcl_Obj *
Format(const Subject *subject, const char *format)
{
    EbPackage *package = subject->handle->package;
    EbBuffer *text = &package->text;
    EbBufferClear(text);
    for (const char *at = format; *at;) {
        const char *groupEnd = SkipGroup(at);
        if (groupEnd) {
            AppendGroup(text, subject, at, groupEnd);
            at = groupEnd;
        } else if (*at != '%') {
            EbAppendChar(text, *at++);
        } else if (AppendCode(text, subject, at[1])) {
            at += 2;
        } else {
            EbSetError(&package->engine, EB_ERROR_VALUE, "format", NULL,
                       "bad format \"%.200s\": %% must be followed by n, t, s, c, 1 to 9, or %%",
                       format);
            return NULL;
        }
    }
    return EbNewBufferText(package, text);
}

static int
ReturnFormatted(const EbCall *call, const Subject *subject, int objc, Tcl_Obj *const objv[])
{
    Tcl_DString format;
    Tcl_DStringInit(&format);
    for (int i = 0; i < objc; i++) {
        Tcl_DStringAppend(&format, " ", i > 0);
        Tcl_DStringAppend(&format, EbGetText(call->package, objv[i]), -1);
    }
    const int code = EbReturn(call->package, Format(subject, Tcl_DStringValue(&format)));
    Tcl_DStringFree(&format);
    return code;
}

int
EbReturnDescription(const EbCall *call, EbRow row, int objc, Tcl_Obj *const objv[])
{
    if (objc > 0 && (objc < 2 || strcmp(Tcl_GetString(objv[0]), "-format") != 0)) {
        return EbWrongArguments(call, "?-format word ...?");
    }
    if (row == EB_NONE) {
        return TCL_OK;
    }
    Subject subject = {.handle = call->handle, .event = EbEventAt(call->base, row)};
    subject.type = call->base->types.items[subject.event.type];
    if (objc > 0) {
        return ReturnFormatted(call, &subject, objc - 1, objv + 1);
    }
    return EbReturn(call->package,
                    Describe(&subject, EbTypeNameObj(call->handle, subject.event.type)));
}
