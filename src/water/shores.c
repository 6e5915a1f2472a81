#include "water/shores.h"

#include "core/error.h"
#include "core/maths.h"

uint32_t wold_gather(const wold_grid *grid, uint32_t start, wold_joins_fn *joins, const void *user,
                     uint32_t label, uint32_t *labels, uint32_t *members)
{
    uint32_t count = 0;
    labels[start] = label;
    members[count++] = start;
    for (uint32_t next = 0; next < count; next++) {
        const uint32_t from = members[next], row = from / grid->columns;
        const uint32_t column = from - row * grid->columns;
        for (uint32_t j = row - (row > 0); j <= row + 1 && j < grid->rows; j++) {
            for (uint32_t i = column - (column > 0); i <= column + 1 && i < grid->columns; i++) {
                const uint32_t cell = j * grid->columns + i;
                if (labels[cell] == 0 && joins(user, from, cell)) {
                    labels[cell] = label;
                    members[count++] = cell;
                }
            }
        }
    }
    return count;
}

/* North, west, south, east: anticlockwise on a map. */
static const int STEP_COLUMN[4] = {0, -1, 0, 1}, STEP_ROW[4] = {-1, 0, 1, 0};

typedef struct ring {
    uint32_t lake;
    wold_shore shore;
} ring;

typedef struct tracer {
    const wold_patch *ground;
    const uint32_t *labels;
    wold_lake *lakes;
    wold_arena *arena;
    uint8_t *walked; /* for each cell, a bit for each side */
    WOLD_VEC(double) x, z;
    WOLD_VEC(ring) rings;
} tracer;

/* A wet cell, and the side on which it has a dry neighbour. */
typedef struct crossing {
    int64_t column, row;
    int side;
} crossing;

static bool on_grid(const wold_grid *grid, int64_t column, int64_t row)
{
    return column >= 0 && row >= 0 && column < grid->columns && row < grid->rows;
}

static bool is_in(const tracer *t, uint32_t label, int64_t column, int64_t row)
{
    const wold_grid *grid = &t->ground->grid;
    return on_grid(grid, column, row) && t->labels[row * grid->columns + column] == label;
}

static void add_point(tracer *t, crossing at, double level)
{
    const wold_grid *grid = &t->ground->grid;
    const int64_t column = at.column + STEP_COLUMN[at.side], row = at.row + STEP_ROW[at.side];
    double out = 0;
    if (on_grid(grid, column, row)) {
        const double wet = t->ground->values[at.row * grid->columns + at.column];
        const double dry = t->ground->values[row * grid->columns + column];
        /* Short of both samples, so that two shores never touch. */
        out =
            grid->spacing * (dry > wet ? wold_clamp((level - wet) / (dry - wet), 0.01, 0.99) : 0.5);
    }
    const double x = wold_grid_x(grid, at.column) + out * STEP_COLUMN[at.side];
    const double z = wold_grid_z(grid, at.row) + out * STEP_ROW[at.side];
    const size_t count = t->z.count;
    if (count == 0 || t->x.failed || t->x.items[count - 1] != x || t->z.items[count - 1] != z) {
        WOLD_PUSH(t->arena->ctx, &t->x, x);
        WOLD_PUSH(t->arena->ctx, &t->z, z);
    }
}

/* The next crossing, with the water on the left. */
static crossing walk(const tracer *t, uint32_t label, crossing at)
{
    const int ahead = (at.side + 1) % 4;
    const int64_t column = at.column + STEP_COLUMN[ahead], row = at.row + STEP_ROW[ahead];
    const crossing diagonal = {column + STEP_COLUMN[at.side], row + STEP_ROW[at.side],
                               (at.side + 3) % 4};
    if (is_in(t, label, diagonal.column, diagonal.row))
        return diagonal;
    if (is_in(t, label, column, row))
        return (crossing){column, row, at.side};
    return (crossing){at.column, at.row, ahead};
}

static void trace_ring(tracer *t, uint32_t label, crossing at)
{
    wold_lake *lake = &t->lakes[label - 1];
    t->x.count = t->z.count = 0;
    for (;; at = walk(t, label, at)) {
        uint8_t *walked = &t->walked[at.row * t->ground->grid.columns + at.column];
        add_point(t, at, lake->level);
        if (*walked >> at.side & 1)
            break;
        *walked |= 1 << at.side;
    }
    if (t->x.failed || t->z.failed)
        return;
    const double *x = t->x.items, *z = t->z.items;
    for (size_t i = 1; i < t->x.count; i++)
        lake->area += (x[i] - x[i - 1]) * (z[i] + z[i - 1]) / 2;
    ring found = {label - 1, {t->x.count}};
    found.shore.x = wold_arena_copy(t->arena, x, t->x.count * sizeof *x);
    found.shore.z = wold_arena_copy(t->arena, z, t->z.count * sizeof *z);
    WOLD_PUSH(t->arena->ctx, &t->rings, found);
    lake->shore_count++;
}

/* A lake's first cell is on its outer shore, with dry land to the north. */
static void trace_rings(tracer *t)
{
    const wold_grid *grid = &t->ground->grid;
    for (int64_t row = 0, cell = 0; row < grid->rows; row++) {
        for (int64_t column = 0; column < grid->columns; column++, cell++) {
            const uint32_t label = t->labels[cell];
            if (label == 0)
                continue;
            wold_lake *lake = &t->lakes[label - 1];
            lake->depth = wold_max(lake->depth, lake->level - t->ground->values[cell]);
            if (!(t->walked[cell] & 1) && !is_in(t, label, column, row - 1))
                trace_ring(t, label, (crossing){column, row, 0});
        }
    }
}

static wold_status trace(tracer *t, size_t count, wold_error *err)
{
    if (!t->walked)
        return wold_no_memory(err);
    trace_rings(t);
    wold_shore *shores = WOLD_ARENA_NEW(t->arena, wold_shore, t->rings.count);
    if (t->x.failed || t->z.failed || t->rings.failed || t->arena->failed)
        return wold_no_memory(err);
    for (size_t i = 0, first = 0; i < count; i++) {
        t->lakes[i].shores = shores + first;
        first += t->lakes[i].shore_count;
        t->lakes[i].shore_count = 0;
    }
    for (size_t i = 0; i < t->rings.count; i++) {
        wold_lake *lake = &t->lakes[t->rings.items[i].lake];
        shores[lake->shores - shores + lake->shore_count++] = t->rings.items[i].shore;
    }
    return WOLD_OK;
}

wold_status wold_trace_shores(const wold_patch *ground, const uint32_t *labels, wold_lake *lakes,
                              size_t count, wold_arena *arena, wold_error *err)
{
    wold_context *ctx = arena->ctx;
    tracer t = {ground, labels, lakes, arena,
                WOLD_NEW(ctx, uint8_t, (size_t)ground->grid.columns * ground->grid.rows)};
    const wold_status status = trace(&t, count, err);
    wold_free(ctx, t.walked);
    WOLD_VEC_FREE(ctx, &t.x);
    WOLD_VEC_FREE(ctx, &t.z);
    WOLD_VEC_FREE(ctx, &t.rings);
    return status;
}
