#include <wold/map.h>

#include "core/error.h"
#include "core/files.h"
#include "core/maths.h"
#include "world/map/chart.h"

#define FINEST_PIXEL 0.005 /* metres */

static const wold_map_desc defaults = {
    .struct_size = sizeof defaults, .columns = 1600, .rows = 1600};

void wold_map_desc_init(wold_map_desc *desc, size_t size)
{
    wold_desc_init(desc, size, &defaults, sizeof defaults);
}

static bool unset_or_between(double value, double low, double high)
{
    return value == 0 || (value >= low && value <= high);
}

static wold_status read_desc(const wold_map_desc *given, wold_map_desc *desc, wold_error *err)
{
    *desc = defaults;
    WOLD_TRY(wold_desc_read(desc, sizeof *desc, given, err));
    if (!desc->world)
        return wold_fail(err, WOLD_INVALID, "a map needs a world");
    if (desc->columns == 0 || desc->rows == 0)
        return wold_fail(err, WOLD_INVALID, "a map needs at least one pixel each way");
    if (desc->columns > WOLD_MAX_MAP_SIDE || desc->rows > WOLD_MAX_MAP_SIDE)
        return wold_fail(err, WOLD_TOO_LARGE, "the map is over the limit of %d pixels a side",
                         WOLD_MAX_MAP_SIDE);
    if (!(wold_hypot(desc->centre_x, desc->centre_z) <= WOLD_MAX_COORDINATE))
        return wold_fail(err, WOLD_INVALID,
                         "the map's centre must be within 10,000 km of the origin");
    const double widest = WOLD_MAX_COORDINATE * wold_min(1, (double)desc->columns / desc->rows);
    if (!unset_or_between(desc->width, FINEST_PIXEL * desc->columns, widest))
        return wold_fail(err, WOLD_INVALID,
                         "the map's window must be from 5 mm a pixel to 10,000 km across");
    if (!unset_or_between(desc->interval, 0.001, 1e5))
        return wold_fail(err, WOLD_INVALID, "the contour interval must be from 0.001 to 100,000 m");
    if (!unset_or_between(desc->pen, 0.25, 16))
        return wold_fail(err, WOLD_INVALID, "the pen must be from 0.25 to 16 pixels");
    return WOLD_OK;
}

wold_status wold_map_draw(wold_context *ctx, const wold_map_desc *desc, uint8_t *rgb,
                          wold_error *err)
{
    wold_map_desc own;
    WOLD_TRY(read_desc(desc, &own, err));
    return wold_chart_draw(ctx, &own, NULL, rgb, err);
}

wold_status wold_map_encode(wold_context *ctx, const wold_map_desc *desc, void **png, size_t *size,
                            wold_error *err)
{
    *png = NULL;
    *size = 0;
    wold_map_desc own;
    WOLD_TRY(read_desc(desc, &own, err));
    wold_buffer file = {ctx};
    const wold_status status = wold_chart_draw_png(ctx, &own, NULL, &file, err);
    if (status != WOLD_OK) {
        wold_buffer_free(&file);
        return status;
    }
    *png = file.bytes;
    *size = file.size;
    return WOLD_OK;
}

wold_status wold_map_save(wold_context *ctx, const wold_map_desc *desc, const char *path,
                          wold_error *err)
{
    void *png;
    size_t size;
    WOLD_TRY(wold_map_encode(ctx, desc, &png, &size, err));
    const wold_status status = wold_file_save(path, png, size, err);
    wold_free(ctx, png);
    return status;
}
