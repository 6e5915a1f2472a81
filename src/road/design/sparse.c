#include "road/design/sparse.h"

#include <math.h>
#include <string.h>

#include "core/error.h"

enum {
    RING_DEGREE = 4,  /* of an unknown in a ring of three-point stencils */
    MAX_DEGREE = 160, /* only a line that is scribbled over itself comes near this */
    FIRST_CAPACITY = 6
};
#define UNRANKED UINT32_MAX

typedef struct node {
    uint32_t start, count, capacity; /* of its neighbours, in the pool */
} node;

typedef struct graph {
    wold_context *ctx;
    node *nodes;
    WOLD_VEC(uint32_t) pool;
} graph;

static void add_neighbour(graph *g, uint32_t to, uint32_t neighbour)
{
    node *n = &g->nodes[to];
    for (uint32_t i = 0; i < n->count; i++)
        if (g->pool.items[n->start + i] == neighbour)
            return;
    if (n->count == n->capacity) {
        const uint32_t capacity = n->capacity ? 2 * n->capacity : FIRST_CAPACITY;
        if (!WOLD_RESERVE(g->ctx, &g->pool, capacity))
            return;
        memcpy(g->pool.items + g->pool.count, g->pool.items + n->start, n->count * sizeof to);
        *n = (node){(uint32_t)g->pool.count, n->count, capacity};
        g->pool.count += capacity;
    }
    g->pool.items[n->start + n->count++] = neighbour;
}

static void remove_neighbour(graph *g, uint32_t from, uint32_t neighbour)
{
    node *n = &g->nodes[from];
    uint32_t *list = g->pool.items + n->start;
    for (uint32_t i = 0; i < n->count; i++)
        if (list[i] == neighbour)
            list[i] = list[--n->count];
}

/* The node keeps its own list, which becomes its column. */
static void eliminate(graph *g, uint32_t pivot)
{
    const node n = g->nodes[pivot];
    for (uint32_t i = 0; i < n.count; i++) {
        const uint32_t neighbour = g->pool.items[n.start + i];
        remove_neighbour(g, neighbour, pivot);
        for (uint32_t j = 0; j < n.count; j++)
            if (j != i)
                add_neighbour(g, neighbour, g->pool.items[n.start + j]);
    }
}

/* Minimum degree, loosely: each sweep takes every unknown up to a degree, which then grows. */
static wold_status choose_order(graph *g, wold_sparse *matrix, wold_error *err)
{
    memset(matrix->rank, 0xFF, matrix->size * sizeof *matrix->rank);
    uint32_t done = 0, entries = (uint32_t)matrix->size;
    for (uint32_t degree = RING_DEGREE; done < matrix->size; degree += degree / 2) {
        if (degree > MAX_DEGREE)
            return wold_fail(err, WOLD_TOO_LARGE,
                             "the line crosses itself too densely to solve; split it into roads");
        for (uint32_t i = 0; i < matrix->size; i++) {
            if (matrix->rank[i] != UNRANKED || g->nodes[i].count > degree)
                continue;
            eliminate(g, i);
            matrix->column_start[done] = entries;
            entries += g->nodes[i].count;
            matrix->rank[i] = done;
            matrix->order[done++] = i;
        }
    }
    matrix->column_start[done] = entries;
    matrix->value_count = entries;
    return g->pool.failed ? wold_no_memory(err) : WOLD_OK;
}

