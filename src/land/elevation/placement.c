#include "land/elevation/placement.h"

#include <string.h>

#include "core/error.h"
#include "core/fingerprint.h"
#include "core/maths.h"
#include "land/elevation/gdal.h"

/* Between nodes 256 m apart, a map projection strays from linear by a few millimetres. */
#define FINEST_TABLE_SPACING 256.0
#define MAX_TABLE_CELLS 128
/* Where a projection gives out: far outside any file. */
#define NOWHERE 1e12

void wold_transform_apply(const double transform[6], double point[2])
{
    const double *t = transform, u = point[0], v = point[1];
    point[0] = t[0] + u * t[1] + v * t[2];
    point[1] = t[3] + u * t[4] + v * t[5];
}

void wold_transform_invert(const double transform[6], double point[2])
{
    const double *t = transform, x = point[0] - t[0], y = point[1] - t[3];
    const double determinant = t[1] * t[5] - t[2] * t[4];
    point[0] = (x * t[5] - y * t[2]) / determinant;
    point[1] = (y * t[1] - x * t[4]) / determinant;
}

double wold_frame_turn(wold_frame frame)
{
    return frame == WOLD_FRAME_DEGREES ? 360 : frame == WOLD_FRAME_MERCATOR ? 1 : 0;
}

/* Turns u, v pairs into longitude, latitude pairs. */
static wold_status to_degrees(const wold_mosaic *mosaic, size_t count, double *points,
                              wold_error *err)
{
    const wold_raster *raster = &mosaic->parts->raster;
    for (double *point = points; point < points + 2 * count; point += 2) {
        wold_transform_apply(mosaic->transform, point);
        if (raster->frame == WOLD_FRAME_MERCATOR) {
            const double stretch = wold_exp(2 * WOLD_PI * point[1]);
            point[0] *= 360;
            point[1] = 2 * wold_atan2(stretch, 1) / WOLD_DEGREE - 90;
        }
    }
    if (raster->frame != WOLD_FRAME_CRS)
        return WOLD_OK;
    return wold_gdal_project(raster->crs, false, count, points, err);
}

/* The reverse. */
static wold_status from_degrees(const wold_mosaic *mosaic, size_t count, double *points,
                                wold_error *err)
{
    const wold_raster *raster = &mosaic->parts->raster;
    if (raster->frame == WOLD_FRAME_CRS)
        WOLD_TRY(wold_gdal_project(raster->crs, true, count, points, err));
    double middle[2] = {mosaic->middle_sample[0], mosaic->middle_sample[1]};
    wold_transform_apply(mosaic->transform, middle);
    const double turn = wold_frame_turn(raster->frame);
    for (double *point = points; point < points + 2 * count; point += 2) {
        if (raster->frame == WOLD_FRAME_MERCATOR) {
            const double latitude = wold_clamp(point[1], -89.9, 89.9);
            point[0] /= 360;
            point[1] = wold_log(wold_tan((45 + latitude / 2) * WOLD_DEGREE)) / (2 * WOLD_PI);
        }
        if (turn > 0)
            point[0] -= turn * round((point[0] - middle[0]) / turn);
        wold_transform_invert(mosaic->transform, point);
    }
    return WOLD_OK;
}

/* u, v of the mosaic's corners and the middles of its sides. */
static void rim_samples(const wold_mosaic *mosaic, double points[16])
{
    static const double shares[16] = {0, 0, 0.5, 0, 1, 0, 1, 0.5, 1, 1, 0.5, 1, 0, 1, 0, 0.5};
    for (int i = 0; i < 16; i++)
        points[i] = shares[i] * (double)(i % 2 ? mosaic->rows : mosaic->columns) - 0.5;
}

/* To a tenth of a millimetre, which hides the last bits of PROJ's arithmetic. */
static wold_geo rounded_place(const double point[2])
{
    return (wold_geo){round(point[1] * 1e9) / 1e9, round(remainder(point[0], 360) * 1e9) / 1e9};
}

/* Metres east and south. Taken through space, since a polar file's middle may be the pole. */
static void measure_step(wold_geo from, wold_geo to, double step[2])
{
    double here[16], there[16];
    wold_geo_frame(from, 0, here);
    wold_geo_frame(to, 0, there);
    step[0] = step[1] = 0;
    for (int axis = 0; axis < 3; axis++) {
        step[0] += (there[12 + axis] - here[12 + axis]) * here[axis];
        step[1] -= (there[12 + axis] - here[12 + axis]) * here[4 + axis];
    }
}

