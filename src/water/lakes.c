/* Which hollows hold lakes, and at what level. */
#include <string.h>

#include "core/error.h"
#include "core/maths.h"
#include "water/shores.h"
#include "water/solver.h"

#define NO_WATER (-INFINITY)
#define SMALLEST_POOL 12 /* cells */

typedef struct finder {
    wold_solver *s;
    uint32_t *members;
    bool *surveyed; /* for each cell: the elevation data shows a lake here */
    double least_cells;
    WOLD_VEC(wold_lake) lakes;
} finder;

static bool is_in_hollow(const void *user, uint32_t from, uint32_t cell)
{
    const wold_solver *s = user;
    (void)from;
    return s->routing[cell] < s->flow->filled[cell];
}

/* The level of the lake in a hollow, or NO_WATER. A catchment's outflow wears down the rim, which
 * drains the shallow fringe that would otherwise flood much of the land. A spring's barely does. */
static float level_in_hollow(const finder *f, uint32_t count)
{
    const wold_solver *s = f->s;
    const double rim = s->flow->filled[f->members[0]];
    double bottom = rim;
    bool fed = false;
    for (uint32_t i = 0; i < count; i++) {
        if (f->surveyed[f->members[i]])
            return NO_WATER;
        bottom = wold_min(bottom, s->heights[f->members[i]]);
        fed |= s->discharge[f->members[i]] > 0;
    }
    const double depth = rim - bottom;
    const double worn = s->desc.catchment_km2 == 0
                            ? 1
                            : wold_max(wold_clamp(0.4 * depth, 1, 1 + s->desc.lake_depth),
                                       wold_min(0.25 * depth, 25));
    const float level = (float)(floor((rim - worn) * 8) / 8);
    uint32_t wet = 0;
    for (uint32_t i = 0; i < count; i++)
        wet += s->heights[f->members[i]] < level;
    return fed && depth >= s->desc.lake_depth && wet >= f->least_cells ? level : NO_WATER;
}

static void fill_hollows(finder *f)
{
    wold_solver *s = f->s;
    for (uint32_t cell = 0; cell < s->cells; cell++) {
        if (s->lake_of[cell] || !is_in_hollow(s, cell, cell))
            continue;
        const uint32_t count =
            wold_gather(&s->grid, cell, is_in_hollow, s, 1, s->lake_of, f->members);
        const float level = level_in_hollow(f, count);
        for (uint32_t i = 0; i < count && level != NO_WATER; i++)
            s->backwater[f->members[i]] = level;
    }
}

/* A lake also floods any deeper hollow upstream: no river could climb out of that to reach it. */
static void back_up(wold_solver *s)
{
    for (uint32_t i = s->cells; i-- > 0;) {
        const uint32_t cell = s->flow->order[i];
        const float below = s->backwater[s->flow->receiver[cell]];
        if (below > s->backwater[cell])
            s->backwater[cell] = below;
    }
}

static bool is_flooded(const void *user, uint32_t from, uint32_t cell)
{
    const wold_solver *s = user;
    return s->heights[cell] < s->backwater[cell] && s->backwater[cell] == s->backwater[from] &&
           s->backwater[cell] > s->water->level;
}

/* Flooded ground is a lake if it is wide, or if a river runs through it. */
static void label_lakes(finder *f)
{
    wold_solver *s = f->s;
    const uint32_t left_dry = UINT32_MAX;
    for (uint32_t cell = 0; cell < s->cells; cell++) {
        if (s->lake_of[cell] || !is_flooded(s, cell, cell))
            continue;
        const uint32_t count = wold_gather(&s->grid, cell, is_flooded, s,
                                           (uint32_t)f->lakes.count + 1, s->lake_of, f->members);
        bool fed = false;
        for (uint32_t i = 0; i < count; i++)
            fed |= s->discharge[f->members[i]] > 0;
        const bool wide =
            count >= f->least_cells && (s->desc.catchment_km2 > 0 || !f->surveyed[cell]);
        if (count >= SMALLEST_POOL && (fed || wide))
            WOLD_PUSH(s->water->ctx, &f->lakes, (wold_lake){s->backwater[cell]});
        else
            for (uint32_t i = 0; i < count; i++)
                s->lake_of[f->members[i]] = left_dry;
    }
    for (uint32_t cell = 0; cell < s->cells; cell++)
        s->lake_of[cell] = s->lake_of[cell] == left_dry ? 0 : s->lake_of[cell];
}

