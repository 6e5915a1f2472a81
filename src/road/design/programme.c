/* A primal-dual interior-point method with Mehrotra's predictor and corrector (SIAM Journal on
 * Optimization 2, 1992). */
#include "road/design/programme.h"

#include <string.h>

#include "core/context.h"
#include "core/error.h"
#include "core/maths.h"
#include "road/design/sparse.h"

enum {
    MAX_ITERATIONS = 200
};
#define FIRST_GAP 2000.0 /* from a smaller one, the steps shorten as the problem grows */
#define LAST_GAP 1e-3
#define BOUND_TOLERANCE 1e-6
#define STEP_SHARE 0.99 /* of the way to the boundary */

/* One bound of a row: sign * sum + breach - slack = limit. Its force is the bound's multiplier;
 * price - force is that of breach >= 0. A hard bound has no breach. */
typedef struct bound {
    uint32_t row;
    double sign, limit, price;
    double slack, breach, force;
    double slack_step, breach_step, force_step;
    double per_force, per_spare; /* 1 / force and 1 / (price - force) */
    double stiffness;            /* the force's answer to a change of the sum */
    double slack_aim, breach_aim, push;
} bound;

typedef struct solver {
    const wold_row *rows;
    size_t row_count, bound_count, size, pair_count;
    bound *bounds;
    wold_sparse matrix;
    uint32_t *slots;     /* for each pair of terms of each row */
    double *x, *x_step;  /* for each unknown */
    double *sum, *tally; /* for each row */
} solver;

void wold_row_add(wold_row *row, uint32_t unknown, double factor)
{
    uint32_t i = 0;
    while (i < row->term_count && row->unknown[i] != unknown)
        i++;
    if (i == row->term_count) {
        row->unknown[row->term_count++] = unknown;
        row->factor[i] = 0;
    }
    row->factor[i] += factor;
}

static void add_bound(solver *s, uint32_t row, double sign, double limit)
{
    if (isinf(limit))
        return;
    bound b = {row, sign, sign * limit, s->rows[row].price};
    const double room = sign * s->sum[row] - b.limit;
    b.slack = wold_max(room, 1);
    b.force = FIRST_GAP / b.slack;
    if (b.price > 0) {
        b.force = wold_min(b.force, b.price / 2);
        b.breach = FIRST_GAP / (b.price - b.force);
    }
    s->pair_count += b.price > 0 ? 2 : 1;
    s->bounds[s->bound_count++] = b;
}

static wold_status prepare(solver *s, wold_arena *arena, wold_error *err)
{
    size_t slot_count = 0, link_count = 0, bound_count = 0;
    for (const wold_row *row = s->rows; row < s->rows + s->row_count; row++) {
        slot_count += row->term_count * (row->term_count + 1) / 2;
        bound_count += (size_t)!isinf(row->lower) + (size_t)!isinf(row->upper);
    }
    wold_link *links = WOLD_ARENA_NEW(arena, wold_link, slot_count);
    s->slots = WOLD_ARENA_NEW(arena, uint32_t, slot_count);
    s->bounds = WOLD_ARENA_NEW(arena, bound, bound_count);
    s->x_step = WOLD_ARENA_NEW(arena, double, s->size);
    s->sum = WOLD_ARENA_NEW(arena, double, s->row_count);
    s->tally = WOLD_ARENA_NEW(arena, double, s->row_count);
    if (arena->failed)
        return wold_no_memory(err);
    for (const wold_row *row = s->rows; row < s->rows + s->row_count; row++)
        for (uint32_t i = 0; i < row->term_count; i++)
            for (uint32_t j = 0; j < i; j++)
                links[link_count++] = (wold_link){row->unknown[i], row->unknown[j]};
    WOLD_TRY(wold_sparse_create(arena, s->size, links, link_count, &s->matrix, err));
    uint32_t *slot = s->slots;
    for (uint32_t r = 0; r < s->row_count; r++) {
        const wold_row *row = &s->rows[r];
        for (uint32_t i = 0; i < row->term_count; i++)
            for (uint32_t j = 0; j <= i; j++)
                *slot++ = wold_sparse_slot(&s->matrix, row->unknown[i], row->unknown[j]);
        s->sum[r] = wold_row_sum(row, s->x);
        add_bound(s, r, 1, row->lower);
        add_bound(s, r, -1, row->upper);
    }
    return WOLD_OK;
}

static void factor_normal_equations(solver *s)
{
    for (size_t r = 0; r < s->row_count; r++)
        s->tally[r] = s->rows[r].weight;
    for (bound *b = s->bounds; b < s->bounds + s->bound_count; b++) {
        b->per_force = 1 / b->force;
        b->per_spare = b->price > 0 ? 1 / (b->price - b->force) : 0;
        b->stiffness = 1 / (b->slack * b->per_force + b->breach * b->per_spare);
        b->slack_step = b->breach_step = b->force_step = 0;
        s->tally[b->row] += b->stiffness;
    }
    wold_sparse_clear(&s->matrix);
    const uint32_t *slot = s->slots;
    for (size_t r = 0; r < s->row_count; r++) {
        const wold_row *row = &s->rows[r];
        for (uint32_t i = 0; i < row->term_count; i++)
            for (uint32_t j = 0; j <= i; j++)
                s->matrix.values[*slot++] += s->tally[r] * row->factor[i] * row->factor[j];
    }
    wold_sparse_factor(&s->matrix);
}

