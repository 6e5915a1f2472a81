/* Routes from files: GPX, GeoJSON, KML and CSV, as their programs write them, also in gzip or
 * zip (KMZ). The content says which it is, not the name. docs/route-files.md has the rules. */
#ifndef WOLD_ROUTE_H
#define WOLD_ROUTE_H

#include "context.h"
#include "geo.h"

/* One line, as its file gives it. Owned by the library; fields may be appended. */
typedef struct wold_route {
    const char *name; /* "" if the file gives none */
    size_t count;     /* 2 or more */
    bool geographic;
    /* Longitude and latitude in degrees if geographic, else metres east and north (which is -Z). */
    const double *east, *north;
    const double *width; /* of the carriageway at each point, in metres; or NULL */
    const char *credit;  /* from the file, or NULL */
} wold_route;

/* Where the file holds several lines, choice takes one by its name or its number from 1. With NULL
 * the longest is taken, and a warning says which and how to choose. */
WOLD_API wold_status wold_route_load(wold_context *ctx, const char *path, const char *choice,
                                     wold_route **out, wold_error *err);
/* The same from a file's bytes. name stands for the file in messages, and may be NULL. */
WOLD_API wold_status wold_route_parse(wold_context *ctx, const void *bytes, size_t size,
                                      const char *name, const char *choice, wold_route **out,
                                      wold_error *err);
WOLD_API void wold_route_destroy(wold_route *route);

#endif
