/* Values at even steps along a line, which may be a ring. */
#ifndef WOLD_ROAD_DESIGN_SERIES_H
#define WOLD_ROAD_DESIGN_SERIES_H

#include "core/maths.h"

typedef struct wold_series {
    int64_t count; /* a ring does not repeat its first */
    bool closed;
    double step; /* metres */
} wold_series;

/* Any index, wrapped round a ring or held at a line's ends. */
static inline int64_t wold_series_index(wold_series series, int64_t i)
{
    if (i >= 0 && i < series.count)
        return i;
    if (!series.closed)
        return i < 0 ? 0 : series.count - 1;
    return (i % series.count + series.count) % series.count;
}

/* Steps from one index to another, the short way round. */
static inline int64_t wold_series_offset(wold_series series, int64_t from, int64_t to)
{
    const int64_t offset = to - from;
    if (series.closed && 2 * offset > series.count)
        return offset - series.count;
    return series.closed && 2 * offset < -series.count ? offset + series.count : offset;
}

static inline double wold_series_apart(wold_series series, int64_t a, int64_t b)
{
    return fabs((double)wold_series_offset(series, a, b)) * series.step;
}

/* The whole steps that cover a distance. */
static inline int64_t wold_series_steps(wold_series series, double metres)
{
    return (int64_t)ceil(metres / series.step);
}

/* Lowers, or raises, values until none changes by more than `rate` in a metre. */
void wold_series_lower_to_rate(wold_series series, double *values, double rate);
void wold_series_raise_to_rate(wold_series series, double *values, double rate);

/* The mean, or the least, of the values within `reach` metres either way. out is not values. */
void wold_series_mean(wold_series series, const double *values, double reach, double *out);
void wold_series_least(wold_series series, const double *values, double reach, double *out);

/* Indices from first up to, but not including, end; on a ring they may need wrapping. */
typedef struct wold_run {
    int64_t first, end;
} wold_run;

/* Finds, one by one, the stretches whose marks equal `mark`. Start from a run of {0, 0}. */
bool wold_series_next_run(wold_series series, const uint8_t *marks, uint8_t mark, wold_run *run);
/* Marks a run, as far as it lies on the line. */
void wold_series_mark(wold_series series, uint8_t *marks, wold_run run, uint8_t mark);

static inline double wold_run_length(wold_series series, wold_run run)
{
    return (double)(run.end - run.first) * series.step;
}

#endif
