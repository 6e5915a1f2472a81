/* Rivers and roads: at their true width where that shows, and as symbols where it would not. */
#include <wold/water.h>

#include "core/maths.h"
#include "world/map/chart.h"

/* In pens. */
#define THINNEST_ROAD 3.2
#define THINNEST_RIVER 1.1
#define DASH 5.0
/* A river this many pixels wide shows as water between its shores, and needs no line. */
#define WIDE_RIVER 5.0

/* One coat of paint along the stretches of one structure. */
typedef struct coat {
    wold_structure structure;
    double wider; /* than the road, in pens */
    wold_ink ink;
    float opacity;
    bool dashed;
} coat;

/* From below to above, so that a bridge passes over a road and a road over a tunnel. */
static const coat coats[] = {
    {WOLD_TUNNEL, 2, {70, 40, 40}, 0.9F, true}, {WOLD_TUNNEL, 0, {250, 226, 214}, 0.85F},
    {WOLD_CAUSEWAY, 6, {126, 96, 62}, 1},       {WOLD_CAUSEWAY, 4, {226, 204, 160}, 1},
    {WOLD_CAUSEWAY, 1.8, {92, 30, 26}, 1},      {WOLD_ON_GROUND, 1.8, {92, 30, 26}, 1},
    {WOLD_CAUSEWAY, 0, {226, 76, 54}, 1},       {WOLD_ON_GROUND, 0, {226, 76, 54}, 1},
    {WOLD_BRIDGE, 6, {30, 30, 34}, 1},          {WOLD_BRIDGE, 3, {255, 255, 255}, 1},
    {WOLD_BRIDGE, 0, {226, 76, 54}, 1},
};

static wold_pen_stroke stroke_between(const wold_chart *chart, const double *x, const double *z,
                                      size_t from, size_t to)
{
    return (wold_pen_stroke){{wold_chart_x(chart, x[from]), wold_chart_x(chart, x[to])},
                             {wold_chart_y(chart, z[from]), wold_chart_y(chart, z[to])}};
}

void wold_chart_draw_rivers(wold_chart *chart)
{
    const wold_water_info *water = wold_water_describe(wold_world_water(chart->world));
    for (size_t r = 0; r < water->river_count; r++) {
        const wold_river *river = water->rivers[r];
        for (size_t i = 0; i + 1 < river->count; i++) {
            wold_pen_stroke stroke = stroke_between(chart, river->x, river->z, i, i + 1);
            const double width = river->width[i] / chart->pixel;
            stroke.width = wold_max(width, THINNEST_RIVER * chart->pen);
            if (width < WIDE_RIVER)
                wold_paper_stroke(&chart->paper, &stroke);
        }
    }
    wold_paper_paint(&chart->paper, wold_ink_mix(WOLD_SHORE_INK, WOLD_WATER_INK, 0.2F), 1);
}

/* The stroke starts this many pixels along its line. */
static void add_dashes(wold_chart *chart, const wold_pen_stroke *whole, double start)
{
    const double dx = whole->x[1] - whole->x[0], dy = whole->y[1] - whole->y[0];
    const double length = wold_hypot(dx, dy), dash = wold_max(DASH * chart->pen, whole->width / 2);
    for (int64_t n = wold_floor(start / (2 * dash)); (double)n * 2 * dash < start + length; n++) {
        const double from = ((double)n * 2 * dash - start) / length, to = from + dash / length;
        const double ends[2] = {wold_max(from, 0), wold_min(to, 1)};
        wold_pen_stroke part = {.width = whole->width, .square = {true, true}};
        for (int end = 0; end < 2; end++) {
            /* Half a pixel's overlap hides the join with the next piece of the same dash. */
            const double overlap = end ? (to > 1 ? 0.5 : 0) : from < 0 ? -0.5 : 0;
            part.x[end] = whole->x[0] + dx * (ends[end] + overlap / length);
            part.y[end] = whole->y[0] + dy * (ends[end] + overlap / length);
        }
        if (ends[0] < ends[1])
            wold_paper_stroke(&chart->paper, &part);
    }
}

/* In pixels, as is the road's own width. The casing grows with a road that is drawn wide. */
static double coat_width(const wold_chart *chart, const coat *paint, double road)
{
    return wold_max(road, THINNEST_ROAD * chart->pen) +
           paint->wider * wold_max(chart->pen, road / 7);
}

