/* Where water runs on the grid, and how much. */
#include "core/context.h"
#include "core/error.h"
#include "core/jobs.h"
#include "core/maths.h"
#include "core/random.h"
#include "water/solver.h"

#define BAND_ROWS 48
#define SECONDS_A_YEAR 31557600.0
#define MAX_RIVER_CELLS 500000

typedef struct sampling {
    const wold_water *water;
    float *heights;
} sampling;

static wold_status sample_band(void *work, size_t index, wold_error *err)
{
    const sampling *job = work;
    wold_grid band = job->water->grid;
    band.first_row = (int64_t)index * BAND_ROWS;
    band.rows = (uint32_t)wold_min(BAND_ROWS, band.rows - band.first_row);
    wold_height_sample_grid(job->water->terrain, &band,
                            job->heights + band.first_row * band.columns);
    (void)err;
    return WOLD_OK;
}

wold_status wold_water_heights(const wold_water *water, wold_arena *arena, float **heights,
                               wold_error *err)
{
    const wold_grid *grid = &water->grid;
    *heights = wold_arena_alloc(arena, (size_t)grid->columns * grid->rows, sizeof **heights);
    if (!*heights)
        return wold_no_memory(err);
    sampling job = {water, *heights};
    return wold_parallel_for(water->ctx, (grid->rows + BAND_ROWS - 1) / BAND_ROWS, sample_band,
                             &job, err);
}

uint32_t wold_cell_at(const wold_grid *grid, double x, double z)
{
    const double column = (x - grid->origin_x) / grid->spacing + 0.5;
    const double row = (z - grid->origin_z) / grid->spacing + 0.5;
    return (uint32_t)wold_clamp(row, 0, grid->rows - 1) * grid->columns +
           (uint32_t)wold_clamp(column, 0, grid->columns - 1);
}

/* Width grows as a power of discharge, as in nature, but small streams are drawn far wider than
 * they are: the narrowest must show on ground sampled every 4 m. */
double wold_river_width(double discharge)
{
    return wold_clamp(8 * wold_pow(discharge / 0.01, 1.0 / 3), 7, 300);
}

/* A random share of the fall across a cell. With only eight ways to go, water on a smooth slope
 * would run dead straight, up to 22 degrees off the fall line; this keeps it within about 6. */
static double dither(const wold_solver *s, uint32_t cell, uint32_t column, uint32_t row)
{
    const uint32_t columns = s->grid.columns;
    if (column == 0 || row == 0 || column + 1 == columns || row + 1 == s->grid.rows)
        return 0;
    const float *y = s->heights + cell;
    const double fall = wold_hypot(y[1] - y[-1], y[columns] - y[-(ptrdiff_t)columns]) / 2;
    return 0.45 * fall * wold_unit(wold_mix(cell));
}

/* Sets the heights to drain. Shallow dips make water gather into winding rivers on flat land too.
 * Nothing is raised, so no lake stands above its true rim, and the sea stays where it is. */
static void roughen(wold_solver *s)
{
    enum {
        SWELL = 9 /* cells */
    };
    const double height = 0.4;
    const float sea = (float)s->water->level, just_dry = nextafterf(sea, INFINITY);
    for (uint32_t row = 0, cell = 0; row < s->grid.rows; row++) {
        const int64_t j = row / SWELL;
        const double v = wold_smoothstep((row % SWELL + 0.37) / SWELL);
        double west = 0, east = 0;
        for (uint32_t column = 0; column < s->grid.columns; column++, cell++) {
            if (column % SWELL == 0) {
                const int64_t i = column / SWELL;
                west = east;
                east = wold_lerp(wold_unit(wold_hash_cell(0, i, j)),
                                 wold_unit(wold_hash_cell(0, i, j + 1)), v);
            }
            const double swell = wold_lerp(west, east, (column % SWELL + 0.37) / SWELL);
            const float y = s->heights[cell],
                        rough = (float)(y - height * swell - dither(s, cell, column, row));
            s->routing[cell] = y <= sea ? y : rough > just_dry ? rough : just_dry;
        }
    }
}

