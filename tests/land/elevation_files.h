/* Making elevation files, and ground from them, in tests. */
#ifndef WOLD_TESTS_LAND_ELEVATION_FILES_H
#define WOLD_TESTS_LAND_ELEVATION_FILES_H

#include "format/image.h"
#include "land/sources.h"

/* The stored value of a file's sample. */
typedef double stored_value(int column, int row);

/* To be freed. */
static inline uint8_t *words_of(stored_value *value, int columns, int rows, bool big_endian)
{
    uint8_t *bytes = malloc((size_t)2 * columns * rows), *at = bytes;
    for (int j = 0; j < rows; j++) {
        for (int i = 0; i < columns; i++, at += 2) {
            const uint16_t word = (uint16_t)(int)value(i, j);
            at[big_endian] = (uint8_t)word;
            at[!big_endian] = (uint8_t)(word >> 8);
        }
    }
    return bytes;
}

static inline void write_words(fixture *f, const char *name, stored_value *value, int columns,
                               int rows, bool big_endian)
{
    uint8_t *bytes = words_of(value, columns, rows, big_endian);
    scratch_file(f, name, bytes, (size_t)2 * columns * rows);
    free(bytes);
}

static inline void write_tile(fixture *f, const char *name, stored_value *value)
{
    write_words(f, name, value, 1201, 1201, true);
}

static inline void write_image(fixture *f, const char *name, const wold_image *image)
{
    wold_buffer png = {f->ctx};
    assert_ok(f, wold_png_write(image, &png, &f->err));
    scratch_file(f, name, png.bytes, png.size);
    wold_buffer_free(&png);
}

/* keys are those of a dem base, with ' for ", and name files in the fixture's folder. */
static inline wold_status try_dem(wold_context *ctx, const fixture *f, const char *keys,
                                  double extent, wold_height **out, wold_error *err)
{
    char json[1024];
    snprintf(json, sizeof json, "{'base': {'kind': 'dem', %s}}", keys);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    const wold_height_desc desc = {sizeof desc, json, f->folder, extent};
    return wold_height_create(ctx, &desc, out, err);
}

static inline wold_height *dem(fixture *f, const char *keys)
{
    wold_height *height;
    assert_ok(f, try_dem(f->ctx, f, keys, 1024, &height, &f->err));
    return height;
}

#define assert_dem_refused(f, keys, status, words)                                                 \
    assert_refused(f, try_dem((f)->ctx, f, keys, 1024, &(wold_height *){NULL}, &(f)->err), status, \
                   words)

static inline double height_of_place(const wold_height *height, double latitude, double longitude)
{
    double x, z;
    wold_geo_to_world(wold_height_describe(height)->origin, (wold_geo){latitude, longitude}, &x,
                      &z);
    return height_at(height, x, z);
}

#endif
