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
#define GAP_PRICE 60.0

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
        wold_shift_term(&p->shift, i, -wold_nearby_offset(line, i, line->points[j]) / apart, &row);
        wold_shift_term(&p->shift, j, -wold_nearby_offset(line, j, line->points[i]) / apart, &row);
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
    WOLD_TRY(wold_plan_resample_curve(plan, SPACING, &origins, err));
    wold_status status = wold_plan_copy(origins, out, err);
    double longest = INFINITY;
    int rounds = 0;
    for (; status == WOLD_OK && rounds < ROUNDS && longest > SETTLED; rounds++) {
        parting p = {.origins = origins->points, .gap = gap};
        status = part_once(&p, *out, &longest, err);
        wold_shift_free(&p.shift);
    }
    wold_plan_destroy(origins);
    WOLD_TRY(wold_plan_settle(out, status));
    wold_plan *next;
    if (rounds == 1 && longest == 0)
        return wold_plan_replace(out, wold_plan_copy(plan, &next, err), &next);
    WOLD_TRY(wold_plan_replace(out, wold_plan_resample_curve(*out, SPACING, &next, err), &next));
    return wold_plan_settle(out, wold_plan_smooth(*out, POLISH, INFINITY, err));
}
