/* Small RGBA pictures, and painting on them. */
#ifndef WOLD_VEGETATION_ART_CANVAS_H
#define WOLD_VEGETATION_ART_CANVAS_H

#include "core/maths.h"
#include "core/memory.h"

/* sRGB, from the top row down. Colour is not multiplied by alpha. */
typedef struct wold_canvas {
    int width, height;
    uint8_t (*pixels)[4];
} wold_canvas;

/* sRGB, from 0 to 255. */
typedef struct wold_rgb {
    float r, g, b;
} wold_rgb;

static inline wold_rgb wold_rgb_mix(wold_rgb a, wold_rgb b, float t)
{
    return (wold_rgb){a.r + (b.r - a.r) * t, a.g + (b.g - a.g) * t, a.b + (b.b - a.b) * t};
}

static inline wold_rgb wold_rgb_lit(wold_rgb colour, float light)
{
    return (wold_rgb){colour.r * light, colour.g * light, colour.b * light};
}

static inline uint8_t wold_channel(float value)
{
    value = value > 0 ? value : 0;
    return (uint8_t)((value < 255 ? value : 255) + 0.5F);
}

/* Clear all over. pixels is NULL, and the arena has failed, if there is no memory. */
wold_canvas wold_canvas_make(wold_arena *arena, int width, int height);

/* From a PNG or a JPEG of up to 8192 by 8192 pixels. */
wold_status wold_canvas_read(wold_arena *arena, const void *bytes, size_t size, wold_canvas *out,
                             wold_error *err);

static inline int wold_texel_index(float coordinate, int size)
{
    const int at = (int)((coordinate - (float)wold_floor(coordinate)) * (float)size);
    return at < size ? at : size - 1;
}

/* The pixel at texture coordinates, which repeat. */
static inline const uint8_t *wold_canvas_texel(const wold_canvas *canvas, float u, float v)
{
    return canvas->pixels[wold_texel_index(v, canvas->height) * canvas->width +
                          wold_texel_index(u, canvas->width)];
}

typedef enum wold_brush {
    WOLD_BRUSH_STEM,    /* narrows a little */
    WOLD_BRUSH_BLADE,   /* narrows to a point */
    WOLD_BRUSH_LEAF,    /* widest near its base, with one half in shade */
    WOLD_BRUSH_LOBED,   /* widest near its tip, with a wavy edge */
    WOLD_BRUSH_NEEDLES, /* a shoot with a bristly edge */
} wold_brush;

/* From (0, 0) at the top left to (1, 1) at the bottom right. */
typedef struct wold_spot {
    float x, y;
} wold_spot;

typedef struct wold_stroke {
    wold_brush brush;
    wold_spot from, to;
    float width; /* as a share of the canvas's height */
    wold_rgb base, tip;
} wold_stroke;

void wold_canvas_stroke(const wold_canvas *canvas, const wold_stroke *stroke);

/* The spot at a distance from another. The angle is clockwise from straight up. */
wold_spot wold_spot_towards(wold_spot from, float angle, float distance);

/* Readies a cut-out for filtering. Holes take the colour of what is near them, so that no dark rim
 * shows; and, where they are small, some alpha below the cut, so that mipmaps do not waste away. */
wold_status wold_canvas_bleed(wold_context *ctx, const wold_canvas *canvas, wold_error *err);

typedef struct wold_window {
    int left, top, width, height;
} wold_window;

/* Fills a window with the part of another canvas between two spots, which repeats beyond 0 and 1.
 */
void wold_canvas_copy(const wold_canvas *into, wold_window window, const wold_canvas *from,
                      wold_spot first, wold_spot last);

#endif
