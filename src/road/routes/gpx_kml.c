/* GPX and KML. Names are matched in any namespace, since exporters disagree about those. */
#include <string.h>

#include "core/buffer.h"
#include "core/error.h"
#include "format/ascii.h"
#include "format/csv.h"
#include "format/xml.h"
#include "road/routes/lines.h"

typedef struct reader {
    wold_traces *traces;
    bool kml;
    size_t first_line; /* of the track, route or placemark being read */
    wold_buffer name, credit;
} reader;

static void add_credit(reader *r, const char *text)
{
    if (!text || !*text || r->credit.size + strlen(text) > 400)
        return;
    wold_buffer_printf(&r->credit, "%s%s", r->credit.size ? ", " : "", text);
}

static wold_status read_degrees(const wold_xml_element *element, const char *name, double *value,
                                wold_error *err)
{
    const char *text = wold_xml_attribute(element, name);
    if (!text)
        return wold_fail(err, WOLD_INVALID, "<%s> has no %s; each point needs lat and lon",
                         element->name, name);
    char trimmed[WOLD_CSV_CELL_SIZE] = "";
    text += strspn(text, " ");
    size_t size = strlen(text);
    while (size && text[size - 1] == ' ')
        size--;
    memcpy(trimmed, text, size < sizeof trimmed ? size : 0);
    if (wold_csv_number(trimmed, strchr(trimmed, ',') ? ',' : '.', value))
        return WOLD_OK;
    return wold_fail(err, WOLD_INVALID, "%s=\"%.40s\" is not a number of degrees", name, text);
}

static wold_status open_gpx(reader *r, const wold_xml_element *element, wold_error *err)
{
    if (wold_xml_is(element, "copyright"))
        add_credit(r, wold_xml_attribute(element, "author"));
    const bool loose = wold_xml_is(element, "wpt");
    /* Garmin's programs put the road between two route points in rpt elements. */
    if (!loose && !wold_xml_is(element, "trkpt") && !wold_xml_is(element, "rtept") &&
        !wold_xml_is(element, "rpt"))
        return WOLD_OK;
    wold_trace_point point = {0};
    WOLD_TRY(read_degrees(element, "lat", &point.north, err));
    WOLD_TRY(read_degrees(element, "lon", &point.east, err));
    WOLD_TRY(wold_trace_check_degrees(point, err));
    /* Loggers write 0, 0 until they have a fix. */
    if (point.east == 0 && point.north == 0 && wold_xml_is(element, "trkpt"))
        return WOLD_OK;
    return (loose ? wold_traces_add_loose : wold_traces_add)(r->traces, point, err);
}

static bool holds_lines(const reader *r, const wold_xml_element *element)
{
    return r->kml ? wold_xml_is(element, "Placemark")
                  : wold_xml_is(element, "trk") || wold_xml_is(element, "rte");
}

static bool is_kml_line(const wold_xml_element *element)
{
    return wold_xml_is(element, "LineString") ||
           (wold_xml_is(element, "LinearRing") && !wold_xml_is(element->parent, "innerBoundaryIs"));
}

static wold_status open_root(reader *r, const wold_xml_element *root, wold_error *err)
{
    r->kml = wold_xml_is(root, "kml") || wold_xml_is(root, "Document") ||
             wold_xml_is(root, "Folder") || wold_xml_is(root, "Placemark");
    if (r->kml || wold_xml_is(root, "gpx"))
        return WOLD_OK;
    if (wold_xml_is(root, "html"))
        return wold_fail(err, WOLD_INVALID,
                         "this is a web page; download the route itself, as GPX, KML or GeoJSON");
    return wold_fail(err, WOLD_INVALID,
                     "this is XML with <%s> at its top, not GPX or KML; export the route as one of "
                     "those, or as GeoJSON",
                     root->name);
}

