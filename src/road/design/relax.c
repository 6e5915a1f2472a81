/* Steps that move a whole line: holding a radius, and easing onto kinder ground. */
#include "core/error.h"
#include "road/design/shift.h"

enum {
    PULL_ROUNDS = 400,
    PULLS = 25, /* between two respacings */
    EASE_ROUNDS = 16
};
#define PULL 0.35         /* of the way to the chord */
#define RADIUS_MARGIN 0.9 /* of the curvature, left for the curve through the points */
#define EASE_SPACING 16.0
#define PROBE 8.0 /* metres aside, to find the land's cross slope */

/* A fine, smooth curve through a coarse plan's points. */
static wold_status refine(wold_plan **plan, wold_error *err)
{
    const double spacing = wold_plan_series(*plan).step;
    wold_plan *next;
    WOLD_TRY(
        wold_plan_replace(plan, wold_plan_resample_curve(*plan, spacing / 8, &next, err), &next));
    return wold_plan_settle(plan, wold_plan_smooth(*plan, 0.4 * spacing, INFINITY, err));
}

/* False if no point needed it. */
static bool pull_to_chords(wold_plan *plan, double limit)
{
    wold_plan_point *points = wold_plan_edit(plan);
    bool needed = false;
    for (int64_t i = plan->closed ? 0 : 1; i < (int64_t)wold_plan_legs(plan); i++) {
        const wold_plan_point before = wold_plan_at(plan, i - 1), after = wold_plan_at(plan, i + 1);
        const double chord = wold_point_distance(before, after);
        const double legs =
            wold_point_distance(before, points[i]) + wold_point_distance(points[i], after);
        /* Three points that double back lie on a wide circle, but make no wide bend. */
        const double excess = chord < 0.8 * legs
                                  ? INFINITY
                                  : fabs(wold_point_curvature(before, points[i], after)) / limit;
        needed |= excess > 1;
        const double share = PULL * wold_clamp(4 * (excess - 0.9), 0, 1);
        points[i].x = wold_lerp(points[i].x, (before.x + after.x) / 2, share);
        points[i].z = wold_lerp(points[i].z, (before.z + after.z) / 2, share);
    }
    return needed;
}

wold_status wold_plan_hold_radius(const wold_plan *plan, double radius, wold_plan **out,
                                  wold_error *err)
{
    *out = NULL;
    WOLD_TRY(wold_plan_check_metres(radius, "radius", err));
    const double spacing = wold_max(radius / 6, 2);
    WOLD_TRY(wold_plan_resample(plan, spacing, out, err));
    for (int round = 0; round < PULL_ROUNDS; round++) {
        if (plan->closed && (*out)->length < 2 * WOLD_PI * radius)
            break;
        if (!pull_to_chords(*out, RADIUS_MARGIN / radius)) {
            wold_plan_measure(*out);
            return refine(out, err);
        }
        for (int pull = 1; pull < PULLS; pull++)
            pull_to_chords(*out, RADIUS_MARGIN / radius);
        wold_plan_measure(*out);
        wold_plan *next;
        WOLD_TRY(
            wold_plan_replace(out, wold_plan_resample_curve(*out, spacing, &next, err), &next));
    }
    return wold_plan_settle(out, wold_fail(err, WOLD_IMPOSSIBLE,
                                           "the line has no room for a radius of %.0f m", radius));
}

/* The land's height under each point, and its rise for each metre to the right. */
static wold_status probe_land(wold_shift *s, const wold_height *land, double **heights,
                              double **slopes, wold_error *err)
{
    const size_t count = s->plan->count;
    double *x = WOLD_ARENA_NEW(&s->arena, double, 2 * count);
    double *z = WOLD_ARENA_NEW(&s->arena, double, 2 * count);
    double *y = WOLD_ARENA_NEW(&s->arena, double, 2 * count);
    if (s->arena.failed)
        return wold_no_memory(err);
    for (size_t i = 0; i < 2 * count; i++) {
        double heading_x, heading_z;
        wold_nearby_heading(&s->line, (int64_t)i / 2, &heading_x, &heading_z);
        x[i] = s->plan->points[i / 2].x - (i % 2 ? PROBE : -PROBE) * heading_z;
        z[i] = s->plan->points[i / 2].z + (i % 2 ? PROBE : -PROBE) * heading_x;
    }
    wold_height_sample(land, &(wold_samples){2 * count, x, z}, y);
    for (size_t i = 0; i < count; i++) {
        x[i] = (y[2 * i] + y[2 * i + 1]) / 2;
        z[i] = (y[2 * i + 1] - y[2 * i]) / (2 * PROBE);
    }
    *heights = x;
    *slopes = z;
    return WOLD_OK;
}

/* Lowers the sum of each step's squared rise. */
static wold_status ease_once(wold_shift *s, wold_plan *plan, const wold_height *land, double stride,
                             double radius, wold_error *err)
{
    double *heights = NULL, *slopes = NULL, longest;
    WOLD_TRY(wold_shift_start(s, plan, err));
    WOLD_TRY(probe_land(s, land, &heights, &slopes, err));
    wold_series_mark(s->line.series, s->moves,
                     (wold_run){!plan->closed, (int64_t)wold_plan_legs(plan)}, true);
    wold_shift_number(s);
    for (int64_t i = 0; i < s->line.series.count; i++) {
        const int64_t next = wold_series_index(s->line.series, i + 1);
        const double bend = fabs(wold_plan_curvature(plan, i));
        const double most = 1 / wold_max(1 / stride, 20 * bend);
        wold_row move = {.weight = 0.01, .lower = -most, .upper = most};
        wold_shift_term(s, i, 1, &move);
        wold_shift_add(s, &move);
        wold_row rise = {.weight = 100,
                         .target = heights[i] - heights[next],
                         .lower = -INFINITY,
                         .upper = INFINITY};
        wold_shift_term(s, i, -slopes[i], &rise);
        wold_shift_term(s, next, slopes[next], &rise);
        wold_shift_add(s, &rise);
        wold_shift_limit_bend(s, i, wold_max(RADIUS_MARGIN / radius, 0.97 * bend), 2000, 1e5);
    }
    return wold_shift_apply(s, &longest, err);
}

wold_status wold_plan_ease(const wold_plan *plan, const wold_height *land, double reach,
                           double radius, wold_plan **out, wold_error *err)
{
    *out = NULL;
    WOLD_TRY(wold_plan_check_metres(reach, "reach", err));
    WOLD_TRY(wold_plan_check_metres(radius, "radius", err));
    const double spacing =
        wold_max(0.3 / wold_max(wold_plan_sharpest(plan), 0.3 / EASE_SPACING), EASE_SPACING / 4);
    WOLD_TRY(wold_plan_resample_curve(plan, spacing, out, err));
    for (int round = 0; round < EASE_ROUNDS; round++) {
        wold_shift s = {0};
        const wold_status status = ease_once(&s, *out, land, reach / EASE_ROUNDS, radius, err);
        wold_shift_free(&s);
        WOLD_TRY(wold_plan_settle(out, status));
    }
    return refine(out, err);
}
