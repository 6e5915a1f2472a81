/* Choosing what carries each stretch, from the road's height over the land and the water. */
#include <string.h>

#include "road/design/draft.h"
#include "road/design/rules.h"

#define SHORTEST_TUNNEL 60.0
#define SHORTEST_VIADUCT 40.0
#define SHORTEST_BRIDGE 16.0
/* A shorter stretch still gets its structure if it passes the height or depth by this factor. */
#define FAR_PAST 1.2
#define LONGEST_APPROACH 120.0
#define SHORTEST_GAP 60.0
#define BANK_SEAT 4.0  /* metres of deck beyond the water */
#define SIDE_SPAN 12.0 /* and beyond the road below */
#define ABUTMENT_HEIGHT 2.0

bool wold_line_is_on(const wold_road_line *line, wold_run run, wold_structure kind)
{
    const wold_series series = {(int64_t)line->count - line->closed, line->closed};
    for (int64_t i = run.first; i < run.end; i++)
        if (line->structure[wold_series_index(series, i)] != kind)
            return false;
    return true;
}

static double height_at(const wold_draft *d, int64_t k)
{
    const int64_t i = wold_series_index(d->series, k);
    return d->open.y[i] - d->land[i];
}

/* Whether the stretch from a point to the next has the ground that a structure needs. */
static bool suits(const wold_draft *d, int64_t k, wold_structure kind)
{
    for (int64_t at = k; at <= k + 1; at++) {
        const int64_t i = wold_series_index(d->series, at);
        if (kind == WOLD_TUNNEL ? d->land_low[i] - d->open.y[i] < WOLD_TUNNEL_COVER
                                : d->open.y[i] - d->land_high[i] < ABUTMENT_HEIGHT)
            return false;
    }
    return true;
}

static wold_run extended(const wold_draft *d, wold_run run, wold_structure kind, double reach)
{
    const int64_t most = wold_series_steps(d->series, reach);
    const wold_run core = run;
    while (core.first - run.first < most && (d->series.closed || run.first > 0) &&
           suits(d, run.first - 1, kind))
        run.first--;
    while (run.end - core.end < most && (d->series.closed || run.end < d->series.count) &&
           suits(d, run.end, kind))
        run.end++;
    return run;
}

static wold_run padded(const wold_draft *d, wold_run run, double margin, double shortest)
{
    const double missing = (shortest - wold_run_length(d->series, run)) / 2;
    const int64_t steps = wold_series_steps(d->series, wold_max(margin, missing));
    return (wold_run){run.first - steps, run.end + steps};
}

/* Nothing takes the place of a bore. */
static void build(wold_draft *d, wold_run run, wold_structure kind)
{
    for (int64_t k = run.first; k < run.end; k++)
        if (d->open.structure[wold_series_index(d->series, k)] != WOLD_TUNNEL)
            wold_series_mark(d->series, d->open.structure, (wold_run){k, k + 1}, (uint8_t)kind);
}

static double furthest_from_land(const wold_draft *d, wold_run run)
{
    double furthest = 0;
    for (int64_t k = run.first; k < run.end; k++)
        furthest = wold_max(furthest, fabs(height_at(d, k)));
    return furthest;
}

static void choose_tunnels(wold_draft *d)
{
    for (int64_t i = 0; i < d->series.count; i++)
        d->marks[i] = height_at(d, i) < -WOLD_TUNNEL_DEPTH && suits(d, i, WOLD_TUNNEL);
    for (wold_run run = {0}; wold_series_next_run(d->series, d->marks, true, &run);) {
        const wold_run bore = extended(d, run, WOLD_TUNNEL, LONGEST_APPROACH);
        if (wold_run_length(d->series, run) >= SHORTEST_TUNNEL ||
            (wold_run_length(d->series, bore) >= SHORTEST_TUNNEL &&
             furthest_from_land(d, run) > FAR_PAST * WOLD_TUNNEL_DEPTH))
            build(d, bore, WOLD_TUNNEL);
    }
    for (int64_t i = 0; i < d->series.count; i++)
        d->marks[i] = d->open.y[i] < d->water[i] && suits(d, i, WOLD_TUNNEL);
    for (wold_run run = {0}; wold_series_next_run(d->series, d->marks, true, &run);)
        build(d, extended(d, run, WOLD_TUNNEL, LONGEST_APPROACH), WOLD_TUNNEL);
    for (size_t k = 0; k < d->meetings.count; k++) {
        const wold_meeting *m = &d->meetings.items[k];
        if (m->bored && !m->junction && !(m->road && m->over))
            build(d, extended(d, m->over ? m->other_run : m->run, WOLD_TUNNEL, LONGEST_APPROACH),
                  WOLD_TUNNEL);
    }
}

