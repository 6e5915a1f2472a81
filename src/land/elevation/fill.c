/* Filling voids by pull and push (Gortler and others, 1996): average the values up a pyramid until
 * no void is left, then come down again, relaxing each level towards a membrane stretched over the
 * void. The cost is linear in the area, whatever the voids' size. */
#include <string.h>

#include "core/context.h"
#include "core/error.h"
#include "core/maths.h"
#include "core/memory.h"
#include "land/elevation/cells.h"

/* A sweep carries a value two cells, and a push one more. Over the levels below a block, that must
 * stay within the reach: (2 SWEEPS + 1) (1 + 2 + 4 + 8 + 16) + 32 <= WOLD_FILL_REACH. */
#define SWEEPS 7
#define GUIDED_LEVELS 5
#define MAX_LEVELS 33

typedef struct level {
    wold_cells cells;
    uint8_t *near_data; /* within two cells of one that was not void; not for the first level */
} level;

typedef WOLD_VEC(uint32_t) indices;

/* Returns the number of voids that are left. */
static size_t pull(const wold_cells *fine, const wold_cells *coarse)
{
    size_t voids = 0;
    for (size_t j = 0; j < coarse->rows; j++) {
        const float *north = fine->values + 2 * j * fine->columns;
        const float *south = 2 * j + 1 < fine->rows ? north + fine->columns : north;
        float *out = coarse->values + j * coarse->columns;
        for (size_t i = 0; i < coarse->columns; i++) {
            const size_t west = 2 * i, east = west + (west + 1 < fine->columns);
            const float four[4] = {north[west], north[east], south[west], south[east]};
            float sum = 0, known = 0;
            for (int k = 0; k < 4; k++) {
                sum += isnan(four[k]) ? 0 : four[k];
                known += isnan(four[k]) ? 0.0F : 1.0F;
            }
            out[i] = known > 0 ? sum / known : NAN;
            voids += known == 0;
        }
    }
    return voids;
}

static void mark_near_data(const level *at, uint8_t *line)
{
    const size_t columns = at->cells.columns, rows = at->cells.rows;
    for (size_t j = 0; j < rows; j++) {
        const float *values = at->cells.values + j * columns;
        memset(line, 0, columns + 4);
        for (size_t i = 0; i < columns; i++)
            line[i + 2] = !isnan(values[i]);
        for (size_t i = 0; i < columns; i++)
            line[i] = line[i] | line[i + 1] | line[i + 2] | line[i + 3] | line[i + 4];
        for (size_t row = j < 2 ? 0 : j - 2; row <= j + 2 && row < rows; row++)
            for (size_t i = 0; i < columns; i++)
                at->near_data[row * columns + i] |= line[i];
    }
}

/* The second nearest coarse cell to a fine one. */
static size_t neighbour(size_t fine, size_t coarse_count)
{
    const size_t own = fine / 2;
    return fine % 2 ? own + (own + 1 < coarse_count) : own - (own > 0);
}

/* Fills the voids from the level above, and lists those near data as the two colours of a
 * chessboard. Further off, repeated pushes are smooth enough as they are. */
static void push(wold_context *ctx, const level *above, const wold_cells *fine, indices near[2])
{
    const wold_cells *coarse = &above->cells;
    for (size_t j = 0; j < fine->rows; j++) {
        const float *own = coarse->values + j / 2 * coarse->columns;
        const float *other = coarse->values + neighbour(j, coarse->rows) * coarse->columns;
        const uint8_t *near_data = above->near_data + j / 2 * coarse->columns;
        float *out = fine->values + j * fine->columns;
        for (size_t i = 0; i < fine->columns; i++) {
            if (!isnan(out[i]))
                continue;
            const size_t a = i / 2, b = neighbour(i, coarse->columns);
            const float first = own[a] + 0.25F * (own[b] - own[a]);
            const float second = other[a] + 0.25F * (other[b] - other[a]);
            out[i] = first + 0.25F * (second - first);
            if (near_data[a])
                WOLD_PUSH(ctx, &near[(i + j) % 2], (uint32_t)(j * fine->columns + i));
        }
    }
}

static void relax(const wold_cells *cells, const indices *list)
{
    const uint32_t columns = cells->columns;
    const size_t last_row = wold_cells_count(cells) - columns;
    float *values = cells->values;
    for (size_t k = 0; k < list->count; k++) {
        const uint32_t at = list->items[k], column = at % columns;
        const float sideways = values[at - (column > 0)] + values[at + (column + 1 < columns)];
        const float upright =
            values[at >= columns ? at - columns : at] + values[at < last_row ? at + columns : at];
        values[at] = 0.25F * (sideways + upright);
    }
}

