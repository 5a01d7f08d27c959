/*
 * File names that Tcl by itself cannot open.
 *
 * On Unix a name may be any bytes, but invalid UTF-8 does not survive a round trip through Tcl. The
 * encoding here maps each invalid byte to a private-use character, U+EF80 to U+EFFF, and back. If a
 * name really contains such a character, each of its three bytes is escaped in the same way.
 */
#include "tcl/package.h"
#include "util/text.h"

enum { ESCAPES = 0xef00, FIRST_ESCAPE = 0xef80, LAST_ESCAPE = 0xefff };
enum { HIGH_SURROGATES = 0xd800, LOW_SURROGATES = 0xdc00, SURROGATE_BITS = 10, PLANE = 0x10000 };

/* One character's worth of a conversion. */
typedef struct Step {
    size_t taken;
    size_t length;
    uint8_t bytes[4];
} Step;

static size_t
SequenceLength(uint8_t lead)
{
    return lead < 0xc0 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
}

static Step
Unchanged(const uint8_t *bytes, size_t length)
{
    Step step = {.taken = length, .length = length};
    memcpy(step.bytes, bytes, length);
    return step;
}

static Step
ThreeBytes(uint32_t code, size_t taken)
{
    return (Step){taken,
                  3,
                  {(uint8_t)(0xe0 | code >> 12), (uint8_t)(0x80 | (code >> 6 & 0x3f)),
                   (uint8_t)(0x80 | (code & 0x3f))}};
}

/* The code of a sequence of three bytes, which may be a surrogate; or 0. */
static uint32_t
CodeOfThreeBytes(const uint8_t *bytes, size_t length)
{
    return length >= 3 && SequenceLength(bytes[0]) == 3
               ? (bytes[0] & 0x0fU) << 12 | (bytes[1] & 0x3fU) << 6 | (bytes[2] & 0x3fU)
               : 0;
}

/* Tcl 8 has two surrogates for a character above U+FFFF. The first consumes no input. */
static Step
DecodeStep(const uint8_t *bytes, size_t length, bool isHalfDone)
{
    uint32_t code;
    const size_t size = EbNextCharacter(bytes, length, &code);
    if (code == EB_BAD_CHARACTER || (code >= FIRST_ESCAPE && code <= LAST_ESCAPE)) {
        return ThreeBytes(ESCAPES + bytes[0], 1);
    }
    if (code == 0) {
        return (Step){1, 2, {0xc0, 0x80}};
    }
    if (code < PLANE || TCL_MAJOR_VERSION >= 9) {
        return Unchanged(bytes, size);
    }
    return isHalfDone ? ThreeBytes(LOW_SURROGATES + code % (1U << SURROGATE_BITS), size)
                      : ThreeBytes(HIGH_SURROGATES + ((code - PLANE) >> SURROGATE_BITS), 0);
}

static Step
EncodeStep(const uint8_t *bytes, size_t length)
{
    const size_t size = SequenceLength(bytes[0]) <= length ? SequenceLength(bytes[0]) : 1;
    const uint32_t code = CodeOfThreeBytes(bytes, length);
    if (code >= FIRST_ESCAPE && code <= LAST_ESCAPE) {
        return (Step){3, 1, {(uint8_t)(code - ESCAPES)}};
    }
    if (size == 2 && bytes[0] == 0xc0) {
        return (Step){2, 1, {0}};
    }
    const uint32_t high = code - HIGH_SURROGATES;
    const uint32_t low = CodeOfThreeBytes(bytes + size, length - size) - LOW_SURROGATES;
    if ((high | low) >> SURROGATE_BITS != 0) {
        return Unchanged(bytes, size);
    }
    const uint32_t whole = PLANE + (high << SURROGATE_BITS) + low;
    return (Step){6,
                  4,
                  {(uint8_t)(0xf0 | whole >> 18), (uint8_t)(0x80 | (whole >> 12 & 0x3f)),
                   (uint8_t)(0x80 | (whole >> 6 & 0x3f)), (uint8_t)(0x80 | (whole & 0x3f))}};
}

/* Both directions of a Tcl_EncodingConvertProc. The state is not NULL between two surrogates. */
static int
Convert(bool isDecoding, const char *source, int sourceLength, int flags, Tcl_EncodingState *state,
        char *target, int room, int *taken, int *written, int *characters)
{
    const int mostCharacters = (flags & TCL_ENCODING_CHAR_LIMIT) ? *characters : INT_MAX;
    if (flags & TCL_ENCODING_START) {
        *state = NULL;
    }
    *taken = *written = *characters = 0;
    while (*taken < sourceLength && *characters < mostCharacters) {
        const uint8_t *bytes = (const uint8_t *)source + *taken;
        const size_t length = (size_t)(sourceLength - *taken);
        if (SequenceLength(bytes[0]) > length && !(flags & TCL_ENCODING_END)) {
            return TCL_CONVERT_MULTIBYTE;
        }
        const Step step =
            isDecoding ? DecodeStep(bytes, length, *state != NULL) : EncodeStep(bytes, length);
        /* `gets` relies on a decoder stopping once there is no room for the longest character. */
        if (room - *written < (isDecoding ? TCL_UTF_MAX : (int)step.length)) {
            return TCL_CONVERT_NOSPACE;
        }
        memcpy(target + *written, step.bytes, step.length);
        *state = step.taken == 0 ? (Tcl_EncodingState)state : NULL;
        *taken += (int)step.taken;
        *written += (int)step.length;
        ++*characters;
    }
    return TCL_OK;
}

static int
Decode(void *unused, const char *source, int sourceLength, int flags, Tcl_EncodingState *state,
       char *target, int room, int *taken, int *written, int *characters)
{
    (void)unused;
    return Convert(true, source, sourceLength, flags, state, target, room, taken, written,
                   characters);
}

static int
Encode(void *unused, const char *source, int sourceLength, int flags, Tcl_EncodingState *state,
       char *target, int room, int *taken, int *written, int *characters)
{
    (void)unused;
    return Convert(false, source, sourceLength, flags, state, target, room, taken, written,
                   characters);
}

/* eventbase::KeepBytesOfNames: makes this the system encoding, for the whole process. */
int
EbKeepBytesOfNamesCommand(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    static const Tcl_EncodingType type = {
        .encodingName = "utf-8-bytes", .toUtfProc = Decode, .fromUtfProc = Encode, .nullSize = 1};
    (void)package;
    if (objc != 1) {
        Tcl_WrongNumArgs(interp, 1, objv, NULL);
        return TCL_ERROR;
    }
    Tcl_Encoding encoding = Tcl_CreateEncoding(&type);
    const int code = Tcl_SetSystemEncoding(interp, type.encodingName);
    Tcl_FreeEncoding(encoding);
    return code;
}

Tcl_Obj *
EbLiteralPath(EbPackage *package, Tcl_Obj *path)
{
    if (Tcl_GetString(path)[0] == '~') {
        return EbCallLibrary(package, "::eventbase::LiteralPath", path);
    }
    Tcl_IncrRefCount(path);
    return path;
}