static void add_coat(wold_chart *chart, const coat *paint, wold_pen_stroke stroke, double start)
{
    stroke.width = coat_width(chart, paint, stroke.width);
    if (paint->dashed)
        add_dashes(chart, &stroke, start);
    else
        wold_paper_stroke(&chart->paper, &stroke);
}

static double road_width(const wold_chart *chart, const wold_road_line *line, size_t i)
{
    return (line->section.lane_width * line->section.lanes + line->widening[i]) / chart->pixel;
}

/* A structure's casing ends square, so no piece within reach of its end may have a round one. */
static void add_road(wold_chart *chart, const coat *paint, const wold_road_line *line)
{
    const double step = line->step / chart->pixel;
    const double reach = coat_width(chart, paint, road_width(chart, line, 0)) / 2;
    const bool squared = paint->structure != WOLD_ON_GROUND && paint->wider > 0;
    const size_t stride = (size_t)wold_clamp(2 * chart->pen / step, 1, (double)line->count);
    for (size_t first = 0, last = 0; first + 1 < line->count; first = last) {
        while (last + 1 < line->count && line->structure[last] == line->structure[first])
            last++;
        if (line->structure[first] != paint->structure)
            continue;
        for (size_t from = first; from < last; from += stride) {
            const size_t to = from + stride < last ? from + stride : last;
            wold_pen_stroke stroke = stroke_between(chart, line->x, line->z, from, to);
            stroke.width = road_width(chart, line, from);
            stroke.square[0] = squared && (double)(from - first) * step < reach;
            stroke.square[1] = squared && (double)(last - to) * step < reach;
            add_coat(chart, paint, stroke, (double)(from - first) * step);
        }
    }
}

/* A bar across a circuit's lap line, and an arrowhead beside it that points the way. */
static void add_start(wold_chart *chart, const wold_road_line *line, double wider)
{
    size_t i = 0;
    while (i + 1 < line->count && line->station[i] < line->start)
        i++;
    const double x = wold_chart_x(chart, line->x[i]), y = wold_chart_y(chart, line->z[i]);
    const double ahead_x = line->heading_x[i], ahead_y = line->heading_z[i], pen = chart->pen;
    const double half = wold_max(road_width(chart, line, i), THINNEST_ROAD * pen) / 2 + 4 * pen;
    /* Each as pixels ahead and to the right, from and to. */
    const double lines[3][4] = {{0, -half, 0, half},
                                {5 * pen, half + 2 * pen, 10 * pen, half + 5 * pen},
                                {5 * pen, half + 8 * pen, 10 * pen, half + 5 * pen}};
    for (int k = 0; k < 3; k++) {
        wold_pen_stroke stroke = {.width = (2 + wider) * pen};
        for (size_t end = 0; end < 2; end++) {
            stroke.x[end] = x + lines[k][2 * end] * ahead_x - lines[k][2 * end + 1] * ahead_y;
            stroke.y[end] = y + lines[k][2 * end] * ahead_y + lines[k][2 * end + 1] * ahead_x;
        }
        wold_paper_stroke(&chart->paper, &stroke);
    }
}

void wold_chart_draw_roads(wold_chart *chart)
{
    const wold_world_info *world = &chart->world->info;
    for (const coat *paint = coats; paint < coats + WOLD_COUNT(coats); paint++) {
        for (size_t r = 0; r < world->road_count; r++)
            add_road(chart, paint, wold_road_describe(world->roads[r]));
        wold_paper_paint(&chart->paper, paint->ink, paint->opacity);
    }
    for (int halo = 1; halo >= 0; halo--) {
        for (size_t r = 0; r < world->road_count; r++)
            if (wold_road_describe(world->roads[r])->closed)
                add_start(chart, wold_road_describe(world->roads[r]), 2.0 * halo);
        wold_paper_paint(&chart->paper, halo ? WOLD_PAPER_COLOUR : WOLD_BLACK_INK, 1);
    }
}

void wold_chart_draw_road_sample(wold_chart *chart, wold_structure structure, double x, double y,
                                 double length)
{
    for (const coat *paint = coats; paint < coats + WOLD_COUNT(coats); paint++) {
        if (paint->structure == structure) {
            add_coat(chart, paint, (wold_pen_stroke){{x, x + length}, {y, y}, 0, {true, true}}, 0);
            wold_paper_paint(&chart->paper, paint->ink, paint->opacity);
        }
    }
}
