#include "land/elevation/mosaic.h"

#include <string.h>

#include "core/context.h"
#include "core/error.h"
#include "core/files.h"
#include "core/maths.h"
#include "land/elevation/placement.h"

/* How far off the lattice a tile's samples may lie, in samples: text formats round their numbers.
 */
#define ALIGNMENT 0.02
#define MAX_TILE_OFFSET 1e9

static bool same_system(const wold_raster *a, const wold_raster *b)
{
    return a->frame == b->frame && a->scale == b->scale && a->offset == b->offset &&
           (a->frame != WOLD_FRAME_CRS || strcmp(a->crs, b->crs) == 0);
}

/* Sets the part's place, if its samples lie on the mosaic's lattice. */
static bool fit(const wold_mosaic *mosaic, wold_mosaic_part *part)
{
    const wold_raster *first = &mosaic->parts->raster, *raster = &part->raster;
    if (!same_system(first, raster))
        return false;
    double start[2] = {0, 0};
    for (int corner = 0; corner < 3; corner++) {
        const double along[2] = {corner == 1 ? (double)raster->columns : 0,
                                 corner == 2 ? (double)raster->rows : 0};
        double point[2] = {along[0], along[1]};
        wold_transform_apply(raster->transform, point);
        /* Tiles may meet at the 180th meridian. */
        const double turn = wold_frame_turn(raster->frame);
        if (turn > 0)
            point[0] -= turn * round((raster->transform[0] - first->transform[0]) / turn);
        wold_transform_invert(first->transform, point);
        for (int axis = 0; axis < 2; axis++) {
            if (corner == 0)
                start[axis] = round(point[axis]);
            if (!(fabs(point[axis] - along[axis] - start[axis]) <= ALIGNMENT) ||
                fabs(start[axis]) > MAX_TILE_OFFSET)
                return false;
        }
    }
    part->left = (int64_t)start[0];
    part->top = (int64_t)start[1];
    return true;
}

static void add_part(wold_dem_files *files, wold_mosaic_part *part)
{
    for (size_t i = 0; i < files->count; i++) {
        if (fit(&files->mosaics[i], part)) {
            wold_mosaic_part *last = files->mosaics[i].parts;
            while (last->next)
                last = last->next;
            last->next = part;
            return;
        }
    }
    files->mosaics[files->count++].parts = part;
}

/* Moves the parts so that the mosaic starts at sample (0, 0), and finds its size and middle. */
static void settle(wold_mosaic *mosaic)
{
    const wold_mosaic_part *first = mosaic->parts;
    wold_rect span = {0, 0, (double)first->raster.columns, (double)first->raster.rows};
    for (const wold_mosaic_part *part = first->next; part; part = part->next) {
        span = wold_rect_with(span, (double)part->left, (double)part->top);
        span = wold_rect_with(span, (double)(part->left + part->raster.columns),
                              (double)(part->top + part->raster.rows));
    }
    for (wold_mosaic_part *part = mosaic->parts; part; part = part->next) {
        part->left -= (int64_t)span.min_x;
        part->top -= (int64_t)span.min_z;
    }
    mosaic->columns = (int64_t)(span.max_x - span.min_x);
    mosaic->rows = (int64_t)(span.max_z - span.min_z);

    double start[2] = {span.min_x, span.min_z};
    wold_transform_apply(first->raster.transform, start);
    memcpy(mosaic->transform, first->raster.transform, sizeof mosaic->transform);
    mosaic->transform[0] = start[0];
    mosaic->transform[3] = start[1];

    double *middle = mosaic->middle_sample;
    middle[0] = ((double)mosaic->columns - 1) / 2;
    middle[1] = ((double)mosaic->rows - 1) / 2;
    if (!wold_mosaic_holds(mosaic, middle[0], middle[1], 0.5)) {
        middle[0] = (double)first->left + ((double)first->raster.columns - 1) / 2;
        middle[1] = (double)first->top + ((double)first->raster.rows - 1) / 2;
    }
}

