/* All of the water as GeoJSON. */
#include "core/error.h"
#include "core/files.h"
#include "core/maths.h"
#include "format/geojson.h"
#include "water/shores.h"
#include "water/solver.h"

typedef struct writer {
    const wold_water *water;
    const wold_geo *origin;
    wold_buffer text;
    size_t features;
    wold_arena scratch;
    float *heights;
    WOLD_VEC(wold_lake) seas;
} writer;

static void open_feature(writer *w, const char *kind, size_t index)
{
    wold_buffer_printf(&w->text,
                       "%s\n{\"type\":\"Feature\",\"properties\":{\"kind\":\"%s\",\"index\":%zu",
                       w->features++ ? "," : "", kind, index);
}

static void add_property(writer *w, const char *name, double value, int decimals)
{
    wold_buffer_printf(&w->text, ",\"%s\":", name);
    wold_buffer_add_fixed(&w->text, value, decimals);
}

static void add_river(writer *w, const wold_river *river, size_t index)
{
    static const char *const mouths[] = {"river", "lake", "sea", "edge"};
    const size_t last = river->count - 1;
    open_feature(w, "river", index);
    add_property(w, "discharge", river->discharge[last], 6);
    add_property(w, "width", river->width[last], 2);
    add_property(w, "depth", river->depth[last], 2);
    wold_buffer_printf(&w->text, ",\"mouth\":\"%s\"", mouths[river->mouth]);
    if (river->mouth == WOLD_MOUTH_RIVER || river->mouth == WOLD_MOUTH_LAKE)
        wold_buffer_printf(&w->text, ",\"into\":%zu", river->into);
    wold_buffer_add_text(&w->text, "},\"geometry\":{\"type\":\"LineString\",\"coordinates\":");
    wold_geojson_line(&w->text, w->origin, river->x, river->y, river->z, river->count, 0);
    wold_buffer_add_text(&w->text, "}}");
}

static void add_lake(writer *w, const wold_lake *lake, size_t index, bool waterline)
{
    open_feature(w, "lake", index);
    add_property(w, "level", lake->level, 3);
    add_property(w, "area", lake->area, 0);
    add_property(w, "depth", lake->depth, 2);
    wold_buffer_printf(&w->text,
                       ",\"waterline\":%s},\"geometry\":{\"type\":\"Polygon\",\"coordinates\":[",
                       waterline ? "true" : "false");
    for (size_t i = 0; i < lake->shore_count; i++) {
        const wold_shore *shore = &lake->shores[i];
        wold_buffer_add_text(&w->text, i ? "," : "");
        wold_geojson_line(&w->text, w->origin, shore->x, NULL, shore->z, shore->count, lake->level);
    }
    wold_buffer_add_text(&w->text, "]}}");
}

static bool is_sea(const void *user, uint32_t from, uint32_t cell)
{
    const writer *w = user;
    (void)from;
    return w->heights[cell] < w->water->level;
}

/* The bodies of water at the water level are found only now, as nothing else needs their shapes. */
static wold_status find_seas(writer *w, wold_error *err)
{
    const wold_grid *grid = &w->water->grid;
    const uint32_t cells = grid->columns * grid->rows;
    WOLD_TRY(wold_water_heights(w->water, &w->scratch, &w->heights, err));
    uint32_t *labels = WOLD_ARENA_NEW(&w->scratch, uint32_t, cells);
    uint32_t *members = wold_arena_alloc(&w->scratch, cells, sizeof *members);
    if (w->scratch.failed)
        return wold_no_memory(err);
    for (uint32_t cell = 0; cell < cells; cell++) {
        if (labels[cell] || !is_sea(w, cell, cell))
            continue;
        WOLD_PUSH(w->water->ctx, &w->seas, (wold_lake){w->water->level});
        if (w->seas.failed)
            return wold_no_memory(err);
        wold_gather(grid, cell, is_sea, w, (uint32_t)w->seas.count, labels, members);
    }
    return wold_trace_shores(&(wold_patch){*grid, w->heights}, labels, w->seas.items, w->seas.count,
                             &w->scratch, err);
}

static wold_status save(writer *w, const char *path, wold_error *err)
{
    const wold_water_info *info = &w->water->info;
    WOLD_TRY(find_seas(w, err));
    wold_buffer_add_text(&w->text, "{\"type\":\"FeatureCollection\",\"features\":[");
    for (size_t i = 0; i < info->river_count; i++)
        add_river(w, info->rivers[i], i);
    for (size_t i = 0; i < info->lake_count; i++)
        add_lake(w, info->lakes[i], i, false);
    for (size_t i = 0; i < w->seas.count; i++)
        add_lake(w, &w->seas.items[i], info->lake_count + i, true);
    wold_buffer_add_text(&w->text, "\n]}\n");
    WOLD_TRY(wold_buffer_status(&w->text, err));
    return wold_file_save(path, w->text.bytes, w->text.size, err);
}

wold_status wold_water_save_geojson(const wold_water *water, const char *path, size_t *lake_count,
                                    wold_error *err)
{
    const wold_height_info *ground = wold_height_describe(water->terrain);
    writer w = {water, ground->real ? &ground->origin : NULL, {water->ctx}, 0, {water->ctx}};
    const wold_status status = save(&w, path, err);
    if (lake_count)
        *lake_count = water->info.lake_count + w.seas.count;
    WOLD_VEC_FREE(water->ctx, &w.seas);
    wold_arena_free(&w.scratch);
    wold_buffer_free(&w.text);
    return status;
}
