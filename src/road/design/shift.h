/* Moving a plan's points sideways by the solution of a programme. The geometry is linearised, so
 * a large move takes several rounds. */
#ifndef WOLD_ROAD_DESIGN_SHIFT_H
#define WOLD_ROAD_DESIGN_SHIFT_H

#include "road/design/nearby.h"
#include "road/design/programme.h"

typedef struct wold_shift {
    wold_arena arena;
    wold_plan *plan;
    wold_nearby line;
    uint8_t *moves;    /* the caller marks the points that may */
    uint32_t *unknown; /* each such point's shift, in metres to the right */
    uint32_t count;
    WOLD_VEC(wold_row) rows;
} wold_shift;

/* Start from {0}. Free it whatever this returns. */
wold_status wold_shift_start(wold_shift *s, wold_plan *plan, wold_error *err);
void wold_shift_free(wold_shift *s);

/* Numbers the marked points.  */
void wold_shift_number(wold_shift *s);
/* Adds to a row, unless the point stays. */
void wold_shift_term(const wold_shift *s, int64_t point, double factor, wold_row *row);
void wold_shift_add(wold_shift *s, const wold_row *row);
/* Adds a row that keeps the curvature at a point within a limit, or pays `price` for each metre of
 * second difference beyond it, and that costs `weight` for changing it. */
void wold_shift_limit_bend(wold_shift *s, int64_t point, double limit, double weight, double price);
/* Solves the rows and moves the points; gives the longest move. */
wold_status wold_shift_apply(wold_shift *s, double *longest, wold_error *err);

#endif
