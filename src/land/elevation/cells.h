/* Grids of heights, and what makes ground of a file's samples. */
#ifndef WOLD_LAND_ELEVATION_CELLS_H
#define WOLD_LAND_ELEVATION_CELLS_H

#include <wold/context.h>

/* Row by row; a void is NaN. */
typedef struct wold_cells {
    float *values;
    uint32_t columns, rows;
} wold_cells;

static inline size_t wold_cells_count(const wold_cells *cells)
{
    return (size_t)cells->columns * cells->rows;
}

/* Heights at (u, v), which count columns and rows and are clamped to the grid. The surface is
 * smooth, passes through the values, and in each cell stays within the range of its four corners.
 */
void wold_cells_interpolate(const wold_cells *cells, size_t count, const double *u, const double *v,
                            double *y);

/* Where whole numbers have made steps of a gentle slope, puts the slope back. No value moves by
 * half a step or more, and other grids are left alone. Values equal to `sea`, which may be NaN,
 * stay flat. A value depends on those within 255 of it. */
wold_status wold_cells_smooth_terraces(wold_context *ctx, const wold_cells *cells, float sea,
                                       wold_error *err);

/* A window's fill looks this many cells beyond each void, and works on blocks of this side. */
#define WOLD_FILL_REACH 512
#define WOLD_FILL_BLOCK 32

/* For a window on a larger raster: the rough height at (u, v) of the window. */
typedef float wold_fill_guide(const void *user, double u, double v);

/* Gives each void a height from the ground around it. Without a guide, the grid must have a value.
 * With one, that stands in for ground further away than a block, so that two windows which start
 * on a block's corner agree wherever both extend for the reach. */
wold_status wold_cells_fill(wold_context *ctx, const wold_cells *cells, wold_fill_guide *guide,
                            const void *user, wold_error *err);

/* Whether a fill would ask its guide anything: whether a whole block is void. */
bool wold_cells_need_guide(const wold_cells *cells);

/* For each cell, the distance in cells to the nearest that is not void, up to 255. */
void wold_cells_measure_gaps(const wold_cells *cells, uint8_t *gaps);

#endif
