/* What tileset.json's extras say of a forest. Names are known to need no escaping. */
#include "bake/forest.h"
#include "bake/output.h"
#include "core/error.h"
#include "vegetation/art/textures.h"

static void add_file(wold_buffer *json, const char *key, const char *name, const char *part)
{
    wold_buffer_printf(json, ",\"%s\":\"%s\"", key, wold_forest_file_name(name, part).name);
}

static void add_cover(wold_buffer *json)
{
    wold_buffer_add_text(json, "{\"on\":[\"grass\",\"forest_floor\"],\"species\":[");
    for (size_t i = 0; i < WOLD_COVER_COUNT; i++) {
        const wold_cover *cover = &wold_covers[i];
        wold_buffer_printf(json, "%s{\"name\":\"%s\"", i ? "," : "", cover->name);
        add_file(json, "card", cover->name, "cover.png");
        wold_json_write_member(json, "density", cover->density, 7);
        wold_json_write_member(json, "height", cover->height, 7);
        wold_json_write_member(json, "cardWidth", cover->card_width, 7);
        wold_json_write_member(json, "patchiness", cover->patchiness, 7);
        wold_json_write_member(json, "patchMetres", cover->patch_metres, 7);
        wold_buffer_add_text(json, ",\"canopy\":");
        wold_json_write_numbers(json, cover->canopy, 2, 3);
        wold_buffer_add_text(json, "}");
    }
    wold_buffer_add_text(json, "]}");
}

static void add_vegetation(const wold_forest *forest, wold_buffer *json)
{
    wold_buffer_printf(json, "{\"trees\":\"trees.npz\",\"count\":%zu,\"species\":[",
                       forest->scene->tree_count);
    for (size_t i = 0; i < forest->species_count; i++) {
        const wold_baked_species *species = &forest->species[i];
        const char *name = species->plan->name;
        wold_buffer_printf(json, "%s{\"name\":\"%s\"", i ? "," : "", name);
        add_file(json, "mesh", name, "mesh.npz");
        add_file(json, "solidTexture", name, "bark.png");
        add_file(json, "foliageTexture", name, "foliage.png");
        add_file(json, "impostor", name, "impostor.png");
        wold_json_write_member(json, "cardWidth", species->art.width, 7);
        add_file(json, "crown", name, "crown.png");
        wold_json_write_member(json, "crownHeight", species->art.crown_height, 7);
        wold_buffer_add_text(json, "}");
    }
    wold_buffer_add_text(json, "],\"cover\":");
    add_cover(json);
    wold_buffer_add_text(json, "}");
}

wold_status wold_forest_describe(const wold_forest *forest, wold_output *output, wold_error *err)
{
    WOLD_TRY(wold_output_set_extra(output, "canopy", "{\"image\":\"canopy.png\"}", err));
    const bool in_tiles = forest->scene->forest_in_tiles;
    wold_buffer json = {forest->scene->ctx};
    if (in_tiles)
        add_cover(&json);
    else
        add_vegetation(forest, &json);
    return wold_output_take_extra(output, in_tiles ? "cover" : "vegetation", &json, err);
}
