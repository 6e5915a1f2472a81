/* What the parts of the forest's layer share during one bake. */
#ifndef WOLD_BAKE_FOREST_H
#define WOLD_BAKE_FOREST_H

#include <stdatomic.h>

#include "bake/scene.h"
#include "core/random.h"
#include "core/threads.h"
#include "vegetation/art/tree_art.h"
#include "world/forest.h"

/* Cards are made in this many sizes, each for tiles twice as wide as the last. */
#define WOLD_CARD_SIZES 7

/* Tiles with cards of this size and larger draw from the sparse trees. */
#define WOLD_SPARSE_SIZE 2

typedef struct wold_baked_species {
    const wold_species *plan;
    uint64_t print;
    bool files_kept; /* from the earlier bake; for a table, art then has only its two figures */
    wold_tree_art art;
    /* For a forest in tiles: */
    wold_tree_art light; /* empty for a user's own model */
    wold_model *model, *cards[WOLD_CARD_SIZES];
} wold_baked_species;

/* What is known of a row of blocks, planted or not. */
typedef struct wold_forest_row {
    uint64_t print;
    uint32_t *counts; /* of each block's trees */
    atomic_bool planted;
    wold_lock *lock; /* held while planting */
} wold_forest_row;

typedef struct wold_forest {
    wold_scene *scene;
    wold_baked_species species[WOLD_MAX_SPECIES];
    size_t species_count;
    float crown_widths[WOLD_MAX_SPECIES];
    wold_planting planting;
    wold_forest_row *rows;
    wold_trees trees; /* read an area only after wold_forest_plant */
    wold_trees
        sparse; /* for a forest in tiles: all those that stand for others at WOLD_SPARSE_SIZE */
    float *closure, *light;
} wold_forest;

/* One tree in 4 to the power of size, from 1, and always among those of the size below. */
static inline bool wold_tree_stands_for_others(const wold_tree *tree, int size)
{
    const uint64_t lot = wold_hash_cell(0, (int64_t)(tree->x / WOLD_TREE_PLAN_STEP),
                                        (int64_t)(tree->z / WOLD_TREE_PLAN_STEP));
    return lot >> (64 - 2 * size) == 0;
}

/* forest_rows.c */
/* Sets rows, sparse and the scene's canopy, planting only what the earlier bake cannot tell. */
wold_status wold_forest_survey_rows(wold_forest *forest, wold_output *output, wold_error *err);
/* These plant what is not yet planted, from any thread. */
wold_status wold_forest_plant(wold_forest *forest, wold_rect area, wold_error *err);
wold_status wold_forest_plant_row(wold_forest *forest, size_t row, wold_error *err);
/* About how many trees an area has; 0 only if it has none. */
double wold_forest_estimate(const wold_forest *forest, wold_rect area);
void wold_forest_free_rows(wold_forest *forest);

/* trees/NAME-PART, where part is such as "bark.png". */
typedef struct wold_forest_file {
    char name[96];
} wold_forest_file;

wold_forest_file wold_forest_file_name(const char *name, const char *part);

/* forest_files.c */
bool wold_forest_reuse_species(const wold_scene *scene, const wold_baked_species *species,
                               wold_output *output);
/* Writes the species' files, the ground cover's and the canopy's; and the table too, if asked. */
wold_status wold_forest_write_files(wold_forest *forest, bool table, wold_output *output,
                                    wold_error *err);

/* forest_table.c */
/* Sets the scene's tree_count. */
wold_status wold_forest_write_table(wold_forest *forest, wold_output *output, wold_error *err);
wold_status wold_forest_write_mesh(wold_context *ctx, const wold_baked_species *species,
                                   wold_output *output, wold_error *err);

/* forest_extras.c */
wold_status wold_forest_describe(const wold_forest *forest, wold_output *output, wold_error *err);

/* forest_models.c */
wold_status wold_forest_make_models(wold_context *ctx, wold_baked_species *species,
                                    wold_error *err);
/* The one texture of a species' cards, in its art's arena. */
wold_status wold_forest_card_texture(wold_tree_art *art, wold_canvas *out, wold_error *err);

/* forest_tiles.c: the layer's callbacks, given a wold_forest. */
void wold_forest_survey(void *state, const wold_place *place, wold_survey *survey);
wold_status wold_forest_build(void *state, wold_tile *tile, wold_error *err);

#endif
