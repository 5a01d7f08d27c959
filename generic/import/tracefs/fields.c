#include "import/tracefs/fields.h"

#include <ctype.h>

#include "import/tracefs/decoders.h"

/* No page of the ring buffer is this large. */
enum { LARGEST_PAYLOAD = 1 << 24 };

/* A line such as "field:char prev_comm[16]; offset:12; size:16; signed:1;". */
typedef struct Declaration {
    EbByteReader type; /* all before the name */
    EbByteReader name;
    bool isArray;
    uint64_t elementCount; /* 0 if it is not a plain number */
    uint64_t offset;
    uint64_t size;
    bool isSigned;
} Declaration;

static bool
HasText(EbByteReader text, const char *part)
{
    return EbSkipPast(&text, part);
}

static bool
IsNumberSize(uint64_t size)
{
    return size == 1 || size == 2 || size == 4 || size == 8;
}

/* The line starts after "field:". */
static bool
ParseDeclaration(EbByteReader line, Declaration *declaration)
{
    EbByteReader code = EbTakeUntil(&line, ';');
    *declaration = (Declaration){.isArray = code.at < code.end && code.end[-1] == ']'};
    if (declaration->isArray) {
        EbByteReader bounds = code;
        code = EbTakeUntil(&bounds, '[');
        const uint64_t count = EbTakeDigits(&bounds, 10);
        declaration->elementCount = EbBytesLeft(&bounds) == 1 ? count : 0;
    }
    declaration->type = declaration->name = code;
    while (declaration->type.end > code.at &&
           (isalnum(declaration->type.end[-1]) || declaration->type.end[-1] == '_')) {
        declaration->type.end--;
    }
    declaration->name.at = declaration->type.end;
    declaration->offset = EbSkipPast(&line, "offset:") ? EbTakeDigits(&line, 10) : UINT64_MAX;
    declaration->size = EbSkipPast(&line, "size:") ? EbTakeDigits(&line, 10) : UINT64_MAX;
    declaration->isSigned = EbSkipPast(&line, "signed:") && EbTakeDigits(&line, 10) != 0;
    return declaration->name.at < code.end && declaration->offset < LARGEST_PAYLOAD &&
           declaration->size < LARGEST_PAYLOAD;
}

/* The elements of a type that is not known are bytes. */
static uint8_t
ElementSize(const EbCatalog *catalog, const Declaration *declaration)
{
    const EbByteReader type = declaration->type;
    const uint64_t count = declaration->elementCount;
    if (count > 0 && declaration->size % count == 0 && IsNumberSize(declaration->size / count)) {
        return (uint8_t)(declaration->size / count);
    }
    return HasText(type, "64") || HasText(type, "long long") ? 8
           : HasText(type, "long") || HasText(type, "*")     ? (uint8_t)catalog->longSize
           : HasText(type, "16") || HasText(type, "short")   ? 2
           : HasText(type, "32") || HasText(type, "int ") || HasText(type, "int[") ? 4
                                                                                   : 1;
}

static bool
IsField(const EbEventLayout *layout, const EbFieldSpec *field, const char *event, const char *name)
{
    return strcmp(layout->name, event) == 0 && strcmp(field->name, name) == 0;
}

/* For a field that is not one number. Returns false for a text that needs no decoder. */
static bool
ShapeOfArray(const EbCatalog *catalog, const EbEventLayout *layout, const Declaration *declaration,
             const EbFieldSpec *field, EbFieldShape *shape)
{
    const EbByteReader type = declaration->type;
    const bool isText = HasText(type, "char") && !HasText(type, "unsigned") && !HasText(type, "*");
    shape->shape = isText ? EB_SHAPE_TEXT : EB_SHAPE_LIST;
    shape->element.size = ElementSize(catalog, declaration);

    /* A stack is declared with 8 entries, whatever it has. */
    if (IsField(layout, field, "kernel_stack", "caller") ||
        IsField(layout, field, "user_stack", "caller")) {
        shape->shape = EB_SHAPE_STACK;
        shape->extent = EB_TO_THE_END;
    } else if (IsField(layout, field, "bprint", "buf") &&
               declaration->offset >= catalog->longSize) {
        shape->shape = EB_SHAPE_PRINTK;
    }
    return !isText || shape->extent != EB_IN_PLACE;
}

