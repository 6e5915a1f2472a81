/* A sparse convex quadratic programme. It knows nothing of roads, so one programme can hold the
 * heights of several. */
#ifndef WOLD_ROAD_DESIGN_PROGRAMME_H
#define WOLD_ROAD_DESIGN_PROGRAMME_H

#include "core/memory.h"

enum {
    WOLD_ROW_TERMS = 6
};

/* A weighted sum of unknowns, which costs weight * (sum - target)^2 / 2 and has bounds. */
typedef struct wold_row {
    uint32_t term_count, unknown[WOLD_ROW_TERMS];
    double factor[WOLD_ROW_TERMS];
    double weight, target;
    double lower, upper; /* infinite for none */
    /* 0 makes the bounds hard; the hard bounds together must leave room for a solution. Otherwise
     * they may be broken, at this price for each unit. */
    double price;
} wold_row;

/* Adds to the factor of an unknown, which the row may hold already. */
void wold_row_add(wold_row *row, uint32_t unknown, double factor);

static inline double wold_row_sum(const wold_row *row, const double *x)
{
    double sum = 0;
    for (uint32_t i = 0; i < row->term_count; i++)
        sum += row->factor[i] * x[row->unknown[i]];
    return sum;
}

/* Replaces x, a first guess, with the cheapest solution. Hard bounds hold within a millionth. */
wold_status wold_programme_solve(wold_context *ctx, const wold_row *rows, size_t row_count,
                                 double *x, size_t size, wold_error *err);

#endif
