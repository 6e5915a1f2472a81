/* The two ways that a tile draws water. */
#ifndef WOLD_BAKE_WATER_SURFACE_H
#define WOLD_BAKE_WATER_SURFACE_H

#include "core/rect_index.h"
#include "mesh/water.h"
#include "water/water.h"

/* Near: one surface on the ground's own triangles, for a sheet with a stride of 1. Adds the sloping
 * and flowing water, and leaves the levels of the rest in the sheet. */
void wold_mesh_near_water(const wold_water *water, wold_sheet *sheet, wold_water_mesh *mesh);

/* Far: sets the levels of the sheet's blocks for the sea, and for lakes. */
void wold_level_far_water(const wold_water *water, wold_sheet *sheet);

/* Far: the rivers of an area, as ribbons good for detail of `step` metres, kept above the
 * ground if that is given. `rivers` indexes their bounds. Returns how far the ribbons stray. */
double wold_mesh_far_rivers(const wold_water *water, const wold_rect_index *rivers, wold_rect area,
                            double step, const wold_patch *ground, wold_water_mesh *mesh);

#endif