/* Returns false for a number that needs no decoder. */
static bool
ShapeOfNumber(const EbEventLayout *layout, const Declaration *declaration, EbByteReader printFormat,
              const EbFieldSpec *field, EbFieldShape *shape)
{
    if (IsField(layout, field, "sched_switch", "prev_state")) {
        const EbFieldSpec *name = EbFieldNamed(layout, "prev_comm");
        shape->nameOffset = name ? (uint32_t)name->offset : 0;
        shape->nameSize = name && !name->decoder ? name->size : 0;
        shape->shape = EB_SHAPE_STATE;
        return EbReadStateTable(printFormat, &shape->states);
    }
    const bool isPointer = HasText(declaration->type, "*");
    const bool isGraphed = strncmp(layout->name, "funcgraph_", strlen("funcgraph_")) == 0 &&
                           strcmp(field->name, "func") == 0;
    const EbPrinted printed =
        isGraphed ? EB_PRINTED_AS_SYMBOL : EbHowFieldIsPrinted(printFormat, field->name);
    const bool isCallback = isPointer && strncmp(field->name, "func", strlen("func")) == 0;
    shape->shape = printed == EB_PRINTED_AS_STRING  ? EB_SHAPE_STRING
                   : printed == EB_PRINTED_AS_PLACE ? EB_SHAPE_PLACE
                   : isCallback                     ? EB_SHAPE_FUNCTION
                                                    : EB_SHAPE_SYMBOL;
    return printed != EB_PRINTED_PLAIN && (isPointer || printed != EB_PRINTED_AS_STRING);
}

static bool
AddField(EbCatalog *catalog, EbEventLayout *layout, const Declaration *declaration,
         EbByteReader printFormat)
{
    const EbValueKind kind = declaration->isSigned ? EB_VALUE_SIGNED : EB_VALUE_UNSIGNED;
    EbFieldSpec *field = &layout->fields[layout->count++];
    *field = (EbFieldSpec){EbArenaString(catalog->arena, (const char *)declaration->name.at,
                                         EbBytesLeft(&declaration->name)),
                           kind, (uint32_t)declaration->size, (int32_t)declaration->offset, NULL};
    if (!field->name) {
        return false;
    }
    EbFieldShape shape = {.extent = HasText(declaration->type, "__data_loc")  ? EB_LOCATED
                                    : HasText(declaration->type, "__rel_loc") ? EB_LOCATED_RELATIVE
                                    : field->size == 0                        ? EB_TO_THE_END
                                                                              : EB_IN_PLACE,
                          .element = {(uint8_t)kind, 0, catalog->isBigEndian}};
    bool needsDecoder;
    if (shape.extent == EB_IN_PLACE && !declaration->isArray && IsNumberSize(field->size)) {
        needsDecoder = ShapeOfNumber(layout, declaration, printFormat, field, &shape);
    } else {
        needsDecoder = ShapeOfArray(catalog, layout, declaration, field, &shape);
        field->kind = EB_VALUE_TEXT;
    }
    const size_t end = declaration->offset + (shape.extent == EB_TO_THE_END ? 0 : field->size);
    layout->leastSize = end > layout->leastSize ? end : layout->leastSize;
    layout->needsSize |= shape.extent != EB_IN_PLACE;
    return !needsDecoder || EbShapeField(catalog, field, &shape);
}

/* The event's id, `common_type`, is left out, as its type says the same. */
static bool
AddFields(EbCatalog *catalog, EbEventLayout *layout, EbByteReader lines, EbByteReader printFormat,
          bool areCommon)
{
    while (layout->name && EbSkipPast(&lines, "field:")) {
        Declaration declaration;
        if (!ParseDeclaration(EbTakeUntil(&lines, '\n'), &declaration) ||
            layout->count == EB_MOST_FORMAT_FIELDS) {
            layout->name = NULL;
            break;
        }
        EbByteReader name = declaration.name;
        const bool isCommon = EbTakeIf(&name, "common_", strlen("common_"));
        const bool isId = isCommon && declaration.offset == 0;
        if (isCommon == areCommon && !isId &&
            !AddField(catalog, layout, &declaration, printFormat)) {
            return false;
        }
    }
    return true;
}

bool
EbParseFormatFile(EbCatalog *catalog, EbByteReader text, EbEventLayout *layout)
{
    layout->name = NULL;
    layout->count = layout->leastSize = 0;
    layout->needsSize = false;
    if (!EbSkipPast(&text, "name: ")) {
        return true;
    }
    const EbByteReader name = EbTakeUntil(&text, '\n');
    EbByteReader printFormat = text;
    if (EbSkipPast(&printFormat, "\nprint fmt:")) {
        text.end = printFormat.at;
        printFormat.end -= printFormat.end[-1] == '\n';
    } else {
        printFormat.at = printFormat.end;
    }
    layout->name = EbArenaString(catalog->arena, (const char *)name.at, EbBytesLeft(&name));
    return layout->name && AddFields(catalog, layout, text, printFormat, false) &&
           AddFields(catalog, layout, text, printFormat, true);
}

const EbFieldSpec *
EbFieldNamed(const EbEventLayout *layout, const char *name)
{
    for (size_t i = 0; i < layout->count; i++) {
        if (strcmp(layout->fields[i].name, name) == 0) {
            return &layout->fields[i];
        }
    }
    return NULL;
}
