#include "bake/field.h"

#include <string.h>

#include "bake/output.h"
#include "bake/splat.h"
#include "core/error.h"
#include "core/jobs.h"
#include "core/maths.h"
#include "mesh/ground.h"

#define USUAL_SPACING 4.0

enum {
    CELL_MULTIPLE = 64, /* so that a viewer can cut the field into equal chunks */
    USUAL_CELLS = 1024,
    MAX_CELLS = 4096,
    BAND_ROWS = WOLD_BLOCK_SIDE
};

typedef struct field {
    wold_arena arena;
    const wold_scene *scene;
    wold_grid grid;
    float *heights;
    uint16_t *levels; /* y = base + relief * level / 65535 */
    double base, relief;
    float (*band_ranges)[2];
} field;

/* 4 m apart. A small world gets finer samples, up to the usual count, where its roads or its
 * elevation data have a use for them. */
static uint32_t field_side(const wold_world *world)
{
    const double extent = world->info.extent,
                 data = wold_height_describe(world->source)->data_spacing;
    double wanted = wold_world_road_spacing(
        world, (wold_rect){-extent / 2, -extent / 2, extent / 2, extent / 2});
    wanted = wold_max(1, data > 0 ? wold_min(wanted, data) : wanted);
    const double cells = wold_max(extent / USUAL_SPACING, wold_min(extent / wanted, USUAL_CELLS));
    return (uint32_t)wold_min(ceil(cells / CELL_MULTIPLE) * CELL_MULTIPLE, MAX_CELLS) + 1;
}

static size_t band_count(const wold_grid *grid)
{
    return (grid->rows + BAND_ROWS - 1) / BAND_ROWS;
}

static wold_grid band_of(const wold_grid *grid, size_t index)
{
    wold_grid band = *grid;
    band.first_row = (int64_t)index * BAND_ROWS;
    band.rows =
        grid->rows - band.first_row < BAND_ROWS ? grid->rows - (uint32_t)band.first_row : BAND_ROWS;
    return band;
}

static wold_status sample_band(void *work, size_t index, wold_error *err)
{
    const field *f = work;
    const wold_grid band = band_of(&f->grid, index);
    float *heights = f->heights + band.first_row * band.columns;
    wold_height_sample_grid(f->scene->world->info.ground, &band, heights);
    float low = heights[0], high = heights[0];
    bool sound = true;
    for (size_t i = 0; i < (size_t)band.columns * band.rows; i++) {
        low = heights[i] < low ? heights[i] : low;
        high = heights[i] > high ? heights[i] : high;
        sound &= fabsf(heights[i]) < 1e7F;
    }
    f->band_ranges[index][0] = low;
    f->band_ranges[index][1] = high;
    return sound ? WOLD_OK
                 : wold_fail(err, WOLD_INVALID,
                             "the ground has a height that is not a number, or is over 10,000 km; "
                             "check the source's relief and edits");
}

/* The heights become what a reader of the image will get, so that trees stand exactly on them. */
static wold_status round_band(void *work, size_t index, wold_error *err)
{
    (void)err;
    const field *f = work;
    const wold_grid band = band_of(&f->grid, index);
    const size_t first = (size_t)band.first_row * band.columns,
                 end = first + (size_t)band.columns * band.rows;
    const double base = f->base, per_metre = 65535 / f->relief, step = f->relief / 65535;
    for (size_t i = first; i < end; i++) {
        const int32_t level = (int32_t)((f->heights[i] - base) * per_metre + 0.5);
        f->levels[i] = (uint16_t)level;
        f->heights[i] = (float)(base + level * step);
    }
    return WOLD_OK;
}

static wold_status sample(field *f, wold_error *err)
{
    const size_t count = (size_t)f->grid.columns * f->grid.rows, bands = band_count(&f->grid);
    f->heights = wold_arena_alloc(&f->arena, count, sizeof *f->heights);
    f->levels = wold_arena_alloc(&f->arena, count, sizeof *f->levels);
    f->band_ranges = wold_arena_alloc(&f->arena, bands, sizeof *f->band_ranges);
    if (f->arena.failed)
        return wold_no_memory(err);
    WOLD_TRY(wold_parallel_for(f->arena.ctx, bands, sample_band, f, err));
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < bands; i++) {
        low = wold_min(low, f->band_ranges[i][0]);
        high = wold_max(high, f->band_ranges[i][1]);
    }
    /* Sixteenths are exact both in floats and in the JSON. */
    f->base = floor(low * 16) / 16;
    f->relief = wold_max(ceil(high * 16) / 16 - f->base, 1);
    return wold_parallel_for(f->arena.ctx, bands, round_band, f, err);
}

typedef struct control_map {
    const field *field;
    wold_grid grid;
    uint8_t *pixels;
} control_map;

