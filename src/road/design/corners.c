/* Rounding a drawn line's vertices. */
#include "core/error.h"
#include "core/random.h"
#include "road/design/plan.h"

#define CORNER_TURN (15 * WOLD_DEGREE)
#define SPIRAL_LENGTH 70.0 /* metres: what a full bank takes to run in */
#define SPIRAL_TURN 0.25   /* the most radians that one spiral turns */
#define LEAST_SPREAD 40.0  /* metres each way, for a kink whose legs allow it */
#define CURVE_SPACING 0.5  /* metres: fine enough that later spacing finds no facets */
#define TIGHTEST_MIXED 45.0

/* A corner of radius 1 that turns right: spiral, arc, spiral. */
typedef struct fillet {
    double turn, spiral, length;
    double tangent; /* from the vertex to where the fillet leaves the leg */
    double shift;   /* of the arc from the leg, which makes room for the spiral */
} fillet;

typedef struct vertex {
    wold_plan_point at;
    double out_x, out_z, leg; /* the direction and length of the leg that starts here */
    double side;              /* 1 turns right, -1 left */
    fillet shape;
    double radius; /* 0 without a fillet */
    double spread; /* metres each way that a gentle vertex's kink is spread over */
    double kink_x, kink_z;
} vertex;

/* The Fresnel integrals as series, which is exact enough within SPIRAL_TURN. */
static void spiral_point(double length, double along, double *ahead, double *aside)
{
    const double t = along * along / (2 * length), t2 = t * t;
    *ahead = along * (1 - t2 / 10 + t2 * t2 / 216);
    *aside = along * t * (1.0 / 3 - t2 / 42 + t2 * t2 / 1320);
}

static fillet fillet_for(double turn, double radius)
{
    fillet f = {turn, wold_min(SPIRAL_LENGTH / radius, wold_min(2 * SPIRAL_TURN, turn / 2))};
    double ahead, aside;
    spiral_point(f.spiral, f.spiral, &ahead, &aside);
    f.length = turn + f.spiral;
    f.shift = aside + wold_cos(f.spiral / 2) - 1;
    f.tangent = (1 + f.shift) * wold_tan(turn / 2) + ahead - wold_sin(f.spiral / 2);
    return f;
}

/* A point of the fillet's first half, from the vertex: along the leg, and into the turn. */
static void fillet_point(const fillet *f, double along, double *ahead, double *aside)
{
    if (along <= f->spiral) {
        spiral_point(f->spiral, along, ahead, aside);
        *ahead -= f->tangent;
        return;
    }
    const double angle = along - f->spiral / 2;
    *ahead = wold_sin(angle) - (1 + f->shift) * wold_tan(f->turn / 2);
    *aside = 1 + f->shift - wold_cos(angle);
}

static double tangent_length(const vertex *v)
{
    return v->radius * v->shape.tangent;
}

static void shape_vertex(vertex *v, const vertex *before, double turn, double radius)
{
    const double shorter_leg = wold_min(before->leg, v->leg);
    v->side = turn < 0 ? -1 : 1;
    turn = wold_min(fabs(turn), WOLD_PI - 1e-4);
    if (turn < CORNER_TURN) {
        v->spread = wold_min(shorter_leg, wold_max(turn * radius, LEAST_SPREAD));
        v->kink_x = v->out_x - before->out_x;
        v->kink_z = v->out_z - before->out_z;
        return;
    }
    /* The second round gives the spirals their length for the radius that fitted. */
    v->radius = radius;
    for (int round = 0; round < 2; round++) {
        v->shape = fillet_for(turn, v->radius);
        v->radius = wold_min(v->radius, WOLD_CORNER_SHARE * shorter_leg / v->shape.tangent);
    }
}

static void shape_vertices(const wold_plan *plan, double radius, const double *radii, vertex *all)
{
    const wold_series series = wold_plan_series(plan);
    for (int64_t i = 0; i < series.count; i++) {
        const wold_plan_point at = plan->points[i], next = wold_plan_at(plan, i + 1);
        const double leg = wold_point_distance(at, next), per_leg = leg > 0 ? 1 / leg : 0;
        all[i] = (vertex){at, (next.x - at.x) * per_leg, (next.z - at.z) * per_leg, leg};
    }
    for (int64_t i = plan->closed ? 0 : 1; i < (int64_t)wold_plan_legs(plan); i++) {
        const vertex *before = &all[wold_series_index(series, i - 1)];
        shape_vertex(&all[i], before,
                     wold_point_turn(before->at, all[i].at, wold_plan_at(plan, i + 1)),
                     radii ? radii[i] : radius);
    }
    for (int64_t i = 0; i < series.count; i++) {
        const vertex *before = &all[wold_series_index(series, i - 1)];
        const vertex *after = &all[wold_series_index(series, i + 1)];
        all[i].spread = wold_min(all[i].spread, wold_min(before->leg - tangent_length(before),
                                                         all[i].leg - tangent_length(after)));
    }
}

