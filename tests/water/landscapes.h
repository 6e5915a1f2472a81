/* Ground for the tests of water. */
#ifndef WOLD_TESTS_WATER_LANDSCAPES_H
#define WOLD_TESTS_WATER_LANDSCAPES_H

#include <stdio.h>
#include <stdlib.h>

#include <wold/water.h>

#include "core/maths.h"
#include "support/support.h"

/* WOLD_SEEDS asks for a longer run. */
static inline int seed_count(int usual)
{
    const char *given = getenv("WOLD_SEEDS");
    return given ? (int)strtol(given, NULL, 10) : usual;
}

typedef struct landscape {
    wold_height *source;
    wold_water_desc desc;
    wold_water *water;
    const wold_water_info *info;
} landscape;

/* Solves l->desc on l->source. */
static inline void solve(fixture *f, wold_context *ctx, landscape *l)
{
    l->desc.height = l->source;
    assert_ok(f, wold_water_create(ctx, &l->desc, &l->water, &f->err));
    l->info = wold_water_describe(l->water);
}

static inline landscape unsolved(double extent)
{
    landscape l = {0};
    wold_water_desc_init(&l.desc, sizeof l.desc);
    l.desc.extent = extent;
    return l;
}

/* Each seed gives other ground, with many rivers, and often lakes and a sea. */
static inline landscape seeded(fixture *f, wold_context *ctx, int seed)
{
    static const char *const presets[] = {"shipped", "mountains", "lakes", "hills", "canyon"};
    landscape l = unsolved(1200 + 100 * (seed % 4));
    l.desc.catchment_km2 = 0.03;
    l.desc.water_level = seed % 3 ? 0 : -500;
    l.desc.lake_depth = 2 + seed % 4;
    l.desc.lake_km2 = 0.002;
    char json[128];
    snprintf(json, sizeof json,
             "{\"base\": {\"kind\": \"preset\", \"name\": \"%s\", \"seed\": %d}}",
             presets[seed % 5], seed);
    wold_height_desc desc;
    wold_height_desc_init(&desc, sizeof desc);
    desc.json = json;
    assert_ok(f, wold_height_create(ctx, &desc, &l.source, &f->err));
    solve(f, ctx, &l);
    return l;
}

static inline void landscape_free(landscape *l)
{
    wold_water_destroy(l->water);
    wold_height_destroy(l->source);
}

static inline double ground_at(const wold_height *height, double x, double z, double spacing)
{
    double y;
    wold_height_sample(height, &(wold_samples){1, &x, &z, spacing}, &y);
    return y;
}

static inline double water_at(const landscape *l, double x, double z, double spacing)
{
    double y;
    wold_water_sample(l->water, &(wold_samples){1, &x, &z, spacing}, &y);
    return y;
}

#endif