static wold_status descend(wold_context *ctx, const level *above, const wold_cells *fine,
                           wold_error *err)
{
    indices near[2] = {{0}, {0}};
    push(ctx, above, fine, near);
    for (int half = 0; half < 2 * SWEEPS; half++)
        relax(fine, &near[half % 2]);
    const bool failed = near[0].failed || near[1].failed;
    WOLD_VEC_FREE(ctx, &near[0]);
    WOLD_VEC_FREE(ctx, &near[1]);
    return failed ? wold_no_memory(err) : wold_check_cancel(ctx, err);
}

static void follow_guide(const wold_cells *blocks, wold_fill_guide *guide, const void *user)
{
    const double middle = (WOLD_FILL_BLOCK - 1) / 2.0;
    for (size_t j = 0; j < blocks->rows; j++) {
        float *values = blocks->values + j * blocks->columns;
        for (size_t i = 0; i < blocks->columns; i++)
            if (isnan(values[i]))
                values[i] = guide(user, (double)i * WOLD_FILL_BLOCK + middle,
                                  (double)j * WOLD_FILL_BLOCK + middle);
    }
}

static wold_status fill(wold_arena *arena, const wold_cells *cells, wold_fill_guide *guide,
                        const void *user, wold_error *err)
{
    level levels[MAX_LEVELS] = {{*cells}};
    uint8_t *line = WOLD_ARENA_NEW(arena, uint8_t, (size_t)cells->columns + 4);
    size_t top = 0;
    for (size_t voids = 1; voids > 0 && top < (guide ? GUIDED_LEVELS : MAX_LEVELS - 1);) {
        const wold_cells *fine = &levels[top].cells;
        level *next = &levels[++top];
        next->cells = (wold_cells){NULL, (fine->columns + 1) / 2, (fine->rows + 1) / 2};
        next->cells.values = wold_arena_alloc(arena, wold_cells_count(&next->cells), sizeof(float));
        next->near_data = WOLD_ARENA_NEW(arena, uint8_t, wold_cells_count(&next->cells));
        if (arena->failed)
            return wold_no_memory(err);
        voids = pull(fine, &next->cells);
        mark_near_data(next, line);
    }
    if (guide)
        follow_guide(&levels[top].cells, guide, user);
    for (; top > 0; top--)
        WOLD_TRY(descend(arena->ctx, &levels[top], &levels[top - 1].cells, err));
    return WOLD_OK;
}

wold_status wold_cells_fill(wold_context *ctx, const wold_cells *cells, wold_fill_guide *guide,
                            const void *user, wold_error *err)
{
    wold_arena arena = {ctx};
    const wold_status status = fill(&arena, cells, guide, user, err);
    wold_arena_free(&arena);
    return status;
}

static bool block_is_void(const wold_cells *cells, size_t left, size_t top)
{
    for (size_t j = top; j < top + WOLD_FILL_BLOCK && j < cells->rows; j++)
        for (size_t i = left; i < left + WOLD_FILL_BLOCK && i < cells->columns; i++)
            if (!isnan(cells->values[j * cells->columns + i]))
                return false;
    return true;
}

bool wold_cells_need_guide(const wold_cells *cells)
{
    for (size_t top = 0; top < cells->rows; top += WOLD_FILL_BLOCK)
        for (size_t left = 0; left < cells->columns; left += WOLD_FILL_BLOCK)
            if (block_is_void(cells, left, top))
                return true;
    return false;
}

/* One pass of a distance transform, from the first cell or from the last. Diagonal steps count on
 * every other row, which makes the distances roughly round. */
static void spread_gaps(uint8_t *gaps, ptrdiff_t columns, ptrdiff_t rows, ptrdiff_t way)
{
    for (ptrdiff_t j = 0; j < rows; j++) {
        uint8_t *line = gaps + way * j * columns;
        for (ptrdiff_t i = 0; i < columns; i++) {
            uint8_t *at = line + way * i;
            int nearest = i > 0 ? at[-way] : UINT8_MAX;
            for (ptrdiff_t k = -(j % 2); j > 0 && *at > 0 && k <= j % 2; k++)
                if (i + k >= 0 && i + k < columns && at[way * (k - columns)] < nearest)
                    nearest = at[way * (k - columns)];
            *at = nearest + 1 < *at ? (uint8_t)(nearest + 1) : *at;
        }
    }
}

void wold_cells_measure_gaps(const wold_cells *cells, uint8_t *gaps)
{
    const size_t count = wold_cells_count(cells);
    for (size_t i = 0; i < count; i++)
        gaps[i] = isnan(cells->values[i]) ? UINT8_MAX : 0;
    spread_gaps(gaps, cells->columns, cells->rows, 1);
    spread_gaps(gaps + count - 1, cells->columns, cells->rows, -1);
}
