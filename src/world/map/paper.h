/* Smooth lines and lettering on an RGB image. Positions are in pixels from its top left corner.
 * Shapes gather in a mask until they are painted, so overlapping strokes take one coat. */
#ifndef WOLD_WORLD_MAP_PAPER_H
#define WOLD_WORLD_MAP_PAPER_H

#include <wold/base.h>

/* sRGB, from 0 to 255. */
typedef struct wold_ink {
    float red, green, blue;
} wold_ink;

static inline wold_ink wold_ink_mix(wold_ink a, wold_ink b, float share)
{
    return (wold_ink){a.red + (b.red - a.red) * share, a.green + (b.green - a.green) * share,
                      a.blue + (b.blue - a.blue) * share};
}

static inline void wold_ink_store(wold_ink ink, uint8_t pixel[3])
{
    pixel[0] = (uint8_t)(ink.red + 0.5F);
    pixel[1] = (uint8_t)(ink.green + 0.5F);
    pixel[2] = (uint8_t)(ink.blue + 0.5F);
}

typedef struct wold_paper {
    uint32_t columns, rows;
    uint8_t *rgb;
    uint8_t *mask;     /* a byte for each pixel; starts as 0 */
    wold_rect touched; /* the mask is 0 outside it; starts empty */
} wold_paper;

/* A straight stroke. Without round ends, it stops square at its two points. */
typedef struct wold_pen_stroke {
    double x[2], y[2], width;
    bool square[2];
} wold_pen_stroke;

void wold_paper_stroke(wold_paper *paper, const wold_pen_stroke *stroke);
/* In whole pixels. */
void wold_paper_box(wold_paper *paper, wold_rect box);
/* Paints the mask, and clears it. */
void wold_paper_paint(wold_paper *paper, wold_ink ink, float opacity);

/* A line of capitals and digits. (x, y) is half way up them, and `anchor` of the way along. */
typedef struct wold_lettering {
    double x, y, anchor;
    double height, weight;
    double along_x, along_y; /* of unit length */
} wold_lettering;

/* Of the small letters there are only k and m, for units. */
void wold_paper_write(wold_paper *paper, const wold_lettering *style, const char *text);
/* In letter heights; negative if the text has a character that cannot be written. */
double wold_lettering_length(const char *text);

#endif
