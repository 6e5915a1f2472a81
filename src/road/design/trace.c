/* From a recorded track to a smooth line. */
#include "core/error.h"
#include "road/design/plan.h"

#define SPACING 2.0
#define MOST_JITTER 4.0
#define STOP_RADIUS 12.0
#define STOP_PATH 45.0 /* more than any hairpin fits into that circle */
#define STOP_CORE 6.0
#define LOOP_GAP 25.0
#define LONGEST_LOOP_GAP 100.0
#define LOOP_OVERRUN 40.0
#define SHORTEST_LOOP 60.0

/* Points being sifted in place. */
typedef struct track {
    wold_plan_point *points;
    size_t count;
} track;

/* About the standard deviation of the fixes. Along a real curve, points in a row lie on the same
 * side of their neighbours' chord; jitter flips from side to side. */
static double measure_jitter(track t, double spacing)
{
    wold_plan_point p[3] = {t.points[0], t.points[0], t.points[0]};
    double total = 0, before = 0, count = 1;
    for (size_t i = 1; i < t.count; i++) {
        const double in = wold_point_distance(p[1], p[2]),
                     out = wold_point_distance(p[2], t.points[i]);
        if (out < spacing)
            continue;
        p[0] = p[1];
        p[1] = p[2];
        p[2] = t.points[i];
        const double aside = wold_point_curvature(p[0], p[1], p[2]) * in * out / 2;
        const double flip = wold_min(fabs(aside), fabs(before));
        if (aside * before < 0 && flip < 3 * MOST_JITTER)
            total += flip;
        before = aside;
        count++;
    }
    return wold_min(2 * total / count, MOST_JITTER);
}

/* A stray fix leaps away and straight back, and the track carries on as it was heading, which at
 * the tip of a hairpin it does not. Among close fixes, jitter hides the heading. */
static bool is_stray(const wold_plan_point before[2], const wold_plan_point from_here[3])
{
    const wold_plan_point *p = from_here;
    const double leap =
        wold_min(wold_point_distance(before[1], p[0]), wold_point_distance(p[0], p[1]));
    const double stride = wold_max(
        wold_point_distance(before[1], p[1]),
        wold_max(wold_point_distance(before[0], before[1]), wold_point_distance(p[1], p[2])));
    return leap > 5 * stride ||
           (leap > 1.3 * stride && wold_legs_agreement(before[0], before[1], p[1], p[2]) > 0.3);
}

static void drop_strays(track *t)
{
    size_t kept = 0;
    for (size_t i = 0; i < t->count; i++)
        if (kept < 2 || i + 2 >= t->count || !is_stray(&t->points[kept - 2], &t->points[i]))
            t->points[kept++] = t->points[i];
    t->count = kept;
}

static wold_plan_point centre_of(const wold_plan_point *points, size_t count)
{
    wold_plan_point sum = {0, 0, points[count / 2].source};
    for (size_t i = 0; i < count; i++) {
        sum.x += points[i].x / (double)count;
        sum.z += points[i].z / (double)count;
    }
    return sum;
}

/* Replaces each huddle of points with its centre. The two ends stay. */
static void thin(track *t, double radius)
{
    wold_plan_point *p = t->points;
    size_t kept = 1;
    for (size_t first = 1, end; first < t->count; first = end) {
        for (end = first + 1; end + 1 < t->count;) {
            if (wold_point_distance(p[first], p[end]) > radius)
                break;
            end++;
        }
        p[kept++] = centre_of(p + first, end - first);
    }
    t->count = kept;
}

/* The end of the points from `first` on that stay near a place; adds up their path. */
static size_t stay_near(track t, size_t first, wold_plan_point place, double *path)
{
    size_t end = first + 1;
    for (; end < t.count && wold_point_distance(t.points[end], place) < STOP_RADIUS; end++)
        *path += wold_point_distance(t.points[end - 1], t.points[end]);
    return end;
}

static bool heads_for(wold_plan_point from, wold_plan_point to, wold_plan_point centre)
{
    return wold_point_distance(from, centre) > STOP_CORE &&
           wold_legs_agreement(from, to, from, centre) > 0.7;
}

/* A receiver that stands still wanders: a long path that goes nowhere. */
static void collapse_stops(track *t)
{
    wold_plan_point *p = t->points;
    size_t kept = 0;
    for (size_t first = 0; first < t->count;) {
        double path = 0;
        size_t end = stay_near(*t, first, p[first], &path);
        if (path < STOP_PATH) {
            p[kept++] = p[first++];
            continue;
        }
        end = stay_near(*t, end - 1, centre_of(p + first, end - first), &path);
        const wold_plan_point centre = centre_of(p + first, end - first);
        /* The way in and the way out are road. */
        while (first + 1 < end && heads_for(p[first], p[first + 1], centre))
            p[kept++] = p[first++];
        while (first + 1 < end && heads_for(p[end - 1], p[end - 2], centre))
            end--;
        p[kept++] = centre;
        first = end;
    }
    t->count = kept;
}

