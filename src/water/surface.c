/* The water's surface at a place. Beds, banks, meshes and wet tests all come from this one
 * function, which is why they agree. */
#include "water/surface.h"

#include <wold/patch.h>

#include "water/solver.h"

/* A lake's true shore may lie up to a cell's diagonal from its last wet sample. */
#define SHORE_CELLS 1.3

bool wold_lake_at(const wold_water *water, double x, double z, wold_water_point *point)
{
    if (!water->lake_distance)
        return false;
    const double distance = wold_patch_at(&(wold_patch){water->grid, water->lake_distance}, x, z);
    const uint32_t lake = water->nearest_lake[wold_cell_at(&water->grid, x, z)];
    *point = (wold_water_point){water->info.lakes[lake]->level,
                                distance - SHORE_CELLS * water->grid.spacing, 1};
    point->surveyed = water->surveyed[lake] && point->edge < 0;
    return true;
}

/* A quick test that no lake's edge is within `reach`. */
static inline bool far_from_lakes(const wold_water *water, double x, double z, double reach)
{
    return !water->lake_distance || water->lake_distance[wold_cell_at(&water->grid, x, z)] >
                                        reach + (SHORE_CELLS + 1) * water->grid.spacing;
}

typedef struct query {
    const wold_water *water;
    double x, z, bed_spacing;
    const wold_stretch_entry *first, *end;
} query;

static double nearest_river_edge(const query *q, double limit)
{
    const double growth = wold_bed_growth(q->bed_spacing);
    for (const wold_stretch_entry *entry = q->first; entry < q->end && entry->gap - growth < limit;
         entry++) {
        const wold_stretch *stretch = &q->water->stretches[entry->stretch];
        limit = wold_min(limit, wold_bearing_from(stretch, q->x, q->z).distance -
                                    wold_bed_half_width(stretch, q->bed_spacing));
    }
    return limit;
}

/* Waters count less the further they are beyond the nearest, so that the surface has no step where
 * one takes over from another. */
static double blend_width(double nearest)
{
    return 0.75 + 0.4 * wold_max(nearest, 0);
}

static double weight_for(double edge, double nearest)
{
    const double share = 1 - (edge - nearest) / blend_width(nearest);
    return share > 0 ? share * share : 0;
}

/* Adds the rivers' weighted values to a sum whose `edge` is the nearest. Returns their weight. */
static double add_rivers(const query *q, wold_water_point *sum)
{
    const double growth = wold_bed_growth(q->bed_spacing);
    const double limit = sum->edge + blend_width(sum->edge);
    double total = 0;
    for (const wold_stretch_entry *entry = q->first; entry < q->end && entry->gap - growth < limit;
         entry++) {
        const wold_stretch *s = &q->water->stretches[entry->stretch];
        const wold_bearing at = wold_bearing_from(s, q->x, q->z);
        const double edge = at.distance - wold_bed_half_width(s, q->bed_spacing);
        if (edge >= limit)
            continue;
        const double weight = weight_for(edge, sum->edge), t = wold_clamp(at.t, 0, 1);
        sum->surface += weight * (s->y + t * s->dy);
        sum->along += weight * (s->along + at.t * s->length);
        sum->across += weight * ((q->z - s->z) * s->dx - (q->x - s->x) * s->dz) * s->per_length;
        total += weight;
    }
    return total;
}

/* The index's square that holds a place, if a river's edge may be within `reach`; else -1. */
static inline int64_t square_near_river(const wold_water *water, double x, double z, double spacing,
                                        double reach)
{
    const int64_t square = wold_stretch_square(&water->index, x, z);
    const bool near =
        square >= 0 && spacing <= WOLD_BED_COARSEST &&
        water->index.nearest[square] < reach + wold_bed_growth(wold_bed_spacing(spacing));
    return near ? square : -1;
}

