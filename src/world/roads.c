/* A project's roads, solved in their order. */
#include <wold/route_place.h>

#include "core/context.h"
#include "core/error.h"
#include "core/files.h"
#include "core/maths.h"
#include "world/road_keys.h"
#include "world/world.h"

enum {
    MAX_ROADS = 10000
};

#define NOTABLE_TRIM 15.0 /* metres; less is jitter */
#define NOTABLE_DROP 5.0  /* metres between a road's end and the land */

static void sample_water(const void *world, const wold_samples *at, double *y)
{
    wold_world_sample_water(world, at, y);
}

/* Files that give widths say how wide the road is, unless the project does. */
static void take_widths(const wold_route *route, wold_road_keys *road)
{
    if (!route->width || road->has_section)
        return;
    double narrowest = INFINITY;
    for (size_t i = 0; i < route->count; i++)
        narrowest = wold_min(narrowest, route->width[i]);
    road->desc.point_width = route->width;
    road->section.lane_width = wold_clamp(narrowest / road->section.lanes, 1, 10);
}

static wold_status take_route(wold_world *world, const wold_route *route, wold_arena *arena,
                              wold_road_keys *road, wold_error *err)
{
    double *points = WOLD_ARENA_NEW(arena, double, 2 * route->count);
    const char *credit = wold_arena_text(&world->arena, route->credit);
    if (!points || world->arena.failed)
        return wold_no_memory(err);
    const wold_height_info *land = wold_height_describe(world->info.land);
    wold_route_place(route, land->real ? &land->origin : NULL, points);
    world->credits[world->info.road_count] = credit;
    road->desc.points = points;
    road->desc.point_count = route->count;
    if (!road->desc.name && route->name[0])
        road->desc.name = route->name;
    take_widths(route, road);
    return WOLD_OK;
}

/* The side of the square about the origin that holds these places. */
static double extent_of(const double *x, const double *z, size_t count)
{
    double furthest = 0;
    for (size_t i = 0; i < count; i++)
        furthest = wold_max(furthest, wold_max(fabs(x[i]), fabs(z[i])));
    return 2 * furthest;
}

static wold_status refuse_outside(const wold_world *world, double needed, wold_error *err)
{
    return wold_fail(err, WOLD_INVALID,
                     "the road leaves the world, which is %.0f m wide; give an extent of %.0f m or "
                     "more, or move the %s",
                     world->info.extent, ceil(needed + 20),
                     wold_height_describe(world->info.land)->real ? "centre to the road" : "road");
}

/* A track that lies mostly outside is refused before any work is spent on it. */
static wold_status check_track(const wold_world *world, const wold_road_desc *desc, wold_error *err)
{
    size_t outside = 0;
    double needed = 0;
    for (size_t i = 0; i < desc->point_count; i++) {
        const double side = extent_of(&desc->points[2 * i], &desc->points[2 * i + 1], 1);
        outside += side > world->info.extent + 0.01;
        needed = wold_max(needed, side);
    }
    return 2 * outside > desc->point_count ? refuse_outside(world, needed, err) : WOLD_OK;
}

/* What carries an earlier road that passes a place, or -1 if none does. */
static int earlier_structure_at(const wold_world *world, double x, double z)
{
    for (size_t k = 0; k + 1 < world->info.road_count; k++) {
        const wold_road_line *line = wold_road_describe(world->roads[k]);
        const double reach = line->section.lane_width + line->step;
        for (size_t i = 0; i + 1 < line->count; i++)
            if (fabs(line->x[i] - x) < reach && fabs(line->z[i] - z) < reach)
                return line->structure[i];
    }
    return -1;
}

/* The profile leaves an end in mid-air or inside a hill when its grade cannot reach the land, and
 * takes it to another road wherever that lies. */
