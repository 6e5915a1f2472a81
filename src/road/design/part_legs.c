/* Making room for the road's width at hairpins and between close legs. */
#include "core/error.h"
#include "road/design/shift.h"

enum {
    ROUNDS = 4,
    ROW_STRIDE = 2 /* points from one gap that is held to the next */
};
#define SPACING 2.0
#define MOST_SHIFT 3.0
#define BLEND 24.0   /* metres either side of a tight place that share in its move */
#define SETTLED 0.25 /* metres: a smaller move ends the rounds, and a smaller lack starts none */
#define CROSSES 1.5  /* lines this near cross or join, and are left to */
#define JOINS 5.0    /* the same for an end */
#define POLISH 1.6   /* metres of smoothing, for the creases that the limits leave */
#define STIFFNESS 150.0
#define BEND_PRICE 3000.0
#define GAP_PRICE 20.0
#define GAP_WEIGHT 30.0
#define LEAST_GAP_SHARE 0.55 /* comes before a hairpin's radius */
#define TIP_RADIUS 3.0
#define LONGEST_TIP 200.0

typedef enum closeness {
    CLEAR,
    CLOSE,
    CROSSING
} closeness;

typedef struct parting {
    wold_shift shift;
    const wold_plan_point *origins;
    double gap;
    uint8_t *closeness;
} parting;

/* Nearer along the road than this, two points belong to one bend, which has its own limit. */
static bool are_two_legs(const parting *p, int64_t i, int64_t j)
{
    return wold_series_apart(p->shift.line.series, i, j) > 1.3 * p->gap;
}

/* Halfway between the points that lie so many steps either side of a tip. */
static wold_plan_point tip_axis(const wold_plan *plan, int64_t tip, int64_t steps)
{
    return wold_point_between(wold_plan_at(plan, tip - steps), wold_plan_at(plan, tip + steps),
                              0.5);
}

/* A tip as sharp as a V is beyond the linearised rounds, so it is first made a narrow U. Returns
 * how many steps back its legs part by themselves; 0 if they never do. */
static int64_t open_tip(const wold_plan *plan, int64_t tip, wold_plan_point *opened)
{
    const wold_series series = wold_plan_series(plan);
    const double room = series.closed ? (double)series.count / 4
                                      : wold_min((double)tip, (double)(series.count - 1 - tip));
    int64_t steps = 2;
    for (; wold_point_distance(wold_plan_at(plan, tip - steps), wold_plan_at(plan, tip + steps)) <
           2 * TIP_RADIUS;
         steps++)
        if ((double)steps >= wold_min(room, LONGEST_TIP / series.step))
            return 0;
    const double side =
        wold_point_curvature(wold_plan_at(plan, tip - steps), tip_axis(plan, tip, steps - 2),
                             wold_plan_at(plan, tip + steps)) > 0
            ? 1
            : -1;
    for (int64_t k = 1; k < steps; k++) {
        const wold_plan_point middle = tip_axis(plan, tip, k);
        const wold_plan_point nearer = tip_axis(plan, tip, k - 1),
                              further = tip_axis(plan, tip, k + 1);
        const double back = wold_min(wold_point_distance(middle, plan->points[tip]), TIP_RADIUS);
        const double share = side * sqrt(back * (2 * TIP_RADIUS - back)) /
                             wold_max(wold_point_distance(nearer, further), 1e-6);
        for (int way = -1; way <= 1; way += 2) {
            wold_plan_point *point = &opened[wold_series_index(series, tip + way * k)];
            point->x = middle.x - way * share * (nearer.z - further.z);
            point->z = middle.z + way * share * (nearer.x - further.x);
        }
    }
    return steps;
}

static double tip_width(const wold_plan *plan, int64_t i)
{
    return wold_point_distance(wold_plan_at(plan, i - 2), wold_plan_at(plan, i + 2));
}

/* The evenly spaced line that the rounds start from. */
static wold_status open_tips(const wold_plan *plan, wold_plan **out, bool *changed, wold_error *err)
{
    wold_plan *even, *next;
    WOLD_TRY(wold_plan_resample_curve(plan, SPACING, &even, err));
    const wold_status status = wold_plan_copy(even, out, err);
    const int64_t margin = even->closed ? 0 : 2;
    for (int64_t i = margin; status == WOLD_OK && i + margin < (int64_t)even->count; i++) {
        const double width = tip_width(even, i);
        if (width > 2.4 * wold_plan_series(even).step || width > tip_width(even, i - 1) ||
            width > tip_width(even, i + 1))
            continue;
        const int64_t steps = open_tip(even, i, wold_plan_edit(*out));
        *changed |= steps > 0;
        i += steps;
    }
    wold_plan_destroy(even);
    WOLD_TRY(wold_plan_settle(out, status));
    return *changed ? wold_plan_replace(out, wold_plan_resample(*out, SPACING, &next, err), &next)
                    : WOLD_OK;
}