/* An insertion sort, so that of two equally fine files the later stays on top. */
static void sort_coarsest_first(wold_dem_files *files)
{
    for (size_t i = 1; i < files->count; i++) {
        const wold_mosaic moved = files->mosaics[i];
        size_t at = i;
        for (; at > 0; at--) {
            const wold_mosaic *before = &files->mosaics[at - 1];
            if (before->cell[0] * before->cell[1] * 1.05 >= moved.cell[0] * moved.cell[1])
                break;
            files->mosaics[at] = *before;
        }
        files->mosaics[at] = moved;
    }
}

static wold_status find_origin(wold_dem_files *files, const wold_dem_settings *settings,
                               wold_error *err)
{
    const wold_mosaic *unknown = NULL;
    for (size_t i = 0; i < files->count; i++) {
        const wold_mosaic *mosaic = &files->mosaics[i];
        if (wold_mosaic_is_on_earth(mosaic)) {
            files->real = true;
            files->origin = mosaic->middle;
        } else if (mosaic->parts->raster.frame == WOLD_FRAME_UNKNOWN) {
            unknown = mosaic;
            memcpy(files->local_origin, mosaic->middle_sample, sizeof files->local_origin);
            wold_transform_apply(mosaic->transform, files->local_origin);
        }
    }
    if (!isnan(settings->centre[0])) {
        files->real = true;
        files->origin = (wold_geo){settings->centre[0], remainder(settings->centre[1], 360)};
    }
    if (!unknown || !files->real)
        return WOLD_OK;
    wold_fail(err, WOLD_INVALID,
              "does not name its projection, so it has no place on Earth; keep its .prj file "
              "beside it, or name it as in --dem-crs EPSG:32613 (\"crs\" in a project)");
    return wold_error_in_file(WOLD_INVALID, err, unknown->parts->raster.path, 0);
}

wold_status wold_dem_files_open(wold_arena *arena, const wold_dem_settings *settings,
                                const char *folder, wold_dem_files *out, wold_error *err)
{
    *out = (wold_dem_files){WOLD_ARENA_NEW(arena, wold_mosaic, settings->file_count)};
    wold_mosaic_part *parts = WOLD_ARENA_NEW(arena, wold_mosaic_part, settings->file_count);
    if (arena->failed)
        return wold_no_memory(err);
    for (size_t i = 0; i < settings->file_count; i++) {
        wold_path path;
        WOLD_TRY(wold_check_cancel(arena->ctx, err));
        WOLD_TRY(wold_path_resolve(&path, folder, wold_dem_settings_file(settings, i), err));
        WOLD_TRY(wold_raster_open(arena, path.text, settings, &parts[i].raster, err));
        add_part(out, &parts[i]);
    }
    if (out->count > WOLD_MAX_ELEVATION_LAYERS)
        return wold_fail(err, WOLD_TOO_LARGE,
                         "the files lie on %zu different grids, and the limit is %d; join them "
                         "into one with gdalbuildvrt",
                         out->count, WOLD_MAX_ELEVATION_LAYERS);
    for (size_t i = 0; i < out->count; i++) {
        wold_mosaic *mosaic = &out->mosaics[i];
        settle(mosaic);
        WOLD_TRY(wold_error_in_file(wold_mosaic_measure(mosaic, err), err,
                                    mosaic->parts->raster.path, 0));
    }
    sort_coarsest_first(out);
    return find_origin(out, settings, err);
}

bool wold_mosaic_holds(const wold_mosaic *mosaic, double u, double v, double slack)
{
    for (const wold_mosaic_part *part = mosaic->parts; part; part = part->next)
        if (u >= (double)part->left - slack && v >= (double)part->top - slack &&
            u <= (double)(part->left + part->raster.columns - 1) + slack &&
            v <= (double)(part->top + part->raster.rows - 1) + slack)
            return true;
    return false;
}
