#include "world/map/chart.h"

#include "core/context.h"
#include "core/error.h"
#include "core/maths.h"
#include "format/image.h"
#include "land/contours/contours.h"

#define SURVEY_SIDE 48
/* On ground of the mean slope, contours lie at least about this many pens apart. */
#define CONTOUR_GAP 12.0
#define LABEL_HEIGHT 8.5 /* pens */
#define LABEL_LENGTH 34.0
#define LABEL_GRID_STEP 4.0

double wold_chart_round_down(double limit)
{
    double power = 1;
    while (power > limit)
        power /= 10;
    while (power * 10 <= limit)
        power *= 10;
    return power * (limit >= 5 * power ? 5 : limit >= 2 * power ? 2 : 1);
}

static void survey(wold_chart *chart)
{
    const wold_world_info *world = &chart->world->info;
    const wold_grid grid = wold_world_grid(world->extent, SURVEY_SIDE);
    float y[SURVEY_SIDE][SURVEY_SIDE];
    wold_height_sample_grid(world->land, &grid, y[0]);
    double lowest = INFINITY, highest = -INFINITY, slopes = 0;
    for (int j = 0; j < SURVEY_SIDE; j++) {
        for (int i = 0; i < SURVEY_SIDE; i++) {
            lowest = wold_min(lowest, y[j][i]);
            highest = wold_max(highest, y[j][i]);
            if (i > 0 && j > 0)
                slopes += wold_hypot(y[j][i] - y[j][i - 1], y[j][i] - y[j - 1][i]) / grid.spacing;
        }
    }
    chart->lowest = wold_max(lowest, world->water_level);
    chart->highest = wold_max(highest, chart->lowest + 1);
    chart->mean_slope = wold_max(slopes / ((SURVEY_SIDE - 1) * (SURVEY_SIDE - 1)), 0.005);
}

/* Each label stands in a gap of the colour that surrounds it. */
static wold_status write_labels(wold_chart *chart, const wold_contour_labels *labels,
                                wold_error *err)
{
    const wold_world *world = chart->world;
    wold_buffer text = {chart->ctx};
    for (size_t i = 0; i < labels->count; i++) {
        const wold_contour_label *label = &labels->items[i];
        double water;
        wold_world_sample_water(world, &(wold_samples){1, &label->x, &label->z}, &water);
        const double outermost = wold_max(fabs(label->x), fabs(label->z));
        if (((chart->parts & WOLD_MAP_WATER) && label->elevation <= water) ||
            outermost + LABEL_LENGTH / 2 * chart->pen * chart->pixel > world->info.extent / 2)
            continue;
        wold_buffer_truncate(&text, 0);
        wold_buffer_add_fixed(&text, label->elevation, 3);
        wold_lettering style = {wold_chart_x(chart, label->x),
                                wold_chart_y(chart, label->z),
                                0.5,
                                LABEL_HEIGHT * chart->pen,
                                5 * chart->pen,
                                label->along_x,
                                label->along_z};
        wold_paper_write(&chart->paper, &style, wold_buffer_text(&text));
        wold_paper_paint(&chart->paper, WOLD_PAPER_COLOUR, 0.72F);
        style.weight = 1.25 * chart->pen;
        wold_paper_write(&chart->paper, &style, wold_buffer_text(&text));
        wold_paper_paint(&chart->paper, wold_ink_mix(WOLD_CONTOUR_INK, WOLD_BLACK_INK, 0.45F), 1);
    }
    const wold_status status = wold_buffer_status(&text, err);
    wold_buffer_free(&text);
    return status;
}

static wold_status label_contours(wold_chart *chart, wold_error *err)
{
    const double step = LABEL_GRID_STEP * wold_max(chart->pen, 1);
    wold_contours_desc desc;
    wold_contours_desc_init(&desc, sizeof desc);
    desc.height = chart->world->info.land;
    desc.grid = (wold_grid){chart->west, chart->north, step * chart->pixel,
                            .columns = (uint32_t)(chart->paper.columns / step) + 2,
                            .rows = (uint32_t)(chart->paper.rows / step) + 2};
    desc.interval = chart->interval * WOLD_INDEX_CONTOUR_STEP;
    wold_contours *contours;
    WOLD_TRY(wold_contours_create(chart->ctx, &desc, &contours, err));
    wold_contour_labels labels = {0};
    wold_status status = wold_contours_label(
        chart->ctx, &contours->info, false, LABEL_LENGTH * chart->pen * chart->pixel, &labels, err);
    if (status == WOLD_OK)
        status = write_labels(chart, &labels, err);
    WOLD_VEC_FREE(chart->ctx, &labels);
    wold_contours_destroy(contours);
    return status;
}

static wold_status draw(wold_chart *chart, wold_error *err)
{
    WOLD_TRY(wold_chart_paint_ground(chart, err));
    if (chart->parts & WOLD_MAP_WATER)
        wold_chart_draw_rivers(chart);
    if ((chart->parts & WOLD_MAP_CONTOURS) && (chart->parts & WOLD_MAP_LABELS))
        WOLD_TRY(label_contours(chart, err));
    if (chart->parts & WOLD_MAP_ROADS)
        wold_chart_draw_roads(chart);
    return wold_chart_draw_key(chart, err);
}

wold_status wold_chart_draw(wold_context *ctx, const wold_map_desc *desc,
                            const wold_chart_baked *baked, uint8_t *rgb, wold_error *err)
{
    const double shorter = wold_min(desc->columns, desc->rows);
    wold_chart chart = {ctx, desc->world, baked, ~desc->hidden};
    chart.pixel =
        desc->width > 0 ? desc->width / desc->columns : desc->world->info.extent / shorter;
    chart.west = desc->centre_x - chart.pixel * desc->columns / 2;
    chart.north = desc->centre_z - chart.pixel * desc->rows / 2;
    chart.pen = desc->pen > 0 ? desc->pen : wold_max(shorter / 1300, 0.8);
    survey(&chart);
    const double rise = chart.mean_slope * CONTOUR_GAP * chart.pen * chart.pixel;
    chart.interval =
        desc->interval > 0 ? desc->interval : wold_chart_round_down(wold_max(2 * rise, 0.1));

    chart.paper =
        (wold_paper){desc->columns, desc->rows, rgb,
                     WOLD_NEW(ctx, uint8_t, (size_t)desc->columns * desc->rows), wold_rect_empty()};
    const wold_status status = chart.paper.mask ? draw(&chart, err) : wold_no_memory(err);
    wold_free(ctx, chart.paper.mask);
    return status;
}

wold_status wold_chart_draw_png(wold_context *ctx, const wold_map_desc *desc,
                                const wold_chart_baked *baked, wold_buffer *png, wold_error *err)
{
    uint8_t *rgb = wold_alloc(ctx, (size_t)desc->columns * desc->rows, 3);
    if (!rgb)
        return wold_no_memory(err);
    wold_status status = wold_chart_draw(ctx, desc, baked, rgb, err);
    if (status == WOLD_OK)
        status = wold_png_write(&(wold_image){desc->columns, desc->rows, 3, 8, rgb}, png, err);
    wold_free(ctx, rgb);
    return status;
}