/* Moves a point that lies `away` from a vertex, along a leg, onto the vertex's rounding. Over a
 * spread kink the curvature rises and falls evenly, as on a cubic B-spline. */
static void round_off(const vertex *v, const vertex *leg, double toward, double away,
                      wold_plan_point *point)
{
    if (away < v->spread) {
        const double t = 1 - away / v->spread, lift = v->spread * t * t * t / 6;
        point->x += v->kink_x * lift;
        point->z += v->kink_z * lift;
    } else if (away < tangent_length(v)) {
        double ahead, aside;
        fillet_point(&v->shape, (1 - away / tangent_length(v)) * v->shape.length / 2, &ahead,
                     &aside);
        ahead *= toward * v->radius;
        aside *= v->side * v->radius;
        point->x = v->at.x + ahead * leg->out_x - aside * leg->out_z;
        point->z = v->at.z + ahead * leg->out_z + aside * leg->out_x;
    }
}

/* Metres along the leg between points of a vertex's rounding. */
static double stride_near(const vertex *v)
{
    if (v->radius == 0)
        return 2 * CURVE_SPACING;
    const double arc = v->radius * v->shape.length / 2;
    return tangent_length(v) / wold_max(ceil(arc / CURVE_SPACING), 4);
}

static void add_leg(wold_context *ctx, const vertex *from, const vertex *to, wold_plan_points *list)
{
    const double leaves = from->spread + tangent_length(from);
    const double arrives = from->leg - to->spread - tangent_length(to);
    const double first_stride = stride_near(from), last_stride = stride_near(to);
    for (double along = 0; along < from->leg - 1e-6;) {
        wold_plan_point point = wold_point_between(from->at, to->at, along / from->leg);
        round_off(from, from, -1, along, &point);
        round_off(to, from, 1, from->leg - along, &point);
        WOLD_PUSH(ctx, list, point);
        if (along < leaves - 1e-6)
            along = wold_min(along + first_stride, leaves);
        else
            along = along < arrives ? arrives : along + last_stride;
    }
}

wold_status wold_plan_hold_corners(const wold_plan *plan, double radius, const double *radii,
                                   wold_plan **out, wold_error *err)
{
    *out = NULL;
    for (size_t i = 0; i < (radii ? plan->count : 1); i++)
        WOLD_TRY(wold_plan_check_metres(radii ? radii[i] : radius, "radius", err));
    wold_context *ctx = wold_plan_context(plan);
    vertex *all = WOLD_NEW(ctx, vertex, plan->count);
    if (!all)
        return wold_no_memory(err);
    shape_vertices(plan, radius, radii, all);
    wold_plan_points list = {0};
    for (size_t i = 0; i < wold_plan_legs(plan); i++)
        add_leg(ctx, &all[i], &all[i + 1 < plan->count ? i + 1 : 0], &list);
    if (!plan->closed)
        WOLD_PUSH(ctx, &list, plan->points[plan->count - 1]);
    wold_free(ctx, all);
    return wold_plan_adopt(plan, &list, plan->closed, out, err);
}

void wold_plan_mix_radii(double design_radius, int64_t seed, size_t count, double *radii)
{
    /* Dealt in this order, even a short hand has both a slow and a fast corner. */
    static const double deck[] = {1, 0.5, 1.9, 0.22, 1, 3.2, 1, 0.5, 1.9, 1};
    const double tightest = wold_min(TIGHTEST_MIXED, design_radius);
    wold_random random = {wold_mix((uint64_t)seed)};
    for (size_t i = 0; i < count; i++) {
        const size_t other = wold_random_bits(&random) % (i + 1);
        if (other != i)
            radii[i] = radii[other];
        radii[other] = wold_max(design_radius * deck[i % WOLD_COUNT(deck)], tightest);
    }
}
