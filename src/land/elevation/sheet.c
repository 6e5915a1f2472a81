#include "land/elevation/sheet.h"

#include "core/context.h"
#include "core/error.h"
#include "core/fingerprint.h"
#include "core/maths.h"

#define MAX_CELLS 40e6
#define OVERVIEW_SIDE 2048
/* An overview of a file that has none costs a read of all of it. Past this many samples, one that
 * only stands for ground outside the world is picked from a few blocks instead. */
#define CHEAP_SAMPLES 256e6
#define SPARSE_OVERVIEW_SIDE 24
/* Roads, rivers and normals look a little beyond the world's edge. */
#define MARGIN_SHARE 0.02
#define MARGIN_METRES 64
/* Anything further from sea level is a mark for a void that the file did not declare. */
#define DEEPEST (-12000.0F)
#define HIGHEST 30000.0F

static int64_t divide_down(int64_t a, int64_t b)
{
    return a / b - (a % b < 0);
}

/* Along one axis: the level's cells whose middles lie in a part, and the part's samples for them.
 */
typedef struct overlap {
    int64_t first_cell, cells, first_sample, samples;
} overlap;

static overlap overlap_of(int64_t level_start, int64_t level_cells, int64_t factor,
                          int64_t part_start, int64_t part_samples)
{
    const int64_t shift = part_start - level_start, round_up = factor - 1 - factor / 2;
    int64_t first = divide_down(shift + round_up, factor);
    int64_t end = divide_down(shift + part_samples + round_up, factor);
    first = first > 0 ? first : 0;
    end = end < level_cells ? end : level_cells;
    int64_t from = first * factor - shift, to = end * factor - shift;
    from = from > 0 ? from : 0;
    to = to < part_samples ? to : part_samples;
    return (overlap){first, end - first, from, to - from};
}

static bool part_window(const wold_dem_sheet_level *level, const wold_mosaic_part *part,
                        wold_raster_window *window)
{
    const wold_cells *cells = &level->cells;
    const overlap across =
        overlap_of(level->left, cells->columns, level->factor, part->left, part->raster.columns);
    const overlap down =
        overlap_of(level->top, cells->rows, level->factor, part->top, part->raster.rows);
    if (across.cells <= 0 || down.cells <= 0)
        return false;
    *window = (wold_raster_window){.left = across.first_sample,
                                   .top = down.first_sample,
                                   .width = across.samples,
                                   .height = down.samples,
                                   .columns = (uint32_t)across.cells,
                                   .rows = (uint32_t)down.cells,
                                   .values = cells->values + down.first_cell * cells->columns +
                                             across.first_cell,
                                   .stride = cells->columns};
    return true;
}

static wold_status read_parts(wold_context *ctx, const wold_mosaic *mosaic, bool rough,
                              const wold_dem_sheet_level *level, wold_error *err)
{
    for (size_t i = 0; i < wold_cells_count(&level->cells); i++)
        level->cells.values[i] = NAN;
    for (const wold_mosaic_part *part = mosaic->parts; part; part = part->next) {
        wold_raster_window window;
        if (!part_window(level, part, &window))
            continue;
        window.rough = rough;
        WOLD_TRY(wold_check_cancel(ctx, err));
        WOLD_TRY(wold_error_in_file(part->raster.read(ctx, &part->raster, &window, err), err,
                                    part->raster.path, 0));
    }
    return WOLD_OK;
}

/* Leaves the level in metres, and counts its voids. */
static wold_status read_level(wold_arena *arena, const wold_mosaic *mosaic, bool rough,
                              wold_dem_sheet_level *level, size_t *voids, wold_error *err)
{
    const size_t count = wold_cells_count(&level->cells);
    float *values = level->cells.values = wold_arena_alloc(arena, count, sizeof(float));
    if (!values)
        return wold_no_memory(err);
    WOLD_TRY(read_parts(arena->ctx, mosaic, rough, level, err));
    const double scale = mosaic->parts->raster.scale, offset = mosaic->parts->raster.offset;
    const bool on_earth = wold_mosaic_is_on_earth(mosaic);
    if (level->factor == 1)
        WOLD_TRY(wold_cells_smooth_terraces(arena->ctx, &level->cells,
                                            on_earth ? (float)(-offset / scale) : NAN, err));
    /* A stated range is the user's word, however high or deep. */
    const bool ranged = mosaic->parts->raster.ranged;
    const float low = ranged ? -1e6F : DEEPEST, high = ranged ? 1e6F : HIGHEST;
    size_t missing = 0;
    for (size_t i = 0; i < count; i++) {
        const float metres = (float)(values[i] * scale + offset);
        const bool sound = (metres >= low) & (metres <= high);
        values[i] = sound ? metres : NAN;
        missing += !sound;
    }
    *voids = missing;
    return WOLD_OK;
}