static void warn_of_end(const wold_world *world, const wold_road_desc *desc,
                        const wold_road_line *line, size_t i)
{
    const char *const ends = i ? "ends" : "starts";
    const double x = round(line->x[i]) + 0.0, z = round(line->z[i]) + 0.0; /* never -0 */
    const double height = line->y[i] - wold_max(line->land[i], line->water[i]);
    const bool wet = line->water[i] > line->land[i];
    if (fabs(height) < NOTABLE_DROP * (wet ? 2 : 1))
        return;
    const int joins = earlier_structure_at(world, line->x[i], line->z[i]);
    if (joins == WOLD_TUNNEL)
        wold_warn(world->ctx,
                  "road \"%s\" %s in another road's tunnel, at x %.0f, z %.0f, where the linings "
                  "block the way; move the junction into the open",
                  line->name, ends, x, z);
    else if (joins < 0 && !desc->override_count)
        wold_warn(world->ctx,
                  "road \"%s\" %s %.0f m %s the land, at x %.0f, z %.0f; to reach it, raise the "
                  "grade limit of %.3g, or make the road longer",
                  line->name, ends, fabs(height), height > 0 ? "above" : "below", x, z,
                  line->max_grade);
}

static wold_status create_road(wold_world *world, wold_road_desc *desc, wold_error *err)
{
    if (desc->kind == WOLD_LINE_TRACED)
        WOLD_TRY(check_track(world, desc, err));
    desc->extent = world->info.extent;
    desc->water_level = world->info.water_level;
    desc->water = sample_water;
    desc->water_user = world;
    desc->earlier = world->info.roads;
    desc->earlier_count = world->info.road_count;
    if (!desc->name && desc->kind == WOLD_LINE_GENERATED)
        desc->name = "circuit";
    wold_road **road = &world->roads[world->info.road_count];
    WOLD_TRY(wold_road_create(world->ctx, world->info.land, desc, road, err));
    world->info.road_count++;

    /* A drawn corner or a stray fix may lie outside, so it is the solved line that must fit. */
    const wold_road_line *line = wold_road_describe(*road);
    const double needed = extent_of(line->x, line->z, line->count);
    if (needed > world->info.extent + 0.01)
        return refuse_outside(world, needed, err);
    const double trimmed = wold_road_summarise(*road)->trimmed;
    if (trimmed >= NOTABLE_TRIM)
        wold_warn(world->ctx,
                  "road \"%s\": %.0f m of the track retrace the rest, or lead to such a stretch, "
                  "and were left out",
                  line->name, trimmed);
    if (!line->closed) {
        warn_of_end(world, desc, line, 0);
        warn_of_end(world, desc, line, line->count - 1);
    }
    return WOLD_OK;
}

static wold_status add_road_from_file(wold_world *world, wold_arena *arena, wold_road_keys *road,
                                      wold_error *err)
{
    wold_path path;
    wold_route *route;
    WOLD_TRY(wold_path_resolve(&path, world->folder, road->file, err));
    WOLD_TRY(wold_route_load(world->ctx, path.text, road->line, &route, err));
    wold_status status = take_route(world, route, arena, road, err);
    if (status == WOLD_OK)
        status = create_road(world, &road->desc, err);
    wold_route_destroy(route);
    return status == WOLD_OK || (err && err->key[0])
               ? status
               : wold_error_in_file(status, err, path.text, 0);
}

static wold_status add_road(wold_world *world, const json_t *entry, bool check_only,
                            wold_error *err)
{
    wold_arena arena = {world->ctx};
    wold_road_keys road;
    wold_status status = wold_road_keys_read(entry, world->info.seed, &arena, &road, err);
    if (status == WOLD_OK && !check_only)
        status = road.file ? add_road_from_file(world, &arena, &road, err)
                           : create_road(world, &road.desc, err);
    wold_arena_free(&arena);
    return status;
}

wold_status wold_world_solve_roads(wold_world *world, const json_t *roads, bool check_only,
                                   wold_error *err)
{
    const size_t count = json_array_size(roads);
    if (roads && !json_is_array(roads))
        return wold_error_within(wold_fail(err, WOLD_INVALID, "must be a list of roads"), err,
                                 "roads");
    if (count > MAX_ROADS)
        return wold_error_within(
            wold_fail(err, WOLD_TOO_LARGE, "has %zu roads, and the limit is %d", count, MAX_ROADS),
            err, "roads");
    world->roads = WOLD_ARENA_NEW(&world->arena, wold_road *, count);
    world->credits = WOLD_ARENA_NEW(&world->arena, const char *, count);
    if (world->arena.failed)
        return wold_no_memory(err);
    world->info.roads = (const wold_road *const *)world->roads;
    for (size_t i = 0; i < count; i++)
        WOLD_TRY(wold_error_within(add_road(world, json_array_get(roads, i), check_only, err), err,
                                   "roads[%zu]", i));
    return WOLD_OK;
}
