/*
 * eventbase::Quoted: the engine's quoting, for the tables and messages that scripts print.
 */
#include <stdio.h>

#include "export/quoting.h"
#include "tcl/package.h"
#include "util/text.h"

typedef enum Style { TERMINAL, CSV, JSON } Style;

/* Escapes what could move a terminal's cursor, or reorder the text around it. */
static void
AppendEscaped(EbBuffer *buffer, const char *text, Style style)
{
    for (size_t size; *text; text += size) {
        uint32_t code = 0;
        const bool isNul = strncmp(text, "\xc0\x80", 2) == 0; /* as Tcl keeps it */
        size = isNul ? 2 : EbNextCharacter((const uint8_t *)text, SIZE_MAX, &code);

        /* These characters stand for invalid UTF-8 bytes in a file name: see filenames.c. */
        const bool isRawByte = code >= 0xef80 && code <= 0xefff;
        if (isRawByte || (code < 0xfeff && !EbIsPrintable(code))) {
            char escape[16];
            code = isRawByte ? code & 0xff : code;
            snprintf(escape, sizeof escape, style == JSON || code > 0xff ? "\\u%04x" : "\\x%02x",
                     (unsigned)code);
            EbAppendString(buffer, escape);
        } else {
            EbAppend(buffer, "\\", style == JSON && (code == '"' || code == '\\'));
            EbAppend(buffer, text, size);
        }
    }
}

int
EbQuotedCommand(void *clientData, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    static const char *const styles[] = {"terminal", "csv", "json", NULL};
    EbPackage *package = clientData;
    int style;
    if (objc != 3) {
        Tcl_WrongNumArgs(interp, 1, objv, "style text");
        return TCL_ERROR;
    }
    if (Tcl_GetIndexFromObj(interp, objv[1], styles, "style", TCL_EXACT, &style) != TCL_OK) {
        return TCL_ERROR;
    }
    EbBuffer *buffer = &package->text;
    EbBufferClear(buffer);
    if (style == CSV) {
        EbAppendString(buffer, Tcl_GetString(objv[2]));
        EbQuoteCsv(buffer, 0);
    } else {
        EbAppend(buffer, "\"", style == JSON);
        AppendEscaped(buffer, Tcl_GetString(objv[2]), (Style)style);
        EbAppend(buffer, "\"", style == JSON);
    }
    const char *quoted = EbBufferText(buffer);
    return EbReturn(package, quoted ? Tcl_NewStringObj(quoted, -1) : NULL);
}