/* One pass of a chamfer distance transform: forwards for a direction of 1, backwards for -1. */
static void spread_distance(const wold_grid *grid, int direction, float *distance,
                            uint32_t *nearest)
{
    const int64_t columns = grid->columns, rows = grid->rows;
    const float straight = (float)grid->spacing, diagonal = straight * 1.4142135F;
    for (int64_t j = 0; j < rows; j++) {
        for (int64_t i = 0; i < columns; i++) {
            const int64_t cell = direction > 0 ? j * columns + i : (rows - j) * columns - 1 - i;
            const int64_t behind[4] = {i > 0, j > 0 ? columns : 0, i > 0 && j > 0 ? columns + 1 : 0,
                                       i + 1 < columns && j > 0 ? columns - 1 : 0};
            for (int k = 0; k < 4; k++) {
                const int64_t other = cell - direction * behind[k];
                const float way = distance[other] + (k < 2 ? straight : diagonal);
                if (way < distance[cell]) {
                    distance[cell] = way;
                    nearest[cell] = nearest[other];
                }
            }
        }
    }
}

static wold_status publish(const finder *f, wold_error *err)
{
    const wold_solver *s = f->s;
    wold_water *water = s->water;
    const size_t count = f->lakes.count;
    wold_lake *lakes = wold_arena_copy(&water->arena, f->lakes.items, count * sizeof *lakes);
    const wold_lake **list = WOLD_ARENA_NEW(&water->arena, const wold_lake *, count);
    float *distance = wold_arena_alloc(&water->arena, s->cells, sizeof *distance);
    uint32_t *nearest = wold_arena_alloc(&water->arena, s->cells, sizeof *nearest);
    bool *surveyed = WOLD_ARENA_NEW(&water->arena, bool, count);
    if (water->arena.failed)
        return wold_no_memory(err);
    WOLD_TRY(wold_trace_shores(&(wold_patch){s->grid, s->heights}, s->lake_of, lakes, count,
                               &water->arena, err));
    for (size_t i = 0; i < count; i++)
        list[i] = &lakes[i];
    for (uint32_t cell = 0; cell < s->cells; cell++) {
        distance[cell] = s->lake_of[cell] ? 0 : INFINITY;
        nearest[cell] = s->lake_of[cell] - 1;
        if (s->lake_of[cell] && f->surveyed[cell])
            surveyed[nearest[cell]] = true;
    }
    spread_distance(&s->grid, 1, distance, nearest);
    spread_distance(&s->grid, -1, distance, nearest);
    water->info.lakes = list;
    water->info.lake_count = count;
    water->lake_distance = distance;
    water->nearest_lake = nearest;
    water->surveyed = surveyed;
    return WOLD_OK;
}

wold_status wold_find_lakes(wold_solver *s, wold_error *err)
{
    finder f = {s, .least_cells = s->desc.lake_km2 * 1e6 / (s->grid.spacing * s->grid.spacing)};
    f.members = wold_arena_alloc(&s->scratch, s->cells, sizeof *f.members);
    f.surveyed = WOLD_ARENA_NEW(&s->scratch, bool, s->cells);
    s->backwater = wold_arena_alloc(&s->scratch, s->cells, sizeof *s->backwater);
    s->lake_of = WOLD_ARENA_NEW(&s->scratch, uint32_t, s->cells);
    if (s->scratch.failed)
        return wold_no_memory(err);
    for (uint32_t cell = 0; cell < s->cells; cell++)
        s->backwater[cell] = NO_WATER;
    /* Each step marks the cells that it has seen in lake_of. */
    wold_find_surveyed_lakes(s, f.least_cells, f.members, f.surveyed);
    memset(s->lake_of, 0, s->cells * sizeof *s->lake_of);
    fill_hollows(&f);
    memset(s->lake_of, 0, s->cells * sizeof *s->lake_of);
    back_up(s);
    label_lakes(&f);
    wold_status status = f.lakes.failed ? wold_no_memory(err) : WOLD_OK;
    if (status == WOLD_OK && f.lakes.count > 0)
        status = publish(&f, err);
    WOLD_VEC_FREE(s->water->ctx, &f.lakes);
    return status;
}
