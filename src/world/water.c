/* The project's `springs` and `rivers`. */
#include "world/water.h"

#include "core/error.h"
#include "core/maths.h"
#include "water/water.h"
#include "world/world.h"

typedef struct spring_keys {
    double at[2], discharge;
} spring_keys;

static const wold_field spring_fields[] = {
    {"at", WOLD_FIELD_PAIR, offsetof(spring_keys, at), -WOLD_MAX_COORDINATE, WOLD_MAX_COORDINATE},
    {"discharge", WOLD_FIELD_NUMBER, offsetof(spring_keys, discharge), 1e-4, 1000,
     "it is in cubic metres a second, and 0.01 makes a stream"},
};

static const wold_field river_fields[] = {
    {"catchmentKm2", WOLD_FIELD_NUMBER, offsetof(wold_water_desc, catchment_km2), 0.001, 1e5,
     "it is in square kilometres, and 0.25 gives many streams; for none, leave out \"rivers\""},
    {"runoffMm", WOLD_FIELD_NUMBER, offsetof(wold_water_desc, runoff_mm), 1, 20000,
     "it is in millimetres a year"},
    {"meander", WOLD_FIELD_NUMBER, offsetof(wold_water_desc, meander), 0, 2},
    {"lakeDepth", WOLD_FIELD_NUMBER, offsetof(wold_water_desc, lake_depth), 0, 1e4},
    {"lakeKm2", WOLD_FIELD_NUMBER, offsetof(wold_water_desc, lake_km2), 0, 1e5},
};

static wold_status read_spring(const json_t *object, wold_spring *spring, wold_error *err)
{
    spring_keys keys = {{NAN, NAN}, 0.01};
    WOLD_TRY(wold_fields_read(object, spring_fields, WOLD_COUNT(spring_fields), &keys, err));
    if (isnan(keys.at[0]))
        return wold_fail(err, WOLD_INVALID, "a spring needs a place, such as \"at\": [-800, 700]");
    *spring = (wold_spring){keys.at[0], keys.at[1], keys.discharge};
    return WOLD_OK;
}

static wold_status read_springs(wold_world *world, const json_t *list, wold_water_desc *desc,
                                wold_error *err)
{
    if (!list || json_is_null(list))
        return WOLD_OK;
    if (!json_is_array(list))
        return wold_fail(err, WOLD_INVALID, "must be a list, such as [{\"at\": [-800, 700]}]");
    desc->spring_count = json_array_size(list);
    if (desc->spring_count > WOLD_MAX_SPRINGS)
        return wold_fail(err, WOLD_TOO_LARGE, "%zu springs are past the limit of %d",
                         desc->spring_count, WOLD_MAX_SPRINGS);
    wold_spring *springs = WOLD_ARENA_NEW(&world->arena, wold_spring, desc->spring_count);
    if (!springs)
        return wold_no_memory(err);
    desc->springs = springs;
    for (size_t i = 0; i < desc->spring_count; i++)
        WOLD_TRY(wold_error_within(read_spring(json_array_get(list, i), &springs[i], err), err,
                                   "[%zu]", i));
    return WOLD_OK;
}

wold_status wold_world_solve_water(wold_world *world, const json_t *springs, const json_t *rivers,
                                   wold_error *err)
{
    wold_water_desc desc;
    wold_water_desc_init(&desc, sizeof desc);
    desc.height = world->source;
    desc.extent = world->info.extent;
    desc.water_level = world->info.water_level;
    WOLD_TRY(wold_error_within(read_springs(world, springs, &desc, err), err, "springs"));
    if (rivers && !json_is_null(rivers)) {
        desc.catchment_km2 = 0.25;
        WOLD_TRY(wold_error_within(
            wold_fields_read(rivers, river_fields, WOLD_COUNT(river_fields), &desc, err), err,
            "rivers"));
    }
    const wold_status status = wold_water_create(world->ctx, &desc, &world->water, err);
    if (status == WOLD_TOO_LARGE)
        return wold_error_within(status, err, desc.catchment_km2 > 0 ? "rivers" : "springs");
    WOLD_TRY(status);
    world->info.land = wold_water_describe(world->water)->land;
    return WOLD_OK;
}

void wold_world_free_water(wold_world *world)
{
    wold_water_destroy(world->water);
}

const wold_water *wold_world_water(const wold_world *world)
{
    return world->water;
}

void wold_world_sample_water(const wold_world *world, const wold_samples *at, double *y)
{
    wold_water_sample(world->water, at, y);
}

uint64_t wold_world_water_fingerprint(const wold_world *world, wold_rect area, double spacing)
{
    return wold_water_fingerprint(world->water, area, spacing);
}
