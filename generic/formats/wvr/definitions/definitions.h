/*
 * Event definitions, as parsed from a .e file; doc/definitions.md gives the format. A parsed file
 * never changes, and is a counted reference, so that logs can go on using it.
 */
#ifndef EB_DEFINITIONS_H
#define EB_DEFINITIONS_H

#include "util/arena.h"
#include "util/memory.h"

enum {
    EB_FIRST_USER_EVENT = 40000,
    EB_MAX_ENTRIES = 65536,
    EB_MAX_ARGUMENTS = 256,
    EB_MAX_WORD_LENGTH = 200,
    EB_MAX_ARRAY_LENGTH = 65536
};

typedef enum EbArgumentKind {
    EB_ARGUMENT_UNSIGNED,
    EB_ARGUMENT_SIGNED,
    EB_ARGUMENT_REAL,
    EB_ARGUMENT_CHARS,
    EB_ARGUMENT_PAD,
    EB_ARGUMENT_STRING,
    EB_ARGUMENT_BLOB,
    EB_ARGUMENT_STRINGZ
} EbArgumentKind;

typedef struct EbArgument {
    const char *name;     /* empty for padding that has none */
    const char *typeName; /* as written */
    EbArgumentKind kind;
    uint8_t size;   /* of one element; 0 for a WORD, whose size is the target's */
    uint32_t count; /* of elements, or 0 for what is not an array */
} EbArgument;

typedef struct EbDefinition {
    const char *symbol;
    const char *name; /* %d stands for id - firstId */
    const char *className;
    uint16_t firstId;
    uint16_t lastId;
    bool isStamped;
    bool isSearchable;
    bool isPayload; /* the arguments describe a user event's block of data */
    const EbArgument *arguments;
    uint32_t argumentCount;
    uint32_t objectArgument; /* or EB_NONE */
    const char *file;
    uint32_t line;
} EbDefinition;

typedef struct EbDefinitionFile {
    size_t references;
    const char *name;
    bool isOnDisk; /* and not text that a script gave */
    EB_ARRAY(EbDefinition) entries;
    EB_ARRAY(const char *) warnings;
    EbArena arena;
} EbDefinitionFile;

/* The text is UTF-8. The caller gets the one reference. */
EbDefinitionFile *EbParseDefinitions(EbEngine *engine, const char *name, const char *text,
                                     size_t length);

void EbDefinitionFileRelease(EbDefinitionFile *file);

/* Files in the order in which they replace each other. All zeros is an empty stack. */
typedef struct EbDefinitionStack {
    EbDefinitionFile **items;
    size_t count;
    size_t capacity;
} EbDefinitionStack;

/* The stack takes its own reference to the file. */
bool EbDefinitionsPush(EbDefinitionStack *stack, EbDefinitionFile *file);
void EbDefinitionsFree(EbEngine *engine, EbDefinitionStack *stack);

/* The entry in force for an id, or NULL. */
const EbDefinition *EbFindDefinition(const EbDefinitionStack *stack, uint16_t id);

/* The same among the entries that describe a whole record, and not a payload. */
const EbDefinition *EbFindLayout(const EbDefinitionStack *stack, uint16_t id);

enum { EB_NAME_SPACE = EB_MAX_WORD_LENGTH + 24 };

/* The entry's name with a number in the place of its %d. */
void EbFormatEventName(const EbDefinition *definition, uint64_t number, char name[EB_NAME_SPACE]);

#endif
