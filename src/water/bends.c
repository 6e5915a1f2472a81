#include "water/bends.h"

#include "core/maths.h"
#include "core/random.h"

#define WAVELENGTH_IN_WIDTHS 12

/* Each pass averages a point with its neighbours, which n times over is a bell of sqrt(n / 2)
 * points. */
static void smooth(wold_course *course, int passes)
{
    wold_course_point *p = course->items;
    for (int pass = 0; pass < passes; pass++) {
        double x = p[0].x, z = p[0].z;
        for (size_t i = 1; i + 1 < course->count; i++) {
            const double old_x = p[i].x, old_z = p[i].z;
            p[i].x = (x + 2 * old_x + p[i + 1].x) / 4;
            p[i].z = (z + 2 * old_z + p[i + 1].z) / 4;
            x = old_x;
            z = old_z;
        }
    }
}

/* The unit vector to the right of the course's general heading, which turns slowly enough that
 * points moved along it keep their order. */
static void right_of(const wold_course *course, size_t i, double *x, double *z)
{
    const size_t span = 5, last = course->count - 1;
    const wold_course_point *from = &course->items[i > span ? i - span : 0];
    const wold_course_point *to = &course->items[i + span < last ? i + span : last];
    const double length = wold_max(wold_hypot(to->x - from->x, to->z - from->z), 1e-9);
    *x = (from->z - to->z) / length;
    *z = (to->x - from->x) / length;
}

static double wavelength_at(const wold_solver *s, const wold_course_point *p)
{
    return wold_max(WAVELENGTH_IN_WIDTHS * wold_river_width(s->discharge[p->cell]),
                    10 * s->grid.spacing);
}

/* How far the river may move one way before it leaves the valley's floor, or nears a lake. */
static double room(const wold_solver *s, const wold_course_point *p, double x, double z)
{
    const wold_patch ground = {s->grid, s->heights};
    const double most = 0.24 * wavelength_at(s, p), floor_y = wold_patch_at(&ground, p->x, p->z);
    const double edge = s->water->extent / 2 - s->grid.spacing;
    const int probes = 8;
    for (int i = 0; i < probes; i++) {
        const double out = most * (i + 1) / probes, at_x = p->x + x * out, at_z = p->z + z * out;
        const double y = wold_patch_at(&ground, at_x, at_z);
        wold_water_point lake;
        if (y > floor_y + 2 || y < floor_y - 1 || y <= s->water->level ||
            wold_max(fabs(at_x), fabs(at_z)) > edge ||
            (wold_lake_at(s->water, at_x, at_z, &lake) && lake.edge < 6))
            return most * i / probes;
    }
    return most;
}

/* Sets each point's room to the left and the right, which shrinks gradually to the tight places
 * and to nothing at the ends. */
static void measure_room(const wold_solver *s, wold_course *course)
{
    wold_course_point *p = course->items;
    const size_t last = course->count - 1;
    const double growth = 0.4 * s->grid.spacing;
    p[0].left = p[0].right = p[last].left = p[last].right = 0;
    for (size_t i = 1; i < last; i++) {
        double x, z;
        right_of(course, i, &x, &z);
        p[i].right = wold_min(room(s, &p[i], x, z), p[i - 1].right + growth);
        p[i].left = wold_min(room(s, &p[i], -x, -z), p[i - 1].left + growth);
    }
    for (size_t i = last; i-- > 0;) {
        p[i].right = wold_min(p[i].right, p[i + 1].right + growth);
        p[i].left = wold_min(p[i].left, p[i + 1].left + growth);
    }
}

