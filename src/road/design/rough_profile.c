/* A first profile, by dynamic programming over stations and heights. Cost is not convex, since a
 * structure costs little more for being taller or deeper, so a local method needs this start. */
#include "core/error.h"
#include "road/design/draft.h"
#include "road/design/rules.h"

enum {
    MOVES = 3,       /* levels that the steepest grade climbs from one stage to the next */
    MAX_LEVELS = 400 /* or about that */
};
#define STAGE_LENGTH 24.0
#define USABLE_GRADE 0.9 /* vertical curves take the rest */
#define FORBIDDEN 1e5    /* for each metre of height */

typedef struct stage {
    int64_t at; /* a point of the draft */
    double land, floor, ceiling;
    double bore_below; /* under this height a bore passes beneath the water, and floor is void */
    int64_t lowest;    /* level */
    int count, moves;
    double end_cost;
    bool on_ground; /* by an override */
    int16_t *came_from;
} stage;

typedef struct lattice {
    wold_draft *draft;
    stage *stages;
    int64_t count, stride; /* stages, and points from one to the next */
    double level;          /* metres */
} lattice;

static double stage_cost(const stage *s, double y, double sea)
{
    const double height = y - s->land;
    const double floor = y < s->bore_below ? sea : s->floor;
    const double breach = wold_max(floor - y, 0) + wold_max(y - s->ceiling, 0);
    const double cost = s->on_ground
                            ? fabs(height) * (WOLD_FORMATION_WIDTH + fabs(height) / WOLD_BATTER)
                            : wold_road_cost(height);
    return cost + s->end_cost * fabs(height) + FORBIDDEN * breach;
}

static stage describe_stage(const lattice *l, int64_t at, const double *floors)
{
    const wold_draft *d = l->draft;
    const int64_t middle = wold_series_index(d->series, at);
    stage s = {at, d->land[middle], -INFINITY, INFINITY, INFINITY};
    s.on_ground = d->override[middle] == WOLD_ON_GROUND;
    if (wold_draft_ends_on_land(d, middle))
        s.end_cost = WOLD_END_COST / ((double)l->stride * d->series.step);
    for (int64_t k = at - l->stride / 2; k <= at + l->stride / 2; k++) {
        const int64_t i = wold_series_index(d->series, k);
        s.floor = wold_max(s.floor, floors[i]);
        s.bore_below = wold_min(s.bore_below, d->land_low[i] - WOLD_UNDER_WATER_COVER - 2);
        if (d->override[i] == WOLD_TUNNEL)
            s.ceiling = wold_min(s.ceiling, d->land_low[i] - WOLD_TUNNEL_COVER);
    }
    const double climb = d->open.grade_limit[middle] * (double)l->stride * d->series.step;
    s.moves = (int)wold_clamp(round(USABLE_GRADE * climb / l->level), 1, 4 * MOVES);
    return s;
}

/* The best road lies between the lowest one that needs no cutting and the highest that needs no
 * fill. Returns the point where they are closest, which is where a circuit is best cut open. */
static int64_t bound_heights(lattice *l, const double *floors, double *top, double *bottom)
{
    const wold_draft *d = l->draft;
    double gentlest = INFINITY, steepest = 0, widest = 0;
    for (int64_t i = 0; i < d->series.count; i++) {
        gentlest = wold_min(gentlest, d->open.grade_limit[i]);
        steepest = wold_max(steepest, d->open.grade_limit[i]);
        top[i] = wold_max(d->land[i], floors[i]);
        bottom[i] = d->override[i] == WOLD_TUNNEL ? d->land_low[i] - WOLD_TUNNEL_DEPTH : top[i];
    }
    wold_series_raise_to_rate(d->series, top, USABLE_GRADE * gentlest);
    wold_series_lower_to_rate(d->series, bottom, USABLE_GRADE * gentlest);
    int64_t closest = 0;
    for (int64_t i = 0; i < d->series.count; i++) {
        widest = wold_max(widest, top[i] - bottom[i]);
        if (top[i] - bottom[i] < top[closest] - bottom[closest])
            closest = i;
    }
    const double rate = USABLE_GRADE * wold_max(gentlest, steepest / 2) / MOVES;
    l->stride = wold_series_steps(d->series, wold_max(STAGE_LENGTH, widest / MAX_LEVELS / rate));
    l->level = rate * (double)l->stride * d->series.step;
    return closest;
}

