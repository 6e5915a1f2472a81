#include "core/context.h"
#include "core/error.h"
#include "core/maths.h"
#include "water/solver.h"

static const wold_water_desc defaults = {.struct_size = sizeof defaults,
                                         .extent = 4096,
                                         .runoff_mm = 1000,
                                         .meander = 1,
                                         .lake_depth = -1,
                                         .lake_km2 = -1};

void wold_water_desc_init(wold_water_desc *desc, size_t size)
{
    wold_desc_init(desc, size, &defaults, sizeof defaults);
}

static wold_status check_range(const char *name, double value, double low, double high,
                               wold_error *err)
{
    if (value >= low && value <= high)
        return WOLD_OK;
    return wold_fail(err, WOLD_INVALID, "the water's %s must be from %g to %g", name, low, high);
}

static wold_status check_desc(const wold_water_desc *d, wold_error *err)
{
    if (!d->height || (d->spring_count && !d->springs))
        return wold_fail(err, WOLD_INVALID, "water needs a height source, and the springs counted");
    if (d->spring_count > WOLD_MAX_SPRINGS)
        return wold_fail(err, WOLD_TOO_LARGE, "%zu springs are past the limit of %d",
                         d->spring_count, WOLD_MAX_SPRINGS);
    WOLD_TRY(check_range("extent", d->extent, 1, 2e7, err));
    WOLD_TRY(check_range("water_level", d->water_level, -INFINITY, 1e7, err));
    WOLD_TRY(check_range("catchment_km2", d->catchment_km2, 0, 1e9, err));
    WOLD_TRY(check_range("runoff_mm", d->runoff_mm, 1, 20000, err));
    WOLD_TRY(check_range("meander", d->meander, 0, 2, err));
    WOLD_TRY(check_range("lake_depth", d->lake_depth, -INFINITY, INFINITY, err));
    WOLD_TRY(check_range("lake_km2", d->lake_km2, -INFINITY, INFINITY, err));
    for (size_t i = 0; i < d->spring_count; i++) {
        const wold_spring *spring = &d->springs[i];
        WOLD_TRY(check_range("spring discharge", spring->discharge, 1e-4, 1000, err));
        WOLD_TRY(check_range("spring place", fabs(spring->x) + fabs(spring->z), 0, 2e7, err));
    }
    return WOLD_OK;
}

/* Samples 8 m apart; 4 m in a small world, and further apart in one of over 16 km. */
static wold_grid solving_grid(double extent)
{
    const double cells = wold_clamp(ceil(extent / 8), wold_min(ceil(extent / 4), 256), 2048);
    return wold_world_grid(extent, (uint32_t)wold_max(cells, 4) + 1);
}

/* Elevation data is full of false hollows, which grow with the distance between its samples. */
static void settle_lake_sizes(wold_water_desc *d)
{
    const wold_height_info *ground = wold_height_describe(d->height);
    const double spacing = ground->real ? ground->data_spacing : 0;
    const bool springs_alone = d->catchment_km2 == 0; /* their few lakes cannot crowd the land */
    if (d->lake_depth < 0)
        d->lake_depth = (springs_alone ? 4 : 6) + wold_min(spacing / 4, 20);
    if (d->lake_km2 < 0)
        d->lake_km2 = wold_max(springs_alone ? 0.002 : 0.01, 16 * spacing * spacing / 1e6);
}

static wold_status run_steps(wold_solver *s, wold_error *err)
{
    WOLD_TRY(wold_water_heights(s->water, &s->scratch, &s->heights, err));
    WOLD_TRY(wold_find_runoff(s, err));
    WOLD_TRY(wold_find_lakes(s, err));
    WOLD_TRY(wold_check_cancel(s->water->ctx, err));
    WOLD_TRY(wold_trace_courses(s, err));
    WOLD_TRY(wold_settle_profiles(s, err));
    return wold_list_rivers(s, err);
}

static wold_status solve(wold_water *water, const wold_water_desc *desc, wold_error *err)
{
    WOLD_TRY(wold_sink_sea(water, desc->height, err));
    water->info.land = water->terrain;
    if (desc->spring_count == 0 && desc->catchment_km2 == 0)
        return WOLD_OK;
    wold_solver s = {water, *desc, {water->ctx}, water->grid};
    s.cells = s.grid.columns * s.grid.rows;
    settle_lake_sizes(&s.desc);
    const wold_status status = run_steps(&s, err);
    wold_drainage_destroy(s.drainage);
    WOLD_VEC_FREE(water->ctx, &s.nodes);
    wold_arena_free(&s.scratch);
    WOLD_TRY(status);
    if (water->stretch_count == 0 && water->info.lake_count == 0)
        return WOLD_OK;
    WOLD_TRY(wold_cut_beds(water, err));
    water->info.land = water->with_beds;
    return wold_tabulate_prints(water, err);
}

wold_status wold_water_create(wold_context *ctx, const wold_water_desc *desc, wold_water **out,
                              wold_error *err)
{
    *out = NULL;
    wold_water_desc d = defaults;
    WOLD_TRY(wold_desc_read(&d, sizeof d, desc, err));
    WOLD_TRY(check_desc(&d, err));
    wold_water *water = WOLD_NEW(ctx, wold_water, 1);
    if (!water)
        return wold_no_memory(err);
    *water = (wold_water){.ctx = ctx,
                          .arena = {ctx},
                          .extent = d.extent,
                          .level = d.water_level,
                          .grid = solving_grid(d.extent)};
    const wold_status status = solve(water, &d, err);
    if (status == WOLD_OK)
        *out = water;
    else
        wold_water_destroy(water);
    return status;
}

void wold_water_destroy(wold_water *water)
{
    if (!water)
        return;
    wold_height_destroy(water->with_beds);
    wold_height_destroy(water->with_sea_bed);
    wold_arena_free(&water->arena);
    wold_free(water->ctx, water);
}

const wold_water_info *wold_water_describe(const wold_water *water)
{
    return &water->info;
}
