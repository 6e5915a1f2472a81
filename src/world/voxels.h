/* A world's ground as a voxel terrain. */
#ifndef WOLD_WORLD_VOXELS_H
#define WOLD_WORLD_VOXELS_H

#include "voxel/terrain.h"
#include "world/world.h"

/* One column for each sample of the grid, which lies at its centre. The terrain reaches at least
 * `below` voxels under its lowest column. With under_roads, for ground that real roads are drawn
 * on, columns near one are kept below it. */
wold_status wold_world_voxels(wold_context *ctx, const wold_world *world, const wold_grid *grid,
                              int32_t below, bool under_roads, wold_voxel_blank *out,
                              wold_error *err);

#endif
