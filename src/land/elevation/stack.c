#include "land/elevation/stack.h"

#include "core/error.h"
#include "core/jobs.h"
#include "core/maths.h"

#define BEND_SAMPLES 4 /* of the sheet below */
#define NODES_PER_SAMPLE 16
#define MAX_SEAM_SIDE 1024

static void sample_sheet(const wold_dem_stack *stack, const wold_dem_stack_layer *layer,
                         const wold_samples *at, double *y)
{
    const wold_dem_sheet *sheet = &layer->sheet;
    double u[WOLD_DEM_BATCH], v[WOLD_DEM_BATCH];
    wold_placement_locate(&sheet->placement, at->count, at->x, at->z, u, v);
    wold_dem_sheet_sample(sheet, at->count, u, v, y);
    if (stack->detail.amount > 0)
        wold_detail_add(&stack->detail, sheet, &layer->setting, at->count, u, v, at->spacing, y);
}

/* Where each sample lies among a seam's nodes, and how much of its height is the layer's own. */
typedef struct shares {
    double column[WOLD_DEM_BATCH], row[WOLD_DEM_BATCH], own[WOLD_DEM_BATCH];
    double least, most;
} shares;

static void find_shares(const wold_dem_stack_layer *layer, const wold_samples *at, shares *out)
{
    const wold_grid *grid = &layer->grid;
    out->least = 1;
    out->most = 0;
    for (size_t k = 0; k < at->count; k++) {
        const double column = at->x[k] / grid->spacing - (double)grid->first_column;
        const double row = at->z[k] / grid->spacing - (double)grid->first_row;
        out->column[k] = wold_clamp(column, 0, grid->columns - 2.0);
        out->row[k] = wold_clamp(row, 0, grid->rows - 2.0);
        const size_t i = (size_t)out->column[k], j = (size_t)out->row[k];
        const uint8_t *north = layer->inside + j * grid->columns + i,
                      *south = north + grid->columns;
        const double s = wold_smoothstep(out->column[k] - (double)i);
        out->own[k] = wold_lerp(wold_lerp(north[0], north[1], s), wold_lerp(south[0], south[1], s),
                                wold_smoothstep(out->row[k] - (double)j));
        out->least = wold_min(out->least, out->own[k]);
        out->most = wold_max(out->most, out->own[k]);
    }
}

/* The ground of the lowest `count` layers, for one batch. */
static void sample_layers(const wold_dem_stack *stack, size_t count, const wold_samples *at,
                          double *y)
{
    shares share;
    size_t lowest = count - 1;
    for (; lowest > 0; lowest--) {
        find_shares(&stack->layers[lowest], at, &share);
        if (share.least == 1)
            break;
    }
    sample_sheet(stack, &stack->layers[lowest], at, y);
    for (size_t index = lowest + 1; index < count; index++) {
        const wold_dem_stack_layer *layer = &stack->layers[index];
        double values[WOLD_DEM_BATCH];
        find_shares(layer, at, &share);
        wold_cells_interpolate(&layer->bend, at->count, share.column, share.row, values);
        for (size_t k = 0; k < at->count; k++)
            y[k] += values[k];
        if (share.most == 0)
            continue;
        sample_sheet(stack, layer, at, values);
        for (size_t k = 0; k < at->count; k++)
            y[k] = share.own[k] == 1 ? values[k] : wold_lerp(y[k], values[k], share.own[k]);
    }
}

static size_t batch_size(size_t left)
{
    return left < WOLD_DEM_BATCH ? left : WOLD_DEM_BATCH;
}

void wold_dem_stack_sample(const wold_dem_stack *stack, const wold_samples *at, double *y)
{
    for (size_t first = 0; first < at->count; first += WOLD_DEM_BATCH) {
        const wold_samples batch = {batch_size(at->count - first), at->x + first, at->z + first,
                                    at->spacing};
        sample_layers(stack, stack->count, &batch, y + first);
    }
}

typedef struct seam_work {
    const wold_dem_stack *stack;
    size_t index;
} seam_work;

/* For one batch of nodes: how far the layer's data lies above the ground below; NaN off the data.
 */
