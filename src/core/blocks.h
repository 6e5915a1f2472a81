/* Walking a grid in small square batches, which stay in cache and let bounded things be skipped:
 *
 *   wold_block block;
 *   for (size_t b = 0; b < wold_block_count(grid); b++) {
 *       wold_block_load(&block, grid, b);
 *       sample(user, &block.at, values);
 *       wold_block_store(&block, grid, values, image);
 *   } */
#ifndef WOLD_CORE_BLOCKS_H
#define WOLD_CORE_BLOCKS_H

#include <wold/base.h>

enum {
    WOLD_BLOCK_SIDE = 48,
    WOLD_BLOCK_SIZE = WOLD_BLOCK_SIDE * WOLD_BLOCK_SIDE
};

typedef struct wold_block {
    uint32_t column, row; /* where it starts in the whole grid */
    wold_grid grid;
    wold_samples at; /* points into this struct, at the grid's spacing */
    double x[WOLD_BLOCK_SIZE], z[WOLD_BLOCK_SIZE];
} wold_block;

size_t wold_block_count(const wold_grid *grid);
void wold_block_load(wold_block *block, const wold_grid *grid, size_t index);
/* Copies the block's values to their place in an array for the whole grid. */
void wold_block_store(const wold_block *block, const wold_grid *grid, const double *values,
                      float *whole);

#endif