/* Newton's step towards products of `gap`, corrected by the step that the bounds hold already.
 * Returns the share of it that reaches the boundary, at most 1 / STEP_SHARE. */
static double find_step(solver *s, double gap)
{
    for (size_t r = 0; r < s->row_count; r++)
        s->tally[r] = s->rows[r].weight * (s->rows[r].target - s->sum[r]);
    for (bound *b = s->bounds; b < s->bounds + s->bound_count; b++) {
        b->slack_aim = (gap - b->slack_step * b->force_step) * b->per_force;
        b->breach_aim = (gap + b->breach_step * b->force_step) * b->per_spare;
        b->push =
            b->stiffness * (b->limit - b->sign * s->sum[b->row] + b->slack_aim - b->breach_aim);
        s->tally[b->row] += b->sign * (b->force + b->push);
    }
    memset(s->x_step, 0, s->size * sizeof *s->x_step);
    for (size_t r = 0; r < s->row_count; r++)
        for (uint32_t i = 0; i < s->rows[r].term_count; i++)
            s->x_step[s->rows[r].unknown[i]] += s->tally[r] * s->rows[r].factor[i];
    wold_sparse_solve(&s->matrix, s->x_step);
    for (size_t r = 0; r < s->row_count; r++)
        s->tally[r] = wold_row_sum(&s->rows[r], s->x_step);

    double fastest = STEP_SHARE; /* the largest share of itself that any variable loses */
    for (bound *b = s->bounds; b < s->bounds + s->bound_count; b++) {
        b->force_step = b->push - b->stiffness * b->sign * s->tally[b->row];
        const double gained = b->force_step * b->per_force, spent = b->force_step * b->per_spare;
        b->slack_step = b->slack_aim - b->slack * (1 + gained);
        b->breach_step = b->breach_aim - b->breach * (1 - spent);
        fastest = wold_max(fastest, wold_max(-gained, spent));
        if (-b->slack_step > fastest * b->slack)
            fastest = -b->slack_step / b->slack;
        if (-b->breach_step > fastest * b->breach)
            fastest = -b->breach_step / b->breach;
    }
    return 1 / fastest;
}

/* The mean product of each variable and its multiplier, after a share of the step. */
static double mean_gap(const solver *s, double share)
{
    double total = 0;
    for (const bound *b = s->bounds; b < s->bounds + s->bound_count; b++) {
        const double force = b->force + share * b->force_step;
        total += (b->slack + share * b->slack_step) * force +
                 (b->breach + share * b->breach_step) * (b->price - force);
    }
    return total / wold_max((double)s->pair_count, 1);
}

/* Returns by how much the worst bound's equation is still out. */
static double take_step(solver *s, double share)
{
    for (size_t i = 0; i < s->size; i++)
        s->x[i] += share * s->x_step[i];
    for (size_t r = 0; r < s->row_count; r++)
        s->sum[r] += share * s->tally[r];
    double worst = 0;
    for (bound *b = s->bounds; b < s->bounds + s->bound_count; b++) {
        b->slack += share * b->slack_step;
        b->breach += share * b->breach_step;
        b->force += share * b->force_step;
        worst = wold_max(fabs(b->sign * s->sum[b->row] + b->breach - b->slack - b->limit), worst);
    }
    return worst;
}

static wold_status iterate(wold_context *ctx, solver *s, wold_error *err)
{
    double gap = mean_gap(s, 0);
    for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
        WOLD_TRY(wold_check_cancel(ctx, err));
        factor_normal_equations(s);
        const double predicted = mean_gap(s, wold_min(find_step(s, 0), 1));
        const double ratio = gap > 0 ? wold_min(predicted / gap, 1) : 0;
        const double aim = wold_max(gap * ratio * ratio * ratio, LAST_GAP / 10);
        const double residual = take_step(s, STEP_SHARE * find_step(s, aim));
        gap = mean_gap(s, 0);
        if (gap < LAST_GAP && residual < BOUND_TOLERANCE)
            return WOLD_OK;
    }
    return wold_fail(err, WOLD_IMPOSSIBLE,
                     "no profile was found within the limits; raise the grade limit, or lower the "
                     "design speed");
}

wold_status wold_programme_solve(wold_context *ctx, const wold_row *rows, size_t row_count,
                                 double *x, size_t size, wold_error *err)
{
    wold_arena arena = {ctx};
    solver s = {.rows = rows, .row_count = row_count, .size = size, .x = x};
    wold_status status = prepare(&s, &arena, err);
    if (status == WOLD_OK)
        status = iterate(ctx, &s, err);
    wold_arena_free(&arena);
    return status;
}
