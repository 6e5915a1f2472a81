/* The roads that a tileset lists, which say where to look for the triangles. */
#include <stdio.h>
#include <string.h>

#include "check/baked.h"
#include "core/error.h"

#define MAX_STEP 100.0
#define MAX_WIDTH 200.0

static double number_or(const json_t *value, double min, double max, double fallback)
{
    const double number = json_number_value(value);
    return json_is_number(value) && number >= min && number <= max ? number : fallback;
}

/* A list of another length than the centreline's is ignored, as the game ignores it. */
static const json_t *per_point(const json_t *spec, const char *key, size_t count)
{
    const json_t *list = json_object_get(spec, key);
    return json_array_size(list) == count ? list : NULL;
}

static wold_status read_point(const json_t *entry, const wold_baked_point *before,
                              wold_baked_point *point, wold_error *err)
{
    for (size_t axis = 0; axis < 3; axis++)
        WOLD_TRY(wold_json_number(json_array_get(entry, axis), -WOLD_MAX_COORDINATE,
                                  WOLD_MAX_COORDINATE, NULL, &point->at[axis], err));
    if (!before)
        return WOLD_OK;
    const double run = wold_hypot(point->at[0] - before->at[0], point->at[2] - before->at[2]);
    if (run < 0.01 || run > MAX_STEP)
        return wold_fail(err, WOLD_INVALID, "points must be from 1 cm to %d m apart",
                         (int)MAX_STEP);
    point->along = before->along + run;
    point->station = before->station + wold_hypot(run, point->at[1] - before->at[1]);
    return WOLD_OK;
}

static void direction(const wold_baked_point *from, double heading[2])
{
    heading[0] = (from[1].at[0] - from->at[0]) / (from[1].along - from->along);
    heading[1] = (from[1].at[2] - from->at[2]) / (from[1].along - from->along);
}

static void find_bends(wold_baked_road *road)
{
    const size_t last = road->count - 1;
    for (size_t i = 0; i <= last; i++) {
        const wold_baked_point *before = &road->points[i ? i - 1 : road->closed ? last - 1 : 0];
        const wold_baked_point *after = &road->points[i < last ? i : road->closed ? 0 : last - 1];
        double in[2], out[2];
        direction(before, in);
        direction(after, out);
        wold_baked_point *point = &road->points[i];
        const double length = wold_max(wold_hypot(in[0] + out[0], in[1] + out[1]), 1e-9);
        point->right[0] = -(in[1] + out[1]) / length;
        point->right[1] = (in[0] + out[0]) / length;
        point->curvature =
            wold_atan2(in[0] * out[1] - in[1] * out[0], in[0] * out[0] + in[1] * out[1]) * 2 /
            (before[1].along - before->along + after[1].along - after->along);
    }
}

static wold_status read_spans(wold_arena *arena, const json_t *list, wold_baked_road *road,
                              wold_error *err)
{
    wold_baked_span *spans = WOLD_ARENA_NEW(arena, wold_baked_span, json_array_size(list));
    for (size_t i = 0; spans && i < json_array_size(list); i++) {
        const json_t *spec = json_array_get(list, i);
        const char *kind = json_string_value(json_object_get(spec, "kind"));
        spans[i] = (wold_baked_span){wold_arena_text(arena, kind ? kind : ""),
                                     number_or(json_object_get(spec, "from"), 0, 1e9, 0),
                                     number_or(json_object_get(spec, "to"), 0, 1e9, 0)};
    }
    road->spans = spans;
    road->span_count = json_array_size(list);
    return arena->failed ? wold_no_memory(err) : WOLD_OK;
}

static wold_status read_line(wold_arena *arena, const json_t *spec, wold_baked_road *road,
                             wold_error *err)
{
    const json_t *line = json_object_get(spec, "centreline");
    const size_t count = road->count = json_array_size(line);
    if (count < 2)
        return wold_fail(err, WOLD_INVALID, "a road needs a centreline of two points or more");
    road->points = WOLD_ARENA_NEW(arena, wold_baked_point, count);
    if (!road->points)
        return wold_no_memory(err);
    const double width = number_or(json_object_get(spec, "carriagewayWidth"), 0, MAX_WIDTH, 7);
    const json_t *widening = per_point(spec, "widening", count),
                 *bank = per_point(spec, "bank", count), *speed = per_point(spec, "speed", count),
                 *land = per_point(spec, "land", count);
    for (size_t i = 0; i < count; i++) {
        wold_baked_point *point = &road->points[i];
        WOLD_TRY(
            wold_error_within(read_point(json_array_get(line, i), i ? point - 1 : NULL, point, err),
                              err, "centreline[%zu]", i));
        point->half_width =
            (width + number_or(json_array_get(widening, i), -width, MAX_WIDTH, 0)) / 2;
        point->bank = number_or(json_array_get(bank, i), -10, 10, 0);
        point->speed = number_or(json_array_get(speed, i), 0, 1000, NAN);
        point->land = number_or(json_array_get(land, i), -1e7, 1e7, NAN);
        point->crown = point->ground = NAN;
    }
    return WOLD_OK;
}

