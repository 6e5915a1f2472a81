/* Finding what is under the pointer, and measuring over the ground. */
#include <wold/sketch.h>

#include "core/maths.h"
#include "edit/commands.h"
#include "edit/lines.h"

enum {
    RAY_STEPS = 2048,
    RAY_BATCH = 64,
    RAY_REFINEMENTS = 3
};

typedef struct search {
    const double *at;
    double reach; /* shrinks to the nearest so far */
    wold_pick found;
} search;

/* a and b are places in JSON; b is NULL for a lone point. Of equals the later, drawn on top, wins.
 */
static void consider(search *s, const json_t *a, const json_t *b, wold_pick candidate)
{
    double from[2], to[2];
    if (!wold_read_place(a, from) || !wold_read_place(b ? b : a, to))
        return;
    const double distance = wold_segment_distance(s->at, from, to, candidate.at);
    if (distance <= s->reach) {
        s->reach = distance;
        s->found = candidate;
    }
}

static void search_roads(search *s, const json_t *roads, wold_pick_kind kind)
{
    for (size_t r = 0; r < json_array_size(roads); r++) {
        const json_t *road = json_array_get(roads, r), *points = json_object_get(road, "points");
        const size_t count = json_array_size(points);
        const bool closed = json_is_true(json_object_get(road, "closed"));
        for (size_t i = 0; i < count; i++) {
            const json_t *point = json_array_get(points, i);
            if (kind == WOLD_PICK_POINT)
                consider(s, point, NULL, (wold_pick){kind, r, i});
            else if (i + 1 < count || (closed && count > 2))
                consider(s, point, json_array_get(points, (i + 1) % count),
                         (wold_pick){kind, r, i + 1});
        }
    }
}

static void search_placed(search *s, const json_t *list, wold_pick_kind kind)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        consider(s, json_object_get(json_array_get(list, i), "at"), NULL, (wold_pick){kind, 0, i});
}

static void search_edits(search *s, const json_t *edits)
{
    for (size_t e = 0; e < json_array_size(edits); e++) {
        const json_t *edit = json_array_get(edits, e), *points = json_object_get(edit, "points");
        const wold_pick candidate = {WOLD_PICK_EDIT, 0, e};
        consider(s, json_object_get(edit, "centre"), NULL, candidate);
        for (size_t i = 0; i < json_array_size(points); i++)
            consider(s, json_array_get(points, i), json_array_get(points, i + 1), candidate);
    }
}

wold_pick wold_snapshot_pick(const wold_snapshot *snapshot, const double at[2], double tolerance,
                             uint32_t kinds)
{
    const json_t *tree = snapshot->whole.document;
    search s = {at, tolerance};
    if (kinds & WOLD_PICK_POINT)
        search_roads(&s, json_object_get(tree, "roads"), WOLD_PICK_POINT);
    if (kinds & WOLD_PICK_SPRING)
        search_placed(&s, json_object_get(tree, "springs"), WOLD_PICK_SPRING);
    if (kinds & WOLD_PICK_PROP)
        search_placed(&s, json_object_get(tree, "props"), WOLD_PICK_PROP);
    if (!s.found.kind && (kinds & WOLD_PICK_SEGMENT))
        search_roads(&s, json_object_get(tree, "roads"), WOLD_PICK_SEGMENT);
    if (!s.found.kind && (kinds & WOLD_PICK_EDIT))
        search_edits(&s, json_object_get(json_object_get(tree, "source"), "edits"));
    return s.found;
}

typedef struct ray {
    const wold_height *ground;
    double origin[3], direction[3];
    double from, to; /* the stretch still to search */
} ray;

