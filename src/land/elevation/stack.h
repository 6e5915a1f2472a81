/* Sheets laid over each other, the finest on top.
 *
 * Two surveys of one place differ by metres, so a fine sheet would end in a step. Its own samples
 * are kept, and the ground below is bent to meet them: the difference along the fine sheet's edge,
 * and round its larger voids, dies away over a few of the coarser samples. */
#ifndef WOLD_LAND_ELEVATION_STACK_H
#define WOLD_LAND_ELEVATION_STACK_H

#include "land/elevation/detail.h"

typedef struct wold_dem_stack_layer {
    wold_dem_sheet sheet;
    wold_detail_setting setting; /* for the detail, if there is any */
    /* The seam with what lies below, for all but the lowest layer. At each node of a grid: */
    wold_grid grid;
    wold_cells bend; /* metres to add to the ground below */
    uint8_t *inside; /* 1 if it and its neighbours lie on the sheet's data, else 0 */
} wold_dem_stack_layer;

typedef struct wold_dem_stack {
    wold_dem_stack_layer *layers; /* lowest first */
    size_t count;
    wold_detail detail;
} wold_dem_stack;

/* Once the sheets are loaded, with gaps if there are several. The seams live in the arena. */
wold_status wold_dem_stack_join(wold_arena *arena, const wold_dem_stack *stack, wold_error *err);
/* Metres above sea level, for any number of samples. */
void wold_dem_stack_sample(const wold_dem_stack *stack, const wold_samples *at, double *y);

#endif