static wold_status fill_level(wold_arena *arena, wold_dem_sheet_level *level, bool with_gaps,
                              wold_fill_guide *guide, const void *user, wold_error *err)
{
    if (with_gaps) {
        level->gaps = wold_arena_alloc(arena, wold_cells_count(&level->cells), 1);
        if (!level->gaps)
            return wold_no_memory(err);
        wold_cells_measure_gaps(&level->cells, level->gaps);
    }
    return wold_cells_fill(arena->ctx, &level->cells, guide, user, err);
}

static double to_cells(double sample, int64_t start, int64_t factor)
{
    return (sample - (double)start - (double)(factor - 1) / 2) / (double)factor;
}

static double to_samples(double cell, int64_t start, int64_t factor)
{
    return cell * (double)factor + (double)start + (double)(factor - 1) / 2;
}

static void sample_level(const wold_dem_sheet_level *level, size_t count, const double *u,
                         const double *v, double *y)
{
    double across[WOLD_DEM_BATCH], down[WOLD_DEM_BATCH];
    for (size_t i = 0; i < count; i++) {
        across[i] = to_cells(u[i], level->left, level->factor);
        down[i] = to_cells(v[i], level->top, level->factor);
    }
    if (count > 0)
        wold_cells_interpolate(&level->cells, count, across, down, y);
}

static float overview_guide(const void *user, double column, double row)
{
    const wold_dem_sheet *sheet = user;
    const double u = to_samples(column, sheet->window.left, sheet->window.factor);
    const double v = to_samples(row, sheet->window.top, sheet->window.factor);
    double y;
    sample_level(&sheet->overview, 1, &u, &v, &y);
    return (float)y;
}

/* The u and v that a square about the origin covers. */
static wold_rect samples_under(const wold_placement *placement, double half)
{
    double x[25], z[25], u[25], v[25];
    for (int j = 0; j < 5; j++) {
        for (int i = 0; i < 5; i++) {
            x[5 * j + i] = half * (i - 2) / 2;
            z[5 * j + i] = half * (j - 2) / 2;
        }
    }
    wold_placement_locate(placement, 25, x, z, u, v);
    return wold_samples_rect(&(wold_samples){25, u, v});
}

static void count_voids(wold_dem_sheet *sheet, wold_rect world)
{
    const wold_dem_sheet_level *level = &sheet->window;
    for (const wold_mosaic_part *part = sheet->mosaic->parts; part; part = part->next) {
        wold_raster_window window;
        if (!part_window(level, part, &window))
            continue;
        for (size_t j = 0; j < window.rows; j++) {
            const double v = to_samples((double)j, part->top + window.top, level->factor);
            const bool row_in_world = v >= world.min_z && v <= world.max_z;
            const float *values = window.values + j * window.stride;
            uint32_t voids = 0;
            for (size_t i = 0; i < window.columns; i++)
                voids += isnan(values[i]) != 0;
            sheet->voids += voids;
            for (size_t i = 0; row_in_world && voids > 0 && i < window.columns; i++) {
                const double u = to_samples((double)i, part->left + window.left, level->factor);
                sheet->voids_in_world += isnan(values[i]) && u >= world.min_x && u <= world.max_x;
            }
        }
    }
}

/* Along one axis: the first sample, and the count of cells, of a window from low to high. */
static double window_span(double low, double high, int64_t samples, int64_t factor, int64_t *start)
{
    const double reach = (double)factor * WOLD_FILL_REACH, block = (double)factor * WOLD_FILL_BLOCK;
    const double from = wold_clamp(floor((low - reach) / block) * block, 0, (double)samples);
    const double to = wold_clamp(high + reach, 0, (double)samples);
    *start = (int64_t)from;
    return ceil((to - from) / (double)factor);
}

