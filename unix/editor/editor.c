/*
 * The shell's line editor: libedit, with Tcl's events handled while it waits for a key.
 *
 *     eventbase::shell::editor::Read PROMPT WIDTH COMPLETER
 *         Returns a list of the line, which is empty at the end of the input. The prompt takes
 *         WIDTH cells, and has \1 on both sides of what takes none. Tab calls the command prefix
 *         COMPLETER with the text before the cursor. It returns what replaces that text, and some
 *         lines to show.
 *     eventbase::shell::editor::Remember COMMAND    adds to the history
 *     eventbase::shell::editor::Hide                makes way for an event handler's output
 */
#include <histedit.h>
#include <langinfo.h>
#include <locale.h>
#include <string.h>
#include <tcl.h>
#include <wchar.h>

#include "keyboard.h"

enum { MOST_REMEMBERED = 10000, TAB_STOP = 8, NOT_SHOWN = '\1' };

DLLEXPORT int Ebeditor_Init(Tcl_Interp *interp);

/* A process has one terminal. */
static struct {
    Tcl_Interp *interp;
    Tcl_Encoding encoding;
    EditLine *line;
    History *history;
    bool isPasting;

    /* These are for the line that is being read. */
    Tcl_Obj *completer; /* NULL between lines */
    Tcl_DString prompt;
    int promptWidth;
    bool isHidden;
    bool isCancelled;
} editor;

/* Text */

static char *
Encode(Tcl_Obj *text, Tcl_DString *bytes)
{
    return Tcl_UtfToExternalDString(editor.encoding, Tcl_GetString(text), -1, bytes);
}

static Tcl_Obj *
NewDecoded(const char *bytes, int length)
{
    Tcl_DString text;
    Tcl_ExternalToUtfDString(editor.encoding, bytes, length, &text);
    Tcl_Obj *object = Tcl_NewStringObj(Tcl_DStringValue(&text), Tcl_DStringLength(&text));
    Tcl_DStringFree(&text);
    return object;
}

/* The screen */

static char *
Prompt(EditLine *line)
{
    (void)line;
    return Tcl_DStringValue(&editor.prompt);
}

/* How many rows below the prompt a place in the line is. */
static int
RowOf(const wchar_t *place)
{
    int columns = 0;
    if (el_get(editor.line, EL_GETTC, "co", &columns, NULL) != 0 || columns <= 0) {
        return 0;
    }
    int cells = editor.promptWidth;
    for (const wchar_t *at = el_wline(editor.line)->buffer; at < place; at++) {
        const int width = wcwidth(*at);
        cells += *at == L'\n'   ? columns - cells % columns
                 : *at == L'\t' ? TAB_STOP - cells % columns % TAB_STOP
                 : width < 0    ? (int)strlen("^X")
                                : width;
    }
    return cells / columns;
}

/* Leaves the line on the screen, with the cursor at the start of the row after it. */
static void
StepBelow(void)
{
    const LineInfoW *text = el_wline(editor.line);
    for (int rows = RowOf(text->lastchar) - RowOf(text->cursor); rows >= 0; rows--) {
        putchar('\n');
    }
    fflush(stdout);
    editor.isHidden = true;
}

static void
Erase(void)
{
    if (editor.completer && !editor.isHidden) {
        for (int rows = RowOf(el_wline(editor.line)->cursor); rows > 0; rows--) {
            fputs("\033[A", stdout);
        }
        fputs("\r\033[J", stdout);
        fflush(stdout);
        editor.isHidden = true;
    }
}

static void
Show(void)
{
    if (editor.isHidden) {
        editor.isHidden = false;
        el_set(editor.line, EL_REFRESH);
    }
}

/* Keys */

static void
Resume(void)
{
    el_set(editor.line, EL_PREP_TERM, 0);
    EbKeyboardGiveBack();
    EbKeyboardTake();
    el_set(editor.line, EL_PREP_TERM, 1);
    el_resize(editor.line);
    putchar('\r');
    editor.isHidden = true;
}

static bool
IsCancelled(void)
{
    editor.isCancelled = editor.isCancelled || Tcl_LimitExceeded(editor.interp) ||
                         Tcl_Canceled(editor.interp, 0) != TCL_OK;
    return editor.isCancelled;
}

