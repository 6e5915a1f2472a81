/* The layer that draws the sea, lakes and rivers. */
#include "bake/scene.h"
#include "bake/water_surface.h"
#include "core/error.h"
#include "core/maths.h"

typedef struct water_layer {
    const wold_scene *scene;
    const wold_water *water;
    wold_arena arena;
    wold_rect_index rivers;
} water_layer;

static wold_status prepare(void *state, wold_output *output, wold_error *err)
{
    water_layer *layer = state;
    const wold_water_info *info = &layer->water->info;
    (void)output;
    wold_rect *bounds = WOLD_ARENA_NEW(&layer->arena, wold_rect, info->river_count);
    if (!bounds)
        return wold_no_memory(err);
    for (size_t i = 0; i < info->river_count; i++) {
        const wold_river *river = info->rivers[i];
        bounds[i] = wold_samples_rect(&(wold_samples){river->count, river->x, river->z});
    }
    return wold_rect_index_build(&layer->arena, bounds, info->river_count, &layer->rivers, err);
}

static bool has_sea(const wold_patch *ground, wold_rect area, double level)
{
    const float bed = (float)(level - WOLD_SHALLOWEST);
    uint32_t first[2], end[2];
    wold_cells_within(ground, area, first, end);
    int wet = 0;
    for (size_t row = first[1]; row <= end[1] && !wet; row++) {
        const float *y = ground->values + row * ground->grid.columns;
        for (size_t column = first[0]; column <= end[0]; column++)
            wet |= y[column] < bed;
    }
    return wet;
}

static bool has_inland_water(const wold_water *water, wold_rect area)
{
    return wold_rivers_near(water, area) || wold_lakes_near(water, area);
}

static void survey(void *state, const wold_place *place, wold_survey *survey)
{
    const water_layer *layer = state;
    const wold_scene *scene = layer->scene;
    const wold_water *water = layer->water;
    if (!scene->ground_in_tiles) {
        survey->occupied = has_inland_water(water, place->rect) ||
                           has_sea(&scene->field, place->rect, water->level);
        return;
    }
    /* A tile's own ground is not known yet. Along rivers it is refined until it can hold them,
     * unless the world is so large that they were solved more coarsely than that. */
    survey->occupied = true;
    survey->refine = place->width / (scene->resolution - 1) > WOLD_BED_COARSEST &&
                     water->grid.spacing <= WOLD_BED_COARSEST &&
                     wold_rivers_near(water, place->rect);
}

static void add_water(const water_layer *layer, wold_tile *tile, wold_water_mesh *mesh)
{
    const wold_water *water = layer->water;
    const wold_place *place = wold_tile_place(tile);
    const wold_patch *ground = wold_scene_ground(layer->scene, tile);
    const bool leaf = wold_tile_is_leaf(tile), on_field = !wold_tile_ground(tile);
    const bool inland = has_inland_water(water, place->rect);
    if (!inland && !has_sea(ground, place->rect, water->level))
        return;

    const double spacing = ground->grid.spacing;
    wold_sheet sheet = {ground, .stride = 1};
    if (on_field && !leaf)
        sheet.stride = (uint32_t)wold_clamp(ceil(place->width / spacing / WOLD_SHEET_SIDE - 1e-6),
                                            1, WOLD_MAX_STRIDE);
    /* Beds are twice their true width in the coarsest ground that holds them: ribbons look better
     * there, and a finer tile follows. */
    const bool near = sheet.stride == 1 && spacing <= WOLD_BED_COARSEST / (leaf ? 1 : 2);
    while (wold_sheet_next(&sheet, place->rect)) {
        if (near && inland)
            wold_mesh_near_water(water, &sheet, mesh);
        else
            wold_level_far_water(water, &sheet);
        wold_sheet_cover(&sheet, mesh);
    }
    /* A block reaches this much further past the shore than a cell does. */
    if (mesh->indices.count > 0)
        wold_tile_add_error(tile, (sheet.stride - 1) * spacing);
    if (!near) {
        const double step = sheet.stride * spacing / 4;
        const double error = wold_mesh_far_rivers(water, &layer->rivers, place->rect, step,
                                                  sheet.stride == 1 ? ground : NULL, mesh);
        wold_tile_add_error(tile, leaf ? 0 : error);
    }
}

static uint64_t fingerprint(void *state, const wold_tile *tile)
{
    return wold_scene_tile_print(((const water_layer *)state)->scene, tile);
}

static wold_status build(void *state, wold_tile *tile, wold_error *err)
{
    const water_layer *layer = state;
    wold_water_mesh mesh = {layer->scene->ctx, wold_tile_origin(tile)};
    add_water(layer, tile, &mesh);
    return wold_water_mesh_finish(&mesh, wold_tile_model(tile), err);
}

static void destroy(void *state)
{
    water_layer *layer = state;
    wold_arena_free(&layer->arena);
    wold_free(layer->scene->ctx, layer);
}

wold_status wold_water_layer(wold_scene *scene, wold_layer **out, wold_error *err)
{
    *out = NULL;
    water_layer *layer = WOLD_NEW(scene->ctx, water_layer, 1);
    if (!layer)
        return wold_no_memory(err);
    *layer = (water_layer){scene, scene->world->water, {scene->ctx}};
    wold_layer_desc desc;
    wold_layer_desc_init(&desc, sizeof desc);
    desc.name = "water";
    desc.state = layer;
    desc.prepare = prepare;
    desc.survey = survey;
    desc.fingerprint = fingerprint;
    desc.build = build;
    desc.destroy = destroy;
    return wold_layer_create(scene->ctx, &desc, out, err);
}
