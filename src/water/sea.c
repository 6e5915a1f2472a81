/* Elevation data gives the sea's surface, not its bed. Drawn as it is, ground and water would lie
 * in one plane. */
#include "core/error.h"
#include "core/maths.h"
#include "water/solver.h"

#define PROBES 65

double wold_sunk(double y, double level)
{
    /* Less than half of the metre that such data is rounded to. Ground keeps its order: what was
     * higher stays higher. */
    const double most = 0.45, above = y - level;
    return y - most * wold_max(0, above > 0 ? 1 - above / 0.5 : 1 + above / 0.9);
}

static void sink(const void *state, const wold_samples *at, double *y)
{
    const double level = ((const wold_water *)state)->level;
    for (size_t i = 0; i < at->count; i++)
        y[i] = wold_sunk(y[i], level);
}

static bool has_level_sea(const wold_water *water, const wold_height *source)
{
    const wold_grid grid = wold_world_grid(water->extent, PROBES);
    float y[PROBES * PROBES];
    wold_height_sample_grid(source, &grid, y);
    /* A slope that only passes through the level meets it in a line, not in a square. */
    for (int i = 0; i < PROBES * (PROBES - 1) - 1; i++) {
        const float corners[4] = {y[i], y[i + 1], y[i + PROBES], y[i + PROBES + 1]};
        int level = 0;
        while (level < 4 && fabs(corners[level] - water->level) < 0.01)
            level++;
        if (level == 4)
            return true;
    }
    return false;
}

wold_status wold_sink_sea(wold_water *water, const wold_height *source, wold_error *err)
{
    water->terrain = source;
    if (wold_height_describe(source)->data_spacing == 0 || !has_level_sea(water, source))
        return WOLD_OK;
    const wold_edit edit = {wold_rect_grown(wold_grid_rect(&water->grid), water->extent), 0, water,
                            sink};
    WOLD_TRY(wold_height_derive(water->ctx, source, &edit, 1, &water->with_sea_bed, err));
    water->terrain = water->with_sea_bed;
    return WOLD_OK;
}