/* Returns 1, or 0 if there will be no more. Bytes that make no character are dropped. */
static int
ReadKey(EditLine *line, wchar_t *key)
{
    mbstate_t state = {0};
    while (!IsCancelled()) {
        char byte;
        Show();
        switch (EbKeyboardAwait(&byte)) {
        case EB_KEYBOARD_BYTE: {
            const size_t length = mbrtowc(key, &byte, 1, &state);
            if (length <= 1) {
                Show();
                return 1;
            }
            if (length == (size_t)-1) {
                state = (mbstate_t){0};
            }
            break;
        }
        case EB_KEYBOARD_RESIZED:
            Erase();
            el_resize(line);
            break;
        case EB_KEYBOARD_CONTINUED:
            Resume();
            break;
        case EB_KEYBOARD_CLOSED:
            return 0;
        case EB_KEYBOARD_QUIET:
            break;
        }
    }
    return 0;
}

/* Takes the two parts of the completer's answer. */
static unsigned char
ApplyCompletion(Tcl_Obj *before, Tcl_Obj *listing)
{
    Tcl_DString bytes;
    if (*Encode(listing, &bytes)) {
        StepBelow();
        puts(Tcl_DStringValue(&bytes));
    }
    Tcl_DStringFree(&bytes);
    const LineInfoW *text = el_wline(editor.line);
    el_deletestr(editor.line, (int)(text->cursor - text->buffer));
    el_insertstr(editor.line, Encode(before, &bytes));
    Tcl_DStringFree(&bytes);
    Show();
    return CC_REFRESH;
}

static unsigned char
Complete(EditLine *line, wint_t key)
{
    (void)key;
    if (editor.isPasting) {
        el_winsertstr(line, L"\t");
        return CC_REFRESH;
    }
    const LineInfo *text = el_line(line);
    Tcl_Obj *call = Tcl_DuplicateObj(editor.completer);
    Tcl_ListObjAppendElement(NULL, call,
                             NewDecoded(text->buffer, (int)(text->cursor - text->buffer)));
    Tcl_Obj *before = NULL;
    Tcl_Obj *listing = NULL;
    if (Tcl_EvalObjEx(editor.interp, call, TCL_EVAL_GLOBAL) == TCL_OK) {
        Tcl_ListObjIndex(NULL, Tcl_GetObjResult(editor.interp), 0, &before);
        Tcl_ListObjIndex(NULL, Tcl_GetObjResult(editor.interp), 1, &listing);
    }
    return listing ? ApplyCompletion(before, listing) : CC_ERROR;
}

static unsigned char
StartPaste(EditLine *line, wint_t key)
{
    (void)line;
    (void)key;
    editor.isPasting = true;
    return CC_NORM;
}

static unsigned char
EndPaste(EditLine *line, wint_t key)
{
    (void)line;
    (void)key;
    editor.isPasting = false;
    return CC_NORM;
}

/* A terminal's description has only the sequences of one of its two modes. */
static void
BindKeys(EditLine *line)
{
    static const char *const defaults[][2] = {
        {"^R", "em-inc-search-prev"},      {"^W", "ed-delete-prev-word"},
        {"\\e[1~", "ed-move-to-beg"},      {"\\e[7~", "ed-move-to-beg"},
        {"\\e[4~", "ed-move-to-end"},      {"\\e[8~", "ed-move-to-end"},
        {"\\e[1;5C", "em-next-word"},      {"\\e[1;5D", "ed-prev-word"},
        {"\\e[3~", "ed-delete-next-char"}, {"\\e[200~", "eb-start-paste"},
        {"\\e[201~", "eb-end-paste"},
    };
    el_wset(line, EL_ADDFN, L"eb-complete", L"Complete the word", Complete);
    el_wset(line, EL_ADDFN, L"eb-start-paste", L"Take tabs as text", StartPaste);
    el_wset(line, EL_ADDFN, L"eb-end-paste", L"Take tabs as keys", EndPaste);
    el_set(line, EL_EDITOR, "emacs");
    for (size_t i = 0; i < sizeof defaults / sizeof *defaults; i++) {
        el_set(line, EL_BIND, defaults[i][0], defaults[i][1], NULL);
    }
    /* A `bind -v` in ~/.editrc forgets all keys. */
    el_source(line, NULL);
    el_set(line, EL_BIND, "^I", "eb-complete", NULL);
}

/* For vi, Escape is a key by itself, and so cannot start the mark of a paste. */
static bool
IsEmacs(EditLine *line)
{
    const wchar_t *keys = L"";
    el_wget(line, EL_EDITOR, &keys);
    return wcscmp(keys, L"emacs") == 0;
}

/* Commands */

static int
Fail(Tcl_Interp *interp, const char *message)
{
    Tcl_SetObjResult(interp, Tcl_NewStringObj(message, -1));
    return TCL_ERROR;
}

