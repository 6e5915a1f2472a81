#include "check/charts.h"

#include <string.h>

/* In the drawings' own units. */
#define WIDTH 1000.0
#define LEFT 56.0
#define RIGHT 12.0
#define TOP 8.0
#define BOTTOM 24.0

enum {
    MAX_DRAWN = 2500, /* points of one line */
    MAX_MARKS = 400
};

/* From values to a drawing's coordinates. */
typedef struct scale {
    double low, high, from, to;
} scale;

static double scaled(const scale *s, double value)
{
    return wold_lerp(s->from, s->to, (value - s->low) / (s->high - s->low));
}

static void add_pair(wold_buffer *out, const char *before, double x, double y)
{
    wold_buffer_add_text(out, before);
    wold_buffer_add_fixed(out, x, 1);
    wold_buffer_add_text(out, " ");
    wold_buffer_add_fixed(out, y, 1);
}

static void add_label(wold_buffer *out, const char *style, double x, double y, double value,
                      const char *unit)
{
    wold_buffer_printf(out, "<text class=\"%s\" x=\"%lld\" y=\"%lld\">", style, llround(x),
                       llround(y));
    wold_buffer_add_fixed(out, value, 3);
    wold_buffer_printf(out, "%s</text>", unit);
}

/* 1, 2 or 5 times a power of ten, no less than `least`. */
static double round_step(double least)
{
    static const double leads[] = {1, 2, 5};
    double power = 1e-3;
    for (size_t i = 0;; i++) {
        if (leads[i % 3] * power >= least)
            return leads[i % 3] * power;
        power *= i % 3 == 2 ? 10 : 1;
    }
}

static const char *span_style(const wold_baked_span *span)
{
    return !strcmp(span->kind, "bridge")   ? "bridge"
           : !strcmp(span->kind, "tunnel") ? "tunnel"
                                           : "causeway";
}

static double length_of(const wold_baked_road *road)
{
    return road->points[road->count - 1].station;
}

static size_t stride_of(const wold_baked_road *road)
{
    return road->count / MAX_DRAWN + 1;
}

typedef struct plan {
    scale x, z;
} plan;

static void add_course(wold_buffer *out, const plan *view, const wold_baked_road *road,
                       const char *style, double from, double to)
{
    const char *verb = "M";
    wold_buffer_printf(out, "<path class=\"course %s\" d=\"", style);
    for (size_t i = 0; i < road->count; i++) {
        const wold_baked_point *p = &road->points[i];
        if (p->station < from - 0.01 || p->station > to + 0.01 ||
            (i % stride_of(road) && i + 1 < road->count))
            continue;
        add_pair(out, verb, scaled(&view->x, p->at[0]), scaled(&view->z, p->at[2]));
        verb = "L";
    }
    wold_buffer_add_text(out, "\"/>");
}

static void add_station_marks(wold_buffer *out, const plan *view, const wold_baked_road *road)
{
    const double step = round_step(length_of(road) / 16);
    double next = 0;
    for (const wold_baked_point *p = road->points; p + 1 < road->points + road->count; p++) {
        if (p->station < next || (road->closed && next > length_of(road) - step / 3))
            continue;
        const double x = scaled(&view->x, p->at[0]), y = scaled(&view->z, p->at[2]);
        add_pair(out, "<path class=\"axis\" d=\"M", x, y);
        add_pair(out, "l", -9 * p->right[0], -9 * p->right[1]);
        wold_buffer_add_text(out, "\"/>");
        add_label(out, "middle", x - 28 * p->right[0], y - 18 * p->right[1] + 4, next, "");
        next += step;
    }
}