/* Swings from side to side, each bend with a length and a reach of its own. */
static void meander(const wold_solver *s, wold_course *course)
{
    wold_course_point *p = course->items;
    wold_random random = {p[0].cell};
    double phase = 1, side = wold_random_bits(&random) & 1 ? 1 : -1, from = 0, to = 0, length = 1;
    measure_room(s, course);
    for (size_t i = 1; i + 1 < course->count; i++) {
        if (phase >= 1) {
            phase -= 1;
            side = -side;
            from = to;
            const double reach = wold_random_between(&random, 0, 1);
            to = side * (1.3 * reach * reach - 0.25);
            length = wavelength_at(s, &p[i]) * wold_random_between(&random, 0.3, 1.1);
        }
        const double swing = wold_lerp(from, to, wold_smoothstep(phase)) * s->desc.meander;
        const double offset = swing * (swing > 0 ? p[i].right : p[i].left);
        double x, z;
        right_of(course, i, &x, &z);
        /* The move is kept apart until every heading has been read. */
        p[i].left = x * offset;
        p[i].right = z * offset;
        phase += wold_min(wold_hypot(p[i + 1].x - p[i].x, p[i + 1].z - p[i].z) / length, 1);
    }
    const double edge = s->water->extent / 2;
    for (size_t i = 1; i + 1 < course->count; i++) {
        p[i].x = wold_clamp(p[i].x + p[i].left, -edge, edge);
        p[i].z = wold_clamp(p[i].z + p[i].right, -edge, edge);
    }
}

/* Smooths only the bends that are too tight for the river's width. */
static void ease_bends(const wold_solver *s, wold_course *course)
{
    wold_course_point *p = course->items;
    for (size_t i = 0; i < course->count; i++)
        p[i].left = 6 + 1.2 * wold_river_width(s->discharge[p[i].cell]); /* the least radius */
    bool eased = true;
    for (int pass = 0; pass < 60 && eased; pass++) {
        eased = false;
        for (size_t i = 1; i + 1 < course->count; i++) {
            const double ax = p[i].x - p[i - 1].x, az = p[i].z - p[i - 1].z;
            const double bx = p[i + 1].x - p[i].x, bz = p[i + 1].z - p[i].z;
            const double sides = (ax * ax + az * az) * (bx * bx + bz * bz) *
                                 ((ax + bx) * (ax + bx) + (az + bz) * (az + bz));
            const double turn = 2 * (ax * bz - az * bx) * p[i].left;
            if (turn * turn <= sides && ax * bx + az * bz >= 0)
                continue;
            p[i].x += (bx - ax) / 4;
            p[i].z += (bz - az) / 4;
            eased = true;
        }
    }
}

void wold_bend_course(const wold_solver *s, wold_course *course)
{
    smooth(course, 10);
    meander(s, course);
    smooth(course, 2);
    ease_bends(s, course);
}

/* The cubic B-spline of the points, between point i and the next. Beyond each end, the points are
 * mirrored through it, so that the curve meets it. */
static wold_course_point on_curve(const wold_course *course, size_t i, double t)
{
    const wold_course_point *b = &course->items[i], *c = b + 1;
    const wold_course_point a =
        i > 0 ? b[-1] : (wold_course_point){2 * b->x - c->x, 2 * b->z - c->z};
    const wold_course_point d =
        i + 2 < course->count ? c[1] : (wold_course_point){2 * c->x - b->x, 2 * c->z - b->z};
    const double u = 1 - t, wa = u * u * u / 6, wd = t * t * t / 6;
    const double wb = 2.0 / 3 - t * t * (1 - t / 2), wc = 1 - wa - wb - wd;
    wold_course_point point = t < 0.5 ? *b : *c;
    point.x = wa * a.x + wb * b->x + wc * c->x + wd * d.x;
    point.z = wa * a.z + wb * b->z + wc * c->z + wd * d.z;
    return point;
}

static double gap_after(const wold_course *course, size_t i)
{
    const wold_course_point *p = &course->items[i];
    return wold_hypot(p[1].x - p->x, p[1].z - p->z);
}

void wold_space_course(wold_context *ctx, const wold_course *course, double spacing,
                       wold_course *even)
{
    const size_t last = course->count - 1;
    double length = 0, passed = 0;
    for (size_t i = 0; i < last; i++)
        length += gap_after(course, i);
    const size_t steps = (size_t)ceil(length / spacing);
    even->count = 0;
    WOLD_PUSH(ctx, even, course->items[0]);
    for (size_t k = 1, i = 0; k < steps; k++) {
        const double wanted = length * (double)k / (double)steps;
        for (; i + 1 < last && passed + gap_after(course, i) < wanted; i++)
            passed += gap_after(course, i);
        WOLD_PUSH(ctx, even, on_curve(course, i, (wanted - passed) / gap_after(course, i)));
    }
    WOLD_PUSH(ctx, even, course->items[last]);
}
