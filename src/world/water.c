/* Springs and rivers are not implemented: the water level is all the water there is. */
#include "world/world.h"

wold_status wold_world_solve_water(wold_world *world, const json_t *springs, const json_t *rivers,
                                   wold_error *err)
{
    (void)world, (void)springs, (void)rivers, (void)err;
    return WOLD_OK;
}

void wold_world_free_water(wold_world *world)
{
    (void)world;
}

void wold_world_sample_water(const wold_world *world, const wold_samples *at, double *y)
{
    for (size_t i = 0; i < at->count; i++)
        y[i] = world->info.water_level;
}
