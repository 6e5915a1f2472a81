/* Drawing a world's map: for wold_map_draw, and for the picture that a bake writes. */
#ifndef WOLD_WORLD_MAP_CHART_H
#define WOLD_WORLD_MAP_CHART_H

#include <wold/map.h>
#include <wold/patch.h>

#include "core/buffer.h"
#include "world/map/paper.h"
#include "world/world.h"

/* What a bake has worked out already. closure's values are NULL without a forest. */
typedef struct wold_chart_baked {
    wold_patch ground, closure;
} wold_chart_baked;

/* desc is of this release, and in range. baked may be NULL. */
wold_status wold_chart_draw(wold_context *ctx, const wold_map_desc *desc,
                            const wold_chart_baked *baked, uint8_t *rgb, wold_error *err);
/* The same, added to a buffer as a PNG file. */
wold_status wold_chart_draw_png(wold_context *ctx, const wold_map_desc *desc,
                                const wold_chart_baked *baked, wold_buffer *png, wold_error *err);

/* The rest is shared by the files that draw. */
typedef struct wold_chart {
    wold_context *ctx;
    const wold_world *world;
    const wold_chart_baked *baked;
    uint64_t parts;
    wold_paper paper;
    double west, north; /* the window's edges */
    double pixel;       /* metres */
    double pen, interval;
    /* Of the whole world, so that every window has the same colours. */
    double lowest, highest, mean_slope;
} wold_chart;

#define WOLD_PAPER_COLOUR ((wold_ink){250, 248, 240})
#define WOLD_BLACK_INK ((wold_ink){44, 42, 46})
#define WOLD_CONTOUR_INK ((wold_ink){140, 92, 48})
#define WOLD_FOREST_INK ((wold_ink){132, 182, 120})
#define WOLD_WATER_INK ((wold_ink){166, 208, 236})
#define WOLD_SHORE_INK ((wold_ink){58, 128, 188})

static inline double wold_chart_x(const wold_chart *chart, double x)
{
    return (x - chart->west) / chart->pixel;
}

static inline double wold_chart_y(const wold_chart *chart, double z)
{
    return (z - chart->north) / chart->pixel;
}

/* The largest of 1, 2 or 5 times a power of ten that is not above a limit, which is positive. */
double wold_chart_round_down(double limit);

/* Sets every pixel: tint, forest, shade, contours and still water. */
wold_status wold_chart_paint_ground(const wold_chart *chart, wold_error *err);
/* The tint of a share of the way from the lowest ground to the highest. */
wold_ink wold_chart_tint(float share);

void wold_chart_draw_rivers(wold_chart *chart);
void wold_chart_draw_roads(wold_chart *chart);
/* A level piece of road for the legend, from (x, y) and this many pixels long. */
void wold_chart_draw_road_sample(wold_chart *chart, wold_structure structure, double x, double y,
                                 double length);

/* The scale bar, the north arrow and the legend. */
wold_status wold_chart_draw_key(wold_chart *chart, wold_error *err);

#endif