/* Drops each point where the track doubles back for no more than `reach` metres. */
static void drop_back_steps(track *t, double reach)
{
    wold_plan_point *p = t->points;
    size_t kept = 0;
    for (size_t i = 0; i < t->count; i++) {
        if (kept >= 2 && i + 1 < t->count && wold_point_distance(p[kept - 1], p[i]) < reach &&
            wold_legs_agreement(p[kept - 2], p[kept - 1], p[kept - 1], p[i]) < -0.3 &&
            wold_legs_agreement(p[kept - 1], p[i], p[i], p[i + 1]) < 0)
            continue;
        p[kept++] = p[i];
    }
    t->count = kept;
}

/* Shrinks to its middle each leg that turns back by more than a right angle and is no longer
 * than jitter could make it. */
static void drop_zigzags(track *t, double reach)
{
    wold_plan_point *p = t->points;
    size_t kept = 0;
    for (size_t i = 0; i < t->count; i++) {
        if (kept >= 2 && wold_legs_agreement(p[kept - 2], p[kept - 1], p[kept - 1], p[i]) < 0 &&
            wold_point_distance(p[kept - 1], p[i]) < reach)
            p[kept - 1] = wold_point_between(p[kept - 1], p[i], 0.5);
        else
            p[kept++] = p[i];
    }
    t->count = kept;
}

/* The track as an open line without its noise. */
static wold_status sift(const wold_plan *plan, double *jitter, wold_plan **out, wold_error *err)
{
    wold_plan_points list = {0};
    for (size_t i = 0; i <= wold_plan_legs(plan); i++)
        WOLD_PUSH(wold_plan_context(plan), &list, wold_plan_at(plan, (int64_t)i));
    if (!list.failed) {
        track t = {list.items, list.count};
        /* Fixes that lie closer together than their jitter hide some of it. */
        *jitter = measure_jitter(t, 0);
        *jitter = wold_max(*jitter, measure_jitter(t, 5 * *jitter));
        drop_strays(&t);
        thin(&t, 1.5 + 2 * *jitter);
        collapse_stops(&t);
        drop_back_steps(&t, 6 + 2 * *jitter);
        drop_zigzags(&t, 3 * *jitter);
        list.count = t.count;
    }
    return wold_plan_adopt(plan, &list, false, out, err);
}

/* How many points of an evenly spaced line to keep for a loop: those before it is nearest its
 * start again. 0 if it is no loop. */
static size_t loop_points(const wold_plan *plan, double widest_gap, bool known)
{
    const wold_plan_point *p = plan->points;
    const size_t overrun = (size_t)wold_min(LOOP_OVERRUN / SPACING, (double)plan->count / 4);
    size_t last = plan->count - 1;
    for (size_t i = plan->count - 1 - overrun; i < plan->count; i++)
        last = wold_point_distance(p[i], p[0]) < wold_point_distance(p[last], p[0]) ? i : last;
    const double gap = wold_point_distance(p[last], p[0]);
    if (!known && (gap > widest_gap || plan->length < wold_max(8 * gap, SHORTEST_LOOP) ||
                   (gap > SPACING && wold_legs_agreement(p[last - 4], p[last], p[0], p[4]) < -0.5)))
        return 0;
    /* Two fixes of one place differ, so the last few metres give way to a gentler join. */
    return gap < SPACING / 2 ? last : last + 1 - (size_t)wold_min(3, (double)last / 4);
}

static double longest_leg(const wold_plan *plan)
{
    double longest = 0;
    for (size_t i = 1; i < plan->count; i++)
        longest = wold_max(longest, wold_point_distance(plan->points[i - 1], plan->points[i]));
    return longest;
}

wold_status wold_plan_clean_trace(const wold_plan *plan, bool find_loop, wold_plan **out,
                                  wold_error *err)
{
    double jitter = 0;
    wold_plan *next = NULL;
    find_loop |= plan->closed;
    WOLD_TRY(sift(plan, &jitter, out, err));
    /* A file may leave its closing leg unsaid. */
    const double widest_gap = wold_clamp(longest_leg(*out), LOOP_GAP, LONGEST_LOOP_GAP);
    WOLD_TRY(wold_plan_replace(out, wold_plan_resample(*out, SPACING, &next, err), &next));
    WOLD_TRY(wold_plan_replace(
        out, wold_plan_trim_retraced(*out, 3.5 + jitter / 2, find_loop, &next, err), &next));
    const size_t loop =
        find_loop && !(*out)->closed ? loop_points(*out, widest_gap, plan->closed) : 0;
    if (loop >= 3) {
        (*out)->count = loop;
        (*out)->closed = true;
        wold_plan_measure(*out);
    }
    WOLD_TRY(wold_plan_replace(out, wold_plan_resample(*out, SPACING, &next, err), &next));
    const double tolerance = wold_min(1.0 + 1.5 * jitter, 4);
    WOLD_TRY(wold_plan_settle(out, wold_plan_smooth(*out, 10 + 4 * jitter, tolerance, err)));
    /* Smoothing bunches the points at a sharp corner, and so leaves it sharper than it meant to. */
    WOLD_TRY(wold_plan_replace(out, wold_plan_resample_curve(*out, SPACING, &next, err), &next));
    return wold_plan_settle(out, wold_plan_smooth(*out, 2 + jitter / 2, INFINITY, err));
}
