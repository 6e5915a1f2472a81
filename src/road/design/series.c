#include "road/design/series.h"

/* sign is 1 to lower and -1 to raise. On a ring, a limit is carried on over the join for as long as
 * it binds. */
static inline void limit_rate(wold_series series, double *values, double change, double sign)
{
    for (int64_t way = 1; way >= -1; way -= 2) {
        double *first = way > 0 ? values : values + series.count - 1, bound = INFINITY;
        for (int64_t i = 0; i < series.count; i++) {
            bound = wold_min(sign * first[way * i], bound + change);
            first[way * i] = sign * bound;
        }
        for (int64_t i = 0; series.closed && bound + change < sign * first[way * i]; i++) {
            bound += change;
            first[way * i] = sign * bound;
        }
    }
}

void wold_series_lower_to_rate(wold_series series, double *values, double rate)
{
    limit_rate(series, values, rate * series.step, 1);
}

void wold_series_raise_to_rate(wold_series series, double *values, double rate)
{
    limit_rate(series, values, rate * series.step, -1);
}

void wold_series_mean(wold_series series, const double *values, double reach, double *out)
{
    const int64_t half = wold_series_steps(series, reach);
    const double share = 1 / (double)(2 * half + 1);
    double sum = 0;
    for (int64_t i = -half; i < half; i++)
        sum += values[wold_series_index(series, i)];
    for (int64_t i = 0; i < series.count; i++) {
        sum += values[wold_series_index(series, i + half)];
        out[i] = sum * share;
        sum -= values[wold_series_index(series, i - half)];
    }
}

void wold_series_least(wold_series series, const double *values, double reach, double *out)
{
    const int64_t half = wold_series_steps(series, reach);
    int64_t least_at = -half - 1;
    double least = INFINITY;
    for (int64_t i = 0; i < series.count; i++) {
        const bool expired = least_at < i - half;
        if (expired)
            least = INFINITY;
        for (int64_t j = expired ? i - half : i + half; j <= i + half; j++)
            if (values[wold_series_index(series, j)] <= least) {
                least = values[wold_series_index(series, j)];
                least_at = j;
            }
        out[i] = least;
    }
}

bool wold_series_next_run(wold_series series, const uint8_t *marks, uint8_t mark, wold_run *run)
{
    int64_t first = run->end;
    /* A run over a ring's join is found last, and whole. */
    if (first == 0 && series.closed && marks[series.count - 1] == mark) {
        while (first < series.count && marks[first] == mark)
            first++;
        if (first == series.count) {
            *run = (wold_run){0, series.count};
            return true;
        }
    }
    while (first < series.count && marks[first] != mark)
        first++;
    if (first >= series.count)
        return false;
    const int64_t limit = series.closed ? first + series.count : series.count;
    int64_t end = first;
    while (end < limit && marks[wold_series_index(series, end)] == mark)
        end++;
    *run = (wold_run){first, end};
    return true;
}

void wold_series_mark(wold_series series, uint8_t *marks, wold_run run, uint8_t mark)
{
    for (int64_t i = run.first; i < run.end; i++)
        if (series.closed || (i >= 0 && i < series.count))
            marks[wold_series_index(series, i)] = mark;
}