/* Fills `costs` with the cheapest way to each of a stage's levels, from those of the one before. */
static void advance(const lattice *l, const stage *s, const double *before, double *costs)
{
    for (int level = 0; level < s->count; level++) {
        double least = 0;
        if (s > l->stages) {
            const double same = (double)(s->lowest + level - s[-1].lowest);
            const int first = (int)wold_clamp(same - s->moves, 0, s[-1].count - 1);
            const int last = (int)wold_clamp(same + s->moves, 0, s[-1].count - 1);
            int best = first;
            least = before[first];
            for (int from = first + 1; from <= last; from++) {
                best = before[from] < least ? from : best;
                least = wold_min(before[from], least);
            }
            s->came_from[level] = (int16_t)best;
        }
        costs[level] = least + stage_cost(s, (double)(s->lowest + level) * l->level,
                                          l->draft->desc.water_level);
    }
}

static void trace_back(const lattice *l, const double *costs)
{
    const wold_series series = l->draft->series;
    const stage *s = &l->stages[l->count - 1];
    int level = 0;
    for (int i = 1; i < s->count; i++)
        level = costs[i] < costs[level] ? i : level;
    for (; s > l->stages; s--) {
        const double y = (double)(s->lowest + level) * l->level;
        level = s->came_from[level];
        const double y_before = (double)(s[-1].lowest + level) * l->level;
        for (int64_t i = s[-1].at; i <= s->at; i++)
            l->draft->open.y[wold_series_index(series, i)] =
                wold_lerp(y_before, y, (double)(i - s[-1].at) / (double)(s->at - s[-1].at));
    }
}

static wold_status search(lattice *l, wold_arena *arena, const double *floors, wold_error *err)
{
    const wold_series series = l->draft->series;
    double *top = l->draft->spare[0], *bottom = l->draft->spare[1];
    const int64_t closest = bound_heights(l, floors, top, bottom);
    const int64_t first = series.closed ? closest : 0, span = series.count - !series.closed;
    l->count = (span + l->stride - 1) / l->stride + 1;
    l->stages = WOLD_ARENA_NEW(arena, stage, (size_t)l->count);
    if (!l->stages)
        return wold_no_memory(err);
    size_t total = 0;
    for (int64_t k = 0; k < l->count; k++) {
        stage *s = &l->stages[k];
        *s = describe_stage(l, first + (k + 1 < l->count ? k * l->stride : span), floors);
        const int64_t i = wold_series_index(series, s->at);
        s->lowest = wold_floor(bottom[i] / l->level);
        s->count = (int)wold_clamp((top[i] - bottom[i]) / l->level + 3, 1, MAX_LEVELS + 3);
        total += (size_t)s->count;
    }
    int16_t *came_from = WOLD_ARENA_NEW(arena, int16_t, total);
    if (!came_from)
        return wold_no_memory(err);
    double costs[2][MAX_LEVELS + 3] = {{0}};
    for (int64_t k = 0; k < l->count; came_from += l->stages[k++].count) {
        l->stages[k].came_from = came_from;
        advance(l, &l->stages[k], costs[k % 2], costs[(k + 1) % 2]);
    }
    trace_back(l, costs[l->count % 2]);
    return WOLD_OK;
}

wold_status wold_draft_rough_profile(wold_draft *d, const double *floors, wold_error *err)
{
    wold_arena arena = {d->arena.ctx};
    lattice l = {d};
    const wold_status status = search(&l, &arena, floors, err);
    wold_arena_free(&arena);
    return status;
}
