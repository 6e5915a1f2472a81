/* Elevation data gives a real lake as a wide patch of one height, with higher ground round it. */
#include "core/maths.h"
#include "water/shores.h"
#include "water/solver.h"

typedef struct survey {
    const wold_solver *s;
    const wold_height_info *ground;
    /* Satellite data comes in whole metres, which are smoothed as they are read: its lakes are
     * level only to the nearest metre. */
    bool whole_metres;
} survey;

/* The surface of any lake that has this cell. */
static float level_at(const survey *v, uint32_t cell)
{
    const float y = v->s->heights[cell];
    if (!v->whole_metres)
        return y;
    const double relief = v->ground->relief, offset = v->ground->altitude_offset;
    return (float)(((double)wold_floor(y / relief + offset + 0.5) + 0.5 - offset) * relief);
}

static bool is_as_high(const void *user, uint32_t from, uint32_t cell)
{
    return level_at(user, cell) == level_at(user, from);
}

/* A terrace or a summit has lower ground along much of its edge; a lake only at its outlet. */
static bool is_enclosed(const survey *v, const uint32_t *members, uint32_t count)
{
    const uint32_t columns = v->s->grid.columns;
    const float level = level_at(v, members[0]);
    uint32_t higher = 0, lower = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t cell = members[i];
        if (cell < columns || cell + columns >= v->s->cells || (cell + 1) % columns < 2)
            continue;
        const uint32_t beside[4] = {cell - columns, cell - 1, cell + 1, cell + columns};
        for (int k = 0; k < 4; k++) {
            higher += level_at(v, beside[k]) > level;
            lower += level_at(v, beside[k]) < level;
        }
    }
    return higher > 6 * lower;
}

void wold_find_surveyed_lakes(wold_solver *s, double least_cells, uint32_t *members, bool *surveyed)
{
    const wold_height_info *ground = wold_height_describe(s->desc.height);
    if (!ground->real)
        return;
    const survey v = {s, ground, ground->data_spacing >= 20};
    const double least_area = wold_max(5e4, 25 * ground->data_spacing * ground->data_spacing);
    least_cells =
        wold_max(least_cells, wold_max(least_area / (s->grid.spacing * s->grid.spacing), 25));
    for (uint32_t cell = 0; cell + 1 < s->cells; cell++) {
        if (s->lake_of[cell] || !is_as_high(&v, cell, cell + 1) ||
            s->heights[cell] <= s->water->level)
            continue;
        const float level = level_at(&v, cell);
        const uint32_t count = wold_gather(&s->grid, cell, is_as_high, &v, 1, s->lake_of, members);
        if (count < least_cells || !is_enclosed(&v, members, count))
            continue;
        for (uint32_t i = 0; i < count; i++) {
            surveyed[members[i]] = true;
            s->backwater[members[i]] = level;
        }
    }
    for (uint32_t cell = 0; cell < s->cells; cell++)
        if (surveyed[cell])
            s->heights[cell] = (float)wold_sunk(s->heights[cell], s->backwater[cell]);
}
