/* Smoothing a line by penalised least squares (Whittaker, 1923; Eilers, 2003). Points that stray
 * too far are given more weight, so hairpins keep their shape while straights lose their wobble. */
#include "core/error.h"
#include "road/design/plan.h"
#include "road/design/sparse.h"

enum {
    ROUNDS = 7
};
#define LEAST_REACH 3.2 /* metres: leaves a right angle a radius of about 5 m */
#define END_WEIGHT 1e4
#define HAIRPIN_RADIUS 25.0
#define HAIRPIN_TOLERANCE 1.0 /* metres */

typedef struct smoother {
    wold_series series;
    wold_sparse matrix;
    double *penalty; /* the matrix's values without the points' weights */
    double *weights, *x, *z;
} smoother;

static wold_status prepare(smoother *s, wold_arena *arena, double stiffness, wold_error *err)
{
    const size_t count = (size_t)s->series.count, bends = s->series.closed ? count : count - 2;
    wold_link *links = WOLD_ARENA_NEW(arena, wold_link, 2 * count);
    s->weights = WOLD_ARENA_NEW(arena, double, count);
    s->x = WOLD_ARENA_NEW(arena, double, count);
    s->z = WOLD_ARENA_NEW(arena, double, count);
    if (arena->failed)
        return wold_no_memory(err);
    size_t link_count = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t j = i + 1; j <= i + 2 && (s->series.closed || j < count); j++)
            links[link_count++] = (wold_link){(uint32_t)i, (uint32_t)(j % count)};
    WOLD_TRY(wold_sparse_create(arena, count, links, link_count, &s->matrix, err));
    s->penalty = WOLD_ARENA_NEW(arena, double, s->matrix.value_count);
    if (!s->penalty)
        return wold_no_memory(err);
    static const double stencil[] = {1, -2, 1};
    for (size_t i = 0; i < bends; i++) {
        const uint32_t at[] = {(uint32_t)i, (uint32_t)wold_series_index(s->series, (int64_t)i + 1),
                               (uint32_t)wold_series_index(s->series, (int64_t)i + 2)};
        for (size_t a = 0; a < 3; a++)
            for (size_t b = 0; b <= a; b++)
                s->penalty[wold_sparse_slot(&s->matrix, at[a], at[b])] +=
                    stiffness * stencil[a] * stencil[b];
    }
    for (size_t i = 0; i < count; i++)
        s->weights[i] = 1;
    return WOLD_OK;
}

static void fit(smoother *s, const wold_plan_point *points)
{
    for (size_t i = 0; i < s->matrix.value_count; i++)
        s->matrix.values[i] = s->penalty[i];
    for (int64_t i = 0; i < s->series.count; i++) {
        s->matrix.values[i] += s->weights[i];
        s->x[i] = s->weights[i] * points[i].x;
        s->z[i] = s->weights[i] * points[i].z;
    }
    wold_sparse_factor(&s->matrix);
    wold_sparse_solve(&s->matrix, s->x);
    wold_sparse_solve(&s->matrix, s->z);
}

/* In a tight bend smoothing pulls every point inwards, which is lost length rather than noise. */
static double tolerance_at(const smoother *s, int64_t i, double tolerance)
{
    if (isinf(tolerance) || tolerance <= HAIRPIN_TOLERANCE)
        return tolerance;
    wold_plan_point p[3];
    for (int k = 0; k < 3; k++) {
        const int64_t at = wold_series_index(s->series, i + 3 * (k - 1));
        p[k] = (wold_plan_point){s->x[at], s->z[at]};
    }
    const double tightness = HAIRPIN_RADIUS * fabs(wold_point_curvature(p[0], p[1], p[2]));
    return wold_lerp(tolerance, HAIRPIN_TOLERANCE, wold_smoothstep(2 * tightness - 1));
}

static bool reweigh(smoother *s, const wold_plan_point *points, double tolerance, double heaviest)
{
    bool changed = false;
    for (int64_t i = 0; i < s->series.count; i++) {
        const double excess = wold_hypot(s->x[i] - points[i].x, s->z[i] - points[i].z) /
                              tolerance_at(s, i, tolerance);
        if (excess > 1 && s->weights[i] < heaviest) {
            s->weights[i] = wold_min(s->weights[i] * 1.3 * excess * excess, heaviest);
            changed = true;
        }
    }
    return changed;
}

static double fourth_power(double value)
{
    return value * value * value * value;
}

wold_status wold_plan_smooth(wold_plan *plan, double reach, double tolerance, wold_error *err)
{
    if (plan->count < 3)
        return WOLD_OK;
    wold_arena arena = {wold_plan_context(plan)};
    smoother s = {wold_plan_series(plan)};
    wold_plan_point *points = wold_plan_edit(plan);
    const wold_status status = prepare(&s, &arena, fourth_power(reach / s.series.step), err);
    if (status == WOLD_OK) {
        if (!plan->closed && isinf(tolerance))
            s.weights[0] = s.weights[plan->count - 1] = END_WEIGHT;
        int round = 0;
        do
            fit(&s, points);
        while (++round < ROUNDS &&
               reweigh(&s, points, tolerance, fourth_power(reach / LEAST_REACH)));
        for (size_t i = 0; i < plan->count; i++)
            points[i] = (wold_plan_point){s.x[i], s.z[i], points[i].source};
    }
    wold_arena_free(&arena);
    return status;
}
