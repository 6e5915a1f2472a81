/* The river network in plan. Each river is traced from its source, largest first, until it comes
 * to one that is already there, to the sea, or to the world's edge. */
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/maths.h"
#include "water/bends.h"

#define SHORTEST_BROOK 100 /* metres; a shorter one would only be a notch in a bank */
#define JOINING_GAP 8      /* metres between two rivers' edges: any nearer, and they merge */

typedef struct source {
    uint32_t cell;
    double discharge; /* where it is last the larger branch */
} source;

typedef struct tracer {
    wold_solver *s;
    double spacing;      /* of nodes */
    uint32_t *near_node; /* for each cell: the nearest node close by, or WOLD_NO_NODE */
    uint32_t *step_of;   /* for each cell: its place in the last path that came through it */
    WOLD_VEC(source) sources;
    wold_course path, even;
} tracer;

static int by_discharge(const void *first, const void *second)
{
    const source *a = first, *b = second;
    if (a->discharge != b->discharge)
        return a->discharge > b->discharge ? -1 : 1;
    return (a->cell > b->cell) - (a->cell < b->cell);
}

static void list_sources(tracer *t)
{
    const wold_solver *s = t->s;
    const uint32_t *receiver = s->flow->receiver;
    uint32_t *largest_donor = t->step_of;
    memset(largest_donor, 0xFF, s->cells * sizeof *largest_donor);
    for (uint32_t cell = 0; cell < s->cells; cell++) {
        if (s->discharge[cell] == 0 || receiver[cell] == cell)
            continue;
        uint32_t *largest = &largest_donor[receiver[cell]];
        if (*largest == UINT32_MAX || s->discharge[cell] > s->discharge[*largest])
            *largest = cell;
    }
    for (uint32_t cell = 0; cell < s->cells; cell++) {
        if (s->discharge[cell] == 0 || receiver[cell] == cell || largest_donor[cell] != UINT32_MAX)
            continue;
        uint32_t end = cell;
        while (largest_donor[receiver[end]] == end)
            end = receiver[end];
        WOLD_PUSH(s->water->ctx, &t->sources, (source){cell, s->discharge[end]});
    }
    if (t->sources.count > 0)
        qsort(t->sources.items, t->sources.count, sizeof *t->sources.items, by_discharge);
}

/* The way out of a hollow may double back along the way in. Cuts such a spur off the path, when
 * `cell` is about to be added. */
static void cut_spur(tracer *t, uint32_t cell)
{
    const wold_grid *grid = &t->s->grid;
    const int64_t column = cell % grid->columns, row = cell / grid->columns;
    size_t keep = t->path.count;
    for (int64_t j = row - 2; j <= row + 2; j++) {
        for (int64_t i = column - 2; i <= column + 2; i++) {
            if (i < 0 || j < 0 || i >= grid->columns || j >= grid->rows)
                continue;
            const size_t other = j * grid->columns + i, step = t->step_of[other];
            if (step + 5 < t->path.count && step < keep && t->path.items[step].cell == other)
                keep = step + 1;
        }
    }
    t->path.count = keep;
}

/* Sets the path, which ends on a node or at an outlet. Returns that node, if any. */
static uint32_t follow_grid(tracer *t, uint32_t cell, bool *from_spring)
{
    const wold_solver *s = t->s;
    t->path.count = 0;
    for (;; cell = s->flow->receiver[cell]) {
        const uint32_t node = s->node_of[cell];
        cut_spur(t, cell);
        wold_course_point point = {wold_grid_x(&s->grid, cell % s->grid.columns),
                                   wold_grid_z(&s->grid, cell / s->grid.columns), cell,
                                   (uint32_t)t->path.count};
        if (node != WOLD_NO_NODE) {
            point.x = s->nodes.items[node].x;
            point.z = s->nodes.items[node].z;
        }
        t->step_of[cell] = point.step;
        WOLD_PUSH(s->water->ctx, &t->path, point);
        if (node != WOLD_NO_NODE || s->flow->receiver[cell] == cell)
            return node;
        *from_spring |= s->has_spring[cell];
    }
}

static double distance_to(const wold_river_node *node, double x, double z)
{
    return wold_hypot(node->x - x, node->z - z);
}

/* Ends the evenly spaced course where it first comes close to another river, with a straight run
 * to a node of that river, which it returns. */
