/* The world's picture: a small map, for a game's menu. */
#include "bake/scene.h"
#include "core/error.h"
#include "world/map/chart.h"

#define PICTURE_FILE "map.png"
#define PICTURE_SIDE 384

static wold_status write_picture(void *state, wold_output *output, wold_error *err)
{
    const wold_scene *scene = state;
    const wold_map_desc desc = {.struct_size = sizeof desc,
                                .world = scene->world,
                                .columns = PICTURE_SIDE,
                                .rows = PICTURE_SIDE,
                                .hidden = WOLD_MAP_LABELS | WOLD_MAP_LEGEND};
    const wold_chart_baked baked = {scene->field, scene->closure};
    wold_buffer png = {scene->ctx};
    wold_status status = wold_chart_draw_png(scene->ctx, &desc, &baked, &png, err);
    if (status == WOLD_OK)
        status = wold_output_write(output, PICTURE_FILE, png.bytes, png.size, err);
    wold_buffer_free(&png);
    WOLD_TRY(status);
    return wold_output_set_fact(output, "picture", "\"" PICTURE_FILE "\"", err);
}

wold_status wold_picture_layer(wold_scene *scene, wold_layer **out, wold_error *err)
{
    wold_layer_desc desc;
    wold_layer_desc_init(&desc, sizeof desc);
    desc.name = "picture";
    desc.state = scene;
    desc.write_files = write_picture;
    return wold_layer_create(scene->ctx, &desc, out, err);
}