static wold_status measure_on_earth(wold_mosaic *mosaic, wold_error *err)
{
    const double u = mosaic->middle_sample[0], v = mosaic->middle_sample[1];
    double points[6 + 16] = {u, v, u + 1, v, u, v + 1};
    rim_samples(mosaic, points + 6);
    WOLD_TRY(to_degrees(mosaic, WOLD_COUNT(points) / 2, points, err));
    mosaic->middle = rounded_place(points);
    if (!(fabs(mosaic->middle.latitude) <= 90) || !isfinite(mosaic->middle.longitude))
        return wold_fail(err, WOLD_INVALID,
                         "its coordinates lie outside its coordinate system; name the right one "
                         "with --dem-crs (\"crs\" in a project)");
    for (size_t axis = 0; axis < 2; axis++)
        measure_step(mosaic->middle, rounded_place(points + 2 + 2 * axis), mosaic->steps[axis]);
    for (size_t i = 0; i < 8; i++)
        mosaic->rim[i] = rounded_place(points + 6 + 2 * i);
    return WOLD_OK;
}

wold_status wold_mosaic_measure(wold_mosaic *mosaic, wold_error *err)
{
    for (int axis = 0; axis < 2; axis++) {
        mosaic->steps[axis][0] = mosaic->transform[1 + axis];
        mosaic->steps[axis][1] = -mosaic->transform[4 + axis];
    }
    if (wold_mosaic_is_on_earth(mosaic))
        WOLD_TRY(measure_on_earth(mosaic, err));
    double(*steps)[2] = mosaic->steps;
    for (int axis = 0; axis < 2; axis++)
        mosaic->cell[axis] = wold_hypot(steps[axis][0], steps[axis][1]);
    const double area = fabs(steps[0][0] * steps[1][1] - steps[0][1] * steps[1][0]);
    if (!(fabs(mosaic->transform[0]) + fabs(mosaic->transform[3]) <= 1e12))
        return wold_fail(err, WOLD_INVALID,
                         "its corner's coordinates are far off the Earth; check its header");
    if (!(area >= 1e-7 && area <= 1e12 && wold_mosaic_spacing(mosaic) >= 1e-4))
        return wold_fail(err, WOLD_INVALID,
                         "its samples are not between 1 mm and 1000 km apart; check its cell size "
                         "and its coordinate system");
    return WOLD_OK;
}

/* Turns x, z pairs into u, v pairs. */
static wold_status from_world(const wold_dem_files *files, const wold_mosaic *mosaic, size_t count,
                              double *points, wold_error *err)
{
    const bool on_earth = wold_mosaic_is_on_earth(mosaic);
    const bool shifted = mosaic->parts->raster.frame == WOLD_FRAME_UNKNOWN;
    for (double *point = points; point < points + 2 * count; point += 2) {
        if (on_earth) {
            const wold_geo place = wold_geo_from_world(files->origin, point[0], point[1]);
            point[0] = place.longitude;
            point[1] = place.latitude;
        } else {
            point[0] = (shifted ? files->local_origin[0] : 0) + point[0];
            point[1] = (shifted ? files->local_origin[1] : 0) - point[1];
            wold_transform_invert(mosaic->transform, point);
        }
    }
    return on_earth ? from_degrees(mosaic, count, points, err) : WOLD_OK;
}

static wold_status place_linearly(const wold_dem_files *files, const wold_mosaic *mosaic,
                                  wold_placement *out, wold_error *err)
{
    double origin[2] = {0, 0};
    WOLD_TRY(from_world(files, mosaic, 1, origin, err));
    /* The change in the file's coordinates for a metre east and a metre south. */
    double east[2] = {1, 0}, south[2] = {0, -1};
    if (wold_mosaic_is_on_earth(mosaic)) {
        const wold_geo from = {files->origin.latitude, 0}, to = {from.latitude + 1, 1};
        double x, z;
        wold_geo_to_world(from, to, &x, &z);
        east[0] = 1 / x;
        south[1] = 1 / z;
    }
    const double *t = mosaic->transform, unshifted[6] = {0, t[1], t[2], 0, t[4], t[5]};
    wold_transform_invert(unshifted, east);
    wold_transform_invert(unshifted, south);
    const double transform[6] = {origin[0], east[0], south[0], origin[1], east[1], south[1]};
    memcpy(out->transform, transform, sizeof transform);

    double rim[16];
    rim_samples(mosaic, rim);
    for (double *point = rim; point < rim + 16; point += 2) {
        wold_transform_invert(transform, point);
        out->bounds = wold_rect_with(out->bounds, point[0], point[1]);
    }
    return WOLD_OK;
}

