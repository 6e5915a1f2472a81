/* Water that takes the steepest of eight ways runs in straight lines down a smooth slope, and cuts
 * the grid into the land. So it is routed over a slightly roughened copy. */
#ifndef WOLD_LAND_EROSION_WANDER_H
#define WOLD_LAND_EROSION_WANDER_H

#include "core/simd.h"

/* Lowers each cell inside the rim by a random part of its drop to its lowest neighbour, or to the
 * sea, which makes no new hollow or shore. columns is at least the number of lanes, plus 2. */
typedef void wold_wander_fn(const float *heights, uint32_t columns, uint32_t rows, uint32_t seed,
                            float sea_level, float *roughened);
WOLD_KERNEL_DECLARE(wold_wander_fn, wold_wander);

#endif
