/* The steps of wold_drainage_solve. The method is the basin graph of Cordonnier, Bovy and Braun,
 * "A versatile, linear complexity algorithm for flow routing in topographies with depressions"
 * (2019). It fills to the same heights as a priority flood, but sorts passes instead of cells. */
#ifndef WOLD_LAND_DRAINAGE_DRAINAGE_H
#define WOLD_LAND_DRAINAGE_DRAINAGE_H

#include <wold/drainage.h>

#include "core/simd.h"

/* The receiver of a cell that has no lower neighbour, until it is given one. */
#define WOLD_UNDRAINED UINT32_MAX

struct wold_drainage {
    wold_context *ctx;
    wold_drainage_info info;
    float *filled;
    uint32_t *receiver;
    uint32_t *upstream, *order; /* scratch until the last step */
    uint8_t *donors;
};

/* Sets the receivers of `count` cells of one row, from cell `first`, none of them on the rim: the
 * steepest lower neighbour, the cell itself in the sea, or WOLD_UNDRAINED. count is at least the
 * number of lanes. */
typedef void wold_descent_fn(const float *heights, uint32_t columns, uint32_t first, uint32_t count,
                             float sea_level, uint32_t *receiver);
WOLD_KERNEL_DECLARE(wold_descent_fn, wold_descent);

/* Sets `filled`, and leads the water out of each hollow. Before it, the `hollows` cells listed in
 * `order` are the bottoms of the hollows, and their own receivers. */
wold_status wold_drainage_spill(wold_drainage *drainage, const float *heights, uint32_t hollows,
                                wold_error *err);

#endif
