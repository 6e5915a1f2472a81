/* The map's ground, pixel by pixel. Contours and shores are drawn from each pixel's distance to
 * them, which is its height from the level over the slope: sharp at any zoom, with no tracing. */
#include "core/blocks.h"
#include "core/error.h"
#include "core/jobs.h"
#include "core/maths.h"
#include "land/contours/contours.h"
#include "world/forest.h"
#include "world/map/chart.h"

/* A tile is sampled with a border of one pixel, for its slopes. */
#define SIDE WOLD_BLOCK_SIDE
#define INNER (SIDE - 2)
/* Gentler land than this is shaded as if it were this steep on average, within reason. */
#define SHADED_SLOPE 0.3

static const wold_ink tints[] = {
    {206, 224, 190}, {228, 233, 196}, {240, 230, 192}, {228, 206, 178}, {246, 242, 238}};
static const wold_ink shadow = {58, 66, 98}, sunlight = {255, 253, 238};
static const wold_ink deep_water = {120, 174, 218}, off_the_world = {222, 220, 214};

typedef struct tile {
    wold_block block;
    float y[WOLD_BLOCK_SIZE];
    float east[WOLD_BLOCK_SIZE], south[WOLD_BLOCK_SIZE]; /* metres of rise in a pixel */
    float slope[WOLD_BLOCK_SIZE];
    float closure[WOLD_BLOCK_SIZE];
    float depth[WOLD_BLOCK_SIZE]; /* of water; negative on land */
} tile;

static float unit_clamp(float value)
{
    const float above = value > 0 ? value : 0;
    return above < 1 ? above : 1;
}

wold_ink wold_chart_tint(float share)
{
    const size_t steps = WOLD_COUNT(tints) - 1;
    const float along = unit_clamp(share) * 0.9999F * (float)steps;
    const int below = (int)along;
    return wold_ink_mix(tints[below], tints[below + 1], along - (float)below);
}

static void read_patch(const wold_patch *patch, const wold_samples *at, float *values)
{
    for (size_t k = 0; k < at->count; k++)
        values[k] = (float)wold_patch_at(patch, at->x[k], at->z[k]);
}

static void sample_tile(const wold_chart *chart, tile *t)
{
    const wold_chart_baked *baked = chart->baked;
    wold_samples at = t->block.at;
    if (baked)
        read_patch(&baked->ground, &at, t->y);
    else
        wold_height_sample_grid(chart->world->info.ground, at.grid, t->y);

    /* The border gets wrong slopes, or none, and is never shown. */
    const float pixel = (float)chart->pixel;
    for (size_t k = SIDE; k < WOLD_BLOCK_SIZE - SIDE; k++) {
        t->east[k] = (t->y[k + 1] - t->y[k - 1]) / 2;
        t->south[k] = (t->y[k + SIDE] - t->y[k - SIDE]) / 2;
        t->slope[k] = sqrtf(t->east[k] * t->east[k] + t->south[k] * t->south[k]) / pixel;
    }
    if ((chart->parts & WOLD_MAP_FOREST) && !baked)
        wold_world_sample_woods(chart->world, &at, t->y, t->slope, t->closure);
    else if ((chart->parts & WOLD_MAP_FOREST) && baked->closure.values)
        read_patch(&baked->closure, &at, t->closure);

    double surface[WOLD_BLOCK_SIZE];
    at.spacing = baked ? baked->ground.grid.spacing : at.spacing;
    wold_world_sample_water(chart->world, &at, surface);
    for (size_t k = 0; k < WOLD_BLOCK_SIZE; k++)
        t->depth[k] = (float)wold_max(surface[k] - t->y[k], -1e4);
}

/* What painting a pixel needs, in floats, worked out once. */
typedef struct palette {
    uint64_t parts;
    float lowest, per_metre; /* for the tint */
    float steepening;        /* from rise in a pixel to the slope that is shaded */
    float pixel, pen, interval;
} palette;

/* Lit from the north-west, as maps are, with cool shadows. Level ground is left as it is. */
static wold_ink shade(const palette *p, const tile *t, size_t k, wold_ink ink)
{
    const float east = t->east[k] * p->steepening, south = t->south[k] * p->steepening;
    const float light = (0.75F * east + 0.6F * south + 1) / sqrtf(1 + east * east + south * south);
    return light < 1 ? wold_ink_mix(ink, shadow, 0.62F * (1 - light) / (1.55F - 0.6F * light))
                     : wold_ink_mix(ink, sunlight, unit_clamp(1.35F * (light - 1)));
}

