/* A world's forest: its trees for a bake, and its outline for a map. */
#ifndef WOLD_WORLD_FOREST_H
#define WOLD_WORLD_FOREST_H

#include "vegetation/habitat.h"
#include "vegetation/lattice.h"
#include "vegetation/trees.h"
#include "world/world.h"

/* No trunk stands less than this far above water, in metres. */
#define WOLD_TREE_FREEBOARD 1.0

#define WOLD_MAX_PATCHES 100000

/* Reads the list of patches, which may be NULL, and adds a clearing round each prop. */
wold_status wold_world_read_patches(wold_world *world, const json_t *patches, wold_brushwork *out,
                                    wold_error *err);

/* Refuses a forest with too many candidates for its world. The world must have a forest. */
wold_status wold_world_check_forest_size(const wold_world *world, wold_error *err);

typedef struct wold_planting {
    const wold_world *world;
    const wold_forest_plan *plan;
    const wold_patch *field;
    const float *crown_widths;
    wold_lattice lattice;
    wold_trees *trees;
} wold_planting;

/* Sets trees to empty rows, to free with wold_trees_free. field is the world's ground with its
 * roads cut in. crown_widths gives each species' width over its height. All three are borrowed. */
wold_status wold_planting_start(const wold_world *world, const wold_patch *field,
                                const float *crown_widths, wold_trees *trees, wold_planting *out,
                                wold_error *err);
/* Rows are independent: any thread may plant any of them. */
wold_status wold_plant_row(const wold_planting *planting, size_t row, wold_error *err);
/* Some blocks of a row, in place of the trees that `out` holds. Its starts may be NULL. */
wold_status wold_plant_blocks(const wold_planting *planting, size_t row, size_t west, size_t east,
                              wold_tree_row *out, wold_error *err);

/* The closure, from 0 to 1, that a bake's trees would give on average at any number of samples,
 * whose ground has height y and this rise over run. It allows for water and roads, plants nothing
 * and never allocates. All 0 in a world without a forest. */
void wold_world_sample_woods(const wold_world *world, const wold_samples *at, const float *y,
                             const float *slope, float *closure);

#endif
