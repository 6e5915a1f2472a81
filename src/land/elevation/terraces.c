/* A terrace is a run of equal values with a step down on one side and a step up on the other. The
 * true ground crosses each step half way up, so a sample's distances to the two say how high it
 * stands between them. Lakes and summits have only one kind of step, and stay level. */
#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/maths.h"
#include "core/memory.h"
#include "land/elevation/cells.h"

#define FAR 255
#define MAX_SHIFT 0.45F /* of a step */

/* The step between stored values; 0 unless all are whole. An 8-bit image that was saved with 16
 * bits, or a Terrarium tile of whole metres, has longer steps than 1. */
static float find_step(const wold_cells *cells)
{
    bool by_256 = true, by_257 = true;
    for (size_t i = 0; i < wold_cells_count(cells); i++) {
        const float value = cells->values[i];
        if (isnan(value))
            continue;
        if (!(fabsf(value) <= 0x1p24F) || (float)(int32_t)value != value)
            return 0;
        by_256 = by_256 && (int32_t)value % 256 == 0;
        by_257 = by_257 && (int32_t)value % 257 == 0;
    }
    return by_256 ? 256.0F : by_257 ? 257.0F : 1.0F;
}

/* Samples from each one to the edge of its terrace, where the next value is `step` away. */
typedef struct distances {
    uint8_t *to_edge;
    float step;
} distances;

static inline uint8_t nearer(uint8_t own, uint8_t neighbours, float rise, float step)
{
    const uint8_t onward = (uint8_t)(neighbours + (neighbours < FAR));
    const uint8_t through = rise == step ? 0 : rise == 0 ? onward : FAR;
    return through < own ? through : own;
}

/* Passes distances to `count` samples from those `offset` away, in the order that carries them on.
 */
static inline void spread(const float *values, distances d, size_t first, size_t count,
                          ptrdiff_t offset)
{
    for (size_t n = 0; n < count; n++) {
        const ptrdiff_t i = (ptrdiff_t)(offset == 1 ? first + count - 1 - n : first + n);
        d.to_edge[i] =
            nearer(d.to_edge[i], d.to_edge[i + offset], values[i + offset] - values[i], d.step);
    }
}

static void measure(const wold_cells *cells, distances d)
{
    const size_t columns = cells->columns;
    memset(d.to_edge, FAR, wold_cells_count(cells));
    for (size_t row = 0; row < cells->rows; row++) {
        if (row > 0)
            spread(cells->values, d, row * columns, columns, -(ptrdiff_t)columns);
        spread(cells->values, d, row * columns + 1, columns - 1, -1);
    }
    for (size_t row = cells->rows; row-- > 0;) {
        if (row + 1 < cells->rows)
            spread(cells->values, d, row * columns, columns, (ptrdiff_t)columns);
        spread(cells->values, d, row * columns, columns - 1, 1);
    }
}

wold_status wold_cells_smooth_terraces(wold_context *ctx, const wold_cells *cells, float sea,
                                       wold_error *err)
{
    const float step = find_step(cells);
    if (step == 0)
        return WOLD_OK;
    const size_t count = wold_cells_count(cells);
    uint8_t *to_lower = wold_alloc(ctx, count, 2);
    if (!to_lower)
        return wold_no_memory(err);
    uint8_t *to_higher = to_lower + count;
    measure(cells, (distances){to_lower, -step});
    measure(cells, (distances){to_higher, step});
    for (size_t i = 0; i < count; i++) {
        const float down = to_lower[i], up = to_higher[i], value = cells->values[i];
        const float share = (down + 0.5F) / (down + up + 1) - 0.5F;
        const float shift = share > MAX_SHIFT ? MAX_SHIFT : share < -MAX_SHIFT ? -MAX_SHIFT : share;
        const bool stays = (down == FAR) | (up == FAR) | (value == sea);
        cells->values[i] = stays ? value : value + shift * step;
    }
    wold_free(ctx, to_lower);
    return WOLD_OK;
}
