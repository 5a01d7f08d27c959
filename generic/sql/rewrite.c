/*
 * Four changes to a query's text, before SQLite sees it:
 *
 *   param('x')          gets the argument seq, which SQLite then resolves as it does any column
 *   0.406139            becomes a quotient, where SQLite would read it as a neighbouring real
 *   0xffff888003c4e000  becomes the text that stands for such a number; see values.h
 *   deadline = '10ms'   gets seconds, as SQLite may put that value wherever else deadline occurs
 *
 * It also refuses max(response) > '10ms', which no table gets to see, and which is never true.
 */
#include <stdlib.h>

#include "sql/values.h"

/* The comment tells it from what a user wrote. */
static const char eventArgument[] = "seq/**/,";

/* Opens a number that is replaced. What the user wrote is kept in the comment. */
static const char replacement[] = "(/*=";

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
    if (*token && strchr("<=>", *token)) {
        return token + strspn(token, "<=>");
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
    const char *value = *sign == '=' ? NextToken(sign) : "";
    return *value == '\'' && IsTimeOption(token, length) ? value : NULL;
}

static bool
IsOrdering(const char *token)
{
    const size_t length = (size_t)(EndOfToken(token) - token);
    return IsWord(token, length, "<") || IsWord(token, length, "<=") ||
           IsWord(token, length, ">") || IsWord(token, length, ">=") ||
           IsWord(token, length, "between");
}

/* For an operand of an ordering. A context may well be called 10ms. */
static void
RefuseTimeAsText(EbSqlQuery *query, const char *token, size_t length)
{
    char text[64] = "";
    EbTime time;
    if (*token == '\'' && length > 2 && length < sizeof text && token[length - 2] == 's') {
        memcpy(text, token + 1, length - 2);
        if (EbParseTime(text, &time) &&
            EbNamesGet(&query->base->contexts.byName, text) == EB_NONE) {
            EbSqlStatus(query,
                        EB_SQL_FAIL(query,
                                    "a time is a number, but '%s' is a text: write seconds('%s')",
                                    text, text));
        }
    }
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

static void
AppendReplacement(EbBuffer *text, const char *number, const char *before, const EbValue *value,
                  const char *after)
{
    EbAppendString(text, replacement);
    EbAppendString(text, number);
    EbAppendString(text, "*/");
    EbAppendString(text, before);
    EbAppendValue(text, value);
    EbAppendString(text, after);
    EbAppendChar(text, ')');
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
        AppendReplacement(text, number, "'", &value, "'");
        return true;
    }
    char *end;
    const double seconds = strtod(number, &end);
    value.kind = EB_VALUE_SIGNED;
    if (*end || !EbSqlTimeOf(seconds, &value.integer) || EbSqlSeconds(value.integer) != seconds ||
        !IsMisread(query, number)) {
        return false;
    }
    AppendReplacement(text, number, "", &value, "/1e9");
    return true;
}

static void
Inspect(EbSqlQuery *query)
{
    bool isOperand = false;
    bool isInBetween = false;
    for (const char *token = SkipSpace(query->text); *token; token = NextToken(token)) {
        const size_t length = (size_t)(EndOfToken(token) - token);
        if (isOperand || IsOrdering(NextToken(token))) {
            RefuseTimeAsText(query, token, length);
        }
        const bool endsBetween = isInBetween && IsWord(token, length, "and");
        isOperand = endsBetween || IsOrdering(token);
        isInBetween = (isInBetween && !endsBetween) || IsWord(token, length, "between");
        query->isCompound |= IsWord(token, length, "union") || IsWord(token, length, "except") ||
                             IsWord(token, length, "intersect");
    }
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
    Inspect(query);
    return hasShortParam;
}

void
EbSqlAppendAsWritten(EbBuffer *name, const char *rewritten)
{
    while (*rewritten) {
        if (strncmp(rewritten, eventArgument, strlen(eventArgument)) == 0) {
            rewritten += strlen(eventArgument);
        } else if (strncmp(rewritten, replacement, strlen(replacement)) == 0) {
            rewritten += strlen(replacement);
            EbAppend(name, rewritten, strcspn(rewritten, "*"));
            rewritten = After(rewritten, ")");
        } else {
            EbAppendChar(name, *rewritten++);
        }
    }
}
