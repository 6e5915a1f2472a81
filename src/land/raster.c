#include "land/raster.h"

#include "core/blocks.h"
#include "core/error.h"
#include "core/fingerprint.h"
#include "core/maths.h"

/* The four rows or columns about a place, and their weights. */
typedef struct taps {
    uint32_t index[4];
    float weight[4];
} taps;

static inline taps taps_at(const wold_raster *raster, double from_origin, uint32_t count)
{
    const double place = wold_clamp(from_origin / raster->grid.spacing, 0, count - 1);
    const uint32_t cell = (uint32_t)place, last = count - 1;
    const float t = (float)(place - cell), s = 1 - t;
    taps found = {
        {cell - (cell > 0), cell, cell + (cell < last), cell + 2 < last ? cell + 2 : last}};
    if (raster->through_values) {
        found.weight[0] = -0.5F * t * s * s;
        found.weight[2] = t * (0.5F + t * (2 - 1.5F * t));
        found.weight[3] = -0.5F * t * t * s;
    } else {
        found.weight[0] = s * s * s * (1.0F / 6);
        found.weight[2] = 2.0F / 3 - s * s * (1 - 0.5F * s);
        found.weight[3] = t * t * t * (1.0F / 6);
    }
    return found;
}

/* As offsets from the second value, whose own weight is the rest: level ground stays level. */
static inline float combine(const taps *t, float a, float b, float c, float d)
{
    return b + ((a - b) * t->weight[0] + (c - b) * t->weight[2] + (d - b) * t->weight[3]);
}

static inline float along_row(const wold_raster *raster, size_t row, const taps *t)
{
    const float *v = raster->values + row * raster->grid.columns;
    return combine(t, v[t->index[0]], v[t->index[1]], v[t->index[2]], v[t->index[3]]);
}

double wold_raster_at(const wold_raster *raster, double x, double z)
{
    const wold_grid *grid = &raster->grid;
    const taps across = taps_at(raster, x - grid->origin_x, grid->columns);
    const taps down = taps_at(raster, z - grid->origin_z, grid->rows);
    float rows[4];
    for (int k = 0; k < 4; k++)
        rows[k] = along_row(raster, down.index[k], &across);
    return combine(&down, rows[0], rows[1], rows[2], rows[3]);
}

/* Each of the raster's rows is interpolated once for a strip of columns, and kept while needed. */
static void sample_strip(const wold_raster *raster, const wold_samples *at, size_t first,
                         size_t count, float *values)
{
    const wold_grid *grid = &raster->grid;
    const size_t stride = at->grid->columns;
    taps across[WOLD_BLOCK_SIDE];
    for (size_t i = 0; i < count; i++)
        across[i] = taps_at(raster, at->x[first + i] - grid->origin_x, grid->columns);
    float kept[4][WOLD_BLOCK_SIDE];
    uint32_t kept_row[4] = {UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX};
    for (size_t j = 0; j < at->grid->rows; j++) {
        const taps down = taps_at(raster, at->z[j * stride] - grid->origin_z, grid->rows);
        const float *rows[4];
        for (int k = 0; k < 4; k++) {
            const uint32_t row = down.index[k], slot = row % 4;
            for (size_t i = 0; kept_row[slot] != row && i < count; i++)
                kept[slot][i] = along_row(raster, row, &across[i]);
            kept_row[slot] = row;
            rows[k] = kept[slot];
        }
        float *out = values + j * stride + first;
        for (size_t i = 0; i < count; i++)
            out[i] = combine(&down, rows[0][i], rows[1][i], rows[2][i], rows[3][i]);
    }
}

void wold_raster_sample(const wold_raster *raster, const wold_samples *at, float *values)
{
    if (!at->grid) {
        for (size_t i = 0; i < at->count; i++)
            values[i] = (float)wold_raster_at(raster, at->x[i], at->z[i]);
        return;
    }
    for (size_t first = 0; at->count && first < at->grid->columns; first += WOLD_BLOCK_SIDE) {
        const size_t left = at->grid->columns - first;
        sample_strip(raster, at, first, left < WOLD_BLOCK_SIDE ? left : WOLD_BLOCK_SIDE, values);
    }
}

wold_status wold_raster_own(wold_raster *raster, wold_arena *arena, wold_error *err)
{
    const size_t count = (size_t)raster->grid.columns * raster->grid.rows;
    raster->values = wold_arena_copy(arena, raster->values, count * sizeof *raster->values);
    return raster->values ? WOLD_OK : wold_no_memory(err);
}

uint64_t wold_print_raster(uint64_t print, const wold_raster *raster)
{
    return wold_print_bytes(print, raster->values,
                            sizeof *raster->values * raster->grid.columns * raster->grid.rows);
}

static void blur_row(const float *restrict row, size_t columns, float share, float *restrict out)
{
    for (size_t i = 1; i + 1 < columns; i++)
        out[i] = row[i] + ((row[i - 1] - row[i]) + (row[i + 1] - row[i])) * share;
}

/* Each cell trades this share of their difference with its neighbours, across and then down. */
static void blur_once(float *values, size_t columns, size_t rows, float share, float *scratch)
{
    blur_row(values, columns, share, scratch);
    blur_row(values + columns, columns, share, scratch + columns);
    for (size_t j = 1; j + 1 < rows; j++) {
        const float *above = scratch + (j - 1) % 3 * columns, *here = scratch + j % 3 * columns;
        float *below = scratch + (j + 1) % 3 * columns, *out = values + j * columns;
        blur_row(out + columns, columns, share, below);
        for (size_t i = 1; i + 1 < columns; i++)
            out[i] = here[i] + ((above[i] - here[i]) + (below[i] - here[i])) * share;
    }
}

void wold_blur(float *values, size_t columns, size_t rows, double variance, float *scratch)
{
    /* A pass of more than half a cell squared would turn the finest ripples over. */
    const size_t passes = (size_t)ceil(2 * variance);
    for (size_t pass = 0; pass < passes; pass++)
        blur_once(values, columns, rows, (float)(variance / (double)passes / 2), scratch);
}