/* Narrows the stretch to the step in which the ray first goes under the ground. */
static bool narrow(ray *r)
{
    double x[RAY_BATCH], z[RAY_BATCH], y[RAY_BATCH], along[RAY_BATCH];
    for (int i = 0; i < RAY_BATCH; i++) {
        along[i] = i + 1 < RAY_BATCH ? wold_lerp(r->from, r->to, (i + 1.0) / RAY_BATCH) : r->to;
        x[i] = r->origin[0] + along[i] * r->direction[0];
        z[i] = r->origin[2] + along[i] * r->direction[2];
    }
    wold_height_sample(r->ground, &(wold_samples){RAY_BATCH, x, z}, y);
    for (int i = 0; i < RAY_BATCH; i++) {
        if (r->origin[1] + along[i] * r->direction[1] <= y[i]) {
            r->from = i ? along[i - 1] : r->from;
            r->to = along[i];
            return true;
        }
    }
    return false;
}

bool wold_world_cast_ray(const wold_world *world, const double origin[3], const double direction[3],
                         double hit[3])
{
    const wold_world_info *info = wold_world_describe(world);
    const double length = wold_hypot(wold_hypot(direction[0], direction[2]), direction[1]);
    if (!(length > 0 && length < INFINITY) || !isfinite(origin[0] + origin[1] + origin[2]))
        return false;
    const double half[3] = {info->extent / 2, 1e5, info->extent / 2};
    ray r = {info->ground};
    double near = 0, far = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        const double o = r.origin[axis] = origin[axis];
        const double d = r.direction[axis] = direction[axis] / length;
        if (d == 0 && fabs(o) > half[axis])
            return false;
        if (d == 0)
            continue;
        near = wold_max(near, wold_min((-half[axis] - o) / d, (half[axis] - o) / d));
        far = wold_min(far, wold_max((-half[axis] - o) / d, (half[axis] - o) / d));
    }
    const double batches = (double)RAY_STEPS / RAY_BATCH;
    for (int batch = 0; near < far && batch < batches; batch++) {
        r.from = wold_lerp(near, far, batch / batches);
        r.to = wold_lerp(near, far, (batch + 1) / batches);
        if (!narrow(&r))
            continue;
        for (int i = 0; i < RAY_REFINEMENTS; i++)
            narrow(&r);
        for (int axis = 0; axis < 3; axis++)
            hit[axis] = origin[axis] + r.to * r.direction[axis];
        return true;
    }
    return false;
}

static double leg_length(const double *points, size_t leg)
{
    const double *a = points + 2 * leg;
    return wold_hypot(a[2] - a[0], a[3] - a[1]);
}

void wold_world_measure(const wold_world *world, const double *points, size_t count,
                        wold_measurement *out)
{
    *out = (wold_measurement){0};
    if (!count)
        return;
    for (size_t leg = 0; leg + 1 < count; leg++)
        out->length += leg_length(points, leg);
    const double step = out->length / (WOLD_PROFILE_SIZE - 1);
    double x[WOLD_PROFILE_SIZE], z[WOLD_PROFILE_SIZE], passed = 0;
    for (size_t i = 0, leg = 0; i < WOLD_PROFILE_SIZE; i++) {
        while (leg + 2 < count && passed + leg_length(points, leg) < (double)i * step)
            passed += leg_length(points, leg++);
        const double *a = points + 2 * leg, *b = count > 1 ? a + 2 : a;
        const double length = wold_hypot(b[0] - a[0], b[1] - a[1]);
        const double t = length > 0 ? ((double)i * step - passed) / length : 0;
        x[i] = wold_lerp(a[0], b[0], t);
        z[i] = wold_lerp(a[1], b[1], t);
    }
    wold_height_sample(wold_world_describe(world)->ground, &(wold_samples){WOLD_PROFILE_SIZE, x, z},
                       out->profile);
    for (size_t i = 1; step > 0 && i < WOLD_PROFILE_SIZE; i++) {
        const double rise = out->profile[i] - out->profile[i - 1];
        out->ground_length += wold_hypot(step, rise);
        out->steepest = wold_max(out->steepest, fabs(rise) / step);
    }
    out->rise = out->profile[WOLD_PROFILE_SIZE - 1] - out->profile[0];
}
