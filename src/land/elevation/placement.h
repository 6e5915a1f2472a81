/* Between a world's metres and a mosaic's samples, (u, v), which count columns and rows. */
#ifndef WOLD_LAND_ELEVATION_PLACEMENT_H
#define WOLD_LAND_ELEVATION_PLACEMENT_H

#include "land/elevation/mosaic.h"

/* A raster's transform, applied to a point and undone. */
void wold_transform_apply(const double transform[6], double point[2]);
void wold_transform_invert(const double transform[6], double point[2]);
/* What the first coordinate gains in one trip round the Earth; 0 if it does not repeat. */
double wold_frame_turn(wold_frame frame);

/* Sets middle, steps, cell and rim. */
wold_status wold_mosaic_measure(wold_mosaic *mosaic, wold_error *err);

/* u, v pairs, worked out ahead at the nodes of a grid, so that sampling never calls PROJ. */
typedef struct wold_projection_table {
    wold_grid grid;
    const double *uv;
} wold_projection_table;

typedef struct wold_placement {
    wold_rect bounds; /* of the mosaic, in the world */
    bool linear;
    double transform[6];             /* if linear: from (x, z) to (u, v) */
    wold_projection_table near, far; /* otherwise: for the area in use, and for the whole mosaic */
} wold_placement;

/* area is the part of the world that will be used. The tables live in the arena. */
wold_status wold_placement_create(wold_arena *arena, const wold_dem_files *files,
                                  const wold_mosaic *mosaic, wold_rect area, wold_placement *out,
                                  wold_error *err);
uint64_t wold_placement_fingerprint(const wold_placement *placement);
void wold_placement_locate(const wold_placement *placement, size_t count, const double *x,
                           const double *z, double *u, double *v);

#endif