void wold_chart_plan(wold_buffer *out, const wold_check *check, const wold_baked_road *road)
{
    const double margin = 52, tallest = 520;
    wold_rect r = wold_rect_empty();
    for (size_t i = 0; i < road->count; i++)
        r = wold_rect_with(r, road->points[i].at[0], road->points[i].at[2]);
    const double metres = wold_max((r.max_x - r.min_x) / (WIDTH - 2 * margin),
                                   wold_max((r.max_z - r.min_z) / tallest, 0.01));
    const double height = round((r.max_z - r.min_z) / metres + 2 * margin);
    const double middle = (r.min_x + r.max_x) / 2;
    const plan view = {{middle, middle + metres, WIDTH / 2, WIDTH / 2 + 1},
                       {r.min_z, r.min_z + metres, margin, margin + 1}};
    add_pair(out,
             "<h3>Plan <small>north is up; stations in metres</small></h3>"
             "<svg role=\"img\" aria-label=\"Plan\" viewBox=\"0 0 ",
             WIDTH, height);
    wold_buffer_add_text(out, "\">");
    for (const wold_baked_span *span = road->spans; span < road->spans + road->span_count; span++)
        add_course(out, &view, road, span_style(span), span->from, span->to);
    add_course(out, &view, road, "road", 0, INFINITY);
    add_station_marks(out, &view, road);
    for (size_t i = 0, marks = 0; i < check->found.faults.count && marks < MAX_MARKS; i++) {
        const wold_spot *spot = &check->found.faults.items[i].worst;
        if (spot->road != road)
            continue;
        wold_buffer_printf(out, "<circle class=\"ring\" r=\"7\" cx=\"%lld\" cy=\"%lld\"/>",
                           llround(scaled(&view.x, spot->at[0])),
                           llround(scaled(&view.z, spot->at[2])));
        marks++;
    }
    const double bar = round_step(60 * metres);
    add_pair(out, "<path class=\"axis\" d=\"M", LEFT, height - 14);
    add_pair(out, "v4l", bar / metres, 0);
    wold_buffer_add_text(out, "v-4\"/>");
    add_label(out, "middle", LEFT + bar / metres / 2, height - 16, bar, " m");
    wold_buffer_add_text(out, "</svg>\n");
}

/* A quantity at a point; NAN leaves a gap in its line. */
typedef double series(const wold_baked_road *road, size_t index);

static double crown_at(const wold_baked_road *road, size_t i)
{
    return road->points[i].crown;
}

static double land_at(const wold_baked_road *road, size_t i)
{
    return isnan(road->points[i].land) ? road->points[i].ground : road->points[i].land;
}

static double grade_at(const wold_baked_road *road, size_t i)
{
    const wold_baked_point *a = &road->points[i - (i > 0)];
    const wold_baked_point *b = &road->points[i + (i + 1 < road->count)];
    return 100 * (b->crown - a->crown) / (b->along - a->along);
}

static double curvature_at(const wold_baked_road *road, size_t i)
{
    return 1000 * road->points[i].curvature;
}

static double bank_at(const wold_baked_road *road, size_t i)
{
    return 100 * road->points[i].bank;
}

static double speed_at(const wold_baked_road *road, size_t i)
{
    return 3.6 * road->points[i].assumed_speed;
}

typedef struct chart {
    const char *title, *unit;
    double height;
    series *line;
    series *behind; /* drawn as an area, or NULL. Without one, the scale includes zero */
} chart;

static scale value_scale(const chart *c, const wold_baked_road *road, double *step)
{
    double low = c->behind ? INFINITY : 0, high = c->behind ? -INFINITY : 0;
    for (size_t i = 0; i < road->count; i++) {
        const double values[2] = {c->line(road, i), c->behind ? c->behind(road, i) : NAN};
        low = fmin(low, fmin(values[0], values[1]));
        high = fmax(high, fmax(values[0], values[1]));
    }
    if (low > high)
        low = high = 0;
    *step = round_step(wold_max(high - low, 1) / (c->height / 36));
    low = floor(low / *step) * *step;
    return (scale){low, wold_max(ceil(high / *step) * *step, low + *step), c->height - BOTTOM, TOP};
}

