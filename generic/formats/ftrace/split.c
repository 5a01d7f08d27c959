/*
 * Finds the fields of a body for which there is no pattern.
 */
#include "formats/ftrace/fields.h"

enum { LONGEST_TASK_NAME = 15 };

/* A key that would repeat another, or pass for what the head says, is part of a value. */
static bool
IsFreeKey(const EbTextFields *fields, EbSpan key)
{
    for (uint32_t i = 0; i < fields->count; i++) {
        if (EbSpansEqual(fields->items[i].name, key)) {
            return false;
        }
    }
    return fields->count < EB_MOST_OWN_FIELDS && EbIsLetter(EbPeek(key)) &&
           !EbSpanStarts(key, "common_");
}

static void
PutPair(EbTextFields *fields, EbSpan key, EbSpan value)
{
    EbPutField(fields, (EbTextField){key, EB_AS_TEXT, .text = value});
}

/*
 * Where the search for the next key begins. A task's name may hold what looks like a key, and is
 * followed by its pid as a rule: `child_comm` by `child_pid`.
 */
static const char *
SkipOpaqueValue(EbSpan key, EbSpan rest)
{
    EbSpan quoted = rest;
    if (EbTake(&quoted, "\"") && EbTakeThrough(&quoted, "\"")) {
        return quoted.at;
    }
    if (EbTakeEnding(&key, "comm")) {
        const size_t length = EbSpanLength(rest);
        for (size_t i = length < LONGEST_TASK_NAME ? length : LONGEST_TASK_NAME; i > 0; i--) {
            EbSpan after = {rest.at + i, rest.end};
            if (EbTake(&after, " ") && EbTakeSpan(&after, key) && EbTake(&after, "pid=")) {
                return rest.at + i;
            }
        }
    }
    return rest.at;
}

static void
EndValue(EbTextField *field, const char *end)
{
    EbSpan value = EbTrim((EbSpan){field->text.at, end});
    if (!EbTakeEnding(&value, " ==>")) {
        EbTakeEnding(&value, ",");
    }
    EbSpan inside = value;
    field->text = EbTake(&inside, "\"") && EbTakeEnding(&inside, "\"") ? inside : value;
}

void
EbSplitPairs(EbSpan body, EbTextFields *fields)
{
    EbTextField *open = NULL;
    for (EbSpan rest = body; !EbSpanIsEmpty(rest);) {
        const EbSpan key = EbTakeIdentifier(&rest);
        if (EbTake(&rest, "=") && EbPeek(rest) != '=' && IsFreeKey(fields, key)) {
            if (open) {
                EndValue(open, key.at);
            } else if (key.at > body.at) {
                PutPair(fields, EbSpanOf(EbSpanIs(key, "text") ? "_text" : "text"),
                        EbTrim((EbSpan){body.at, key.at}));
            }
            open = &fields->items[fields->count];
            PutPair(fields, key, rest);
            rest.at = SkipOpaqueValue(key, rest);
        }
        while (rest.at < rest.end && !EbIsBlank(*rest.at) && *rest.at != ',') {
            rest.at++;
        }
        rest.at += rest.at < rest.end;
    }
    if (open) {
        EndValue(open, body.end);
    } else if (!EbSpanIsEmpty(body)) {
        EbPutText(fields, "text", body);
    }
}

/* Takes all up to the next comma that is not in quotes, and that too. */
static EbSpan
TakeArgument(EbSpan *rest)
{
    EbSpan argument = {rest->at, rest->at};
    for (bool isQuoted = false; argument.end < rest->end && (isQuoted || *argument.end != ',');
         argument.end++) {
        isQuoted ^= *argument.end == '"';
    }
    rest->at = argument.end + (argument.end < rest->end);
    return EbTrim(argument);
}

/* With the option `verbose`, a type comes before the name. */
static EbSpan
LastWord(EbSpan text)
{
    EbSpan word = {text.end, text.end};
    while (word.at > text.at && (EbIsLetter(word.at[-1]) || EbIsDigit(word.at[-1]))) {
        word.at--;
    }
    return word;
}

void
EbSplitArguments(EbSpan body, EbTextFields *fields)
{
    while (!EbSpanIsEmpty(body)) {
        const EbSpan argument = TakeArgument(&body);
        EbSpan value = argument;
        const EbSpan key = EbTakeThrough(&value, ": ")
                               ? LastWord((EbSpan){argument.at, value.at - strlen(": ")})
                               : EbSpanOf(EbSpanStarts(argument, "FUTEX_") ? "op" : "text");
        if (IsFreeKey(fields, key)) {
            PutPair(fields, key, value);
        } else if (fields->count > 0) {
            fields->items[fields->count - 1].text.end = argument.end;
        }
    }
}