/* The finest window that can be afforded; it has no cells if the area misses the mosaic. */
static wold_dem_sheet_level plan_window(const wold_mosaic *mosaic, wold_rect area)
{
    if ((double)mosaic->columns * (double)mosaic->rows <= MAX_CELLS)
        return (wold_dem_sheet_level){
            {NULL, (uint32_t)mosaic->columns, (uint32_t)mosaic->rows}, 0, 0, 1};
    for (wold_dem_sheet_level level = {.factor = 1};; level.factor *= 2) {
        const double columns =
            window_span(area.min_x, area.max_x, mosaic->columns, level.factor, &level.left);
        const double rows =
            window_span(area.min_z, area.max_z, mosaic->rows, level.factor, &level.top);
        if (columns * rows <= MAX_CELLS) {
            if (columns > 0 && rows > 0)
                level.cells = (wold_cells){NULL, (uint32_t)columns, (uint32_t)rows};
            return level;
        }
    }
}

static wold_dem_sheet_level plan_overview(const wold_mosaic *mosaic, bool guides_fill)
{
    double unaided = 0;
    for (const wold_mosaic_part *part = mosaic->parts; part; part = part->next)
        if (!part->raster.has_overviews)
            unaided += (double)part->raster.columns * (double)part->raster.rows;
    const int64_t side =
        guides_fill || unaided <= CHEAP_SAMPLES ? OVERVIEW_SIDE : SPARSE_OVERVIEW_SIDE;
    const int64_t longer = mosaic->columns > mosaic->rows ? mosaic->columns : mosaic->rows;
    const int64_t factor = (longer + side - 1) / side;
    const wold_cells cells = {NULL, (uint32_t)((mosaic->columns + factor - 1) / factor),
                              (uint32_t)((mosaic->rows + factor - 1) / factor)};
    return (wold_dem_sheet_level){cells, 0, 0, factor};
}

static wold_status no_heights(const wold_mosaic *mosaic, wold_error *err)
{
    wold_fail(err, WOLD_INVALID,
              "holds no heights: every sample is void, or over 12 km deep or 30 km high; check its "
              "nodata value and its unit");
    return wold_error_in_file(WOLD_INVALID, err, mosaic->parts->raster.path, 0);
}

static wold_status load_overview(wold_arena *arena, wold_dem_sheet *sheet, bool guides_fill,
                                 bool with_gaps, wold_error *err)
{
    wold_dem_sheet_level *level = &sheet->overview;
    *level = plan_overview(sheet->mosaic, guides_fill);
    size_t voids = 0;
    WOLD_TRY(read_level(arena, sheet->mosaic, true, level, &voids, err));
    if (voids == wold_cells_count(&level->cells)) {
        /* Picking can miss a small patch of data altogether. */
        const wold_cells *window = &sheet->window.cells;
        for (size_t i = 0; i < wold_cells_count(window) && isnan(level->cells.values[0]); i++)
            level->cells.values[0] = window->values[i];
        if (isnan(level->cells.values[0]))
            return no_heights(sheet->mosaic, err);
    }
    return voids ? fill_level(arena, level, with_gaps, NULL, NULL, err) : WOLD_OK;
}

wold_status wold_dem_sheet_load(wold_arena *arena, const wold_dem_files *files,
                                const wold_mosaic *mosaic, double extent, bool with_gaps,
                                wold_dem_sheet *out, wold_error *err)
{
    *out = (wold_dem_sheet){mosaic};
    const double half = extent * (0.5 + MARGIN_SHARE) + MARGIN_METRES;
    WOLD_TRY(wold_error_in_file(wold_placement_create(arena, files, mosaic,
                                                      (wold_rect){-half, -half, half, half},
                                                      &out->placement, err),
                                err, mosaic->parts->raster.path, 0));
    wold_dem_sheet_level *window = &out->window;
    *window = plan_window(mosaic, samples_under(&out->placement, half));
    const size_t count = wold_cells_count(&window->cells);
    size_t voids = 0;
    if (count > 0)
        WOLD_TRY(read_level(arena, mosaic, false, window, &voids, err));
    if (voids > 0)
        count_voids(out, samples_under(&out->placement, extent / 2));

    const bool whole = (double)mosaic->columns * (double)mosaic->rows <= MAX_CELLS;
    if (whole && voids == count)
        return no_heights(mosaic, err);
    if (!whole)
        WOLD_TRY(load_overview(arena, out, voids > 0 && wold_cells_need_guide(&window->cells),
                               with_gaps, err));
    if (voids == 0)
        return WOLD_OK;
    return fill_level(arena, window, with_gaps, whole ? NULL : overview_guide, out, err);
}