static wold_status lay_out_columns(wold_arena *arena, const graph *g, wold_sparse *matrix,
                                   wold_error *err)
{
    size_t update_count = 0;
    for (size_t i = 0; i < matrix->size; i++)
        update_count += (size_t)g->nodes[i].count * (g->nodes[i].count + 1) / 2;
    matrix->values = WOLD_ARENA_NEW(arena, double, matrix->value_count);
    matrix->entry_row = WOLD_ARENA_NEW(arena, uint32_t, matrix->value_count);
    matrix->updates = WOLD_ARENA_NEW(arena, uint32_t, update_count);
    if (arena->failed)
        return wold_no_memory(err);
    for (size_t k = 0; k < matrix->size; k++) {
        const node n = g->nodes[matrix->order[k]];
        for (uint32_t i = 0; i < n.count; i++)
            matrix->entry_row[matrix->column_start[k] + i] = g->pool.items[n.start + i];
    }
    uint32_t *update = matrix->updates;
    for (size_t k = 0; k < matrix->size; k++)
        for (uint32_t i = matrix->column_start[k]; i < matrix->column_start[k + 1]; i++)
            for (uint32_t j = i; j < matrix->column_start[k + 1]; j++)
                *update++ = wold_sparse_slot(matrix, matrix->entry_row[i], matrix->entry_row[j]);
    return WOLD_OK;
}

wold_status wold_sparse_create(wold_arena *arena, size_t size, const wold_link *links,
                               size_t link_count, wold_sparse *matrix, wold_error *err)
{
    *matrix = (wold_sparse){.size = size};
    matrix->order = WOLD_ARENA_NEW(arena, uint32_t, size);
    matrix->rank = WOLD_ARENA_NEW(arena, uint32_t, size);
    matrix->column_start = WOLD_ARENA_NEW(arena, uint32_t, size + 1);
    graph g = {arena->ctx, WOLD_ARENA_NEW(arena, node, size)};
    if (arena->failed || !WOLD_RESERVE(g.ctx, &g.pool, size * FIRST_CAPACITY))
        return wold_no_memory(err);
    for (size_t i = 0; i < link_count; i++) {
        add_neighbour(&g, links[i].a, links[i].b);
        add_neighbour(&g, links[i].b, links[i].a);
    }
    wold_status status = choose_order(&g, matrix, err);
    if (status == WOLD_OK)
        status = lay_out_columns(arena, &g, matrix, err);
    WOLD_VEC_FREE(g.ctx, &g.pool);
    return status;
}

uint32_t wold_sparse_slot(const wold_sparse *matrix, uint32_t a, uint32_t b)
{
    if (a == b)
        return a;
    const bool a_first = matrix->rank[a] < matrix->rank[b];
    uint32_t slot = matrix->column_start[matrix->rank[a_first ? a : b]];
    while (matrix->entry_row[slot] != (a_first ? b : a))
        slot++;
    return slot;
}

void wold_sparse_clear(wold_sparse *matrix)
{
    memset(matrix->values, 0, matrix->value_count * sizeof *matrix->values);
}

void wold_sparse_factor(wold_sparse *matrix)
{
    double *values = matrix->values;
    const uint32_t *update = matrix->updates;
    for (size_t k = 0; k < matrix->size; k++) {
        /* A pivot lost to rounding leaves its unknown where it is. */
        const double pivot = values[matrix->order[k]], inverse = pivot > 0 ? 1 / pivot : 0;
        values[matrix->order[k]] = inverse;
        const uint32_t end = matrix->column_start[k + 1];
        for (uint32_t i = matrix->column_start[k]; i < end; i++) {
            /* Round a ring the fill dies away, and would crawl through subnormal numbers. */
            const double factor = fabs(values[i]) > 1e-100 ? values[i] * inverse : 0;
            for (uint32_t j = i; j < end; j++)
                values[*update++] -= factor * values[j];
            values[i] = factor;
        }
    }
}

void wold_sparse_solve(const wold_sparse *matrix, double *x)
{
    for (size_t k = 0; k < matrix->size; k++) {
        const double known = x[matrix->order[k]];
        for (uint32_t i = matrix->column_start[k]; i < matrix->column_start[k + 1]; i++)
            x[matrix->entry_row[i]] -= matrix->values[i] * known;
    }
    for (size_t k = matrix->size; k-- > 0;) {
        double value = x[matrix->order[k]] * matrix->values[matrix->order[k]];
        for (uint32_t i = matrix->column_start[k]; i < matrix->column_start[k + 1]; i++)
            value -= matrix->values[i] * x[matrix->entry_row[i]];
        x[matrix->order[k]] = value;
    }
}