static int
ReadCommand(void *unused, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    (void)unused;
    if (objc != 4) {
        Tcl_WrongNumArgs(interp, 1, objv, "prompt width completer");
        return TCL_ERROR;
    }
    if (editor.completer) {
        return Fail(interp, "a line is being read already");
    }
    if (Tcl_GetIntFromObj(interp, objv[2], &editor.promptWidth) != TCL_OK) {
        return TCL_ERROR;
    }
    Encode(objv[1], &editor.prompt);
    editor.completer = objv[3];
    editor.isHidden = editor.isCancelled = false;
    EbKeyboardTake();
    /* Before the prompt shows, or a quick key would be echoed twice. */
    el_set(editor.line, EL_PREP_TERM, 1);
    int count;
    const char *bytes = el_gets(editor.line, &count);
    if (!bytes && !editor.isHidden) {
        StepBelow();
    }
    EbKeyboardGiveBack();
    editor.completer = NULL;
    Tcl_DStringFree(&editor.prompt);
    if (editor.isCancelled) {
        editor.isPasting = false;
        return Fail(interp, "the line was cancelled");
    }
    Tcl_Obj *text = bytes ? NewDecoded(bytes, -1) : NULL;
    Tcl_SetObjResult(interp, Tcl_NewListObj(text ? 1 : 0, &text));
    return TCL_OK;
}

static int
RememberCommand(void *unused, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    (void)unused;
    if (objc != 2) {
        Tcl_WrongNumArgs(interp, 1, objv, "command");
        return TCL_ERROR;
    }
    Tcl_DString bytes;
    HistEvent event;
    history(editor.history, &event, H_ENTER, Encode(objv[1], &bytes));
    Tcl_DStringFree(&bytes);
    return TCL_OK;
}

static int
HideCommand(void *unused, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    (void)unused;
    if (objc != 1) {
        Tcl_WrongNumArgs(interp, 1, objv, NULL);
        return TCL_ERROR;
    }
    Erase();
    return TCL_OK;
}

/*
 * libedit has the locale's characters, and Tcl those of the channel. That is UTF-8 in the C locale,
 * and in a locale for UTF-8 that is not installed.
 */
static bool
AgreeOnEncoding(Tcl_Interp *interp)
{
    Tcl_DString name;
    Tcl_DStringInit(&name);
    Tcl_Channel input = Tcl_GetStdChannel(TCL_STDIN);
    if (input && Tcl_GetChannelOption(interp, input, "-encoding", &name) == TCL_OK) {
        editor.encoding = Tcl_GetEncoding(interp, Tcl_DStringValue(&name));
    }
    const bool isUtf8 = strcmp(Tcl_DStringValue(&name), "utf-8") == 0;
    Tcl_DStringFree(&name);
    if (isUtf8 && strcmp(nl_langinfo(CODESET), "UTF-8") != 0) {
        setlocale(LC_CTYPE, "C.UTF-8");
    }
    return editor.encoding && strcmp(setlocale(LC_CTYPE, NULL), "C") != 0;
}

int
Ebeditor_Init(Tcl_Interp *interp)
{
    if (!Tcl_InitStubs(interp, "8.6-", 0)) {
        return TCL_ERROR;
    }
    if (editor.interp || !AgreeOnEncoding(interp) || !(editor.history = history_init()) ||
        !(editor.line = el_init(PACKAGE_NAME, stdin, stdout, stderr))) {
        return Fail(interp, "lines cannot be edited here");
    }
    editor.interp = interp;
    HistEvent event;
    history(editor.history, &event, H_SETSIZE, MOST_REMEMBERED);
    history(editor.history, &event, H_SETUNIQUE, 1);
    el_set(editor.line, EL_HIST, history, editor.history);
    el_set(editor.line, EL_PROMPT_ESC, Prompt, NOT_SHOWN);
    el_wset(editor.line, EL_GETCFN, ReadKey);
    BindKeys(editor.line);
    if (!EbKeyboardInit(IsEmacs(editor.line))) {
        return Fail(interp, Tcl_PosixError(interp));
    }
    Tcl_CreateObjCommand(interp, "::eventbase::shell::editor::Read", ReadCommand, NULL, NULL);
    Tcl_CreateObjCommand(interp, "::eventbase::shell::editor::Remember", RememberCommand, NULL,
                         NULL);
    Tcl_CreateObjCommand(interp, "::eventbase::shell::editor::Hide", HideCommand, NULL, NULL);
    return TCL_OK;
}
