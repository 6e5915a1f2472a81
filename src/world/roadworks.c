/* Earthworks are not implemented. */
#include <math.h>

#include "world/world.h"

wold_status wold_world_build_roadworks(wold_world *world, wold_error *err)
{
    (void)world, (void)err;
    return WOLD_OK;
}

void wold_world_free_roadworks(wold_world *world)
{
    (void)world;
}

bool wold_world_road_distance(const wold_world *world, const wold_samples *at, double reach,
                              float *to_edge, float *to_clearing)
{
    (void)world, (void)at, (void)reach, (void)to_edge, (void)to_clearing;
    return false;
}

double wold_world_road_spacing(const wold_world *world, wold_rect area)
{
    (void)world, (void)area;
    return INFINITY;
}

bool wold_world_has_mouth(const wold_world *world, wold_rect area, double spacing)
{
    (void)world, (void)area, (void)spacing;
    return false;
}

bool wold_world_mouth_opens(const wold_world *world, const double corners[9], double spacing)
{
    (void)world, (void)corners, (void)spacing;
    return false;
}