bool wold_water_at(const wold_water *water, double x, double z, double spacing, double reach,
                   wold_water_point *point)
{
    query q = {water, x, z, wold_bed_spacing(spacing)};
    const int64_t square = square_near_river(water, x, z, spacing, reach);
    if (square >= 0) {
        q.first = water->index.entries + water->index.starts[square];
        q.end = water->index.entries + water->index.starts[square + 1];
    }
    wold_water_point lake = {0, INFINITY};
    if (!far_from_lakes(water, x, z, reach))
        wold_lake_at(water, x, z, &lake);
    const double edge = nearest_river_edge(&q, wold_min(lake.edge, reach));
    if (edge >= reach)
        return false;

    *point = (wold_water_point){.edge = edge};
    const double rivers = add_rivers(&q, point), lakes = weight_for(lake.edge, edge);
    if (rivers == 0) {
        *point = lake;
        return true;
    }
    point->surface = (point->surface + lakes * lake.surface) / (rivers + lakes);
    point->lake_share = lakes / (rivers + lakes);
    point->surveyed = lake.surveyed;
    point->along /= rivers;
    point->across /= rivers;
    point->flowing = lake.edge > 0 && point->surface > water->level + 1e-3;
    return true;
}

bool wold_stretch_squares(const wold_stretch_index *index, wold_rect area, uint32_t first[2],
                          uint32_t last[2])
{
    const double low[2] = {area.min_x, area.min_z}, high[2] = {area.max_x, area.max_z};
    for (int axis = 0; axis < 2; axis++) {
        const double from = (low[axis] - index->corner) * index->per_metre;
        const double to = (high[axis] - index->corner) * index->per_metre;
        if (!(to >= 0 && from < index->side))
            return false;
        first[axis] = (uint32_t)wold_max(from, 0);
        last[axis] = (uint32_t)wold_min(to, index->side - 1);
    }
    return true;
}

bool wold_rivers_near(const wold_water *water, wold_rect area)
{
    const wold_stretch_index *index = &water->index;
    uint32_t first[2], last[2];
    if (water->stretch_count == 0 || !wold_stretch_squares(index, area, first, last))
        return false;
    for (uint32_t j = first[1]; j <= last[1]; j++)
        if (index->starts[j * index->side + first[0]] !=
            index->starts[j * index->side + last[0] + 1])
            return true;
    return false;
}

bool wold_lakes_near(const wold_water *water, wold_rect area)
{
    const double radius = wold_hypot(area.max_x - area.min_x, area.max_z - area.min_z) / 2;
    /* The stored distances are up to 9% too long. */
    return !far_from_lakes(water, (area.min_x + area.max_x) / 2, (area.min_z + area.max_z) / 2,
                           1.09 * radius);
}

void wold_water_sample(const wold_water *water, const wold_samples *at, double *y)
{
    for (size_t i = 0; i < at->count; i++)
        y[i] = water->level;
    if (!water->with_beds || at->count == 0)
        return;
    const wold_rect area = wold_samples_rect(at);
    const double bank_width = wold_bank_width(at->spacing);
    if (at->grid && !wold_rivers_near(water, area) &&
        !wold_lakes_near(water, wold_rect_grown(area, bank_width)))
        return;
    for (size_t i = 0; i < at->count; i++) {
        wold_water_point point;
        const double x = at->x[i], z = at->z[i];
        if ((square_near_river(water, x, z, at->spacing, bank_width) < 0 &&
             far_from_lakes(water, x, z, bank_width)) ||
            !wold_water_at(water, x, z, at->spacing, bank_width, &point))
            continue;
        /* The table sinks, so that whatever is painted or planted by it fades out. */
        const double sunk = 4 * wold_max(point.edge / bank_width - 0.25, 0);
        /* Roads take level water for a lake, and may close it with a causeway. */
        const double crown = 2e-5 * wold_max(-point.edge, 0) * (1 - point.lake_share);
        y[i] = wold_max(point.surface - sunk, water->level) + crown;
    }
}
