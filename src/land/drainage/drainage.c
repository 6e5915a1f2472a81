/* Drainage: the way down from each cell, the way across flats, and what gathers along them. */
#include "land/drainage/drainage.h"

#include <float.h>
#include <string.h>

#include "core/context.h"
#include "core/error.h"
#include "core/jobs.h"
#include "core/maths.h"
#include "core/memory.h"

#define MAX_CELLS (UINT64_C(1) << 30)
#define ROWS_PER_TASK 64

wold_status wold_drainage_create(wold_context *ctx, uint32_t columns, uint32_t rows,
                                 wold_drainage **out, wold_error *err)
{
    *out = NULL;
    const uint64_t cells = (uint64_t)columns * rows;
    if (cells == 0)
        return wold_fail(err, WOLD_INVALID, "a grid to drain needs at least one row and column");
    if (cells > MAX_CELLS)
        return wold_fail(err, WOLD_TOO_LARGE,
                         "a grid of %u by %u is past the limit of 2^30 cells; drain a coarser one",
                         columns, rows);
    wold_drainage *d = WOLD_NEW(ctx, wold_drainage, 1);
    if (!d)
        return wold_no_memory(err);
    d->ctx = ctx;
    d->filled = wold_alloc(ctx, cells, sizeof *d->filled);
    d->receiver = wold_alloc(ctx, cells, sizeof *d->receiver);
    d->upstream = wold_alloc(ctx, cells, sizeof *d->upstream);
    d->order = wold_alloc(ctx, cells, sizeof *d->order);
    d->donors = wold_alloc(ctx, cells, sizeof *d->donors);
    if (!d->filled || !d->receiver || !d->upstream || !d->order || !d->donors) {
        wold_drainage_destroy(d);
        return wold_no_memory(err);
    }
    d->info = (wold_drainage_info){columns, rows, d->filled, d->receiver, d->upstream, d->order};
    *out = d;
    return WOLD_OK;
}

void wold_drainage_destroy(wold_drainage *drainage)
{
    if (!drainage)
        return;
    wold_context *ctx = drainage->ctx;
    wold_free(ctx, drainage->filled);
    wold_free(ctx, drainage->receiver);
    wold_free(ctx, drainage->upstream);
    wold_free(ctx, drainage->order);
    wold_free(ctx, drainage->donors);
    wold_free(ctx, drainage);
}

const wold_drainage_info *wold_drainage_describe(const wold_drainage *drainage)
{
    return &drainage->info;
}

typedef struct descent {
    wold_drainage *drainage;
    const float *heights;
    float sea_level;
} descent;

static bool all_finite(const float *values, uint32_t count)
{
    int finite = 1;
    for (uint32_t i = 0; i < count; i++)
        finite &= fabsf(values[i]) <= FLT_MAX;
    return finite;
}

static wold_status descend_rows(void *work, size_t index, wold_error *err)
{
    const descent *job = work;
    wold_drainage *d = job->drainage;
    const uint32_t columns = d->info.columns, rows = d->info.rows;
    wold_descent_fn *descend = columns < WOLD_MAX_LANES + 2
                                   ? wold_descent_scalar
                                   : WOLD_KERNEL_PICK(d->ctx->simd, wold_descent);
    for (uint32_t row = index * ROWS_PER_TASK; row < rows && row / ROWS_PER_TASK == index; row++) {
        const uint32_t first = row * columns, last = first + columns - 1;
        if (!all_finite(job->heights + first, columns))
            return wold_fail(err, WOLD_INVALID,
                             "row %u has a height that is not finite; fill its voids first", row);
        if (row == 0 || row == rows - 1 || columns < 3) {
            for (uint32_t cell = first; cell <= last; cell++)
                d->receiver[cell] = cell;
            continue;
        }
        d->receiver[first] = first;
        d->receiver[last] = last;
        descend(job->heights, columns, first + 1, columns - 2, job->sea_level, d->receiver);
    }
    return WOLD_OK;
}

typedef struct flats {
    const float *heights;
    uint32_t *receiver, *queue;
    int32_t offsets[8];
} flats;

/* Drains towards the `count` queued cells all that is undrained and level with them, nearest
 * first. Undrained cells are never on the rim, so they have all their neighbours. */
