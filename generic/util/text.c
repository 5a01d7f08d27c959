#include "util/text.h"

size_t
EbNextCharacter(const uint8_t *bytes, size_t length, uint32_t *character)
{
    const uint8_t lead = bytes[0];
    if (lead < 0xc2 || lead > 0xf4) {
        *character = lead < 0x80 ? lead : EB_BAD_CHARACTER;
        return 1;
    }
    /* The second byte's range rules out long forms, surrogates and what is past U+10FFFF. */
    const size_t size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    unsigned lowest = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    unsigned highest = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    *character = lead & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if (i == length || bytes[i] < lowest || bytes[i] > highest) {
            *character = EB_BAD_CHARACTER;
            return i;
        }
        *character = *character << 6 | (bytes[i] & 0x3fU);
        lowest = 0x80;
        highest = 0xbf;
    }
    return size;
}

bool
EbIsPrintable(uint32_t c)
{
    return !(c < 0x20 || (c >= 0x7f && c < 0xa0) || c == 0x61c || c == 0x200e || c == 0x200f ||
             (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069) || c == 0xfeff ||
             c == 0xfffe || c == 0xffff || c == EB_BAD_CHARACTER);
}

enum { ESCAPE_LENGTH = 4 };

static void
WriteEscape(char escape[ESCAPE_LENGTH], uint8_t byte)
{
    static const char hex[] = "0123456789abcdef";
    escape[0] = '\\';
    escape[1] = 'x';
    escape[2] = hex[byte >> 4];
    escape[3] = hex[byte & 15];
}

void
EbAppendPrintable(EbBuffer *buffer, const uint8_t *bytes, size_t length)
{
    size_t appended = 0;
    for (size_t at = 0; at < length;) {
        uint32_t character = bytes[at];
        const size_t size =
            character < 0x80 ? 1 : EbNextCharacter(bytes + at, length - at, &character);
        if (!EbIsPrintable(character)) {
            EbAppend(buffer, bytes + appended, at - appended);
            for (appended = at; appended < at + size; appended++) {
                char escape[ESCAPE_LENGTH];
                WriteEscape(escape, bytes[appended]);
                EbAppend(buffer, escape, sizeof escape);
            }
        }
        at += size;
    }
    if (appended < length) {
        EbAppend(buffer, bytes + appended, length - appended);
    }
}

void
EbCopyPrintable(char *copy, size_t size, const char *text)
{
    const char *const last = copy + size - 1;
    /* No character is longer than an escape. */
    while (*text && last - copy >= ESCAPE_LENGTH) {
        uint32_t character;
        const size_t length = EbNextCharacter((const uint8_t *)text, SIZE_MAX, &character);
        if (EbIsPrintable(character)) {
            memcpy(copy, text, length);
            copy += length;
            text += length;
        } else {
            WriteEscape(copy, (uint8_t)*text++);
            copy += ESCAPE_LENGTH;
        }
    }
    *copy = '\0';
}

static bool
IsSpecialInList(char character)
{
    return character == ' ' || character == '"' || character == '$' || character == ';' ||
           (character >= '[' && character <= ']') || character == '{' || character == '}';
}

/* Whether the text can be quoted with braces. A brace after a backslash does not count. */
static bool
IsBalanced(const char *text, size_t length)
{
    size_t depth = 0;
    for (size_t i = 0; i < length; i++) {
        depth += text[i] == '{';
        if (text[i] == '\\' ? ++i == length : text[i] == '}' && depth-- == 0) {
            return false;
        }
    }
    return depth == 0;
}

void
EbQuoteElement(EbBuffer *buffer, size_t start)
{
    const size_t length = buffer->length - start;
    size_t specials = 0;
    for (size_t i = start; i < buffer->length; i++) {
        specials += IsSpecialInList(buffer->bytes[i]);
    }
    const bool canBrace = specials == 0 || IsBalanced(buffer->bytes + start, length);
    const size_t extra = canBrace ? 2 : specials;
    if ((specials == 0 && length > 0) || !EbBufferRoom(buffer, extra)) {
        return;
    }
    char *element = buffer->bytes + start;
    buffer->length += extra;
    if (canBrace) {
        memmove(element + 1, element, length);
        element[0] = '{';
        element[length + 1] = '}';
        return;
    }
    for (size_t i = length; i-- > 0;) {
        const char character = element[i];
        element[i + specials] = character;
        if (IsSpecialInList(character)) {
            element[i + --specials] = '\\';
        }
    }
}

/* The NUL that ends the text also ends any sequence, so no length is needed. */
static inline uint32_t
Take(const char **text)
{
    uint32_t character = (uint8_t)(*text)[0];
    *text += character < 0x80 ? 1 : EbNextCharacter((const uint8_t *)*text, SIZE_MAX, &character);
    return character;
}

/* Matches a character against the pattern's next element, which is not a star, and passes it. */
static bool
MatchOne(const char **pattern, uint32_t character)
{
    const uint32_t first = Take(pattern);
    if (first == '\\') {
        return **pattern && Take(pattern) == character;
    }
    if (first != '[') {
        return first == '?' || first == character;
    }
    bool isInSet = false;
    while (**pattern && **pattern != ']') {
        const uint32_t from = Take(pattern);
        uint32_t to = from;
        if (**pattern == '-' && (*pattern)[1]) {
            ++*pattern;
            to = Take(pattern);
        }
        isInSet |= (character >= from && character <= to) || (character >= to && character <= from);
    }
    *pattern += **pattern == ']';
    return isInSet;
}

/* Passes the part of the text where the pattern, which follows a star, cannot start to match. */
static const char *
SkipToCandidate(const char *text, const char *pattern)
{
    const uint8_t first = (uint8_t)*pattern;
    const bool isLiteral =
        first < 0x80 && first != '*' && first != '?' && first != '[' && first != '\\';
    while (isLiteral && *text && *text != *pattern) {
        text++;
    }
    return text;
}

bool
EbGlobMatches(const char *pattern, const char *text)
{
    /* Only the latest star is ever retried, so the time is at worst quadratic. */
    const char *afterStar = NULL;
    const char *starEnd = NULL;
    while (*text) {
        if (*pattern == '*') {
            afterStar = ++pattern;
            text = starEnd = SkipToCandidate(text, pattern);
        } else if (!*pattern || !MatchOne(&pattern, Take(&text))) {
            if (!afterStar) {
                return false;
            }
            Take(&starEnd);
            pattern = afterStar;
            text = starEnd = SkipToCandidate(starEnd, pattern);
        }
    }
    while (*pattern == '*') {
        pattern++;
    }
    return *pattern == '\0';
}
