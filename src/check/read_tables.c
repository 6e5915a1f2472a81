/* The files that stand beside the tiles: the field of heights and the table of trees. */
#include <string.h>

#include "check/baked.h"
#include "core/error.h"
#include "format/archive.h"
#include "format/png_read.h"

enum {
    MAX_FIELD_SIDE = 16385
};

static double number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static wold_status keep_field(wold_baked *world, const json_t *terrain, const wold_image *image,
                              wold_error *err)
{
    const double extent = number(terrain, "extent"), base = number(terrain, "base");
    const double relief = number(terrain, "relief");
    if (image->channels != 1 || image->bits != 16 || image->width != image->height ||
        image->width < 2)
        return wold_fail(err, WOLD_INVALID, "the field is not a square of 16-bit grey");
    if (extent < 1e-3 || extent + fabs(base) + fabs(relief) > 10 * WOLD_MAX_COORDINATE)
        return wold_fail(err, WOLD_INVALID, "extras.terrain gives the field no sound size");
    const size_t count = (size_t)image->width * image->height;
    float *heights = wold_arena_alloc(&world->arena, count, sizeof *heights);
    if (!heights)
        return wold_no_memory(err);
    const uint16_t *levels = image->pixels;
    for (size_t i = 0; i < count; i++)
        heights[i] = (float)(base + relief / 65535 * levels[i]);
    world->field = (wold_patch){wold_world_grid(extent, image->width), heights};
    world->extent = extent;
    return WOLD_OK;
}

static wold_status require_file(wold_baked *world, const json_t *name, wold_error *err)
{
    wold_path path;
    wold_error cause = {0};
    if (!json_is_string(name))
        return WOLD_OK;
    wold_status status =
        wold_baked_locate(world, "tileset.json", json_string_value(name), &path, &cause);
    if (status == WOLD_OK && !wold_file_exists(path.text))
        status = wold_fail(&cause, WOLD_NOT_FOUND, "tileset.json names it, but it is missing");
    return wold_baked_tolerate(world, json_string_value(name), status, &cause, err);
}

wold_status wold_baked_read_field(wold_baked *world, const json_t *terrain, wold_error *err)
{
    const char *name = json_string_value(json_object_get(terrain, "height"));
    const char *drawn = json_string_value(json_object_get(terrain, "drawn"));
    world->ground_in_tiles = drawn && !strcmp(drawn, "tiles");
    if (!name)
        return WOLD_OK;
    WOLD_TRY(require_file(world, json_object_get(terrain, "control"), err));
    wold_buffer file = {world->ctx};
    wold_image image = {0};
    wold_error cause = {0};
    wold_status status = wold_baked_load(world, name, &file, &cause);
    if (status == WOLD_OK)
        status = wold_png_read(world->ctx, file.bytes, file.size,
                               (size_t)MAX_FIELD_SIDE * MAX_FIELD_SIDE, &image, &cause);
    if (status == WOLD_OK)
        status = keep_field(world, terrain, &image, &cause);
    wold_png_free(world->ctx, &image);
    wold_buffer_free(&file);
    return wold_baked_tolerate(world, name, status, &cause, err);
}

/* Leaves only the values of a NumPy array of floats in `array`. */
static wold_status read_floats(const wold_buffer *file, const char *member, wold_buffer *array,
                               wold_error *err)
{
    WOLD_TRY(wold_zip_read(file->bytes, file->size, (const char *[]){member, NULL},
                           WOLD_BAKED_MAX_FILE, array, err));
    uint8_t *bytes = array->bytes;
    const size_t start = array->size > 10 ? 10 + bytes[8] + 256 * (size_t)bytes[9] : SIZE_MAX;
    if (start > array->size || memcmp(bytes, "\x93NUMPY\1", 7) != 0)
        return wold_fail(err, WOLD_INVALID, "%s is not a NumPy array", member);
    bytes[start - 1] = '\0';
    if (!strstr((char *)bytes + 10, "'<f4'") || strstr((char *)bytes + 10, "True"))
        return wold_fail(err, WOLD_INVALID, "%s is not rows of float32", member);
    memmove(bytes, bytes + start, array->size - start);
    wold_buffer_truncate(array, array->size - start);
    return WOLD_OK;
}

static wold_status keep_trees(wold_baked *world, const wold_buffer *positions,
                              const wold_buffer *heights, wold_error *err)
{
    const size_t count = heights->size / sizeof(float);
    if (positions->size != 3 * heights->size)
        return wold_fail(err, WOLD_INVALID, "its positions and heights differ in number");
    if (!WOLD_RESERVE(world->ctx, &world->tree_table, count))
        return wold_no_memory(err);
    for (size_t i = 0; i < count; i++) {
        float p[4];
        memcpy(p, positions->bytes + 3 * sizeof *p * i, 3 * sizeof *p);
        memcpy(p + 3, heights->bytes + sizeof *p * i, sizeof *p);
        if (!isfinite(p[0] + p[1] + p[2] + p[3]))
            return wold_fail(err, WOLD_INVALID, "tree %zu has a value that is no number", i);
        world->tree_table.items[i] = (wold_baked_tree){{p[0], p[1], p[2]}, p[3]};
    }
    world->tree_table.count = count;
    return WOLD_OK;
}

wold_status wold_baked_read_trees(wold_baked *world, const json_t *vegetation, wold_error *err)
{
    static const char *const art[] = {"mesh", "solidTexture", "foliageTexture", "impostor"};
    const json_t *species = json_object_get(vegetation, "species");
    for (size_t i = 0; i < json_array_size(species); i++)
        for (size_t k = 0; k < WOLD_COUNT(art); k++)
            WOLD_TRY(require_file(world, json_object_get(json_array_get(species, i), art[k]), err));
    const char *name = json_string_value(json_object_get(vegetation, "trees"));
    if (!name)
        return WOLD_OK;
    wold_buffer file = {world->ctx}, positions = {world->ctx}, heights = {world->ctx};
    wold_error cause = {0};
    wold_status status = wold_baked_load(world, name, &file, &cause);
    if (status == WOLD_OK)
        status = read_floats(&file, "positions.npy", &positions, &cause);
    if (status == WOLD_OK)
        status = read_floats(&file, "heights.npy", &heights, &cause);
    if (status == WOLD_OK)
        status = keep_trees(world, &positions, &heights, &cause);
    wold_buffer_free(&file);
    wold_buffer_free(&positions);
    wold_buffer_free(&heights);
    return wold_baked_tolerate(world, name, status, &cause, err);
}