static wold_status read_road(wold_arena *arena, const json_t *spec, wold_baked_road *road,
                             wold_error *err)
{
    const char *name = json_string_value(json_object_get(spec, "name"));
    road->name = wold_arena_text(arena, name && *name ? name : "road");
    WOLD_TRY(read_line(arena, spec, road, err));
    const double *first = road->points[0].at, *last = road->points[road->count - 1].at;
    road->closed = json_is_true(json_object_get(spec, "closed")) && road->count > 3 &&
                   wold_hypot(first[0] - last[0], first[2] - last[2]) < 0.01;
    road->total_width = number_or(json_object_get(spec, "totalWidth"), 0, MAX_WIDTH, 12);
    road->max_grade = number_or(json_object_get(spec, "maximumGrade"), 0, 10, NAN);
    road->design_speed = number_or(json_object_get(spec, "designSpeed"), 0, 1000, NAN);
    road->cut_volume = number_or(json_object_get(spec, "cutVolume"), 0, 1e15, NAN);
    road->fill_volume = number_or(json_object_get(spec, "fillVolume"), 0, 1e15, NAN);
    find_bends(road);
    return read_spans(arena, json_object_get(spec, "structures"), road, err);
}

static wold_status index_steps(wold_baked *world, wold_error *err)
{
    world->steps = WOLD_ARENA_NEW(&world->arena, wold_baked_step, world->step_count);
    wold_rect *rects = WOLD_ARENA_NEW(&world->arena, wold_rect, world->step_count);
    if (world->arena.failed)
        return wold_no_memory(err);
    size_t next = 0;
    for (const wold_baked_road *road = world->roads; road < world->roads + world->road_count;
         road++)
        for (const wold_baked_point *p = road->points; p + 1 < road->points + road->count; p++) {
            const wold_rect line =
                wold_rect_with(wold_rect_about(p->at[0], p->at[2], 0), p[1].at[0], p[1].at[2]);
            rects[next] = wold_rect_grown(line, wold_max(p->half_width, p[1].half_width) +
                                                    WOLD_BAKED_ROADSIDE);
            world->steps[next++] = (wold_baked_step){road, p};
        }
    return wold_rect_index_build(&world->arena, rects, next, &world->step_index, err);
}

wold_status wold_baked_read_roads(wold_baked *world, const json_t *roads, wold_error *err)
{
    if (!json_array_size(roads))
        return WOLD_OK;
    world->roads = WOLD_ARENA_NEW(&world->arena, wold_baked_road, json_array_size(roads));
    if (!world->roads)
        return wold_no_memory(err);
    for (size_t i = 0; i < json_array_size(roads); i++) {
        WOLD_TRY(wold_error_within(
            read_road(&world->arena, json_array_get(roads, i), &world->roads[i], err), err, "[%zu]",
            i));
        world->road_count++;
        world->step_count += world->roads[i].count - 1;
    }
    return index_steps(world, err);
}

wold_baked_step wold_baked_nearest_road(const wold_baked *world, const double at[3], double reach)
{
    wold_baked_step nearest = {0};
    double least = INFINITY;
    size_t cursor = 0, found;
    while (wold_rect_index_next(&world->step_index, wold_rect_about(at[0], at[2], reach), &cursor,
                                &found)) {
        const double *p = world->steps[found].from->at;
        const double distance = wold_hypot(wold_hypot(p[0] - at[0], p[2] - at[2]), p[1] - at[1]);
        if (distance < least) {
            least = distance;
            nearest = world->steps[found];
        }
    }
    return nearest;
}

bool wold_baked_on(const wold_baked_road *road, const char *kind, double station, double margin)
{
    const double lap = road->closed ? road->points[road->count - 1].station : INFINITY;
    for (const wold_baked_span *span = road->spans; span < road->spans + road->span_count; span++) {
        const double from = span->from - margin, to = span->to + margin;
        if (((station >= from && station <= to) || station - lap >= from || station + lap <= to) &&
            (!kind || !strcmp(kind, span->kind)))
            return true;
    }
    return false;
}
