/* Patches: values on a grid, read between the samples as the baked ground's triangles are. */
#ifndef WOLD_PATCH_H
#define WOLD_PATCH_H

#include "base.h"

/* At least 2 by 2. It does not own its values. */
typedef struct wold_patch {
    wold_grid grid;
    const float *values;
} wold_patch;

/* The value at (x, z), clamped to the patch. Each cell splits along the diagonal from its
 * north-east corner (i + 1, j) to its south-west one (i, j + 1). */
static inline double wold_patch_at(const wold_patch *patch, double x, double z)
{
    const wold_grid *grid = &patch->grid;
    const double last_column = grid->columns - 1.0, last_row = grid->rows - 1.0;
    double u = (x - grid->origin_x) / grid->spacing - (double)grid->first_column;
    double v = (z - grid->origin_z) / grid->spacing - (double)grid->first_row;
    u = u > 0 ? (u < last_column ? u : last_column) : 0;
    v = v > 0 ? (v < last_row ? v : last_row) : 0;
    const int64_t i = u < last_column ? (int64_t)u : (int64_t)grid->columns - 2;
    const int64_t j = v < last_row ? (int64_t)v : (int64_t)grid->rows - 2;
    const float *north = patch->values + j * grid->columns + i, *south = north + grid->columns;
    u -= (double)i;
    v -= (double)j;
    if (u + v <= 1)
        return north[0] + u * ((double)north[1] - north[0]) + v * ((double)south[0] - north[0]);
    return south[1] + (1 - u) * ((double)south[0] - south[1]) +
           (1 - v) * ((double)north[1] - south[1]);
}

#endif