static wold_status on_open(void *user, const wold_xml_element *element, wold_error *err)
{
    reader *r = user;
    if (!element->parent)
        WOLD_TRY(open_root(r, element, err));
    if (holds_lines(r, element)) {
        r->first_line = r->traces->lines.count;
        wold_buffer_truncate(&r->name, 0);
    }
    if (!r->kml)
        return holds_lines(r, element) ? wold_traces_begin(r->traces, err)
                                       : open_gpx(r, element, err);
    /* The tracks of a MultiTrack are one journey, as a GPX track's segments are. */
    if (is_kml_line(element) || wold_xml_is(element, "MultiTrack") ||
        (wold_xml_is(element, "Track") && !wold_xml_is(element->parent, "MultiTrack")))
        return wold_traces_begin(r->traces, err);
    return WOLD_OK;
}

static const char *skip_blanks(const char *text)
{
    while (wold_ascii_blank(*text))
        text++;
    return text;
}

/* Longitude, latitude and perhaps a height, with commas between them or, in a track, blanks.
 * Returns what follows, or NULL. */
static const char *read_tuple(const char *text, bool commas, wold_trace_point *point)
{
    double values[3];
    size_t count = 0;
    for (bool more = true; more; count++) {
        text = count < 3 ? wold_parse_number(text, &values[count]) : NULL;
        if (!text)
            return NULL;
        const char *next = skip_blanks(text);
        more = commas ? *next == ',' : *next != '\0';
        if (!more && next == text && *next)
            return NULL;
        text = commas && more ? skip_blanks(next + 1) : next;
        more = more && *text;
    }
    if (count < 2)
        return NULL;
    *point = (wold_trace_point){values[0], values[1]};
    return text;
}

static wold_status read_tuples(reader *r, const wold_xml_element *element, bool loose,
                               wold_error *err)
{
    const bool commas = wold_xml_is(element, "coordinates") || strchr(element->text, ',');
    for (const char *text = element->text; *text;) {
        wold_trace_point point;
        const char *next = read_tuple(text, commas, &point);
        const wold_status status =
            next ? wold_trace_check_degrees(point, err)
                 : wold_fail(err, WOLD_INVALID,
                             "\"%.*s\" is not longitude,latitude,height with decimal points",
                             (int)wold_min(40, (double)strcspn(text, " \t\n")), text);
        if (!next || status != WOLD_OK) {
            uint32_t line = element->text_line;
            for (const char *c = element->text; c < text; c++)
                line += *c == '\n';
            return wold_error_in_file(status, err, r->traces->file, line);
        }
        WOLD_TRY((loose ? wold_traces_add_loose : wold_traces_add)(r->traces, point, err));
        text = next;
    }
    return WOLD_OK;
}

static wold_status on_close(void *user, const wold_xml_element *element, wold_error *err)
{
    reader *r = user;
    const wold_xml_element *parent = element->parent;
    if (wold_xml_is(element, "name") && holds_lines(r, parent)) {
        wold_buffer_add_text(&r->name, element->text);
    } else if (wold_xml_is(parent, "copyright")) {
        add_credit(r, element->text);
    } else if (holds_lines(r, element)) {
        wold_traces_join(r->traces, r->first_line);
        wold_traces_name(r->traces, r->first_line, wold_buffer_text(&r->name));
    } else if (r->kml && wold_xml_is(element, "coordinates")) {
        if (is_kml_line(parent) || wold_xml_is(parent, "Point"))
            return read_tuples(r, element, !is_kml_line(parent), err);
    } else if (r->kml && wold_xml_is(element, "coord") && wold_xml_is(parent, "Track")) {
        return read_tuples(r, element, false, err);
    }
    return WOLD_OK;
}

wold_status wold_traces_from_xml(wold_traces *traces, const char *text, size_t size,
                                 wold_error *err)
{
    reader r = {.traces = traces, .name = {traces->ctx}, .credit = {traces->ctx}};
    traces->geographic = true;
    wold_status status = wold_xml_read(traces->ctx, text, size, on_open, on_close, &r, err);
    if (r.credit.size)
        traces->credit = wold_arena_text(&traces->arena, wold_buffer_text(&r.credit));
    if (status == WOLD_OK)
        status = r.name.failed || r.credit.failed ? wold_no_memory(err)
                                                  : wold_traces_settle(traces, err);
    wold_buffer_free(&r.name);
    wold_buffer_free(&r.credit);
    return status;
}