/* The field's slope under a block of the control map, which is never the coarser of the two. */
static void block_slopes(const wold_patch *heights, const wold_grid *block, float *slopes)
{
    const wold_grid *grid = &heights->grid;
    const wold_rect rect = wold_grid_rect(block);
    const int64_t last = grid->columns - 1;
    wold_grid window = *grid;
    window.first_column =
        (int64_t)wold_clamp((rect.min_x - grid->origin_x) / grid->spacing, 0, (double)last - 1);
    window.first_row =
        (int64_t)wold_clamp((rect.min_z - grid->origin_z) / grid->spacing, 0, (double)last - 1);
    window.columns =
        (uint32_t)(wold_min((rect.max_x - grid->origin_x) / grid->spacing + 1, (double)last) -
                   (double)window.first_column) +
        1;
    window.rows =
        (uint32_t)(wold_min((rect.max_z - grid->origin_z) / grid->spacing + 1, (double)last) -
                   (double)window.first_row) +
        1;

    float values[(WOLD_BLOCK_SIDE + 4) * (WOLD_BLOCK_SIDE + 4)];
    const float per_run = (float)(0.5 / grid->spacing);
    for (int64_t j = 0; j < window.rows; j++) {
        /* On the rim, the slope is that of the samples next to it. */
        const int64_t row = window.first_row + j;
        const float *middle = heights->values + (row + (row == 0) - (row == last)) * grid->columns;
        const float *north = middle - grid->columns, *south = middle + grid->columns;
        float *out = values + j * window.columns;
        const int64_t start = window.first_column == 0,
                      end = window.columns - (window.first_column + window.columns > last);
        for (int64_t i = start, at = window.first_column + start; i < end; i++, at++) {
            const float rise_x = middle[at + 1] - middle[at - 1], rise_z = south[at] - north[at];
            out[i] = sqrtf(rise_x * rise_x + rise_z * rise_z) * per_run;
        }
        out[0] = out[start];
        out[window.columns - 1] = out[end - 1];
    }
    wold_patch_resample(&(wold_patch){window, values}, block, slopes);
}

static wold_status splat_band(void *work, size_t index, wold_error *err)
{
    (void)err;
    const control_map *map = work;
    const wold_scene *scene = map->field->scene;
    const wold_grid band = band_of(&map->grid, index);
    wold_block block;
    float y[WOLD_BLOCK_SIZE], slope[WOLD_BLOCK_SIZE];
    uint8_t weights[4 * WOLD_BLOCK_SIZE];
    for (size_t b = 0; b < wold_block_count(&band); b++) {
        wold_block_load(&block, &band, b);
        wold_patch_resample(&scene->field, &block.grid, y);
        block_slopes(&scene->field, &block.grid, slope);
        wold_splat_block(scene, &block.at, y, slope, weights);
        const size_t row_size = 4 * (size_t)block.grid.columns;
        for (size_t j = 0; j < block.grid.rows; j++)
            memcpy(map->pixels + 4 * (((size_t)band.first_row + j) * band.columns + block.column),
                   weights + j * row_size, row_size);
    }
    return WOLD_OK;
}

static wold_status write_control(const field *f, wold_output *output, wold_error *err)
{
    wold_context *ctx = f->arena.ctx;
    const uint32_t doubled = 2 * (f->grid.columns - 1),
                   side = doubled < MAX_CELLS ? doubled : MAX_CELLS;
    control_map map = {f, wold_world_grid(f->scene->world->info.extent, side),
                       wold_alloc(ctx, (size_t)side * side, 4)};
    if (!map.pixels)
        return wold_no_memory(err);
    wold_status status = wold_parallel_for(ctx, band_count(&map.grid), splat_band, &map, err);
    if (status == WOLD_OK)
        status = wold_output_png(output, WOLD_CONTROL_FILE,
                                 &(wold_image){side, side, 4, 8, map.pixels}, err);
    wold_free(ctx, map.pixels);
    return status;
}

typedef struct images {
    const field *field;
    wold_output *output;
} images;

static wold_status write_image(void *work, size_t index, wold_error *err)
{
    const images *both = work;
    const field *f = both->field;
    if (index == 0)
        return write_control(f, both->output, err);
    return wold_output_png(both->output, WOLD_HEIGHT_FILE,
                           &(wold_image){f->grid.columns, f->grid.rows, 1, 16, f->levels}, err);
}

static wold_status write_files(void *state, wold_output *output, wold_error *err)
{
    images both = {state, output};
    return wold_parallel_for(both.field->arena.ctx, 2, write_image, &both, err);
}

static wold_status finish(void *state, wold_output *output, wold_error *err)
{
    const field *f = state;
    const wold_world *world = f->scene->world;
    wold_buffer json = {f->arena.ctx};
    wold_buffer_printf(&json,
                       "{\"height\":\"%s\",\"control\":\"%s\",\"layers\":%s,\"drawn\":\"%s\"",
                       WOLD_HEIGHT_FILE, WOLD_CONTROL_FILE, WOLD_SPLAT_LAYERS,
                       f->scene->ground_in_tiles ? "tiles" : "field");
    wold_json_write_member(&json, "extent", world->info.extent, 6);
    wold_json_write_member(&json, "resolution", f->grid.columns, 6);
    wold_json_write_member(&json, "base", f->base, 6);
    wold_json_write_member(&json, "relief", f->relief, 6);
    if (world->info.water_level > f->base)
        wold_json_write_member(&json, "waterLevel", world->info.water_level, 6);
    if (world->snow_line < f->base + f->relief)
        wold_json_write_member(&json, "snowLine", round(world->snow_line), 6);
    wold_buffer_add_text(&json, "}");
    return wold_output_take_extra(output, "terrain", &json, err);
}

static void destroy(void *state)
{
    field *f = state;
    wold_arena_free(&f->arena);
    wold_free(f->arena.ctx, f);
}

wold_status wold_field_layer(wold_scene *scene, wold_layer **out, wold_error *err)
{
    *out = NULL;
    field *f = WOLD_NEW(scene->ctx, field, 1);
    if (!f)
        return wold_no_memory(err);
    *f = (field){
        {scene->ctx}, scene, wold_world_grid(scene->world->info.extent, field_side(scene->world))};
    const wold_status status = sample(f, err);
    if (status != WOLD_OK) {
        destroy(f);
        return status;
    }
    scene->field = (wold_patch){f->grid, f->heights};
    const wold_layer_desc layer = {
        sizeof layer, "field", f, .write_files = write_files, .finish = finish, .destroy = destroy};
    return wold_layer_create(scene->ctx, &layer, out, err);
}
