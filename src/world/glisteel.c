/* Projects of the glisteel editor, versions 1 and 2. */
#include "world/project.h"

#include <math.h>

#include "core/context.h"
#include "core/error.h"

typedef struct file_keys {
    const char *generator, *name;
    int64_t version;
    const json_t *landscape, *routes;
} file_keys;

typedef struct landscape_keys {
    double extent, tree_density;
    int64_t seed, resolution;
    const json_t *source, *springs;
} landscape_keys;

typedef struct route_keys {
    const char *name;
    bool closed, reversed;
    int64_t start;
    const json_t *points;
} route_keys;

static const wold_field file_fields[] = {
    {"generator", WOLD_FIELD_TEXT, offsetof(file_keys, generator)},
    {"version", WOLD_FIELD_INTEGER, offsetof(file_keys, version), 1, 2},
    {"name", WOLD_FIELD_TEXT, offsetof(file_keys, name)},
    {"landscape", WOLD_FIELD_OBJECT, offsetof(file_keys, landscape)},
    {"routes", WOLD_FIELD_LIST, offsetof(file_keys, routes), 0, 10000},
};

static const wold_field landscape_fields[] = {
    {"extent", WOLD_FIELD_NUMBER, offsetof(landscape_keys, extent), -INFINITY, INFINITY},
    {"seed", WOLD_FIELD_INTEGER, offsetof(landscape_keys, seed), -0x1p53, 0x1p53},
    {"resolution", WOLD_FIELD_INTEGER, offsetof(landscape_keys, resolution), 2, 4097},
    {"treeDensity", WOLD_FIELD_NUMBER, offsetof(landscape_keys, tree_density), 0, 1},
    {"source", WOLD_FIELD_OBJECT, offsetof(landscape_keys, source)},
    {"springs", WOLD_FIELD_ANY, offsetof(landscape_keys, springs)},
};

static const wold_field route_fields[] = {
    {"name", WOLD_FIELD_TEXT, offsetof(route_keys, name)},
    {"closed", WOLD_FIELD_BOOL, offsetof(route_keys, closed)},
    {"reversed", WOLD_FIELD_BOOL, offsetof(route_keys, reversed)},
    {"start", WOLD_FIELD_INTEGER, offsetof(route_keys, start), -0x1p53, 0x1p53},
    {"points", WOLD_FIELD_LIST, offsetof(route_keys, points), 0, 1e6},
};

static wold_status add_road(const route_keys *route, json_t *roads, wold_error *err)
{
    const size_t count = json_array_size(route->points);
    json_t *points = json_array();
    int failed = !points;
    /* Reversing keeps the first point first. */
    for (size_t i = 0; i < count && !failed; i++)
        failed = json_array_append(
            points, json_array_get(route->points, route->reversed ? (count - i) % count : i));
    json_t *road = json_pack("{s:s,s:o,s:b}", "name", route->name, "points", points, "closed",
                             route->closed && count > 2);
    if (road && route->start > 0 && (size_t)route->start < count)
        failed |=
            json_object_set(road, "startAt", json_array_get(route->points, (size_t)route->start));
    failed |= json_array_append_new(roads, road);
    return failed ? wold_no_memory(err) : WOLD_OK;
}

static wold_status convert_routes(wold_context *ctx, const json_t *routes, json_t *roads,
                                  wold_error *err)
{
    for (size_t i = 0; i < json_array_size(routes); i++) {
        route_keys route = {.name = "road", .closed = true};
        WOLD_TRY(wold_error_within(wold_fields_read(json_array_get(routes, i), route_fields,
                                                    WOLD_COUNT(route_fields), &route, err),
                                   err, "routes[%zu]", i));
        if (json_array_size(route.points) >= 2)
            WOLD_TRY(add_road(&route, roads, err));
        else if (json_array_size(route.points))
            wold_warn(ctx, "the route \"%s\" has only one point, so it makes no road", route.name);
    }
    return WOLD_OK;
}

wold_status wold_glisteel_convert(wold_context *ctx, const json_t *file, json_t **out,
                                  wold_error *err)
{
    const double version = json_number_value(json_object_get(file, "version"));
    if (version > 2)
        return wold_error_within(
            wold_fail(err, WOLD_TOO_NEW,
                      "version %g is newer than the .glisteel projects that Wold reads (2)",
                      version),
            err, "version");
    file_keys top = {.name = "Untitled"};
    WOLD_TRY(wold_fields_read(file, file_fields, WOLD_COUNT(file_fields), &top, err));
    landscape_keys land = {.extent = 2048, .seed = 11, .tree_density = 0.004};
    WOLD_TRY(wold_error_within(
        wold_fields_read(top.landscape, landscape_fields, WOLD_COUNT(landscape_fields), &land, err),
        err, "landscape"));

    /* One candidate in each square of the spacing gives the density. */
    json_t *forest =
        land.tree_density > 0
            ? json_pack("{s:f}", "spacing", fmin(round(100 / sqrt(land.tree_density)) / 100, 1000))
            : json_false();
    *out = json_pack("{s:i,s:s,s:f,s:I,s:O*,s:O*,s:o,s:[]}", "wold", WOLD_PROJECT_VERSION, "name",
                     top.name, "extent", land.extent, "seed", (json_int_t)land.seed, "source",
                     land.source, "springs", land.springs, "forest", forest, "roads");
    if (!*out)
        return wold_no_memory(err);
    return convert_routes(ctx, top.routes, json_object_get(*out, "roads"), err);
}
