#include "vegetation/lattice.h"

#include "core/context.h"
#include "core/maths.h"
#include "core/random.h"

#define SLOPE_RUN 2.0 /* metres */

double wold_lattice_size(wold_rect area, double spacing)
{
    /* A sliver costs as much as a whole row of blocks. */
    return wold_max((area.max_x - area.min_x) / spacing, WOLD_BLOCK_SIDE) *
           wold_max((area.max_z - area.min_z) / spacing, WOLD_BLOCK_SIDE);
}

wold_lattice wold_lattice_over(const wold_context *ctx, wold_rect area, int64_t seed,
                               double spacing, double separation)
{
    const double side = spacing * WOLD_BLOCK_SIDE;
    /* The slack covers a candidate that rounding puts across a block's edge. */
    const wold_rect reach = wold_rect_grown(area, spacing / 1024);
    wold_grid blocks = {0, 0, side, wold_floor(reach.min_x / side), wold_floor(reach.min_z / side)};
    blocks.columns = (uint32_t)(wold_floor(reach.max_x / side) - blocks.first_column + 1);
    blocks.rows = (uint32_t)(wold_floor(reach.max_z / side) - blocks.first_row + 1);
    return (wold_lattice){ctx->simd, (uint64_t)seed, spacing, separation, area, blocks};
}

static void crop(wold_candidates *c, wold_rect area)
{
    size_t kept = 0;
    for (size_t i = 0; i < c->count; i++) {
        const bool inside = c->x[i] >= area.min_x && c->x[i] < area.max_x &&
                            c->z[i] >= area.min_z && c->z[i] < area.max_z;
        kept = wold_candidates_keep(c, kept, i, inside);
    }
    c->count = kept;
}

void wold_lattice_thin(const wold_lattice *lattice, uint32_t column, uint32_t row,
                       wold_candidates *out)
{
    const wold_grid *blocks = &lattice->blocks;
    const int64_t first_column = (blocks->first_column + column) * WOLD_BLOCK_SIDE;
    const int64_t first_row = (blocks->first_row + row) * WOLD_BLOCK_SIDE;
    wold_thinning *block = &out->thinning;
    block->first_column = (uint32_t)(first_column - WOLD_THIN_MARGIN);
    block->separation = (float)lattice->separation;
    for (int j = 0; j < WOLD_THIN_ROWS; j++)
        block->row_keys[j] = wold_hash_cell(lattice->seed, 0, first_row + j - WOLD_THIN_MARGIN);
    WOLD_KERNEL_PICK(lattice->simd, wold_thin)(block);

    const double spacing = lattice->spacing;
    size_t count = 0;
    for (int j = 0; j < WOLD_BLOCK_SIDE; j++) {
        int left[WOLD_BLOCK_SIDE], left_count = 0;
        for (int i = 0; i < WOLD_BLOCK_SIDE; i++) {
            left[left_count] = i;
            left_count += 1 + block->beaten[j][i];
        }
        const float *u = &block->u[WOLD_THIN_MARGIN + j][WOLD_THIN_MARGIN];
        const float *v = &block->v[WOLD_THIN_MARGIN + j][WOLD_THIN_MARGIN];
        const uint64_t key = block->row_keys[WOLD_THIN_MARGIN + j];
        for (int k = 0; k < left_count; k++, count++) {
            const int64_t square = first_column + left[k];
            out->x[count] = ((double)square + u[left[k]]) * spacing;
            out->z[count] = ((double)(first_row + j) + v[left[k]]) * spacing;
            out->dice[count] = wold_mix(key + (uint64_t)square * 0x9E3779B97F4A7C15U);
        }
    }
    out->count = count;
    if (column < 2 || row < 2 || column + 2 >= blocks->columns || row + 2 >= blocks->rows)
        crop(out, lattice->area);
}

void wold_candidates_measure_slope(wold_candidates *c, const wold_height *height)
{
    double *moved = c->scratch[0], *y = c->scratch[1];
    for (size_t i = 0; i < c->count; i++)
        moved[i] = c->x[i] + SLOPE_RUN;
    wold_height_sample(height, &(wold_samples){c->count, moved, c->z}, y);
    for (size_t i = 0; i < c->count; i++) {
        c->slope[i] = (float)(y[i] - c->y[i]);
        moved[i] = c->z[i] + SLOPE_RUN;
    }
    wold_height_sample(height, &(wold_samples){c->count, c->x, moved}, y);
    for (size_t i = 0; i < c->count; i++)
        c->slope[i] = (float)(wold_hypot(c->slope[i], y[i] - c->y[i]) / SLOPE_RUN);
}
