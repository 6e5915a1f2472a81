/* SRTM tiles: one degree square of big-endian 16-bit metres, named for the south-west corner. The
 * first and last rows and columns lie on the square's edges, and are shared with its neighbours. */
#include <math.h>
#include <string.h>
#include <zip.h>

#include "core/error.h"
#include "core/files.h"
#include "format/archive.h"
#include "land/elevation/raster.h"

#define VOID_HEIGHT (-32768)
#define MAX_TILE_BYTES ((size_t)2 * 3601 * 3601)

/* A letter for either hemisphere, then this many digits. */
static bool parse_degrees(const char *text, char positive, char negative, int digits, int *degrees)
{
    const char letter = (char)(text[0] | 0x20);
    if (letter != positive && letter != negative)
        return false;
    int value = 0;
    for (int i = 1; i <= digits; i++) {
        if (text[i] < '0' || text[i] > '9')
            return false;
        value = value * 10 + (text[i] - '0');
    }
    *degrees = letter == positive ? value : -value;
    return true;
}

/* Finds N47E008 anywhere in a name, as in NASADEM_HGT_n47e008.zip. */
static bool parse_corner(const char *path, int *latitude, int *longitude)
{
    for (const char *at = wold_path_name(path); *at; at++)
        if (parse_degrees(at, 'n', 's', 2, latitude) &&
            parse_degrees(at + 3, 'e', 'w', 3, longitude) && (at[7] < '0' || at[7] > '9'))
            return *latitude >= -90 && *latitude < 90 && *longitude >= -180 && *longitude < 180;
    return false;
}

static wold_status damaged_archive(wold_error *err)
{
    return wold_fail(err, WOLD_INVALID,
                     "the zip archive is damaged or cut short; download or copy it again");
}

/* Finds the archive's one tile. The caller discards *archive. */
static wold_status open_archive(const char *path, zip_t **archive, zip_stat_t *tile,
                                wold_error *err)
{
    int code;
    *archive = zip_open(path, ZIP_RDONLY, &code);
    if (!*archive && code == ZIP_ER_MEMORY)
        return wold_no_memory(err);
    if (!*archive)
        return code == ZIP_ER_OPEN ? wold_file_error("read", path, err) : damaged_archive(err);
    size_t found = 0;
    for (zip_int64_t i = 0; i < zip_get_num_entries(*archive, 0); i++) {
        zip_stat_t entry;
        /* macOS adds a hidden twin of each file. */
        if (zip_stat_index(*archive, (zip_uint64_t)i, 0, &entry) == 0 &&
            wold_path_ends_with(entry.name, ".hgt") && wold_path_name(entry.name)[0] != '.') {
            *tile = entry;
            found++;
        }
    }
    if (found != 1)
        return wold_fail(err, WOLD_INVALID,
                         "holds %zu .hgt tiles, not one; unpack it, and name the files inside",
                         found);
    return WOLD_OK;
}

static wold_status unpack(zip_t *archive, const zip_stat_t *tile, wold_buffer *into,
                          wold_error *err)
{
    WOLD_TRY(wold_raster_check_unchanged(tile->size <= MAX_TILE_BYTES, err));
    void *bytes = wold_buffer_extend(into, tile->size + 1);
    if (!bytes)
        return wold_no_memory(err);
    zip_file_t *file = zip_fopen_index(archive, tile->index, 0);
    if (!file)
        return damaged_archive(err);
    /* The checksum is only compared by a read that meets the end. */
    const bool whole = zip_fread(file, bytes, tile->size) == (zip_int64_t)tile->size &&
                       zip_fread(file, (char *)bytes + tile->size, 1) == 0;
    wold_buffer_truncate(into, tile->size);
    return zip_fclose(file) == 0 && whole ? WOLD_OK : damaged_archive(err);
}

static wold_status load_gzip(const char *path, wold_buffer *into, wold_error *err)
{
    wold_buffer packed = {into->ctx};
    wold_status status = wold_file_read(path, 2 * MAX_TILE_BYTES, &packed, err);
    if (status == WOLD_OK)
        status = wold_gzip_read(packed.bytes, packed.size, MAX_TILE_BYTES, into, err);
    wold_buffer_free(&packed);
    return status;
}

