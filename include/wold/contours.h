/* Contours: lines of equal height, by marching squares. docs/maps.md gives the rules. */
#ifndef WOLD_CONTOURS_H
#define WOLD_CONTOURS_H

#include "height.h"

typedef struct wold_contours wold_contours;

#define WOLD_MAX_CONTOUR_SIDE 16385
#define WOLD_MAX_CONTOUR_POINTS 50000000

/* Give either height or values; both are read only during the call. */
typedef struct wold_contours_desc {
    size_t struct_size;
    const wold_height *height; /* sampled once, on the grid */
    const float *values;       /* one for each of the grid's samples; lines stop short of a NaN */
    /* 2 to WOLD_MAX_CONTOUR_SIDE samples each way; by default 1025 across 4096 m. */
    wold_grid grid;
    double interval; /* metres between levels, 0.001 or more; default 10 */
    double base;     /* one of the levels; default 0 */
} wold_contours_desc;

WOLD_API void wold_contours_desc_init(wold_contours_desc *desc, size_t size);
WOLD_API wold_status wold_contours_create(wold_context *ctx, const wold_contours_desc *desc,
                                          wold_contours **out, wold_error *err);
WOLD_API void wold_contours_destroy(wold_contours *contours);

/* Seen on a map, the higher ground is on a line's left. No two lines cross or touch. */
typedef struct wold_contour {
    double elevation;
    size_t count; /* 2 or more */
    const double *x, *z;
    bool closed; /* its last point repeats its first; otherwise it ends where the ground does */
} wold_contour;

/* Owned by the contours, as is all that it points to; fields may be appended. */
typedef struct wold_contours_info {
    size_t line_count, point_count;
    const wold_contour *lines; /* lowest first */
    wold_rect area;
    double interval, base;
} wold_contours_info;

WOLD_API const wold_contours_info *wold_contours_describe(const wold_contours *contours);

/* Both write the whole file or nothing. GeoJSON is in longitude and latitude if the height source
 * is real ground, and otherwise in metres east and north. The SVG is labelled. */
WOLD_API wold_status wold_contours_save_geojson(const wold_contours *contours, const char *path,
                                                wold_error *err);
WOLD_API wold_status wold_contours_save_svg(const wold_contours *contours, const char *path,
                                            wold_error *err);

#endif
