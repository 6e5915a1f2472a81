/* The forest as a layer of a bake. */
#include "bake/forest.h"
#include "core/error.h"
#include "core/jobs.h"

#define CANOPY_SPACING 4.0 /* metres, in worlds small enough */
#define CANOPY_MAX_CELLS 2048

static wold_status make_species(void *work, size_t index, wold_error *err)
{
    wold_forest *forest = work;
    wold_baked_species *species = &forest->species[index];
    WOLD_TRY(wold_tree_art_make(species->plan, &species->art, err));
    return forest->scene->forest_in_tiles
               ? wold_forest_make_models(forest->scene->ctx, species, err)
               : WOLD_OK;
}

static wold_status cast_shade(wold_forest *forest, wold_error *err)
{
    wold_scene *scene = forest->scene;
    const double extent = scene->world->info.extent;
    const uint32_t side =
        1 + (uint32_t)wold_clamp(round(extent / CANOPY_SPACING), 1, CANOPY_MAX_CELLS);
    const wold_grid grid = wold_world_grid(extent, side);
    forest->closure = wold_alloc(scene->ctx, (size_t)side * side, sizeof(float));
    forest->light = wold_alloc(scene->ctx, (size_t)side * side, sizeof(float));
    if (!forest->closure || !forest->light)
        return wold_no_memory(err);
    WOLD_TRY(
        wold_trees_shade(scene->ctx, &forest->trees, &grid, forest->closure, forest->light, err));
    scene->closure = (wold_patch){grid, forest->closure};
    scene->light = (wold_patch){grid, forest->light};
    return WOLD_OK;
}

static wold_status prepare(void *state, wold_output *output, wold_error *err)
{
    (void)output;
    wold_forest *forest = state;
    wold_scene *scene = forest->scene;
    WOLD_TRY(wold_parallel_for(scene->ctx, forest->species_count, make_species, forest, err));
    float crown_widths[WOLD_MAX_SPECIES];
    for (size_t i = 0; i < forest->species_count; i++)
        crown_widths[i] = forest->species[i].art.width;
    WOLD_TRY(wold_world_plant(scene->world, &scene->field, crown_widths, &forest->trees, err));
    scene->tree_count = wold_trees_count(&forest->trees);
    return cast_shade(forest, err);
}

/* Tiles seat the trees on their own ground, and the table must wait for that. */
static bool table_waits(const wold_scene *scene)
{
    return !scene->forest_in_tiles && scene->ground_in_tiles;
}

static wold_status write_files(void *state, wold_output *output, wold_error *err)
{
    wold_forest *forest = state;
    const bool table = !forest->scene->forest_in_tiles && !table_waits(forest->scene);
    return wold_forest_write_files(forest, table, output, err);
}

static wold_status finish(void *state, wold_output *output, wold_error *err)
{
    const wold_forest *forest = state;
    wold_scene *scene = forest->scene;
    if (scene->ground_in_tiles)
        scene->tree_count = wold_trees_count(&forest->trees);
    if (table_waits(scene))
        WOLD_TRY(wold_forest_write_table(forest, output, err));
    return wold_forest_describe(forest, output, err);
}

static void destroy(void *state)
{
    wold_forest *forest = state;
    wold_context *ctx = forest->scene->ctx;
    for (size_t i = 0; i < forest->species_count; i++) {
        wold_baked_species *species = &forest->species[i];
        wold_tree_art_free(&species->art);
        wold_tree_art_free(&species->light);
        wold_model_destroy(species->model);
        for (int size = 0; size < WOLD_CARD_SIZES; size++)
            wold_model_destroy(species->cards[size]);
    }
    wold_trees_free(ctx, &forest->trees);
    wold_free(ctx, forest->closure);
    wold_free(ctx, forest->light);
    wold_free(ctx, forest);
}

wold_status wold_forest_layer(wold_scene *scene, wold_layer **out, wold_error *err)
{
    *out = NULL;
    const wold_forest_plan *plan = scene->world->forest;
    if (!plan)
        return WOLD_OK;
    WOLD_TRY(wold_world_check_forest_size(scene->world, err));
    wold_forest *forest = WOLD_NEW(scene->ctx, wold_forest, 1);
    if (!forest)
        return wold_no_memory(err);
    forest->scene = scene;
    forest->species_count = plan->species_count;
    for (size_t i = 0; i < plan->species_count; i++)
        forest->species[i] = (wold_baked_species){
            .plan = &plan->species[i], .art.arena.ctx = scene->ctx, .light.arena.ctx = scene->ctx};
    wold_layer_desc desc;
    wold_layer_desc_init(&desc, sizeof desc);
    desc.name = "forest";
    desc.state = forest;
    desc.prepare = prepare;
    if (scene->forest_in_tiles || scene->ground_in_tiles) {
        desc.survey = wold_forest_survey;
        desc.build = wold_forest_build;
    }
    desc.write_files = write_files;
    desc.finish = finish;
    desc.destroy = destroy;
    return wold_layer_create(scene->ctx, &desc, out, err);
}