static wold_status load(const char *path, wold_buffer *into, wold_error *err)
{
    if (wold_path_ends_with(path, ".gz"))
        return load_gzip(path, into, err);
    if (!wold_path_ends_with(path, ".zip"))
        return wold_file_read(path, MAX_TILE_BYTES, into, err);
    zip_t *archive;
    zip_stat_t tile = {0};
    wold_status status = open_archive(path, &archive, &tile, err);
    if (status == WOLD_OK)
        status = unpack(archive, &tile, into, err);
    if (archive)
        zip_discard(archive);
    return status;
}

static void decode(const void *file, size_t index, size_t count, float *values)
{
    const uint8_t *bytes = (const uint8_t *)file + 2 * index;
    for (size_t i = 0; i < count; i++) {
        const int16_t height = (int16_t)(bytes[2 * i] << 8 | bytes[2 * i + 1]);
        values[i] = height == VOID_HEIGHT ? NAN : (float)height;
    }
}

static wold_status read_tile(wold_context *ctx, const wold_raster *raster,
                             const wold_raster_window *window, wold_error *err)
{
    wold_buffer file = {ctx};
    wold_status status = load(raster->path, &file, err);
    if (status == WOLD_OK)
        status = wold_raster_check_unchanged(
            file.size == (size_t)(2 * raster->columns * raster->rows), err);
    if (status == WOLD_OK)
        status = wold_raster_decode(ctx, raster, decode, file.bytes, window, err);
    wold_buffer_free(&file);
    return status;
}

/* inner_name is that of the tile within an archive. */
static wold_status describe(wold_raster *raster, const char *inner_name, uint64_t size,
                            wold_error *err)
{
    int latitude, longitude;
    if (!parse_corner(inner_name, &latitude, &longitude) &&
        !parse_corner(raster->path, &latitude, &longitude))
        return wold_fail(err, WOLD_INVALID,
                         "only its name says where an SRTM tile lies; name it for its south-west "
                         "corner, as in N47E008.hgt or S29W072.hgt");
    if (size != (uint64_t)2 * 1201 * 1201 && size != MAX_TILE_BYTES)
        return wold_fail(err, WOLD_INVALID,
                         "has %llu bytes, but an SRTM tile has 2884802 (3 arc-second) or 25934402 "
                         "(1 arc-second); it is truncated or not a tile, so download it again",
                         (unsigned long long)size);
    raster->columns = raster->rows = size == MAX_TILE_BYTES ? 3601 : 1201;
    raster->format = "SRTM";
    raster->frame = WOLD_FRAME_DEGREES;
    wold_raster_lay_out(raster, longitude, latitude + 1, 1 / ((double)raster->columns - 1));
    raster->vertical_datum = "EGM96";
    raster->credit = "Elevation: NASA/USGS SRTM";
    raster->read = read_tile;
    return WOLD_OK;
}

static wold_status describe_gzip(wold_context *ctx, wold_raster *raster, wold_error *err)
{
    wold_buffer file = {ctx};
    wold_status status = load_gzip(raster->path, &file, err);
    if (status == WOLD_OK)
        status = describe(raster, "", file.size, err);
    wold_buffer_free(&file);
    return status;
}

wold_status wold_srtm_open(wold_context *ctx, wold_raster *raster, wold_error *err)
{
    if (wold_path_ends_with(raster->path, ".gz"))
        return describe_gzip(ctx, raster, err);
    if (!wold_path_ends_with(raster->path, ".zip"))
        return describe(raster, "", raster->file_size, err);
    zip_t *archive;
    zip_stat_t tile = {.name = ""};
    wold_status status = open_archive(raster->path, &archive, &tile, err);
    if (status == WOLD_OK)
        status = describe(raster, tile.name, tile.size, err);
    if (archive)
        zip_discard(archive);
    return status;
}
