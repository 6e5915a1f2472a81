/* A single-stroke alphabet, as a draughtsman's stencil has. Being Wold's own, it gives the same
 * map on every machine. */
#include "core/maths.h"
#include "world/map/paper.h"

#define GRID_HEIGHT 8.0
#define NARROWING 0.8
#define GAP 2.6 /* between letters, in grid units */
#define CURVE_STEPS 5

/* A point is two digits: right, and up to 8. A blank lifts the pen, and a point after ~ is the
 * corner that a curve bends round. */
static const char *const glyphs[128] = {
    [' '] = "",
    ['\''] = "0806",
    ['('] = "28~0420",
    [')'] = "08~2400",
    [','] = "1100",
    ['-'] = "0444",
    ['.'] = "0000",
    ['/'] = "0048",
    [':'] = "0101 0505",
    ['_'] = "0060",
    ['0'] = "30~0004~0838~6864~6030",
    ['1'] = "062820",
    ['2'] = "06~0838~6866~65430060",
    ['3'] = "07~1838~6866~643424 34~6462~6030~1001",
    ['4'] = "50580272",
    ['5'] = "681804~1535~6563~6030~1001",
    ['6'] = "58~0803~0030~6063~6535~0503",
    ['7'] = "086820",
    ['8'] = "34~0406~0838~6866~6434~0402~0030~6062~6434",
    ['9'] = "10~6065~6838~0805~0333~6365",
    ['A'] = "004880 1272",
    ['B'] = "000838~6866~643404 34~7472~703000",
    ['C'] = "77~6848~0804~0040~6071",
    ['D'] = "000838~7874~703000",
    ['E'] = "68080060 0454",
    ['F'] = "680800 0454",
    ['G'] = "77~6848~0804~0040~60717444",
    ['H'] = "0008 7078 0474",
    ['I'] = "0008",
    ['J'] = "5852~5020~1001",
    ['K'] = "0008 6803 2560",
    ['L'] = "080060",
    ['M'] = "0008428880",
    ['N'] = "00087078",
    ['O'] = "40~0004~0848~8884~8040",
    ['P'] = "000838~6866~633303",
    ['Q'] = "40~0004~0848~8884~8040 5280",
    ['R'] = "000838~6866~643404 3460",
    ['S'] = "67~5838~0806~0534~6362~6030~1001",
    ['T'] = "0868 3830",
    ['U'] = "0803~0030~606368",
    ['V'] = "084088",
    ['W'] = "0820466088",
    ['X'] = "0068 0860",
    ['Y'] = "083468 3430",
    ['Z'] = "08680060",
    ['k'] = "0008 4502 2350",
    ['m'] = "0005 03~0525~454340 43~4565~858380",
};

static const char *glyph_of(char character)
{
    return (uint8_t)character < 128 ? glyphs[(uint8_t)character] : NULL;
}

static const char *skip_marks(const char *glyph)
{
    while (*glyph == ' ' || *glyph == '~')
        glyph++;
    return glyph;
}

/* In grid units, with the gap that follows. */
static double advance(const char *glyph)
{
    double right = *glyph ? 0 : 2;
    for (glyph = skip_marks(glyph); *glyph; glyph = skip_marks(glyph + 2))
        right = wold_max(right, glyph[0] - '0');
    return right * NARROWING + GAP;
}

double wold_lettering_length(const char *text)
{
    double length = 0;
    for (; *text; text++) {
        if (!glyph_of(*text))
            return -1;
        length += advance(glyph_of(*text));
    }
    return wold_max(length - GAP, 0) / GRID_HEIGHT;
}

typedef struct pen {
    wold_paper *paper;
    const wold_lettering *style;
    double left; /* of the letter, in grid units from the anchor */
    wold_pen_stroke stroke;
} pen;

static void move_to(pen *p, double right, double up, bool down)
{
    const wold_lettering *style = p->style;
    const double unit = style->height / GRID_HEIGHT;
    const double along = (p->left + right * NARROWING) * unit;
    const double above = (up - GRID_HEIGHT / 2) * unit;
    p->stroke.x[0] = p->stroke.x[1];
    p->stroke.y[0] = p->stroke.y[1];
    p->stroke.x[1] = style->x + along * style->along_x + above * style->along_y;
    p->stroke.y[1] = style->y + along * style->along_y - above * style->along_x;
    if (down)
        wold_paper_stroke(p->paper, &p->stroke);
}

/* One coordinate of the curve from the point before a ~ to the second after it. */
static double on_curve(const char *mark, int axis, double t)
{
    const double from = mark[axis - 2] - '0', corner = mark[axis + 1] - '0';
    return wold_lerp(wold_lerp(from, corner, t), wold_lerp(corner, mark[axis + 3] - '0', t), t);
}

static void draw_glyph(pen *p, const char *glyph)
{
    for (bool down = false; *glyph;) {
        if (*glyph == ' ') {
            down = false;
            glyph++;
        } else if (*glyph == '~') {
            for (int step = 1; step <= CURVE_STEPS; step++) {
                const double t = (double)step / CURVE_STEPS;
                move_to(p, on_curve(glyph, 0, t), on_curve(glyph, 1, t), true);
            }
            glyph += 5;
        } else {
            move_to(p, glyph[0] - '0', glyph[1] - '0', down);
            down = true;
            glyph += 2;
        }
    }
}

void wold_paper_write(wold_paper *paper, const wold_lettering *style, const char *text)
{
    const double length = wold_lettering_length(text);
    pen p = {paper, style, -style->anchor * length * GRID_HEIGHT, {.width = style->weight}};
    for (; length >= 0 && *text; text++) {
        draw_glyph(&p, glyph_of(*text));
        p.left += advance(glyph_of(*text));
    }
}
