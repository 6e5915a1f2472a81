#include "core/blocks.h"

#include <string.h>

static size_t blocks_along(uint32_t samples)
{
    return ((size_t)samples + WOLD_BLOCK_SIDE - 1) / WOLD_BLOCK_SIDE;
}

static uint32_t block_side(uint32_t left)
{
    return left < WOLD_BLOCK_SIDE ? left : WOLD_BLOCK_SIDE;
}

size_t wold_block_count(const wold_grid *grid)
{
    return blocks_along(grid->columns) * blocks_along(grid->rows);
}

void wold_block_load(wold_block *block, const wold_grid *grid, size_t index)
{
    const size_t across = blocks_along(grid->columns);
    block->column = (uint32_t)(index % across) * WOLD_BLOCK_SIDE;
    block->row = (uint32_t)(index / across) * WOLD_BLOCK_SIDE;
    const uint32_t columns = block_side(grid->columns - block->column);
    const uint32_t rows = block_side(grid->rows - block->row);
    block->grid = (wold_grid){grid->origin_x,
                              grid->origin_z,
                              grid->spacing,
                              grid->first_column + block->column,
                              grid->first_row + block->row,
                              columns,
                              rows};
    for (uint32_t i = 0; i < columns; i++)
        block->x[i] = wold_grid_x(&block->grid, i);
    for (size_t j = 0; j < rows; j++) {
        const double z = wold_grid_z(&block->grid, (int64_t)j);
        if (j)
            memcpy(block->x + j * columns, block->x, columns * sizeof(double));
        for (size_t i = 0; i < columns; i++)
            block->z[j * columns + i] = z;
    }
    block->at =
        (wold_samples){(size_t)columns * rows, block->x, block->z, grid->spacing, &block->grid};
}

void wold_block_store(const wold_block *block, const wold_grid *grid, const double *values,
                      float *whole)
{
    const size_t columns = block->grid.columns;
    for (size_t j = 0; j < block->grid.rows; j++) {
        float *row = whole + (block->row + j) * grid->columns + block->column;
        for (size_t i = 0; i < columns; i++)
            row[i] = (float)values[j * columns + i];
    }
}
