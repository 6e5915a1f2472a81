/* From a file's bytes to the one line that is wanted. */
#include <wold/route.h>

#include <stdlib.h>
#include <string.h>

#include "core/context.h"
#include "core/error.h"
#include "core/files.h"
#include "format/archive.h"
#include "format/ascii.h"
#include "format/text.h"
#include "road/routes/lines.h"

enum {
    LINES_LISTED = 6
};

typedef struct owned_route {
    wold_route route;
    wold_arena arena;
} owned_route;

/* Formats that people may take for a route file, and that no reading as text would explain. */
static wold_status refuse_binary(const uint8_t *bytes, size_t size, wold_error *err)
{
    if (size >= 12 && !memcmp(bytes + 8, ".FIT", 4))
        return wold_fail(err, WOLD_INVALID, "this is a FIT file; export the activity as GPX");
    if (size >= 4 && !memcmp(bytes, "\0\0\x27\x0A", 4))
        return wold_fail(err, WOLD_INVALID, "this is a shapefile; export the layer as GeoJSON");
    if (size >= 4 && !memcmp(bytes, "\xD0\xCF\x11\xE0", 4))
        return wold_fail(err, WOLD_INVALID, "this is a spreadsheet; save it as CSV");
    return WOLD_OK;
}

static wold_status unpack(const void *bytes, size_t size, wold_buffer *out, wold_error *err)
{
    static const char *const endings[] = {".kml", ".gpx", ".geojson", ".json", ".csv", NULL};
    if (wold_is_gzip(bytes, size))
        return wold_gzip_read(bytes, size, WOLD_ROUTE_MAX_BYTES, out, err);
    const wold_status status = wold_zip_read(bytes, size, endings, WOLD_ROUTE_MAX_BYTES, out, err);
    if (status != WOLD_INVALID || !err)
        return status;
    return wold_fail(err, status, "%s (a spreadsheet must be saved as CSV)", err->message);
}

static wold_status to_text(const void *bytes, size_t size, wold_buffer *text, wold_error *err)
{
    WOLD_TRY(refuse_binary(bytes, size, err));
    if (!wold_is_gzip(bytes, size) && !wold_is_zip(bytes, size)) {
        wold_text_decode(bytes, size, text);
        return wold_buffer_status(text, err);
    }
    wold_buffer unpacked = {text->ctx};
    const wold_status status = unpack(bytes, size, &unpacked, err);
    if (status == WOLD_OK)
        wold_text_decode(wold_buffer_text(&unpacked), unpacked.size, text);
    wold_buffer_free(&unpacked);
    return status == WOLD_OK ? wold_buffer_status(text, err) : status;
}

static wold_status read_lines(wold_traces *traces, const char *text, size_t size, wold_error *err)
{
    const char *start = text + strspn(text, " \t\r\n");
    if (start == text + size)
        return wold_fail(err, WOLD_INVALID, "the file is empty");
    /* A logger's table may open with a section such as [header]. */
    const bool list = *start == '[' && strchr("[{]", start[1 + strspn(start + 1, " \t\r\n")]);
    if (strchr("`/", *start) && strchr(start, '{'))
        return wold_fail(
            err, WOLD_INVALID,
            "JSON cannot start with a comment or a fence; remove what is before its {");
    WOLD_TRY((*start == '<'           ? wold_traces_from_xml
              : *start == '{' || list ? wold_traces_from_json
                                      : wold_traces_from_table)(traces, text, size, err));
    if (traces->arena.failed)
        return wold_no_memory(err);
    if (!traces->lines.count)
        return wold_fail(err, WOLD_INVALID,
                         "the file holds no line of two points or more; a route is a track, a "
                         "path, an outline or a list of points");
    return WOLD_OK;
}

static double length_of(const wold_traces *traces, const wold_trace *line)
{
    const wold_trace_point *p = traces->points.items + line->first;
    double length = 0;
    for (size_t i = 1; i < line->count; i++) {
        double x = p[i].east - p[i - 1].east, z = p[i].north - p[i - 1].north;
        if (traces->geographic)
            wold_geo_to_world((wold_geo){p[i - 1].north, p[i - 1].east},
                              (wold_geo){p[i].north, p[i].east}, &x, &z);
        length += wold_hypot(x, z);
    }
    return length;
}

static void describe_line(const wold_traces *traces, size_t index, wold_buffer *out)
{
    const wold_trace *line = &traces->lines.items[index];
    wold_buffer_printf(out, "%zu ", index + 1);
    if (line->name)
        wold_buffer_printf(out, "\"%s\" ", line->name);
    wold_buffer_add_text(out, "(");
    wold_buffer_add_fixed(out, length_of(traces, line) / 1000, 2);
    wold_buffer_add_text(out, " km)");
}

static void list_lines(const wold_traces *traces, wold_buffer *out)
{
    for (size_t i = 0; i < traces->lines.count && i < LINES_LISTED; i++) {
        wold_buffer_add_text(out, i ? ", " : "");
        describe_line(traces, i, out);
    }
    if (traces->lines.count > LINES_LISTED)
        wold_buffer_printf(out, " and %zu more", traces->lines.count - LINES_LISTED);
}

