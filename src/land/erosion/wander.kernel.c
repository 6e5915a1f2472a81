#include "land/erosion/wander.h"

#include "core/lanes.h"

#define MOST_OF_DROP 0.8F

static inline vf32 lowest_of_three(const float *middle)
{
    return v_min(v_min(v_load(middle - 1), v_load(middle)), v_load(middle + 1));
}

void WOLD_KERNEL(wold_wander)(const float *heights, uint32_t columns, uint32_t rows, uint32_t seed,
                              float sea_level, float *roughened)
{
    const size_t last_row = (size_t)(rows - 1) * columns;
    memcpy(roughened, heights, columns * sizeof *heights);
    memcpy(roughened + last_row, heights + last_row, columns * sizeof *heights);
    for (size_t row = columns; row < last_row; row += columns) {
        const size_t end = row + columns - 1;
        roughened[row] = heights[row];
        roughened[end] = heights[end];
        for (size_t next = row + 1; next < end; next += WOLD_LANES) {
            /* The last vector overlaps the one before it. */
            const size_t cell = next + WOLD_LANES > end ? end - WOLD_LANES : next;
            const float *here = heights + cell;
            const vf32 lowest =
                v_min(v_min(lowest_of_three(here - columns), lowest_of_three(here + columns)),
                      lowest_of_three(here));
            const vf32 drop = v_max(v_load(here) - v_max(lowest, v_splat(sea_level)), v_splat(0));
            vu32 hash = ((vu32)v_iota() + (uint32_t)cell) * 0x9E3779B1U + seed;
            hash = (hash ^ hash >> 15) * 0x7FEB352DU;
            hash = (hash ^ hash >> 15) * 0x846CA68BU;
            const vf32 share = v_to_float((vi32)(hash >> 8)) * (MOST_OF_DROP * 0x1p-24F);
            v_store(roughened + cell, v_load(here) - drop * share);
        }
    }
}