/* The nodes count from the world's origin, so a larger area only adds to them. */
static wold_status tabulate(wold_arena *arena, const wold_dem_files *files,
                            const wold_mosaic *mosaic, wold_rect area, wold_projection_table *out,
                            wold_error *err)
{
    wold_grid grid = {.spacing = FINEST_TABLE_SPACING};
    while (wold_max(area.max_x - area.min_x, area.max_z - area.min_z) >
           grid.spacing * MAX_TABLE_CELLS)
        grid.spacing *= 2;
    grid.first_column = wold_floor(area.min_x / grid.spacing);
    grid.first_row = wold_floor(area.min_z / grid.spacing);
    grid.columns = (uint32_t)(wold_floor(area.max_x / grid.spacing) - grid.first_column + 2);
    grid.rows = (uint32_t)(wold_floor(area.max_z / grid.spacing) - grid.first_row + 2);
    const size_t count = (size_t)grid.columns * grid.rows;
    double *points = WOLD_ARENA_NEW(arena, double, 2 * count);
    if (!points)
        return wold_no_memory(err);
    for (size_t i = 0; i < count; i++) {
        points[2 * i] = wold_grid_x(&grid, (int64_t)(i % grid.columns));
        points[2 * i + 1] = wold_grid_z(&grid, (int64_t)(i / grid.columns));
    }
    WOLD_TRY(from_world(files, mosaic, count, points, err));
    /* PROJ's last bits depend on the CPU. */
    for (size_t i = 0; i < 2 * count; i++)
        points[i] = fabs(points[i]) < NOWHERE ? round(points[i] * 4096) / 4096 : NOWHERE;
    *out = (wold_projection_table){grid, points};
    return WOLD_OK;
}

wold_status wold_placement_create(wold_arena *arena, const wold_dem_files *files,
                                  const wold_mosaic *mosaic, wold_rect area, wold_placement *out,
                                  wold_error *err)
{
    *out = (wold_placement){wold_rect_empty(), mosaic->parts->raster.frame <= WOLD_FRAME_DEGREES};
    if (out->linear)
        return place_linearly(files, mosaic, out, err);
    for (size_t i = 0; i <= WOLD_COUNT(mosaic->rim); i++) {
        double x, z;
        wold_geo_to_world(files->origin, i ? mosaic->rim[i - 1] : mosaic->middle, &x, &z);
        if (isfinite(x + z))
            out->bounds = wold_rect_with(out->bounds, x, z);
    }
    WOLD_TRY(tabulate(arena, files, mosaic, area, &out->near, err));
    return tabulate(arena, files, mosaic, out->bounds, &out->far, err);
}

static uint64_t print_table(uint64_t print, const wold_projection_table *table)
{
    const wold_rect area = wold_grid_rect(&table->grid);
    const size_t nodes = (size_t)table->grid.columns * table->grid.rows;
    print = wold_print_bytes(print, &area, sizeof area);
    return wold_print_bytes(print, table->uv, 2 * nodes * sizeof *table->uv);
}

uint64_t wold_placement_fingerprint(const wold_placement *placement)
{
    const uint64_t print =
        wold_print_bytes(WOLD_PRINT_START, &placement->bounds, sizeof placement->bounds);
    if (placement->linear)
        return wold_print_bytes(print, placement->transform, sizeof placement->transform);
    return print_table(print_table(print, &placement->near), &placement->far);
}

/* Beyond the table, its outer cells carry on. */
static void look_up(const wold_projection_table *table, double x, double z, double *u, double *v)
{
    const wold_grid *grid = &table->grid;
    const double across = x / grid->spacing, down = z / grid->spacing;
    const double left = (double)grid->first_column, top = (double)grid->first_row;
    const int64_t column = wold_floor(wold_clamp(across, left, left + grid->columns - 2));
    const int64_t row = wold_floor(wold_clamp(down, top, top + grid->rows - 2));
    const double s = across - (double)column, t = down - (double)row;
    const double *north =
        table->uv + 2 * ((row - grid->first_row) * grid->columns + column - grid->first_column);
    const double *south = north + 2 * (size_t)grid->columns;
    *u = wold_lerp(wold_lerp(north[0], north[2], s), wold_lerp(south[0], south[2], s), t);
    *v = wold_lerp(wold_lerp(north[1], north[3], s), wold_lerp(south[1], south[3], s), t);
}

void wold_placement_locate(const wold_placement *placement, size_t count, const double *x,
                           const double *z, double *u, double *v)
{
    if (placement->linear) {
        const double *t = placement->transform;
        for (size_t i = 0; i < count; i++) {
            u[i] = t[0] + x[i] * t[1] + z[i] * t[2];
            v[i] = t[3] + x[i] * t[4] + z[i] * t[5];
        }
        return;
    }
    const wold_rect near = wold_grid_rect(&placement->near.grid);
    for (size_t i = 0; i < count; i++) {
        const bool inside = wold_rect_overlaps(near, (wold_rect){x[i], z[i], x[i], z[i]});
        look_up(inside ? &placement->near : &placement->far, x[i], z[i], &u[i], &v[i]);
    }
}