/* The longest line that has this name, or of all for NULL. Returns how many there were. */
static size_t find_longest(const wold_traces *traces, const char *name, size_t *index)
{
    size_t matches = 0;
    double longest = -1;
    for (size_t i = 0; i < traces->lines.count; i++) {
        const wold_trace *line = &traces->lines.items[i];
        if (name && !(line->name && wold_ascii_same(line->name, name)))
            continue;
        const double length = length_of(traces, line);
        matches++;
        if (length > longest) {
            longest = length;
            *index = i;
        }
    }
    return matches;
}

static wold_status choose_line(const wold_traces *traces, const char *choice, size_t *index,
                               wold_buffer *note, wold_error *err)
{
    if (choice && !choice[strspn(choice, "0123456789")]) {
        const unsigned long number = strtoul(choice, NULL, 10);
        *index = number - 1;
        if (number >= 1 && number <= traces->lines.count)
            return WOLD_OK;
    }
    const size_t matches = find_longest(traces, choice, index);
    if (matches == 1)
        return WOLD_OK;
    if (matches) {
        wold_buffer_add_text(note, "took the longest, line ");
        describe_line(traces, *index, note);
        wold_buffer_add_text(note, ". Choose by name or number with --route-line, or the road's "
                                   "\"line\" key: ");
    }
    list_lines(traces, note);
    WOLD_TRY(wold_buffer_status(note, err));
    if (!matches)
        return wold_fail(err, WOLD_INVALID, "there is no line \"%.60s\"; choose from %s", choice,
                         wold_buffer_text(note));
    wold_warn(traces->ctx, "%s holds %zu lines%s; %s", traces->file, matches,
              choice ? " of that name" : "", wold_buffer_text(note));
    return WOLD_OK;
}

/* A point without a width takes the one before it, and those at the start take the first. */
static const double *copy_widths(wold_arena *arena, const wold_trace_point *points, size_t count)
{
    double width = 0;
    for (size_t i = 0; i < count && width == 0; i++)
        width = points[i].width;
    double *widths = width > 0 ? WOLD_ARENA_NEW(arena, double, count) : NULL;
    for (size_t i = 0; widths && i < count; i++)
        widths[i] = width = points[i].width > 0 ? points[i].width : width;
    return widths;
}

static wold_status make_route(const wold_traces *traces, const wold_trace *line, wold_route **out,
                              wold_error *err)
{
    const wold_trace_point *points = traces->points.items + line->first;
    wold_arena arena = {traces->ctx};
    owned_route *owned = WOLD_ARENA_NEW(&arena, owned_route, 1);
    double *east = WOLD_ARENA_NEW(&arena, double, line->count);
    double *north = WOLD_ARENA_NEW(&arena, double, line->count);
    wold_route route = {.count = line->count, .geographic = traces->geographic, east, north};
    route.name = wold_arena_text(&arena, line->name ? line->name : "");
    route.credit = wold_arena_text(&arena, traces->credit);
    route.width = copy_widths(&arena, points, line->count);
    if (arena.failed) {
        wold_arena_free(&arena);
        return wold_no_memory(err);
    }
    for (size_t i = 0; i < line->count; i++) {
        east[i] = points[i].east - (traces->geographic && points[i].east > 180 ? 360 : 0);
        north[i] = points[i].north;
    }
    *owned = (owned_route){route, arena};
    *out = &owned->route;
    return WOLD_OK;
}

wold_status wold_route_parse(wold_context *ctx, const void *bytes, size_t size, const char *name,
                             const char *choice, wold_route **out, wold_error *err)
{
    *out = NULL;
    wold_traces traces = {.ctx = ctx, .file = name ? name : "route", .arena = {ctx}};
    wold_buffer text = {ctx}, note = {ctx};
    size_t index = 0;
    wold_status status = to_text(bytes, size, &text, err);
    if (status == WOLD_OK)
        status = read_lines(&traces, wold_buffer_text(&text), text.size, err);
    if (status == WOLD_OK)
        status = choose_line(&traces, choice && *choice ? choice : NULL, &index, &note, err);
    if (status == WOLD_OK)
        status = make_route(&traces, &traces.lines.items[index], out, err);
    wold_error_in_file(status, err, traces.file, 0);
    wold_traces_free(&traces);
    wold_buffer_free(&text);
    wold_buffer_free(&note);
    return status;
}

wold_status wold_route_load(wold_context *ctx, const char *path, const char *choice,
                            wold_route **out, wold_error *err)
{
    *out = NULL;
    wold_buffer file = {ctx};
    wold_status status = wold_file_read(path, WOLD_ROUTE_MAX_BYTES, &file, err);
    if (status == WOLD_OK)
        status = wold_route_parse(ctx, wold_buffer_text(&file), file.size, path, choice, out, err);
    wold_buffer_free(&file);
    return status;
}

void wold_route_destroy(wold_route *route)
{
    if (route)
        wold_arena_free(&((owned_route *)route)->arena);
}
