/* Roads are not implemented. */
#include "world/world.h"

wold_status wold_world_solve_roads(wold_world *world, const json_t *roads, bool check_only,
                                   wold_error *err)
{
    (void)world, (void)roads, (void)check_only, (void)err;
    return WOLD_OK;
}

void wold_road_destroy(wold_road *road)
{
    (void)road;
}
