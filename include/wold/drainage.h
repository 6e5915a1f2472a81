/* Drainage on a grid of heights: where the water of each cell goes, how much passes, and how deep
 * the hollows fill. It takes time in proportion to the number of cells. */
#ifndef WOLD_DRAINAGE_H
#define WOLD_DRAINAGE_H

#include "context.h"

/* The results, and the memory to work them out again. One thread at a time may use it. */
typedef struct wold_drainage wold_drainage;

/* For grids of this size: at least 1 by 1, and at most 2^30 cells. It takes 17 bytes a cell. */
WOLD_API wold_status wold_drainage_create(wold_context *ctx, uint32_t columns, uint32_t rows,
                                          wold_drainage **out, wold_error *err);
WOLD_API void wold_drainage_destroy(wold_drainage *drainage);

/* Drains finite heights on square cells, stored row by row. Water leaves by the outlets: the cells
 * of the rim, and those at or below sea_level, which may be -INFINITY. */
WOLD_API wold_status wold_drainage_solve(wold_drainage *drainage, const float *heights,
                                         double sea_level, wold_error *err);

/* One entry for each cell, which is numbered row * columns + column. Owned by the drainage, and
 * valid after a solve that succeeded; fields may be appended. */
typedef struct wold_drainage_info {
    uint32_t columns, rows;
    /* The heights, with each hollow filled level to where it spills. */
    const float *filled;
    /* Which of its eight neighbours a cell drains to; an outlet names itself. That is the steepest
     * way down, except that water crosses a flat by the shortest way, and leaves a hollow by
     * climbing from its bottom to its lowest pass. `filled` never rises along the way. */
    const uint32_t *receiver;
    /* The number of cells that drain through a cell, itself included. */
    const uint32_t *upstream;
    /* All the cells, each before its receiver. */
    const uint32_t *order;
} wold_drainage_info;

WOLD_API const wold_drainage_info *wold_drainage_describe(const wold_drainage *drainage);

#endif