static void spread(const flats *f, uint32_t count)
{
    for (uint32_t next = 0; next < count; next++) {
        const uint32_t cell = f->queue[next];
        for (int k = 0; k < 8; k++) {
            const uint32_t other = cell + f->offsets[k];
            if (f->heights[other] == f->heights[cell] && f->receiver[other] == WOLD_UNDRAINED) {
                f->receiver[other] = cell;
                f->queue[count++] = other;
            }
        }
    }
}

/* A drained neighbour on the same level, or WOLD_UNDRAINED. */
static uint32_t way_off(const flats *f, uint32_t cell)
{
    for (int k = 0; k < 8; k++) {
        const uint32_t other = cell + f->offsets[k];
        if (f->heights[other] == f->heights[cell] && f->receiver[other] != WOLD_UNDRAINED)
            return other;
    }
    return WOLD_UNDRAINED;
}

/* Gives every cell a receiver. Returns the number of hollows, whose bottoms it lists in `order`. */
static uint32_t cross_flats(wold_drainage *d, const float *heights)
{
    const int32_t row = (int32_t)d->info.columns;
    const flats f = {heights,
                     d->receiver,
                     d->upstream,
                     {-row, -1, 1, row, -row - 1, -row + 1, row - 1, row + 1}};
    uint32_t *stuck = d->order, stuck_count = 0, brinks = 0, hollows = 0;
    for (uint32_t cell = 0, cells = d->info.columns * d->info.rows; cell < cells; cell++) {
        stuck[stuck_count] = cell;
        stuck_count += f.receiver[cell] == WOLD_UNDRAINED;
    }
    /* Brinks are all found before any is drained, or one would lead a whole row along with it. */
    for (uint32_t i = 0; i < stuck_count; i++)
        if (way_off(&f, stuck[i]) != WOLD_UNDRAINED)
            f.queue[brinks++] = stuck[i];
    for (uint32_t i = 0; i < brinks; i++) {
        const uint32_t way = way_off(&f, f.queue[i]);
        memcpy(&d->filled[i], &way, sizeof way);
    }
    for (uint32_t i = 0; i < brinks; i++)
        memcpy(&f.receiver[f.queue[i]], &d->filled[i], sizeof *f.receiver);
    spread(&f, brinks);

    for (uint32_t i = 0; i < stuck_count; i++) {
        const uint32_t cell = stuck[i];
        if (f.receiver[cell] != WOLD_UNDRAINED)
            continue;
        stuck[hollows++] = f.receiver[cell] = f.queue[0] = cell;
        spread(&f, 1);
    }
    return hollows;
}

/* Walks down from each source for as long as the cell reached has no other donor to wait for. */
static void accumulate(wold_drainage *d)
{
    const uint8_t taken = UINT8_MAX;
    const uint32_t cells = d->info.columns * d->info.rows, *receiver = d->receiver;
    uint32_t *upstream = d->upstream, *order = d->order;
    uint8_t *donors = d->donors;
    memset(donors, 0, cells);
    for (uint32_t cell = 0; cell < cells; cell++) {
        upstream[cell] = 1;
        donors[receiver[cell]] += receiver[cell] != cell;
    }
    for (uint32_t source = 0; source < cells; source++) {
        for (uint32_t cell = source; donors[cell] == 0;) {
            const uint32_t next = receiver[cell];
            donors[cell] = taken;
            *order++ = cell;
            if (next == cell)
                break;
            upstream[next] += upstream[cell];
            donors[next]--;
            cell = next;
        }
    }
}

wold_status wold_drainage_solve(wold_drainage *drainage, const float *heights, double sea_level,
                                wold_error *err)
{
    if (isnan(sea_level))
        return wold_fail(err, WOLD_INVALID, "the sea level is not a number; for none, -INFINITY");
    descent job = {drainage, heights, (float)wold_clamp(sea_level, -FLT_MAX, FLT_MAX)};
    const size_t tasks = (drainage->info.rows + ROWS_PER_TASK - 1) / ROWS_PER_TASK;
    WOLD_TRY(wold_parallel_for(drainage->ctx, tasks, descend_rows, &job, err));
    WOLD_TRY(wold_drainage_spill(drainage, heights, cross_flats(drainage, heights), err));
    accumulate(drainage);
    return WOLD_OK;
}
