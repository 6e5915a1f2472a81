/* Finding the points of an evenly spaced line that lie near a place. */
#ifndef WOLD_ROAD_DESIGN_NEARBY_H
#define WOLD_ROAD_DESIGN_NEARBY_H

#include "core/rect_index.h"
#include "road/design/plan.h"

typedef struct wold_nearby {
    wold_series series;
    const wold_plan_point *points; /* borrowed */
    wold_rect_index pieces;
} wold_nearby;

wold_status wold_nearby_build(wold_arena *arena, wold_series series, const wold_plan_point *points,
                              wold_nearby *line, wold_error *err);

static inline wold_plan_point wold_nearby_at(const wold_nearby *line, int64_t i)
{
    return line->points[wold_series_index(line->series, i)];
}

/* A search in progress. Start from {line, place, reach}. */
typedef struct wold_search {
    const wold_nearby *line;
    wold_plan_point place;
    double reach;
    size_t cursor;
    wold_run piece;
} wold_search;

/* Finds, one by one, runs that between them hold every point within reach. */
bool wold_search_next_piece(wold_search *search);
/* Finds, one by one, the nearest point of each stretch that passes within reach. */
bool wold_search_next_pass(wold_search *search, int64_t *found);

/* Walks along the line from a point for as long as that comes nearer to a place. */
int64_t wold_nearby_approach(const wold_nearby *line, int64_t from, wold_plan_point place);

/* The line's direction at a point, of unit length. */
void wold_nearby_heading(const wold_nearby *line, int64_t i, double *x, double *z);
/* How far a place lies to the right of the line at a point. */
double wold_nearby_offset(const wold_nearby *line, int64_t i, wold_plan_point place);

#endif
