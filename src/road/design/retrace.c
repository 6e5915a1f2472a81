/* Leaving out what a track covers twice: a side trip, the way home, or further laps. */
#include "core/error.h"
#include "road/design/nearby.h"

#define OWN_BEND 16.0 /* metres back along the track before a point counts as earlier */
#define PARTED 12.0   /* two passes further apart than this have gone their own ways */
#define SHORTEST_RUN 24.0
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
    double total = 0;
    for (int64_t i = r->first; i < series.count; i++) {
        const int64_t j = follow(t, r->to, i);
        const double gap = wold_point_distance(t->line.points[i], t->line.points[j]);
        if (gap > PARTED)
            break;
        total += gap;
        r->last = i;
        r->to = j;
    }
    const double covered = wold_series_apart(series, r->from, r->to);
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
    const bool is_spur = back && loop * t->line.series.step < TURNING_PLACE;
    const double tail = is_spur ? (double)(count - r.from) : 0;
    /* A spur at either end of the track is the road's own end, not a side trip. */
    const bool at_end =
        is_spur && wold_min((double)r.to, (double)(count - r.last)) * t->line.series.step < PARTED;
    const double through = at_end ? 0 : (double)((back ? r.to : r.from) + count - r.last);
    if (t->find_loop && !is_spur && loop >= 0.6 * wold_max(head, through)) {
        drop(t, 0, r.from);
        drop(t, r.first - 3, count);
        t->closed = true;
        return count;
    }
    if (through >= 0.8 * wold_max(head, tail)) {
        drop(t, back ? r.to + 1 : r.from, back ? r.last : r.first);
        return back ? r.last : r.first;
    }
    if (tail > 1.1 * head) {
        drop(t, 0, turn);
        return r.first;
    }
    drop(t, is_spur ? turn + 1 : clear_end(t, r), count);
    return count;
}

static wold_status trim_all(trimmer *t, const wold_plan *plan, wold_plan **out, wold_error *err)
{
    for (int64_t i = 0; i < t->line.series.count; i++) {
        retrace r = {i, i};
        if (!find_earlier_pass(t, i, &r.from))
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