static float contour_cover(const palette *p, const tile *t, size_t k)
{
    const float levels = t->y[k] / p->interval, per_pixel = t->slope[k] * p->pixel / p->interval;
    if (!(per_pixel > 1e-6F && fabsf(levels) < 1e9F))
        return 0;
    const int32_t nearest = (int32_t)(levels + (levels < 0 ? -0.5F : 0.5F));
    const float distance = fabsf(levels - (float)nearest) / per_pixel;
    const bool index = nearest % WOLD_INDEX_CONTOUR_STEP == 0;
    const float edge = 0.5F + (index ? 0.62F : 0.34F) * p->pen;
    if (distance >= edge)
        return 0;
    /* Lines fade out where they would run together, as on a cliff. */
    const float gap = (index ? WOLD_INDEX_CONTOUR_STEP : 1) / (per_pixel * p->pen);
    return unit_clamp(edge - distance) * unit_clamp((gap - 2) / 2) * (index ? 0.8F : 0.66F);
}

/* Pixels from the shore, positive in the water; only exact within one pixel of it. */
static float shore_distance(const tile *t, size_t k)
{
    const float depth = t->depth[k];
    const float around[4] = {t->depth[k - 1], t->depth[k + 1], t->depth[k - SIDE],
                             t->depth[k + SIDE]};
    float change[2] = {0, 0};
    for (int side = 0; side < 4; side++) {
        const float step = fabsf(around[side] - depth);
        if ((around[side] > 0) != (depth > 0) && step > change[side / 2])
            change[side / 2] = step;
    }
    const float steepest = sqrtf(change[0] * change[0] + change[1] * change[1]);
    return steepest > 0 ? depth / steepest : depth > 0 ? 1.0F : -1.0F;
}

static wold_ink paint_pixel(const palette *p, const tile *t, size_t k)
{
    wold_ink ink = WOLD_PAPER_COLOUR;
    if (p->parts & WOLD_MAP_TINT)
        ink = wold_chart_tint((t->y[k] - p->lowest) * p->per_metre);
    ink = wold_ink_mix(ink, WOLD_FOREST_INK, 0.55F * unit_clamp(1.5F * t->closure[k]));
    if (p->parts & WOLD_MAP_HILLSHADE)
        ink = shade(p, t, k, ink);
    if (p->parts & WOLD_MAP_CONTOURS)
        ink = wold_ink_mix(ink, WOLD_CONTOUR_INK, contour_cover(p, t, k));
    const float from_shore = p->parts & WOLD_MAP_WATER ? shore_distance(t, k) : -1;
    if (from_shore <= -1)
        return ink;
    const float depth = t->depth[k] > 0 ? t->depth[k] : 0;
    ink = wold_ink_mix(ink, wold_ink_mix(WOLD_WATER_INK, deep_water, depth / (depth + 20)),
                       unit_clamp(from_shore + 0.5F));
    return wold_ink_mix(ink, WOLD_SHORE_INK, 0.9F * unit_clamp(1 - fabsf(from_shore)));
}

static void paint_tile(const wold_chart *chart, const tile *t, size_t left, size_t top)
{
    const double steepening = wold_clamp(SHADED_SLOPE / chart->mean_slope, 1.1, 4);
    const palette p = {chart->parts,
                       (float)chart->lowest,
                       (float)(1 / (chart->highest - chart->lowest)),
                       (float)(steepening / chart->pixel),
                       (float)chart->pixel,
                       (float)chart->pen,
                       (float)chart->interval};
    const wold_paper *paper = &chart->paper;
    const double half = chart->world->info.extent / 2;
    for (size_t j = 0; j < INNER && top + j < paper->rows; j++) {
        uint8_t *rgb = paper->rgb + 3 * ((top + j) * paper->columns + left);
        for (size_t i = 0; i < INNER && left + i < paper->columns; i++) {
            const size_t k = (j + 1) * SIDE + i + 1;
            const bool inside = fabs(t->block.x[k]) <= half && fabs(t->block.z[k]) <= half;
            wold_ink_store(inside ? paint_pixel(&p, t, k) : off_the_world, rgb + 3 * i);
        }
    }
}

static wold_status paint_row_of_tiles(void *work, size_t index, wold_error *err)
{
    const wold_chart *chart = work;
    tile *t = WOLD_NEW(chart->ctx, tile, 1);
    if (!t)
        return wold_no_memory(err);
    const double half = chart->world->info.extent / 2;
    for (size_t left = 0; left < chart->paper.columns; left += INNER) {
        const wold_grid grid = {chart->west + chart->pixel / 2,
                                chart->north + chart->pixel / 2,
                                chart->pixel,
                                (int64_t)left - 1,
                                (int64_t)index * INNER - 1,
                                SIDE,
                                SIDE};
        wold_block_load(&t->block, &grid, 0);
        if (wold_rect_overlaps(wold_grid_rect(&grid), (wold_rect){-half, -half, half, half}))
            sample_tile(chart, t);
        paint_tile(chart, t, left, index * INNER);
    }
    wold_free(chart->ctx, t);
    return WOLD_OK;
}

wold_status wold_chart_paint_ground(const wold_chart *chart, wold_error *err)
{
    return wold_parallel_for(chart->ctx, (chart->paper.rows + INNER - 1) / INNER,
                             paint_row_of_tiles, (void *)chart, err);
}
