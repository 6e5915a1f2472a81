#include "land/contours/contours.h"

#include "core/error.h"
#include "core/jobs.h"
#include "core/maths.h"

#define STRIP_ROWS 48

static const wold_contours_desc defaults = {
    .struct_size = sizeof defaults, .grid = {-2048, -2048, 4, 0, 0, 1025, 1025}, .interval = 10};

void wold_contours_desc_init(wold_contours_desc *desc, size_t size)
{
    wold_desc_init(desc, size, &defaults, sizeof defaults);
}

static wold_status check(const wold_contours_desc *desc, wold_error *err)
{
    const wold_grid *grid = &desc->grid;
    if (!desc->height == !desc->values)
        return wold_fail(err, WOLD_INVALID, "give contours either a height source or values");
    if (!(desc->interval >= 0.001) || !isfinite(desc->interval + desc->base))
        return wold_fail(err, WOLD_INVALID,
                         "the interval must be 0.001 m or more, and the base a number");
    if (grid->columns < 2 || grid->rows < 2 || !(grid->spacing > 0) ||
        !isfinite(grid->origin_x + grid->origin_z + grid->spacing))
        return wold_fail(err, WOLD_INVALID,
                         "the grid needs 2 x 2 samples or more, and a spacing above 0");
    if (grid->columns > WOLD_MAX_CONTOUR_SIDE || grid->rows > WOLD_MAX_CONTOUR_SIDE)
        return wold_fail(err, WOLD_TOO_LARGE, "the grid is over the limit of %d samples a side",
                         WOLD_MAX_CONTOUR_SIDE);
    return WOLD_OK;
}

typedef struct sampling {
    const wold_contours_desc *desc;
    float *values;
} sampling;

static wold_status sample_strip(void *work, size_t index, wold_error *err)
{
    (void)err;
    const sampling *job = work;
    const uint32_t first = (uint32_t)index * STRIP_ROWS;
    wold_grid strip = job->desc->grid;
    strip.first_row += first;
    strip.rows = strip.rows - first < STRIP_ROWS ? strip.rows - first : STRIP_ROWS;
    wold_height_sample_grid(job->desc->height, &strip, job->values + (size_t)first * strip.columns);
    return WOLD_OK;
}

static wold_status trace_source(wold_contours *self, const wold_contours_desc *desc,
                                wold_error *err)
{
    wold_context *ctx = self->arena.ctx;
    self->real = wold_height_describe(desc->height)->real;
    self->origin = wold_height_describe(desc->height)->origin;
    sampling job = {desc,
                    wold_alloc(ctx, (size_t)desc->grid.columns * desc->grid.rows, sizeof(float))};
    if (!job.values)
        return wold_no_memory(err);
    const size_t strips = (desc->grid.rows + STRIP_ROWS - 1) / STRIP_ROWS;
    wold_status status = wold_parallel_for(ctx, strips, sample_strip, &job, err);
    if (status == WOLD_OK)
        status = wold_contours_trace(&self->arena, &(wold_patch){desc->grid, job.values},
                                     &self->info, err);
    wold_free(ctx, job.values);
    return status;
}

wold_status wold_contours_create(wold_context *ctx, const wold_contours_desc *desc,
                                 wold_contours **out, wold_error *err)
{
    *out = NULL;
    wold_contours_desc own = defaults;
    WOLD_TRY(wold_desc_read(&own, sizeof own, desc, err));
    WOLD_TRY(check(&own, err));
    wold_contours *self = WOLD_NEW(ctx, wold_contours, 1);
    if (!self)
        return wold_no_memory(err);
    self->arena.ctx = ctx;
    self->info = (wold_contours_info){
        .area = wold_grid_rect(&own.grid), .interval = own.interval, .base = own.base};
    const wold_patch given = {own.grid, own.values};
    const wold_status status = own.height
                                   ? trace_source(self, &own, err)
                                   : wold_contours_trace(&self->arena, &given, &self->info, err);
    if (status == WOLD_OK)
        *out = self;
    else
        wold_contours_destroy(self);
    return status;
}

void wold_contours_destroy(wold_contours *contours)
{
    if (!contours)
        return;
    wold_context *ctx = contours->arena.ctx;
    wold_arena_free(&contours->arena);
    wold_free(ctx, contours);
}

const wold_contours_info *wold_contours_describe(const wold_contours *contours)
{
    return &contours->info;
}

bool wold_contour_is_index(const wold_contours_info *info, const wold_contour *line)
{
    const double level = round((line->elevation - info->base) / info->interval);
    return fmod(level, WOLD_INDEX_CONTOUR_STEP) == 0;
}
