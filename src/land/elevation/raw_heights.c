/* Headerless heightmaps, as game engines export them: 16-bit whole numbers or 32-bit floats. */
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/files.h"
#include "core/maths.h"
#include "land/elevation/raster.h"

static size_t sample_size(const wold_raster *raster)
{
    return raster->file_size / (uint64_t)(raster->columns * raster->rows);
}

static void decode_bytes(const void *file, size_t index, size_t count, float *values)
{
    for (size_t i = 0; i < count; i++)
        values[i] = ((const uint8_t *)file)[index + i];
}

static void decode_little(const void *file, size_t index, size_t count, float *values)
{
    const uint8_t *bytes = (const uint8_t *)file + 2 * index;
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(bytes[2 * i + 1] << 8 | bytes[2 * i]);
}

static void decode_big(const void *file, size_t index, size_t count, float *values)
{
    const uint8_t *bytes = (const uint8_t *)file + 2 * index;
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(bytes[2 * i] << 8 | bytes[2 * i + 1]);
}

static void decode_floats(const void *file, size_t index, size_t count, float *values)
{
    memcpy(values, (const uint8_t *)file + 4 * index, 4 * count);
}

/* From one sample of any ground to the next, the high byte changes less than the low one. */
static bool is_big_endian(const wold_buffer *file)
{
    uint64_t change[2] = {0, 0};
    for (size_t i = 2; i < file->size; i++)
        change[i % 2] += (uint64_t)abs(file->bytes[i] - file->bytes[i - 2]);
    /* With no change at all in a byte, either reading is as smooth: take the usual one. */
    return change[0] > 0 && change[0] < change[1];
}

static wold_status read_raw(wold_context *ctx, const wold_raster *raster,
                            const wold_raster_window *window, wold_error *err)
{
    wold_buffer file = {ctx};
    wold_status status = wold_file_read(raster->path, raster->file_size, &file, err);
    if (status == WOLD_OK)
        status = wold_raster_check_unchanged(file.size == raster->file_size, err);
    if (status == WOLD_OK) {
        wold_run_decoder *decode = sample_size(raster) == 1   ? decode_bytes
                                   : sample_size(raster) == 4 ? decode_floats
                                   : is_big_endian(&file)     ? decode_big
                                                              : decode_little;
        status = wold_raster_decode(ctx, raster, decode, file.bytes, window, err);
    }
    wold_buffer_free(&file);
    return status;
}

/* Sets columns and rows, if the file divides into samples of this many bytes. */
static bool find_shape(wold_raster *raster, int64_t columns, uint64_t bytes)
{
    const uint64_t count = raster->file_size / bytes;
    raster->columns = columns ? columns : (int64_t)round(sqrt((double)count));
    raster->rows = columns ? (int64_t)count / columns : raster->columns;
    return count > 0 && (uint64_t)(raster->columns * raster->rows) * bytes == raster->file_size;
}

wold_status wold_raw_heights_open(const wold_dem_settings *settings, wold_raster *raster,
                                  wold_error *err)
{
    const bool floats = wold_path_ends_with(raster->path, ".r32");
    const bool may_be_bytes = wold_path_ends_with(raster->path, ".raw") && !settings->columns;
    if (!find_shape(raster, settings->columns, floats ? 4 : 2) &&
        !(may_be_bytes && find_shape(raster, 0, 1)))
        return wold_fail(
            err, WOLD_INVALID,
            "its %llu bytes are not %s of %d-bit samples; if it is not cut short, "
            "give its width in samples with --dem-columns N (\"columns\" in a project)",
            (unsigned long long)raster->file_size, settings->columns ? "whole rows" : "a square",
            floats ? 32 : 16);
    if (raster->columns * raster->rows > WOLD_MAX_HEIGHTMAP_SAMPLES)
        return wold_fail(err, WOLD_TOO_LARGE,
                         "has over 16385 x 16385 samples; convert it to a tiled GeoTIFF");
    raster->format = "RAW";
    raster->read = read_raw;
    const double white = floats ? 1 : sample_size(raster) == 1 ? 255 : 65535;
    if (!floats || !isnan(settings->height_range[0]))
        WOLD_TRY(wold_raster_take_range(raster, settings, white, err));
    return wold_raster_take_size(raster, settings, err);
}
