#include "road/routes/lines.h"

#include <string.h>

#include "core/error.h"
#include "format/text.h"

/* About 50 m: a logger's pause, or a line that was drawn in two goes. */
#define JOIN_DEGREES 0.0005

wold_status wold_traces_begin(wold_traces *traces, wold_error *err)
{
    if (traces->lines.count >= WOLD_ROUTE_MAX_POINTS)
        return wold_fail(err, WOLD_TOO_LARGE, "a route file may hold %d lines at most",
                         WOLD_ROUTE_MAX_POINTS);
    WOLD_PUSH(traces->ctx, &traces->lines, (wold_trace){NULL, traces->points.count, 0});
    return traces->lines.failed ? wold_no_memory(err) : WOLD_OK;
}

static wold_status check_room(const wold_traces *traces, wold_error *err)
{
    if (traces->points.count + traces->loose.count < WOLD_ROUTE_MAX_POINTS)
        return WOLD_OK;
    return wold_fail(err, WOLD_TOO_LARGE,
                     "a route file may hold %d points at most; simplify it, or split it",
                     WOLD_ROUTE_MAX_POINTS);
}

wold_status wold_traces_add(wold_traces *traces, wold_trace_point point, wold_error *err)
{
    WOLD_TRY(check_room(traces, err));
    if (!traces->lines.count)
        WOLD_TRY(wold_traces_begin(traces, err));
    WOLD_PUSH(traces->ctx, &traces->points, point);
    if (traces->points.failed)
        return wold_no_memory(err);
    traces->lines.items[traces->lines.count - 1].count++;
    return WOLD_OK;
}

wold_status wold_traces_add_loose(wold_traces *traces, wold_trace_point point, wold_error *err)
{
    WOLD_TRY(check_room(traces, err));
    WOLD_PUSH(traces->ctx, &traces->loose, point);
    return traces->loose.failed ? wold_no_memory(err) : WOLD_OK;
}

wold_status wold_traces_settle(wold_traces *traces, wold_error *err)
{
    size_t kept = 0;
    for (size_t i = 0; i < traces->lines.count; i++)
        if (traces->lines.items[i].count >= 2)
            traces->lines.items[kept++] = traces->lines.items[i];
    traces->lines.count = kept;
    const size_t loose = traces->loose.count;
    traces->loose.count = 0;
    if (kept || loose < 2)
        return WOLD_OK;
    WOLD_TRY(wold_traces_begin(traces, err));
    for (size_t i = 0; i < loose; i++)
        WOLD_TRY(wold_traces_add(traces, traces->loose.items[i], err));
    return WOLD_OK;
}

void wold_traces_name(wold_traces *traces, size_t first, const char *name)
{
    char clean[128];
    size_t size = 0;
    while (name && *name && size + 5 < sizeof clean) {
        const size_t length = wold_utf8_length((const uint8_t *)name, strnlen(name, 4));
        if (length && (unsigned char)*name > ' ') {
            memcpy(clean + size, name, length);
            size += length;
        } else if (size && clean[size - 1] != ' ') {
            clean[size++] = ' ';
        }
        name += length ? length : 1;
    }
    size -= size && clean[size - 1] == ' ';
    clean[size] = '\0';
    if (!size || first >= traces->lines.count)
        return;
    const char *copy = wold_arena_text(&traces->arena, clean);
    for (size_t i = first; i < traces->lines.count; i++)
        traces->lines.items[i].name = copy;
}

static bool continues(const wold_traces *traces, const wold_trace *before, const wold_trace *line)
{
    if (!before->count || !line->count)
        return true;
    const wold_trace_point *start = &traces->points.items[line->first], *end = start - 1;
    return wold_hypot(start->east - end->east, start->north - end->north) <= JOIN_DEGREES;
}

void wold_traces_join(wold_traces *traces, size_t first)
{
    if (first >= traces->lines.count)
        return;
    wold_trace *lines = traces->lines.items;
    size_t last = first;
    for (size_t i = first + 1; i < traces->lines.count; i++) {
        if (continues(traces, &lines[last], &lines[i]))
            lines[last].count += lines[i].count;
        else
            lines[++last] = lines[i];
    }
    traces->lines.count = last + 1;
}

wold_rect wold_traces_bounds(const wold_traces *traces)
{
    wold_rect bounds = wold_rect_empty();
    for (size_t i = 0; i < traces->points.count; i++)
        bounds =
            wold_rect_with(bounds, traces->points.items[i].east, traces->points.items[i].north);
    return bounds;
}

void wold_traces_free(wold_traces *traces)
{
    WOLD_VEC_FREE(traces->ctx, &traces->points);
    WOLD_VEC_FREE(traces->ctx, &traces->lines);
    WOLD_VEC_FREE(traces->ctx, &traces->loose);
    wold_arena_free(&traces->arena);
}

wold_status wold_trace_check_degrees(wold_trace_point point, wold_error *err)
{
    /* Some programs count longitude from 0 to 360. */
    if (fabs(point.north) <= 90 && point.east >= -180 && point.east <= 360)
        return WOLD_OK;
    if (fabs(point.north) <= 180 && fabs(point.east) <= 90)
        return wold_fail(err, WOLD_INVALID,
                         "the latitude is beyond 90 degrees; are latitude and longitude swapped?");
    return wold_fail(err, WOLD_INVALID,
                     "this is no place on Earth; give latitude and longitude in decimal degrees");
}

bool wold_trace_spans_degrees(wold_rect bounds)
{
    const double widest = 5;
    return bounds.max_x - bounds.min_x < widest && bounds.max_z - bounds.min_z < widest &&
           wold_max(fabs(bounds.min_x), fabs(bounds.min_z)) <= 180;
}
