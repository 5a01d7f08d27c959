/*
 * Four changes to a query's text, before SQLite sees it:
 *
 *   param('x')          gets the argument seq, which SQLite then resolves as it does any column
 *   0.406139            becomes a quotient, where SQLite would read it as a neighbouring real
 *   0xffff888003c4e000  becomes the text that stands for such a number; see values.h
 *   deadline = '10ms'   gets seconds, as SQLite may put that value wherever else deadline occurs
 */
#include <stdlib.h>

#include "sql/values.h"

/* The comment tells it from what a user wrote. */
static const char eventArgument[] = "seq/**/,";

static bool
IsInWord(char character)
{
    return (unsigned char)character >= 0x80 || (character >= '0' && character <= '9') ||
           ((character | 0x20) >= 'a' && (character | 0x20) <= 'z') || character == '_' ||
           character == '$';
}

static const char *
After(const char *text, const char *closing)
{
    const char *found = strstr(text, closing);
    return found ? found + strlen(closing) : text + strlen(text);
}

static const char *
SkipSpace(const char *text)
{
    for (;;) {
        text += strspn(text, " \t\n\f\r");
        if (strncmp(text, "--", 2) != 0 && strncmp(text, "/*", 2) != 0) {
            return text;
        }
        text = After(text + 2, *text == '-' ? "\n" : "*/");
    }
}

static bool
StartsNumber(const char *text)
{
    return text[*text == '.'] >= '0' && text[*text == '.'] <= '9';
}

static const char *
EndOfToken(const char *token)
{
    const char *end = token + (*token != '\0');
    if (*token == '\'' || *token == '"' || *token == '`' || *token == '[') {
        return After(end, (const char[]){(char)(*token == '[' ? ']' : *token), '\0'});
    }
    if (StartsNumber(token)) {
        const bool isHex = (*end | 0x20) == 'x';
        while (IsInWord(*end) || *end == '.' ||
               ((*end == '-' || *end == '+') && (end[-1] | 0x20) == 'e' && !isHex)) {
            end++;
        }
    } else if (IsInWord(*token) || *token == ':' || *token == '@' || *token == '?') {
        while (IsInWord(*end)) {
            end++;
        }
    }
    return end;
}

static const char *
NextToken(const char *token)
{
    return SkipSpace(EndOfToken(token));
}

static bool
IsWord(const char *token, size_t length, const char *word)
{
    return length == strlen(word) && sqlite3_strnicmp(token, word, (int)length) == 0;
}

/* Whether the tokens are param, (, any one, and ). */
static bool
IsShortParam(const char *token, size_t length)
{
    return IsWord(token, length, "param") && *NextToken(token) == '(' &&
           *NextToken(NextToken(NextToken(token))) == ')';
}

static bool
IsTimeOption(const char *token, size_t length)
{
    length -= token[length - 1] == '_';
    for (size_t i = 0; ebAnalyses[i]; i++) {
        for (const EbOptionSpec *spec = ebAnalyses[i]->options; spec && spec->name; spec++) {
            if (spec->kind == EB_OPTION_DURATION && IsWord(token, length, spec->name + 1)) {
                return true;
            }
        }
    }
    return IsWord(token, length, "from") || IsWord(token, length, "to");
}

/* The text that follows an option of time and =, or NULL. */
static const char *
TimeAfter(const char *token, size_t length)
{
    const char *sign = NextToken(token);
    const char *value = *sign == '=' ? SkipSpace(sign + strspn(sign, "=")) : "";
    return *value == '\'' && IsTimeOption(token, length) ? value : NULL;
}

static bool
IsMisread(EbSqlQuery *query, const char *number)
{
    if (!query->db && (!EbSqlConnect(query) ||
                       !EbSqlCheck(query, sqlite3_prepare_v2(query->db, "SELECT CAST(? AS REAL)",
                                                             -1, &query->statement, NULL)))) {
        return false;
    }
    sqlite3_reset(query->statement);
    return EbSqlCheck(query,
                      sqlite3_bind_text(query->statement, 1, number, -1, SQLITE_TRANSIENT)) &&
           EbSqlStep(query) && sqlite3_column_double(query->statement, 0) != strtod(number, NULL);
}

/* Appends nothing for a number that may stay. A mask and a negative number are SQLite's own. */
static bool
AppendOtherNumber(EbSqlQuery *query, const char *number, char before, char after, EbBuffer *text)
{
    EbValue value = {.kind = EB_VALUE_BITS};
    if (EbParseUnsigned(number, strlen(number), &value.natural)) {
        if (value.natural <= INT64_MAX || strchr("&|~-", before) || after == '&' || after == '|') {
            return false;
        }
        EbAppendString(text, " '");
        EbAppendValue(text, &value);
        EbAppendChar(text, '\'');
        return true;
    }
    char *end;
    const double seconds = strtod(number, &end);
    value.kind = EB_VALUE_SIGNED;
    if (*end || !EbSqlTimeOf(seconds, &value.integer) || EbSqlSeconds(value.integer) != seconds ||
        !IsMisread(query, number)) {
        return false;
    }
    EbAppendChar(text, '(');
    EbAppendValue(text, &value);
    EbAppendString(text, "/1e9)");
    return true;
}

bool
EbSqlRewrite(EbSqlQuery *query, EbBuffer *rewritten)
{
    bool hasShortParam = false;
    const char *eventGoesAfter = NULL;
    const char *time = NULL;
    char before = ' ';
    for (const char *token = SkipSpace(query->text); *token; token = NextToken(token)) {
        const char *end = EndOfToken(token);
        const size_t length = (size_t)(end - token);
        char number[64] = "";
        if (StartsNumber(token) && length < sizeof number) {
            memcpy(number, token, length);
        }
        if (token == time) {
            EbAppendString(rewritten, " seconds(");
            EbAppend(rewritten, token, length);
            EbAppendChar(rewritten, ')');
        } else if (!*number ||
                   !AppendOtherNumber(query, number, before, *SkipSpace(end), rewritten)) {
            EbAppend(rewritten, token, length);
        }
        time = time && time > token ? time : TimeAfter(token, length);
        if (IsShortParam(token, length)) {
            eventGoesAfter = NextToken(token);
            hasShortParam = true;
        }
        EbAppendString(rewritten, token == eventGoesAfter ? eventArgument : "");
        EbAppend(rewritten, end, (size_t)(SkipSpace(end) - end));
        before = *token;
    }
    return hasShortParam;
}

void
EbSqlAppendAsWritten(EbBuffer *name, const char *rewritten)
{
    for (const char *found; (found = strstr(rewritten, eventArgument));) {
        EbAppend(name, rewritten, (size_t)(found - rewritten));
        rewritten = found + strlen(eventArgument);
    }
    EbAppendString(name, rewritten);
}
