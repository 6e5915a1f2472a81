/* What a re-bake needs to know of a world's water. */
#ifndef WOLD_WORLD_WATER_H
#define WOLD_WORLD_WATER_H

#include <wold/world.h>

/* Stands for all that the beds, wold_world_sample_water and the water layer use in an area, apart
 * from the heights of the source and of the ground that is drawn. It takes constant time. */
uint64_t wold_world_water_fingerprint(const wold_world *world, wold_rect area, double spacing);

#endif
