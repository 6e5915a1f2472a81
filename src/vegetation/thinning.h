/* The vector kernel behind vegetation/lattice.h. */
#ifndef WOLD_VEGETATION_THINNING_H
#define WOLD_VEGETATION_THINNING_H

#include "core/blocks.h"
#include "core/simd.h"

enum {
    WOLD_THIN_MARGIN = 4, /* squares round a block whose candidates may push out its own */
    WOLD_THIN_ROWS = WOLD_BLOCK_SIDE + 2 * WOLD_THIN_MARGIN,
    WOLD_THIN_STRIDE = WOLD_BLOCK_SIDE + WOLD_MAX_LANES
};

/* A block of candidates and its margin. */
typedef struct wold_thinning {
    /* Given: */
    uint32_t first_column; /* of the margin; it may wrap */
    uint64_t row_keys[WOLD_THIN_ROWS];
    float separation; /* in squares, up to the margin */
    /* Each candidate's place in its square, from 0 to 1, and its rank. */
    float u[WOLD_THIN_ROWS][WOLD_THIN_STRIDE], v[WOLD_THIN_ROWS][WOLD_THIN_STRIDE];
    float rank[WOLD_THIN_ROWS][WOLD_THIN_STRIDE];
    /* For the block alone: -1 where a candidate gave way, else 0. */
    int32_t beaten[WOLD_BLOCK_SIDE][WOLD_BLOCK_SIDE];
} wold_thinning;

typedef void wold_thin_fn(wold_thinning *block);
WOLD_KERNEL_DECLARE(wold_thin_fn, wold_thin);

#endif
