/*
 * The events whose fields are known, with the ways in which each is printed. Whichever way a line
 * has, its fields get the names, the order and the kinds that they have in the kernel.
 */
#ifndef EB_KNOWN_H
#define EB_KNOWN_H

#include "formats/ftrace/fields.h"
#include "util/arena.h"

enum { EB_MOST_PATTERNS = 6 };

typedef struct EbKnownEvent {
    const char *names; /* with spaces between; a star at the end stands for any text */

    /*
     * `name:k ...`, where k is a letter for the kind; see KindOfLetter. The scheduler model cannot
     * do without the fields that come before a semicolon.
     */
    const char *fields;

    /*
     * `$name` stands for a field, `$` after `name=` or `name:` for that field, and `$_` for a short
     * text that is dropped. A space stands for any blanks. Plain `key=value` needs a pattern only
     * for speed, or if a text in it might be taken for a key.
     */
    const char *patterns[EB_MOST_PATTERNS];
} EbKnownEvent;

typedef struct EbGrammar EbGrammar;

/* known.c */

/* An event that is not known has a row with no fields. */
const EbKnownEvent *EbFindKnownEvent(const char *name);

/* The event's subsystem, or "kernel" if that is not known. */
const char *EbSubsystemOf(const char *name);

/* grammar.c */

const EbGrammar *EbCompileGrammar(EbArena *arena, const EbKnownEvent *event);

/* Whether the event is known, and has no free text that could be anything. */
bool EbIsStrict(const EbGrammar *grammar);

/* Replaces the fields, if the whole body fits one of the patterns. */
bool EbMatchPatterns(const EbGrammar *grammar, EbSpan body, EbTextFields *fields);

/*
 * Gives kinds to fields that hold their texts, and puts the known fields first. `otherKind` is
 * tried for the rest. Returns false if a field that the model needs is missing or unreadable.
 */
bool EbConformFields(const EbGrammar *grammar, EbTextKind otherKind, EbTextFields *fields);

#endif
