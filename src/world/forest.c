/* The forest is not implemented. */
#include <math.h>

#include "world/world.h"

wold_status wold_world_plan_forest(wold_world *world, const json_t *forest, wold_error *err)
{
    (void)forest, (void)err;
    world->tree_line = world->snow_line = INFINITY;
    return WOLD_OK;
}