static void mark_close_points(parting *p)
{
    const wold_nearby *line = &p->shift.line;
    for (int64_t i = 0; i < line->series.count; i++) {
        wold_search search = {line, line->points[i], p->gap - SETTLED};
        for (int64_t j; wold_search_next_pass(&search, &j);)
            p->closeness[i] |= are_two_legs(p, i, j);
    }
    for (wold_run run = {0}; wold_series_next_run(line->series, p->closeness, CLOSE, &run);) {
        bool crosses = false;
        for (int64_t k = run.first; k < run.end; k++) {
            const int64_t i = wold_series_index(line->series, k);
            const bool is_end = !line->series.closed && (i == 0 || i == line->series.count - 1);
            wold_search search = {line, line->points[i], is_end ? JOINS : CROSSES};
            for (int64_t j; wold_search_next_pass(&search, &j);)
                crosses |= wold_series_apart(line->series, i, j) > 3 * p->gap;
        }
        if (crosses)
            wold_series_mark(line->series, p->closeness, run, CROSSING);
    }
}

static void mark_moving_points(parting *p)
{
    wold_shift *s = &p->shift;
    const int64_t blend = wold_series_steps(s->line.series, BLEND);
    for (int64_t i = 0; i < s->line.series.count; i++)
        if (p->closeness[i] == CLOSE ||
            fabs(wold_plan_curvature(s->plan, i)) * wold_max(p->gap / 2 - SETTLED, 0) > 1)
            wold_series_mark(s->line.series, s->moves, (wold_run){i - blend, i + blend + 1}, true);
    /* An end that joins the road stays on it. */
    for (int64_t i = 0; !s->plan->closed && i < s->line.series.count; i += s->line.series.count - 1)
        s->moves[i] &= p->closeness[i] != CROSSING;
    wold_shift_number(s);
}

static void hold_gaps(parting *p, int64_t i)
{
    const wold_nearby *line = &p->shift.line;
    wold_search search = {line, line->points[i], p->gap + 2};
    for (int64_t j; wold_search_next_pass(&search, &j);) {
        const double apart = wold_point_distance(line->points[i], line->points[j]);
        if (j < i || apart == 0 || !are_two_legs(p, i, j) || p->closeness[j] == CROSSING)
            continue;
        wold_row row = {.lower = p->gap - apart, .upper = INFINITY, .price = GAP_PRICE};
        /* Where the gaps cannot all be had, this shares the lack between them. */
        row.target = row.lower;
        row.weight = row.lower > 0 ? GAP_WEIGHT : 0;
        wold_shift_term(&p->shift, i, -wold_nearby_offset(line, i, line->points[j]) / apart, &row);
        wold_shift_term(&p->shift, j, -wold_nearby_offset(line, j, line->points[i]) / apart, &row);
        wold_shift_add(&p->shift, &row);
        if (apart > 0.8 * p->gap)
            continue;
        row.lower = LEAST_GAP_SHARE * p->gap - apart;
        row.price = BEND_PRICE;
        row.weight = 0;
        wold_shift_add(&p->shift, &row);
    }
}

static wold_status part_once(parting *p, wold_plan *plan, double *longest, wold_error *err)
{
    wold_shift *s = &p->shift;
    WOLD_TRY(wold_shift_start(s, plan, err));
    p->closeness = WOLD_ARENA_NEW(&s->arena, uint8_t, plan->count);
    if (!p->closeness)
        return wold_no_memory(err);
    mark_close_points(p);
    mark_moving_points(p);
    for (int64_t i = 0; s->count && i < s->line.series.count; i++) {
        wold_shift_limit_bend(s, i, 2 / p->gap, STIFFNESS, BEND_PRICE);
        if (!s->moves[i])
            continue;
        const double origin = wold_nearby_offset(&s->line, i, p->origins[i]);
        wold_row row = {.weight = 1, .lower = origin - MOST_SHIFT, .upper = origin + MOST_SHIFT};
        wold_shift_term(s, i, 1, &row);
        wold_shift_add(s, &row);
        if (i % ROW_STRIDE == 0 && p->closeness[i] != CROSSING)
            hold_gaps(p, i);
    }
    return wold_shift_apply(s, longest, err);
}

wold_status wold_plan_part_legs(const wold_plan *plan, double gap, wold_plan **out, wold_error *err)
{
    *out = NULL;
    WOLD_TRY(wold_plan_check_metres(gap, "gap", err));
    wold_plan *origins;
    bool changed = false;
    WOLD_TRY(open_tips(plan, &origins, &changed, err));
    wold_status status = wold_plan_copy(origins, out, err);
    double longest = INFINITY;
    for (int round = 0; status == WOLD_OK && round < ROUNDS && longest > SETTLED; round++) {
        parting p = {.origins = origins->points, .gap = gap};
        status = part_once(&p, *out, &longest, err);
        changed |= longest > 0;
        wold_shift_free(&p.shift);
    }
    wold_plan_destroy(origins);
    WOLD_TRY(wold_plan_settle(out, status));
    wold_plan *next;
    if (!changed)
        return wold_plan_replace(out, wold_plan_copy(plan, &next, err), &next);
    WOLD_TRY(wold_plan_replace(out, wold_plan_resample_curve(*out, SPACING, &next, err), &next));
    return wold_plan_settle(out, wold_plan_smooth(*out, POLISH, INFINITY, err));
}
