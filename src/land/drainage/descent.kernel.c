/* The steepest way down from each cell. */
#include "core/lanes.h"
#include "land/drainage/drainage.h"

void WOLD_KERNEL(wold_descent)(const float *heights, uint32_t columns, uint32_t first,
                               uint32_t count, float sea_level, uint32_t *receiver)
{
    const int32_t row = (int32_t)columns;
    const int32_t offsets[8] = {-row, -1, 1, row, -row - 1, -row + 1, row - 1, row + 1};
    for (uint32_t done = 0; done < count; done += WOLD_LANES) {
        /* The last vector overlaps the one before it. */
        const uint32_t cell = first + (done + WOLD_LANES > count ? count - WOLD_LANES : done);
        const vf32 here = v_load(heights + cell);
        const vi32 self = v_iota() + (int32_t)cell;
        vf32 steepest = v_splat(0);
        vi32 best = (vi32){0} - 1;
#pragma GCC unroll 8
        for (int k = 0; k < 8; k++) {
            const vf32 drop = here - v_load(heights + cell + offsets[k]);
            const vf32 slope = k < 4 ? drop : drop * 0.70710678F;
            const vi32 steeper = slope > steepest;
            steepest = v_max(slope, steepest);
            best = (steeper & (self + offsets[k])) | (~steeper & best);
        }
        const vi32 sea = here <= v_splat(sea_level);
        best = (sea & self) | (~sea & best);
        memcpy(receiver + cell, &best, sizeof best);
    }
}
