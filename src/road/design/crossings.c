/* What crossings and junctions demand of the profile. */
#include "road/design/profile.h"
#include "road/design/rules.h"

#define ROW_SPACING 3.0        /* metres */
#define JUNCTION_WEIGHT 2000.0 /* lays the road onto the other where the two overlap */
#define SPARE_HEADROOM 0.15

static bool lies_deep(const wold_draft *d, wold_run run, double depth)
{
    for (int64_t k = run.first; k < run.end; k++) {
        const int64_t i = wold_series_index(d->series, k);
        if (d->land_low[i] - d->open.y[i] < depth)
            return false;
    }
    return true;
}

/* An earlier road is already built: it can be passed under only at a bridge, or in a bore. */
void wold_profile_order_crossings(wold_draft *d)
{
    for (size_t k = 0; k < d->meetings.count; k++) {
        wold_meeting *m = &d->meetings.items[k];
        m->over = d->open.y[m->at] >= wold_meeting_line(d, m)->y[m->other_at];
        if (!m->road) {
            m->bored = lies_deep(d, m->over ? m->other_run : m->run, WOLD_TUNNEL_DEPTH);
            continue;
        }
        const bool deep = lies_deep(d, m->run, WOLD_TUNNEL_DEPTH);
        m->over |= !deep && !wold_line_is_on(&m->road->line, m->other_run, WOLD_BRIDGE);
        m->bored = m->over ? wold_line_is_on(&m->road->line, m->other_run, WOLD_TUNNEL) : deep;
    }
}

bool wold_profile_swap_crossing(wold_meeting *m)
{
    if (m->junction ||
        (m->road && m->over && !wold_line_is_on(&m->road->line, m->other_run, WOLD_BRIDGE)))
        return false;
    m->over = !m->over;
    m->bored = false;
    return true;
}

/* A row for this road's height at i less the other's at j; an earlier road's goes into `known`. */
static wold_row difference(const wold_profile *p, const wold_meeting *m, int64_t i, int64_t j,
                           double *known)
{
    wold_row row = {.lower = -INFINITY, .upper = INFINITY, .price = WOLD_DEMAND_PRICE / 10};
    wold_profile_add_height(p, i, 1, &row);
    if (!m->road)
        wold_profile_add_height(p, j, -1, &row);
    *known = m->road ? m->road->line.y[j] : 0;
    return row;
}

/* How far a road's edge may stand above or below its crown. */
static double lean(const wold_road_line *line, int64_t i)
{
    return fabs(line->bank[i]) * wold_line_half_width(line, i);
}

static void add_headroom(wold_profile *p, wold_meeting *m, int64_t i, int64_t j)
{
    const wold_draft *d = p->draft;
    const wold_road_line *other = wold_meeting_line(d, m);
    /* This road's structures are not chosen yet, and where it lies deep it may get a bore. */
    const int64_t low = m->over ? j : i;
    const bool in_bore =
        m->road && m->over ? other->structure[j] == WOLD_TUNNEL
                           : m->bored || d->land_low[low] - d->open.y[low] > WOLD_TUNNEL_COVER - 2;
    const double gap = (in_bore ? WOLD_TUNNEL_COVER + 1 : WOLD_HEADROOM + WOLD_DECK_DEPTH) +
                       lean(&d->line, i) + lean(other, j) + SPARE_HEADROOM;
    double known;
    wold_row row = difference(p, m, i, j, &known);
    if (m->over)
        row.lower = known + gap;
    else
        row.upper = known - gap;
    wold_profile_add_row(p, &row, (wold_demand){WOLD_DEMAND_HEADROOM, i, m});
}

static void add_crossing(wold_profile *p, wold_meeting *m)
{
    const wold_nearby *own = &p->draft->nearby, *other = wold_meeting_nearby(p->draft, m);
    const int64_t stride = wold_series_steps(own->series, ROW_SPACING);
    int64_t j = m->other_at, i = m->at;
    for (int64_t k = m->run.first; k < m->run.end; k += stride) {
        j = wold_nearby_approach(other, j, wold_nearby_at(own, k));
        add_headroom(p, m, wold_series_index(own->series, k), j);
    }
    for (int64_t k = m->other_run.first; k < m->other_run.end; k += stride) {
        i = wold_nearby_approach(own, i, wold_nearby_at(other, k));
        add_headroom(p, m, i, wold_series_index(other->series, k));
    }
}

/* The other road's surface under one of this road's points, from the crown of its nearest. */
static double surface_rise(const wold_draft *d, const wold_meeting *m, int64_t i, int64_t j)
{
    const wold_road_line *line = wold_meeting_line(d, m);
    const wold_nearby *other = wold_meeting_nearby(d, m);
    const double edge = (wold_carriageway(&line->section) + line->widening[j]) / 2;
    const double aside = wold_clamp(wold_nearby_offset(other, j, d->nearby.points[i]), -edge, edge);
    const double ahead =
        (d->x[i] - line->x[j]) * line->heading_x[j] + (d->z[i] - line->z[j]) * line->heading_z[j];
    const int64_t next = wold_series_index(other->series, ahead < 0 ? j - 1 : j + 1);
    return (line->y[next] - line->y[j]) * fabs(ahead) / line->step - line->bank[j] * aside;
}

static void add_junction(wold_profile *p, wold_meeting *m)
{
    const wold_draft *d = p->draft;
    int64_t j = m->other_at;
    for (int64_t k = m->run.first; k < m->run.end; k++) {
        const int64_t i = wold_series_index(d->series, k);
        j = wold_nearby_approach(wold_meeting_nearby(d, m), j, d->nearby.points[i]);
        double known;
        wold_row row = difference(p, m, i, j, &known);
        row.target = known + surface_rise(d, m, i, j);
        const double apart =
            wold_point_distance(d->nearby.points[i], wold_meeting_nearby(d, m)->points[j]);
        if (apart < wold_line_half_width(wold_meeting_line(d, m), j))
            row.weight = JUNCTION_WEIGHT * d->series.step;
        if (i == m->at) {
            row.lower = row.target - 0.002;
            row.upper = row.target + 0.002;
        }
        wold_profile_add_row(p, &row, (wold_demand){WOLD_DEMAND_JUNCTION, i, m});
    }
}

void wold_profile_add_meetings(wold_profile *p)
{
    for (size_t k = 0; k < p->draft->meetings.count; k++) {
        wold_meeting *m = &p->draft->meetings.items[k];
        if (m->junction)
            add_junction(p, m);
        else
            add_crossing(p, m);
    }
}