static wold_status measure_difference(void *data, size_t batch, wold_error *err)
{
    (void)err;
    const seam_work *work = data;
    const wold_dem_stack_layer *layer = &work->stack->layers[work->index];
    const wold_grid *grid = &layer->grid;
    const size_t first = batch * WOLD_DEM_BATCH;
    double x[WOLD_DEM_BATCH] = {0}, z[WOLD_DEM_BATCH] = {0}, u[WOLD_DEM_BATCH], v[WOLD_DEM_BATCH];
    const wold_samples at = {batch_size(wold_cells_count(&layer->bend) - first), x, z};
    for (size_t k = 0; k < at.count; k++) {
        x[k] = wold_grid_x(grid, (int64_t)((first + k) % grid->columns));
        z[k] = wold_grid_z(grid, (int64_t)((first + k) / grid->columns));
    }
    double own[WOLD_DEM_BATCH], below[WOLD_DEM_BATCH];
    sample_sheet(work->stack, layer, &at, own);
    sample_layers(work->stack, work->index, &at, below);
    wold_placement_locate(&layer->sheet.placement, at.count, x, z, u, v);
    for (size_t k = 0; k < at.count; k++)
        layer->bend.values[first + k] =
            wold_dem_sheet_gap(&layer->sheet, u[k], v[k]) < 0.01 ? (float)(own[k] - below[k]) : NAN;
    return WOLD_OK;
}

static wold_status join_layer(wold_arena *arena, const wold_dem_stack *stack, size_t index,
                              wold_error *err)
{
    wold_dem_stack_layer *layer = &stack->layers[index];
    const wold_rect bounds = layer->sheet.placement.bounds;
    const double below = wold_mosaic_spacing(stack->layers[index - 1].sheet.mosaic);
    const double side = wold_max(bounds.max_x - bounds.min_x, bounds.max_z - bounds.min_z);
    const double spacing = wold_max(wold_mosaic_spacing(layer->sheet.mosaic),
                                    wold_max(below / NODES_PER_SAMPLE, side / MAX_SEAM_SIDE));
    const int64_t reach = (int64_t)wold_max(BEND_SAMPLES * below / spacing, BEND_SAMPLES);

    /* The outer nodes are left unbent, and stand for everything beyond them. */
    const int64_t margin = reach + 4;
    wold_grid *grid = &layer->grid;
    *grid = (wold_grid){0, 0, spacing, wold_floor(bounds.min_x / spacing) - margin,
                        wold_floor(bounds.min_z / spacing) - margin};
    grid->columns =
        (uint32_t)(wold_floor(bounds.max_x / spacing) + margin + 2 - grid->first_column);
    grid->rows = (uint32_t)(wold_floor(bounds.max_z / spacing) + margin + 2 - grid->first_row);
    const size_t count = (size_t)grid->columns * grid->rows;
    layer->bend = (wold_cells){WOLD_ARENA_NEW(arena, float, count), grid->columns, grid->rows};
    layer->inside = WOLD_ARENA_NEW(arena, uint8_t, count);
    uint8_t *gaps = WOLD_ARENA_NEW(arena, uint8_t, count);
    if (arena->failed)
        return wold_no_memory(err);

    seam_work work = {stack, index};
    WOLD_TRY(wold_parallel_for(arena->ctx, (count + WOLD_DEM_BATCH - 1) / WOLD_DEM_BATCH,
                               measure_difference, &work, err));
    wold_cells_measure_gaps(&layer->bend, gaps);
    for (size_t i = 0; i < count; i++)
        if (gaps[i] > reach)
            layer->bend.values[i] = 0;
    /* The sheet fades in where it has data on both sides, and never where it is only filled. */
    for (size_t i = grid->columns; i < count - grid->columns; i++)
        layer->inside[i] = !(gaps[i] | gaps[i - 1] | gaps[i + 1] | gaps[i - grid->columns] |
                             gaps[i + grid->columns]);
    return wold_cells_fill(arena->ctx, &layer->bend, NULL, NULL, err);
}

wold_status wold_dem_stack_join(wold_arena *arena, const wold_dem_stack *stack, wold_error *err)
{
    for (size_t index = 1; index < stack->count; index++)
        WOLD_TRY(join_layer(arena, stack, index, err));
    return WOLD_OK;
}
