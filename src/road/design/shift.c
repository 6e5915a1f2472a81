#include "road/design/shift.h"

#include "core/error.h"

wold_status wold_shift_start(wold_shift *s, wold_plan *plan, wold_error *err)
{
    s->arena.ctx = wold_plan_context(plan);
    s->plan = plan;
    s->moves = WOLD_ARENA_NEW(&s->arena, uint8_t, plan->count);
    s->unknown = WOLD_ARENA_NEW(&s->arena, uint32_t, plan->count);
    if (s->arena.failed)
        return wold_no_memory(err);
    return wold_nearby_build(&s->arena, wold_plan_series(plan), plan->points, &s->line, err);
}

void wold_shift_free(wold_shift *s)
{
    WOLD_VEC_FREE(s->arena.ctx, &s->rows);
    wold_arena_free(&s->arena);
}

void wold_shift_number(wold_shift *s)
{

    for (size_t i = 0; i < s->plan->count; i++)
        if (s->moves[i])
            s->unknown[i] = s->count++;
}

void wold_shift_term(const wold_shift *s, int64_t point, double factor, wold_row *row)
{
    const int64_t i = wold_series_index(s->line.series, point);
    if (s->moves[i])
        wold_row_add(row, s->unknown[i], factor);
}

void wold_shift_add(wold_shift *s, const wold_row *row)
{
    if (row->term_count)
        WOLD_PUSH(s->arena.ctx, &s->rows, *row);
}

/* A shift n changes the curvature k by n'' + k^2 n. The row is that times the squared spacing. */
void wold_shift_limit_bend(wold_shift *s, int64_t point, double limit, double weight, double price)
{
    const wold_plan_point at = wold_plan_at(s->plan, point);
    const double in = wold_point_distance(wold_plan_at(s->plan, point - 1), at);
    const double out = wold_point_distance(at, wold_plan_at(s->plan, point + 1));
    if (in == 0 || out == 0)
        return;
    const double curvature = wold_plan_curvature(s->plan, point), area = in * out;
    wold_row row = {.weight = weight, .price = price};
    wold_shift_term(s, point - 1, 2 * out / (in + out), &row);
    wold_shift_term(s, point, curvature * curvature * area - 2, &row);
    wold_shift_term(s, point + 1, 2 * in / (in + out), &row);
    row.lower = (-limit - curvature) * area;
    row.upper = (limit - curvature) * area;
    wold_shift_add(s, &row);
}

wold_status wold_shift_apply(wold_shift *s, double *longest, wold_error *err)
{
    *longest = 0;
    if (!s->count)
        return WOLD_OK;
    double *shifts = WOLD_ARENA_NEW(&s->arena, double, s->count);
    wold_plan_point *moved = WOLD_ARENA_NEW(&s->arena, wold_plan_point, s->count);
    if (s->arena.failed || s->rows.failed)
        return wold_no_memory(err);
    WOLD_TRY(
        wold_programme_solve(s->arena.ctx, s->rows.items, s->rows.count, shifts, s->count, err));
    wold_plan_point *points = wold_plan_edit(s->plan);
    for (int64_t i = 0; i < s->line.series.count; i++) {
        if (!s->moves[i])
            continue;
        const double shift = shifts[s->unknown[i]];
        double x, z;
        wold_nearby_heading(&s->line, i, &x, &z);
        moved[s->unknown[i]] =
            (wold_plan_point){points[i].x - shift * z, points[i].z + shift * x, points[i].source};
        *longest = wold_max(*longest, fabs(shift));
    }
    for (int64_t i = 0; i < s->line.series.count; i++)
        if (s->moves[i])
            points[i] = moved[s->unknown[i]];
    return WOLD_OK;
}
