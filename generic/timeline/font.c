#include "timeline/font.h"

#include <math.h>
#include <string.h>

/*
 * A glyph is a list of strokes, separated by spaces. A stroke is a run of points, each two hex
 * digits: x, then y. A point after a tilde is the control point of a quadratic Bezier curve. The
 * baseline is at y = 3, lower-case letters reach up to y = 0xa, and capitals to y = 0xd.
 */
static const char *const glyphs[] = {
    ['!'] = "0d07 0303",
    ['"'] = "0d0a 3d3a",
    ['#'] = "3d13 7d53 1a8a 0676",
    ['$'] = "6c~0e~09~67~6204 3e31",
    ['%'] = "8d13 0b~0d~3d~39~090b 65~67~97~93~6365",
    ['&'] = "832a~0d3d~6d4916~0333~7378",
    ['\''] = "0d0a",
    ['('] = "3e~0b07~0431",
    [')'] = "0e~3b37~3401",
    ['*'] = "3d37 0c68 086c",
    ['+'] = "0767 3a34",
    [','] = "141301",
    ['-'] = "0747",
    ['.'] = "0303",
    ['/'] = "024d",
    ['0'] = "08~0d3d~6d68~6333~0308",
    ['1'] = "0b3d33 0363",
    ['2'] = "0c~1d3d~6d6a~68~250363",
    ['3'] = "0c~1d3d~6d6b~6828~6866~6333~1304",
    ['4'] = "535d0666",
    ['5'] = "5d0d0939~6966~6333~1304",
    ['6'] = "5d4d~0d07~0333~6366~6939~1907",
    ['7'] = "0d6d23",
    ['8'] = "38~080b~0d3d~6d6b~6838~0806~0333~6366~6838",
    ['9'] = "1323~6369~6d3d~0d0a~0737~5769",
    [':'] = "0303 0909",
    [';'] = "141301 1919",
    ['<'] = "6a0764",
    ['='] = "0969 0565",
    ['>'] = "0a6704",
    ['?'] = "0c~1d3d~5d5b~59~2826 2323",
    ['@'] = "7a74~a4a8~ad5d~0d07~0161 79~3b37~3375",
    ['A'] = "034d83 1676",
    ['B'] = "48080d3d~6d6b~6848~7876~73430308",
    ['C'] = "7c~6d4d~0d08~0343~6374",
    ['D'] = "030d2d~7d78~732303",
    ['E'] = "6d0d0363 0858",
    ['F'] = "6d0d03 0858",
    ['G'] = "7c~6d4d~0d08~0343~63747848",
    ['H'] = "0d03 7d73 0878",
    ['I'] = "0d4d 2d23 0343",
    ['J'] = "4d46~432303",
    ['K'] = "0d03 6d0863",
    ['L'] = "0d0363",
    ['M'] = "030d468d83",
    ['N'] = "030d737d",
    ['O'] = "08~0d4d~8d88~8343~0308",
    ['P'] = "030d3d~6d6a~673707",
    ['Q'] = "08~0d4d~8d88~8343~0308 5581",
    ['R'] = "030d3d~6d6a~673707 3773",
    ['S'] = "6c~5d3d~0d0b~0938~6765~6333~1304",
    ['T'] = "0d8d 4d43",
    ['U'] = "0d07~03~73777d",
    ['V'] = "0d438d",
    ['W'] = "0d235c83ad",
    ['X'] = "0d73 037d",
    ['Y'] = "0d488d 4843",
    ['Z'] = "0d7d0373",
    ['['] = "3e0e0131",
    ['\\'] = "0d42",
    [']'] = "0e3e3101",
    ['^'] = "093d69",
    ['_'] = "0161",
    ['`'] = "0e2c",
    ['a'] = "1a3a~6a6763 6737~0705~0323~5365",
    ['b'] = "0e03 07~0a3a~6a~6333~0306",
    ['c'] = "5a3a~0a~033353",
    ['d'] = "6e63 67~6a3a~0a~0333~6366",
    ['e'] = "0767~6a3a~0a07~033353",
    ['f'] = "4e~1e1b13 0a4a",
    ['g'] = "6a63~603010 67~6a3a~0a~0333~6366",
    ['h'] = "0e03 07~0a3a~6a6763",
    ['i'] = "0a03 0d0d",
    ['j'] = "2a22~2000 2d2d",
    ['k'] = "0e03 5a0753",
    ['l'] = "0e05~0323",
    ['m'] = "0a03 08~1a3a~5a5753 58~6a8a~aaa7a3",
    ['n'] = "0a03 07~0a3a~6a6763",
    ['o'] = "3a~0a~0333~63~6a3a",
    ['p'] = "0a00 07~0a3a~6a~6333~0306",
    ['q'] = "6a60 67~6a3a~0a~0333~6366",
    ['r'] = "0a03 07~1a4a",
    ['s'] = "5a2a~0a~07~56~533303",
    ['t'] = "1c15~1343 0a4a",
    ['u'] = "0a06~0333~6366 6a63",
    ['v'] = "0a336a",
    ['w'] = "0a235a83aa",
    ['x'] = "0a63 036a",
    ['y'] = "0a33 6a33~2000",
    ['z'] = "0a5a0353",
    ['{'] = "4e~2e2b~2707~2724~2141",
    ['|'] = "0e00",
    ['}'] = "0e~2e2b~2747~2724~2101",
    ['~'] = "07~2a~5578",
};