static uint64_t print_level(uint64_t print, const wold_dem_sheet_level *level)
{
    const size_t count = wold_cells_count(&level->cells);
    const int64_t layout[] = {level->left, level->top, level->factor, level->cells.columns};
    if (count == 0)
        return print;
    print = wold_print_bytes(print, layout, sizeof layout);
    print = wold_print_bytes(print, level->cells.values, count * sizeof *level->cells.values);
    return level->gaps ? wold_print_bytes(print, level->gaps, count) : print;
}

uint64_t wold_dem_sheet_fingerprint(const wold_dem_sheet *sheet)
{
    const wold_mosaic *mosaic = sheet->mosaic;
    const double shape[] = {(double)mosaic->columns, (double)mosaic->rows, mosaic->cell[0],
                            mosaic->cell[1], wold_mosaic_is_on_earth(mosaic)};
    const uint64_t print =
        wold_print_bytes(wold_placement_fingerprint(&sheet->placement), shape, sizeof shape);
    return print_level(print_level(print, &sheet->window), &sheet->overview);
}

/* Beyond the mosaic, the ground is that of its nearest edge. */
static const wold_dem_sheet_level *level_at(const wold_dem_sheet *sheet, double u, double v)
{
    const wold_dem_sheet_level *window = &sheet->window;
    if (!sheet->overview.cells.values)
        return window;
    u = wold_clamp(u, 0, (double)sheet->mosaic->columns - 1) - (double)window->left;
    v = wold_clamp(v, 0, (double)sheet->mosaic->rows - 1) - (double)window->top;
    const bool inside = u >= 0 && u < (double)(window->cells.columns * window->factor) && v >= 0 &&
                        v < (double)(window->cells.rows * window->factor);
    return inside ? window : &sheet->overview;
}

void wold_dem_sheet_sample(const wold_dem_sheet *sheet, size_t count, const double *u,
                           const double *v, double *y)
{
    if (!sheet->overview.cells.values) {
        wold_cells_interpolate(&sheet->window.cells, count, u, v, y);
        return;
    }
    for (size_t start = 0, end = 0; start < count; start = end) {
        const wold_dem_sheet_level *level = level_at(sheet, u[start], v[start]);
        while (end < count && level_at(sheet, u[end], v[end]) == level)
            end++;
        sample_level(level, end - start, u + start, v + start, y + start);
    }
}

double wold_dem_sheet_gap(const wold_dem_sheet *sheet, double u, double v)
{
    const double last_u = (double)sheet->mosaic->columns - 1;
    const double last_v = (double)sheet->mosaic->rows - 1;
    const double beyond = wold_hypot(u - wold_clamp(u, 0, last_u), v - wold_clamp(v, 0, last_v));
    const wold_dem_sheet_level *level = level_at(sheet, u, v);
    if (!level->gaps)
        return beyond;
    const size_t columns = level->cells.columns, rows = level->cells.rows;
    const double across = wold_clamp(to_cells(u, level->left, level->factor), 0, columns - 1.0);
    const double down = wold_clamp(to_cells(v, level->top, level->factor), 0, rows - 1.0);
    const size_t i = (size_t)across, j = (size_t)down, east = i + 1 < columns;
    const uint8_t *north = level->gaps + j * columns + i;
    const uint8_t *south = j + 1 < rows ? north + columns : north;
    const double s = across - (double)i;
    return beyond + (double)level->factor * wold_lerp(wold_lerp(north[0], north[east], s),
                                                      wold_lerp(south[0], south[east], s),
                                                      down - (double)j);
}