static void choose_bridges(wold_draft *d)
{
    for (int64_t i = 0; i < d->series.count; i++)
        d->marks[i] = height_at(d, i) > WOLD_BRIDGE_HEIGHT;
    for (wold_run run = {0}; wold_series_next_run(d->series, d->marks, true, &run);)
        if (wold_run_length(d->series, run) >= SHORTEST_VIADUCT ||
            furthest_from_land(d, run) > FAR_PAST * WOLD_BRIDGE_HEIGHT)
            build(d, padded(d, extended(d, run, WOLD_BRIDGE, LONGEST_APPROACH), 0, SHORTEST_BRIDGE),
                  WOLD_BRIDGE);
    for (wold_run run = {0}; wold_series_next_run(d->series, d->wetness, WOLD_OPEN_WATER, &run);) {
        /* The fill behind each abutment spills towards the water. */
        const double seat = BANK_SEAT + wold_min(furthest_from_land(d, run), WOLD_BRIDGE_HEIGHT);
        build(d, padded(d, run, seat, SHORTEST_BRIDGE), WOLD_BRIDGE);
    }
    for (size_t k = 0; k < d->meetings.count; k++) {
        const wold_meeting *m = &d->meetings.items[k];
        if (!m->junction && (m->over || !m->road) &&
            !wold_line_is_on(wold_meeting_line(d, m), m->over ? m->other_run : m->run, WOLD_TUNNEL))
            build(d, padded(d, m->over ? m->run : m->other_run, SIDE_SPAN, 0), WOLD_BRIDGE);
    }
}

static wold_structure structure_at(const wold_draft *d, int64_t k)
{
    if (!d->series.closed && (k < 0 || k >= d->series.count))
        return WOLD_ON_GROUND;
    return d->open.structure[wold_series_index(d->series, k)];
}

/* A short gap between two structures joins the earlier, if it has the ground for that. */
static void close_gaps(wold_draft *d)
{
    memcpy(d->marks, d->open.structure, (size_t)d->series.count);
    for (wold_run run = {0}; wold_series_next_run(d->series, d->marks, WOLD_ON_GROUND, &run);) {
        const wold_structure before = structure_at(d, run.first - 1);
        bool joins = wold_run_length(d->series, run) < SHORTEST_GAP && before != WOLD_ON_GROUND &&
                     structure_at(d, run.end) != WOLD_ON_GROUND;
        for (int64_t k = run.first; joins && k < run.end; k++)
            joins = before == WOLD_TUNNEL ? suits(d, k, WOLD_TUNNEL)
                    : before == WOLD_BRIDGE
                        ? height_at(d, k) > ABUTMENT_HEIGHT
                        : height_at(d, k) > 0 && height_at(d, k) <= WOLD_BRIDGE_HEIGHT;
        if (joins)
            build(d, run, before);
    }
}

/* What bridges left of a causeway, if it is short, is spanned too. */
static void absorb_short_causeways(wold_draft *d)
{
    memcpy(d->marks, d->open.structure, (size_t)d->series.count);
    for (wold_run run = {0}; wold_series_next_run(d->series, d->marks, WOLD_CAUSEWAY, &run);)
        if (wold_run_length(d->series, run) < WOLD_SHORTEST_CAUSEWAY)
            build(d, run, WOLD_BRIDGE);
}

void wold_road_draft_choose_structures(wold_road_draft *draft)
{
    wold_draft *d = wold_draft_of(draft);
    memset(draft->structure, WOLD_ON_GROUND, (size_t)d->series.count);
    choose_tunnels(d);
    for (wold_run run = {0}; wold_series_next_run(d->series, d->wetness, WOLD_SHALLOWS, &run);)
        build(d, (wold_run){run.first - 1, run.end}, WOLD_CAUSEWAY);
    choose_bridges(d);
    close_gaps(d);
    absorb_short_causeways(d);
    for (int64_t i = 0; i < d->series.count; i++)
        if (d->override[i] != WOLD_NO_OVERRIDE)
            draft->structure[i] = d->override[i];
}