enum { BASELINE = 3, CAPITAL = 13, CURVE_STEPS = 6 };

typedef struct Pen {
    double unit;
    double width;
    int baseline; /* within the stamp */
    int margin;
    EbStamp stamp;
} Pen;

static const char *
NextGlyph(const char **text)
{
    const char *start = *text;
    const unsigned char first = (unsigned char)*start;
    do {
        ++*text;
    } while ((**text & 0xc0) == 0x80);
    if (first == ' ') {
        return "";
    }
    if (first < EB_COUNT_OF(glyphs) && glyphs[first]) {
        return glyphs[first];
    }
    if (strncmp(start, "\xc2\xb5", 2) == 0) {
        return "0a00 06~0333~6366 6a63";
    }
    return strncmp(start, "\xe2\x80\xa6", 3) == 0 ? "0303 3333 6363" : "030d6d6303";
}

static int
Digit(char digit)
{
    return digit <= '9' ? digit - '0' : digit - 'a' + 10;
}

static double
Unit(double scale)
{
    return 0.82 * scale;
}

static int
Advance(const char *glyph, double scale)
{
    int widest = *glyph ? 0 : 2;
    while (*glyph) {
        glyph += strspn(glyph, " ~");
        widest = EbGreater(widest, Digit(*glyph));
        glyph += 2;
    }
    return (int)(lround(widest * Unit(scale)) + lround(2.4 * scale));
}

int
EbTextWidth(const char *text, double scale)
{
    int width = 0;
    while (*text && width < INT16_MAX) {
        width += Advance(NextGlyph(&text), scale);
    }
    return width;
}

/* Points are moved onto the pixel grid, which keeps stems sharp. */
static EbPoint
Place(const Pen *pen, const char *digits)
{
    const double center = lround(pen->width) % 2 ? 0.5 : 0;
    return (EbPoint){pen->margin + round(Digit(digits[0]) * pen->unit) + center,
                     pen->baseline - round((Digit(digits[1]) - BASELINE) * pen->unit) + center};
}

static void
Trace(Pen *pen, EbPoint from, EbPoint to)
{
    const double width = from.x == to.x && from.y == to.y ? pen->width * 1.35 : pen->width;
    const int right = EbLesser((int)fmax(from.x, to.x) + pen->margin, pen->stamp.size - 1);
    const int bottom = EbLesser((int)fmax(from.y, to.y) + pen->margin, pen->stamp.size - 1);
    for (int y = EbGreater((int)fmin(from.y, to.y) - pen->margin, 0); y <= bottom; y++) {
        for (int x = EbGreater((int)fmin(from.x, to.x) - pen->margin, 0); x <= right; x++) {
            uint8_t *opacity = &pen->stamp.opacity[y][x];
            *opacity = (uint8_t)EbGreater(*opacity, EbLineCoverage(from, to, width, x, y));
        }
    }
}

static EbPoint
Between(EbPoint a, EbPoint b, double part)
{
    return (EbPoint){a.x + (b.x - a.x) * part, a.y + (b.y - a.y) * part};
}

static void
TraceCurve(Pen *pen, EbPoint from, EbPoint corner, EbPoint to)
{
    EbPoint last = from;
    for (int i = 1; i <= CURVE_STEPS; i++) {
        const double part = (double)i / CURVE_STEPS;
        const EbPoint next = Between(Between(from, corner, part), Between(corner, to, part), part);
        Trace(pen, last, next);
        last = next;
    }
}

/* Returns the next stroke. Between two control points, the curve passes through their midpoint. */
static const char *
TraceStroke(Pen *pen, const char *path)
{
    EbPoint at = Place(pen, path);
    for (path += 2; *path && *path != ' ';) {
        EbPoint next;
        if (*path == '~') {
            const EbPoint corner = Place(pen, path + 1);
            const bool isJoined = path[3] == '~';
            next = isJoined ? Between(corner, Place(pen, path + 4), 0.5) : Place(pen, path + 3);
            TraceCurve(pen, at, corner, next);
            path += isJoined ? 3 : 5;
        } else {
            next = Place(pen, path);
            Trace(pen, at, next);
            path += 2;
        }
        at = next;
    }
    return *path ? path + 1 : path;
}

void
EbDrawText(const EbRaster *raster, const char *text, double scale, int left, int middle,
           EbColor color)
{
    Pen pen = {.unit = Unit(scale), .width = 1.1 * scale, .margin = (int)ceil(scale) + 1};
    pen.baseline = pen.margin + (int)ceil((CAPITAL + 1 - BASELINE) * pen.unit);
    pen.stamp.size = pen.baseline + (int)ceil(BASELINE * pen.unit) + pen.margin;
    const int top = middle + (int)lround((CAPITAL - BASELINE) * pen.unit / 2) - pen.baseline;
    while (*text && left < raster->clip.right) {
        const char *glyph = NextGlyph(&text);
        memset(pen.stamp.opacity, 0, sizeof pen.stamp.opacity);
        for (const char *path = glyph; *path;) {
            path = TraceStroke(&pen, path);
        }
        EbPutStamp(raster, &pen.stamp, left + (int)scale - pen.margin, top, color);
        left += Advance(glyph, scale);
    }
}
