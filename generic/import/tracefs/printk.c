/*
 * trace_printk logs the address of its format and its packed arguments, and leaves the printing to
 * the reader. A number is aligned to its size, but to at most 4 bytes. A string is copied in whole.
 */
#include <ctype.h>
#include <stdio.h>

#include "import/tracefs/catalog.h"
#include "util/text.h"

enum { WIDEST = 200, NO_PRECISION = -1 };

typedef struct Printer {
    EbBuffer *text;
    const EbCatalog *catalog;
    EbByteReader format;
    EbByteReader arguments;
    const uint8_t *firstArgument;
} Printer;

typedef struct Conversion {
    bool isLeft;
    bool hasZeros;
    bool hasPrefix;
    const char *plus;
    int width;
    int precision;
    size_t size;
} Conversion;

static uint64_t
TakeArgument(Printer *printer, size_t size)
{
    const size_t alignment = size < 4 ? size : 4;
    const size_t used = (size_t)(printer->arguments.at - printer->firstArgument);
    EbTakeBytes(&printer->arguments, (alignment - used % alignment) % alignment);
    return EbTakeNumber(&printer->arguments, size);
}

static bool
Accept(Printer *printer, const char *letters)
{
    return EbTakeIf(&printer->format, letters, strlen(letters));
}

static int
TakeWidth(Printer *printer)
{
    const uint64_t width =
        Accept(printer, "*") ? TakeArgument(printer, 4) : EbTakeDigits(&printer->format, 10);
    return width < WIDEST ? (int)width : WIDEST;
}

/* Reads from after the percent sign to the conversion's letter. */
static Conversion
TakeConversion(Printer *printer)
{
    Conversion conversion = {.plus = ""};
    EbByteReader *format = &printer->format;
    for (; format->at < format->end && *format->at && strchr("-0#+ ", *format->at); format->at++) {
        conversion.isLeft |= *format->at == '-';
        conversion.hasZeros |= *format->at == '0';
        conversion.hasPrefix |= *format->at == '#';
        conversion.plus = *format->at == '+' ? "+" : *format->at == ' ' ? " " : conversion.plus;
    }
    conversion.width = TakeWidth(printer);
    conversion.precision = Accept(printer, ".") ? TakeWidth(printer) : NO_PRECISION;
    if (Accept(printer, "ll") || Accept(printer, "L")) {
        conversion.size = 8;
    } else if (Accept(printer, "l") || Accept(printer, "z") || Accept(printer, "Z") ||
               Accept(printer, "t")) {
        conversion.size = printer->catalog->longSize;
    } else {
        conversion.size = Accept(printer, "hh") ? 1 : Accept(printer, "h") ? 2 : 4;
    }
    return conversion;
}

static void
Repeat(EbBuffer *text, char character, int count)
{
    for (int i = 0; i < count; i++) {
        EbAppendChar(text, character);
    }
}

static void
AppendPadded(EbBuffer *text, const Conversion *conversion, const char *prefix, int zeros,
             const char *body, size_t length)
{
    const int blanks = conversion->width - (int)strlen(prefix) - zeros - (int)length;
    Repeat(text, ' ', conversion->isLeft ? 0 : blanks);
    EbAppendString(text, prefix);
    Repeat(text, '0', zeros);
    EbAppendPrintable(text, (const uint8_t *)body, length);
    Repeat(text, ' ', conversion->isLeft ? blanks : 0);
}

static void
PrintNumber(Printer *printer, const Conversion *conversion, char letter)
{
    uint64_t number = TakeArgument(printer, conversion->size);
    const char *prefix = "";
    if (letter == 'd' || letter == 'i') {
        const uint64_t sign = UINT64_C(1) << (8 * conversion->size - 1);
        prefix = (number & sign) ? "-" : conversion->plus;
        number = (number & sign) ? 2 * sign - number : number;
    } else if (conversion->hasPrefix && letter != 'u') {
        prefix = letter == 'o' ? "0" : letter == 'x' ? "0x" : "0X";
    }
    char digits[EB_NUMBER_SPACE];
    const unsigned long long printed = number;
    const int length = snprintf(digits, sizeof digits,
                                letter == 'x'   ? "%llx"
                                : letter == 'X' ? "%llX"
                                : letter == 'o' ? "%llo"
                                                : "%llu",
                                printed);
    const int wanted = conversion->hasZeros && !conversion->isLeft
                           ? conversion->width - (int)strlen(prefix)
                           : conversion->precision;
    AppendPadded(printer->text, conversion, prefix, wanted > length ? wanted - length : 0, digits,
                 (size_t)length);
}

static void
PrintString(Printer *printer, const Conversion *conversion)
{
    const char *string = EbTakeString(&printer->arguments);
    const size_t length = strlen(string);
    const bool isCut = conversion->precision >= 0 && (size_t)conversion->precision < length;
    AppendPadded(printer->text, conversion, "", 0, string,
                 isCut ? (size_t)conversion->precision : length);
}

/* The kernel prints what a pointer points to, as for %pI4, at once, and packs that as a string. */
static void
PrintPointer(Printer *printer, const Conversion *conversion)
{
    EbByteReader *format = &printer->format;
    const int kind = format->at < format->end && isalnum(*format->at) ? *format->at : 'x';
    while (format->at < format->end && isalnum(*format->at)) {
        format->at++;
    }
    if (!strchr("sSfFxKe", kind)) {
        PrintString(printer, conversion);
        return;
    }
    const EbValue address = {EB_VALUE_BITS,
                             .natural = TakeArgument(printer, printer->catalog->longSize)};
    if (strchr("sSfF", kind)) {
        EbAppendSymbol(printer->text, printer->catalog, address.natural, isupper(kind));
    } else {
        EbAppendValue(printer->text, &address);
    }
}

void
EbAppendPrintk(EbBuffer *text, const EbCatalog *catalog, const EbAddressText *format,
               EbByteReader arguments)
{
    Printer printer = {text, catalog, EbReaderOf(format->text, format->length, false), arguments,
                       arguments.at};
    while (printer.format.at < printer.format.end && !printer.arguments.isShort) {
        const EbByteReader plain = EbTakeUntil(&printer.format, '%');
        EbAppendPrintable(text, plain.at, EbBytesLeft(&plain));
        const Conversion conversion = TakeConversion(&printer);
        const char letter = (char)EbTakeNumber(&printer.format, 1);
        if (letter == 's') {
            PrintString(&printer, &conversion);
        } else if (letter == 'p') {
            PrintPointer(&printer, &conversion);
        } else if (letter == 'c') {
            const char character = (char)TakeArgument(&printer, 1);
            AppendPadded(text, &conversion, "", 0, &character, 1);
        } else if (letter && strchr("diuxXo", letter)) {
            PrintNumber(&printer, &conversion, letter);
        } else {
            EbAppend(text, "%", letter == '%');
        }
    }
}
