/* What the steps that make plans share. */
#ifndef WOLD_ROAD_DESIGN_PLAN_H
#define WOLD_ROAD_DESIGN_PLAN_H

#include <wold/road_plan.h>

#include "core/memory.h"
#include "road/design/series.h"

#define WOLD_GRAVITY 9.81

typedef WOLD_VEC(wold_plan_point) wold_plan_points;

wold_context *wold_plan_context(const wold_plan *plan);

/* A plan like another, but of these points, which it takes even on failure. */
wold_status wold_plan_adopt(const wold_plan *like, wold_plan_points *points, bool closed,
                            wold_plan **out, wold_error *err);

/* For a plan that the caller has just made, and nobody else has seen. Moving the points leaves its
 * length stale until wold_plan_measure. */
static inline wold_plan_point *wold_plan_edit(wold_plan *plan)
{
    return (wold_plan_point *)plan->points;
}

void wold_plan_measure(wold_plan *plan);

/* Ends work on such a plan: measures it, or destroys it if status is a failure. */
wold_status wold_plan_settle(wold_plan **plan, wold_status status);

wold_status wold_plan_copy(const wold_plan *plan, wold_plan **out, wold_error *err);

/* Chains steps: destroys *plan and leaves *next, the result of a step, in its place. */
wold_status wold_plan_replace(wold_plan **plan, wold_status status, wold_plan **next);

/* As wold_plan_resample, for a plan whose points are samples of a smooth curve. */
wold_status wold_plan_resample_curve(const wold_plan *plan, double spacing, wold_plan **out,
                                     wold_error *err);

/* An open plan's ends take their neighbours'. */
double wold_plan_curvature(const wold_plan *plan, int64_t i);
/* The largest curvature, either way, at any point. */
double wold_plan_sharpest(const wold_plan *plan);

/* Refuses a length that is not a positive number of metres. */
wold_status wold_plan_check_metres(double metres, const char *what, wold_error *err);

static inline size_t wold_plan_legs(const wold_plan *plan)
{
    return plan->closed ? plan->count : plan->count - 1;
}

/* Its step is right for an evenly spaced plan. */
static inline wold_series wold_plan_series(const wold_plan *plan)
{
    return (wold_series){(int64_t)plan->count, plan->closed,
                         plan->length / (double)wold_plan_legs(plan)};
}

static inline wold_plan_point wold_plan_at(const wold_plan *plan, int64_t i)
{
    return plan->points[wold_series_index((wold_series){(int64_t)plan->count, plan->closed}, i)];
}

static inline double wold_point_distance(wold_plan_point a, wold_plan_point b)
{
    return wold_hypot(b.x - a.x, b.z - a.z);
}

/* Where sources jump, as at a ring's join, the nearer point's source stands. */
wold_plan_point wold_point_between(wold_plan_point a, wold_plan_point b, double t);

/* Of the circle through three points; positive turns right. */
double wold_point_curvature(wold_plan_point a, wold_plan_point b, wold_plan_point c);

/* The cosine of the angle between legs a-b and c-d; 0 if one has no length. */
double wold_legs_agreement(wold_plan_point a, wold_plan_point b, wold_plan_point c,
                           wold_plan_point d);

/* The angle turned at b, from -pi to pi; positive turns right. */
double wold_point_turn(wold_plan_point a, wold_plan_point b, wold_plan_point c);

/* Smooths an evenly spaced plan in place. Wiggles shorter than about six times `reach` go, as far
 * as that moves no point by more than `tolerance`, or by 1 m in a hairpin; the sharpest kinks go
 * regardless. With an infinite tolerance, the ends stay. */
wold_status wold_plan_smooth(wold_plan *plan, double reach, double tolerance, wold_error *err);

/* For an open, evenly spaced plan: leaves out what runs within `tolerance` of an earlier stretch,
 * and closes it if find_loop allows and a lap is driven again. */
wold_status wold_plan_trim_retraced(const wold_plan *plan, double tolerance, bool find_loop,
                                    wold_plan **out, wold_error *err);

/* The share of a leg that one corner may take. */
#define WOLD_CORNER_SHARE 0.45

#endif