static uint32_t join_early(tracer *t, uint32_t last_node)
{
    const wold_solver *s = t->s;
    for (size_t i = 0; i + 1 < t->even.count; i++) {
        wold_course_point from = t->even.items[i];
        uint32_t near = t->near_node[wold_cell_at(&s->grid, from.x, from.z)];
        if (near == WOLD_NO_NODE)
            continue;
        const wold_river_node *node = &s->nodes.items[near];
        const double own_half = wold_river_width(s->discharge[from.cell]) / 2;
        const double gap = distance_to(node, from.x, from.z);
        if (gap > node->half_width + own_half + JOINING_GAP)
            continue;
        /* Tributaries slant downstream. */
        for (int k = 0; k * t->spacing < 0.6 * gap + 1 && node->next != WOLD_NO_NODE; k++)
            node = &s->nodes.items[near = node->next];
        const int steps = (int)ceil(distance_to(node, from.x, from.z) / t->spacing);
        t->even.count = i + 1;
        for (int k = 1; k <= steps; k++) {
            wold_course_point point = from;
            point.x = wold_lerp(from.x, node->x, (double)k / steps);
            point.z = wold_lerp(from.z, node->z, (double)k / steps);
            WOLD_PUSH(s->water->ctx, &t->even, point);
        }
        return near;
    }
    return last_node;
}

static void mark_surroundings(tracer *t, uint32_t index)
{
    const wold_grid *grid = &t->s->grid;
    const wold_river_node *nodes = t->s->nodes.items, *node = &nodes[index];
    const double reach = wold_min(2 * node->half_width, node->half_width + 20) + JOINING_GAP;
    const uint32_t first = wold_cell_at(grid, node->x - reach, node->z - reach);
    const uint32_t last = wold_cell_at(grid, node->x + reach, node->z + reach);
    for (uint32_t row = first / grid->columns; row <= last / grid->columns; row++) {
        for (uint32_t column = first % grid->columns; column <= last % grid->columns; column++) {
            uint32_t *near = &t->near_node[row * grid->columns + column];
            const double x = wold_grid_x(grid, column), z = wold_grid_z(grid, row);
            if (*near == WOLD_NO_NODE || distance_to(node, x, z) < distance_to(&nodes[*near], x, z))
                *near = index;
        }
    }
}

/* Adds the course from its mouth upwards, and claims the cells that it came from. */
static void add_nodes(tracer *t, uint32_t next)
{
    wold_solver *s = t->s;
    const size_t count = t->even.count - (next != WOLD_NO_NODE);
    if (count == 0 || !WOLD_RESERVE(s->water->ctx, &s->nodes, count))
        return;
    uint32_t last_step = t->even.items[count - 1].step;
    for (size_t i = count; i-- > 0;) {
        const wold_course_point *p = &t->even.items[i];
        const uint32_t index = (uint32_t)s->nodes.count++;
        s->nodes.items[index] =
            (wold_river_node){.x = p->x,
                              .z = p->z,
                              .half_width = wold_river_width(s->discharge[p->cell]) / 2,
                              .next = next,
                              .cell = p->cell};
        if (next != WOLD_NO_NODE)
            s->nodes.items[next].donors++;
        mark_surroundings(t, index);
        for (uint32_t step = p->step; step <= last_step; step++) {
            uint32_t *claim = &s->node_of[t->path.items[step].cell];
            if (*claim == WOLD_NO_NODE || *claim == index - 1)
                *claim = index;
        }
        last_step = p->step;
        next = index;
    }
}

/* Metres of the course, without any last part that lies in a lake. */
static double open_length(const tracer *t)
{
    size_t count = t->even.count;
    while (count > 0 && t->s->lake_of[t->even.items[count - 1].cell])
        count--;
    return (double)count * t->spacing;
}

static wold_status trace_all(tracer *t, wold_error *err)
{
    wold_solver *s = t->s;
    list_sources(t);
    for (size_t i = 0; i < t->sources.count; i++) {
        bool from_spring = false;
        uint32_t joins = follow_grid(t, t->sources.items[i].cell, &from_spring);
        if (t->path.failed || t->path.count < 2)
            continue;
        wold_bend_course(s, &t->path);
        wold_space_course(s->water->ctx, &t->path, t->spacing, &t->even);
        joins = join_early(t, joins);
        if (!t->even.failed && (from_spring || open_length(t) > SHORTEST_BROOK))
            add_nodes(t, joins);
    }
    const bool failed = t->sources.failed || t->path.failed || t->even.failed || s->nodes.failed;
    return failed ? wold_no_memory(err) : WOLD_OK;
}

wold_status wold_trace_courses(wold_solver *s, wold_error *err)
{
    tracer t = {s, wold_river_step(s->water)};
    t.near_node = wold_arena_alloc(&s->scratch, s->cells, sizeof *t.near_node);
    t.step_of = wold_arena_alloc(&s->scratch, s->cells, sizeof *t.step_of);
    s->node_of = wold_arena_alloc(&s->scratch, s->cells, sizeof *s->node_of);
    if (s->scratch.failed)
        return wold_no_memory(err);
    memset(t.near_node, 0xFF, s->cells * sizeof *t.near_node);
    memset(s->node_of, 0xFF, s->cells * sizeof *s->node_of);
    const wold_status status = trace_all(&t, err);
    WOLD_VEC_FREE(s->water->ctx, &t.sources);
    WOLD_VEC_FREE(s->water->ctx, &t.path);
    WOLD_VEC_FREE(s->water->ctx, &t.even);
    return status;
}
