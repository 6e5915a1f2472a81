/* What the parts of the forest's layer share during one bake. */
#ifndef WOLD_BAKE_FOREST_H
#define WOLD_BAKE_FOREST_H

#include "bake/scene.h"
#include "vegetation/art/tree_art.h"
#include "world/forest.h"

/* Cards are made in this many sizes, each for tiles twice as wide as the last. */
#define WOLD_CARD_SIZES 7

typedef struct wold_baked_species {
    const wold_species *plan;
    wold_tree_art art;
    /* For a forest in tiles: */
    wold_tree_art light; /* empty for a user's own model */
    wold_model *model, *cards[WOLD_CARD_SIZES];
} wold_baked_species;

typedef struct wold_forest {
    wold_scene *scene;
    wold_baked_species species[WOLD_MAX_SPECIES];
    size_t species_count;
    wold_trees trees;
    float *closure, *light;
} wold_forest;

/* trees/NAME-PART, where part is such as "bark.png". */
typedef struct wold_forest_file {
    char name[96];
} wold_forest_file;

wold_forest_file wold_forest_file_name(const char *name, const char *part);

/* forest_files.c */
/* Writes the species' files, the ground cover's and the canopy's; and the table too, if asked. */
wold_status wold_forest_write_files(wold_forest *forest, bool table, wold_output *output,
                                    wold_error *err);

/* forest_table.c */
wold_status wold_forest_write_table(const wold_forest *forest, wold_output *output,
                                    wold_error *err);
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