static void add_axes(wold_buffer *out, const scale *x, const scale *y, double y_step)
{
    for (int i = 0; y->low + i * y_step < y->high + y_step / 2; i++) {
        const double value = y->low + i * y_step, at = scaled(y, value);
        add_pair(out,
                 fabs(value) < y_step / 2 ? "<path class=\"axis\" d=\"M"
                                          : "<path class=\"grid\" d=\"M",
                 x->from, at);
        add_pair(out, "L", x->to, at);
        wold_buffer_add_text(out, "\"/>");
        add_label(out, "end", x->from - 6, at + 4, value, "");
    }
    const double step = round_step(x->high / 16);
    for (int i = 0; i * step <= x->high; i++) {
        const double at = scaled(x, i * step);
        add_pair(out, "<path class=\"grid\" d=\"M", at, y->from);
        add_pair(out, "L", at, y->to);
        wold_buffer_add_text(out, "\"/>");
        add_label(out, at > x->to - 20 ? "end" : "middle", at, y->from + 16, i * step, "");
    }
}

static void add_band(wold_buffer *out, const char *style, const scale *x, const scale *y,
                     double from, double to)
{
    const double left = scaled(x, wold_min(from, x->high));
    wold_buffer_printf(out, "<path class=\"band %s\" d=\"", style);
    add_pair(out, "M", left, y->to);
    add_pair(out, "l", wold_max(scaled(x, wold_min(to, x->high)) - left, 2), 0);
    add_pair(out, "l", 0, y->from - y->to);
    add_pair(out, "L", left, y->from);
    wold_buffer_add_text(out, "z\"/>");
}

/* Of the points that share a place on a long road's chart, the one furthest from zero is drawn, so
 * that no peak is lost. */
static void add_line(wold_buffer *out, series *value, const wold_baked_road *road, const scale *x,
                     const scale *y, bool area)
{
    const size_t stride = stride_of(road);
    const char *verb = area ? "L" : "M";
    wold_buffer_printf(out, "<path class=\"%s\" d=\"", area ? "land" : "line");
    if (area)
        add_pair(out, "M", x->from, y->from);
    for (size_t first = 0; first < road->count; first += stride) {
        size_t peak = first;
        for (size_t i = first + 1; i < first + stride && i < road->count; i++)
            peak = fabs(value(road, i)) > fabs(value(road, peak)) ? i : peak;
        const double v = value(road, peak);
        if (!isnan(v))
            add_pair(out, verb, scaled(x, road->points[peak].station), scaled(y, v));
        verb = isnan(v) && !area ? "M" : "L";
    }
    if (area)
        add_pair(out, "L", x->to, y->from);
    wold_buffer_add_text(out, "\"/>");
}

static void add_chart(wold_buffer *out, const chart *c, const wold_check *check,
                      const wold_baked_road *road)
{
    double step;
    const scale x = {0, length_of(road), LEFT, WIDTH - RIGHT}, y = value_scale(c, road, &step);
    wold_buffer_printf(out, "<h3>%s <small>%s</small></h3><svg role=\"img\" aria-label=\"%s\" ",
                       c->title, c->unit, c->title);
    add_pair(out, "viewBox=\"0 0 ", WIDTH, c->height);
    wold_buffer_add_text(out, "\">");
    if (c->behind)
        add_line(out, c->behind, road, &x, &y, true);
    for (size_t i = 0; c->behind && i < road->span_count; i++)
        add_band(out, span_style(&road->spans[i]), &x, &y, road->spans[i].from, road->spans[i].to);
    for (size_t i = 0, marks = 0; i < check->found.faults.count && marks < MAX_MARKS; i++) {
        const wold_finding *fault = &check->found.faults.items[i];
        marks += fault->worst.road == road;
        if (fault->worst.road == road)
            add_band(out, "fault", &x, &y, fault->from, fault->to);
    }
    add_axes(out, &x, &y, step);
    add_line(out, c->line, road, &x, &y, false);
    wold_buffer_add_text(out, "</svg>\n");
}

void wold_chart_sections(wold_buffer *out, const wold_check *check, const wold_baked_road *road)
{
    static const chart charts[] = {
        {"Profile", "metres; the road's triangles, and the land", 260, crown_at, land_at},
        {"Grade", "per cent", 150, grade_at},
        {"Curvature", "1000 / radius in metres; right turns are positive", 150, curvature_at},
        {"Bank", "per cent; positive has the right edge low", 150, bank_at},
        {"Speed", "km/h", 150, speed_at}};
    for (size_t i = 0; i < WOLD_COUNT(charts); i++)
        add_chart(out, &charts[i], check, road);
}
