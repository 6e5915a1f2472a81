/* The lines that a route file holds, as its reader collects them. */
#ifndef WOLD_ROAD_ROUTES_LINES_H
#define WOLD_ROAD_ROUTES_LINES_H

#include "core/maths.h"
#include "core/memory.h"

enum {
    WOLD_ROUTE_MAX_POINTS = 4000000,
    WOLD_ROUTE_MAX_BYTES = 256 << 20,
    WOLD_ROUTE_MAX_WIDTH = 100
};

typedef struct wold_trace_point {
    double east, north;
    double width; /* 0 where the file gives none */
} wold_trace_point;

typedef struct wold_trace {
    const char *name; /* in the arena, or NULL */
    size_t first, count;
} wold_trace;

typedef struct wold_traces {
    wold_context *ctx;
    const char *file; /* for warnings */
    wold_arena arena;
    bool geographic;
    const char *credit;
    WOLD_VEC(wold_trace_point) points;
    WOLD_VEC(wold_trace) lines;
    /* Points that belong to no line. They make one if the file holds nothing better. */
    WOLD_VEC(wold_trace_point) loose;
} wold_traces;

/* Starts a line, to which the following points are added. */
wold_status wold_traces_begin(wold_traces *traces, wold_error *err);
wold_status wold_traces_add(wold_traces *traces, wold_trace_point point, wold_error *err);
wold_status wold_traces_add_loose(wold_traces *traces, wold_trace_point point, wold_error *err);
/* Makes the line of loose points, if no line has two points. */
wold_status wold_traces_settle(wold_traces *traces, wold_error *err);
/* Names the lines from `first` on. name is copied, on one line and cut to a sensible length. */
void wold_traces_name(wold_traces *traces, size_t first, const char *name);
/* From `first` on, joins each line to the one before if it starts about where that ends. */
void wold_traces_join(wold_traces *traces, size_t first);
/* East as x, and north as z. */
wold_rect wold_traces_bounds(const wold_traces *traces);
void wold_traces_free(wold_traces *traces);

/* Refuses a place that is not on Earth. */
wold_status wold_trace_check_degrees(wold_trace_point point, wold_error *err);
/* Whether numbers within these bounds are too close together to be a road in metres. */
bool wold_trace_spans_degrees(wold_rect bounds);

/* The readers. text is UTF-8 and terminated. */
wold_status wold_traces_from_xml(wold_traces *traces, const char *text, size_t size,
                                 wold_error *err);
wold_status wold_traces_from_json(wold_traces *traces, const char *text, size_t size,
                                  wold_error *err);
wold_status wold_traces_from_table(wold_traces *traces, const char *text, size_t size,
                                   wold_error *err);

#endif
