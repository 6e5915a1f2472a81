/* Leaving out what a track covers twice: a side trip, the way home, or further laps. */
#include "core/error.h"
#include "road/design/nearby.h"

#define OWN_BEND 16.0 /* metres back along the track before a point counts as earlier */
#define PARTED 12.0   /* two passes further apart than this have gone their own ways */
#define SHORTEST_RUN 24.0
#define LONGEST_KNOT 100.0
#define TURNING_PLACE 60.0 /* a smaller loop is only where the traveller turned round */
/* The mean gap between two passes of one road. A long run may drift further: a narrow switchback
 * or a shallow crossing would have parted by then. */
#define MEAN_GAP 5.0
#define LONG_RUN 300.0
#define LONG_MEAN_GAP 6.5

/* Points first to last run along the earlier points from `from` to `to`. */
typedef struct retrace {
    int64_t first, last, from, to;
} retrace;

typedef struct trimmer {
    wold_nearby line;
    uint8_t *dropped;
    double tolerance;
    bool find_loop, closed;
} trimmer;

static bool find_earlier_pass(const trimmer *t, int64_t i, int64_t *pass)
{
    wold_search search = {&t->line, t->line.points[i], t->tolerance};
    *pass = i;
    for (int64_t j; wold_search_next_pass(&search, &j);)
        if (!t->dropped[j] && j < *pass)
            *pass = j;
    return (double)(i - *pass) * t->line.series.step > OWN_BEND;
}

/* The nearest point within a few of j, which jitter cannot trap as it would a walk downhill. */
static int64_t follow(const trimmer *t, int64_t j, int64_t i)
{
    const wold_plan_point *p = t->line.points;
    int64_t best = j;
    for (int64_t k = j < 6 ? 0 : j - 6; k <= j + 6 && k < i - 6; k++)
        if (wold_point_distance(p[k], p[i]) < wold_point_distance(p[best], p[i]))
            best = k;
    return best;
}

/* Runs r on for as long as the two passes stay together; false if they only cross or brush. */
static bool measure(const trimmer *t, retrace *r)
{
    const wold_series series = t->line.series;
    double total = 0, covered = 0;
    for (int64_t i = r->first; i < series.count; i++) {
        const int64_t j = follow(t, r->to, i);
        const double gap = wold_point_distance(t->line.points[i], t->line.points[j]);
        if (gap > PARTED)
            break;
        total += gap;
        r->last = i;
        r->to = j;
        covered = wold_max(covered, wold_series_apart(series, r->from, j));
    }

    const double length = wold_series_apart(series, r->first, r->last + 1);
    const double mean = total * series.step / length;
    return length > LONG_RUN ? mean < LONG_MEAN_GAP : covered >= SHORTEST_RUN && mean < MEAN_GAP;
}

static void drop(trimmer *t, int64_t first, int64_t end)
{
    wold_series_mark(t->line.series, t->dropped, (wold_run){first, end}, true);
}

/* Where to end the track so that it stops clear of the stretch it was about to retrace. */
static int64_t clear_end(const trimmer *t, retrace r)
{
    int64_t end = r.first;
    for (int64_t j = r.from; end > r.from; end--) {
        j = follow(t, j, end);
        if (wold_point_distance(t->line.points[end], t->line.points[j]) > PARTED)
            break;
    }
    return end;
}

/* Keeps as much road as it can, and prefers a lap or a through road to a dead end. Returns the
 * point to carry on from. */
static int64_t trim(trimmer *t, retrace r)
{
    const int64_t count = t->line.series.count, turn = (r.from + r.first) / 2;
    const bool back = r.to < r.from;
    const double loop = (double)(r.first - r.from), head = (double)r.first;
    const bool turned = loop * t->line.series.step < TURNING_PLACE, is_spur = back && turned;
    const double tail = is_spur ? (double)(count - r.from) : 0;
    /* A spur at either end of the track is the road's own end, not a side trip. */
    const bool at_end =
        is_spur && wold_min((double)r.to, (double)(count - r.last)) * t->line.series.step < PARTED;
    const double through = at_end ? 0 : (double)((back ? r.to : r.from) + count - r.last);
    if (t->find_loop && !turned && loop >= 0.6 * wold_max(head, through)) {
        drop(t, 0, r.from);
        drop(t, r.first - 3, count);
        t->closed = true;
        return count;
    }
    if (through >= 0.8 * wold_max(head, tail)) {
        drop(t, (turned && r.to > turn ? turn : r.to) + 1, r.last);
        return r.last;
    }
    if (tail > 1.1 * head) {
        drop(t, 0, turn);
        return r.first;
    }
    drop(t, is_spur ? turn + 1 : clear_end(t, r), count);
    return count;
}

/* The last point, not far along the track, where it is back at point i; or i. */
static int64_t knot_end(const trimmer *t, int64_t i)
{
    const wold_series series = t->line.series;
    const double reach = wold_min(LONGEST_KNOT / series.step, (double)series.count / 2);
    for (int64_t j = (int64_t)wold_min((double)i + reach, (double)series.count - 1); j > i + 3;) {
        const double gap = wold_point_distance(t->line.points[i], t->line.points[j]);
        if (gap < t->tolerance)
            return j;
        j -= 1 + (int64_t)((gap - t->tolerance) / series.step);
    }
    return i;
}

/* A wrong turn or a few steps back, after which the track goes on much as it was going. After a
 * hairpin it does not. */
static void cut_knots(trimmer *t)
{
    const wold_nearby *line = &t->line;
    const int64_t span = wold_series_steps(line->series, PARTED);
    for (int64_t i = 0; i < line->series.count; i++) {
        const int64_t j = knot_end(t, i);
        if (j == i || wold_legs_agreement(wold_nearby_at(line, i - span), line->points[i],
                                          line->points[j], wold_nearby_at(line, j + span)) < -0.5)
            continue;
        drop(t, i + (i > 0), j + (j + 1 == line->series.count));
        i = j;
    }
}

static wold_status trim_all(trimmer *t, const wold_plan *plan, wold_plan **out, wold_error *err)
{
    cut_knots(t);
    for (int64_t i = 0; i < t->line.series.count; i++) {
        retrace r = {i, i};
        if (t->dropped[i] || !find_earlier_pass(t, i, &r.from))
            continue;
        r.to = r.from;
        i = measure(t, &r) ? trim(t, r) : r.last;
    }
    wold_plan_points list = {0};
    for (size_t i = 0; i < plan->count; i++)
        if (!t->dropped[i])
            WOLD_PUSH(wold_plan_context(plan), &list, plan->points[i]);
    const size_t kept = list.count;
    WOLD_TRY(wold_plan_adopt(plan, &list, t->closed, out, err));
    (*out)->trimmed += (double)(plan->count - kept) * t->line.series.step;
    return WOLD_OK;
}

wold_status wold_plan_trim_retraced(const wold_plan *plan, double tolerance, bool find_loop,
                                    wold_plan **out, wold_error *err)
{
    *out = NULL;
    wold_arena arena = {wold_plan_context(plan)};
    trimmer t = {.tolerance = tolerance, .find_loop = find_loop};
    t.dropped = WOLD_ARENA_NEW(&arena, uint8_t, plan->count);
    wold_status status = t.dropped ? WOLD_OK : wold_no_memory(err);
    if (status == WOLD_OK)
        status = wold_nearby_build(&arena, wold_plan_series(plan), plan->points, &t.line, err);
    if (status == WOLD_OK)
        status = trim_all(&t, plan, out, err);
    wold_arena_free(&arena);
    return status;
}
