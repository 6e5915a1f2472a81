/* A square of a height source, eroded to a steady state. */
#ifndef WOLD_LAND_EROSION_LANDSCAPE_H
#define WOLD_LAND_EROSION_LANDSCAPE_H

#include <wold/height.h>

#include "core/memory.h"
#include "land/raster.h"

/* As the keys of the "erode" edit, but extent includes the margin. */
typedef struct wold_landscape_plan {
    double centre[2], extent, cell;
    double strength, hillside, smoothing, max_slope, sediment, variety, sea_level;
    int64_t steps, seed;
} wold_landscape_plan;

/* Cells along a side, at most. */
#define WOLD_LANDSCAPE_MOST_CELLS 4096

typedef struct wold_landscape {
    wold_raster heights, flow, sediment; /* the last two from 0 to 1 */
} wold_landscape;

/* The rasters live in the arena. */
wold_status wold_landscape_erode(wold_arena *arena, const wold_landscape_plan *plan,
                                 const wold_height *ground, wold_landscape *out, wold_error *err);

#endif