static bool is_inside(const wold_solver *s, const wold_spring *spring)
{
    return wold_max(fabs(spring->x), fabs(spring->z)) <= s->water->extent / 2;
}

/* Never on the rim, which would take the water at once. */
static uint32_t spring_cell(const wold_solver *s, const wold_spring *spring)
{
    const double most = s->water->extent / 2 - s->grid.spacing;
    return wold_cell_at(&s->grid, wold_clamp(spring->x, -most, most),
                        wold_clamp(spring->z, -most, most));
}

void wold_add_sources(const wold_solver *s, double *discharge)
{
    const double area = s->grid.spacing * s->grid.spacing;
    const double rain =
        s->desc.catchment_km2 > 0 ? area * s->desc.runoff_mm / 1000 / SECONDS_A_YEAR : 0;
    for (uint32_t cell = 0; cell < s->cells; cell++)
        discharge[cell] = rain;
    for (size_t i = 0; i < s->desc.spring_count; i++)
        if (is_inside(s, &s->desc.springs[i]))
            discharge[spring_cell(s, &s->desc.springs[i])] += s->desc.springs[i].discharge;
}

/* Marks the springs, and every cell below them as `fed`. */
static void open_springs(wold_solver *s, bool *fed)
{
    for (size_t i = 0; i < s->desc.spring_count; i++) {
        const wold_spring *spring = &s->desc.springs[i];
        uint32_t cell = spring_cell(s, spring);
        if (!is_inside(s, spring) || s->flow->receiver[cell] == cell) {
            wold_warn(s->water->ctx, "springs[%zu] is %s, so no river runs from it", i,
                      is_inside(s, spring) ? "under the water level" : "outside the world");
            continue;
        }
        s->has_spring[cell] = true;
        for (; !fed[cell]; cell = s->flow->receiver[cell])
            fed[cell] = true;
    }
}

wold_status wold_find_runoff(wold_solver *s, wold_error *err)
{
    s->routing = wold_arena_alloc(&s->scratch, s->cells, sizeof *s->routing);
    s->discharge = wold_arena_alloc(&s->scratch, s->cells, sizeof *s->discharge);
    s->has_spring = WOLD_ARENA_NEW(&s->scratch, bool, s->cells);
    bool *fed = WOLD_ARENA_NEW(&s->scratch, bool, s->cells);
    if (s->scratch.failed)
        return wold_no_memory(err);
    roughen(s);
    WOLD_TRY(wold_drainage_create(s->water->ctx, s->grid.columns, s->grid.rows, &s->drainage, err));
    WOLD_TRY(wold_drainage_solve(s->drainage, s->routing, s->water->level, err));
    s->flow = wold_drainage_describe(s->drainage);
    open_springs(s, fed);
    wold_add_sources(s, s->discharge);

    const double catchment = s->desc.catchment_km2 > 0 ? s->desc.catchment_km2 * 1e6 : INFINITY;
    const double least_cells = wold_max(catchment / (s->grid.spacing * s->grid.spacing), 8);
    uint32_t river_cells = 0;
    for (uint32_t i = 0; i < s->cells; i++) {
        const uint32_t cell = s->flow->order[i], next = s->flow->receiver[cell];
        if (next != cell)
            s->discharge[next] += s->discharge[cell];
        if (fed[cell] || s->flow->upstream[cell] >= least_cells)
            river_cells++;
        else
            s->discharge[cell] = 0;
    }
    if (river_cells <= MAX_RIVER_CELLS)
        return WOLD_OK;
    return wold_fail(err, WOLD_TOO_LARGE,
                     "%.0f km of rivers are past this world's limit of %.0f km; ask for a larger "
                     "catchment, or fewer springs",
                     river_cells * s->grid.spacing / 1000,
                     MAX_RIVER_CELLS * s->grid.spacing / 1000);
}
